"""Finds the table in parsed JSON: columns, records, pairs, and the layouts of pandas and MLflow."""

import re
from itertools import chain, islice
from typing import Any

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.readers.tables.columns_table import ColumnsTable, Field
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, cell_type
from plotsignal.readers.tables.table import Hints, Table, check_width
from plotsignal.readers.tables.values import is_array, is_container, to_stored, type_of
from plotsignal.settings import Limits
from plotsignal.wording import quoted

#: The keys under which a whole table may stand.
WRAPPERS = ("points", "data", "records", "dataframe_split", "dataframe_records", "instances", "inputs")
#: The keys that pandas writes beside `data`.
DESCRIPTORS = ("columns", "index", "schema", "index_names", "column_names")
#: The keys under which a route expects other tables.
OTHER_TABLES = ("panels", "counts")
#: The options whose value may be a list of names.
LIST_OPTIONS = ("include", "group_by")
#: pandas writes dates as milliseconds since 1970. They are known by their name, and by lying from 1973 to 2100.
DATE_NAMES = re.compile(r"(?i)|index|date(time)?|day|time|when|ds|timestamp.*|.*_(at|time|date)")
MILLISECONDS = (1e11, 4.1e12)

Values = list[Any] | Floats
Columns = list[tuple[Any, Any]]


