"""Cuts a reference into periods like the batch, and holds the batch against how much those vary.

Weeks differ by more than their rows explain, and so do customers. Both are periods here: runs of rows along a key,
which is the time, the row number or the unit.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import stdtr

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.plot import Plot

#: A reference that holds fewer periods than the first of these is cut into at least as many as the second.
FEWEST_PERIODS, ENOUGH_PERIODS = 5, 8
#: More periods than this say nothing new, and cost time.
MOST_PERIODS = 100
#: Units are merged into periods only while this many are left.
UNIT_PERIODS = 20
#: Holidays and storms give real periods long tails, so no single one is judged with more degrees of freedom.
MOST_DF = 10
#: A span that nearly fills an hour, a day or a week is taken for one.
CALENDAR = (3600.0, 86400.0, 7 * 86400.0)
LEAST_CORRELATION, MOST_CORRELATION = 0.0, 0.9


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

    @cached_property
    def sizes(self) -> Floats:
        return self.sums(np.ones(len(self.of_rows)))

    def sums(self, values: Floats, rows: Bools | None = None) -> Floats:
        of_rows = self.of_rows if rows is None else self.of_rows[rows]
        return np.bincount(of_rows + 1, values, self.count + 1)[1:]

    def neg_log_p(self, batch: Floats, reference: Floats, rows: Bools | None = None) -> float:
        """Student's t test, two-sided, that the batch's mean score is one more draw from the periods' means.

        `rows` says which of the reference's rows have the scores `reference`, if not all do.
        """
        sizes = self.sizes if rows is None else self.sums(np.ones(len(reference)), rows)
        of_row = float(reference.var())
        variance, df = self.variance_of_mean(self.sums(reference, rows), sizes, of_row, len(batch))
        variance = max(variance, of_row * (1 / len(batch) + 1 / len(reference)), 1e-300)
        return neg_log_tail(abs(batch.mean() - reference.mean()) / math.sqrt(variance), df) - math.log(2)

    def variance_of_mean(self, sums: Floats, sizes: Floats, of_row: float, n: int) -> tuple[float, float]:
        """The variance of the batch's mean less the reference's, and its degrees of freedom."""
        if np.count_nonzero(sizes) < 2:
            # With nothing to go by, a period may vary as much as a row does.
            return 2 * of_row, 2.0
        between, factor, df = contrast_variance(sums, sizes, self.places, self.batch_shares, self.by != "unit")
        if self.by == "unit":
            # A period is `length` independent units, and the batch's parts are single ones.
            factor += (self.length - 1) * float(self.batch_shares @ self.batch_shares)
        # A batch with fewer rows than its periods have, as when labels are late, is noisier than they are.
        return between * factor + of_row * max(1 / n - factor / sizes[sizes > 0].mean(), 0), min(
            df, MOST_DF / min(factor, 1)
        )

    def exceeds(self, batch: float, periods: Floats) -> float:
        """-log p, one-sided, that a figure of the batch is one more draw from the same figure of each period."""
        periods = periods[np.isfinite(periods)]
        if len(periods) < 2:
            return math.inf
        spread = max(float(periods.std(ddof=1)) * math.sqrt(1 + 1 / len(periods)), 1e-100)
        return neg_log_tail((batch - periods.mean()) / spread, min(len(periods) - 1, MOST_DF))


def neg_log_tail(t: float, df: float) -> float:
    return -math.log(max(stdtr(df, -t), 1e-300))


@kernel
def contrast_variance(
    sums: Floats, sizes: Floats, places: Floats, batch_shares: Floats, is_serial: bool
) -> tuple[float, float, float]:
    """The variance of the periods' means; the factor that gives that of the contrast; the degrees of freedom.

    The means are taken for an AR(1) series. Its correlation makes their variance too small, and a batch that follows
    the reference further from their mean than one that lies among them.
    """
    kept = np.flatnonzero(sizes)
    count, at = len(kept), places[kept]
    shares = sizes[kept] / sizes.sum()
    deviations = sums[kept] / sizes[kept] - sums.sum() / sizes.sum()
    between = (shares * deviations**2).sum()
    correlation = 0.0
    if is_serial and between > 0:
        # Marriott and Pope's (1954) correction of the bias, and then the correlation at a distance of one period.
        lagged = (np.sqrt(shares[1:] * shares[:-1]) * deviations[1:] * deviations[:-1]).sum() / between
        lagged = min(max(lagged + (1 + 3 * max(lagged, 0.0)) / count, LEAST_CORRELATION), MOST_CORRELATION)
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
    return between / (1 - alone), of_contrast * (1 - alone) / (1 - of_reference), 1 / alone - 1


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
    times, before = (np.sort(values[np.isfinite(values)]) for values in (times, reference.time))
    if not len(times) or 2 * len(before) < len(reference.time):
        return None
    incomplete = reference.incomplete.time if reference.incomplete else None
    return cut("time", times, before, reference.time, np.zeros(0) if incomplete is None else incomplete)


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
    steps = np.diff(ascending)
    if not (steps := steps[steps > 0]).size:
        return None
    step = float(np.median(steps))
    length = whole_length(batch[-1] - batch[0] + step, by)
    starts, parts = period_starts(ascending, length - step / 2), 1
    if len(starts) < FEWEST_PERIODS:
        whole = length
        while len(starts) < ENOUGH_PERIODS and length > step:
            parts += max(parts // 3, 1)
            length = max(whole_length(whole / parts, by), step)
            starts = period_starts(ascending, length - step / 2)
    if len(starts) < FEWEST_PERIODS:
        return None
    centres = np.add.reduceat(ascending, starts) / np.diff(starts, append=len(ascending))
    batch_starts = (
        period_starts(batch, max(length, (batch[-1] - batch[0]) / MOST_PERIODS) - step / 2)
        if parts > 1
        else np.zeros(1, np.int64)
    )
    batch_sizes = np.diff(batch_starts, append=len(batch))
    # Of too many periods a sample is kept. It is at random, since an even one could meet a daily or weekly cycle.
    kept = np.arange(len(starts))
    if len(starts) > MOST_PERIODS:
        kept = np.sort(np.random.default_rng(0).choice(kept, MOST_PERIODS, replace=False))
    numbers = np.full(len(starts) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    # searchsorted puts NaN after infinity, and so in the last place, which has no period.
    edges = np.append(ascending[starts[1:]], np.inf)
    of_rows, of_incomplete = (numbers[edges.searchsorted(values, "right")] for values in (keys, incomplete))
    places = np.append(centres[kept], np.add.reduceat(batch, batch_starts) / batch_sizes) / length
    return Periods(by, of_rows, of_incomplete, places, batch_sizes / len(batch), length)


def whole_length(span: float, by: str) -> float:
    return next((whole for whole in CALENDAR if by == "time" and 0.8 * whole <= span <= 1.1 * whole), span)


@kernel
def period_starts(ascending: Floats, length: float) -> Ints:
    """Each period starts at the first row after the last one's end, so gaps and weekends split none.

    A scrap with under a quarter of the usual rows joins the period before it.
    """
    starts = [0]
    for k in range(len(ascending)):
        if ascending[k] - ascending[starts[-1]] >= length:
            starts.append(k)
    bounds = np.append(np.array(starts), len(ascending))
    sizes = bounds[1:] - bounds[:-1]
    is_whole = 4 * sizes >= np.median(sizes)
    kept = bounds[:-1][is_whole]
    kept[0] = 0
    return kept


def share_their_times(times: Floats, earlier: Floats) -> bool:
    """Whether the two tables are a random split of one span of time, which leaves their rows exchangeable.

    It is Pearson's test of homogeneity, over spans that hold about five rows of the smaller table.
    """
    batch, before = (np.sort(values[np.isfinite(values)]) for values in (times, earlier))
    if min(len(batch), len(before)) < 10 or batch[0] >= before[-1] or before[0] >= batch[-1]:
        return False
    pooled = np.sort(np.concatenate([batch, before]))
    edges = np.unique(pooled[:: 5 * len(pooled) // min(len(batch), len(before))])
    ours, all_rows = (np.diff(values.searchsorted(edges), append=len(values)) for values in (batch, pooled))
    share, df = len(batch) / len(pooled), len(edges) - 1
    statistic = ((ours - share * all_rows) ** 2 / (all_rows * share * (1 - share))).sum()
    return bool(statistic < 1.2 * df + 4 * math.sqrt(2 * df))
