"""Brings columns that have a type of their own, as those of Parquet, Arrow and frames do, to a few plain types."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import polars as pl

from plotsignal.errors import Unreadable
from plotsignal.readers.tables.spelling import CellType

#: The years 1 to 9999, from 1970.
CALENDAR_DAYS = (-719_162, 2_932_897)
TICKS_A_DAY = {"ms": 864e5, "us": 864e8, "ns": 864e11}
#: Stands for a column of a type that cannot be plotted, and is refused if it is used.
UNREAD = pl.Series(dtype=pl.List(pl.Null))
#: What reading a damaged file raises. The sizes are found by following the file's own offsets.
DAMAGE = (struct.error, ValueError, LookupError, TypeError, OverflowError, OSError, RecursionError)


@contextmanager
def reading(form: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise Unreadable(
            f"invalid_{form.lower()}",
            f"The body starts like {form}, but is damaged or cut short ({str(error)[:200].strip()}). "
            "With curl, send it whole with `--data-binary @file`.",
        ) from error


def declared_type(dtype: pl.DataType) -> CellType:
    """It is `missing` where the values have to be read to tell: text may spell numbers or dates."""
    if dtype.is_numeric() or dtype == pl.Duration:
        return "number"
    if dtype in (pl.Date, pl.Datetime):
        return "time"
    return "boolean" if dtype == pl.Boolean else "missing"


def plain(series: pl.Series) -> pl.Series:
    dtype = series.dtype
    if isinstance(dtype, pl.BaseExtension):
        return plain(series.ext.storage())
    if dtype in (pl.Categorical, pl.Enum):
        return series.cast(pl.String)
    if dtype in (pl.List, pl.Array):
        # Predictions of the shape (n, 1).
        lists = series.arr.to_list() if dtype == pl.Array else series
        return plain(lists.list.first()) if (lists.list.len() <= 1).all() else UNREAD
    if dtype in (pl.Date, pl.Datetime):
        # Databases write an infinite date as the largest integer, and polars panics on spelling it.
        ticks = TICKS_A_DAY[dtype.time_unit] if isinstance(dtype, pl.Datetime) else 1
        return series.set(~(series.to_physical() / ticks).is_between(*CALENDAR_DAYS).fill_null(True), None)
    return UNREAD if dtype.is_nested() or dtype in (pl.Binary, pl.Object) else series


def from_numpy_times(array: np.ndarray, zone: Any) -> pl.Series:
    series = pl.Series(array if array.dtype == "datetime64[D]" else array.astype(f"{array.dtype.kind}8[us]"))
    if zone is not None:
        series = series.dt.replace_time_zone("UTC")
        # polars knows no zone that is only an offset. The moments are the same in UTC.
        with suppress(pl.exceptions.ComputeError):
            series = series.dt.convert_time_zone(str(zone))
    return plain(series)
