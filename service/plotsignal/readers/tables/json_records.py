"""Turns a long run of JSON records into columns, piece by piece, without holding a Python object for each value."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from pydantic_core import from_json

from plotsignal.readers.tables.table import Stored
from plotsignal.readers.tables.values import EXACT_INTEGERS, to_series, to_stored

PIECE_BYTES = 2**21
#: What stands between two records, in an array or in JSON Lines.
_GAP = re.compile(rb'\}(\s*+,?\s*+)(?=\{\s*+")')
_KEY = re.compile(rb'[^"]*+"[^"]*+"\s*+:\s*+')

Columns = dict[str, Stored]


def read_records(text: bytes, start: int, end: int, max_values: int) -> Columns:
    """The columns of the records in `text[start:end]`. Raises `ValueError` where that has to be parsed whole."""
    gap = _GAP.search(text, start, end)
    if gap is None or (b"," in gap[1]) != (b"[" in text[:start]):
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
