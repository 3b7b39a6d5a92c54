"""Data that are null, each with the options under which its lineup is made."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.verdict.judge import residual_plot
from plotsignal.arrays import Floats
from plotsignal.plot import Groups, Plot
from plotsignal.stats.scaling import normal_quantiles

Draw = Callable[[Generator, int], Plot]
Sample = Callable[[Generator, int], Floats]


def normal(rng: Generator, n: int) -> Floats:
    return rng.normal(size=n)


def lognormal(rng: Generator, n: int) -> Floats:
    return rng.lognormal(size=n) - np.exp(0.5)


def heavy(rng: Generator, n: int) -> Floats:
    return rng.standard_t(2, n)


def fitted_by_least_squares(x: Floats, y: Floats) -> Plot:
    fitted = np.polyval(np.polyfit(x, y, 1), x).astype(np.float64)
    return residual_plot(fitted, y - fitted)


def least_squares(x_of: Sample, errors: Sample) -> Draw:
    return lambda rng, n: fitted_by_least_squares(x := x_of(rng, n), 3 * x + errors(rng, n))


def held_out(errors: Sample) -> Draw:
    return lambda rng, n: residual_plot(normal(rng, n), errors(rng, n))


def whole_numbers(rng: Generator, n: int) -> Plot:
    x = normal(rng, n)
    return fitted_by_least_squares(x, np.rint(100 + 8 * x + 1.5 * normal(rng, n)))


def fan(rng: Generator, n: int) -> Plot:
    x = rng.uniform(1, 5, n)
    return residual_plot(x, x * (rng.exponential(size=n) - 1))


def fan_about_quantile(rng: Generator, n: int) -> Plot:
    x = rng.uniform(1, 5, n)
    return residual_plot(x, x * (normal(rng, n) - 1.2815515655))


def binary(rng: Generator, n: int) -> Plot:
    chances = rng.beta(2, 4, n)
    return residual_plot(chances, (rng.random(n) < chances) - chances)


def counts(rng: Generator, n: int) -> Plot:
    means = rng.uniform(0.5, 8, n)
    return residual_plot(means, rng.negative_binomial(4, 4 / (4 + means)) - means)


def ratings(rng: Generator, n: int) -> Plot:
    means = rng.uniform(1.5, 4.8, n)
    return residual_plot(means, 1 + rng.binomial(4, (means - 1) / 4) - means)


def against_reference(rng: Generator, n: int) -> Plot:
    return replace(fan(rng, n), reference=fan(rng, 2 * n))


def in_units(rng: Generator, n: int) -> Plot:
    units = np.arange(n) // 5
    x, y = (normal(rng, n)[units] + 0.5 * normal(rng, n) for _ in range(2))
    return residual_plot(x, y, units=units)


def by_group(rng: Generator, n: int) -> Plot:
    codes, errors = np.arange(n) % 5, lognormal(rng, n)
    residuals = errors - (np.bincount(codes, errors) / np.bincount(codes))[codes]
    return Plot(codes.astype(np.float64), residuals, "residual", x_type="group", labels=tuple("abcde"))


def coloured(rng: Generator, n: int) -> Plot:
    return Plot(x := normal(rng, n), x + normal(rng, n), groups=Groups(np.arange(n) % 3, tuple("abc")))


def sample(rng: Generator, n: int) -> Plot:
    return Plot(normal_quantiles(y := normal(rng, n).round(1)), y, "qq")


CELLS: list[tuple[str, Draw, dict[str, Any]]] = [
    ("Scatter, lognormal and rounded", lambda rng, n: Plot(lognormal(rng, n), lognormal(rng, n).round(1)), {}),
    ("Scatter, coloured", coloured, {}),
    ("Least squares, normal", least_squares(normal, normal), {}),
    ("Least squares, normal", least_squares(normal, normal), {"null_method": "rotate"}),
    ("Least squares, normal", least_squares(normal, normal), {"null_method": "parametric"}),
    ("Least squares, normal", least_squares(normal, normal), {"null_method": "bootstrap"}),
    ("Least squares, lognormal x and errors", least_squares(lognormal, lognormal), {}),
    ("Least squares, t(2)", least_squares(normal, heavy), {}),
    ("Least squares, whole-number response", whole_numbers, {}),
    ("Least squares by group, lognormal", by_group, {}),
    ("Held out, normal", held_out(normal), {}),
    ("Held out, lognormal", held_out(lognormal), {}),
    ("Held out, Laplace", held_out(lambda rng, n: rng.laplace(size=n)), {"distribution": "laplace"}),
    ("A skewed fan", fan, {"judge": "mean"}),
    ("A fan", fan_about_quantile, {"judge": "quantile", "tau": 0.9}),
    ("0/1 response", binary, {}),
    ("Overdispersed counts", counts, {}),
    ("Ratings", ratings, {}),
    ("A fan, with a reference", against_reference, {}),
    ("Units of five rows", in_units, {}),
    ("Q-Q, rounded", sample, {}),
]
