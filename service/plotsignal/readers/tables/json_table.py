"""Tables in parsed JSON: columns, records, pairs, and the layouts of pandas and MLflow."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, CellType, cell_type, prevailing
from plotsignal.readers.tables.table import Column, Hints, Stored, Table, check_width
from plotsignal.settings import Limits
from plotsignal.wording import quoted

if TYPE_CHECKING:
    import polars as pl

#: The keys under which a whole table may stand.
WRAPPERS = ("points", "data", "records", "dataframe_split", "dataframe_records", "instances", "inputs")
#: The keys that pandas writes beside `data`.
DESCRIPTORS = ("columns", "index", "schema")

Values = list[Any] | Floats

_NUMERIC = {float, int, type(None)}


def split_object(body: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Part a JSON object into its table, or None, and the fields beside it."""
    for wrapper in WRAPPERS:
        if wrapper in body and (is_nested(body[wrapper]) or is_empty(body[wrapper])):
            described = {key: body[key] for key in DESCRIPTORS if key in body}
            fields = {key: value for key, value in body.items() if key != wrapper and key not in described}
            return ({**described, "data": body[wrapper]} if described else body[wrapper]), fields
    columns = {key: value for key, value in body.items() if is_column(key, value)}
    return columns or None, {key: value for key, value in body.items() if key not in columns}


def is_nested(value: object) -> bool:
    """Whether this is an array or object of arrays or objects, and so no column."""
    if not isinstance(value, list | dict):
        return False
    return any(isinstance(item, list | dict) for item in (value.values() if isinstance(value, dict) else value[:1]))


def is_empty(value: object) -> bool:
    return isinstance(value, list) and not value


def is_array(value: object) -> bool:
    """Whether this is an array of numpy or of a library like it, or a sequence that JSON would write as an array."""
    return isinstance(value, tuple | range) or (hasattr(value, "__array__") and not np.isscalar(value))


def is_column(key: str, value: object) -> bool:
    if is_array(value):
        return True
    if not isinstance(value, list | dict) or is_nested(value):
        return False
    return key != "include" or not all(isinstance(item, str) for item in value)


def json_table(value: Any, limits: Limits, hints: Hints) -> Table:
    names = None
    if isinstance(value, dict) and is_nested(value.get("data")):
        names, value = value.get("columns"), value["data"]
        if names is not None and not isinstance(names, list):
            raise Unusable("invalid_table", f"'columns' must list the columns' names, but is {quoted(names)}.")
    if isinstance(value, dict):
        return ColumnsTable(list(value.items()), limits, hints)
    if not is_nested(value):
        return ColumnsTable([("y", value)] if value else [("x", []), ("y", [])], limits, hints)
    return RowsTable(value, names, limits, hints)


class JsonTable(Table):
    @abstractmethod
    def _values(self, position: int, rows: int | None = None) -> "Values | Stored":
        """A column's first `rows` values, or all of them."""

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        return [to_cells(self._values(position)) for position in positions]

    def labels(self, name: str) -> Column:
        values = self._values(self._position(name))
        if isinstance(values, list) and {list, dict} & set(map(type, values)):
            raise Unusable("unsupported_column", f"Column {quoted(name)} holds arrays or objects, which are no labels.")
        return super().labels(name)

    def _read_exactly(self, position: int) -> "pl.Series":
        return to_series(self._values(position))

    def _sampled_type(self, position: int) -> CellType:
        return prevailing(map(value_type, self._values(position, SAMPLE_ROWS)))


class ColumnsTable(JsonTable):
    """`{"x": [...], "y": [...]}`, or each column as an object from row name to value, as pandas writes by default."""

    def __init__(self, columns: list[tuple[str, Any]], limits: Limits, hints: Hints) -> None:
        super().__init__([str(name) for name, _ in columns], limits, hints)
        self._columns: list[Any] = []
        row_names = next((column.keys() for _, column in columns if isinstance(column, dict)), {}.keys())
        for name, column in columns:
            if isinstance(column, dict) and column.keys() == row_names:
                column = [column[row] for row in row_names]
            if not isinstance(column, list) and not is_array(column):
                raise Unusable(
                    "invalid_table",
                    f"Column {quoted(name)} is {quoted(column)}. Make every column an array, with one value a row.",
                )
            if self._columns and len(column) != len(self._columns[0]):
                raise Unusable(
                    "unequal_lengths",
                    f"Column {quoted(self.names[0])} has {len(self._columns[0]):,} values, but {quoted(name)} has "
                    f"{len(column):,}. Give every column one value a row, with null where it is missing.",
                )
            self.check_length(len(column))
            self._columns.append(column)

    def _values(self, position: int, rows: int | None = None) -> "Values | Stored":
        column = self._columns[position]
        return to_values(column if rows is None else getattr(column, "iloc", column)[:rows])


