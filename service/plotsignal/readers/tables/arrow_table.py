"""Tables in an Arrow IPC file, also known as Feather, or stream. The size of a column is checked before it is read."""

from collections.abc import Sequence
from itertools import accumulate

import polars as pl

from plotsignal.readers.tables.arrow_layout import Layout
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.readers.tables.typed import UNREAD, plain, reading
from plotsignal.settings import Limits


class ArrowTable(Table):
    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        with reading("Arrow"):
            layout = Layout(data)
            super().__init__(layout.schema.names, limits, hints)
            for size_bytes in accumulate(layout.scan()):
                self.check_inflated(size_bytes)
        self.check_length(layout.rows)
        self._data = data if layout.data == data else bytes(layout.data)
        self._column_bytes = layout.column_bytes
        self._open = pl.read_ipc if layout.is_file else pl.read_ipc_stream
        readable = (position for position in range(len(self.names)) if position not in layout.schema.foreign)
        #: From a column's position to its position among those that polars sees.
        self._seen = {position: seen for seen, position in enumerate(readable)}

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        wanted = [position for position in positions if position in self._seen]
        self.check_inflated(sum(self._column_bytes[position] for position in wanted))
        with reading("Arrow"):
            frame = self._open(self._data, columns=[self._seen[at] for at in wanted]) if wanted else pl.DataFrame()
            if wanted and len(frame) != self.length():
                raise ValueError("a column does not have the rows that the file declares")
            columns = dict(zip(wanted, map(plain, frame), strict=True))
        return [columns.get(position, UNREAD) for position in positions]
