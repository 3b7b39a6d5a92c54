"""Tables in Parquet and Arrow. Their sizes are checked from their metadata, before anything is inflated."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from plotsignal.errors import Unreadable
from plotsignal.readers.tables.arrow_sizes import inflated_size
from plotsignal.readers.tables.spelling import CellType
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.settings import Limits

#: The years 1 to 9999, from 1970.
CALENDAR_DAYS = (-719_162, 2_932_897)
TICKS_A_DAY = {"ms": 864e5, "us": 864e8, "ns": 864e11}
PLAIN_TYPES = (
    *("null", "bool", "int", "uint", "halffloat", "float", "double", "decimal"),
    *("date", "time", "duration", "string", "large_string"),
)
#: Stands for a column of any other type, and is refused if it is used.
UNREAD = pl.Series(dtype=pl.List(pl.Null))


@contextmanager
def reading(form: str) -> Iterator[None]:
    try:
        yield
    # polars panics on types that it lacks, and `arrow_sizes` follows the file's own offsets.
    except (pa.ArrowException, OSError, ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise Unreadable(
            f"invalid_{form.lower()}",
            f"The body starts like {form}, but cannot be read: {str(error)[:200]} "
            "With curl, send it whole with `--data-binary @file`.",
        ) from error


def is_plain(stored: pa.DataType) -> bool:
    """Whether a column of this type could be plotted. Some of the others crash polars."""
    if pa.types.is_dictionary(stored):
        return is_plain(stored.value_type)
    return str(stored).startswith(PLAIN_TYPES)


def to_series(column: pa.ChunkedArray) -> pl.Series:
    if not is_plain(column.type):
        return UNREAD
    column.validate(full=True)
    if pa.types.is_dictionary(column.type) and column.num_chunks:
        # polars keeps the categories of a categorical for the whole process. Gathered strings share their bytes.
        return pl.concat(
            to_series(pa.chunked_array([chunk.dictionary])).gather(pl.Series(chunk.indices)) for chunk in column.chunks
        )
    series = cast(pl.Series, pl.from_arrow(column))
    if series.dtype in (pl.Date, pl.Datetime):
        # Databases write an infinite date as the largest integer, and polars panics on spelling it.
        ticks = 1 if series.dtype == pl.Date else TICKS_A_DAY[cast(pl.Datetime, series.dtype).time_unit]
        return series.set(~(series.to_physical() / ticks).is_between(*CALENDAR_DAYS).fill_null(True), None)
    return series


class TypedTable(Table):
    def __init__(self, schema: pa.Schema, limits: Limits, hints: Hints) -> None:
        super().__init__(schema.names, limits, hints)
        self._schema = schema

    def _sampled_type(self, position: int) -> CellType:
        stored = self._schema.types[position]
        if pa.types.is_integer(stored) or pa.types.is_floating(stored) or pa.types.is_decimal(stored):
            return "number"
        if pa.types.is_date(stored) or pa.types.is_timestamp(stored):
            return "time"
        return "boolean" if pa.types.is_boolean(stored) else "text"


class ParquetTable(TypedTable):
    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        self._data = data
        with reading("Parquet"):
            file = pq.ParquetFile(pa.BufferReader(data))
            super().__init__(file.schema_arrow, limits, hints)
            self._metadata = file.metadata
            self._groups = [file.metadata.row_group(group) for group in range(file.metadata.num_row_groups)]
            self._rows = sum(group.num_rows for group in self._groups)
            self._leaves = {file.schema.column(leaf).path: leaf for leaf in range(file.metadata.num_columns)}
        self.check_length(self._rows)

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        flat = [self.names[position] for position in positions if is_plain(self._schema.types[position])]
        with reading("Parquet"):
            self.check_inflated(sum(map(self._inflated_size, flat)))
            file = pq.ParquetFile(pa.BufferReader(self._data), metadata=self._metadata, read_dictionary=flat)
            columns = file.read(flat, use_threads=False)
            if any(len(column) != self._rows for column in columns.columns):
                raise ValueError("A column does not have the rows that the file declares.")
            return [
                to_series(columns[name]) if name in flat else UNREAD
                for name in (self.names[position] for position in positions)
            ]

    def _inflated_size(self, name: str) -> int:
        leaf = self._leaves[name]
        stored = sum(group.column(leaf).total_uncompressed_size for group in self._groups)
        return max(stored, self._rows * max(8, self._metadata.schema.column(leaf).length))


class ArrowTable(TypedTable):
    """An Arrow IPC file, also known as Feather, or stream."""

    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        self._data = data
        self._open = pa.ipc.open_file if data.startswith(b"ARROW1") else pa.ipc.open_stream
        with reading("Arrow"):
            super().__init__(self._open(data).schema, limits, hints)
            rows, size_bytes = inflated_size(data)
        self.check_length(rows)
        self.check_inflated(size_bytes)

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        with reading("Arrow"):
            options = pa.ipc.IpcReadOptions(use_threads=False, included_fields=list(positions))
            return [to_series(column) for column in self._open(self._data, options=options).read_all().columns]
