"""The standardised residuals of a batch and its reference, and the score and p-value of any slice of their rows."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from plotsignal.arrays import Bools, Floats, Ints, Singles
from plotsignal.monitoring.periods import MOST_DF, neg_log_tail
from plotsignal.nulls.base import Finding
from plotsignal.plot import OUTAGES, Pattern
from plotsignal.search.bins import Grid
from plotsignal.search.scan import LEVEL, MIN_ROWS, ROWS, SHIFT, SIZE, SQUARE, Codes, best_slices, tally
from plotsignal.stats.effect import Effect

#: The period of rows that are left out.
LEFT_OUT = 255
#: In the place of a second column: one bin, and one range that costs nothing.
ALL_ROWS = (np.array([[0, 1]]), np.zeros(1))
#: Scores are at least about -6, and are moved this far up so that they are positive.
SCORE_OFFSET = 7.0
#: Holidays and storms give the periods' best scores heavy tails, so their spread is taken this many times.
LONG_TAILS = 1.25


class Best(NamedTuple):
    """The best slice of a grid, or of two."""

    #: For the batch, and then for each period of the reference if those were asked for.
    scores: Floats
    #: The index of its range in each grid.
    ranges: tuple[int, ...]
    moment: int


class Tested(NamedTuple):
    """-log p of one slice: as if it were the only one, and among all that were tried."""

    alone: float
    adjusted: float
    #: LEVEL or SIZE, whichever differs more, and whether it is higher in the slice than in the rest.
    moment: int
    is_higher: bool

    def as_finding(self, rows: int, plain: Finding) -> Finding:
        """For the slice's plot. Of that plot's own finding, it keeps only the name of an outage."""
        pattern: Pattern = "bias" if self.moment == LEVEL else "heteroskedastic"
        if plain.is_outage and plain.pattern in OUTAGES:
            pattern = plain.pattern
        return Finding(self.adjusted, Effect(2 * self.alone, 1, rows), pattern)


@dataclass(frozen=True, eq=False)
class Scorer:
    """Rows are the batch's and then the reference's."""

    z: Singles
    #: 0 for the batch, from 1 for the reference, or `LEFT_OUT`.
    periods: Codes
    period_count: int
    batch_rows: int
    #: Whether the size of the residuals is judged, besides their level.
    judges_size: bool = True
    #: The batch's rows in order of time, where neighbours may err together.
    order: Ints | None = None
    #: The unit of each of the batch's rows.
    units: Ints | None = None
    #: Where some rows are known to vary more than the average does, their variance.
    least_variance: float = 1e-6
    #: Whether the reference's periods differ as wholes. Their slices may differ in any case.
    drifts: bool = False

    @cached_property
    def one_bin(self) -> Codes:
        return np.zeros(len(self.z), np.uint8)

    @cached_property
    def is_used(self) -> Bools:
        return self.periods != LEFT_OUT

    @cached_property
    def totals(self) -> Floats:
        return tally(self.one_bin, self.one_bin, self.periods, self.z, (1, 1, self.period_count))[0, 0]

    @cached_property
    def variances(self) -> Floats:
        """Those of a usual row's z and |z|, at the places LEVEL and SIZE."""
        sums = self.totals[1:].sum(axis=0) if self.period_count > 1 else self.totals[0]
        means = sums / max(sums[ROWS], 1.0)
        usual = means[SQUARE] - means[:SQUARE] ** 2
        return np.maximum(usual, self.least_variance) * [0, 1, self.judges_size]

    def without(self, rows: Bools) -> "Scorer":
        return replace(self, periods=np.where(rows, np.uint8(LEFT_OUT), self.periods))

    def best(
        self,
        a: Grid,
        b: Grid | None = None,
        *,
        cost: float = 0.0,
        among: Ints | None = None,
        cautious: bool = True,
        each_period: bool = False,
        inflation: Floats | float = 1.0,
    ) -> Best:
        """Tries every range of `a` with every range of `b`, each within the rows `among`."""
        rows = slice(None) if among is None else among
        other = self.one_bin if b is None else b.codes[rows]
        shape = (a.size, 1 if b is None else b.size, self.period_count)
        scores, (i, j, moment) = best_slices(
            tally(a.codes[rows], other, self.periods[rows], self.z[rows], shape),
            self.totals,
            self.variances * inflation,
            self.drifts,
            (a.ranges, a.costs + cost),
            ALL_ROWS if b is None else (b.ranges, b.costs),
            self.period_count if each_period and self.period_count > 2 else 1,
            cautious,
        )
        return Best(scores, (int(i),) if b is None else (int(i), int(j)), int(moment))

    def test(self, inside: Bools, cost: float) -> Tested:
        """A two-sided test of one slice, and Bonferroni's adjustment for its share exp(-cost) of the false alarms."""
        grid = Grid(inside.astype(np.uint8), 2, np.array([[1, 2]]), np.zeros(1))
        best = self.best(grid, inflation=self.inflation(inside[: self.batch_rows]))
        alone = -math.log(2) - float(log_ndtr(-math.sqrt(2 * max(best.scores[0], 0.0))))
        level, size = (float(np.diff(self.changes(grid.codes, 2, moment)[1])[0]) for moment in (LEVEL, SIZE))
        moment, change = (LEVEL, level) if best.moment == LEVEL or abs(level) >= SHIFT * abs(size) else (SIZE, size)
        return Tested(alone, max(alone - cost - math.log(1 + self.judges_size), 0.0), moment, change > 0)

    def values(self, moment: int) -> Floats:
        """z or |z| of the batch's rows."""
        z = self.z[: self.batch_rows].astype(np.float64)
        return z if moment == LEVEL else np.abs(z)

    def changes(self, cells: Codes, count: int, moment: int) -> tuple[Floats, Floats]:
        """Each cell's rows in the batch, and their mean less that in the reference, as far as it has such rows."""
        sums = tally(cells, self.one_bin, self.periods, self.z, (count, 1, self.period_count))[:, 0]
        now, before = sums[:, 0], sums[:, 1:].sum(axis=1)
        overall = before[:, moment].sum() / max(before[:, ROWS].sum(), 1)
        usual = (before[:, moment] + MIN_ROWS * overall) / (before[:, ROWS] + MIN_ROWS)
        return now[:, ROWS], now[:, moment] / np.maximum(now[:, ROWS], 1) - usual

    def inflation(self, inside: Bools) -> Floats:
        """How many times the variance of a slice's contrast grows as its rows are close in time or share units."""
        factors, kept = np.ones(3), self.periods[: self.batch_rows] == 0
        if (self.order is None and self.units is None) or not (inside & kept).any() or inside[kept].all():
            return factors
        members = (inside - inside[kept].mean()) * kept
        for moment in (LEVEL, SIZE):
            values = self.values(moment)
            errors = (values - np.where(inside, values[inside & kept].mean(), values[~inside & kept].mean())) * kept
            if self.order is not None:
                factors[moment] = max(factors[moment], serial_factor(members[self.order], errors[self.order]))
            if self.units is not None:
                factors[moment] = max(factors[moment], unit_factor(members, errors, self.units))
        return factors


