"""Tables in Parquet. Only the columns that are asked for are inflated, and their size is checked first."""

import base64
import re
from collections.abc import Sequence
from itertools import accumulate

import polars as pl

from plotsignal.readers.tables.arrow_layout import Schema
from plotsignal.readers.tables.parquet_sizes import Footer
from plotsignal.readers.tables.spelling import CellType
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.readers.tables.typed import UNREAD, declared_type, plain, reading
from plotsignal.settings import Limits

#: The footer's copy of the Arrow schema: its key, the header and length of its value, and the value in base64.
ARROW_SCHEMA = re.compile(rb"ARROW:schema\x18[\x80-\xff]{0,4}[\x00-\x7f]([A-Za-z0-9+/=]++)")
#: Parsed, the footer takes about this many times its bytes.
FOOTER_GROWTH = 16


class ParquetTable(Table):
    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        self.limits = limits
        with reading("Parquet"):
            # A file ends with its footer, the footer's length in 4 bytes, and 4 bytes of magic.
            start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
            if start < 4 or not data.endswith(b"PAR1"):
                raise ValueError("it has no footer")
            self.check_inflated(FOOTER_GROWTH * (len(data) - start))
            self._footer = Footer(data, start)
            self._data = with_known_types(data, start)
            schema = pl.read_parquet_schema(self._data)
        self._stored_names, self._types = list(schema), list(schema.values())
        super().__init__(self._stored_names, limits, hints)
        self.check_length(self._footer.rows)

    def _sampled_type(self, position: int) -> CellType:
        return declared_type(self._types[position])

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        wanted = [at for at in positions if self._types[at] not in (pl.Struct, pl.Map, pl.Binary)]
        with reading("Parquet"):
            for size_bytes in accumulate(self._footer.sizes({self._stored_names[position] for position in wanted})):
                self.check_inflated(size_bytes)
            frame = pl.scan_parquet(self._data, parallel="none").select(pl.nth(wanted)).collect()
            if wanted and len(frame) != self.length():
                raise ValueError("a column does not have the rows that the file declares")
            columns = dict(zip(wanted, map(plain, frame), strict=True))
        return [columns.get(position, UNREAD) for position in positions]


def with_known_types(data: bytes, footer: int) -> bytes:
    """The file, without its Arrow schema if polars would panic on a type there. Parquet's own types then hold."""
    found = ARROW_SCHEMA.search(data, footer)
    if found and Schema.of_message(bytearray(base64.b64decode(found[1]))).has_foreign_types():
        return b"".join((memoryview(data)[: found.start()], b"_", memoryview(data)[found.start() + 1 :]))
    return data
