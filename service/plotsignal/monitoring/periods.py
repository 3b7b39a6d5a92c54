"""Cuts a reference into periods like the batch, and holds the batch against how much those vary.

Weeks differ by more than their rows explain, and so do customers. Both are periods here: runs of rows along a key,
which is the time, the row number or the unit.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.plot import Plot
from plotsignal.stats.p_values import neg_log

#: A reference that holds fewer periods than the first of these is cut into at least as many as the second.
FEWEST_PERIODS, ENOUGH_PERIODS = 5, 8
#: More periods than this say nothing new, and cost time.
MOST_PERIODS = 100
#: Units are merged into periods only while this many are left.
UNIT_PERIODS = 20
#: Holidays and storms give real periods long tails. So the t tests have no more degrees of freedom than these, until
#: there are periods enough to show the tails.
MOST_DF, MOST_DF_OF_OUTAGE = 6, 10
#: A span that nearly fills an hour, a day or a week is taken for one.
CALENDAR = (3600.0, 86400.0, 7 * 86400.0)
#: The correlation between one period and the next is taken for at most the first of these. Between shorter periods it
#: is at least the second, since a short reference hides most of its own wandering.
MOST_CORRELATION, LEAST_OF_SHORTER = 0.9, 0.6


@dataclass(frozen=True, eq=False)
class Periods:
    by: Literal["time", "order", "unit"]
    #: The period of each of the reference's points, and of each of its incomplete rows. -1 is none.
    of_rows: Ints
    of_incomplete: Ints
    #: Where each period lies, and then each of the batch's parts, counted in periods.
    places: Floats
    #: The share of the batch's rows in each of its parts. It has one part, unless the periods are shorter than it is.
    batch_shares: Floats
    #: In seconds or rows; for units, how many make a period.
    length: float

    @property
    def count(self) -> int:
        return len(self.places) - len(self.batch_shares)

    @property
    def are_shorter(self) -> bool:
        return len(self.batch_shares) > 1

    def neg_log_p(self, batch: Floats, reference: Floats, rows: Bools | None = None) -> float:
        """Student's t test, two-sided, that the batch's mean score is one more draw from the periods' means.

        `rows` says which of the reference's rows have the scores `reference`, if not all do.
        """
        sums, sizes, mean, of_row = totals(self.of_rows if rows is None else self.of_rows[rows], reference, self.count)
        n = len(batch)
        # With nothing to go by, a period may vary as much as a row does.
        variance, df = 2 * of_row, 2.0
        if (count := np.count_nonzero(sizes)) > 1:
            least = LEAST_OF_SHORTER * self.are_shorter
            mean, between, factor, df = contrast(sums, sizes, self.places, self.batch_shares, self.by != "unit", least)
            if self.by == "unit":
                # A period is `length` independent units, and the batch's parts are single ones.
                factor += (self.length - 1) * float(self.batch_shares @ self.batch_shares)
            # A batch with fewer rows than the periods have, as when labels are late, is noisier than they are.
            variance = between * factor + of_row * max(1 / n - factor * count / sizes.sum(), 0)
            df = min(df, max(MOST_DF, 4.5 + count / 8) / min(factor, 1))
        variance = max(variance, of_row * (1 / n + 1 / len(reference)), 1e-300)
        return neg_log_tail(abs(batch.sum() / n - mean) / math.sqrt(variance), df) - math.log(2)

    def exceeds(self, batch: float, periods: Floats) -> float:
        """-log p, one-sided, that a figure of the batch is one more draw from the same figure of each period."""
        periods = periods[np.isfinite(periods)]
        if len(periods) < 2:
            return math.inf
        spread = max(float(periods.std(ddof=1)) * math.sqrt(1 + 1 / len(periods)), 1e-100)
        return neg_log_tail((batch - periods.mean()) / spread, min(len(periods) - 1, MOST_DF_OF_OUTAGE))


def neg_log_tail(t: float, df: float) -> float:
    return neg_log(stdtr(df, -t))


@kernel
def totals(periods: Ints, values: Floats, count: int) -> tuple[Floats, Floats, float, float]:
    """Each period's sum and size, and the mean and the variance of all the values."""
    sums, sizes, squares, run, start = np.zeros(count + 1), np.zeros(count + 1), 0.0, 0.0, 0
    for k in range(len(values)):
        run, squares = run + values[k], squares + values[k] ** 2
        # A period's rows mostly follow each other, and adding them up in a register is far quicker.
        if k + 1 == len(values) or periods[k + 1] != periods[k]:
            sums[periods[k] + 1] += run
            sizes[periods[k] + 1] += k + 1 - start
            run, start = 0.0, k + 1
    mean = sums.sum() / len(values)
    return sums[1:], sizes[1:], mean, max(squares / len(values) - mean**2, 0.0)


