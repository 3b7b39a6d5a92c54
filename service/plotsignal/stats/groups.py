"""Plots whose x holds labels."""

import math

import numpy as np
from scipy.special import fdtrc, ndtri

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.stats.effect import Effect
from plotsignal.stats.profiles import Terms
from plotsignal.stats.ranks import scramble, tie_starts
from plotsignal.stats.scaling import rescaled


def arranged(groups: Floats, y: Floats, y_order: Ints) -> Floats:
    """A place along x for each point's group.

    Groups are ordered by a hash of their ranks. An order by label would let spelling change the verdict, and one by
    mean would draw a trend where there is none.
    """
    codes = groups.astype(np.int64)
    return np.argsort(np.argsort(digests(codes, y, y_order)))[codes].astype(np.float64)


@kernel
def digests(codes: Ints, y: Floats, y_order: Ints) -> Ints:
    starts, sums = tie_starts(y, y_order)[0], np.zeros(codes.max() + 1, np.int64)
    for k in range(len(y)):
        sums[codes[y_order[k]]] += np.int64(scramble(np.uint64(starts[k] + 1)))
    return sums


def differ_in_level(groups: Floats, y_ranks: Ints) -> tuple[float, Effect]:
    """-log p and the effect of an analysis of variance of normal scores (van der Waerden's test)."""
    n, codes = len(groups), groups.astype(np.int64)
    scores, sizes = ndtri((y_ranks + 0.5) / n), np.bincount(codes)
    between = int(np.count_nonzero(sizes)) - 1
    within = max(n - 1 - between, 1)
    explained = min((np.bincount(codes, scores) ** 2 / np.maximum(sizes, 1)).sum() / (scores @ scores), 1 - 1e-9)
    p_value = fdtrc(between, within, explained / between / ((1 - explained) / within))
    excess = -n * math.log((1 - explained) * (n - 1) / within)
    return -math.log(max(p_value, 1e-300)), Effect(excess, between * n / within, n)


def are_fitted(groups: Floats, residuals: Floats) -> bool:
    """Whether each group's mean is zero to rounding, as it is when the groups are terms of the model."""
    codes, residuals = groups.astype(np.int64), rescaled(residuals)
    sizes = np.bincount(codes)
    between = (np.bincount(codes, residuals) ** 2 / np.maximum(sizes, 1)).sum()
    return bool(between < 1e-3 * np.count_nonzero(sizes) * (residuals @ residuals) / len(codes))


def spread_terms(groups: Floats, residuals: Floats) -> Terms:
    """Distances from the group's median (Brown and Forsythe 1974), for points sorted by group.

    Taking out each group's mean shifts the edge of a skewed distribution, which ranks would take for a difference.
    """
    residuals = rescaled(residuals)
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    ascending = residuals[np.lexsort((residuals, groups))]
    medians = (ascending[starts + (sizes - 1) // 2] + ascending[starts + sizes // 2]) / 2
    # The median takes up about one point of its group, which would make small groups look tight.
    size = np.repeat(sizes, sizes)
    distances = np.abs(residuals - np.repeat(medians, sizes)) * size / np.maximum(size - 0.75, 1)
    terms = np.where(size > 2, distances - distances[size > 2].sum() / max((size > 2).sum(), 1), 0.0)
    return Terms(terms[None], np.zeros((1, len(terms))), exact=False, n=len(terms))
