"""Plots whose x holds labels."""

import math

import numpy as np
from scipy.special import fdtrc, ndtri

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.stats.effect import Effect
from plotsignal.stats.p_values import neg_log
from plotsignal.stats.ranks import scramble, tie_starts
from plotsignal.stats.scaling import unit_of


def arranged(groups: Floats, y: Floats, y_order: Ints) -> Floats:
    """A place along x for each point's group.

    Groups are ordered by a hash of their ranks. An order by label would let spelling change the verdict, and one by
    mean would draw a trend where there is none.
    """
    codes = groups.astype(np.int64)
    return np.argsort(np.argsort(digests(codes, y, y_order)))[codes].astype(np.float64)


@kernel
def digests(codes: Ints, y: Floats, y_order: Ints) -> Ints:
    starts, sums = tie_starts(y[y_order])[0], np.zeros(codes.max() + 1, np.int64)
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
    return neg_log(p_value), Effect(excess, between * n / within, n)


@kernel
def are_fitted(x: Floats, residuals: Floats, order: Ints) -> bool:
    """Whether the residuals at each value of x average zero to rounding, as they do where each has a term of the model.

    `order` sorts x.
    """
    n, unit = len(x), unit_of(residuals)
    room = 1e-3 * ((residuals / unit) ** 2).mean()
    between, total, start, groups = 0.0, 0.0, 0, 0
    for k in range(n):
        total += residuals[order[k]] / unit
        if k == n - 1 or x[order[k + 1]] != x[order[k]]:
            between, total, start, groups = between + total**2 / (k + 1 - start), 0.0, k + 1, groups + 1
            if between > room * n:
                return False
    return groups > 1 and between < room * groups
