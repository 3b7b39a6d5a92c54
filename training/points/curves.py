"""Random functions on [0, 1]. Each also gives its rough degrees of freedom: how hard it is to look for."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import log_uniform
from training.points.distributions import sign

Curve = Callable[[Generator, Floats], tuple[Floats, float]]


def line(rng: Generator, t: Floats) -> tuple[Floats, float]:
    return t, 1


def monotone(rng: Generator, t: Floats) -> tuple[Floats, float]:
    t = t if rng.random() < 0.5 else 1 - t
    form = rng.random()
    if form < 0.4:
        return t ** (log_uniform(rng, 1.7, 6) ** sign(rng)), 2
    if form < 0.6:
        return np.exp(rng.uniform(2, 8) * t), 2
    if form < 0.75:
        return np.log(t + log_uniform(rng, 0.003, 0.1)), 2
    return np.tanh(log_uniform(rng, 4, 20) * (t - rng.uniform(0.2, 0.8))), 2


def bend(rng: Generator, t: Floats) -> tuple[Floats, float]:
    return np.abs(t - rng.normal(0.5, 0.12)) ** rng.uniform(1, 3), 2


def polynomial(rng: Generator, t: Floats) -> tuple[Floats, float]:
    degree = int(log_uniform(rng, 3, 8))
    values = np.ones_like(t)
    for root in (np.arange(degree) + rng.normal(0.5, 0.4, degree)) / degree:
        values *= t - (1 - np.cos(np.pi * root)) * 0.3 - 0.4 * root
    return values, degree


def smooth(rng: Generator, t: Floats) -> tuple[Floats, float]:
    """Nearly a draw from a Gaussian process."""
    pace = log_uniform(rng, 3, 25)
    phases = rng.normal(0, pace, (6, 1)) * t + rng.uniform(0, 2 * np.pi, (6, 1))
    return rng.standard_normal(6) @ np.cos(phases.astype(np.float32)), 1 + pace / 2


def wave(rng: Generator, t: Floats) -> tuple[Floats, float]:
    cycles = log_uniform(rng, 0.9, 13)
    envelope = np.exp(rng.normal(0, 0.5) * t + rng.normal(0, 1.5) * (t - 0.5) ** 2)
    return envelope * np.cos(2 * np.pi * (cycles * t + rng.random())), 3 + 1.2 * cycles


def steps(rng: Generator, t: Floats) -> tuple[Floats, float]:
    count = int(log_uniform(rng, 1, 5))
    return rng.standard_normal(count + 1)[np.searchsorted(np.sort(rng.uniform(0.05, 0.95, count)), t)], 3 * count


def bump(rng: Generator, t: Floats) -> tuple[Floats, float]:
    width = log_uniform(rng, 0.015, 0.2)
    return np.exp(-0.5 * np.minimum(((t - rng.choice(t)) / width) ** 2, 200)), 2 + 0.25 / width


def broken_line(rng: Generator, t: Floats) -> tuple[Floats, float]:
    count = int(log_uniform(rng, 1, 6))
    knots = np.concatenate([[0], np.sort(rng.uniform(0.1, 0.9, count)), [1]])
    return np.interp(t, knots, rng.standard_normal(count + 2)), 1 + 1.5 * count


def rough(rng: Generator, t: Floats) -> tuple[Floats, float]:
    """A random walk, with some independent noise at each knot."""
    jitter = log_uniform(rng, 0.1, 6)
    heights = np.cumsum(rng.standard_normal(40)) + jitter * rng.standard_normal(40)
    return np.interp(t, np.linspace(0, 1, 40), heights), 5 + 3 * jitter


BENT: dict[Curve, float] = {
    bend: 20, wave: 22, polynomial: 14, smooth: 12, monotone: 9, steps: 7, bump: 6, broken_line: 5, rough: 4,
}  # fmt: skip
