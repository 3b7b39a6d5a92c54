"""Finds the table in a text file: its separator, its header, and where its rows start and end."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice, pairwise, repeat

from plotsignal.errors import Unreadable
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, CellType, cell_type, prevailing
from plotsignal.readers.tables.table import check_width
from plotsignal.settings import Limits
from plotsignal.wording import quoted

#: In order of preference, where several fit equally: a comma is the likeliest to be part of a value.
SEPARATORS = "\t;|,"
#: Wide tables are sampled by fewer rows.
SAMPLE_BYTES = 2**16
MIN_SAMPLE_ROWS = 8
MAX_FOOTER_LINES = 10

#: The bounds keep a flood of quotes cheap, and are far above what the widest table needs.
QUOTED_CELL = rb'(?<![^\n\t,;|])"(?:[^"]++|""){0,1000}+"(?![^\r\n\t,;|])'
#: A line with more than separators on it. A line break inside a quoted cell does not end it.
FILLED_LINE = re.compile(rb'(?m)^(?=[ \t\r,;|"]*+[^\n])(?:[^\n"]++|%b|"){1,100000}+[^\n]*+' % QUOTED_CELL)
PREAMBLE = re.compile(rb"(?i)(?:\s*+(?:#(?!n/a)|sep=)[^\n]*+)*+")
SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|sum|summe|gesamt|mean|average)\b.{0,20}")


class Row:
    def __init__(self, line: bytes, separator: str, start: int) -> None:
        self.cells = split_line(line.decode(), separator)
        self.types = list(map(cell_type, self.cells))
        #: Where the row lies in the text, in bytes.
        self.start, self.end = start, start + len(line)

    @property
    def width(self) -> int:
        """The cells up to the last filled one: spreadsheets pad a title to the table's width."""
        width = len(self.cells)
        while width and not self.cells[width - 1].strip():
            width -= 1
        return width

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def count(self, positions: Collection[int], *types: CellType) -> int:
        return len([at for at in positions if at < len(self.types) and self.types[at] in types])


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    #: The first rows of data.
    sample: list[Row]
    #: Where the rows of data lie in the text, in bytes.
    start: int
    end: int
    #: Notes and totals below the data.
    footer: list[str]


def find_layout(text: bytes, known_names: Collection[str], limits: Limits) -> Layout:
    """`known_names` are, in lower case, names that mark a row as the header."""
    preamble = PREAMBLE.match(text)
    top = preamble.end() if preamble else 0
    lines = first_lines(text, top)
    refuse_single_line(lines)
    separator, rows = split_best(lines, limits)
    if not rows:
        raise Unreadable("empty_body", "The file holds no rows. Send a table of points or a plot image.")

    header, data = find_header(rows, known_names)
    width = usual_width(data or rows)
    if header:
        names = [cell.strip() for cell in header.cells]
        if has_row_names(text, header, data):
            names.insert(0, "")
    else:
        # numpy writes the header as a comment.
        comment = text[:top].rpartition(b"\n")[2].decode().lstrip("# ")
        names = [name.strip() for name in split_line(comment, separator)]
        if len(names) != width or comment.lower().startswith("sep="):
            names = [f"column_{number + 1}" for number in range(max(row.width for row in data))]
    start = data[0].start if data else len(text)
    end, footer = find_end(text, start, separator, data)
    return Layout(separator, names, [row for row in data if row.start < end], start, end, footer)


def first_lines(text: bytes, start: int) -> list[re.Match[bytes]]:
    lines: list[re.Match[bytes]] = []
    for line in islice(FILLED_LINE.finditer(text, start), SAMPLE_ROWS):
        if len(lines) >= MIN_SAMPLE_ROWS and line.start() - lines[0].start() > SAMPLE_BYTES:
            break
        lines.append(line)
    return lines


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


def split_line(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line.strip("\r ")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        # A cell too long for the csv module, or a stray carriage return. It is no header, and polars reads the data.
        return [line]


def split_rows(lines: list[re.Match[bytes]], separator: str) -> list[Row]:
    return [Row(line[0], separator, line.start()) for line in lines]


def usual_width(rows: list[Row]) -> int:
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0] if rows else 0


