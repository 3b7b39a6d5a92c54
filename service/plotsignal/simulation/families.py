"""Responses drawn from a generalised linear model's family. Points arrive sorted by x."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.residuals import scores
from plotsignal.residuals.equations import SOLVED
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.shrinkage import EXACTLY_ZERO
from plotsignal.simulation.errors import Sampler

#: Rounds in which single rows are drawn again.
MOST_ROUNDS = 200


def redraw_family(plot: Plot, fit: Fit, is_own: bool) -> Sampler:
    """A fit has taken a level and a slope out of its residuals, and nulls that kept theirs would give the data away."""
    directions = scores.directions(fit, 2)
    wanted = directions @ fit.errors
    is_fitted = np.abs(wanted) < SOLVED
    is_fitted[1] |= wanted[1] > 0 and abs(wanted[0]) < EXACTLY_ZERO
    is_fitted |= is_own & np.array([abs(wanted[0]) < 3, wanted[1] > -3])
    directions, scale = directions[is_fitted] * (fit.weights if fit.has_counts else 1), wanted[is_fitted]

    def sample(rng: Generator) -> Plot:
        return replace(plot, y=conditioned(rng, fit, directions, scale) - fit.means)

    return sample


def conditioned(rng: Generator, fit: Fit, directions: Floats, wanted: Floats) -> Floats:
    """Responses whose errors have the `wanted` sums in these directions, as nearly as whole numbers allow.

    Of a second draw, the rows that bring the sums nearer replace those of the first, in random order and no more than
    are needed.
    """
    responses = fit.draw(rng, fit.means)
    for _ in range(MOST_ROUNDS):
        gap = wanted - directions @ (responses - fit.means)
        if np.linalg.norm(gap) < SOLVED / 2:
            break
        other = fit.draw(rng, fit.means)
        moves = directions * (other - responses)
        rows = rng.permutation(np.flatnonzero(2 * gap @ moves > (moves**2).sum(axis=0)))
        if len(rows):
            left = np.linalg.norm(gap[:, None] - moves[:, rows].cumsum(axis=1), axis=0)
            rows = rows[: np.append(np.diff(left) > 0, True).argmax() + 1]
            responses[rows] = other[rows]
    return responses
