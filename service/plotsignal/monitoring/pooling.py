"""A batch and its reference as one plot, cut along x into strata within which their rows are compared."""

from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.sorting import argsort
from plotsignal.stats.ranks import Ranks, break_ties

#: Narrow enough that a new mix of x makes no difference within one.
STRATUM = 16
#: A stratum that the batch crowds into widens until it has this many times √n of the reference's n rows. Wider, and
#: a curve in healthy residuals would begin to show as a change.
WIDEST = 0.8


class Pooled(NamedTuple):
    """From stratum to stratum, and in random order within each."""

    x: Floats
    y: Floats
    in_batch: Bools
    strata: Ints
    #: Its `rows` count through the reference, and then through the batch.
    ranks: Ranks


def pool(x: Floats, y: Floats, reference_rows: int, are_groups: bool) -> Pooled:
    """`x` and `y` hold the reference's rows and then the batch's."""
    x_order = argsort(x)
    strata = np.empty(len(x))
    strata[x_order] = cut_strata(x[x_order], x_order >= reference_rows, are_groups)
    y_order = reference_first(y, argsort(y), reference_rows)
    ranks = Ranks(*break_ties(strata[x_order], y[y_order], x_order, y_order))
    rows = ranks.rows
    return Pooled(x[rows], y[rows], rows >= reference_rows, strata[rows].astype(np.int64), ranks)


@kernel
def reference_first(y: Floats, order: Ints, reference_rows: int) -> Ints:
    """Takes equal values from the reference first, so that the rows' order has no say. A stable sort is far slower."""
    free = 0
    for k in range(len(order)):
        if k and y[order[k]] != y[order[k - 1]]:
            free = k
        if order[k] < reference_rows:
            order[k], order[free] = order[free], order[k]
            free += 1
    return order


@kernel
def cut_strata(x: Floats, in_batch: Bools, are_groups: bool) -> Ints:
    """Runs of neighbours in x. A value that many rows of both tables share, such as a tree's leaf, is a run of its own.

    A model that is stuck on one prediction puts the whole batch between two rows of the reference. Without the widening
    it would meet none of them, and pass for healthy.
    """
    n = len(x)
    before = np.append(0, np.cumsum(~in_batch))
    # Against a small reference strata are wider. Else chance would crowd many, and those would all end in its rows.
    width = STRATUM * max(n / (2 * before[n]), 1.0)
    usual, enough = min(before[n] / max(n - before[n], 1), 1.0), WIDEST * np.sqrt(before[n])

    def is_crowded(start: int, end: int) -> bool:
        references = before[end] - before[start]
        wanted = min((end - start - references) * usual / 3, enough)
        return not are_groups and end - start >= width and references < wanted

    starts, count, was_alone, start = np.zeros(n, np.int64), 1, False, 0
    while start < n:
        end = start + 1
        while end < n and x[end] == x[start]:
            end += 1
        alone = end - start >= STRATUM // 3 and (are_groups or before[end] - before[start] >= 3)
        opened = starts[count - 1]
        if start and (alone or was_alone or start - opened >= width) and (was_alone or not is_crowded(opened, start)):
            starts[count] = start
            count += 1
        was_alone, start = alone and starts[count - 1] == start, end
    while count > 1 and not was_alone and is_crowded(starts[count - 1], n):
        count -= 1
    strata = np.zeros(n, np.int64)
    strata[starts[1:count]] = 1
    return np.cumsum(strata)
