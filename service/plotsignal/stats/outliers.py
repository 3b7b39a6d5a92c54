"""Gross outliers: values that stand apart from the rest by more than any long tail would leave them.

Sort the sizes |y - median| from the largest down. Under a Pareto tail, j times the log of the ratio of the j-th to the
next is exponential, independently for each j (Rényi 1953; Hill 1975). So the gap below the j largest is held against
the gaps that follow it, by an F test. Lighter tails make the test conservative.
"""

import math
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

#: The gaps that a gap is held against.
NEIGHBOURS, FEWEST_VALUES = 20, 9
#: Gaps narrow towards the end of any tail short of a Pareto's, a normal's as about 0.6/log(n/j). This much of that is
#: taken off the neighbours, and costs t(2) errors about 1% of false alarms in 100 rows.
NARROWING = 0.13
#: The share of the test's false alarms that goes to a single outlier. The j-th gap has 1/(j(j - 1)) of the rest.
SINGLE_SHARE = 0.7
#: Outliers are at least this many times as far out as the next value, and at most this share of the rows.
LEAST_RATIO, MOST_SHARE = 1.5, 0.1


class Outliers(NamedTuple):
    neg_log_p: float
    #: From the furthest in.
    rows: Ints
    #: The ratio of the least of their sizes to the greatest of the others'.
    ratio: float

    @classmethod
    def none(cls) -> "Outliers":
        return cls(0.0, np.empty(0, np.int64), 1.0)


def find_outliers(values: Floats, order: Ints, step: float = 0.0) -> Outliers:
    """`step` is that of a response of whole numbers, whose jumps are no gaps. `order` sorts the values."""
    return Outliers(*widest_gap(values, order, step)) if len(order) >= FEWEST_VALUES else Outliers.none()


@kernel
def widest_gap(values: Floats, order: Ints, step: float) -> tuple[float, Ints, float]:
    n = len(order)
    most = max(int(MOST_SHARE * n), 1)
    count = min(most + NEIGHBOURS + 1, n * 2 // 3)
    rows, sizes = np.empty(count, np.int64), np.empty(count)
    centre, low, high = values[order[n // 2]] / 4 + values[order[(n - 1) // 2]] / 4, 0, n - 1
    least_step, last = np.inf, np.full(2, np.nan)
    for k in range(count):
        below, above = centre - values[order[low]] / 2, values[order[high]] / 2 - centre
        side = int(above >= below)
        rows[k], sizes[k] = order[high if side else low], max(below, above)
        low, high = low + 1 - side, high - side
        if last[side] > sizes[k]:
            least_step = min(least_step, last[side] - sizes[k])
        last[side] = sizes[k]
    # Ties show that the values are rounded, and the step between them is no gap either.
    step = max(step / 2, least_step if count > 2 and (sizes[1:] == sizes[:-1]).sum() > 2 else 0.0)
    while count and sizes[count - 1] <= 0:
        count -= 1
    best, found, ratio = 0.0, 0, 1.0
    for j in range(1, min(most, count - 5) + 1):
        if sizes[j - 1] < LEAST_RATIO * (sizes[j] + step):
            continue
        neighbours = min(NEIGHBOURS, count - 1 - j)
        places = np.arange(j + 1, j + 1 + neighbours)
        gaps = places * (np.log(sizes[places - 1]) - np.log(sizes[places])) - NARROWING / np.log(n / places)
        # A cluster of like values has no gaps to speak of, and counts as a normal tail.
        usual = max(gaps.sum(), 0.1 * neighbours)
        gap = math.log(sizes[j - 1]) - math.log(sizes[j] + step)
        share = SINGLE_SHARE if j == 1 else (1 - SINGLE_SHARE) / (j * (j - 1))
        neg_log_p = neighbours * math.log1p(j * gap / usual) + math.log(share)
        if neg_log_p > best:
            best, found, ratio = neg_log_p, j, math.exp(min(gap, 700.0))
    return best, rows[:found], ratio
