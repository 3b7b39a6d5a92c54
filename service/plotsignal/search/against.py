"""The batch of `against=all`: the residuals against each input, with any input that broke put first."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from plotsignal.errors import InputError, Unusable
from plotsignal.nulls.base import Cause, Finding
from plotsignal.plot import Notice, Plot
from plotsignal.readers.tables.table import Table
from plotsignal.search.bins import binned
from plotsignal.search.blame import Suspect, suspect
from plotsignal.search.inputs import FEWER_COLUMNS, left_out
from plotsignal.search.items import Batch, Item, check_plots
from plotsignal.search.log import Log
from plotsignal.search.schemas import BatchOptions
from plotsignal.search.standardising import scorers
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

#: -log p from which the errors of an input's unusual rows put it before other signals.
LIKELY = -math.log(0.01)
#: -log p from which an input's unusual values are no matter of chance.
GROSS = 25.0


def against_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    log = Log(table, reference, options, limits)
    names = [name for name in table.names if name == log.along or name in log.inputs]
    if not names:
        raise Unusable("too_few_columns", f"against=all finds no column to put along x among {listed(table.names)}.")
    check_plots(len(names), limits, FEWER_COLUMNS)
    suspects = find_suspects(log)
    threshold = math.log(len(names) / options.alpha)
    blamed = [name for name, found in suspects.items() if found.test.adjusted >= threshold]
    # The rows in which one input broke would make a signal of every other column, so they are judged with that input.
    holders = blamed or [name for name, found in suspects.items() if found.oddity > GROSS]
    explained = np.logical_or.reduce([np.zeros(log.rows, bool), *(suspects[name].rows for name in holders)])
    count = int(explained[: log.batch_rows].sum())
    others = ~explained if 0 < 2 * count <= log.batch_rows else None

    def build(name: str) -> Plot:
        plot = log.plot(name, None if name in holders else others)
        if name in blamed or (name in suspects and suspects[name].oddity > GROSS):
            return replace(plot, warnings=(*plot.warnings, unusual_values(name, suspects[name], log, name in blamed)))
        return plot

    def item(name: str) -> Item:
        if (found := suspects.get(name)) is None:
            return Item(name, options, partial(build, name))
        ranks = (found.test.alone + found.oddity, found.test.alone * (found.test.alone > LIKELY))
        revise = partial(with_suspect, name, found, log.batch_rows) if name in blamed else None
        return Item(name, options, partial(build, name), revise=revise, ranks=ranks)

    warnings = left_out(table, [*names, *log.roles.values()])
    if others is not None:
        detail = (
            f"The {count:,} rows with unusual values of {listed(holders)} are left out of the other columns' plots."
        )
        warnings += (Notice("rows_set_aside", detail),)
    return Batch(list(map(item, names)), warnings)


def find_suspects(log: Log) -> dict[str, Suspect]:
    """The inputs that have unusual values. What cannot be read is left for its own result to tell."""
    suspects, scorer = {}, None
    for name in log.inputs if log.has_predictions else ():
        try:
            column = log.stacked(name)
            if log.reference is not None or np.isnan(column.values).any():
                scorer = scorer or scorers(log)[0]
                if found := suspect(binned(column, log.batch_rows), scorer):
                    suspects[name] = found
        except InputError:
            continue
    return suspects


def with_suspect(name: str, found: Suspect, batch_rows: int, plain: Finding) -> Finding:
    """The stronger of the plot's own test and that of its unusual rows, which spends next to no alpha."""
    rows = np.flatnonzero(found.rows[:batch_rows])
    headline = f"{quoted(name)} {found.words} in {len(rows) / batch_rows:.0%} of the rows, and their errors differ"
    of_rows, cause = (
        found.test.as_finding(len(rows), plain),
        Cause(headline, rows, f"{found.words}: {len(rows):,} rows"),
    )
    return replace(of_rows, neg_log_p=max(of_rows.neg_log_p, plain.neg_log_p), pattern=found.pattern, cause=cause)


def unusual_values(name: str, found: Suspect, log: Log, is_blamed: bool) -> Notice:
    rows, share = int(found.rows[: log.batch_rows].sum()), found.rows[log.batch_rows :]
    before = f", against {share.mean():.1%} of the reference" if len(share) else ""
    errors = "Their errors differ from the rest." if is_blamed else "Their errors do not clearly differ."
    detail = f"{quoted(name)} {found.words} in {rows:,} rows ({rows / log.batch_rows:.1%}{before}). {errors}"
    return Notice("broken_input" if is_blamed else "unusual_values", detail)
