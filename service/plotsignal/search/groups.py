"""A batch of one plot for each label of a column. Each group meets the reference's rows of the same label."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from plotsignal.arrays import Bools, Ints
from plotsignal.errors import Unusable
from plotsignal.monitoring.outages import shortfall
from plotsignal.nulls.choose import as_judged, check_tables
from plotsignal.plot import Kind, Notice, Plot
from plotsignal.readers.plots import (
    build_plot,
    columns_plot,
    complete_rows,
    in_reference,
    read_columns,
    same_roles,
    with_reference,
)
from plotsignal.readers.roles import Roles, choose_roles
from plotsignal.readers.tables.table import Column, Table
from plotsignal.search.items import Batch, Item, check_plots
from plotsignal.search.labels import group_columns, group_labels
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

#: The id of the result for all the segments that are too small to judge alone.
REST = "(small groups)"
#: With fewer reference rows of their own than this, those segments are held against the whole reference.
FEWEST_IN_REFERENCE = 30


class Segments:
    """A table's rows by label. Rows without a label are the group with the empty one."""

    def __init__(self, table: Table, roles: Roles, owners: Column, kind: Kind | None) -> None:
        self._table, self._columns, self._kind = table, read_columns(table, roles), kind
        self._labels = ("", *owners.labels)
        self._codes = np.nan_to_num(owners.values + 1).astype(np.int32)
        # A row with neither a label nor a value only spaces the file out.
        blank = np.logical_and.reduce([np.isnan(column.values) for column in (owners, *self._columns.values())])
        self._codes[blank] = len(self._labels)
        self.count = int(np.count_nonzero(np.bincount(self._codes)[: len(self._labels)]))

    @cached_property
    def rows(self) -> dict[str, Ints]:
        # numpy sorts 16-bit integers in linear time. A stable sort keeps each group's rows in the caller's order.
        order = np.argsort(self._codes.astype(np.min_scalar_type(len(self._labels))), kind="stable")
        ends = np.cumsum(np.bincount(self._codes, minlength=len(self._labels)))
        return {label: rows for label, rows in zip(self._labels, np.split(order, ends), strict=False) if len(rows)}

    def whole(self) -> Plot:
        return columns_plot(self._table, self._columns, self._kind)

    def plot(self, *labels: str) -> Plot:
        """The rows of these groups, in the caller's order."""
        parts = [self.rows[label] for label in labels if label in self.rows]
        rows = parts[0] if len(parts) == 1 else np.sort(np.concatenate([np.zeros(0, np.int64), *parts]))
        plot = build_plot({role: column.take(rows) for role, column in self._columns.items()}, self._kind)
        return replace(plot, warnings=self._table.warnings)

    def check_has(self, label: str) -> None:
        if label not in self.rows:
            raise Unusable(
                "reference_mismatch",
                f"No row is of the group {quoted(label)}; the groups are {listed(list(self.rows))}. "
                "Add rows of this group, or judge it without a reference.",
            )

    def counts(self, flags: Bools) -> dict[str, int]:
        return dict(
            zip(self._labels, np.bincount(self._codes[flags], minlength=len(self._labels)).tolist(), strict=False)
        )

    @cached_property
    def points(self) -> dict[str, int]:
        return self.counts(complete_rows(self._columns))

    @cached_property
    def judged(self) -> dict[str, int]:
        """The points, and the rows that lack a prediction."""
        fitted, complete = self._columns.get("y_pred") or self._columns.get("fitted"), complete_rows(self._columns)
        return self.counts(complete | ~np.isfinite(fitted.values) if fitted else complete)


def group_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    assert options.group_by is not None
    names = group_columns(table, options.group_by)
    roles = choose_roles(table, options, {f"group_by {name}": name for name in names})
    labels, earlier_labels = group_labels(table, reference, names, limits)
    now, before = Segments(table, roles, labels, options.kind), None
    check_plots(now.count, limits, f"Group by a column with fewer labels than {listed(names)}")
    whole = now.whole()
    if reference is not None and earlier_labels is not None:
        with in_reference():
            before = Segments(reference, same_roles(reference, roles), earlier_labels, options.kind)
            earlier = before.whole()
        whole = with_reference(whole, earlier)
    check_tables(whole, limits.min_points, "The table")
    # One group's counts may all be 0 or 1, and another's large. The whole table says what the response is.
    judged, judge, response, notices = as_judged(whole, options)
    whole, chosen = replace(whole, response=response), options.model_copy(update={"judge": judge or options.judge})
    if before is not None:
        return Batch(list(watched_items(now, before, whole, chosen, limits.min_points)))

    def build(label: str) -> Plot:
        part = replace(now.plot(label), response=response)
        if (
            part.rows is None
            or part.x_type == "group"
            or not {"glm_residuals", "shrinkage"} & {n.code for n in notices}
        ):
            return part
        # Only the whole fit shows its family or its shrinkage.
        points = part.rows if whole.rows is None else whole.rows.searchsorted(part.rows)
        return replace(judged.take(points), response=response, dropped=part.dropped, columns=part.columns)

    return Batch([Item(label, chosen, partial(build, label)) for label in now.rows])


def watched_items(
    now: Segments, before: Segments, whole: Plot, options: BatchOptions, min_points: int
) -> Iterator[Item]:
    """Each segment against its own reference rows; those that may have vanished; and the small ones together."""
    assert whole.reference is not None
    everything, all_rows = whole.reference, len(whole.y) + whole.dropped

    def build(label: str) -> Plot:
        plot = replace(now.plot(label), response=whole.response, whole=None if label in now.rows else whole)
        with in_reference():
            before.check_has(label)
            earlier = before.plot(label)
        return with_reference(plot, earlier)

    def build_rest() -> Plot:
        plot, note = now.plot(*rest), Notice("small_groups", f"These groups are judged together: {listed(rest)}.")
        has_own = sum(before.points.get(label, 0) for label in rest) >= FEWEST_IN_REFERENCE
        with in_reference():
            earlier = before.plot(*rest) if has_own else everything
        return with_reference(
            replace(plot, response=whole.response, whole=whole, warnings=(*plot.warnings, note)), earlier
        )

    rest_id, rest = REST, []
    while rest_id in now.rows or rest_id in before.rows:
        rest_id = f"({rest_id})"
    for label in now.rows:
        is_enough = now.judged[label] >= min_points
        if is_enough and before.points.get(label, 0) >= min_points:
            yield Item(label, options, partial(build, label))
        else:
            rest.append(label)
            # A new segment of some size is no small one. It fails the check, since nothing says how it should behave.
            yield Item(
                label, options, partial(build, label), None if is_enough and label not in before.rows else rest_id
            )
    if any(now.judged[label] for label in rest):
        yield Item(rest_id, options, build_rest)
    for label, earlier in before.points.items():
        is_absent = label not in now.rows and earlier >= min_points
        if is_absent and shortfall(0, all_rows, earlier, len(everything.y)) >= -math.log(options.alpha):
            yield Item(label, options, partial(build, label))
