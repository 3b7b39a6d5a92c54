"""Tables in an Arrow IPC file, also known as Feather, or stream. The size of a column is checked before it is read."""

from collections.abc import Sequence
from itertools import accumulate

import polars as pl

from plotsignal.readers.tables.arrow_layout import Layout, type_id
from plotsignal.readers.tables.spelling import CellType
from plotsignal.readers.tables.table import Hints
from plotsignal.readers.tables.typed_table import TypedTable, reading
from plotsignal.settings import Limits

#: By the ids of Schema.fbs: integer, float, decimal and duration; boolean; date and timestamp; binary, struct and map.
TYPES: dict[int, CellType | None] = {
    **dict.fromkeys((2, 3, 7, 18), "number"),
    6: "boolean",
    **dict.fromkeys((8, 10), "time"),
    **dict.fromkeys((4, 15, 19, 23, 13, 17)),
}


class ArrowTable(TypedTable):
    _form = "Arrow"

    def __init__(self, data: bytes, limits: Limits, hints: Hints) -> None:
        with reading(self._form):
            layout = Layout(data)
            super().__init__(layout.schema.names, limits, hints)
            for size_bytes in accumulate(layout.scan()):
                self.check_inflated(size_bytes)
        self.check_length(layout.rows)
        self._data = data if layout.data == data else bytes(layout.data)
        self._column_bytes = layout.column_bytes
        self._open = pl.read_ipc if layout.is_file else pl.read_ipc_stream
        self._declared = [
            None if position in layout.schema.foreign else TYPES.get(type_id(nodes[0]), "missing")
            for position, nodes in enumerate(layout.schema.nodes)
        ]
        #: For each column, its position among those that polars sees.
        self._seen = list(accumulate((at not in layout.schema.foreign for at in range(len(self.names))), initial=0))

    def _size_bytes(self, position: int) -> int:
        return self._column_bytes[position]

    def _collect(self, positions: Sequence[int], rows: int | None) -> pl.DataFrame:
        return self._open(self._data, columns=[self._seen[position] for position in positions], n_rows=rows)
