"""Which of a table's columns a search looks at, and how it reads them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.errors import InputError, Unusable
from plotsignal.plot import X_ROLES, Notice, Plot
from plotsignal.readers.plots import columns_plot, complete_rows
from plotsignal.readers.tables.names import is_row_names
from plotsignal.readers.tables.table import Column, Table
from plotsignal.residuals.glm import on_response_scale
from plotsignal.search.schemas import BatchOptions
from plotsignal.wording import listed, quoted

FEWER_COLUMNS = "Send fewer columns"
IDENTIFIER = re.compile(r"(?i:index|row|key|uuid|(.*[ _.-])?id)|.*[a-z]I[dD]")
#: What R's broom and ggplot2 add to a model's data, and its response of successes and failures.
BOOKKEEPING = re.compile(r"\.[A-Za-z].*|\((weights|offset)\)|X\.(weights|offset)\.|cbind[(.].*")


def is_identifier(name: str) -> bool:
    return IDENTIFIER.fullmatch(name.strip()) is not None


def load(table: Table, names: Sequence[str]) -> None:
    if names:
        table.load(names[:1])
        table.check_inflated(8 * len(names) * table.length())
        table.load(names)


def may_name_rows(name: str) -> bool:
    return is_row_names(name) or is_identifier(name)


def names_rows(table: Table, name: str) -> bool:
    """Whether the column is an index, or else holds a different text or identifier in every row."""
    return is_row_names(name) or ((may_name_rows(name) or table.type(name) == "text") and table.is_distinct(name))


def residuals_of(columns: dict[str, Column]) -> Column:
    if "y_pred" not in columns:
        return columns.get("residuals") or columns.get("y") or columns["y_true"]
    with np.errstate(all="ignore"):
        return Column("residuals", columns["y_true"].values - columns["y_pred"].values)


def repeats_response(table: Table, name: str, residuals: Column, columns: dict[str, Column]) -> bool:
    """Whether the column is the response or the residuals under another name, perhaps rounded.

    Residuals always depend on those, so they would head every list.
    """
    if table.type(name) not in ("number", "boolean"):
        return False
    try:
        values = table.numbers(name).values
    except InputError:
        return False
    fitted = columns.get("y_pred") or columns.get("fitted")
    with np.errstate(all="ignore"):
        rows = np.flatnonzero(np.isfinite(values + residuals.values + (fitted.values if fitted else 0)))
        rows = rows[:: len(rows) // 10_000 + 1]
        errors = residuals.values[rows]
        if len(rows) <= 2:
            return False
        twins: list[Floats] = [errors, -errors]
        if fitted:
            plot = on_response_scale(Plot(x := fitted.values[rows], errors, "residual", fitted=x))
            twins.append(plot.x + plot.y)
        return any(np.abs(values[rows] - twin).max() < 0.05 * errors.std() for twin in twins)


def presorted(table: Table, columns: dict[str, Column], options: BatchOptions, y: Column) -> Plot:
    """The plot, with the orders of its columns: each is sorted once, however many plots it is in."""
    plot = columns_plot(table, columns, options.kind)
    x = next(columns[role] for role in X_ROLES if role in columns)
    kept = None if len(plot.x) == len(x.values) else complete_rows(columns)
    return replace(plot, orders=(among(x.order, kept), among(y.order, kept)))


def among(order: Ints, kept: Bools | None) -> Ints:
    """The order of the kept rows, numbered anew."""
    return order if kept is None else (np.cumsum(kept) - 1)[order[kept[order]]]


def left_out(table: Table, used: Sequence[str]) -> tuple[Notice, ...]:
    names = [name for name in table.names if name not in used and not is_row_names(name)]
    return (Notice("columns_skipped", f"Not plotted: {listed(names)}."),) if names else ()


def stacked(columns: Sequence[Column]) -> Column:
    """The table's column and then the reference's as one, in which an index means one label."""
    filled = [column for column in columns if not np.isnan(column.values).all()] or columns
    if len({column.type for column in filled}) > 1:
        raise Unusable(
            "reference_mismatch",
            f"Column {quoted(columns[0].name)} is of the type {filled[0].type} in the table, but {filled[1].type} in "
            "the reference. Make them alike.",
        )
    labels = tuple(sorted({label for column in filled for label in column.labels}))
    indices = {label: index for index, label in enumerate(labels)}

    def renumbered(column: Column) -> Floats:
        if column.labels in ((), labels):
            return column.values
        codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
        return np.array([*(indices[label] for label in column.labels), np.nan])[codes]

    return Column(columns[0].name, np.concatenate(list(map(renumbered, columns))), filled[0].type, labels)
