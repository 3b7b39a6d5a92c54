"""A table of predictions with the model's inputs, and its reference, as `against` and `slices` search them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Bools, Ints
from plotsignal.errors import Unusable
from plotsignal.nulls.choose import as_judged, check_options, check_tables
from plotsignal.plot import Judge, Notice, Plot, Response
from plotsignal.readers.plots import build_plot, columns_plot, in_reference, read_columns, same_roles, with_reference
from plotsignal.readers.roles import choose_roles
from plotsignal.readers.tables.table import Column, Table
from plotsignal.search import inputs
from plotsignal.search.items import check_plots, check_points
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits

#: Stands for x while the other roles are chosen.
EACH = "each column"


class Log:
    """Masks and stacked columns run over the table's rows, and then over the reference's."""

    def __init__(self, table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> None:
        if options.x is not None or options.kind == "qq":
            asked = "x" if options.x is not None else "kind=qq"
            raise Unusable("conflicting_options", f"{options.splits[0]}=all tries each column. Leave out {asked}.")
        self.table, self.reference, self.options, self.limits = table, reference, options, limits
        self.roles = {role: name for role, name in choose_roles(table, options, {"x": EACH}).items() if role != "x"}
        #: The column of predictions, if there is one.
        self.along = self.roles.get("y_pred", self.roles.get("fitted"))
        #: The mean of simulated responses may stand in for that column.
        self.has_predictions = self.along is not None or "y_true" in self.roles
        # The first column is surely the response only in a whole export of broom's. Elsewhere its values will tell.
        open_roles = ("dates",) if "leverage" in self.roles else ("dates", "response")
        used = {name for role, name in self.roles.items() if role not in open_roles}
        names = [name for name in table.names if name not in used and not inputs.BOOKKEEPING.fullmatch(name)]
        check_plots(sum(not inputs.may_name_rows(name) for name in names), limits, inputs.FEWER_COLUMNS)
        self.columns = read_columns(table, self.roles)
        with in_reference():
            self.before = {} if reference is None else read_columns(reference, same_roles(reference, self.roles))
        self.batch_rows = table.length()
        self.rows = self.batch_rows + (reference.length() if reference else 0)
        check_points((len(names) + 1) * self.rows, options, limits)
        inputs.load(table, names)
        if reference is not None:
            with in_reference():
                inputs.load(reference, [found for name in names for found in reference.find(name)])
        self.inputs = [name for name in names if self.is_input(name)]

    @cached_property
    def residuals(self) -> Column:
        return inputs.residuals_of(self.columns)

    @cached_property
    def judged(self) -> tuple[Plot, Judge, Response, tuple[Notice, ...]]:
        """All the rows against their predictions, as `as_judged` gives them."""
        check_options(plot := self.plot(), self.options)
        check_tables(plot, self.limits.min_points, "The table")
        plot, judge, response, warnings = as_judged(plot, self.options)
        if judge is None:
            raise Unusable("conflicting_options", "The search is for residuals. Leave out kind.")
        # Simulated responses may have any spread.
        return plot, "mean" if plot.simulations is not None and judge == "distribution" else judge, response, warnings

    def unpredicted(self) -> Ints:
        """The rows of both tables that have their label and no prediction."""
        if "y_pred" not in self.columns:
            return np.zeros(0, np.int64)
        actual, predicted = (
            np.concatenate([self.columns[role].values, self.before[role].values]) for role in ("y_true", "y_pred")
        )
        return np.flatnonzero(np.isfinite(actual) & ~np.isfinite(predicted))

    def is_input(self, name: str) -> bool:
        # A reference is from another time, so it has nothing to say about these dates.
        if self.reference is not None and self.table.type(name) == "time":
            return False
        table = self.table
        return not inputs.names_rows(table, name) and not inputs.repeats_response(
            table, name, self.residuals, self.columns
        )

    def axes(self, name: str) -> list[Column]:
        """An input, in each of the tables."""
        columns = [self.table.axis(name)]
        if self.reference is not None:
            with in_reference():
                columns.append(self.reference.axis(self.reference.resolve(name, self.options.splits[0])))
        return columns

    def stacked(self, name: str) -> Column:
        """An infinite value is as good as missing."""
        column = inputs.stacked(self.axes(name))
        column.values[np.isinf(column.values)] = np.nan
        return column

    def plot(self, x: str | None = None, rows: Bools | None = None) -> Plot:
        """The residuals of these rows, against an input or else against the predictions."""
        axes = [] if x is None or x == self.along else self.axes(x)

        def part(side: int, table: Table, columns: Mapping[str, Column], span: slice) -> Plot:
            chosen = dict(columns)
            if axes:
                chosen = {"x": axes[side]} | {
                    role: each for role, each in columns.items() if each.name != axes[side].name
                }
            if rows is not None:
                kept = np.flatnonzero(rows[span])
                plot = build_plot({role: each.take(kept) for role, each in chosen.items()}, self.options.kind)
                return replace(plot, warnings=table.warnings)
            if self.reference is None and (self.along or not self.has_predictions):
                return inputs.presorted(table, chosen, self.options, self.residuals)
            return columns_plot(table, chosen, self.options.kind)

        plot = part(0, self.table, self.columns, slice(self.batch_rows))
        if self.reference is None:
            return plot
        with in_reference():
            earlier = part(1, self.reference, self.before, slice(self.batch_rows, None))
        return with_reference(plot, earlier)