def split_best(lines: list[re.Match[bytes]], limits: Limits) -> tuple[str, list[Row]]:
    """The separator that gives rows of one width with the most numbers in them. Spaces are the last resort."""

    def merit(rows: list[Row]) -> tuple[int, int]:
        width = usual_width(rows)
        regular = [row for row in rows if len(row.cells) == width > 1]
        return sum(row.types.count("number") + row.types.count("time") for row in regular), len(regular)

    splits: dict[str, list[Row]] = {}
    merits: dict[str, tuple[int, int]] = {}
    texts = [line[0] for line in lines]
    for separator in SEPARATORS + " ":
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


def value_columns(rows: list[Row]) -> list[int]:
    """The columns of numbers or dates, by the lower half of the rows: the upper half may be titles."""
    lower = rows[len(rows) // 2 :]
    return [
        position
        for position in range(usual_width(lower))
        if prevailing(row.types[position] for row in lower if position < len(row.cells)) in ("number", "time")
    ]


def find_header(rows: list[Row], known_names: Collection[str]) -> tuple[Row | None, list[Row]]:
    """The header, if any, and the rows of data. A header has words where the rows below it have values."""
    columns = value_columns(rows)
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
        if any(cell.casefold() in known_names for cell in rows[index].filled) and (index < first or index == wide[0])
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
    best = max(
        candidates, key=lambda index: (-values[index], len(rows[index].filled) + (not rows[index].cells[0]), index)
    )
    return rows[best], rows[best + 1 :]


def is_numbered_header(rows: list[Row], columns: list[int]) -> bool:
    """Whether the first row counts the columns, as pandas does for unnamed ones, or names them by year."""
    if not rows[0].cells[0]:
        columns = [position for position in columns if position]

    def whole_numbers(row: Row) -> list[int]:
        cells = [row.cells[position].strip() for position in columns if position < len(row.cells)]
        return [int(cell) for cell in cells if cell.isdecimal() and len(cell) <= 4]

    def counts_up(numbers: list[int]) -> bool:
        return len(numbers) >= 2 and all(after == before + 1 for before, after in pairwise(numbers))

    numbers, below = whole_numbers(rows[0]), [whole_numbers(row) for row in rows[1:]]
    if len(numbers) < len(columns) or not counts_up(numbers):
        return False
    if numbers[0] == 0:
        return sum(map(len, below)) < len(below) / 2
    return 1900 <= numbers[0] <= 2100 and not any(1900 <= number <= 2100 for row in below for number in row)


def has_row_names(text: bytes, header: Row, data: list[Row]) -> bool:
    """R's `write.table` gives its row names no cell in the header. Other rows that are too long are mistakes."""
    if not data or usual_width(data) != len(header.cells) + 1 or all(row.width <= len(header.cells) for row in data):
        return False
    firsts = [row.cells[0] for row in data]
    return (
        text.startswith(b'"', data[0].start)
        or firsts == [str(number + 1) for number in range(len(data))]
        or (all(row.types[0] == "text" for row in data) and len(set(firsts)) == len(data))
    ) and not header.count(range(1), "missing")


def find_end(text: bytes, start: int, separator: str, data: list[Row]) -> tuple[int, list[str]]:
    """Where the data end, and the lines below them: a row of totals would pass for a far outlier."""
    columns = value_columns(data)
    end = cursor = len(text)
    footer: list[str] = []
    certain = 0
    for _ in range(SAMPLE_BYTES):
        line_start = max(start, text.rfind(b"\n", start, cursor) + 1)
        is_certain = True
        if FILLED_LINE.match(text, line_start, cursor):
            line = text[line_start:cursor]
            row = Row(line, separator, line_start)
            if len(footer) == MAX_FOOTER_LINES or line.count(b'"') % 2 or not is_footer(text, row, columns, data):
                break
            footer.append(line.decode().strip())
            # Under a column of labels, a lone label may be a row whose values are missing. What is above it decides.
            is_certain = 0 in columns or row.width > 1 or len(row.cells) == 1
        if line_start == start:
            break
        cursor = line_start - 1
        if is_certain:
            end, certain = cursor, len(footer)
    return end, footer[:certain][::-1]


def is_footer(text: bytes, row: Row, columns: list[int], data: list[Row]) -> bool:
    label = row.filled[0] if row.filled else ""
    if not columns or cell_type(label) != "text":
        return False
    # A label that other rows bear too is a category.
    if SUMMARY.fullmatch(label) and text.find(label.encode(), data[0].start, row.start) < 0:
        return True
    is_note = row.width == 1 or (label.startswith("#") and not row.count(columns, "number", "time"))
    return is_note and usual_width(data) > 1
