"""The pattern model: clear signals with their names, and the network that learns them."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from plotsignal.arrays import Floats
from plotsignal.networks.pattern import SIDE, STRIPS, pattern_inputs
from plotsignal.plot import Plot
from plotsignal.stats.effect import dependence
from plotsignal.stats.ranks import rank
from training.draws import log_uniform
from training.points import clouds, curves, distributions, fits, signals
from training.points.distributions import pick
from training.points.examples import Example, simulate
from training.points.loop import Pool, train
from training.points.networks import along, block, dense, size_code

LABELS = ("linear", "nonlinear", "heteroskedastic", "clusters", "other")


def draw_named(rng: Generator, n: int, label: str) -> tuple[Floats, Floats] | None:
    """A plot whose main feature is `label`; None if the draw does not show it clearly."""
    least = min(np.sqrt(-np.expm1(-log_uniform(rng, 12, 50) / n)), 0.9)
    effect = float(least + (0.997 - least) * rng.random() ** 1.7)
    x, errors = pick(rng, distributions.MARGINS)(rng, n), pick(rng, distributions.ERRORS)(rng, n)
    stage = signals.Stage(rng, x, errors, lambda _: effect)
    lesser = signals.Stage(rng, x, errors, lambda _: min(effect, 0.8) * rng.uniform(0, 0.55))

    if label in ("linear", "nonlinear"):
        trend = stage.shape(curves.line if label == "linear" else pick(rng, curves.BENT))[0] * stage.amplitude(1)
        bent = fits.least_squares(x[None], trend)[1]
        if label == "nonlinear" and (bent @ bent < 14 or bent.var() < min(0.1 * trend.var(), 0.15)):
            return None
        if rng.random() < 0.25:
            factor = signals.spread_factor(lesser)
            errors = errors * factor / factor.mean()
        return x, trend + errors
    if label == "heteroskedastic":
        y = signals.heteroskedastic(stage)
        return x, y + (rng.random() < 0.2) * y.std() * 0.6 * lesser.amplitude(1) * stage.shape(curves.line)[0]
    if label == "clusters":
        if rng.random() < 0.12:
            stage.strength = lambda _: min(effect, least * 1.5)
            return x, signals.pocket(stage)
        across, up = clouds.clusters(rng, n)
        return across + rng.normal(0, 0.12 * rng.random(), n), up + rng.normal(0, 0.12 * rng.random(), n)
    if rng.random() < 0.25:
        return x, (signals.branches if effect > 0.7 else signals.skew_and_tails)(stage)
    shapes = {cloud: weight for cloud, weight in clouds.CLOUDS.items() if cloud is not clouds.clusters}
    return clouds.weakened(rng, pick(rng, shapes), n, max(effect, 0.6))


def named(rng: Generator, n: int) -> Example:
    label = pick(rng, dict(zip(LABELS, (25, 30, 22, 13, 10), strict=True)))
    while True:
        if points := draw_named(rng, n, label):
            x, y = points
            if label != "linear" and rng.random() < 0.25:
                y = fits.least_squares(x[None], y)[1]
            if rng.random() < 0.05:
                y = np.round(y / y.std() * rng.uniform(1.5, 5))
            ranks = rank(Plot(x, y))
            effect = dependence(ranks.y_ranks)
            if effect.excess > min(6, n / 5):
                inputs = pattern_inputs(x[ranks.rows], y[ranks.rows], ranks.y_ranks, effect)
                return {**inputs, "label": np.array(LABELS.index(label), np.float32)}
        n += 1


class Namer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.sketch = nn.Sequential(
            block(nn.Conv2d(2, 16, 4, 2, 1)), block(nn.Conv2d(16, 32, 4, 2, 1)), block(nn.Conv2d(32, 32, 4, 2, 1))
        )
        self.strips = nn.Sequential(along(10, 32, 6, 2), along(32, 32, 4, 2), along(32, 32, 4, 2))
        self.head = nn.Sequential(dense(32 * (SIDE // 8) ** 2 + 4 * STRIPS + 4, 96, 48), nn.Linear(48, len(LABELS)))

    def forward(self, sketch: Tensor, strips: Tensor, sizes: Tensor) -> Tensor:
        # Measured against the whole effect, a faint pattern in many points looks like a plain one in few.
        effect = sizes[:, 1:, None] + 0.1
        spreads = strips[:, 3:5] / (strips[:, 3:5].mean(2, keepdim=True) + 1e-3) - 1
        relative = torch.cat([strips[:, 1:3], spreads, strips[:, 5:6]], dim=1) / effect
        rows = torch.cat([strips[:, :1] * 2 - 1, strips[:, 2:5], strips[:, 6:], relative], dim=1)
        features = [self.sketch(sketch - 0.6).flatten(1), self.strips(rows[:, :, None]).flatten(1)]
        return self.head(torch.cat([*features, size_code(sizes[:, 0]), effect[:, 0], effect[:, 0].log()], dim=1))


def train_namer(steps: int, rng: Generator, checkpoint: Path) -> Namer:
    network = Namer()
    pool = Pool(lambda count: simulate(named, count, rng), fresh=40, capacity=min(30_000, 5 * steps))

    def loss() -> Tensor:
        *inputs, labels = pool.batch(rng).values()
        return nn.functional.cross_entropy(network(*inputs).float(), labels.long())

    train(network, loss, steps, checkpoint, rate=3e-3)
    return network
