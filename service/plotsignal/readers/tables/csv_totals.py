"""Tells notes and rows of totals from rows of data. A total would pass for a far outlier."""

import math
import re
from collections.abc import Sequence

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.readers.tables.csv_rows import FILLED_LINE, SAMPLE_BYTES, Row, Shape

MAX_FOOTER_LINES = 30
MAX_LINE_BYTES = 2**19
SUMMARY = re.compile(
    r"(?i)(grand )?(totals?|totaa?le?|sum|summe|summa|somme|suma|gesamt\w*|mean|average)\b.{0,20}|.{1,40} total"
    r"|(all|overall|avg|mittelwert|итого|合計|合计|总计):?"
)
#: These are names too, and count only below a total or an empty line.
STATISTIC = re.compile(r"(?i)(median|min|max|minimum|maximum|count|n|std|sd|stdev|std\.? ?dev\.?|variance):?")
SUBTOTAL = rb"(?i:sub-?total\b[^\n%b]{0,40}|[^\n%b]{1,40}(?<!grand) total)"
#: A total is at least this many times any other value of its column.
TOTAL_RATIO = 2
MIN_SUMMED_ROWS = 5
#: A sheet rounds the values that it shows, but adds them unrounded.
TOLERANCE = 0.005


def find_footer(lines: bytes, shape: Shape) -> tuple[list[Row], Row | None]:
    """The notes and totals below the data, and the row above them. `lines` start and end with a line break."""
    footer: list[Row] = []
    certain, end = 0, len(lines) - 1
    for _ in range(SAMPLE_BYTES):
        start = lines.rfind(b"\n", 0, end) + 1
        if not start or len(footer) == MAX_FOOTER_LINES or end - start > MAX_LINE_BYTES:
            break
        if FILLED_LINE.match(lines, start, end):
            row = Row(lines[start:end], shape.separator, start)
            is_statistic = row.types[0] == "text" and STATISTIC.fullmatch(row.filled[0])
            if not is_statistic and not is_footer(lines, row, shape):
                return footer[:certain][::-1], row if certain == len(footer) else None
            footer.append(row)
            # Under a column of labels, a lone label or `Max` may be a row of data. What is above it decides.
            if 0 in shape.values or (row.width > 1 and not is_statistic) or len(row.cells) == 1:
                certain = len(footer)
        else:
            certain = len(footer)
        end = start - 1
    return footer[:certain][::-1], None


def is_footer(lines: bytes, row: Row, shape: Shape) -> bool:
    """A note is a lone cell, or has words where the rows have values. If it has values too, it is set off."""
    if not shape.values or "text" not in row.types:
        return False
    words, values = row.count(shape.values, "text"), row.count(shape.values, "number", "time")
    is_set_off = not FILLED_LINE.match(lines, lines.rfind(b"\n", 0, row.start - 1) + 1, row.start - 1)
    is_note = row.width == 1 or (words and is_set_off) or (not values and (words or row.line.startswith("#")))
    return (bool(is_note) and shape.width > 1) or is_summary(lines, row)


def is_summary(lines: bytes, row: Row) -> bool:
    """Whether the row has a label such as `Total`. A label that other rows bear too is a category."""
    # pandas writes a row's number before its label.
    label = next((cell for at, cell in enumerate(row.filled[:2]) if at or not cell.isdecimal()), "")
    if re.match(r"(?i)sub-?total\b", label):
        return True
    if not SUMMARY.fullmatch(label):
        return False
    return lines.find(label.encode(), 0, row.start) < 0 and lines.find(label.encode(), row.end) < 0


def is_uncalculated(row: Row, others: list[Row]) -> bool:
    """Whether the row has zeros and none of the others' labels. XlsxWriter stores a formula, and 0 for its result."""
    if set(row.filled) != {"0"}:
        return False
    labels = [at for at in range(len(row.cells)) if all(other.count([at], "text", "time") for other in others)]
    return 0 < len(labels) == row.count(labels, "missing")


def subtotals(shape: Shape) -> re.Pattern[bytes]:
    """Matches a line with a cell such as `Subtotal` or `North Total`, and the line break before it."""
    mark = re.escape(shape.separator.encode())
    cell = SUBTOTAL % (mark, mark)
    return re.compile(rb'\n((?:[^\n%b]*+%b){0,5}?"?%b"?%b[^\n]*+)' % (mark, mark, cell, mark))


def standing_out(row: Row, others: list[Row], positions: Sequence[int], rows: int, mark: str) -> list[int]:
    """The columns in which the row could be the sum of so many rows like the others. It saves reading the rest."""

    def size(row: Row, position: int) -> float:
        cell = row.cells[position] if position < len(row.cells) else ""
        try:
            return abs(float(cell if mark == "." else cell.replace(".", "").replace(",", ".")))
        except ValueError:
            return float(re.sub(r"[^0-9]", "", cell.partition(mark)[0])[:30] or 0)

    # Even values of both signs add up to about the root of their number.
    ratio = max(TOTAL_RATIO, rows**0.5 / 20)
    return [at for at in positions if others and size(row, at) > ratio * max(size(other, at) for other in others)]


def is_sum(column: Floats, row: int, divisor: int = 1) -> bool:
    """Whether the row holds the sum of the other values, over `divisor`."""
    with np.errstate(all="ignore"):
        others = float(np.nansum(column)) - (value := float(column[row]))
    return math.isclose(others / divisor, value, rel_tol=TOLERANCE)


def is_far_sum(column: Floats, row: int) -> bool:
    """A doubling series also ends with the sum of the rest, but not far above them."""
    if len(column) <= MIN_SUMMED_ROWS or not is_sum(column, row):
        return False
    return np.count_nonzero(np.abs(column) >= abs(column[row]) / TOTAL_RATIO) == 1


def is_summary_of(columns: list[Floats], row: int) -> bool:
    """Whether most of the row's values are the sum or the mean of their columns."""
    filled = [(column, max(1, np.isfinite(column).sum() - 1)) for column in columns if np.isfinite(column[row])]
    return 2 * sum(is_sum(column, row) or is_sum(column, row, count) for column, count in filled) > len(filled)
