"""Finds a pile: one prediction that is far commoner in the batch than in the reference."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.monitoring.comparison import Comparison
from plotsignal.monitoring.excess import (
    SHARE,
    SHARE_WITH_PERIODS,
    Outage,
    against_periods,
    angle,
    excess_evidence,
    of_all_rows,
    predictions,
)
from plotsignal.monitoring.periods import Periods
from plotsignal.plot import Plot

#: By what factor a new mix of inputs may raise the odds of one prediction.
PILE_ODDS = 3.0
#: This many values may be piles at once. Where more are over-represented, that is a new mix of inputs.
MOST_PILES = 3
#: The least share of the rows that makes a pile. A new kind of input may well bring a prediction of its own; and trees
#: give one prediction to all the inputs past those that they know, just beyond the reference's range.
LEAST_PILE, LEAST_PILE_BEYOND = 0.025, 0.15
#: A value counts as new to a period where it is this many times commoner than in the others.
NEW_VALUE = 20.0


class Pile(NamedTuple):
    value: float
    #: Where the rows are independent.
    neg_log_p: float
    #: By how much its share of the batch, less one row, exceeds `factor` times its share of the reference.
    excess: float
    #: A quarter of the shares' ratio, within bounds. Healthy piles are mostly on values that other periods have too, so
    #: a pile on a new value is held against those alone that are about as new.
    factor: float


def largest_pile(values: Floats, before: Floats) -> Pile | None:
    distinct, counts = np.unique(values, return_counts=True)
    if not len(values) or counts.max() < max(LEAST_PILE * len(values), 2):
        return None
    ascending = np.sort(before)
    low, high = ascending[0], ascending[-1]
    is_near = np.abs(distinct / 2 - (low / 4 + high / 4)) < high / 2 - low / 2
    least = np.where(is_near & ((distinct < low) | (distinct > high)), LEAST_PILE_BEYOND, LEAST_PILE)
    if not (is_pile := counts >= np.maximum(least * len(values), 2)).any():
        return None
    known = ascending.searchsorted(distinct, "right") - ascending.searchsorted(distinct)
    expected = (known + 0.5) * len(values) / len(before)
    order = np.argsort(np.where(is_pile, expected - counts, np.inf), kind="stable")
    top, others = np.split(order, [min(MOST_PILES, is_pile.sum())])
    # How much oftener the batch's other rows meet an equal than the reference would have them: repeated rows and a
    # narrower mix of inputs both raise it.
    clumping = max(float(counts[others] @ (counts[others] - 1) / max(counts[others] @ expected[others], 1e-9)), 1.0)
    found = excess_evidence(counts[top], len(values), known[top], len(before), PILE_ODDS * clumping)
    best = top[found.argmax()]
    factor = min(max(counts[best] / expected[best] / 4, 1.0), NEW_VALUE)
    excess = (counts[best] - 1) / len(values) - factor * known[best] / len(before)
    return Pile(float(distinct[best]), float(found.max()) - math.log(len(distinct)), float(excess), float(factor))


@kernel
def piles_by_period(values: Floats, order: Ints, periods: Ints, rows: int, factor: float) -> Floats:
    """For each period, the largest `excess` of any value over its share of the other periods.

    A few equal rows make much of a small period, so it counts as having the usual size, or the batch's `rows` if fewer.
    """
    sizes = np.bincount(periods + 1)
    least = min(np.median(sizes[1:]), rows) if len(sizes) > 1 else 0.0
    largest, counts, start = np.zeros(len(sizes)), np.zeros(len(sizes), np.int64), 0
    for end in range(1, len(values) + 1):
        counts[periods[order[end - 1]] + 1] += 1
        if end < len(values) and values[order[end]] == values[order[start]]:
            continue
        for k in range(start, end):
            period = periods[order[k]] + 1
            elsewhere = (end - start - counts[period]) / max(len(values) - sizes[period], 1)
            largest[period] = max(
                largest[period], (counts[period] - 1) / max(sizes[period], least) - factor * elsewhere
            )
            counts[period] = 0
        start = end
    return largest[1:][sizes[1:] > 0]


def first_at_each_time(plot: Plot) -> Bools:
    """Marks one row for each pair of a time and a prediction."""
    values, is_first = predictions(plot), np.zeros(len(predictions(plot)), bool)
    assert plot.time is not None
    extra = plot.incomplete.time if plot.incomplete else None
    times = plot.time if extra is None else np.concatenate([plot.time, extra])
    order = np.lexsort((values, times))
    values, times = values[order], times[order]
    is_first[order] = np.append(True, (values[1:] != values[:-1]) | (times[1:] != times[:-1]))
    return is_first


def pile(compared: Comparison) -> Outage:
    """With dates it looks twice: at the rows, and at the times. One order of many items piles up the first, while a
    fallback recurs from one time to the next.
    """
    values, before, periods = predictions(compared.plot), predictions(compared.reference), compared.periods
    share = SHARE_WITH_PERIODS if periods else SHARE

    def look(rows: Bools, earlier: Bools, periods: Sequence[Periods]) -> tuple[float, Pile | None]:
        kept = before[earlier]
        if (found := largest_pile(values[rows], kept)) is None:
            return 0.0, None

        def test(each: Periods) -> float:
            usual = piles_by_period(kept, np.argsort(kept), of_all_rows(each)[earlier], int(rows.sum()), found.factor)
            return each.exceeds(float(angle(found.excess)), angle(usual))

        return against_periods(found.neg_log_p, periods, test, share), found

    rows, earlier = np.isfinite(values), np.isfinite(before)
    neg_log_p, found = look(rows, earlier, periods)
    if found is None:
        return Outage("stuck", 0.0, np.zeros(len(values), bool), share=share)
    if compared.by_time and found.neg_log_p > neg_log_p:
        again = look(
            rows & first_at_each_time(compared.plot), earlier & first_at_each_time(compared.reference), periods
        )
        if again[1] and again[1].value == found.value:
            neg_log_p = max(neg_log_p, again[0])
        neg_log_p -= math.log(2)
    return Outage("stuck", neg_log_p, values == found.value, float(np.mean(before == found.value)), share)
