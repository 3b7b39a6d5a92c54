"""Tables that are in memory already: those of pandas, polars and Arrow. None of the three is imported to tell."""

from typing import Any

from plotsignal.readers.tables.json_table import ColumnsTable
from plotsignal.readers.tables.table import Hints, Table
from plotsignal.settings import Limits


def is_frame(data: object) -> bool:
    return hasattr(data, "iloc") or hasattr(data, "__arrow_c_stream__")


def frame_table(frame: Any, limits: Limits, hints: Hints) -> Table:
    if not hasattr(frame, "iloc"):
        import polars as pl

        return ColumnsTable(list(pl.DataFrame(frame).to_dict().items()), limits, hints)
    frame = frame.to_frame(frame.name or "y") if frame.ndim == 1 else frame
    # As in pandas' files, the index comes first. Without a name it only counts if it holds dates.
    levels = (frame.index.get_level_values(level) for level in range(frame.index.nlevels))
    index = [(level.name or "index", level) for level in levels if level.name or level.dtype.kind == "M"]
    columns = [*((name, level) for name, level in index if name not in frame.columns), *frame.items()]
    return ColumnsTable([(str(name), column) for name, column in columns], limits, hints)
