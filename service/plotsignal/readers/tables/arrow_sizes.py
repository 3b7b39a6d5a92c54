"""The size of Arrow IPC data once inflated, which no library call tells without inflating them.

The numbers are the places of fields in the format's Message.fbs and File.fbs.
"""

import struct
from collections.abc import Iterator

import pyarrow as pa
from flatbuffers.table import Table as Flatbuffer

MESSAGE_HEADER = 2
DICTIONARY_DATA = 1
BATCH_LENGTH, BATCH_BUFFERS, BATCH_COMPRESSION = 0, 2, 3
FOOTER_DICTIONARIES, FOOTER_BATCHES = 2, 3


def inflated_size(data: bytes) -> tuple[int, int]:
    """The rows, and the bytes of all buffers."""
    rows = size_bytes = 0
    try:
        for message in messages(data):
            if message.type not in ("record batch", "dictionary"):
                continue
            batch = child(root(message.metadata.to_pybytes()), MESSAGE_HEADER)
            if message.type == "dictionary":
                batch = child(batch, DICTIONARY_DATA)
            elif place := locate(batch, BATCH_LENGTH):
                rows += struct.unpack_from("<Q", batch.Bytes, batch.Pos + place)[0]
            compressed = locate(batch, BATCH_COMPRESSION)
            for offset, length in structs(batch, BATCH_BUFFERS, "<QQ"):
                # A compressed buffer opens with its inflated length, or with -1 if it was left as it was.
                inflated = struct.unpack_from("<q", message.body, offset)[0] if compressed and length else 0
                size_bytes += max(length, inflated)
    except (struct.error, TypeError, OverflowError, EOFError) as error:
        raise ValueError("its metadata are damaged.") from error
    return rows, size_bytes


def messages(data: bytes) -> Iterator[pa.Message]:
    if not data.startswith(b"ARROW1"):
        yield from pa.ipc.MessageReader.open_stream(data)
        return
    # A file ends with its footer, the footer's length in 4 bytes, and 6 bytes of magic.
    footer = root(data[-10 - int.from_bytes(data[-10:-6], "little") : -10])
    for field in (FOOTER_DICTIONARIES, FOOTER_BATCHES):
        for offset, _, _ in structs(footer, field, "<QQQ"):
            yield pa.ipc.read_message(pa.py_buffer(data)[offset:])


def root(data: bytes) -> Flatbuffer:
    return Flatbuffer(data, int.from_bytes(data[:4], "little"))


def locate(table: Flatbuffer, field: int) -> int:
    """The field's offset in its table, or 0 if it is absent."""
    return table.Offset(4 + 2 * field)


def child(table: Flatbuffer, field: int) -> Flatbuffer:
    return Flatbuffer(table.Bytes, table.Indirect(table.Pos + locate(table, field)))


def structs(table: Flatbuffer, field: int, layout: str) -> Iterator[tuple[int, ...]]:
    if not (place := locate(table, field)):
        return iter(())
    start = table.Vector(place)
    return struct.iter_unpack(layout, table.Bytes[start : start + table.VectorLen(place) * struct.calcsize(layout)])
