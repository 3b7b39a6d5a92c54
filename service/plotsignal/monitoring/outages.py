"""Tests for outages: faults that are gross, though they may touch few rows.

Each first takes the rows as independent, and allows the batch a good deal more of the fault than the reference has.
What passes that must also stand out against the reference's periods. So a healthy batch spends next to no alpha here.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, chdtrc, fdtrc, stdtr

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.monitoring.baseline import damped
from plotsignal.monitoring.comparison import Comparison, compare
from plotsignal.monitoring.periods import Periods
from plotsignal.plot import Pattern, Plot

#: Each test's share of alpha. Evidence that could not count with this share is not pursued further.
SHARE = 0.01
LEAST = -math.log(SHARE)
#: By what factor the odds of a missing prediction, of one prediction and of a gross error may rise in a sound batch.
MISSING_ODDS, PILE_ODDS, GROSS_ODDS = 1.5, 3.0, 2.0
#: And by what factor those of a segment's rows may fall.
ABSENCE_ODDS = 2.0
#: This many values may be piles at once. Where more are over-represented, that is a new mix of inputs.
MOST_PILES = 3
#: How far the mean error of a stretch of x may move, in standard deviations; and that of rows beyond the range.
STRETCH_ALLOWANCE, BEYOND_ALLOWANCE = 0.4, 0.75
#: The tail of the errors is estimated from this many, and is never taken for lighter than Pareto's with an index of 4.
TAIL_ROWS, LIGHTEST_TAIL = 20, 0.25


class Outage(NamedTuple):
    pattern: Pattern
    neg_log_p: float
    #: The rows at fault, over the batch's points and then its incomplete rows.
    rows: Bools
    #: The share of such rows in the reference.
    usual_share: float = 0.0
    #: Whether the fault is in the rows that a segment lacks.
    is_absence: bool = False

    @property
    def share(self) -> float:
        """Of alpha. Absence is tested only in segments with so few rows that little else could show."""
        return 0.5 if self.is_absence else SHARE

    @property
    def extent(self) -> float:
        return 1.0 if self.is_absence else float(self.rows.mean())


def neg_log(p: float | Floats) -> Floats:
    return -np.log(np.clip(p, 1e-300, 1))


def excess_evidence(
    count: float | Floats, rows: int, before: float | Floats, rows_before: int, odds: float | Floats
) -> Floats:
    """-log p that `count` of `rows` is no more than `before` of `rows_before`, with its odds multiplied by `odds`.

    It is the conditional binomial test of two Poisson rates, each taken against the rows that are not counted.
    """
    exposure = odds * (rows - count + 1)
    return neg_log(betainc(np.maximum(count, 1e-9), before + 1, exposure / (exposure + rows_before - before + 1)))


def against_periods(neg_log_p: float, periods: Sequence[Periods], test: Callable[[Periods], float]) -> float:
    for each in periods:
        neg_log_p = min(neg_log_p, test(each)) if neg_log_p > LEAST else neg_log_p
    return neg_log_p


def angle(shares: Floats | float) -> Floats:
    """The arcsine transformation, on which a share's variance does not depend on its size."""
    return np.arcsin(np.sqrt(np.clip(shares, 0, 1)))


def predictions(plot: Plot) -> Floats:
    """Those of the points, and then those of the incomplete rows."""
    assert plot.fitted is not None
    return plot.fitted if plot.incomplete is None else np.concatenate([plot.fitted, plot.incomplete.fitted])


def of_all_rows(periods: Periods) -> Ints:
    return np.concatenate([periods.of_rows, periods.of_incomplete])


def share_by_period(flags: Bools, of_rows: Ints) -> Floats:
    sizes = np.bincount(of_rows + 1)[1:]
    return np.bincount(of_rows + 1, flags)[1:][sizes > 0] / sizes[sizes > 0]


