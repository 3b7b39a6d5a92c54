"""The null of the residual model, made to hold for every error distribution and design."""

from itertools import product
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from plotsignal.arrays import Floats
from plotsignal.networks.raster import COLUMNS, ROWS
from training.draws import log_uniform
from training.points import distributions, fits, nulls
from training.points.examples import Example, of_residuals, simulate, sound_fit
from training.points.loop import train
from training.points.networks import dense, size_code, squashed

#: The p-values whose scores are made the same for all margins, and those scores.
P_VALUES, TARGETS = np.array([0.2, 0.05, 0.01]), np.log(0.2 / np.array([0.2, 0.05, 0.01]))
SIZE_EDGES = np.array([10, 13, 20, 36, 75, 200, 700, 4000])
#: Ten points and five predictors leave four degrees of freedom, and score higher than the rest of their band.
FEWEST_POINTS_MARGIN = 0.35


def very_skewed(rng: Generator, n: int) -> Floats:
    return np.exp(rng.uniform(0.85, 1.15) * rng.standard_normal(n))


def very_heavy(rng: Generator, n: int) -> Floats:
    return rng.standard_t(rng.uniform(1.7, 2.5), n)


def few_levels(rng: Generator, n: int) -> Floats:
    return np.append([0.0, 1.0], rng.integers(rng.integers(3, 8), size=n - 2))


#: Errors, predictors' distribution and predictors' number. The false-alarm rate has to hold in each cell at each size.
CELLS = list(
    product(
        (distributions.normal, very_heavy, very_skewed, distributions.uniform),
        (distributions.uniform, very_skewed, few_levels, distributions.normal),
        ((1,), (3, 5, 5, 8)),
    )
)


def draw_cell(rng: Generator, n: int) -> Example:
    """A sound fit from one of the cells, or, as a last cell, from the training mix."""
    cell = len(CELLS) if rng.random() < 0.25 else rng.integers(len(CELLS))
    if cell == len(CELLS):
        example = sound_fit(rng, n)
    else:
        errors, margin, counts = CELLS[cell]
        count = min(int(rng.choice(counts)), n // 2)
        predictors = margin(rng, n * count).reshape(count, n)
        slope = log_uniform(rng, 0.3, 2) / predictors.std()
        example = of_residuals(*fits.least_squares(predictors, slope * predictors.sum(axis=0) + errors(rng, n)))
    size = np.searchsorted(SIZE_EDGES, n, "right") - 1
    return {**example, "group": np.array(size * (len(CELLS) + 1) + cell, np.float32)}


def scored_nulls(scorer: nn.Module, count: int, rng: Generator, cache: Path) -> dict[str, Tensor]:
    """Sound fits, each with its score in place of its picture."""

    def size(rng: Generator) -> int:
        low = rng.integers(len(SIZE_EDGES) - 1)
        return int(log_uniform(rng, *SIZE_EDGES[low : low + 2]))

    def batch() -> dict[str, Tensor]:
        rows = {name: torch.from_numpy(values) for name, values in simulate(draw_cell, 128, rng, size).items()}
        with torch.no_grad():
            return {**rows, "picture": scorer(*list(rows.values())[:-1])}

    if not cache.exists():
        batches = [batch() for _ in range(count // 128)]
        torch.save({name: torch.cat([rows[name] for rows in batches]) for name in batches[0]}, cache)
    rows = torch.load(cache)
    return {"score": rows.pop("picture"), "group": rows.pop("group").long(), **rows}


class Levelled(nn.Module):
    """A score measured from its null quantiles for these margins, so that one table serves all margins."""

    def __init__(self, scorer: nn.Module) -> None:
        super().__init__()
        self.scorer = scorer.requires_grad_(False)
        self.body = dense(2 + COLUMNS + ROWS, 48, 32)
        self.head = nn.Linear(32, 2)

    def level(self, log_n: Tensor, x_margin: Tensor, y_margin: Tensor) -> tuple[Tensor, Tensor]:
        """The origin and the unit, which like the scorer are blind to the direction of each axis."""
        halves = []
        for margin in map(squashed, (x_margin, y_margin)):
            high, low = margin.flip(1).chunk(2, dim=1)[0], margin.chunk(2, dim=1)[0]
            halves += [high - low, (high + low).abs()]
        outputs = self.head(self.body(torch.cat([size_code(log_n), *halves], dim=1))).float()
        # The unit stays near 1, as for any log likelihood ratio: a narrow bulk is no promise of a short tail.
        return outputs[:, 0], 0.55 + torch.sigmoid(outputs[:, 1])

    def forward(self, picture: Tensor, log_n: Tensor, x_margin: Tensor, y_margin: Tensor) -> Tensor:
        origin, unit = self.level(log_n, x_margin, y_margin)
        return (self.scorer(picture, log_n, x_margin, y_margin) - origin) / unit


def fit_levels(network: Levelled, rows: dict[str, Tensor], steps: int, rng: Generator, checkpoint: Path) -> None:
    """Quantile regression, in which the false alarms of a cell weigh more for as long as it has too many.

    So thresholds rise for the margins that awkward fits tend to have, and ordinary plots keep their power.
    """
    scores, groups, *inputs = rows.values()
    p_values, targets = torch.tensor(P_VALUES, dtype=torch.float32), torch.tensor(TARGETS, dtype=torch.float32)
    log_weights = torch.zeros(int(groups.max()) + 1, len(P_VALUES))
    pace = 40 / steps / (1024 * torch.bincount(groups)[:, None] / len(groups))

    def loss() -> Tensor:
        chosen = torch.from_numpy(rng.integers(len(scores), size=1024))
        origin, unit = network.level(*(values[chosen] for values in inputs))
        gaps, group = scores[chosen, None] - origin[:, None] - unit[:, None] * targets, groups[chosen]
        surplus = torch.zeros_like(log_weights).index_add_(
            0, group, (gaps > 0) / p_values - torch.tensor([9, 1.04, 1.15])
        )
        log_weights.add_(pace * surplus * 0.5).clamp_(0, 3.5)
        losses = (1 - p_values) * log_weights[group].exp() * gaps.relu() + p_values * (-gaps).relu()
        return (losses * torch.tensor([0.3, 1.0, 2.0])).mean()

    train(network, loss, steps, checkpoint)


def levelled_table(network: Levelled, rows: dict[str, Tensor]) -> dict[str, Floats]:
    """For each band of sizes, the quantiles of all its cells together, but no lower than the fitted levels."""
    scores, groups, *inputs = rows.values()
    with torch.no_grad():
        origin, unit = network.level(*inputs)
    levelled, bands = ((scores - origin) / unit).numpy(), groups.numpy() // (len(CELLS) + 1)
    fitted = np.log(0.2 / np.append(nulls.P_VALUES, nulls.FAR_P))
    fitted[fitted < 0] = -np.inf
    quantiles = [np.maximum(nulls.knots(levelled[bands == band]), fitted) for band in range(len(SIZE_EDGES) - 1)]
    keys = np.log(SIZE_EDGES[:-1] * SIZE_EDGES[1:]) / 2
    return nulls.table([np.log(SIZE_EDGES[0]), *keys], [quantiles[0] + FEWEST_POINTS_MARGIN, *quantiles])
