"""Single lines of a text file, split into cells. They are samples: polars reads the rows of data."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from plotsignal.readers.tables.spelling import CellType, cell_type, prevailing

#: Wide tables are sampled by fewer rows.
SAMPLE_BYTES = 2**16
MIN_SAMPLE_ROWS = 8

#: The bounds keep a flood of quotes cheap, and are far above what the widest table needs.
QUOTED_CELL = rb'(?<![^\n\t,;| ])"(?:(?:[^"\\]++|\\.){0,1000}+|(?:[^"]++|""){0,1000}+)"(?![^\r\n\t,;| ])'
FILLER = re.compile(rb'[ \t\r\n,;|"]*+')
#: A line with more than separators on it. A line break inside a quoted cell does not end it.
FILLED_LINE = re.compile(rb'(?m)^(?=[ \t\r,;|"]*+[^\n])(?:[^\n"]++|%b|"){1,100000}+[^\n]*+' % QUOTED_CELL)


class Row:
    def __init__(self, line: bytes, separator: str, start: int) -> None:
        self.line = line.decode().strip("\r ")
        self.cells = split_line(self.line, separator)
        self.types = list(map(cell_type, self.cells))
        self.filled = [cell for cell in map(str.strip, self.cells) if cell]
        #: Where the row lies in the text, in bytes.
        self.start, self.end = start, start + len(line)
        #: The cells up to the last filled one: spreadsheets pad a title to the table's width.
        self.width = len(self.cells)
        while self.width and not self.cells[self.width - 1].strip():
            self.width -= 1

    def count(self, positions: Collection[int], *types: CellType) -> int:
        return len([at for at in positions if at < len(self.types) and self.types[at] in types])


class Shape(NamedTuple):
    """What a row of data looks like."""

    separator: str
    width: int
    #: The positions of the columns of numbers or dates.
    values: Sequence[int]

    @property
    def least_width(self) -> int:
        """A row may lack the text at its end."""
        return min(self.width, max(2, self.values[-1] + 1)) if self.values else self.width

    def fits(self, cells: Sequence[str]) -> bool:
        types = {cell_type(cells[position]) for position in self.values if position < len(cells)}
        return len(cells) >= self.least_width and "text" not in types and types != {"missing"}


def filled_lines(text: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    while (filler := FILLER.match(text, start, end)) and filler.end() < end:
        if not (line := FILLED_LINE.search(text, max(start, text.rfind(b"\n", start, filler.end())), end)):
            return
        yield line
        start = line.end()


def first_lines(text: bytes, start: int, count: int) -> list[re.Match[bytes]]:
    lines: list[re.Match[bytes]] = []
    for line in islice(filled_lines(text, start, len(text)), count):
        if len(lines) >= MIN_SAMPLE_ROWS and line.start() - lines[0].start() > SAMPLE_BYTES:
            break
        lines.append(line)
    return lines


def split_line(line: str, separator: str) -> list[str]:
    escape = "\\" if '\\"' in line and (line.count('"') - line.count('\\"')) % 2 == 0 else None
    try:
        return next(csv.reader([line.strip("\r ")], delimiter=separator, skipinitialspace=True, escapechar=escape), [])
    except csv.Error:
        # A cell too long for the csv module, or a stray carriage return. It is no header, and polars reads the data.
        return [line]


def split_rows(lines: list[re.Match[bytes]], separator: str) -> list[Row]:
    return [Row(line[0], separator, line.start()) for line in lines]


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in reversed(rows))
    return max(widths, key=widths.__getitem__, default=0)


def column_type(rows: list[Row], position: int) -> CellType:
    return prevailing(row.types[position] for row in rows if position < len(row.types))


def value_columns(rows: list[Row]) -> list[int]:
    """The columns of numbers or dates, by the lower half of the rows: the upper half may be titles."""
    lower = rows[len(rows) // 2 :]
    return [position for position in range(usual_width(lower)) if column_type(lower, position) in ("number", "time")]