def missing(values: Floats, before: Floats, periods: Sequence[Periods]) -> Outage:
    """More values are missing than the reference explains. Both tables' values are in the order of `predictions`."""
    rows, earlier = ~np.isfinite(values), ~np.isfinite(before)
    neg_log_p = excess_evidence(rows.sum(), len(rows), earlier.sum(), len(earlier), MISSING_ODDS) if rows.any() else 0

    def test(each: Periods) -> float:
        return each.exceeds(float(angle(rows.mean())), angle(share_by_period(earlier, of_all_rows(each))))

    return Outage("missing", against_periods(float(neg_log_p), periods, test), rows, float(earlier.mean()))


def pile(values: Floats, before: Floats, periods: Sequence[Periods]) -> Outage:
    """One value is far commoner than in the reference."""
    present, earlier = values[np.isfinite(values)], np.isfinite(before)
    distinct, counts = np.unique(present, return_counts=True)
    if len(distinct) == len(present):
        return Outage("stuck", 0.0, np.zeros(len(values), bool))
    ascending = np.sort(before[earlier])
    tried, repeated = len(distinct), counts > 1
    known = ascending.searchsorted(distinct, "right") - ascending.searchsorted(distinct)
    expected = (known + 0.5) * len(present) / len(ascending)
    top, others = np.split(np.argsort(expected - counts * repeated, kind="stable"), [MOST_PILES])
    # How much oftener the batch's other rows meet an equal than the reference would have them: repeated rows and a
    # narrower mix of inputs both raise it.
    clumping = max(counts[others] @ (counts[others] - 1) / max(counts[others] @ expected[others], 1e-9), 1.0)
    found = excess_evidence(counts[top], len(present), known[top], len(ascending), PILE_ODDS * clumping)
    best = top[found.argmax()]

    def test(each: Periods) -> float:
        excess = counts[best] / len(present) - known[best] / len(ascending)
        kept = before[earlier]
        return each.exceeds(
            float(angle(excess)), angle(largest_piles(kept, np.argsort(kept), of_all_rows(each)[earlier]))
        )

    return Outage(
        "stuck",
        against_periods(float(found.max()) - math.log(tried), periods, test),
        values == distinct[best],
        known[best] / len(before),
    )


@kernel
def largest_piles(values: Floats, order: Ints, periods: Ints) -> Floats:
    """For each period, the most by which a value's share of it exceeds that value's share of the other rows."""
    sizes = np.bincount(periods + 1)
    largest, counts, start = np.zeros(len(sizes)), np.zeros(len(sizes), np.int64), 0
    for end in range(1, len(values) + 1):
        counts[periods[order[end - 1]] + 1] += 1
        if end < len(values) and values[order[end]] == values[order[start]]:
            continue
        for k in range(start, end):
            period = periods[order[k]] + 1
            elsewhere = (end - start - counts[period]) / max(len(values) - sizes[period], 1)
            largest[period] = max(largest[period], counts[period] / sizes[period] - elsewhere)
            counts[period] = 0
        start = end
    return largest[1:][sizes[1:] > 0]


def shortfall(rows: int, all_rows: int, before: int, all_before: int) -> float:
    """-log p that a segment has so few of the batch's rows, where rows are independent."""
    return float(excess_evidence(before, all_before, rows, all_rows, ABSENCE_ODDS))


def absence(compared: Comparison, whole: Plot) -> Outage:
    """A segment has far fewer of the whole batch's rows than it has of the reference's."""
    plot, earlier = compared.plot, whole.reference
    assert earlier is not None and compared.reference.rows is not None
    members = np.isin(np.arange(len(earlier.y)) if earlier.rows is None else earlier.rows, compared.reference.rows)
    rows, all_rows = len(plot.y) + plot.dropped, len(whole.y) + whole.dropped
    neg_log_p = shortfall(rows, all_rows, int(members.sum()), len(members))
    for each in compare(whole, compared.judge, compared.response).periods:
        shares = share_by_period(members, each.of_rows)
        neg_log_p = min(neg_log_p, each.exceeds(-float(angle(rows / all_rows)), -angle(shares)))
    return Outage("missing", neg_log_p, np.zeros(len(plot.y), bool), is_absence=True)


