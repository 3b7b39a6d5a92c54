"""A program that writes one sheet of a workbook as CSV. `workbook_table` runs it in a process of its own.

It takes its settings as JSON in its argument and the workbook on standard input. It writes a line of JSON with the
chosen sheet and all of them, then the rows, each on the line of its number. To start quickly, it imports no plotsignal.
"""

import csv
import io
import json
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

#: How many rows are looked at to choose a sheet.
SAMPLE_ROWS = 50


def main(sheet: str | None, known_names: list[str], min_rows: int, max_bytes: int, memory_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        names = [about.name for about in sheets if sheet or about.visible == SheetVisibleEnum.Visible]
        if sheet is not None:
            chosen = next((name for name in names if name.casefold() == sheet.casefold()), None)
        elif len(names) > 1:
            chosen = max(names, key=lambda name: merit(book.get_sheet_by_name(name), set(known_names), min_rows))
        else:
            chosen = names[0] if names else None
        rows = "" if chosen is None else as_csv(book.get_sheet_by_name(chosen), max_bytes)
    except CalamineError as error:
        sys.exit(str(error))
    sys.stdout.buffer.writelines((json.dumps([chosen, names]).encode(), b"\n", rows.encode()))


def merit(sheet: CalamineSheet, known_names: set[str], min_rows: int) -> tuple[bool, bool, bool]:
    """A sheet of notes or a short summary loses to a table, and any table to one whose columns are known."""
    rows = list(islice(sheet.iter_rows(), SAMPLE_ROWS)) if sheet.height else []
    numeric = sum(any(isinstance(cell, int | float) for cell in row) for row in rows)
    words = {cell.strip().casefold() for row in rows for cell in row if isinstance(cell, str)}
    return numeric >= min_rows, len(words & known_names) >= 2, numeric > 0


def rows_of(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """A label that is merged down a column, as pandas writes an index of several levels, is given to each row."""
    if not sheet.start:
        return
    left, merged = sheet.start[1], set()
    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # In OpenDocument.
        ranges = []
    for (top, column), (bottom, last_column) in ranges:
        if column == last_column and left <= column < left + sheet.width:
            merged |= {(row, column - left) for row in range(top + 1, min(bottom, sheet.total_height) + 1)}
    columns = {column for _, column in merged}
    above: list[Any] = []
    for row, padded in enumerate(sheet.iter_rows()):
        cells = padded[len(padded) - sheet.width :]
        for column in columns:
            if (row, column) in merged and isinstance(above[column], str | date):
                cells[column] = above[column]
        yield (above := cells)


def as_csv(sheet: CalamineSheet, max_bytes: int) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    for cells in rows_of(sheet):
        writer.writerow(map(spelled, cells))
        # A long string is stored once, however many cells repeat it.
        if text.tell() > max_bytes:
            raise MemoryError
    return text.getvalue()


def spelled(cell: Any) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, str):
        return cell.replace("\r", "").replace("\n", " ")
    return cell.total_seconds() if isinstance(cell, timedelta) else cell


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
