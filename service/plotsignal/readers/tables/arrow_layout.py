"""The metadata of Arrow IPC data: the size of each column once inflated, and the types that polars cannot read.

polars tells neither without reading the data. The numbers are from the format's Schema.fbs, Message.fbs and File.fbs.
"""

import re
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from flatbuffers.table import Table as Flatbuffer

# The places of fields in their tables.
MESSAGE_TYPE, MESSAGE_HEADER, MESSAGE_BODY_BYTES = 1, 2, 3
FOOTER_SCHEMA, FOOTER_DICTIONARIES, FOOTER_BATCHES = 1, 2, 3
SCHEMA_FIELDS = 1
FIELD_NAME, FIELD_TYPE_ID, FIELD_TYPE, FIELD_DICTIONARY, FIELD_CHILDREN = 0, 2, 3, 4, 5
TIMESTAMP_ZONE, UNION_MODE, DECIMAL_BITS = 1, 0, 2
DICTIONARY_DATA = 1
BATCH_ROWS, BATCH_NODES, BATCH_BUFFERS, BATCH_COMPRESSION, BATCH_VIEW_BUFFERS = 0, 1, 2, 3, 4

# The ids of messages and of types.
DICTIONARY_BATCH, RECORD_BATCH = 2, 3
DECIMAL, TIMESTAMP, INTERVAL, UNION, RUN_END, LIST_VIEWS, VIEWS = 7, 10, 11, 14, 22, (25, 26), (23, 24)
#: The buffers of the types that do not have two: null, struct, union, fixed list, then binary, text and list views.
BUFFERS = {1: 0, RUN_END: 0, 13: 1, UNION: 1, 16: 1} | dict.fromkeys((4, 5, 19, 20, *LIST_VIEWS), 3)
#: A batch counts for at least this much, since reading its metadata takes as long as inflating so many bytes.
MIN_BATCH_BYTES = 2048


@dataclass(frozen=True)
class Entry:
    """A table of a flatbuffer. It is edited in place."""

    table: Flatbuffer

    @classmethod
    def root(cls, data: bytearray, start: int) -> "Entry":
        return cls(Flatbuffer(data, start + struct.unpack_from("<I", data, start)[0]))

    def offset(self, field: int) -> int:
        """The field's offset in its table, or 0 if it is absent."""
        return self.table.Offset(4 + 2 * field)

    def number(self, field: int, layout: str) -> int:
        offset = self.offset(field)
        return struct.unpack_from(layout, self.table.Bytes, self.table.Pos + offset)[0] if offset else 0

    def child(self, field: int) -> "Entry":
        return Entry.root(self.table.Bytes, self.table.Pos + self.offset(field))

    def items(self, field: int, size_bytes: int) -> range:
        """Where each item of a vector starts."""
        if not (offset := self.offset(field)):
            return range(0)
        start = self.table.Vector(offset)
        if (end := start + size_bytes * self.table.VectorLen(offset)) > len(self.table.Bytes):
            raise ValueError("its metadata cannot be read")
        return range(start, end, size_bytes)

    def structs(self, field: int, layout: str) -> list[tuple[int, ...]]:
        return [struct.unpack_from(layout, self.table.Bytes, at) for at in self.items(field, struct.calcsize(layout))]

    def text(self, field: int) -> str:
        items = self.items(field, 1)
        return self.table.Bytes[items.start : items.stop].decode()

    def shorten(self, field: int, layout: str, items: Sequence[tuple[int, ...]]) -> None:
        """Put fewer items in a vector's place."""
        if offset := self.offset(field):
            start = self.table.Vector(offset) - 4
            packed = struct.pack("<I", len(items)) + b"".join(struct.pack(layout, *item) for item in items)
            self.table.Bytes[start : start + len(packed)] = packed