@kernel
def off_bulk(scores: Floats, groups: Ints, in_bulk: Bools) -> Floats:
    """The scores less their group's level, and over its spread where that is above 1.

    A fault in a few rows is what stands out from the rest of its own period. The level and the spread are Huber's
    (1964) proposal 2, after two steps.
    """
    levels, spreads = np.zeros(groups.max() + 1), np.ones(groups.max() + 1)
    for _ in range(2):
        moments = np.zeros((len(levels), 3))
        for k in range(len(scores)):
            group = groups[k]
            value = min(max((scores[k] - levels[group]) / spreads[group], -2.5), 2.5) * in_bulk[k]
            moments[group, 0] += in_bulk[k]
            moments[group, 1] += value
            moments[group, 2] += value * value
        for group in range(len(levels)):
            count, first, second = moments[group]
            if count >= 10:
                levels[group] += spreads[group] * first / count
                spreads[group] = max(spreads[group] * math.sqrt(max(second - first * first / count, 0) / count), 1.0)
    standing = np.empty(len(scores))
    for k in range(len(scores)):
        standing[k] = (scores[k] - levels[groups[k]]) / spreads[groups[k]]
    return standing


def standing_out(compared: Comparison, scores: Floats) -> Floats:
    periods, before = compared.periods, len(compared.reference.y)
    groups, in_bulk = np.zeros(len(scores), np.int64), np.ones(len(scores), bool)
    groups[:before] = periods[0].of_rows + 2 if periods else 1
    in_bulk[before:] = ~compared.is_beyond
    return off_bulk(scores, groups, in_bulk)


