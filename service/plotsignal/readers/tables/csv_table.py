"""Tables in delimited text. polars parses the rows, and only the columns that are asked for."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

import polars as pl

from plotsignal.arrays import Bools
from plotsignal.errors import Unreadable
from plotsignal.options import DecimalMark
from plotsignal.plot import Notice
from plotsignal.readers.tables.cells import as_floats
from plotsignal.readers.tables.csv_layout import find_layout
from plotsignal.readers.tables.spelling import CellType, decimal_marks, prevailing
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.settings import Limits
from plotsignal.wording import listed

#: The spellings of a missing value that programs write. The others are found on the slower road, through text.
COMMON_MISSING = ["NA", "NULL", "null", "None", "#N/A"]
#: Rows that are too long are looked for this many cells past the header's last.
SPARE_COLUMNS = 2


class CsvTable(Table):
    def __init__(self, text: bytes, limits: Limits, hints: Hints) -> None:
        if b"\n" not in text[: 2**16]:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._layout = layout = find_layout(text, hints.known_names, limits)
        super().__init__(layout.names, limits, hints)
        if layout.footer:
            self.warnings = (Notice("footer_skipped", f"Not read as data, below the table: {listed(layout.footer)}."),)
        self._first_line = text.count(b"\n", 0, layout.start) + 1
        # The leading line is skipped. Without it polars would inflate rows that happen to start like zlib's `x^`.
        rows = b"".join((b"\n", memoryview(text)[layout.start : layout.end], b"\n"))
        separator = layout.separator.encode()
        if separator == b" " and re.search(rb"  |\n | \r?\n", rows):
            rows = re.sub(rb"(?m)^ +| +(?=[ \r\n])", b"", rows)
        if b'"' in rows and separator != b" " and separator + b' "' in rows:
            rows = rows.replace(separator + b' "', separator + b'"')
        self._rows = rows
        # Where no cell opens with a quote, a quote is a mere character, as in 5" nails.
        self._quoted = b'"' in rows and (separator + b'"' in rows or b'\n"' in rows)

    def place(self, row: int) -> str:
        return f"row {row + 1} (line {row + self._first_line})"

    def usual_decimal(self) -> DecimalMark | None:
        return self._usual_decimal

    @cached_property
    def _usual_decimal(self) -> DecimalMark | None:
        cells = (cell for row in self._layout.sample for cell in row.cells)
        if self._layout.separator == "," and not self._quoted:
            return "point"
        if len(marks := decimal_marks(cells)) == 1:
            return marks.pop()
        return "comma" if self._layout.separator == ";" and not marks else None

    def blank_rows(self) -> Bools:
        return self._blank_rows

    @cached_property
    def _blank_rows(self) -> Bools:
        blank = pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == "")
        return self._collect(self._scan(()).select(blank)).to_series().to_numpy()

    def _sampled_type(self, position: int) -> CellType:
        return prevailing(row.types[position] for row in self._layout.sample if position < len(row.cells))

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        numeric = [position for position in positions if self._sampled_type(position) == "number"]
        cells: dict[int, Stored] = {}
        # With `decimal_comma` polars still reads 1.234 as a decimal, though there the point groups thousands.
        if numeric and not (self._decimal_comma and b"." in self._rows):
            # As text, the cell at fault is either understood or named.
            with suppress(Unreadable):
                cells.update(zip(numeric, map(as_floats, self._select(numeric, numeric)), strict=True))
        # Text takes a pass of its own, in which `NA` is a word like any other.
        if rest := [position for position in positions if position not in cells]:
            cells.update(zip(rest, self._select(rest, ()), strict=True))
        return [cells[position] for position in positions]

    def _read_exactly(self, position: int) -> pl.Series:
        return self._select([position], ())[0]

    @property
    def _decimal_comma(self) -> bool:
        return (self.decimal or self.usual_decimal()) == "comma"

    def _select(self, positions: Sequence[int], numeric: Collection[int]) -> list[pl.Series]:
        spare = range(len(self.names), len(self.names) + SPARE_COLUMNS)
        columns = self._collect(self._scan(numeric).select(*map(str, [*positions, *spare]))).get_columns()
        self.check_length(len(columns[0]))
        if filled := [cells for cells in columns[len(positions) :] if cells.null_count() < len(cells)]:
            row = min(cells.is_not_null().arg_true()[0] for cells in filled)
            raise Unreadable(
                "ragged_rows",
                f"There are more cells in {self.place(row)} than the {len(self.names)} "
                f"columns, {listed(self.names)}. Put quotes around values that hold {self._layout.separator!r}, "
                "such as decimal commas, or add the missing name to the header.",
            )
        return columns[: len(positions)]

    def _scan(self, numeric: Collection[int]) -> pl.LazyFrame:
        numeric = set(numeric)
        positions = range(len(self.names) + SPARE_COLUMNS)
        return pl.scan_csv(
            self._rows,
            has_header=False,
            skip_lines=1,
            separator=self._layout.separator,
            quote_char='"' if self._quoted else None,
            schema={str(position): pl.Float64 if position in numeric else pl.String for position in positions},
            null_values=COMMON_MISSING if numeric else None,
            decimal_comma=self._decimal_comma,
            n_rows=self.limits.max_points + 1,
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
        )

    @staticmethod
    def _collect(query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect(engine="streaming")
        except pl.exceptions.PolarsError as error:
            raise Unreadable(
                "invalid_csv",
                "The rows cannot be told apart, most likely for a quote that is never closed, or one inside a value "
                f"that is not doubled. The parser says: {str(error).splitlines()[0][:200]}",
            ) from error