def split_object(body: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Part a JSON object into its table, or None, and the fields beside it."""
    columns = {key: value for key, value in body.items() if is_column(key, value)}
    if keys := wrapped_keys(body, columns):
        fields = {key: value for key, value in body.items() if key not in keys}
        described = {key: body[key] for key in keys[1:]}
        return {**described, "data": body[keys[0]]} if described else body[keys[0]], fields
    if not columns and is_series(body):
        return {"y": body}, {}
    return columns or None, {key: value for key, value in body.items() if key not in columns}


def wrapped_keys(body: dict[str, Any], columns: dict[str, Any]) -> list[str]:
    """The key that a whole table stands under, then those that describe it. Beside other columns it is one of them."""
    if "name" in body and columns.keys() == {"index", "data"}:
        return ["data", "index", "name"]
    for wrapper in WRAPPERS:
        if wrapper in body and (is_nested(body[wrapper]) or (isinstance(body[wrapper], list) and not body[wrapper])):
            keys = [wrapper, *(key for key in DESCRIPTORS if key in body)]
            if not any(key not in keys and len(column) == len(body[wrapper]) for key, column in columns.items()):
                return keys
    return []


def is_nested(value: object) -> bool:
    """Whether this is an array or object of arrays or objects."""
    if isinstance(value, dict):
        return any(map(is_container, value.values()))
    return any(map(is_container, value[:1])) if isinstance(value, list) else getattr(value, "ndim", 1) > 1


def is_column(key: str, value: Any) -> bool:
    if not is_container(value) or (key in OTHER_TABLES and is_nested(value)):
        return False
    return not (key in LIST_OPTIONS and isinstance(value, list | tuple) and all(type(item) is str for item in value))


def is_series(body: dict[Any, Any]) -> bool:
    """Whether the keys are row numbers or dates, and so no names of columns or options."""
    return bool(body) and type_of(list(islice(body, SAMPLE_ROWS))) in ("number", "time")


def json_table(value: Any, limits: Limits, hints: Hints) -> Table:
    if not isinstance(value, dict):
        columns = array_columns(value, None, limits)
    elif wrapped_keys(value, {key: item for key, item in value.items() if is_container(item)})[:1] == ["data"]:
        columns = described_columns(value, limits)
    else:
        columns = object_columns(value, limits)
    check_width(len(columns), limits)
    return ColumnsTable([(name, with_dates(name, column)) for name, column in columns], limits, hints)


def described_columns(body: dict[str, Any], limits: Limits) -> Columns:
    """pandas' orients `split`, `tight` and `table`."""
    data, names = body["data"], [body["name"] or "y"] if "name" in body else body.get("columns")
    if names is not None and not isinstance(names, list):
        raise Unusable("invalid_table", f"'columns' must list the columns' names, but is {quoted(names)}.")
    columns = object_columns(data, limits) if isinstance(data, dict) else array_columns(data, names, limits)
    match body:
        case {"schema": {"primaryKey": ["index"]}}:
            return [("" if name == "index" else name, column) for name, column in columns]
        case {"index_names": [str(name)], "index": index} if is_container(index) and not isinstance(index, dict):
            return [(name, index), *columns]
        case {"index": index} if is_container(index) and not isinstance(index, dict):
            return date_index(index) + columns
    return columns


def object_columns(body: dict[Any, Any], limits: Limits) -> Columns:
    """`{"x": [...], "y": [...]}`, or an object of objects, as pandas' orients `columns` and `index` write."""
    first = next(iter(body.values()), None)
    if isinstance(first, dict) and all(isinstance(row, dict) for row in body.values()):
        rows_outside, rows_inside = is_series(body), is_series(first)
        if len(body) > len(first) if rows_outside == rows_inside else rows_outside and len(body) >= min(len(first), 10):
            return date_index(list(body)) + array_columns(list(body.values()), None, limits)
    row_names = next((column.keys() for column in body.values() if isinstance(column, dict)), {}.keys())
    columns = date_index(list(row_names)) if row_names else []
    for name, column in body.items():
        if isinstance(column, dict) and column.keys() == row_names:
            column = [column[row] for row in row_names]
        if not isinstance(column, list) and not is_array(column):
            raise Unusable(
                "invalid_table",
                f"Column {quoted(name)} is {quoted(column)}. Make every column an array, with one value a row.",
            )
        columns.append((name, column))
    return columns


def array_columns(rows: Any, names: list[Any] | None, limits: Limits) -> Columns:
    """An array of objects, of arrays of one length, or of single values."""
    rows = list(rows) if isinstance(rows, tuple) else rows
    if not is_nested(rows):
        return [(names[0] if names else "y", rows)] if len(rows) else [("x", []), ("y", [])]
    if not isinstance(rows, list):
        check_width(rows.shape[1], limits)
        return list(zip(names or default_names(rows.shape[1]), rows.swapaxes(0, 1), strict=False))
    first = rows[0]
    if len(set(map(type, rows))) > 1:
        row = next(row for row, item in enumerate(rows) if type(item) is not type(first))
        raise Unusable(
            "invalid_table",
            f"Row {row + 1} is {quoted(rows[row])}, but row 1 is an {'object' if isinstance(first, dict) else 'array'}."
            " Give every row the same form.",
        )
    if isinstance(first, dict):
        keys = dict.fromkeys(chain.from_iterable(rows))
        check_width(len(keys), limits)
        return [(key, Field(rows, key)) for key in keys]
    check_width(len(first), limits)
    if names is None and len(first) and all(isinstance(cell, str) and cell_type(cell) == "text" for cell in first):
        names, rows = list(first), rows[1:]
    names = default_names(len(first)) if names is None else names
    if set(map(len, rows)) - {len(names)}:
        row = next(row for row, item in enumerate(rows) if len(item) != len(names))
        raise Unusable(
            "unequal_lengths",
            f"Row {row + 1} has {len(rows[row])} values, where {len(names)} are expected. "
            "Give every row one value a column, with null where it is missing.",
        )
    return [(name, Field(rows, position)) for position, name in enumerate(names)]


def default_names(width: int) -> list[str]:
    return {1: ["y"], 2: ["x", "y"]}.get(width) or [f"column_{number + 1}" for number in range(width)]


def date_index(index: Any) -> Columns:
    """The row names as a column, if they are dates. As the keys of an object, even milliseconds are text."""
    if isinstance(index, list) and all(isinstance(key, str) and key.isdecimal() and len(key) < 15 for key in index):
        index = list(map(int, index))
    dates = with_dates("", index)
    return [("", dates)] if dates is not index or type_of(index[:SAMPLE_ROWS]) == "time" else []


def with_dates(name: object, column: Any) -> Any:
    """The column, as dates if it holds pandas' milliseconds."""
    if not DATE_NAMES.fullmatch(str(name)) or not isinstance(column, list | np.ndarray | Field):
        return column
    first = next((value for value in column[:SAMPLE_ROWS] if value is not None), None)
    if not isinstance(first, int | float) or not MILLISECONDS[0] <= first <= MILLISECONDS[1]:
        return column
    if not isinstance(ticks := to_stored(column[:]), np.ndarray):
        return column
    known = ticks[~np.isnan(ticks)]
    if known.min() < MILLISECONDS[0] or known.max() > MILLISECONDS[1] or (known % 1).any():
        return column
    return ticks.astype("datetime64[ms]")
