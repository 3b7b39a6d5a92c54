"""The residual model: a scorer, and a null that holds for every error law and design."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from service.arrays import Floats
from service.inference.raster import COLUMNS, ROWS
from training.points import fits, laws, nulls
from training.points.examples import Example, of_residuals, simulate, sound_fit
from training.points.laws import Law, pick
from training.points.loop import Pool, train
from training.points.networks import dense, size_code, squashed

#: The null quantiles that are made the same for all margins, and where they are put.
LEVELS, TARGETS = (0.8, 0.95, 0.99), (0.0, 1.4, 3.0)


class Levelled(nn.Module):
    """A score measured from its null quantiles for these margins, so that one table serves all margins.

    The scorer rightly makes less of a plot whose margins are awkward. Without this, such plots would have fewer
    false alarms than stated, and less power than they could.
    """

    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = scorer
        self.body = dense(2 + COLUMNS + ROWS, 48, 32)
        self.head = nn.Linear(32, 2)

    def level(self, log_n: Tensor, x_margin: Tensor, y_margin: Tensor) -> tuple[Tensor, Tensor]:
        """The origin and the unit, which like the scorer are blind to the direction of each axis."""
        halves = []
        for margin in map(squashed, (x_margin, y_margin)):
            low, high = margin.flip(1).chunk(2, dim=1)[0], margin.chunk(2, dim=1)[0]
            halves += [low - high, (low + high).abs()]
        outputs = self.head(self.body(torch.cat([size_code(log_n), *halves], dim=1))).float()
        # The unit stays near 1, as for any log likelihood ratio: a narrow bulk is no promise of a short tail.
        return outputs[:, 0], 0.55 + torch.sigmoid(outputs[:, 1])

    def forward(self, picture: Tensor, log_n: Tensor, x_margin: Tensor, y_margin: Tensor) -> Tensor:
        origin, unit = self.level(log_n, x_margin, y_margin)
        return (self.scorer(picture, log_n, x_margin, y_margin) - origin) / unit


def levelled(scorer: nn.Module, steps: int, rng: Generator, checkpoint: Path) -> Levelled:
    """Fit the null quantiles by their pinball loss."""
    network = Levelled(scorer.requires_grad_(False))

    def scored(count: int) -> Example:
        examples = simulate(sound_fit, count, rng)
        with torch.autocast("cpu", enabled=False):
            scores = torch.cat([
                scorer(*(torch.from_numpy(values[first : first + 256]) for values in examples.values()))
                for first in range(0, count, 256)
            ])  # fmt: skip
        del examples["picture"]
        return {**examples, "score": scores.numpy()}

    pool = Pool(scored, fresh=64, capacity=5 * steps)
    levels, targets = torch.tensor(LEVELS), torch.tensor(TARGETS)

    def loss() -> Tensor:
        *inputs, scores = pool.batch(rng).values()
        origin, unit = network.level(*inputs)
        gaps = scores[:, None] - origin[:, None] - unit[:, None] * targets
        return (torch.maximum(levels * gaps, (levels - 1) * gaps) * torch.tensor([0.3, 1.0, 2.0])).mean()

    train(network, loss, steps, checkpoint)
    return network


def cell(errors: Law, margin: Law | None, predictors: tuple[int, ...]) -> nulls.Draw:
    def draw(rng: Generator, n: int) -> Example:
        count = min(int(rng.choice(predictors)), n // 2)
        return of_residuals(*fits.draw_fit(rng, n, margin or pick(rng, laws.MARGINS), errors, count))

    return draw


def lognormal(rng: Generator, n: int) -> Floats:
    return np.exp(rng.uniform(0.9, 1.1) * rng.standard_normal(n))


def student(rng: Generator, n: int) -> Floats:
    return rng.standard_t(rng.uniform(1.8, 2.5), n)


#: The sound fits that score highest, each of which the table has to cover by itself.
CELLS = [
    cell(laws.normal, None, (1,)),
]


def worst_case_table(network: Path, count: int, rng: Generator) -> dict[str, Floats]:
    """At each n, the quantiles of whichever kind of sound fit scores highest."""
    rows = []
    for n in nulls.SIZES:
        draws = count if n < 5000 else count // 4
        cells = [nulls.knots(nulls.null_scores(network, draw, n, draws, rng)) for draw in CELLS]
        rows.append(np.max(cells, axis=0))
    return nulls.table(np.log(nulls.SIZES).tolist(), rows)
