"""Plots with structure, of a chosen strength."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import log_uniform
from training.points import curves, distributions
from training.points.clouds import CLOUDS, weakened
from training.points.curves import BENT, Curve
from training.points.distributions import pick, sign

#: From a pattern's degrees of freedom to the effect size that it should have.
Strength = Callable[[float], float]


@dataclass
class Stage:
    """What every family starts from."""

    rng: Generator
    x: Floats
    errors: Floats
    strength: Strength
    #: The plot will have its line removed, so a curve's strength is that of what is left.
    detrended: bool = False

    def unit_x(self, by_rank: float = 0.15) -> Floats:
        x = self.x
        if self.rng.random() < by_rank:
            x = np.searchsorted(np.sort(x), x).astype(float)
        return (x - x.min()) / (x.max() - x.min())

    def shape(self, curve: Curve, detrended: bool = False) -> tuple[Floats, float]:
        """A curve at the points, with mean 0 and variance 1."""
        values, freedom = curve(self.rng, self.unit_x(0 if curve is curves.line else 0.15))
        values = values - values.mean()
        if detrended:
            centred = self.x - self.x.mean()
            values = values - centred * (values @ centred) / (centred @ centred)
        return sign(self.rng) * values / (np.sqrt(values @ values / len(values)) + 1e-9), freedom

    def amplitude(self, freedom: float) -> float:
        """The signal-to-noise ratio with the wanted effect size."""
        effect = self.strength(freedom)
        return effect / np.sqrt(1 - effect**2)


Family = Callable[[Stage], Floats]


def linear(stage: Stage) -> Floats:
    # Lines come most often from two measurements that are jointly normal.
    if stage.rng.random() < 0.4:
        stage.x, stage.errors = stage.rng.standard_normal((2, len(stage.x)))
    return stage.shape(curves.line)[0] * stage.amplitude(1) + stage.errors


def nonlinear(stage: Stage) -> Floats:
    values, freedom = stage.shape(pick(stage.rng, BENT), stage.detrended)
    return values * stage.amplitude(freedom) + stage.errors


def spread_factor(stage: Stage, share: float = 1.0) -> Floats:
    rng = stage.rng
    if rng.random() < 0.45:
        # A floor of noise, and a part that grows with the distance from some x, often an end.
        centre = pick(rng, {0.0: 1.0, 1.0: 1.0, rng.normal(0.5, 0.15): 1.3})
        distance = np.abs(stage.unit_x() - centre) ** rng.uniform(1, 2.5)
        floors = np.array([[10], [2], [0.5], [0.12], [0.03], [0.005], [1e-4]]) * (distance.mean() + 1e-9)
        sizes = np.log(distance + floors).std(axis=1) / 2
        floor = np.exp(np.interp(share * stage.amplitude(2.5) / np.sqrt(2), sizes, np.log(floors[:, 0])))
        return (distance + floor) ** (0.5 if rng.random() < 0.8 else -0.5)
    values, freedom = stage.shape(pick(rng, {curves.line: 3, curves.bend: 2, curves.monotone: 1, pick(rng, BENT): 2}))
    return np.exp(np.clip(values * share * stage.amplitude(freedom + 1) / np.sqrt(2), -3, 3))


def heteroskedastic(stage: Stage) -> Floats:
    return spread_factor(stage) * stage.errors


def curve_and_spread(stage: Stage) -> Floats:
    curve = curves.line if stage.rng.random() < 0.5 and not stage.detrended else pick(stage.rng, BENT)
    values, freedom = stage.shape(curve, stage.detrended)
    factor = spread_factor(stage, 0.7)
    return values * 0.7 * stage.amplitude(freedom + 2) + factor / np.median(factor) * stage.errors


def skew_and_tails(stage: Stage) -> Floats:
    values, freedom = stage.shape(pick(stage.rng, {curves.line: 2, pick(stage.rng, BENT): 1}))
    bent = np.clip(values * stage.amplitude(freedom + 5), -3, 3)
    e = stage.rng.standard_normal(len(values))
    if stage.rng.random() < 0.6:
        power = bent * 0.4 + 1e-6
        return (np.exp(power * e - power**2 / 2) - 1) / np.sqrt(np.expm1(power**2)) * np.sign(power)
    power = np.exp(bent * 0.3)
    return np.sign(e) * np.abs(e) ** power / np.sqrt(0.8 + 0.2 * power**3.5)


def branches(stage: Stage) -> Floats:
    """Each point follows one of two curves."""
    rng = stage.rng
    values, freedom = stage.shape(pick(rng, {curves.line: 1, curves.bend: 2, pick(rng, BENT): 1}))
    gap = values - values.min() * rng.uniform(0, 1.6)
    size = stage.amplitude(freedom + 4)
    scale = np.sqrt((1.4 * size + 3 * size**2) / (np.std(gap**2) + 0.05))
    return np.where(rng.random(len(gap)) < rng.normal(0.5, 0.08), gap, -gap) * scale + stage.errors


def pocket(stage: Stage) -> Floats:
    """Some of the points near one x lie off the rest."""
    rng, n = stage.rng, len(stage.x)
    width = log_uniform(rng, 0.02, 0.3)
    near = np.argsort(np.abs(stage.x - rng.choice(stage.x)))[: max(3, int(width * n))]
    count = n * stage.amplitude(10) ** 2 / (2 * np.log(1 / width))
    y = stage.errors.copy()
    moved = rng.permutation(near)[: max(3, round(count))]
    y[moved] = y[moved] * rng.uniform(0.2, 1) + sign(rng) * rng.uniform(2.5, 7)
    return y


def cloud(stage: Stage) -> Floats:
    stage.x, y = weakened(stage.rng, pick(stage.rng, CLOUDS), len(stage.x), stage.strength(9))
    return y


def ripples(stage: Stage) -> Floats:
    """A density that rises and falls smoothly over the plane, in no particular shape."""
    rng, n = stage.rng, len(stage.x)
    orders = np.arange(1, 5)
    weights = rng.standard_normal((4, 4)) * np.exp(
        -np.hypot(*np.ix_(orders - 1.8, orders - 1.8)) * rng.uniform(0.6, 1.6)
    )
    shares = rng.random((2, 1, 4 * n), np.float32)
    across, up = np.cos(np.pi * orders[:, None].astype(np.float32) * shares)
    heights = (across * (weights @ up)).sum(axis=0) * 2 / np.linalg.norm(weights)
    density = np.maximum(1 + heights * min(stage.amplitude(5), 1.5), 0)
    kept = np.argsort(rng.random(4 * n) / (density + 1e-9))[:n]
    stage.x = shares[0, 0, kept].astype(float)
    return shares[1, 0, kept].astype(float)


SCATTER: dict[Family, float] = {
    linear: 50, nonlinear: 45, heteroskedastic: 9, curve_and_spread: 3, skew_and_tails: 1.5, branches: 4, pocket: 2,
    cloud: 10, ripples: 6,
}  # fmt: skip
RESIDUAL: dict[Family, float] = {
    nonlinear: 48, heteroskedastic: 37, curve_and_spread: 5, skew_and_tails: 2, branches: 2, pocket: 2, cloud: 4,
}  # fmt: skip


def near_the_edge(rng: Generator, n: int) -> Strength:
    """Mostly strengths at which a good test has middling power; now and then far more."""
    boost = np.exp(rng.normal(0, 0.4)) * (log_uniform(rng, 2, 300) if rng.random() < 0.06 else 1)
    return lambda freedom: min(float(np.sqrt(-np.expm1(-boost * (3.5 + 4.5 * freedom**0.6) / n))), 0.999)


def draw_signal(
    rng: Generator, n: int, strength: Strength, families: Mapping[Family, float] = SCATTER, detrended: bool = False
) -> tuple[Floats, Floats]:
    x = pick(rng, distributions.MARGINS)(rng, n)
    stage = Stage(rng, x, pick(rng, distributions.ERRORS)(rng, n), strength, detrended)
    y = pick(rng, families)(stage)
    if rng.random() < 0.04:
        y = np.round(y / y.std() * rng.uniform(1, 4) + rng.random())
    return stage.x, y
