"""Pearson's and Spearman's correlations of all the points."""

import math

import numpy as np
from numpy.typing import NDArray

from service.arrays import Bools, Floats, Ints, kernel


@kernel
def pearson(x: Floats, x_median: float, x_span: float, y: Floats, y_median: float, y_span: float) -> float:
    """One pass is accurate about the median, which is never more than a standard deviation from the mean."""
    x_scale, y_scale = 1 / x_span, 1 / y_span
    sum_u = sum_v = sum_uu = sum_vv = sum_uv = 0.0
    for i in range(len(x)):
        u, v = (x[i] - x_median) * x_scale, (y[i] - y_median) * y_scale
        sum_u += u
        sum_v += v
        sum_uu += u * u
        sum_vv += v * v
        sum_uv += u * v
    n = len(x)
    r = (sum_uv - sum_u * sum_v / n) / math.sqrt((sum_uu - sum_u * sum_u / n) * (sum_vv - sum_v * sum_v / n))
    return min(max(r, -1.0), 1.0)


@kernel
def tie_ends(values: Floats, order: Ints) -> Bools:
    """Whether each place in sorted order is the last with its value.

    On a large plot nearly every read misses the cache, and only a loop without branches lets them overlap.
    """
    ends = np.empty(len(order), np.bool_)
    current = values[order[0]]
    for place in range(1, len(order)):
        previous, current = current, values[order[place]]
        ends[place - 1] = current != previous
    ends[-1] = True
    return ends


@kernel
def centred_ranks(values: Floats, order: Ints) -> tuple[NDArray[np.int32], float]:
    """In sorted order, twice each rank's distance from the mean rank, ties averaged; and their sum of squares."""
    ends = tie_ends(values, order)
    n = len(order)
    ranks = np.empty(n, np.int32)
    squares = 0.0
    start = 0
    for place in range(n):
        if ends[place]:
            rank = start + place + 1 - n
            squares += float(rank * rank) * (place + 1 - start)
            while start <= place:
                ranks[start] = rank
                start += 1
    return ranks, squares


@kernel
def squared_spearman(x: Floats, x_order: Ints, y: Floats, y_order: Ints) -> float:
    x_ranks, x_squares = centred_ranks(x, x_order)
    y_ranks, y_squares = centred_ranks(y, y_order)
    x_ranks_by_row = np.empty_like(x_ranks)
    for place in range(len(x)):
        x_ranks_by_row[x_order[place]] = x_ranks[place]
    products = 0.0
    for place in range(len(x)):
        products += float(x_ranks_by_row[y_order[place]]) * y_ranks[place]
    return min(products * products / (x_squares * y_squares), 1.0)
