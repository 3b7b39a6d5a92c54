"""The formats of tables. A new one is a file with a subclass of `Table`, and a line here."""

from typing import NamedTuple


class TableFormat(NamedTuple):
    #: `module:callable` in this package, called with the content, the limits and the hints. Imported on first use.
    reader: str
    #: The bytes that a file may start with.
    signatures: tuple[bytes, ...] = ()


FORMATS = {
    "json": TableFormat("json_table:json_table"),
    "csv": TableFormat("csv_table:CsvTable"),
    "parquet": TableFormat("parquet_table:ParquetTable", (b"PAR1",)),
    "arrow": TableFormat("arrow_table:ArrowTable", (b"ARROW1", b"\xff\xff\xff\xff")),
    "workbook": TableFormat("workbook_table:workbook_table", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")),
    "frame": TableFormat("frame_table:frame_table"),
}
