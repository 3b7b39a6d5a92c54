"""The frames of pandas, polars and Arrow. They are told by their attributes, so that none has to be imported."""

from typing import Any

from plotsignal.readers.tables.columns_table import ColumnsTable
from plotsignal.readers.tables.table import Hints, Table
from plotsignal.settings import Limits


def is_frame(data: object) -> bool:
    return any(hasattr(data, name) for name in ("iloc", "column_names", "collect_schema", "__arrow_c_stream__"))


def frame_table(frame: Any, limits: Limits, hints: Hints) -> Table:
    if hasattr(frame, "iloc"):
        columns = pandas_columns(frame.to_frame(frame.name or "y") if frame.ndim == 1 else frame)
    elif hasattr(frame, "column_names"):
        columns = list(zip(frame.column_names, frame.columns, strict=True))
    elif hasattr(frame, "__array__") and not hasattr(frame, "columns"):
        columns = [(getattr(frame, "name", None) or "y", frame)]
    else:
        import polars as pl

        frame = frame.collect() if isinstance(frame, pl.LazyFrame) else pl.DataFrame(frame)
        columns = [(column.name, column) for column in frame]
    return ColumnsTable(columns, limits, hints)


def pandas_columns(frame: Any) -> list[tuple[object, Any]]:
    """As in pandas' files, the index comes first. Without a name it counts only if it holds dates."""
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    index = [level for level in levels if level.name is not None or hasattr(level, "year")]
    return [*((level.name or "", level) for level in index if level.name not in frame.columns), *frame.items()]