def serial_factor(a: Floats, b: Floats) -> float:
    """Bartlett's (1935) 1 + 2 Σ a(k) b(k) of two centred series' autocorrelations, up to a seventh of them."""
    size = 2 ** math.ceil(math.log2(len(a) * 8 / 7))
    covariances = np.fft.irfft(np.abs(np.fft.rfft([a, b], size)) ** 2)[:, : len(a) // 7 + 1]
    return float(1 + 2 * covariances[0, 1:] @ covariances[1, 1:] / max(covariances[0, 0] * covariances[1, 0], 1e-12))


def unit_factor(a: Floats, b: Floats, units: Ints) -> float:
    """Moulton's (1986) 1 + (m - 1) a b, of two centred columns' correlations within units of m rows."""
    pairs = (np.bincount(units) ** 2).sum() - len(units)
    within = [(np.bincount(units, values) ** 2).sum() / max(values @ values, 1e-12) - 1 for values in (a, b)]
    return float(1 + within[0] * within[1] * len(units) / max(pairs, 1))


def among_periods(score: float, usual: Floats) -> float:
    """-log p of the batch's best score, as one more draw beside the best scores of the reference's periods.

    It is Student's t test on cube roots, which make such sums of squares nearly normal (Wilson and Hilferty 1931).
    """
    if len(usual) < 2:
        return math.inf
    own, *others = np.cbrt(np.maximum(np.append(score, usual) + SCORE_OFFSET, 2.0))
    t = (own - np.mean(others)) / (
        LONG_TAILS * max(float(np.std(others, ddof=1)), 0.1) * math.sqrt(1 + 1 / len(others))
    )
    return neg_log_tail(t, min(len(others) - 1, MOST_DF))
