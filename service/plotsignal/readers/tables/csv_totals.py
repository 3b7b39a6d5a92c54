"""Tells notes and rows of totals from rows of data. A total would pass for a far outlier."""

import re
from collections.abc import Sequence

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.readers.tables.csv_rows import FILLED_LINE, SAMPLE_BYTES, Row, Shape

MAX_FOOTER_LINES = 30
SUMMARY = re.compile(
    r"(?i)(grand )?(totals?|totaa?le?|sum|summe|summa|somme|suma|gesamt\w*|mean|average)\b.{0,20}|.{1,40} total"
    r"|(all|overall|avg|median|min|max|minimum|maximum|count|std|sd|stdev|mittelwert|итого|合計|合计|总计):?"
)
SUBTOTAL = rb"(?i:sub-?total\b[^\n%b]{0,40}|[^\n%b]{1,40}(?<!grand) total)"
#: A total is at least this many times any other value of its column.
TOTAL_RATIO = 2
#: A sheet rounds the values that it shows, but adds them unrounded.
TOLERANCE = 0.005


def find_footer(lines: bytes, shape: Shape) -> tuple[list[Row], Row | None]:
    """The notes and totals below the data, and the row above them. `lines` start and end with a line break."""
    footer: list[Row] = []
    certain, end = 0, len(lines) - 1
    for _ in range(SAMPLE_BYTES):
        start = lines.rfind(b"\n", 0, end) + 1
        if not start or len(footer) == MAX_FOOTER_LINES:
            break
        if FILLED_LINE.match(lines, start, end):
            row = Row(lines[start:end], shape.separator, start)
            if not is_footer(lines, row, shape):
                return footer[:certain][::-1], row if certain == len(footer) else None
            footer.append(row)
            # Under a column of labels, a lone label may be a row whose values are missing. What is above it decides.
            if 0 in shape.values or row.width > 1 or len(row.cells) == 1:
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
    label = next((cell.strip() for cell, found in zip(row.cells, row.types, strict=True) if found == "text"), "")
    if re.match(r"(?i)sub-?total\b", label):
        return True
    if not SUMMARY.fullmatch(label):
        return False
    return lines.find(label.encode(), 0, row.start) < 0 and lines.find(label.encode(), row.end) < 0


def subtotals(shape: Shape) -> re.Pattern[bytes]:
    """Matches a line with a cell such as `Subtotal` or `North Total`, and the line break before it."""
    mark = re.escape(shape.separator.encode())
    cell = SUBTOTAL % (mark, mark)
    return re.compile(rb'\n((?:[^\n%b]*+%b){0,5}?"?%b"?%b[^\n]*+)' % (mark, mark, cell, mark))


def stands_out(row: Row, others: list[Row], positions: Sequence[int]) -> bool:
    """Whether the row could be a total of rows like the others. It saves reading the columns to find out."""

    def size(cells: list[str], position: int) -> float:
        cell = cells[position] if position < len(cells) else ""
        try:
            return abs(float(cell))
        except ValueError:
            # Whatever the marks are, the digits of a total in the same format make a larger number.
            return float(re.sub(r"[^0-9]", "", cell)[:30] or 0)

    return any(
        size(row.cells, at) > TOTAL_RATIO * min(size(other.cells, at) for other in others) for at in positions if others
    )


def is_total(columns: list[Floats], row: int) -> bool:
    """Whether most of the row's values are the sum or the mean of their columns, and one sum is far above the rest."""
    filled = matches = sums = 0
    for column in columns:
        others = np.delete(column, row)
        others = others[np.isfinite(others)]
        if len(others) >= 5 and np.isfinite(value := column[row]):
            with np.errstate(all="ignore"):
                is_sum, is_mean = np.isclose([others.sum(), others.mean()], value, rtol=TOLERANCE, atol=0)
            filled += 1
            matches += is_sum or is_mean
            sums += is_sum and abs(value) / TOTAL_RATIO > np.abs(others).max()
    return sums > 0 and 2 * matches > filled