@kernel
def contrast(
    sums: Floats, sizes: Floats, places: Floats, batch_shares: Floats, is_serial: bool, least: float
) -> tuple[float, float, float, float]:
    """The mean and the variance of the periods' means; the factor that gives the variance of the batch's mean less
    theirs; and the degrees of freedom.

    The means are taken for an AR(1) series. Its correlation makes their variance too small, and a batch that follows
    the reference further from their mean than one that lies among them.
    """
    kept = np.flatnonzero(sizes)
    count, at = len(kept), places[kept]
    # A small period is noisy and counts for less, but a large one is still only one period.
    shares = np.minimum(sizes[kept], np.median(sizes[kept]))
    shares /= shares.sum()
    mean = (shares * sums[kept] / sizes[kept]).sum()
    deviations = sums[kept] / sizes[kept] - mean
    between = (shares * deviations**2).sum()
    correlation = 0.0
    if is_serial and between > 0:
        # Marriott and Pope's (1954) correction of the bias, and then the correlation at a distance of one period.
        lagged = (np.sqrt(shares[1:] * shares[:-1]) * deviations[1:] * deviations[:-1]).sum() / between
        lagged = min(max(lagged + (1 + 3 * max(lagged, 0.0)) / count, least), MOST_CORRELATION)
        correlation = lagged ** (1 / max(np.median(at[1:] - at[:-1]), 1.0))
    at, weights = np.append(at, places[len(sizes) :]), np.append(-shares, batch_shares)
    of_contrast, of_reference = (weights**2).sum(), (shares**2).sum()
    if correlation > 0:
        for k in range(len(at)):
            for j in range(k):
                term = 2 * weights[k] * weights[j] * correlation ** abs(at[k] - at[j])
                of_contrast += term
                of_reference += term if k < count else 0.0
    alone = (shares**2).sum()
    return mean, between / (1 - alone), of_contrast * (1 - alone) / (1 - of_reference), 1 / alone - 1


