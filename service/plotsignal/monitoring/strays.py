"""Finds errors that stray from the rest: gross ones in a few rows, and a stretch of x that is far off."""

import math

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.monitoring.baseline import damped
from plotsignal.monitoring.comparison import Comparison
from plotsignal.monitoring.excess import SHARE, SHARE_WITH_PERIODS, Outage, against_periods, excess_evidence, neg_log
from plotsignal.monitoring.periods import Periods
from plotsignal.plot import Pattern

#: By what factor the odds of a gross error may rise in a sound batch.
GROSS_ODDS = 2.0
#: How far the mean error of a stretch of x may move, in standard deviations; and that of rows beyond the range.
STRETCH_ALLOWANCE, BEYOND_ALLOWANCE = 0.4, 0.75
#: The tail of the errors is estimated from this many, and is never taken for lighter than Pareto's with an index of 4.
TAIL_ROWS, LIGHTEST_TAIL = 20, 0.25
#: This many wild values of the reference's own are passed over in measuring how far out the batch's are.
WILD_ROWS = 3
#: The outermost bins are small, so at each end the first one, two, ... of this many are the stretches.
END_BINS = 4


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
    sizes = np.abs(compared.errors if is_binary else standing)
    # A probability's errors end at 1, and one of 0.99 is no grosser than one of 0.9.
    sizes, before = compared.split(np.where(sizes <= 1, np.minimum(sizes, 0.9), sizes) if is_binary else sizes)
    largest, ascending = np.sort(sizes)[::-1], np.sort(before)
    counts = np.unique(np.rint(1.6 ** np.arange(math.log(max(len(sizes) / 4, 1), 1.6) + 0.01)).astype(np.int64))
    above = len(before) - ascending.searchsorted(largest[counts - 1])
    found = excess_evidence(counts, len(sizes), above, len(before), GROSS_ODDS)
    # Any error up to 1 is possible for a probability, whether the reference has met one or not.
    logs, earlier = (
        np.log(np.maximum(values, 1e-100 + is_binary))
        for values in (largest[: counts[-1]], ascending[-TAIL_ROWS - WILD_ROWS - 1 :])
    )
    for k in np.flatnonzero(above <= min(WILD_ROWS, len(before) // 20)):
        tail = earlier[: len(earlier) - above[k]][-min(TAIL_ROWS, len(before) // 4) - 1 :]
        found[k] = neg_log(chdtrc(4, 2 * (found[k] + gap_evidence(logs[: counts[k]], tail))))
    found -= math.log(len(counts))
    for periods in compared.periods:
        if (pursued := np.flatnonzero(found > -math.log(SHARE))).size:
            quantiles = np.log(upper_quantiles(before, periods, counts[pursued] / len(sizes)) + 1e-100)
            for k, column in zip(pursued, quantiles.T, strict=True):
                # Neighbouring counts say much the same, so they count as the square root of their number.
                found[k] = min(
                    found[k], periods.exceeds(math.log(largest[counts[k] - 1]), column) - math.log(len(counts)) / 2
                )
    best = found.argmax()
    # The ladder of counts may stop short of the rows that are beyond anything in the reference.
    rows = (sizes >= largest[counts[best] - 1]) | (sizes > max(ascending[-1], is_binary))
    return Outage("outliers", float(found[best]), rows, above[best] / len(before))


def gap_evidence(logs: Floats, tail: Floats) -> float:
    """-log p that these errors lie so far above those of the reference, whose logarithms `tail` ascend.

    Under a Pareto tail the gaps are exponential, with the mean that Hill's (1975) estimator gives. They are independent
    of the counts, so Fisher's method can join the two.
    """
    ratio = (logs.mean() - tail[-1]) / max((tail[1:] - tail[0]).mean(), LIGHTEST_TAIL)
    return float(neg_log(fdtrc(2 * len(logs), 2 * len(tail) - 2, max(ratio, 0))))


def upper_quantiles(values: Floats, periods: Periods, shares: Floats) -> Floats:
    """A row for each period: the least of its values that these shares of its rows reach."""
    order = np.argsort(periods.of_rows.astype(np.int8), kind="stable")
    parts = np.split(values[order], np.cumsum(np.bincount(periods.of_rows + 1))[:-1])[1:]
    return np.array([np.sort(part)[-np.ceil(shares * len(part)).astype(np.int64)] for part in parts if len(part)])


def stray_stretch(compared: Comparison, standing: Floats) -> Outage:
    """In one stretch of x, or beyond an end of the reference's range, the errors are far from the reference's."""
    n, count = len(compared.reference.y), len(compared.bin_sizes)
    # Capped, so that one stretch's sums do not swallow the digits of the next in the running sums below.
    scores, bins = damped(standing).clip(-1e3, 1e3), compared.bins
    if compared.judge == "quantile":
        # Within the range, a mean may move where the quantile stays.
        scores = np.where(compared.bin_sizes[bins] > 0, compared.level, scores)
    # The bins that each stretch runs from and up to.
    firsts, ends = np.arange(count), np.arange(count) + 1
    if count > 8 * END_BINS and compared.plot.x_type != "group":
        firsts[1 : END_BINS + 1], ends[-END_BINS - 1 : -1] = 1, count - 1

    def moments(labels: Ints, values: Floats, periods: int = 1) -> Floats:
        """The size, mean and variance of each stretch, for each period."""
        running = np.zeros((3, periods, count + 1))
        running[..., 1:] = power_sums(labels, values, periods * count).reshape(3, periods, count).cumsum(axis=2)
        sizes, sums, squares = running[..., ends] - running[..., firsts]
        means = sums / np.maximum(sizes, 1)
        return np.array([sizes, means, np.maximum(squares / np.maximum(sizes, 1) - means**2, 0)])

    (sizes, means, variances), before = (moments(bins[rows], scores[rows])[:, 0] for rows in (slice(n, None), slice(n)))
    # Rows beyond the range are held against the nearest bin, and those of an unknown group against all rows.
    before[:, [0, -1]] = np.array([[n], [0], [1]]) if compared.plot.x_type == "group" else before[:, [1, -2]]
    usual = np.sqrt(np.maximum(before[2], before[2] @ compared.bin_sizes / n / 4)) + 1e-100
    allowances = np.where(compared.bin_sizes > 0, STRETCH_ALLOWANCE, BEYOND_ALLOWANCE)
    distances = np.abs(means - before[1])
    errors = np.sqrt(np.maximum(variances, usual**2) / np.maximum(sizes, 1) + usual**2 / before[0])
    found = neg_log(2 * stdtr(sizes + 2, (allowances * usual - distances) / errors)) * (sizes >= 3)
    # A small reference misses the ends of a healthy model's range, and says nothing of its errors there.
    found *= (compared.bin_sizes > 0) | (sizes * math.log1p(n / (len(bins) - n)) > -math.log(SHARE))
    # Bonferroni's adjustment gives a third of alpha each to the rows beyond the range, its ends, and all the rest.
    is_end = (firsts == 1) | (ends == count - 1)
    found -= np.log(3 * np.where(compared.bin_sizes == 0, 2, np.where(is_end, is_end.sum(), count)))
    best = int(found.argmax())

    def worst(distances: Floats, sizes: Floats) -> Floats:
        """How far off each stretch is, with few rows discounted."""
        return np.sqrt(distances / usual / np.sqrt(1 + 10 / np.maximum(sizes, 1e-9)))

    def overall(distances: Floats, sizes: Floats) -> Floats:
        """The log of the mean squared distance of a row's stretch, less what noise gives and plus its error."""
        surplus = (sizes * distances**2 - usual**2 * (sizes > 0)).sum(axis=-1)
        return np.log((np.maximum(surplus, 0) + math.sqrt(2 * count)) / sizes.sum(axis=-1))

    def test(each: Periods) -> float:
        held, mean, _ = moments((each.of_rows + 1) * count + bins[:n], scores[:n], each.count + 1)[:, 1:]
        held, mean = held[held.any(axis=1)], mean[held.any(axis=1)]
        apart = np.abs(mean - (before[0] * before[1] - held * mean) / np.maximum(before[0] - held, 1))
        of_worst = each.exceeds(float(worst(distances, sizes)[best]), worst(apart, held).max(axis=1))
        return max(of_worst, each.exceeds(float(overall(distances, sizes)), overall(apart, held))) - math.log(2)

    pattern: Pattern = "out_of_range" if compared.bin_sizes[best] == 0 else "nonlinear"
    share = SHARE_WITH_PERIODS if compared.periods else SHARE
    neg_log_p = against_periods(float(found[best]), compared.periods, test, share)
    # A sound row may lie among those at fault.
    is_off = np.abs(scores[n:] - before[1, best]) >= distances[best] / 4
    return Outage(pattern, neg_log_p, (bins[n:] >= firsts[best]) & (bins[n:] < ends[best]) & is_off, share=share)


@kernel
def power_sums(labels: Ints, values: Floats, count: int) -> Floats:
    """Rows of each label's size, sum and sum of squares."""
    sums = np.zeros((3, count))
    for k in range(len(labels)):
        sums[0, labels[k]] += 1
        sums[1, labels[k]] += values[k]
        sums[2, labels[k]] += values[k] ** 2
    return sums
