"""Brings columns that have a type of their own, as those of Parquet, Arrow and frames do, to a few plain types."""

from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from plotsignal.readers.tables.spelling import CellType

#: The years 1 to 9999, from 1970.
CALENDAR_DAYS = (-719_162, 2_932_897)
TICKS_A_DAY = {"ms": 864e5, "us": 864e8, "ns": 864e11}
#: Stands for a column of a type that cannot be plotted, and is refused if it is used.
UNREAD = pl.Series(dtype=pl.List(pl.Null))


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
        days = series.to_physical().to_numpy() / ticks
        beyond = np.flatnonzero((days < CALENDAR_DAYS[0]) | (days > CALENDAR_DAYS[1]))
        return series.clone().scatter(beyond, None) if len(beyond) else series
    return UNREAD if dtype.is_nested() or dtype in (pl.Binary, pl.Object) else series


def from_numpy_times(array: np.ndarray, zone: Any) -> pl.Series:
    series = pl.Series(array if array.dtype == "datetime64[D]" else array.astype(f"{array.dtype.kind}8[us]"))
    if zone is not None:
        # polars knows no zone that is only an offset. The moments are the same in UTC.
        with suppress(pl.exceptions.ComputeError):
            series = series.dt.convert_time_zone(str(zone))
    return plain(series)
