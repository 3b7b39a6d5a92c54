"""Reads long JSON arrays of numbers, rows or records piece by piece, without holding a Python object for each value."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from pydantic_core import from_json

from plotsignal.arrays import Floats
from plotsignal.readers.tables.counting import count
from plotsignal.readers.tables.json_table import WRAPPERS
from plotsignal.readers.tables.table import Stored
from plotsignal.readers.tables.values import EXACT_INTEGERS, to_series, to_stored

PIECE_BYTES = 2**22
MAX_ROW_WIDTH = 1000
#: What stands between two records, in an array or in JSON Lines.
_GAP = re.compile(rb'\}(\s*+,?\s*+)(?=\{\s*+")')
_NUMBERS = re.compile(rb"\[\s*+(\[\s*+)?[-\dnN]")
_END_OF_ROWS = re.compile(rb"\]\s*+\]")
_RECORDS = re.compile(rb'\[\s*+(\{)\s*+"')
_BEFORE_TABLE = re.compile(rb'(\A|"(%b)"\s*:)\s*\Z' % "|".join((*WRAPPERS, "reference")).encode())
_KEY = re.compile(rb'[^"]*+"[^"]*+"\s*+:\s*+')

Columns = dict[str, Stored]


def long_array(text: bytes, start: int, min_bytes: int, max_values: int) -> tuple[Floats | Columns | None, int]:
    """The array that opens here, if it is long and of a form that is read here, and where it closes."""
    before, end = text[max(0, start - 100) : start], text.find(b"]", start)
    numbers, is_table = _NUMBERS.match(text, start), _BEFORE_TABLE.search(before)
    if numbers and numbers[1] and is_table:
        if (last := _END_OF_ROWS.search(text, start)) and last.start() - start > min_bytes:
            return read_rows(text, start + 1, last.start() + 1, max_values), last.end() - 1
    elif end - start > min_bytes:
        if numbers and not numbers[1] and before.rstrip().endswith(b":"):
            return read_numbers(text[start + 1 : end], ",", 1, max_values), end
        if is_table and (records := _RECORDS.match(text, start)):
            closing = text.rfind(b"}", start, end) + 1
            if closing and not text[closing:end].strip():
                return read_records(text, records.start(1), closing, max_values), end
    return None, end


def read_rows(text: bytes, start: int, end: int, max_values: int) -> Floats | None:
    """Rows of numbers, such as `[1, 2], [3, 4]`."""
    width = text.count(b",", start, text.find(b"]", start)) + 1
    first, gap = text.index(b"[", start), re.compile(rb"\]\s*,\s*\[").search(text, start, end)
    lines = text[first + 1 : end].replace(gap[0], b"]") if gap else b""
    rows = read_numbers(lines, "]", width, max_values) if gap and width <= MAX_ROW_WIDTH else None
    return None if rows is None else rows.reshape(-1, width)


def read_numbers(lines: bytes, line_end: str, width: int, max_values: int) -> Floats | None:
    """Plain numbers are a CSV file with another line break. Gives None if there is anything else among them."""
    if len(lines) * width > 2 * max_values and count(lines, line_end) * width >= max_values:
        raise ValueError("too many values")
    try:
        frame = pl.read_csv(
            lines,
            has_header=False,
            eol_char=line_end,
            separator="]" if line_end == "," else ",",
            quote_char=None,
            schema=dict.fromkeys(map(str, range(width)), pl.Float64),
            null_values=["null", " null"],
        )
    except pl.exceptions.PolarsError:
        return None
    # A gap between two commas is a fault, not a null.
    if (nulls := sum(frame.null_count().row(0))) and nulls != lines.count(b"null"):
        return None
    array = frame.to_series().to_numpy(writable=True) if width == 1 else frame.to_numpy()
    return None if (np.abs(array) >= EXACT_INTEGERS).any() else array


def read_records(text: bytes, start: int, end: int, max_values: int) -> Columns:
    """The columns of the records in `text[start:end]`. Raises `ValueError` where that has to be parsed whole."""
    gap = _GAP.search(text, start, end)
    if gap is None or (b"," in gap[1]) != (text.find(b"[", 0, start) >= 0):
        raise ValueError("no run of records")
    parts: list[tuple[int, Columns]] = []
    names: dict[str, None] = {}
    rows = 0
    for piece in pieces(text, start, end, gap[0] + b"{"):
        columns = read_alike(gap[1], piece) or read_any(gap[1], piece, max_values)
        parts.append((len(next(iter(columns.values()), ())), columns))
        names.update(dict.fromkeys(columns))
        rows += parts[-1][0]
        if rows * len(names) > max_values:
            raise ValueError("too many values")
    return {name: joined([part.pop(name, None) for _, part in parts], [n for n, _ in parts]) for name in names}


def pieces(text: bytes, start: int, end: int, between: bytes) -> Iterator[memoryview]:
    """A cut inside a string or a nested value leaves a piece that does not parse."""
    while (cut := text.find(between, start + PIECE_BYTES, end)) >= 0:
        yield memoryview(text)[start : cut + 1]
        start = cut + len(between) - 1
    yield memoryview(text)[start:end]


def read_any(gap: bytes, piece: memoryview, max_values: int) -> Columns:
    if len(piece) > 2 * PIECE_BYTES:
        raise ValueError("records that cannot be told apart")
    array = bytes(piece) if b"," in gap else re.sub(rb"\}\s*\n\s*\{", b"},{", piece)
    records = from_json(b"[%b]" % array, cache_strings="keys")
    if set(map(type, records)) != {dict} or len(records) * len(names := dict.fromkeys(chain(*records))) > max_values:
        raise ValueError("no table")
    return {name: exactly([record.get(name) for record in records]) for name in names}


def exactly(values: list[Any]) -> Stored:
    stored = to_stored(values)
    return to_series(values) if isinstance(stored, np.ndarray) and (np.abs(stored) >= EXACT_INTEGERS).any() else stored


def read_alike(gap: bytes, piece: memoryview) -> Columns | None:
    """Flat records that are all written alike are a CSV file in which `}` ends a line and each cell starts with a key.

    That is more than twice as fast as any JSON parser. Each cell is checked, and None is returned for other records.
    """
    text = gap + piece
    first = text[: text.find(b"}")].split(b",")
    # In an array, the comma between two records leaves an empty cell in front.
    spare = gap.count(b",")
    try:
        names = list(from_json(b",".join(first[spare:]) + b"}"))
        keys = [key[0].decode() for key in map(_KEY.match, first[spare:]) if key]
        if not 0 < len(names) == len(keys) == len(first) - spare or len(piece) > 2 * PIECE_BYTES:
            return None
        schema = dict.fromkeys(map(str, range(len(first))), pl.String)
        cells = pl.read_csv(text, has_header=False, eol_char="}", quote_char=None, schema=schema).get_columns()
        if spare and not (cells[0].fill_null("") == first[0].decode()).all():
            return None
        return dict(zip(names, map(read_values, cells[spare:], keys), strict=True))
    except (ValueError, pl.exceptions.PolarsError):
        return None


def read_values(cells: pl.Series, key: str) -> Stored:
    if cells.null_count() or not cells.str.starts_with(key).all():
        raise ValueError("other keys")
    values = cells.str.strip_prefix(key)
    if values[0][-1:].isspace() or not values[0]:
        values = values.str.strip_chars_end()
    numbers = values.cast(pl.Float64, strict=False)
    if not numbers.null_count() or numbers.null_count() == (values == "null").sum():
        array = numbers.to_numpy(writable=True)
        return values.replace(["null", "NaN"], None) if (np.abs(array) >= EXACT_INTEGERS).any() else array
    if not values.str.contains(r'^("([^"\\\x00-\x1f]|\\.)*"|true|false|null)$').all():
        raise ValueError("values of several types")
    if values.str.contains("\\", literal=True).any():
        return to_series(from_json(f"[{values.str.join(',').item()}]"))
    return values.replace("null", None).str.strip_chars('"')


def joined(parts: "list[Stored | None]", lengths: list[int]) -> Stored:
    """One column from its pieces, some of which may lack it."""
    filled = [np.full(length, np.nan) if part is None else part for part, length in zip(parts, lengths, strict=True)]
    if all(isinstance(part, np.ndarray) for part in filled):
        return np.concatenate(filled)
    return pl.concat(to_series(part.tolist()) if isinstance(part, np.ndarray) else part for part in filled)
