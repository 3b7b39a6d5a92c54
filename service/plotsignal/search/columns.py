"""Batches that search a table's columns: every pair of them, or the residuals against each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.errors import InputError, Unusable
from plotsignal.plot import X_ROLES, Notice, Plot
from plotsignal.readers.plots import columns_plot, complete_rows, in_reference, read_columns, same_roles, with_reference
from plotsignal.readers.roles import SPELLINGS, choose_roles, is_row_names
from plotsignal.readers.tables.table import Column, Table
from plotsignal.residuals.glm import on_response_scale
from plotsignal.search.items import Batch, Item, check_plots, check_points
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits
from plotsignal.wording import listed

#: Stands for x while the other roles are chosen.
EACH = "each column"
FEWER_COLUMNS = "Send fewer columns"
IDENTIFIER = re.compile(r"(?i:index|row|key|uuid|(.*[ _.-])?id)|.*[a-z]I[dD]")
#: What R's broom and ggplot2 compute from the residuals themselves.
OF_RESIDUALS = (".std.resid", ".stdresid", ".cooksd", ".sigma")


def pair_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    asked = [role for role in SPELLINGS if getattr(options, role) is not None] + ["the reference"] * bool(reference)
    if asked := asked + ["kind"] * (options.kind not in (None, "scatter")):
        raise Unusable(
            "conflicting_options", f"pairs=all makes a scatterplot of every pair of columns. Leave out {asked[0]}."
        )
    unit = {} if options.unit is None else {"unit": table.resolve(options.unit, "unit")}
    types = dict(zip(table.names, table.types(), strict=True))
    numeric = [name for name, found in types.items() if found == "number" and name not in unit.values()]
    # Only a few are identifiers, so a table that is far too wide is refused before any column is read.
    check_plots(pair_count([name for name in numeric if not may_name_rows(name)]), limits, FEWER_COLUMNS)
    load(table, numeric)
    names = [name for name in numeric if not names_rows(table, name)]
    if len(names) < 2:
        raise Unusable(
            "too_few_columns",
            f"pairs=all needs two numeric columns, but has {listed(names)}. The columns are {listed(table.names)}.",
        )
    check_plots(pair_count(names), limits, FEWER_COLUMNS)
    check_points(pair_count(names) * table.length(), options, limits)
    units, numbers = read_columns(table, unit), cache(table.numbers)

    def build(x: str, y: str) -> Plot:
        return presorted(table, {"x": numbers(x), "y": numbers(y)} | units, options, numbers(y))

    items = [Item(f"{y}~{x}", options, partial(build, x, y)) for x, y in combinations(names, 2)]
    return Batch(items, warnings=left_out(table, [*names, *unit.values()]))


def against_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    if options.x is not None or options.kind == "qq":
        asked = "x" if options.x is not None else "kind=qq"
        raise Unusable("conflicting_options", f"against=all puts each column along x in turn. Leave out {asked}.")
    roles = {role: name for role, name in choose_roles(table, options, {"x": EACH}).items() if role != "x"}
    along = roles.get("y_pred", roles.get("fitted"))
    used = [name for role, name in roles.items() if role != "dates"]
    names = [name for name in table.names if name == along or name not in (*used, *OF_RESIDUALS)]
    check_plots(sum(not may_name_rows(name) for name in names), limits, FEWER_COLUMNS)
    columns = read_columns(table, roles)
    with in_reference():
        before = {} if reference is None else read_columns(reference, same_roles(reference, roles))
    check_points(len(names) * (table.length() + (reference.length() if reference else 0)), options, limits)
    load(table, names)
    if reference is not None:
        with in_reference():
            load(reference, [found for name in names for found in reference.find(name)])

    residuals = residuals_of(columns)

    def is_input(name: str) -> bool:
        # A reference is from another time, so it has nothing to say about these dates.
        if reference is not None and table.type(name) == "time":
            return False
        return not names_rows(table, name) and not repeats_response(table, name, residuals, columns)

    names = [name for name in names if name == along or is_input(name)]
    if not names:
        raise Unusable("too_few_columns", f"against=all finds no column to put along x among {listed(table.names)}.")
    check_plots(len(names), limits, FEWER_COLUMNS)

    def build(name: str) -> Plot:
        def with_x(table: Table, columns: dict[str, Column]) -> dict[str, Column]:
            others = {role: column for role, column in columns.items() if column.name != name}
            return columns if name == along else {"x": table.axis(table.resolve(name, "against"))} | others

        if reference is None:
            return presorted(table, with_x(table, columns), options, residuals)
        plot = columns_plot(table, with_x(table, columns), options.kind)
        with in_reference():
            earlier = columns_plot(reference, with_x(reference, before), options.kind)
        return with_reference(plot, earlier)

    items = [Item(name, options, partial(build, name)) for name in names]
    return Batch(items, warnings=left_out(table, [*names, *roles.values()]))


def pair_count(names: Sequence[str]) -> int:
    return len(names) * (len(names) - 1) // 2


def load(table: Table, names: Sequence[str]) -> None:
    if names:
        table.load(names[:1])
        table.check_inflated(8 * len(names) * table.length())
        table.load(names)


def may_name_rows(name: str) -> bool:
    return is_row_names(name) or IDENTIFIER.fullmatch(name.strip()) is not None


def names_rows(table: Table, name: str) -> bool:
    """Whether the column is an index, or else holds a different text or identifier in every row."""
    return is_row_names(name) or ((may_name_rows(name) or table.type(name) == "text") and table.is_distinct(name))


def residuals_of(columns: dict[str, Column]) -> Column:
    if "y_true" not in columns:
        return columns.get("residuals") or columns["y"]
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
