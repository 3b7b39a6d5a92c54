"""Finds the table in a text file: its separator, its header, and where its rows start."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, repeat

from plotsignal.errors import Unreadable
from plotsignal.readers.tables.csv_rows import (
    SAMPLE_BYTES,
    Row,
    Shape,
    filled_lines,
    first_lines,
    split_line,
    split_rows,
    usual_width,
    value_columns,
)
from plotsignal.readers.tables.names import folded, is_unit
from plotsignal.readers.tables.spelling import SAMPLE_ROWS
from plotsignal.readers.tables.table import check_width
from plotsignal.settings import Limits
from plotsignal.wording import quoted

#: In order of preference, where several fit equally: a comma is the likeliest to be part of a value.
SEPARATORS = "\t;|,"
#: A header over so many rows that are alike needs no further look.
PLAIN_ROWS = 3
#: The rows of units or descriptions that may stand between the header and the data.
MAX_UNIT_ROWS = 3
YEARS = range(1800, 2101)
COMMENTS = re.compile(rb"(?i)(?:\s*+(?:#(?!n/a)|sep=)[^\n]*+){0,10000}+")


@dataclass(frozen=True)
class Layout:
    shape: Shape
    names: list[str]
    #: The line that the names are from.
    header: bytes
    #: The first rows of data.
    sample: list[Row]
    #: Where the rows of data start in the text, in bytes.
    start: int
    #: The titles, comments and rows of units above the data.
    skipped: list[str]


def find_layout(text: bytes, known_names: Collection[str], limits: Limits, separators: str = SEPARATORS) -> Layout:
    """`known_names` are, in lower case, names that mark a row as the header."""
    comments = COMMENTS.match(text)
    top = comments.end() if comments else 0
    if not top and (layout := plain_layout(text, separators)):
        return layout
    lines = first_lines(text, top, SAMPLE_ROWS)
    separator, rows = split_best(lines, limits, separators)
    if top and (first := first_hashed_row(text[:top], separator, rows)) is not None:
        top = first
        separator, rows = split_best(lines := first_lines(text, top, SAMPLE_ROWS), limits, separators)
    refuse_single_line(lines)
    if not rows:
        raise Unreadable("empty_body", "The file holds no rows. Send a table of points or a plot image.")

    columns = value_columns(rows)
    header, data = find_header(rows, columns, known_names)
    if header:
        heading, names = text[header.start : header.end], [cell.strip() for cell in header.cells]
        if has_row_names(text, header, data):
            names.insert(0, "")
    else:
        # numpy writes the header as a comment.
        heading = text[:top].strip().rpartition(b"\n")[2]
        names = [name.strip() for name in split_line(heading.decode().lstrip("# "), separator)]
        if len(names) != usual_width(data) or not heading.startswith(b"#") or not is_names(names):
            heading, names = b"", [f"column_{number + 1}" for number in range(max(row.width for row in data))]
    start = data[0].start if data else len(text)
    above = (line[0].strip() for line in filled_lines(text, 0, start))
    skipped = [line.decode() for line in above if line != heading.strip() and not line.lower().startswith(b"sep=")]
    values = [position for position in value_columns(data) if position < len(names)]
    return Layout(Shape(separator, len(names), values), names, heading, data, start, skipped)


def plain_layout(text: bytes, separators: str) -> Layout | None:
    """The layout of most files, from their first few lines: words on the first, over rows that are all alike."""
    lines = first_lines(text, 0, 1 + PLAIN_ROWS)
    if len(lines) <= PLAIN_ROWS or lines[-1].end() > SAMPLE_BYTES:
        return None
    used = [separator for separator in separators if separator.encode() in lines[0][0]]
    if len(used) != 1:
        return None
    header, *data = split_rows(lines, used[0])
    types = data[0].types
    if len(types) != len(header.cells) or "missing" in types or any(row.types != types for row in data):
        return None
    values = [position for position, found in enumerate(types) if found in ("number", "time")]
    if len(values) < 2 or header.count(values, "text") + (not header.cells[0]) < len(values):
        return None
    names = [cell.strip() for cell in header.cells]
    return Layout(Shape(used[0], len(names), values), names, lines[0][0], data, data[0].start, [])


def is_names(cells: list[str]) -> bool:
    return not any(re.fullmatch(r"[-+]?\d*\.\d+", cell) for cell in cells)


def first_hashed_row(comments: bytes, separator: str, rows: list[Row]) -> int | None:
    """Where rows start that only look like comments, for a label such as `#ff0000` or `#1`, if there are any."""
    if len(rows) < 2:
        return 0 if comments.count(b"\n") > 1 else None
    shape = Shape(separator, usual_width(rows), value_columns(rows))
    first = None
    for line in reversed(list(filled_lines(comments, 0, len(comments)))):
        cells = split_line(line[0].decode(), separator)
        if not shape.values or len(cells) != shape.width or not shape.fits(cells) or line[0].startswith(b"# "):
            break
        first = line.start()
    return first


def refuse_single_line(lines: list[re.Match[bytes]]) -> None:
    if len(lines) == 1 and re.search(rb"\d[,;\t|].*\d", lines[0][0][:SAMPLE_BYTES]):
        raise Unreadable(
            "single_line",
            "The table arrived as a single line. `curl -d @file` strips the line breaks: use `--data-binary @file`.",
        )
    if len(lines) == 1 and not re.search(rb"[,;\t|]", lines[0][0]):
        raise Unreadable(
            "not_a_table",
            f"The body is the one line {quoted(lines[0][0][:200].decode(errors='replace'))}, not a table. "
            "To send a file with curl, use `--data-binary @file`, with the @.",
        )


def split_best(lines: list[re.Match[bytes]], limits: Limits, separators: str) -> tuple[str, list[Row]]:
    """The separator that gives rows of one width with the most numbers in them. Spaces are the last resort."""

    def merit(rows: list[Row]) -> tuple[int, int]:
        width = usual_width(rows)
        regular = [row for row in rows if len(row.cells) == width > 1]
        return sum(row.types.count("number") + row.types.count("time") for row in regular), len(regular)

    splits: dict[str, list[Row]] = {}
    merits: dict[str, tuple[int, int]] = {}
    texts = [line[0] for line in lines]
    for separator in separators + " " * (len(separators) > 1):
        if separator == " " and any(regular for _, regular in merits.values()):
            break
        if most := max(map(bytes.count, texts, repeat(separator.encode())), default=0):
            check_width(most if separator != " " else most // 30, limits)
            splits[separator] = split_rows(lines, separator)
            merits[separator] = merit(splits[separator])
    best = max(merits, key=merits.__getitem__, default=None)
    if best is None or not merits[best][1]:
        # One column, or rows too ragged to tell.
        best = next((separator for separator in splits if separator != " "), ",")
    return best, splits.get(best) or split_rows(lines, best)


def find_header(rows: list[Row], columns: list[int], known_names: Collection[str]) -> tuple[Row | None, list[Row]]:
    """The header, if any, and the rows of data. A header has words where the rows below it have values."""
    narrowest = min(2, usual_width(rows))
    values = [row.count(columns, "number", "time") for row in rows]
    # Titles may hold a number or a date, so the search goes down to the first row that is as full as most.
    full = sorted(values[len(rows) // 2 :])[len(rows) // 4]
    first = next(index for index, count in enumerate(values) if count >= full) if columns else len(rows)

    wide = [index for index in range(min(first + 1, len(rows))) if rows[index].width >= narrowest]
    worded = [index for index in wide if rows[index].count(columns, "text", "boolean")]
    known = [
        index
        for index in wide
        if any(folded(cell) in known_names for cell in rows[index].filled) and (index < first or index == wide[0])
    ]
    if not columns:
        candidates = (known or wide or [0])[:1]
    else:
        candidates = [index for index in known if index in worded or not worded] or worded
    top = next((index for index, count in enumerate(values) if count), 0)
    if not candidates and is_numbered_header(rows[top:], columns):
        candidates = [top]
    if not candidates:
        return None, rows[top:]

    def merit(index: int) -> tuple[int, ...]:
        """The upper level of a header repeats itself, and a row of units is below the names."""
        row = rows[index]
        return -values[index], len(set(row.filled)) + (not row.cells[0]), not all(map(is_unit, row.filled)), index

    best = below = max(candidates, key=merit)
    for row in rows[best + 1 : first][:MAX_UNIT_ROWS]:
        if row.count(columns, "number", "time") or not row.count(columns, "text"):
            break
        below += 1
    return rows[best], rows[below + 1 :]


def is_numbered_header(rows: list[Row], columns: list[int]) -> bool:
    """Whether the first row counts the columns, as pandas does for unnamed ones, or names them by year."""
    if not rows[0].cells[0]:
        columns = [position for position in columns if position]

    def whole_numbers(row: Row) -> list[int]:
        cells = [row.cells[position].strip() for position in columns if position < len(row.cells)]
        return [int(cell) for cell in cells if re.fullmatch(r"-?[0-9]{1,18}", cell)]

    numbers, below = whole_numbers(rows[0]), [whole_numbers(row) for row in rows[1:]]
    if len(numbers) < max(2, len(columns)):
        return False
    if numbers != list(range(len(numbers))):
        are_years = all(before in YEARS and before < after in YEARS for before, after in pairwise(numbers))
        is_series = len(numbers) > 2 or numbers[1] - numbers[0] in (1, 5, 10)
        return are_years and is_series and 10 * sum(number in YEARS for row in below for number in row) < len(below)
    whole = [row for row in below if len(row) == len(numbers)]
    if not rows[0].cells[0] or 2 * len(whole) < len(below):
        return True
    # Among whole numbers, 0 and 1 are data where each column goes on from there, or has such small values elsewhere.
    return not all(
        sorted(column) == list(column) or min(abs(value - column[0]) for value in column[1:]) <= 2
        for column in zip(numbers, *whole, strict=True)
    )


def has_row_names(text: bytes, header: Row, data: list[Row]) -> bool:
    """R's `write.table` and printed frames give row names no header. Other rows that are too long are mistakes."""
    if not data or usual_width(data) != len(header.cells) + 1 or all(row.width <= len(header.cells) for row in data):
        return False
    firsts = [row.cells[0] for row in data]
    return (
        text.startswith(b'"', data[0].start)
        or firsts in ([str(number + base) for number in range(len(data))] for base in (0, 1))
        or (all(row.types[0] == "text" for row in data) and len(set(firsts)) == len(data))
    ) and not header.count(range(1), "missing")
