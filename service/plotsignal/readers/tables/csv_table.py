"""Tables in delimited text. Only the columns that are asked for are parsed.

Every line that is not empty is the header, a row of the table, or counted in a warning.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from plotsignal import cost
from plotsignal.errors import InputError, Unreadable
from plotsignal.options import DecimalMark
from plotsignal.plot import Notice
from plotsignal.readers.tables import csv_totals
from plotsignal.readers.tables.counting import count
from plotsignal.readers.tables.csv_layout import SEPARATORS, find_layout
from plotsignal.readers.tables.csv_quotes import repair_quotes
from plotsignal.readers.tables.csv_rows import Row, column_type, first_lines, split_rows
from plotsignal.readers.tables.names import is_row_names
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, CellType, decimal_marks
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.settings import Limits
from plotsignal.wording import listed

if TYPE_CHECKING:
    import polars as pl

#: The spellings of a missing value that programs write. The others are found on the slower road, through text.
COMMON_MISSING = ["NA", "NULL", "null", "None", "#N/A"]
#: Rows that are too long are looked for this many cells past the header's last.
SPARE_COLUMNS = 2
#: Up to this size, splitting the text in Python is quicker than starting polars.
SMALL_BYTES = 2**16
#: So many columns of numbers are added up, to tell a row of totals.
MAX_SUMMED_COLUMNS = 12

FLOATS = msgspec.json.Decoder(list[float])


class CsvTable(Table):
    def __init__(self, text: bytes, limits: Limits, hints: Hints, separator: str | None = None) -> None:
        if b"\n" not in text[: 2**16]:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        layout = find_layout(text, hints.known_names, limits, separator or SEPARATORS)
        super().__init__(layout.names, limits, hints)
        self._shape, self._first_rows = layout.shape, layout.sample
        self._separator = layout.shape.separator.encode()
        self._first_line = text.count(b"\n", 0, layout.start) + 1
        rows = memoryview(text)[layout.start : len(text) - text.endswith(b"\n")]
        #: The lines of data, each after a line break. A skipped one is left empty, so the rest keep their numbers.
        self._lines = self._tidy(b"".join((b"\n", rows, b"\n")))
        #: The same without the empty lines, once they have been looked for.
        self._rows: bytes | None = None

        # Far too many rows are refused before anything is spent on them.
        too_many = 2 * limits.max_points + csv_totals.MAX_FOOTER_LINES
        if len(self._lines) > too_many and count(self._lines, "\n") > too_many and self._start_of(too_many):
            self.check_length(too_many)

        skipped = layout.skipped
        if re.search(rb"[A-Za-z]", layout.header) and (
            repeats := self._lines.count(header := b"\n%b\n" % layout.header)
        ):
            self._lines = self._lines.replace(header, b"\n\n")
            skipped += [layout.header.decode().strip()] * repeats
        footer, last = csv_totals.find_footer(self._lines, self._shape)
        if footer:
            self._lines = self._lines[: footer[0].start]
            skipped += self._skip_subtotals(footer)
        if last and last.start > 1:
            footer = self._skip_total(last, -1) + footer
            first = Row(self._lines[1 : self._lines.index(b"\n", 1)], self._shape.separator, 1)
            skipped += [row.line for row in self._skip_total(first, 0)]
        self._warn("lines_skipped", "above or among the rows", skipped)
        self._warn("footer_skipped", "below the table", [row.line for row in footer])

    def place(self, row: int) -> str:
        line = self._first_line + self._lines.count(b"\n", 0, self._start_of(row))
        return f"row {row + 1} (line {line})"

    def usual_decimal(self) -> DecimalMark | None:
        return self._usual_decimal

    def _tidy(self, lines: bytes) -> bytes:
        """The lines with one separator between cells, and with regular quotes."""
        if self._separator == b" ":
            while b"  " in lines:
                lines = lines.replace(b"  ", b" ")
            lines = lines.replace(b"\n ", b"\n").replace(b" \r", b"\r").replace(b" \n", b"\n")
        elif b'"' in lines:
            lines = lines.replace(self._separator + b' "', self._separator + b'"')
        # Where no cell opens with a quote, a quote is a mere character, as in 5" nails.
        self._quoted = b'"' in lines and (self._separator + b'"' in lines or b'\n"' in lines)
        if not self._quoted:
            return lines
        lines, strays = repair_quotes(lines, self._shape, self._first_line)
        if strays:
            detail = (
                f"The quote in line {strays[0]} opens a value that would run on over other rows. "
                f"It was read as a mere character, as were {len(strays) - 1:,} more like it."
            )
            self.warnings += (Notice("stray_quotes", detail),)
        return lines

    def _start_of(self, row: int) -> int:
        """Where the line break before this row is, or 0 if there are not so many."""
        filled = re.compile(rb'\n(?=[ \t\r"%b]*+[^\n])' % re.escape(self._separator))
        return next((line.start() for line in islice(filled.finditer(self._lines), row, None)), 0)

    def _skip_subtotals(self, footer: list[Row]) -> list[str]:
        """Where groups have subtotals, that of the last group is in the footer."""
        subtotal = csv_totals.subtotals(self._shape)
        if not any(subtotal.match(f"\n{row.line}".encode()) for row in footer):
            return []
        lines = [line[1].decode().strip() for line in islice(subtotal.finditer(self._lines), self.limits.max_points)]
        self._lines = subtotal.sub(b"\n", self._lines, self.limits.max_points)
        return lines

    def _skip_total(self, row: Row, index: int) -> list[Row]:
        """Skip the first or the last row, which `index` says, if it is a total by its label or by its values."""
        others = self._first_rows[1:4]
        is_total = csv_totals.is_uncalculated(row, others) if index else csv_totals.is_summary(self._lines, row)
        if not is_total and not self._adds_up(row, index, others):
            return []
        before, _, after = (self._lines.rpartition if index else self._lines.partition)(row.line.encode())
        self._lines, self._rows, self._length, self._cells = before + after, None, None, {}
        return [row]

    def _adds_up(self, row: Row, index: int, others: list[Row]) -> bool:
        summed, rows = self._numeric[:MAX_SUMMED_COLUMNS], len(self._lines) // (len(row.line) + 1)
        if large := csv_totals.standing_out(row, others, summed, rows, "," if self._decimal_comma else "."):
            # What is wrong with a column is said if it is used.
            with suppress(InputError):
                self._load(summed if len(self._lines) <= SMALL_BYTES else large)
                if any(csv_totals.is_far_sum(self._numbers_at(position), index) for position in large):
                    self._load(summed := [at for at in summed if not is_row_names(self.names[at])])
                    return csv_totals.is_summary_of(list(map(self._numbers_at, summed)), index)
        return False

    def _warn(self, code: str, where: str, lines: list[str]) -> None:
        if lines:
            subject = f"{len(lines):,} lines {where} were" if len(lines) > 1 else f"1 line {where} was"
            more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
            self.warnings += (Notice(code, f"{subject} not read as data: {listed(lines[:5])}{more}."),)

    @cached_property
    def _numeric(self) -> list[int]:
        return [position for position in self._shape.values if column_type(self._first_rows, position) == "number"]

    @cached_property
    def _usual_decimal(self) -> DecimalMark | None:
        if self._separator == b"," and not self._quoted:
            return "point"
        # The first few rows settle it for most files.
        if len(marks := decimal_marks(cell for row in self._first_rows for cell in row.cells)) == 1:
            return marks.pop()
        sample = split_rows(first_lines(self._lines, 0, SAMPLE_ROWS), self._shape.separator)
        if len(marks := decimal_marks(cell for row in sample for cell in row.cells)) == 1:
            return marks.pop()
        return "comma" if self._separator == b";" and not marks else None

    @property
    def _decimal_comma(self) -> bool:
        return (self.decimal or self.usual_decimal()) == "comma"

    def _sampled_type(self, position: int) -> CellType:
        return column_type(self._first_rows, position)

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        numeric = sorted(set(positions).intersection(self._numeric))
        cells: dict[int, Stored] = {}
        # With `decimal_comma` polars still reads 1.234 as a decimal, though there the point groups thousands.
        if numeric and not (self._decimal_comma and b"." in self._lines):
            # As text, the cell at fault is either understood or named.
            with suppress(Unreadable):
                columns = self._split(numeric) or [
                    column.to_numpy(writable=True) for column in self._select(numeric, numeric)
                ]
                cells.update(zip(numeric, columns, strict=True))
        # Text takes a pass of its own, in which `NA` is a word like any other.
        if rest := [position for position in positions if position not in cells]:
            cells.update(zip(rest, self._select(rest, ()), strict=True))
        return [cells[position] for position in positions]

    def _read_exactly(self, position: int) -> "pl.Series":
        return self._select([position], ())[0]

    def _split(self, positions: Sequence[int]) -> list[Stored] | None:
        """Columns of plain numbers from a small table whose rows all have every cell, or else None."""
        if len(self._lines) > SMALL_BYTES:
            return None
        separator, width, lines = self._separator, len(self.names), self._lines[1:]
        marks = lines.translate(None, other_bytes(separator)).replace(b'""', b"")
        rows = len(marks) // width
        if marks != (separator * (width - 1) + b"\n") * rows:
            return None
        lines = lines.replace(b",", b".") if self._decimal_comma and separator != b"," else lines
        cells = lines.replace(b"\n", separator).split(separator)
        try:
            columns = [FLOATS.decode(b"[%b]" % b",".join(cells[position:-1:width])) for position in positions]
        except msgspec.DecodeError:
            return None
        if any(len(column) != rows for column in columns):
            return None
        self.check_length(rows)
        return [np.fromiter(column, np.float64, rows) for column in columns]

    def _select(self, positions: Sequence[int], numeric: Collection[int]) -> "list[pl.Series]":
        columns = self._parse(positions, numeric)
        first = columns[0] if numeric else columns[0].str.strip_chars().replace("", None)
        # Searching for empty lines takes as long as parsing, and there are none unless a value is missing.
        if self._rows is None and first.null_count():
            empty = re.compile(rb'\n[ \t\r\n"%b]*(?=\n)' % re.escape(self._separator))
            self._rows = empty.sub(b"", self._lines)
            if len(self._rows) < len(self._lines):
                columns = self._parse(positions, numeric)
        self.check_length(len(columns[0]))
        if (too_long := columns.pop()).any():
            row = too_long.arg_true()[0]
            raise Unreadable(
                "ragged_rows",
                f"There are more cells in {self.place(row)} than the {len(self.names)} "
                f"columns, {listed(self.names)}. Put quotes around values that hold {self._shape.separator!r}, "
                "such as decimal commas, or add the missing name to the header.",
            )
        return columns

    def _parse(self, positions: Sequence[int], numeric: Collection[int]) -> "list[pl.Series]":
        """These columns, and then whether each row has more cells than the header."""
        import polars as pl

        text, width, floats = self._rows or self._lines, len(self.names), set(numeric)
        if len(positions) > SPARE_COLUMNS:
            # A cell that is there takes a byte of text. Under a wide header, short rows leave many that are not.
            cells = len(positions) * min(count(text, "\n"), self.limits.max_points)
            self.check_inflated(16 * (cells - len(text)))
            cost.expect(size_bytes=8 * cells)
        spare = [str(width + extra) for extra in range(SPARE_COLUMNS)]
        query = pl.scan_csv(
            text,
            has_header=False,
            # Without the leading line, polars would inflate rows that happen to start like zlib's `x^`.
            skip_lines=1,
            separator=self._shape.separator,
            quote_char='"' if self._quoted else None,
            schema={str(at): pl.Float64 if at in floats else pl.String for at in range(width + SPARE_COLUMNS)},
            null_values=COMMON_MISSING if numeric else None,
            decimal_comma=self._decimal_comma,
            n_rows=self.limits.max_points + 1,
            missing_columns="insert",
            extra_columns="ignore",
            truncate_ragged_lines=True,
            raise_if_empty=False,
        ).select(*map(str, positions), too_long=pl.any_horizontal(pl.col(spare).is_not_null()))
        try:
            return query.collect(engine="streaming").get_columns()
        except pl.exceptions.PolarsError as error:
            raise Unreadable("invalid_csv", f"The rows cannot be read: {str(error).splitlines()[0][:200]}") from error


@cache
def other_bytes(separator: bytes) -> bytes:
    """All but those that give a table its shape."""
    return bytes(range(256)).translate(None, separator + b'"\n')
