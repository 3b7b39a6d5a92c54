"""Pearson's and Spearman's correlations of all the points."""

import math

import numba
import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.plot import Plot

CentredRanks = NDArray[np.int32]


# Freedom to reorder the sums lets the compiler vectorise them.
@numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})
def pearson(
    x: Floats | CentredRanks, x_median: float, x_span: float, y: Floats | CentredRanks, y_median: float, y_span: float
) -> float:
    """One pass, with values shifted by the median. That is within one SD of the mean, so the sums do not cancel."""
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
def write_ranks(values: Floats, order: Ints, ranks: CentredRanks) -> None:
    """Give each row twice its rank's distance from the mean rank, which is a whole number even for averaged ties.

    A large plot's time goes in cache misses. So each rank's slot first holds a hash of the value, and the value itself
    is fetched only to confirm a tie. The hash leaves out the sign, as 0.0 and -0.0 are tied.
    """
    n, bits = len(order), values.view(np.int64)
    for i in range(n):
        ranks[i] = (bits[i] ^ bits[i] >> 32) & 0x7FFFFFFF
    start = 0
    while start < n:
        # An unsigned index needs no test for counting from the end.
        row = np.uint64(order[start])
        end = start + 1
        while end < n and ranks[np.uint64(order[end])] == ranks[row] and values[order[end]] == values[row]:
            end += 1
        ranks[row] = start + end - n
        for place in range(start + 1, end):
            ranks[np.uint64(order[place])] = start + end - n
        start = end


def centred_ranks(plot: Plot) -> CentredRanks:
    """A row of ranks for x and one for y, from 1 - n to n - 1."""
    # numpy, unlike numba, asks for huge pages for a large array, which speeds up scattered writes.
    ranks = np.empty((2, len(plot.x)), np.int32)
    write_ranks(plot.x, plot.x_order, ranks[0])
    write_ranks(plot.y, plot.y_order, ranks[1])
    return ranks


def spearman(plot: Plot) -> float:
    ranks = centred_ranks(plot)
    return pearson(ranks[0], 0.0, 1.0, ranks[1], 0.0, 1.0)
