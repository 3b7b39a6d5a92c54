"""Rewrites rows whose quotes break RFC 4180, so that no quote can swallow a row.

Afterwards each row is on the line on which it began, and every quote opens a cell, closes one, or is doubled.
"""

import io
import re
from functools import cache
from typing import NamedTuple

from plotsignal.errors import Unreadable
from plotsignal.readers.tables.csv_rows import Shape

#: Each takes some microseconds.
MAX_REWRITTEN_ROWS = 500_000
#: So many of the lines between two quotes are looked at, to tell whether they are rows.
SAMPLE_LINES = 12


class Patterns(NamedTuple):
    #: Text up to the first quote that is not part of a well-formed cell within one line; or within several.
    regular: re.Pattern[bytes]
    regular_lines: re.Pattern[bytes]
    #: A cell and what ends it. The first group is the inside of a quoted cell, and the second any other cell.
    cell: re.Pattern[bytes]
    cell_of_lines: re.Pattern[bytes]
    cell_with_bare_quotes: re.Pattern[bytes]


@cache
def patterns(separator: bytes) -> Patterns:
    mark = re.escape(separator)
    one_line, lines, bare = rb'(?:[^"\n]++|"")*+', rb'(?:[^"]++|"")*+', rb"[^\n]{0,2000}?"
    padding = b"" if separator == b" " else b" *"
    regular = rb'(?:[^"]++|(?<=[%b\n])"%%b"(?=%b|\r?\n))*+' % (mark, mark)
    cell = rb'(?:%b"(%%b)"%b\r?|([^%b\n]*+))(%b|\n)' % (padding, padding, mark, mark)
    return Patterns(*map(re.compile, (regular % one_line, regular % lines, cell % one_line, cell % lines, cell % bare)))


def repair_quotes(rows: bytes, shape: Shape, first_line: int) -> tuple[bytes, list[int]]:
    """`rows` start and end with a line break. Also gives the lines whose quotes would have swallowed other rows."""
    found = patterns(shape.separator.encode())
    if found.regular.fullmatch(rows):
        return rows, []
    # R's write.table, Spark and MySQL escape a quote with a backslash.
    doubled = rows.replace(b"\\\\", b"\0").replace(b'\\"', b'""').replace(b"\0", b"\\") if b'\\"' in rows else None
    if doubled and found.regular_lines.fullmatch(doubled):
        rows = doubled
    strays: list[int] = []
    repaired, copied, line = io.BytesIO(), 0, first_line - 1
    for _ in range(MAX_REWRITTEN_ROWS):
        regular = found.regular.match(rows, copied)
        if not regular or regular.end() == len(rows):
            repaired.write(memoryview(rows)[copied:])
            return repaired.getvalue(), strays
        start = rows.rfind(b"\n", 0, regular.end()) + 1
        line += rows.count(b"\n", copied, start)
        cells, end = split(rows, start, found.cell_of_lines, shape.width)
        breaks = rows.count(b"\n", start, end)
        if breaks == 1 or are_rows(rows[start:end], shape, found):
            strays += [line] * (breaks > 1)
            cells, end = split_line(rows, start, shape, found)
            breaks = 1
        repaired.write(memoryview(rows)[copied:start])
        repaired.write(joined(cells, shape.separator.encode()) + b"\n" * (breaks - 1))
        copied, line = end - 1, line + breaks - 1
    raise Unreadable(
        "invalid_csv",
        f"Over {MAX_REWRITTEN_ROWS:,} rows, up to line {line:,}, have a line break or a stray quote inside a value. "
        "Leave that column out, or send Parquet.",
    )


def split(rows: bytes, start: int, cell: re.Pattern[bytes], width: int) -> tuple[list[bytes], int]:
    """The cells of the row that starts here, and where the next row starts. Of too many cells, a few are kept."""
    cells: list[bytes] = []
    while (match := cell.match(rows, start)) and len(cells) < 2 * width + 2:
        cells.append(match[2].rstrip(b"\r") if match[1] is None else match[1].replace(b'""', b'"'))
        start = match.end()
        if match[3] == b"\n":
            return cells, start
    return cells, rows.index(b"\n", start) + 1


def split_line(rows: bytes, start: int, shape: Shape, found: Patterns) -> tuple[list[bytes], int]:
    """A quote that closes no cell is a mere character, unless quotes inside a cell were left undoubled."""
    strict = split(rows, start, found.cell, shape.width)
    if len(strict[0]) > shape.width:
        return split(rows, start, found.cell_with_bare_quotes, shape.width)
    return strict


def are_rows(text: bytes, shape: Shape, found: Patterns) -> bool:
    """Whether most lines between two quotes are rows of the table, and so no text of one cell."""
    lines = [line + b"\n" for line in text.split(b"\n", SAMPLE_LINES)[:-1] if line.strip()]
    fits = [
        line.count(shape.separator.encode()) >= shape.least_width - 1
        and shape.fits([cell.decode() for cell in split_line(line, 0, shape, found)[0]])
        for line in lines
    ]
    return len(fits) > 1 and (all(fits) or sum(fits) > max(2, len(fits) / 2))


def joined(cells: list[bytes], separator: bytes) -> bytes:
    flat = (cell.replace(b"\r", b"").replace(b"\n", b" ").replace(b'"', b'""') for cell in cells)
    return separator.join(b'"%b"' % cell if b'"' in cell or separator in cell else cell for cell in flat)
