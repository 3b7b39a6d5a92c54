"""Tables in Parquet. Only the columns that are asked for are inflated, and their size is checked first."""

import base64
import re
from collections.abc import Sequence

import polars as pl

from plotsignal.readers.tables.arrow_layout import Schema
from plotsignal.readers.tables.parquet_sizes import Footer
from plotsignal.readers.tables.table import Hints
from plotsignal.readers.tables.typed import declared_type
from plotsignal.readers.tables.typed_table import TypedTable, reading
from plotsignal.settings import Limits

#: The footer's copy of the Arrow schema: its key, the header and length of its value, and the value in base64.
ARROW_SCHEMA = re.compile(rb"ARROW:schema\x18[\x80-\xff]{0,4}[\x00-\x7f]([A-Za-z0-9+/=]++)")
#: Parsed, the footer takes about this many times its bytes.
FOOTER_GROWTH = 16
UNPLOTTED = (pl.Struct, pl.Map, pl.Binary)


class ParquetTable(TypedTable):
    _form = "Parquet"

    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        self.limits = limits
        with reading(self._form):
            # A file ends with its footer, the footer's length in 4 bytes, and 4 bytes of magic.
            start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
            if start < 4 or not data.endswith(b"PAR1"):
                raise ValueError("it has no footer")
            self.check_inflated(FOOTER_GROWTH * (len(data) - start))
            self._footer = Footer(data, start)
            self._data = with_known_types(data, start)
            schema = pl.read_parquet_schema(self._data)
        self._stored_names = list(schema)
        self._declared = [None if dtype in UNPLOTTED else declared_type(dtype) for dtype in schema.values()]
        super().__init__(self._stored_names, limits, hints)
        self.check_length(self._footer.rows)

    def _size_bytes(self, position: int) -> int:
        size_bytes = 0
        for page_bytes in self._footer.sizes(self._stored_names[position]):
            if (size_bytes := size_bytes + page_bytes) > self.limits.max_body_bytes:
                break
        return size_bytes

    def _collect(self, positions: Sequence[int], rows: int | None) -> pl.DataFrame:
        return pl.scan_parquet(self._data, n_rows=rows, parallel="none").select(pl.nth(positions)).collect()


def with_known_types(data: bytes, footer: int) -> bytes:
    """The file, without its Arrow schema if polars would panic on a type there. Parquet's own types then hold."""
    found = ARROW_SCHEMA.search(data, footer)
    if found and Schema.of_message(bytearray(base64.b64decode(found[1]))).has_foreign_types():
        return b"".join((memoryview(data)[: found.start()], b"_", memoryview(data)[found.start() + 1 :]))
    return data
