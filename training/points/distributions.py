"""Random margins for x and random error distributions."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import log_uniform

Distribution = Callable[[Generator, int], Floats]
Choice = TypeVar("Choice")


def pick(rng: Generator, weights: Mapping[Choice, float]) -> Choice:
    left = rng.random() * sum(weights.values())
    for choice, weight in weights.items():
        left -= weight
        if left < 0:
            return choice
    return choice


def sign(rng: Generator) -> float:
    return 1.0 if rng.random() < 0.5 else -1.0


def normal(rng: Generator, n: int) -> Floats:
    return rng.standard_normal(n)


def uniform(rng: Generator, n: int) -> Floats:
    return rng.uniform(-1.73, 1.73, n)


def even(rng: Generator, n: int) -> Floats:
    return np.linspace(-1.73, 1.73, n)


def beta(rng: Generator, n: int) -> Floats:
    a, b = log_uniform(rng, 0.6, 5), log_uniform(rng, 0.6, 5)
    return (rng.beta(a, b, n) - a / (a + b)) * (a + b) * np.sqrt((a + b + 1) / (a * b))


def lognormal(rng: Generator, n: int) -> Floats:
    sigma = rng.uniform(0.25, 1.25)
    return sign(rng) * 1.3 * (np.exp(sigma * rng.standard_normal(n)) - np.exp(sigma**2 / 2)) / sigma


def gamma(rng: Generator, n: int) -> Floats:
    shape = log_uniform(rng, 0.8, 8)
    return sign(rng) * (rng.standard_gamma(shape, n) - shape) / np.sqrt(max(shape - 1.5, 0.3))


def student(rng: Generator, n: int) -> Floats:
    return 0.85 * rng.standard_t(log_uniform(rng, 1.4, 8), n)


def laplace(rng: Generator, n: int) -> Floats:
    return rng.laplace(0, 0.9, n)


def contaminated(rng: Generator, n: int) -> Floats:
    wild = rng.random(n) < log_uniform(rng, 0.005, 0.15)
    return rng.standard_normal(n) + wild * rng.normal(rng.normal(0, 3), log_uniform(rng, 2, 15), n)


def bimodal(rng: Generator, n: int) -> Floats:
    share = rng.uniform(0.15, 0.85)
    return rng.standard_normal(n) + rng.uniform(2, 7) * ((rng.random(n) < share) - share)


def levels(rng: Generator, n: int) -> Floats:
    count = int(log_uniform(rng, 2.6, 14))
    chances = rng.dirichlet(np.full(count, 4.0)) if rng.random() < 0.35 else np.full(count, 1 / count)
    drawn = np.searchsorted(np.cumsum(chances), rng.random(n)).astype(float)
    drawn[:2] = 0, count - 1
    return (drawn / (count - 1) - 0.5) * 3


def inflated(rng: Generator, n: int) -> Floats:
    drawn = rng.standard_gamma(log_uniform(rng, 0.8, 4), n)
    drawn[2:] *= rng.random(n - 2) > rng.uniform(0.1, 0.6)
    return drawn


MARGINS: dict[Distribution, float] = {
    uniform: 28, normal: 24, lognormal: 14, levels: 13, gamma: 4, student: 4, beta: 4, even: 4, bimodal: 2,
    inflated: 2, contaminated: 1,
}  # fmt: skip

#: Each has mean zero (the contaminated aside), and is scaled so that a shift is about as easy to see as in N(0, 1).
ERRORS: dict[Distribution, float] = {
    normal: 66, student: 9, lognormal: 8, gamma: 4, uniform: 4, laplace: 3, contaminated: 3, beta: 2, bimodal: 1,
}  # fmt: skip


def sample_size(rng: Generator, largest: int = 4000) -> int:
    """Mostly the sizes that people plot, with some of every size from 10 up."""
    return int(log_uniform(rng, 30, 600) if rng.random() < 0.65 else log_uniform(rng, 10, largest))
