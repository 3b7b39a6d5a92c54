"""Tells an input that broke from those that merely go with it.

When an input breaks, the errors change along every column that is related to it. Only the broken one also takes values
that the reference seldom has, and takes them in the very rows whose errors changed.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.plot import Pattern
from plotsignal.search.bins import Binned
from plotsignal.search.conditions import value_of
from plotsignal.search.scan import MIN_ROWS
from plotsignal.search.scoring import Scorer, Tested
from plotsignal.wording import quoted

#: A cell's rows are unusual if they outnumber what the reference leads to expect by this many standard deviations.
EXCESS_Z = 3.5
#: The least share of the batch that is worth the name of a broken input. `slices=all` finds smaller faults.
MIN_SHARE = 0.01
#: Where this share of the unusual rows have one value, that value is the fault.
MOSTLY = 0.75
#: The test of the unusual rows has a fiftieth of a column's alpha, so that of its plot can keep all of its own.
COST = math.log(50)


class Suspect(NamedTuple):
    """An input with unusual values."""

    #: The rows, of the batch and then of the reference, that have them.
    rows: Bools
    #: Whether the errors differ in those rows.
    test: Tested
    #: About -log p of so many unusual values, whatever their errors.
    oddity: float
    pattern: Pattern
    #: What the input does in those rows, such as "is missing".
    words: str


def suspect(column: Binned, scorer: Scorer) -> Suspect | None:
    """None if the input has no unusual values. Without a reference, only missing ones are."""
    batch, values = scorer.batch_rows, column.column.values
    if scorer.period_count == 1:
        choices = [np.isnan(values)]
    else:
        unseen = is_unseen(values, batch)
        shares = np.maximum(
            *(excess_shares(grid.codes * np.int64(2) + unseen, scorer) for grid in (column.fine, column.coarse))
        )
        choices = [shares > least for least in (0.9, 0.5, 0.0)]
    choices = [rows for rows in choices if rows[:batch].sum() >= max(MIN_ROWS, MIN_SHARE * batch)]
    if not choices:
        return None
    test, rows = max(((scorer.test(rows, COST), rows) for rows in choices), key=lambda pair: pair[0].alone)
    pattern: Pattern = "out_of_range"
    words = f"has unusual {'labels' if column.column.type == 'group' else 'values'}"
    distinct, counts = np.unique(values[:batch][rows[:batch]], return_counts=True)
    if counts.max() >= MOSTLY * counts.sum():
        value = distinct[counts.argmax()]
        rows = np.isnan(values) if np.isnan(value) else values == value
        pattern = "missing" if np.isnan(value) else "stuck"
        words = "is missing" if np.isnan(value) else f"is {quoted(value_of(column.column, value))}"
    oddity = float(deviance(rows[:batch].sum(), rows.sum(), batch / len(rows))) / 2 if len(rows) > batch else 0.0
    return Suspect(rows, test, oddity, pattern, words)


def deviance(observed: Ints, pooled: Ints | Floats, share: float) -> Floats:
    """Binomial. Its root is nearly normal, also for small counts."""
    return 2 * (rel_entr(observed, pooled * share) + rel_entr(pooled - observed, pooled * (1 - share)))


def is_unseen(values: Floats, batch_rows: int) -> Bools:
    """Whether no other row of the reference has this value. Whole miles that turn into kilometres show this way."""
    _, owners = np.unique(values, return_inverse=True)
    others = np.bincount(owners[batch_rows:], minlength=owners.max() + 1)[owners]
    others[batch_rows:] -= 1
    return others == 0


def excess_shares(cells: Ints, scorer: Scorer) -> Floats:
    """For each row, the share of the batch's rows in its cell that the reference does not explain; 0 if in doubt.

    The reference explains as large a share as any of its periods has.
    """
    batch, size = scorer.batch_rows, cells.max() + 1
    counts = np.bincount(scorer.periods[batch:] * size + cells[batch:], minlength=scorer.period_count * size)
    counts = counts[: scorer.period_count * size].reshape(-1, size)
    usual = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).max(axis=0)
    observed = np.bincount(cells[:batch], minlength=size)
    is_sure = deviance(observed, observed + usual * counts.sum(), batch / (batch + counts.sum())) > EXCESS_Z**2
    return (is_sure * np.maximum(1 - usual * batch / np.maximum(observed, 1), 0))[cells]
