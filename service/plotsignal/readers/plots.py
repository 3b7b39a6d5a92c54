"""Builds the `Plot` of a document.

`read_plot` is the whole road. A caller that wants many plots of one table opens it once, and then takes the steps
itself: `choose_roles`, `read_columns`, perhaps `Column.take` for a group's rows, and `build_plot`.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from plotsignal.arrays import Bools, Floats
from plotsignal.errors import InputError, Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import X_ROLES, Groups, Incomplete, Kind, Notice, Plot
from plotsignal.readers import images
from plotsignal.readers.documents import Document, open_table
from plotsignal.readers.model_columns import counted, is_bookkeeping, is_reported, model_fields, simulations_of
from plotsignal.readers.roles import SPELLINGS, TIME_ROLES, Roles, choose_roles
from plotsignal.readers.tables.table import Column, Table
from plotsignal.settings import Limits
from plotsignal.stats.scaling import normal_quantiles
from plotsignal.wording import listed, quoted

#: From each role to its column.
Columns = Mapping[str, Column]


def read_plot(document: Document, options: Options, limits: Limits, models: ModelStore) -> Plot:
    if document.format == "image":
        if asked := [
            name
            for name in (*SPELLINGS, "unit", "time", "weights", "trials", "family", "link")
            if getattr(options, name) is not None
        ]:
            raise Unusable("conflicting_options", f"An image has no columns. Leave out {', '.join(asked)}.")
        if document.reference:
            raise Unusable("table_required", "An image cannot be held against a reference. Send both as tables.")
        return images.read_plot(document.content, options.kind, models, limits.max_pixels)
    return tables_plot(open_table(document, options, limits), open_reference(document, options, limits), options)


def open_reference(document: Document, options: Options, limits: Limits) -> Table | None:
    if document.reference is None:
        return None
    with in_reference():
        if document.reference.fields or document.reference.reference:
            raise Unusable("unknown_option", "Only its table may stand there. Put options beside the main data.")
        return open_table(document.reference, options, limits)


@contextmanager
def in_reference() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.within("the reference") from error


def same_roles(reference: Table, roles: Roles) -> Roles:
    """A reference need have neither the dates nor the bookkeeping."""
    needed = {role for role in roles if is_reported(role) and role not in TIME_ROLES}
    return {
        role: reference.resolve(name, role) for role, name in roles.items() if role in needed or reference.find(name)
    }


def tables_plot(table: Table, reference: Table | None, options: Options) -> Plot:
    roles = choose_roles(table, options)
    plot = columns_plot(table, read_columns(table, roles), options.kind)
    if reference is None:
        return plot
    with in_reference():
        before = columns_plot(reference, read_columns(reference, same_roles(reference, roles)), options.kind)
    return with_reference(plot, before)


def columns_plot(table: Table, columns: Columns, kind: Kind | None) -> Plot:
    """The plot of whole columns of this table."""
    plot = build_plot(columns, kind)
    return replace(plot, warnings=table.warnings) if table.warnings else plot


def read_columns(table: Table, roles: Roles) -> dict[str, Column]:
    table.load(name for role, name in roles.items() if role not in ("unit", "dates"))
    if "y_pred" in roles and table.type(roles["y_pred"]) in ("text", "boolean"):
        raise Unusable(
            "hard_labels",
            f"Column {quoted(roles['y_pred'])} holds class labels or arrays, and not one number a row. Send the "
            "probabilities of one class (predict_proba(X)[:, 1]), with y_true as 1 for that class and 0 for the rest.",
        )
    readers: dict[str, Callable[[str], Column]] = {
        "x": table.axis,
        "unit": table.labels,
        "time": partial(read_time, table),
    }
    columns = {role: readers.get(role, table.numbers)(name) for role, name in roles.items() if role != "dates"}
    for role in {"weights", "trials"} & roles.keys():
        columns[role] = replace(columns[role], values=counted(role, roles[role], columns[role].values))
    if "dates" in roles:
        try:
            columns["time"] = read_time(table, roles["dates"])
        except InputError as error:
            table.warnings += (Notice("dates_ignored", f"The rows are judged without their dates. {error.detail}"),)
    return columns


def read_time(table: Table, name: str) -> Column:
    column = table.axis(name)
    if column.type == "group":
        raise Unusable(
            "not_a_date",
            f"Column {quoted(name)} holds neither dates nor numbers, but {listed(column.labels[:3])}. "
            "Write the dates as YYYY-MM-DD.",
        )
    return column


def build_plot(columns: Columns, kind: Kind | None) -> Plot:
    """The plot of the rows that have every value."""
    names = {role: column.name for role, column in columns.items() if is_reported(role)}
    values = {role: column.values for role, column in columns.items()}
    complete = complete_rows(columns)
    dropped = len(complete) - int(np.count_nonzero(complete))
    rows = next(iter(columns.values())).rows
    if dropped:
        values = {role: column[complete] for role, column in values.items()}
        rows = np.flatnonzero(complete) if rows is None else rows[complete]

    if (simulations := simulations_of(values)) is not None and "y_true" in values and "y_pred" not in values:
        # With the response among them, no column is nearer to the mean than another.
        share = 1 / (simulations.shape[1] + 1)
        values["y_pred"], names["y_pred"] = (
            (simulations * share).sum(axis=1) + values["y_true"] * share,
            "simulated mean",
        )
        columns = {**columns, "y_pred": columns["y_true"]}
    fitted = values.get("y_pred", values.get("fitted"))
    y = difference(values, names, complete) if "y_true" in values else values.get("residuals", values.get("y"))
    assert y is not None
    units = np.unique(values["unit"], return_inverse=True)[1] if "unit" in values else None
    kind = kind or ("scatter" if "y" in values else "residual")
    if kind == "qq":
        return Plot(normal_quantiles(y), y, kind, units=units, columns=names, dropped=dropped, rows=rows)

    along = next(role for role in X_ROLES if role in values)
    x, x_type, labels = values[along], columns[along].type, columns[along].labels
    if x_type == "group":
        codes, labels = present_groups(columns[along], x)
        x = codes.astype(np.float64)
    elif kind == "residual" and "y" in values and x_type == "number":
        # Points that are declared to be a residual plot are residuals against fitted values.
        fitted = x
    fitted = fitted if kind == "residual" else None
    model: dict[str, Any] = model_fields(values) | {"simulations": None if fitted is None else simulations}
    return Plot(
        x,
        y,
        kind,
        fitted=fitted,
        x_type=x_type,
        labels=labels,
        units=units,
        time=values.get("time"),
        time_type="number" if "time" in columns and columns["time"].type == "number" else "time",
        incomplete=incomplete_rows(columns, complete) if dropped and fitted is not None else None,
        columns=names,
        dropped=dropped,
        rows=rows,
        **model,
    )


def complete_rows(columns: Columns) -> Bools:
    needed = (column for role, column in columns.items() if role != "time" and not is_bookkeeping(role))
    return reduce(np.logical_and, (np.isfinite(column.values) for column in needed))


def incomplete_rows(columns: Columns, complete: Bools) -> Incomplete:
    rows = np.flatnonzero(~complete)
    fitted = next(columns[role] for role in ("y_pred", "fitted", "x") if role in columns).values[rows]
    time = columns.get("time") or (columns["x"] if "x" in columns and columns["x"].type == "time" else None)
    units = None
    if "unit" in columns:
        known, labels = np.unique(columns["unit"].values[complete]), columns["unit"].values[rows]
        units = np.where(np.isin(labels, known), known.searchsorted(labels), -1)
    return Incomplete(fitted, rows - np.arange(len(rows)), time.values[rows] if time else None, units)


def difference(values: Mapping[str, Floats], names: Roles, complete: Bools) -> Floats:
    with np.errstate(over="ignore"):
        residuals = values["y_true"] - values["y_pred"]
    if not np.isfinite(residuals).all():
        row = np.flatnonzero(complete)[np.isinf(residuals).argmax()]
        raise Unusable(
            "overflow",
            f"{quoted(names['y_true'])} less {quoted(names['y_pred'])} is beyond the range of a float in row "
            f"{row + 1}. Divide both columns by the same number.",
        )
    return residuals


def present_groups(column: Column, values: Floats) -> Groups:
    """Labels that hardly repeat are names, or values in an unknown notation, and would always be judged null."""
    present, codes = np.unique(values, return_inverse=True)
    labels, points, name = tuple(column.labels[int(index)] for index in present), len(codes), column.name
    if len(labels) > max(2, points * 2 / 3):
        raise Unusable(
            "too_many_groups",
            f"Column {quoted(name)} holds no numbers or dates, and its {len(labels):,} labels in {points:,} rows, "
            f"such as {listed(labels[:3])}, are too many to be groups. Send plain numbers or ISO dates.",
        )
    return Groups(codes, labels)


def with_reference(plot: Plot, reference: Plot) -> Plot:
    """Attach the reference. Groups are numbered anew, so that an index means one label in both."""
    if plot.kind != "residual":
        raise Unusable(
            "conflicting_options",
            f"A reference is for residuals, but this is a {plot.kind} plot. Send predictions, or add kind=residual.",
        )
    if plot.x_type != reference.x_type:
        raise Unusable(
            "reference_mismatch",
            f"x is of the type {plot.x_type} in the table, but {reference.x_type} in the reference. Make them alike.",
        )
    if plot.labels != reference.labels:
        labels = tuple(sorted({*plot.labels, *reference.labels}))
        plot, reference = relabel(plot, labels), relabel(reference, labels)
    return replace(plot, reference=reference, warnings=plot.warnings + reference.warnings)


def relabel(plot: Plot, labels: tuple[str, ...]) -> Plot:
    index = {label: position for position, label in enumerate(labels)}
    indices = np.array([index[label] for label in plot.labels], dtype=np.float64)
    return replace(plot, x=indices[plot.x.astype(np.int64)], labels=labels)
