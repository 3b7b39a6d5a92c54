"""What the tests for outages share.

Each first takes the rows as independent, and allows the batch a good deal more of the fault than the reference has.
What passes that must also stand out against the reference's periods. So a healthy batch spends next to no alpha here.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.monitoring.periods import Periods
from plotsignal.plot import Pattern, Plot

#: A test's usual share of alpha; and that of a test for something that healthy periods show too, such as piles.
SHARE, SHARE_WITH_PERIODS = 0.01, 0.1


class Outage(NamedTuple):
    pattern: Pattern
    neg_log_p: float
    #: The rows at fault, over the batch's points and then its incomplete rows. None where the fault is their absence.
    rows: Bools | None
    #: The share of such rows in the reference.
    usual_share: float = 0.0
    #: The test's share of alpha.
    share: float = SHARE

    @property
    def extent(self) -> float:
        return 1.0 if self.rows is None else float(self.rows.mean())


def neg_log(p: float | Floats) -> Floats:
    return -np.log(np.clip(p, 1e-300, 1))


def excess_evidence(count: int | Ints, rows: int, before: int | Ints, rows_before: int, odds: float) -> Floats:
    """-log p that `count` of `rows` is no more than `before` of `rows_before`, with its odds multiplied by `odds`.

    It is the conditional binomial test of two Poisson rates, each taken against the rows that are not counted.
    """
    exposure = odds * (rows - count + 1)
    return neg_log(betainc(np.maximum(count, 1e-9), before + 1, exposure / (exposure + rows_before - before + 1)))


def against_periods(
    neg_log_p: float, periods: Sequence[Periods], test: Callable[[Periods], float], share: float = SHARE
) -> float:
    """The weaker of the evidence from the rows and from the periods. What is too weak to count is not pursued."""
    for each in periods:
        neg_log_p = min(neg_log_p, test(each)) if neg_log_p > -math.log(share) else neg_log_p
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


def flagged(pattern: Pattern, rows: Bools, earlier: Bools, odds: float, periods: Sequence[Periods]) -> Outage:
    """More rows have some fault than the reference explains. Both tables' flags are in the order of `predictions`."""
    count, before = int(rows.sum()), int(earlier.sum())
    neg_log_p = float(excess_evidence(count, len(rows), before, len(earlier), odds)) if count else 0.0

    def test(each: Periods) -> float:
        return each.exceeds(float(angle(count / len(rows))), angle(share_by_period(earlier, of_all_rows(each))))

    return Outage(pattern, against_periods(neg_log_p, periods, test), rows, before / len(earlier))
