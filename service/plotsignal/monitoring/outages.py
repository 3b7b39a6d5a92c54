"""Outages: faults that are gross, though they may touch few rows."""

import numpy as np

from plotsignal.monitoring.comparison import Comparison, compare
from plotsignal.monitoring.excess import Outage, angle, excess_evidence, flagged, predictions, share_by_period
from plotsignal.monitoring.piles import PILE_ODDS, pile
from plotsignal.monitoring.strays import gross_errors, standing_out, stray_stretch
from plotsignal.plot import Plot

#: By what factor the odds of a missing prediction may rise in a sound batch, and those of a segment's rows may fall.
MISSING_ODDS, ABSENCE_ODDS = 1.5, 2.0
#: Absence is tested only in segments with so few rows that little else could show, and has this share of alpha.
ABSENCE_SHARE = 0.5


def find_outages(compared: Comparison) -> list[Outage]:
    """In the order in which they name the pattern: a cause before what follows from it."""
    plot, periods, outages = compared.plot, compared.periods, []
    if plot.whole and plot.whole.reference and len(plot.whole.reference.y) > len(compared.reference.y):
        outages.append(absence(compared, plot.whole))
    if plot.fitted is not None and len(values := predictions(plot)):
        before = predictions(compared.reference)
        outages += [
            flagged("missing", ~np.isfinite(values), ~np.isfinite(before), MISSING_ODDS, periods),
            # Zero is the commonest fallback. Named beforehand, it need not outgrow the periods' piles on other values.
            flagged("stuck", values == 0, before == 0, PILE_ODDS, periods),
            pile(compared),
        ]
    if len(plot.y):
        standing = standing_out(compared, compared.scaled)
        stretch, gross = stray_stretch(compared, standing), gross_errors(compared, standing)
        outages += [stretch, gross] if stretch.pattern == "out_of_range" else [gross, stretch]
    return outages


def shortfall(rows: int, all_rows: int, before: int, all_before: int) -> float:
    """-log p that a segment has so few of the batch's rows, where rows are independent."""
    return float(excess_evidence(before, all_before, rows, all_rows, ABSENCE_ODDS))


def absence(compared: Comparison, whole: Plot) -> Outage:
    """A segment has far fewer of the whole batch's rows than it has of the reference's."""
    plot, earlier = compared.plot, whole.reference
    assert earlier is not None and compared.reference.rows is not None
    members = np.isin(earlier.table_rows, compared.reference.rows)
    rows, all_rows = len(plot.y) + plot.dropped, len(whole.y) + whole.dropped
    neg_log_p = shortfall(rows, all_rows, int(members.sum()), len(members))
    for each in compare(whole, compared.judge, compared.response).periods:
        if each.by == "order" and np.count_nonzero(members[1:] != members[:-1]) <= 2:
            # The reference is sorted by segment.
            continue
        shares = share_by_period(members, each.of_rows)
        neg_log_p = min(neg_log_p, each.exceeds(-float(angle(rows / all_rows)), -angle(shares)))
    return Outage("missing", neg_log_p, None, share=ABSENCE_SHARE)