def gross_errors(compared: Comparison, standing: Floats) -> Outage:
    """The largest errors are more, or larger, than the reference's tail explains."""
    is_binary = compared.response == "binary"
    sizes, before = compared.split(np.abs(compared.errors if is_binary else standing))
    largest, ascending = np.sort(sizes)[::-1], np.sort(before)
    counts = np.unique(np.rint(1.6 ** np.arange(math.log(max(len(sizes) / 4, 1), 1.6) + 0.01)).astype(np.int64))
    above = len(before) - ascending.searchsorted(largest[counts - 1])
    found = excess_evidence(counts, len(sizes), above, len(before), GROSS_ODDS)
    # Counts cannot tell how far beyond the reference's largest an error is. Under a Pareto tail the logarithms of the
    # ratios are exponential, with the mean that Hill's (1975) estimator gives, and independent of the counts.
    tail = np.log(np.maximum(ascending[-min(TAIL_ROWS, len(before) // 4) - 1 :], 1e-100))
    # Any error up to 1 is possible for a probability, whether the reference has met one or not.
    gaps = np.log(np.maximum(largest[: counts[-1]], 1e-100)) - (max(tail[-1], 0) if is_binary else tail[-1])
    ratios = np.cumsum(gaps)[counts - 1] / counts / max((tail[1:] - tail[0]).mean(), LIGHTEST_TAIL)
    of_gaps = neg_log(fdtrc(2 * counts, 2 * len(tail) - 2, np.maximum(ratios, 0)))
    found = np.where(above == 0, neg_log(chdtrc(4, 2 * (found + of_gaps))), found) - math.log(len(counts))
    for periods in compared.periods:
        if (pursued := np.flatnonzero(found > LEAST)).size:
            quantiles = np.log(upper_quantiles(before, periods, counts[pursued] / len(sizes)) + 1e-100)
            for k, column in zip(pursued, quantiles.T, strict=True):
                found[k] = min(
                    found[k], periods.exceeds(math.log(largest[counts[k] - 1]), column) - math.log(len(counts)) / 2
                )
    best = found.argmax()
    return Outage("outliers", float(found[best]), sizes >= largest[counts[best] - 1], above[best] / len(before))


def upper_quantiles(values: Floats, periods: Periods, shares: Floats) -> Floats:
    """A row for each period: the least of its values that these shares of its rows reach."""
    order = np.argsort(periods.of_rows.astype(np.int8), kind="stable")
    parts = np.split(values[order], np.cumsum(np.bincount(periods.of_rows + 1))[:-1])[1:]
    return np.array([np.sort(part)[-np.ceil(shares * len(part)).astype(np.int64)] for part in parts if len(part)])


def stray_stretch(compared: Comparison, standing: Floats) -> Outage:
    """In one stretch of x, or beyond an end of the reference's range, the errors are far from the reference's."""
    n, count = len(compared.reference.y), len(compared.bin_sizes)
    scores, bins = damped(standing), compared.bins
    if compared.judge == "quantile":
        # Within the range, a mean may move where the quantile stays.
        scores = np.where(compared.bin_sizes[bins] > 0, compared.level, scores)
    (sizes, means, variances), before = (
        moments_by(bins[rows], scores[rows], count) for rows in (slice(n, None), slice(n))
    )
    # Rows beyond the range are held against the nearest bin, and those of an unknown group against all rows.
    before[:, [0, -1]] = np.array([[n], [0], [1]]) if compared.plot.x_type == "group" else before[:, [1, -2]]
    usual = np.sqrt(np.maximum(before[2], before[2] @ compared.bin_sizes / n / 4)) + 1e-100
    allowances = np.where(compared.bin_sizes > 0, STRETCH_ALLOWANCE, BEYOND_ALLOWANCE)
    distances = np.abs(means - before[1])
    errors = np.sqrt(np.maximum(variances, usual**2) / np.maximum(sizes, 1) + usual**2 / before[0])
    found = neg_log(2 * stdtr(sizes + 2, (allowances * usual - distances) / errors)) * (sizes >= 3)
    # The two ends have half of the alpha.
    found -= np.log(np.where(compared.bin_sizes > 0, 2 * count, 4))
    best = int(found.argmax())

    def figure(distances: Floats, sizes: Floats, usual: Floats) -> Floats:
        return np.sqrt(distances / usual / np.sqrt(1 + 10 / np.maximum(sizes, 1e-9)))

    def test(each: Periods) -> float:
        cells = moments_by((each.of_rows + 1) * count + bins[:n], scores[:n], (each.count + 1) * count)
        held, mean = cells[:2].reshape(2, -1, count)[:, 1:]
        others = (before[0] * before[1] - held * mean) / np.maximum(before[0] - held, 1)
        worst = figure(np.abs(mean - others), held, usual).max(axis=1)[each.sizes > 0]
        return each.exceeds(float(figure(distances, sizes, usual)[best]), worst)

    pattern: Pattern = "out_of_range" if compared.bin_sizes[best] == 0 else "nonlinear"
    return Outage(pattern, against_periods(float(found[best]), compared.periods, test), bins[n:] == best)


@kernel
def moments_by(labels: Ints, values: Floats, count: int) -> Floats:
    """Rows of each label's size, mean and variance."""
    moments = np.zeros((3, count))
    for k in range(len(labels)):
        moments[0, labels[k]] += 1
        moments[1, labels[k]] += values[k]
        moments[2, labels[k]] += values[k] ** 2
    moments[1:] /= np.maximum(moments[0], 1)
    moments[2] = np.maximum(moments[2] - moments[1] ** 2, 0)
    return moments


def find_outages(compared: Comparison) -> list[Outage]:
    """In the order in which they name the pattern: a cause before what follows from it."""
    plot, outages = compared.plot, []
    if plot.whole and plot.whole.reference and len(plot.whole.reference.y) > len(compared.reference.y):
        outages.append(absence(compared, plot.whole))
    if plot.fitted is not None and len(predictions(plot)):
        values, before = predictions(plot), predictions(compared.reference)
        outages += [test(values, before, compared.periods) for test in (missing, pile)]
    if len(plot.y):
        standing = standing_out(compared, compared.scaled)
        stretch, gross = stray_stretch(compared, standing), gross_errors(compared, standing)
        outages += [stretch, gross] if stretch.pattern == "out_of_range" else [gross, stretch]
    return outages