def unit_periods(plot: Plot, reference: Plot) -> Periods | None:
    """Neighbouring units are merged until a period has as many as the batch. They stay independent."""
    if plot.units is None or reference.units is None:
        return None
    sizes = np.bincount(plot.units) if len(plot.units) else np.ones(1)
    shares, units = sizes[sizes > 0] / sizes.sum(), int(reference.units.max()) + 1
    count = min(max(units // len(shares), UNIT_PERIODS), units, MOST_PERIODS)
    incomplete = reference.incomplete.units if reference.incomplete else None
    of_incomplete = np.zeros(0, np.int64) if incomplete is None else np.minimum(incomplete * count // units, count - 1)
    places = np.zeros(count + len(shares))
    return Periods("unit", reference.units * count // units, of_incomplete, places, shares, units / count)


def time_periods(times: Floats, reference: Plot) -> Periods | None:
    """Periods as long as these times span. None where the reference has too few dates."""
    if reference.time is None:
        return None
    times, before = in_order(times), in_order(reference.time)
    if not len(times) or 2 * len(before) < len(reference.time):
        return None
    incomplete = reference.incomplete.time if reference.incomplete else None
    return cut("time", times, before, reference.time, np.zeros(0) if incomplete is None else incomplete)


def time_order(times: Floats) -> Ints | slice:
    """Picks the rows that have a time, from the earliest on. Logs mostly come so."""
    if (times[1:] >= times[:-1]).all() and np.isfinite(times[[0, -1]] if len(times) else times).all():
        return slice(len(times))
    order = np.argsort(times)
    return order[np.isfinite(times[order])]


def in_order(times: Floats) -> Floats:
    return times[time_order(times)]


def order_periods(rows: int, reference: Plot) -> Periods | None:
    """Runs of as many rows as the batch has, which is taken to follow the reference."""
    keys = np.arange(float(len(reference.y)))
    incomplete = np.minimum(reference.incomplete.places, keys[-1]) if reference.incomplete else np.zeros(0)
    return cut("order", len(keys) + np.arange(float(rows)), keys, keys, incomplete)


def cut(
    by: Literal["time", "order"], batch: Floats, ascending: Floats, keys: Floats, incomplete: Floats
) -> Periods | None:
    """`batch` and `ascending` are the two tables' keys, sorted."""
    # A few stray dates do not stretch the batch.
    low, high = batch[len(batch) // 50], batch[-1 - len(batch) // 50]
    batch = batch[(batch >= low - (high - low) / 4) & (batch <= high + (high - low) / 4)]
    if not (step := usual_step(ascending)):
        return None
    length = whole_length(batch[-1] - batch[0] + step, by)
    starts, parts = period_starts(ascending, length - step / 2), 1
    if len(starts) < FEWEST_PERIODS:
        whole, parts = length, max(int(min(length / (ascending[-1] - ascending[0]), 1e6)), 1)
        while len(starts) < ENOUGH_PERIODS and length > step and parts < 1e9:
            parts += max(parts // 3, 1)
            length = max(whole_length(whole / parts, by), step)
            starts = period_starts(ascending, length - step / 2)
    if len(starts) < FEWEST_PERIODS:
        return None
    batch_starts = (
        period_starts(batch, max(length, (batch[-1] - batch[0]) / MOST_PERIODS) - step / 2)
        if parts > 1
        else np.zeros(1, np.int64)
    )
    batch_centres, batch_sizes = run_means(batch, batch_starts)
    # Of too many periods a sample is kept. It is at random, since an even one could meet a daily or weekly cycle.
    kept = np.arange(len(starts))
    if len(starts) > MOST_PERIODS:
        kept = np.sort(np.random.default_rng(0).choice(kept, MOST_PERIODS, replace=False))
    numbers = np.full(len(starts), -1)
    numbers[kept] = np.arange(len(kept))
    of_rows, of_incomplete = (period_numbers(values, ascending[starts], numbers) for values in (keys, incomplete))
    places = np.append(run_means(ascending, starts)[0][kept], batch_centres) / length
    return Periods(by, of_rows, of_incomplete, places, batch_sizes / len(batch), length)


def run_means(values: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """The mean and the size of each run."""
    sizes = np.diff(starts, append=len(values)).astype(np.float64)
    return np.add.reduceat(values, starts) / sizes, sizes


def whole_length(span: float, by: str) -> float:
    return next((whole for whole in CALENDAR if by == "time" and 0.8 * whole <= span <= 1.1 * whole), span)


@kernel
def usual_step(ascending: Floats) -> float:
    """The median gap between distinct keys, of the first thousand gaps. It is 0 if there is none."""
    steps, count = np.zeros(1000), 0
    for k in range(1, len(ascending)):
        if ascending[k] > ascending[k - 1] and count < len(steps):
            steps[count] = ascending[k] - ascending[k - 1]
            count += 1
    return np.median(steps[: max(count, 1)])


@kernel
def period_numbers(keys: Floats, firsts: Floats, numbers: Ints) -> Ints:
    """The number of each key's period, or -1 for NaN. A row is likely to be in the same period as the one before."""
    found, at = np.full(len(keys), -1), 0
    for k in range(len(keys)):
        if not math.isfinite(keys[k]):
            continue
        if keys[k] < firsts[at] or (at + 1 < len(firsts) and keys[k] >= firsts[at + 1]):
            at = max(np.searchsorted(firsts, keys[k], "right") - 1, 0)
        found[k] = numbers[at]
    return found


@kernel
def period_starts(ascending: Floats, length: float) -> Ints:
    """Each period starts at the first row after the last one's end, so gaps and weekends split none.

    A scrap with under a quarter of the usual rows joins the period before it.
    """
    starts = [0]
    while starts[-1] < len(ascending):
        first = ascending[starts[-1]]
        end = max(np.searchsorted(ascending, first + length), starts[-1] + 1)
        # A period that would stop just short of a gap goes on to it.
        last = max(np.searchsorted(ascending, first + 1.1 * length), end)
        is_gap = last == len(ascending) or ascending[last] - ascending[last - 1] > 0.2 * length
        starts.append(last if is_gap and ascending[min(end, last - 1)] - ascending[end - 1] < 0.05 * length else end)
    bounds = np.array(starts)
    sizes = bounds[1:] - bounds[:-1]
    is_whole = 4 * sizes >= np.median(sizes)
    kept = bounds[:-1][is_whole]
    kept[0] = 0
    return kept


def share_their_times(times: Floats, earlier: Floats) -> bool:
    """Whether the two tables are a random split of one span of time, which leaves their rows exchangeable.

    It is Pearson's test of homogeneity, over spans that hold about five rows of the smaller table.
    """
    batch, before = in_order(times), in_order(earlier)
    if min(len(batch), len(before)) < 10 or batch[0] >= before[-1] or before[0] >= batch[-1]:
        return False
    pooled = np.sort(np.concatenate([batch, before]))
    edges = np.unique(pooled[:: 5 * len(pooled) // min(len(batch), len(before))])
    ours, all_rows = (np.diff(values.searchsorted(edges), append=len(values)) for values in (batch, pooled))
    share, df = len(batch) / len(pooled), len(edges) - 1
    statistic = ((ours - share * all_rows) ** 2 / (all_rows * share * (1 - share))).sum()
    return bool(statistic < 1.2 * df + 4 * math.sqrt(2 * df))
