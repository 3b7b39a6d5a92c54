"""Permutation tests in which whole units are the draws, since the rows of one customer or one day move together."""

import math
from collections.abc import Callable

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.networks.profile import profile_scores
from plotsignal.networks.store import Model
from plotsignal.stats.profiles import HAAR, STRIPS, Terms

#: More draws are spent only while few of them reach the plot's own score.
ROUNDS, ENOUGH_ABOVE = (199, 800, 4000), 12
#: Beyond this many, neighbouring units are merged: they stay independent, and the cost stays bounded.
MOST_UNITS = 600

Draw = Callable[[np.random.Generator, int], Floats]


def unit_coefficients(values: Floats, strips: Ints, units: Ints) -> Floats:
    """Each unit's part in each Haar coefficient, with a row for each unit."""
    count = int(units.max()) + 1
    sums = [np.bincount(units * STRIPS + strips, row, count * STRIPS).reshape(count, STRIPS) for row in values]
    return (np.stack(sums, axis=1) @ HAAR.T).reshape(count, -1)


def numbered(units: Ints) -> Ints:
    return np.unique(units, return_inverse=True)[1]


def flip_units(model: Model, terms: Terms, units: Ints, seed: int) -> tuple[float, float]:
    """-log p against random signs for whole units, and the least p-value that so many units can give."""
    units = numbered(units)
    parts = unit_coefficients(terms.values, terms.strips(), units // math.ceil((units.max() + 1) / MOST_UNITS))
    parts /= np.sqrt((parts**2).sum(axis=0)) + 1e-300

    def draw(rng: np.random.Generator, count: int) -> Floats:
        return rng.choice([-1.0, 1.0], (count, len(parts))) @ parts

    neg_log_p = rank_among_draws(model, parts.sum(axis=0), draw, seed)
    return neg_log_p, 2.0 ** (1 - min(len(parts), 30))


def rank_among_draws(model: Model, actual: Floats, draw: Draw, seed: int) -> float:
    rng, above, drawn = np.random.default_rng(seed), 0, 0
    for count in ROUNDS:
        scores = profile_scores(model, np.vstack([actual, draw(rng, count)]).reshape(count + 1, -1, STRIPS))
        above, drawn = above + int((scores[1:] >= scores[0] - 1e-4).sum()), drawn + count
        if above >= ENOUGH_ABOVE:
            break
    return math.log((drawn + 1) / (above + 1))
