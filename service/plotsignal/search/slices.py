"""The batch of `slices=all`: a plot for each of the few slices in which the errors differ."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from plotsignal.arrays import Bools
from plotsignal.errors import InputError, Unusable
from plotsignal.nulls.base import Cause, Finding
from plotsignal.plot import Notice, Plot
from plotsignal.readers.tables.table import Table
from plotsignal.search.bins import Binned, binned
from plotsignal.search.conditions import condition_of, in_words
from plotsignal.search.finder import Found, find_slices
from plotsignal.search.inputs import left_out
from plotsignal.search.items import Batch, Item
from plotsignal.search.log import Log
from plotsignal.search.scan import LEVEL
from plotsignal.search.schemas import BatchOptions
from plotsignal.search.scoring import Tested
from plotsignal.search.standardising import scorers
from plotsignal.settings import Limits
from plotsignal.wording import listed

#: The share of alpha for a fault that is in no slice but everywhere. Such a fault has many rows to show in.
REST_SHARE = 0.02
#: Without a reference, rows are compared with others of the same prediction, so that a fan hides no other fault. Where
#: that finds nothing, this share of alpha goes to comparing them with all rows, which finds the slices behind a fan.
FAN_SHARE = 0.2


def slice_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    log = Log(table, reference, options, limits)
    if not log.has_predictions:
        raise Unusable(
            "ambiguous_columns",
            f"slices=all needs predictions, and finds none among {listed(table.names)}. "
            "Name the columns with y_true and y_pred, or with fitted and residuals.",
        )
    _, judge, response, _ = log.judged
    inputs, unread = read_inputs(log)
    scorer, unscaled = scorers(log)
    if reference is None and log.judged[0].time is None and any(is_grouped(each, log.batch_rows) for each in inputs):
        scorer, unscaled = replace(scorer, order=None), replace(unscaled, order=None)
    has_fan = reference is None and scorer.judges_size
    share = 1 - REST_SHARE * (reference is not None) - FAN_SHARE * has_fan
    slices = list(find_slices(inputs, scorer, unscaled, options.alpha * share))
    if has_fan and not flagged(slices, options.alpha * share):
        found = flagged(find_slices(inputs, unscaled, scorer, options.alpha * FAN_SHARE), options.alpha * FAN_SHARE)
        slices, share = (found, FAN_SHARE) if found else (slices, share)
    # A few rows may suggest another judge and type of response than all do.
    chosen = options.model_copy(update={"judge": judge})

    def build(rows: Bools) -> Plot:
        # Rows of a kind that the reference hardly has are shown beside all of it.
        if np.count_nonzero(rows[log.batch_rows :] & scorer.is_used[log.batch_rows :]) < 2 * limits.min_points:
            rows = np.concatenate([rows[: log.batch_rows], np.ones(log.rows - log.batch_rows, bool)])
        return replace(log.plot(rows=rows), response=response)

    def item(found: Found) -> Item:
        rows, met = found.slice.rows, found.slice.conditions.items()
        conditions = [condition_of(inputs[i].column.take(each[: log.batch_rows])) for i, each in met]
        revise = partial(as_found, found.test, int(rows[: log.batch_rows].sum()), reference is not None)
        name = " and ".join(map(in_words, conditions))
        return Item(name, chosen, partial(build, rows), revise=revise, share=share, slice=conditions)

    items, taken = list(map(item, slices)), [found.slice.rows for found in flagged(slices, options.alpha * share)]
    rest = ~np.logical_or.reduce([np.zeros(log.rows, bool), *taken])
    if not items or (reference is not None and np.count_nonzero(rest & (scorer.periods == 0)) >= limits.min_points):
        name, whole = ("the other rows", partial(build, rest)) if taken else ("all rows", log.plot)
        items.append(Item(name, options, whole, share=REST_SHARE if items else 1.0, slice=[], only_signal=bool(items)))
    used = [*(each.column.name for each in inputs), *log.roles.values()]
    return Batch(items, (*left_out(table, used), *unread))


def flagged(slices: Iterable[Found], alpha: float) -> list[Found]:
    return [found for found in slices if found.test.adjusted >= -math.log(alpha)]


def as_found(test: Tested, rows: int, has_reference: bool, plain: Finding) -> Finding:
    """A slice is held against the other rows, which its own plot does not show."""
    finding = test.as_finding(rows, plain)
    if finding.pattern not in ("bias", "heteroskedastic"):
        return finding
    if test.moment == LEVEL:
        words = f"The predictions here are {'lower' if test.is_higher else 'higher'} than they should be"
    else:
        words = f"The errors here are {'larger' if test.is_higher else 'smaller'} than elsewhere"
    if has_reference:
        change = ("risen", "fallen") if test.moment == LEVEL else ("grown", "shrunk")
        words = f"The residuals have {change[not test.is_higher]} here, against the other rows"
    return replace(finding, cause=Cause(words))


def read_inputs(log: Log) -> tuple[list[Binned], list[Notice]]:
    """A column that cannot be read spoils no other."""
    inputs, errors = [], []
    for name in log.inputs:
        try:
            inputs.append(binned(log.stacked(name), log.batch_rows))
        except InputError as error:
            errors.append(error)
    if not inputs:
        detail = f"slices=all finds no input to slice by among {listed(log.table.names)}. Send the model's inputs too."
        raise errors[0] if errors else Unusable("too_few_columns", detail)
    return inputs, [Notice(error.code, error.detail) for error in errors[:5]]


def is_grouped(column: Binned, rows: int) -> bool:
    """Whether the rows are sorted by this column's labels, so that their order says nothing of time."""
    changes = int(np.count_nonzero(np.diff(column.fine.codes[:rows])))
    return column.column.type == "group" and 0 < changes < column.fine.size