class Schema:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._fields = children(entry, SCHEMA_FIELDS)
        self.names = [field.text(FIELD_NAME) for field in self._fields]
        budget = iter(range(len(entry.table.Bytes) // 8))
        #: For each column its nodes: its own field and those inside it, in the order in which a batch lists them.
        self.nodes = [list(nodes(field, budget)) for field in self._fields]
        #: The positions of the columns whose types polars lacks.
        self.foreign = {position for position, column in enumerate(self.nodes) if any(map(is_foreign, column))}

    @classmethod
    def of_message(cls, data: bytearray) -> "Schema":
        return cls(message_at(data, 0)[0].child(MESSAGE_HEADER))

    def has_foreign_types(self) -> bool:
        return bool(self.foreign or self._offset_zones())

    def adapt(self) -> None:
        """Leave the foreign columns out, and write a zone such as +05:30 as UTC, in which the moments are stored."""
        for timestamp in self._offset_zones():
            timestamp.shorten(TIMESTAMP_ZONE, "B", [(byte,) for byte in b"UTC"])
            timestamp.table.Bytes[timestamp.items(TIMESTAMP_ZONE, 1).stop] = 0
        kept = [field for position, field in enumerate(self._fields) if position not in self.foreign]
        slots = self._entry.items(SCHEMA_FIELDS, 4)
        self._entry.shorten(
            SCHEMA_FIELDS, "<I", [(field.table.Pos - at,) for field, at in zip(kept, slots, strict=False)]
        )

    def _offset_zones(self) -> list[Entry]:
        fields = (field for column in self.nodes for field in column if type_id(field) == TIMESTAMP)
        types = (field.child(FIELD_TYPE) for field in fields)
        return [entry for entry in types if re.match(r"(UTC|GMT)?[-+]\d\d", entry.text(TIMESTAMP_ZONE))]


class Layout:
    """Arrow data, edited so that polars can read them. `scan` has to be run through first."""

    def __init__(self, data: bytes) -> None:
        self.data = bytearray(data)
        self.is_file = data.startswith(b"ARROW1")
        if self.is_file:
            # A file ends with its footer, the footer's length in 4 bytes, and 6 bytes of magic.
            self._footer = Entry.root(self.data, len(data) - 10 - int.from_bytes(data[-10:-6], "little"))
        self.schema = Schema(self._footer.child(FOOTER_SCHEMA)) if self.is_file else Schema.of_message(self.data)
        self.rows = 0
        self.column_bytes = [0] * len(self.schema.names)

    def scan(self) -> Iterator[int]:
        """Count the rows and the columns' bytes. Yields the bytes that reading any column costs, message by message."""
        self.schema.adapt()
        for message, body in self._messages():
            kind, header = message.number(MESSAGE_TYPE, "B"), message.child(MESSAGE_HEADER)
            if kind == RECORD_BATCH:
                self._scan_batch(header, body)
            inflated = sum(self._buffer_bytes(header.child(DICTIONARY_DATA), body)) if kind == DICTIONARY_BATCH else 0
            yield max(inflated, MIN_BATCH_BYTES, 64 * len(self.column_bytes))

    def _scan_batch(self, batch: Entry, body: int) -> None:
        self.rows += batch.number(BATCH_ROWS, "<Q")
        vectors = {BATCH_NODES: "<QQ", BATCH_BUFFERS: "<QQ", BATCH_VIEW_BUFFERS: "<Q"}
        old = {field: batch.structs(field, layout) for field, layout in vectors.items()}
        columns, views = self.schema.nodes, (count for (count,) in old[BATCH_VIEW_BUFFERS])
        spans = {
            BATCH_NODES: slices([len(column) for column in columns]),
            BATCH_BUFFERS: slices([sum(buffer_count(node, views) for node in column) for column in columns]),
            BATCH_VIEW_BUFFERS: slices([sum(map(is_view, column)) for column in columns]),
        }
        sizes = self._buffer_bytes(batch, body)
        for position, (own_nodes, buffers) in enumerate(zip(spans[BATCH_NODES], spans[BATCH_BUFFERS], strict=True)):
            values = sum(length for length, _ in old[BATCH_NODES][own_nodes])
            self.column_bytes[position] += max(sum(sizes[buffers]), 8 * values)
        for field, layout in vectors.items() if self.schema.foreign else ():
            kept = (span for position, span in enumerate(spans[field]) if position not in self.schema.foreign)
            batch.shorten(field, layout, [item for span in kept for item in old[field][span]])

    def _buffer_bytes(self, batch: Entry, body: int) -> list[int]:
        """A compressed buffer opens with its inflated length, or with -1 if it was left as it was."""
        compressed = batch.offset(BATCH_COMPRESSION)
        return [
            max(length, struct.unpack_from("<q", self.data, body + offset)[0] if compressed and length else 0)
            for offset, length in batch.structs(BATCH_BUFFERS, "<QQ")
        ]

    def _messages(self) -> Iterator[tuple[Entry, int]]:
        if self.is_file:
            for field in (FOOTER_DICTIONARIES, FOOTER_BATCHES):
                yield from (message_at(self.data, offset) for offset, _, _ in self._footer.structs(field, "<QQQ"))
            return
        start = 0
        # A stream ends with a message of length 0, or just ends.
        while any(self.data[start + 4 : start + 8]):
            message, body = message_at(self.data, start)
            yield message, body
            start = body + message.number(MESSAGE_BODY_BYTES, "<Q")


def message_at(data: bytearray, start: int) -> tuple[Entry, int]:
    """The message's metadata, and where its body starts. Old writers left out the four bytes in front."""
    start += 4 * data.startswith(b"\xff\xff\xff\xff", start)
    message, body = Entry.root(data, start + 4), start + 4 + struct.unpack_from("<I", data, start)[0]
    if body + message.number(MESSAGE_BODY_BYTES, "<Q") > len(data):
        raise ValueError("a batch is longer than the data")
    return message, body


def children(entry: Entry, field: int) -> list[Entry]:
    return [Entry.root(entry.table.Bytes, at) for at in entry.items(field, 4)]


def nodes(field: Entry, budget: Iterator[int]) -> Iterator[Entry]:
    """`budget` runs out where damaged fields contain one another."""
    if next(budget, None) is None:
        raise ValueError("its schema cannot be read")
    yield field
    for child in () if field.offset(FIELD_DICTIONARY) else children(field, FIELD_CHILDREN):
        yield from nodes(child, budget)


def type_id(field: Entry) -> int:
    return field.number(FIELD_TYPE_ID, "B")


def is_foreign(field: Entry) -> bool:
    wide = type_id(field) == DECIMAL and field.child(FIELD_TYPE).number(DECIMAL_BITS, "<i") > 128
    return wide or type_id(field) in (INTERVAL, UNION, RUN_END, *LIST_VIEWS)


def is_view(field: Entry) -> bool:
    return type_id(field) in VIEWS and not field.offset(FIELD_DICTIONARY)


def buffer_count(field: Entry, view_buffers: Iterator[int]) -> int:
    if field.offset(FIELD_DICTIONARY):
        return 2
    dense = type_id(field) == UNION and field.child(FIELD_TYPE).number(UNION_MODE, "<h") == 1
    return BUFFERS.get(type_id(field), 2) + dense + (next(view_buffers, 0) if is_view(field) else 0)


def slices(lengths: list[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
