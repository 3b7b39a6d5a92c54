"""Turns a list of Python values, or an array of any library, into floats or a polars series."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from plotsignal.readers.tables.spelling import NESTED, CellType, cell_type, prevailing
from plotsignal.readers.tables.table import Stored

if TYPE_CHECKING:
    import polars as pl

#: Floats would merge whole numbers from here on, and they may be identifiers.
EXACT_INTEGERS = 2**53

_NUMERIC = {float, int, type(None), np.float64, np.float32, np.int64}


def is_array(value: object) -> bool:
    """Whether this is an array of numpy or of a library like it, or a sequence that JSON would write as an array."""
    return isinstance(value, tuple | range) or (hasattr(value, "__array__") and getattr(value, "ndim", 1) > 0)


def is_container(value: object) -> bool:
    return isinstance(value, list | dict) or is_array(value)


def to_stored(column: Any) -> Stored:
    if not isinstance(values := to_values(column), list):
        return values
    # The types are checked since numpy would take `true` for 1, in the midst of real numbers.
    if all(type(value) in _NUMERIC for value in values[:1]) and set(map(type, values)) <= _NUMERIC:
        with suppress(OverflowError):
            return np.fromiter(values, np.float64, len(values))
    return to_series(values)


def to_series(column: Any) -> "pl.Series":
    """As `to_stored`, but a list becomes text, which keeps every digit of a long identifier."""
    import polars as pl

    if not isinstance(values := to_values(column), list):
        return pl.Series(values)
    if not set(map(type, values)) <= {str, type(None)}:
        values = [value if type(value) is str else as_text(value) for value in values]
    return pl.Series(values, dtype=pl.String)


def type_of(column: Any) -> CellType:
    """What a few rows mostly hold. It is `missing` where they have to be read to tell."""
    if isinstance(values := to_values(column), np.ndarray):
        return "missing" if np.isnan(values).all() else "number"
    if not isinstance(values, list):
        return "missing"
    if values and type(values[0]) is float and values[0] == values[0]:
        return "number"
    return prevailing(cell_type(as_text(value) or "") for value in values)


def to_values(column: Any) -> "list[Any] | Stored":
    """Predictions of the shape (n, 1) become n values."""
    if isinstance(column, tuple | range):
        column = list(column)
    if isinstance(column, list):
        first = next((value for value in column if value is not None), None)
        if is_single(first) and all(value is None or is_single(value) for value in column):
            return [None if value is None else value[0] for value in column]
        return column
    if "polars" in sys.modules and isinstance(column, sys.modules["polars"].Series):
        from plotsignal.readers.tables.typed import plain

        return plain(column)
    return array_values(column)


def array_values(column: Any) -> "list[Any] | Stored":
    dtype = getattr(column, "type", None) if hasattr(column, "to_pylist") else getattr(column, "dtype", None)
    column = column.detach().cpu() if hasattr(column, "detach") else column
    try:
        # Asked for this type, pandas gives times that have a zone in UTC, and not as objects.
        array = np.asarray(column, "datetime64[us]" if getattr(dtype, "kind", None) == "M" else None)
    except NotImplementedError:  # Arrow's unions, for one.
        return column.to_pylist()
    array = array[:, 0] if array.shape[1:] == (1,) else array
    kind = array.dtype.kind if array.ndim == 1 else "O"
    if kind == "f" or (kind in "iu" and (np.abs(array) < EXACT_INTEGERS).all()):
        return np.ma.filled(column.astype(np.float64), np.nan).ravel() if np.ma.isMA(column) else array.astype(float)
    if kind in "Mm":
        from plotsignal.readers.tables.typed import from_numpy_times

        return from_numpy_times(array, getattr(dtype, "tz", None))
    return to_values(array.tolist())


def is_single(value: Any) -> bool:
    return (isinstance(value, list | tuple) and len(value) == 1) or getattr(value, "shape", None) == (1,)


def as_text(value: Any) -> str | None:
    if is_container(value):
        return NESTED
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    # pandas' NA cannot be compared.
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    # 7 and 7.0 are one label.
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)
