"""Rounds a null as the data are rounded, while keeping it as well fitted as they are.

Rounding undoes a least-squares fit, and a refit undoes the rounding. Either would give the data's panel away.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.simulation.precision import precision_of
from plotsignal.stats.least_squares import LeastSquares

REFITS = 12
#: In standard errors of the mean and the slope.
CLOSE_ENOUGH = 0.005


def rounding_of(plot: Plot) -> tuple[Callable[[Floats], Floats], float]:
    """What rounds residuals as the data's are, and their response likewise; and the step that it leaves, or 0."""
    precision, fitted = precision_of(plot.y), plot.fitted
    if fitted is not None and (size := max(np.abs(fitted).max(), np.abs(plot.y).max())) < 1e30:
        of_response = precision_of(fitted + plot.y, 1e-15 * size)
        if of_response.step:
            return lambda values: precision.apply(of_response.apply(fitted + values) - fitted), of_response.step
    return precision.apply, precision.step or 0.0


def refitted(draw: Callable[[Floats], Floats], data: Floats, fit: LeastSquares) -> Floats:
    """Shift a null before it is rounded, until the fit takes about as little from it as from the data."""
    shift, best, least = np.zeros(len(data)), data, math.inf
    for attempt in range(REFITS):
        null = draw(shift)
        gap = fit.fitted(null - data)
        if (miss := float(np.linalg.norm(gap))) < least:
            best, least = null, miss
        if least <= CLOSE_ENOUGH * data.std():
            break
        # Rounding makes the steps overshoot at random, so they shorten.
        shift = shift + gap / (1 + attempt / 4)
    return best


def settled(rng: Generator, null: Floats, data: Floats, fit: LeastSquares, step: float) -> Floats:
    """Close the rest of the gap by moving a few points one step: some for the mean, and then a pair for the slope."""
    if not step or fit.groups is not None or np.linalg.norm(fit.fitted(null - data)) <= CLOSE_ENOUGH * data.std():
        return null
    n, x = len(null), fit.x
    short = round(float((data - null).sum()) / step) if fit.intercept else 0
    null = null + np.copysign(step, short) * (rng.permutation(n) < abs(short))
    if x is not None:
        wanted = x + x @ (data - null) / step
        partners = x.searchsorted(wanted).clip(max=n - 1)
        lowered = np.abs(x[partners] - wanted).argmin()
        null[lowered] -= step
        null[partners[lowered]] += step
    return null
