"""The size of a Parquet file's columns once inflated, which polars does not tell without inflating them.

The metadata are in Thrift's compact protocol. The numbers are the ids of fields in the format's parquet.thrift.
"""

from collections.abc import Iterator
from typing import Any

FILE_ROW_GROUPS = 4
GROUP_COLUMNS, GROUP_ROWS = 1, 3
CHUNK_METADATA = 3
COLUMN_PATH, COLUMN_STORED_BYTES, COLUMN_DATA_OFFSET, COLUMN_DICTIONARY_OFFSET = 3, 7, 9, 11
PAGE_INFLATED_BYTES, PAGE_STORED_BYTES = 2, 3
#: The headers of a data page, a dictionary page and a data page of version 2, and their number of values.
PAGE_HEADERS, PAGE_VALUES = (5, 7, 8), 1
#: A page counts for at least this much, since reading its header takes as long as inflating so many bytes.
MIN_PAGE_BYTES = 512


class Thrift:
    """Reads a struct as a dict from the ids of its fields to their values."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data, self.position = data, position

    def struct(self) -> dict[int, Any]:
        fields, field = {}, 0
        while header := self._byte():
            field = field + (header >> 4) if header >> 4 else self._value(4)
            # The type of a boolean field is its value.
            fields[field] = header & 15 == 1 if header & 15 < 3 else self._value(header & 15)
        return fields

    def _value(self, kind: int) -> Any:
        if kind in (4, 5, 6):  # Integers, in zigzag encoding.
            number = self._varint()
            return (number >> 1) ^ -(number & 1)
        if kind in (1, 2, 3, 7, 8):  # A boolean, a byte, a double or a string.
            size = self._varint() if kind == 8 else 8 if kind == 7 else 1
            self.position += size
            return self.data[self.position - size : self.position]
        if kind in (9, 10):  # A list or a set.
            header = self._byte()
            size = self._varint() if header >> 4 == 15 else header >> 4
            if size <= len(self.data) - self.position:
                return [self._value(header & 15) for _ in range(size)]
        if kind == 12:
            return self.struct()
        raise ValueError("its metadata cannot be read")

    def _byte(self) -> int:
        self.position += 1
        return self.data[self.position - 1]

    def _varint(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            number |= ((byte := self._byte()) & 127) << shift
            if byte < 128:
                break
        return number


class Footer:
    def __init__(self, data: bytes, start: int) -> None:
        self._data = data
        groups = Thrift(data[start:], 0).struct()[FILE_ROW_GROUPS]
        self.rows = sum(counted(group[GROUP_ROWS]) for group in groups)
        #: For each column, where its chunks start and end.
        self._chunks: dict[str, list[tuple[int, int]]] = {}
        for column in (chunk[CHUNK_METADATA] for group in groups for chunk in group[GROUP_COLUMNS]):
            first = column.get(COLUMN_DICTIONARY_OFFSET) or column[COLUMN_DATA_OFFSET]
            chunks = self._chunks.setdefault(str(column[COLUMN_PATH][0], "utf-8"), [])
            chunks.append((first, first + column[COLUMN_STORED_BYTES]))

    def sizes(self, name: str) -> Iterator[int]:
        """The bytes that each page of the column takes once read, by its own header, which the decoder goes by."""
        for start, end in self._chunks[name] if self.rows else ():
            yield from self._pages(start, end)

    def _pages(self, start: int, end: int) -> Iterator[int]:
        reader = Thrift(self._data, start)
        while reader.position < end:
            page = reader.struct()
            reader.position += counted(page[PAGE_STORED_BYTES])
            values = sum(counted(page[header][PAGE_VALUES]) for header in PAGE_HEADERS if header in page)
            yield max(counted(page[PAGE_INFLATED_BYTES]), 8 * values, MIN_PAGE_BYTES)


def counted(number: int) -> int:
    """polars takes a negative count for a huge one, and aborts the process when it cannot have the memory."""
    if number < 0:
        raise ValueError("its metadata hold a negative count")
    return number
