"""Makes one column of labels of the columns that `group_by` names."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import InputError
from plotsignal.options import split_commas
from plotsignal.readers.plots import in_reference
from plotsignal.readers.tables.table import Column, Table
from plotsignal.search.inputs import is_identifier, stacked
from plotsignal.search.items import check_plots
from plotsignal.settings import Limits
from plotsignal.wording import listed, shortened

#: A numeric column with more values than the first of these may be cut into intervals.
MANY_VALUES, VERY_MANY_VALUES = 31, 100
#: Into how many, when it stands alone and beside other columns; fewer, where they would have under so many rows.
INTERVALS, INTERVALS_BESIDE, INTERVAL_ROWS = 8, 4, 30


def group_columns(table: Table, group_by: str) -> list[str]:
    """The names are separated by commas, unless a column has the whole text for its name."""
    names = [group_by] if table.find(group_by) else split_commas(group_by) or [group_by]
    assert isinstance(names, list)
    return list(dict.fromkeys(table.resolve(name, "group_by") for name in names))


def group_labels(
    table: Table, reference: Table | None, names: Sequence[str], limits: Limits
) -> tuple[Column, Column | None]:
    """The label of each row of the table, and of the reference. An index means the same label in both."""
    parts = [labels_of(table, reference, name, len(names) > 1, limits) for name in names]
    both = parts[0]
    if len(parts) > 1:
        codes = [np.nan_to_num(part.values, nan=-1).astype(np.int64) for part in parts]
        owners = np.zeros(len(both.values), np.int64)
        for part, code in zip(parts, codes, strict=True):
            _, firsts, owners = np.unique(owners * (len(part.labels) + 1) + code, True, True)
        check_plots(len(firsts), limits, f"Group by columns with fewer labels than {listed(names)}")
        labels = [
            ", ".join(
                part.labels[code[row]] if code[row] >= 0 else f"{shortened(part.name)} is missing"
                for part, code in zip(parts, codes, strict=True)
            )
            for row in firsts
        ]
        is_blank = np.max(codes, axis=0) < 0
        both = Column(",".join(names), np.where(is_blank, np.nan, owners), "group", tuple(labels))
    ours, theirs = (
        Column(both.name, values, "group", both.labels) for values in np.split(both.values, [table.length()])
    )
    return ours, None if reference is None else theirs


def labels_of(table: Table, reference: Table | None, name: str, is_one_of_several: bool, limits: Limits) -> Column:
    """For the table's rows and then the reference's."""
    with in_reference():
        tables = [(table, name), *([(reference, reference.resolve(name, "group_by"))] if reference else [])]
    # The reference decides, so that the groups are the same from one batch to the next.
    source, own_name = tables[-1]
    if is_measured(source, own_name, table.length(), limits):
        most = INTERVALS_BESIDE if is_one_of_several else INTERVALS
        edges = edges_of(source.numbers(own_name).values, min(max(table.length() // INTERVAL_ROWS, 2), most))
        values = np.concatenate([each.numbers(found).values for each, found in tables])
        codes = np.where(np.isnan(values), np.nan, np.searchsorted(edges, values, "right"))
        return Column(name, codes, "group", interval_labels(shortened(name), edges))
    column = stacked([each.labels(found) for each, found in tables])
    if not is_one_of_several:
        return column
    prefix = shortened(name)
    return Column(name, column.values, "group", tuple(f"{prefix} = {shortened(label)}" for label in column.labels))


def is_measured(table: Table, name: str, rows: int, limits: Limits) -> bool:
    """Whether the column's numbers are amounts.

    Whole numbers are codes, as of shops, if nearly all would have enough of the batch's `rows` to be judged, unless
    they are very many and lie far apart.
    """
    if is_identifier(name) or table.type(name) != "number":
        return False
    try:
        values = table.numbers(name).values
    except InputError:
        return False
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) <= MANY_VALUES:
        return False
    are_scattered = len(distinct) > VERY_MANY_VALUES and distinct[-1] / 2 - distinct[0] / 2 > len(distinct)
    are_thin = np.quantile(counts, 0.1) * rows / counts.sum() < limits.min_points
    return bool(are_scattered or are_thin or (distinct != np.rint(distinct)).any())


def edges_of(values: Floats, intervals: int) -> Floats:
    """Quantiles, each rounded to the power of ten below a third of the distance to its nearest neighbour."""
    marks = np.unique(np.quantile(values[np.isfinite(values)], np.linspace(0, 1, intervals + 1), method="lower"))
    marks = marks if len(marks) > 2 else np.array([marks[0], marks[0] / 2 + marks[-1] / 2, marks[-1]])
    gaps = np.diff(marks / 3)
    digits = -np.floor(np.log10(np.maximum(np.minimum(gaps[:-1], gaps[1:]), 1e-300))).astype(int)
    return np.unique([round(mark, digit) for mark, digit in zip(marks[1:-1].tolist(), digits.tolist(), strict=True)])


def interval_labels(name: str, edges: Floats) -> tuple[str, ...]:
    words = [f"{edge + 0:.15g}" for edge in edges]
    between = (f"{low} <= {name} < {high}" for low, high in pairwise(words))
    return f"{name} < {words[0]}", *between, f"{name} >= {words[-1]}"