class RowsTable(JsonTable):
    """An array of objects, or of arrays of one length."""

    def __init__(self, rows: list[Any], names: list[Any] | None, limits: Limits, hints: Hints) -> None:
        self._rows = rows
        self._records = isinstance(rows[0], dict)
        if len(set(map(type, rows))) > 1:
            row = next(row for row, item in enumerate(rows) if type(item) is not type(rows[0]))
            raise Unusable(
                "invalid_table",
                f"Row {row + 1} is {quoted(rows[row])}, but row 1 is an {'object' if self._records else 'array'}. "
                "Give every row the same form.",
            )
        names = list(dict.fromkeys(chain.from_iterable(rows))) if self._records else self._array_names(names, limits)
        super().__init__([str(name) for name in names], limits, hints)
        self.check_length(len(self._rows))

    def _array_names(self, names: list[Any] | None, limits: Limits) -> list[Any]:
        first = self._rows[0]
        check_width(len(first), limits)
        if names is None and first and all(isinstance(cell, str) and cell_type(cell) == "text" for cell in first):
            names, self._rows = first, self._rows[1:]
        if names is None:
            names = ["x", "y"] if len(first) == 2 else [f"column_{number + 1}" for number in range(len(first))]
        if set(map(len, self._rows)) - {len(names)}:
            row = next(row for row, item in enumerate(self._rows) if len(item) != len(names))
            raise Unusable(
                "unequal_lengths",
                f"Row {row + 1} has {len(self._rows[row])} values, where {len(names)} are expected. "
                "Give every row one value a column, with null where it is missing.",
            )
        return names

    def _values(self, position: int, rows: int | None = None) -> list[Any]:
        if self._records:
            name = self.names[position]
            return [record.get(name) for record in self._rows[:rows]]
        return [row[position] for row in self._rows[:rows]]

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        # Records may each bring keys of their own, so a small body can describe a huge, nearly empty table.
        self.check_inflated(8 * len(self._rows) * len(positions))
        return super()._read(positions)


def to_values(column: Any) -> "Values | Stored":
    """An array of any library, as one of the three forms that are read here."""
    if isinstance(column, list | tuple | range):
        return column if isinstance(column, list) else list(column)
    dated = getattr(getattr(column, "dtype", None), "kind", None) == "M"
    array = np.asarray(column, "datetime64[us]" if dated else None)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    # Floats would merge long identifiers.
    if array.ndim == 1 and (array.dtype.kind == "f" or (array.dtype.kind in "iu" and (np.abs(array) < 2**53).all())):
        return array.astype(np.float64, order="C", copy=not array.flags.writeable)
    if array.ndim == 1 and array.dtype.kind in "Mm":
        import polars as pl

        return pl.Series(array.astype(f"{array.dtype.kind}8[us]"))
    return (column.to_numpy(object, na_value=None) if hasattr(column, "isna") else array).tolist()


def value_type(value: object) -> CellType:
    if type(value) in _NUMERIC:
        return "missing" if value is None or value != value else "number"
    return cell_type(as_text(value) or "")


def to_cells(values: "Values | Stored") -> Stored:
    if not isinstance(values, list):
        return values
    # The types are checked since numpy would take `true` for 1, in the midst of real numbers.
    if set(map(type, values)) <= _NUMERIC:
        with suppress(OverflowError):
            return np.fromiter(values, np.float64, len(values))
    return to_series(values)


def to_series(values: "Values | Stored") -> "pl.Series":
    import polars as pl

    if not isinstance(values, list):
        return pl.Series(values)
    return pl.Series([value if type(value) is str else as_text(value) for value in values], dtype=pl.String)


def as_text(value: object) -> str | None:
    if value is None or value != value:
        return None
    if isinstance(value, list | dict):
        return quoted(value)
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    # 7 and 7.0 are one label.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
