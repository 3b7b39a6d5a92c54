"""A batch of one plot for each label of a column. Each group meets the reference's rows of the same label."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from plotsignal.arrays import Ints
from plotsignal.errors import Unusable
from plotsignal.nulls.choose import as_judged, check_plot
from plotsignal.plot import Kind, Plot
from plotsignal.readers.plots import build_plot, columns_plot, in_reference, read_columns, same_roles, with_reference
from plotsignal.readers.roles import Roles, choose_roles
from plotsignal.readers.tables.table import Table
from plotsignal.search.items import Batch, Item, check_plots
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted


class Segments:
    """A table's rows by label. Rows without a label are the group with the empty one."""

    def __init__(self, table: Table, roles: Roles, name: str, kind: Kind | None) -> None:
        self._table, self._columns, self._kind = table, read_columns(table, roles), kind
        owners = table.labels(table.resolve(name, "group_by"))
        self._labels = ("", *owners.labels)
        self._codes = np.nan_to_num(owners.values + 1).astype(np.int32)
        # A row with neither a label nor a value only spaces the file out.
        blank = np.logical_and.reduce([np.isnan(column.values) for column in (owners, *self._columns.values())])
        self._codes[blank] = len(self._labels)
        self.count = len(owners.labels) + bool((self._codes == 0).any())

    @cached_property
    def rows(self) -> dict[str, Ints]:
        # numpy sorts 16-bit integers in linear time. A stable sort keeps each group's rows in the caller's order.
        order = np.argsort(self._codes.astype(np.min_scalar_type(len(self._labels))), kind="stable")
        ends = np.cumsum(np.bincount(self._codes, minlength=len(self._labels)))
        return {label: rows for label, rows in zip(self._labels, np.split(order, ends), strict=False) if len(rows)}

    def whole(self) -> Plot:
        columns = {role: column for role, column in self._columns.items() if role != "unit"}
        return columns_plot(self._table, columns, self._kind)

    def plot(self, label: str) -> Plot:
        if (rows := self.rows.get(label)) is None:
            raise Unusable(
                "reference_mismatch",
                f"No row is of the group {quoted(label)}; the groups are {listed(self._labels[1:])}. "
                "Add rows of this group, or judge it without a reference.",
            )
        plot = build_plot({role: column.take(rows) for role, column in self._columns.items()}, self._kind)
        return replace(plot, warnings=self._table.warnings)


def group_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    assert options.group_by is not None
    name = table.resolve(options.group_by, "group_by")
    roles = choose_roles(table, options, {"group_by": name})
    now, before = Segments(table, roles, name, options.kind), None
    check_plots(now.count, limits, f"Group by a column with fewer labels than {quoted(name)}")
    whole = now.whole()
    check_plot(whole, limits.min_points, "The table")
    if reference is not None:
        with in_reference():
            before = Segments(reference, same_roles(reference, roles), name, options.kind)
            earlier = before.whole()
        check_plot(earlier, limits.min_points, "The reference")
        whole = with_reference(whole, earlier)

    def build(label: str) -> Plot:
        plot = replace(now.plot(label), response=response)
        if before is None:
            return plot
        with in_reference():
            earlier = before.plot(label)
        return with_reference(plot, earlier)

    # One group's counts may all be 0 or 1, and another's large. The whole table says what the response is.
    _, judge, response, _ = as_judged(whole, options)
    chosen = options.model_copy(update={"judge": judge or options.judge})
    return Batch([Item(label, chosen, partial(build, label)) for label in now.rows])
