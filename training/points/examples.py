"""Simulated plots as the networks see them, drawn by the service's own code."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats, Singles
from plotsignal.networks.alignment import draw_aligned
from plotsignal.networks.raster import draw_ranks, log_size
from plotsignal.plot import Plot
from plotsignal.stats.ranks import rank
from training.points import fits, signals
from training.points.distributions import sample_size

Example = dict[str, Singles]


def of_ranks(x: Floats, y: Floats) -> Example:
    return {"picture": draw_ranks(rank(Plot(x, y)).y_ranks), "log_n": log_size(len(x))}


def of_residuals(fitted: Floats, residuals: Floats) -> Example:
    ranks = rank(Plot(fitted, residuals))
    drawn = draw_aligned(fitted[ranks.rows], residuals[ranks.rows], ranks)
    return {"picture": drawn.pop("picture"), "log_n": log_size(len(fitted)), **drawn}


def independent(rng: Generator, n: int) -> Example:
    return {"picture": draw_ranks(rng.permutation(n)), "log_n": log_size(n)}


def dependent(rng: Generator, n: int) -> Example:
    x, y = signals.draw_signal(rng, n, signals.near_the_edge(rng, n))
    return of_ranks(y, x) if rng.random() < 0.07 else of_ranks(x, y)


def sound_fit(rng: Generator, n: int) -> Example:
    return of_residuals(*fits.draw_sound_fit(rng, n))


def unsound_fit(rng: Generator, n: int) -> Example:
    x, y = signals.draw_signal(rng, n, signals.near_the_edge(rng, n), signals.RESIDUAL, detrended=True)
    return of_residuals(x, fits.least_squares(x[None], y)[1])


def simulate(
    draw: Callable[[Generator, int], Example],
    count: int,
    rng: Generator,
    size: Callable[[Generator], int] = sample_size,
) -> Example:
    """`count` examples, stacked."""
    stacked: Example = {}
    for index in range(count):
        for name, values in draw(rng, size(rng)).items():
            if not index:
                stacked[name] = np.empty((count, *values.shape), np.float32)
            stacked[name][index] = values
    return stacked
