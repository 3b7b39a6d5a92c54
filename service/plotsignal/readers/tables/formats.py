"""The formats of tables. A new one is a file with a subclass of `Table`, and a line here."""

from typing import NamedTuple


class TableFormat(NamedTuple):
    #: `module:callable` in this package, called with the content, the limits and the hints. Imported on first use.
    reader: str
    #: The bytes that a file may start with.
    signatures: tuple[bytes, ...] = ()
    #: Whether a small file can hold a large table.
    compressed: bool = False


FORMATS = {
    "json": TableFormat("json_table:json_table"),
    "csv": TableFormat("csv_table:CsvTable"),
    "parquet": TableFormat("arrow_table:ParquetTable", (b"PAR1",), compressed=True),
    "arrow": TableFormat("arrow_table:ArrowTable", (b"ARROW1", b"\xff\xff\xff\xff"), compressed=True),
    "frame": TableFormat("frame_table:frame_table"),
}
