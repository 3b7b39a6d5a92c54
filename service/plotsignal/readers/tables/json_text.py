"""Parses JSON and JSON Lines. In a large body, a long column of numbers becomes an array in place of a list."""

import io
import re
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np
from pydantic_core import from_json

from plotsignal.arrays import Floats
from plotsignal.errors import TooLarge, Unreadable
from plotsignal.settings import Limits

#: The memory that a parsed body may take, for each value that the limit allows. It admits the most rows as records.
BYTES_A_VALUE = 68
LONG_COLUMN_BYTES = 2**19

# A CSV header may open with a bracket too, as in `[kg],[m]`.
_OPENING = re.compile(rb'\s*(\{|\[\s*([-\d"\[\]{]|null|NaN|Infinity|true|false|$))')
# JSON below a comment or a Markdown fence is refused as JSON, and not as a puzzling CSV file.
_BELOW_A_REMARK = re.compile(rb'\s*(//|```|#)[^\n]*\n\s*(\[\s*)?\{\s*"')
_COLUMN_OPENING = re.compile(rb"\[[-\dn]")


def looks_like_json(text: bytes) -> bool:
    return bool(_OPENING.match(text) or _BELOW_A_REMARK.match(text))


def parse_json(text: bytes, limits: Limits) -> Any:
    """The value of a JSON text, or the list of the values of JSON Lines."""
    check_values(text, limits)
    if len(text) > LONG_COLUMN_BYTES:
        # msgspec refuses Python's NaN, and anything but an object.
        with suppress(ValueError, RecursionError):
            return parse_with_arrays(text)
    try:
        return from_json(text, cache_strings="keys")
    except ValueError as error:
        reason = str(error)
    if reason.startswith("trailing characters"):
        # `curl -d` strips the line breaks between records.
        lines = io.BytesIO(text if b"\n" in text else re.sub(rb"\}\s*\{", b"}\n{", text))
        values = []
        for number, line in enumerate(lines, 1):
            try:
                if not line.isspace():
                    values.append(from_json(line, cache_strings="keys"))
            except ValueError as error:
                reason = str(error).replace("line 1", f"line {number}") if values else reason
                break
        else:
            return values
    if _BELOW_A_REMARK.match(text):
        raise Unreadable("invalid_json", "JSON can have no comment or Markdown fence around it. Remove those lines.")
    raise Unreadable("invalid_json", f"The body starts like JSON, but is not: {reason}.")


def check_values(text: bytes, limits: Limits) -> None:
    """Count before parsing: a value may take 2 bytes as text, but takes from 32 to over 200 once parsed."""
    if len(text) <= limits.max_json_values:
        return
    counts, step = np.zeros(4, np.int64), 2**18
    for start in range(0, len(text), step):
        chunk = np.frombuffer(text, np.uint8, min(step, len(text) - start), start)
        counts += [np.count_nonzero(chunk == mark) for mark in b',[{"']
    commas, arrays, objects, quotes = counts.tolist()
    keys = text.count(b'":') if quotes > limits.max_columns else 0
    # Records share their keys. Those of an object that is wider than any table are row names, each held apart.
    row_names = max(keys - objects * limits.max_columns, 0)
    strings = quotes // 2 - keys
    values = commas + arrays + objects
    parsed_bytes = 32 * commas + 64 * arrays + 184 * objects + 48 * strings + 100 * row_names
    if values > limits.max_json_values or parsed_bytes > BYTES_A_VALUE * limits.max_json_values:
        raise TooLarge(
            "too_many_values",
            f"The JSON holds about {values:,} values, which would take {parsed_bytes / 1e6:,.0f} MB once parsed. The "
            f"limits are {limits.max_json_values:,} and {BYTES_A_VALUE * limits.max_json_values / 1e6:,.0f} MB. Send "
            "only the columns to plot, as arrays of numbers, or send CSV or Parquet, or raise "
            "PLOTSIGNAL_MAX_JSON_VALUES.",
        )


def parse_with_arrays(text: bytes | memoryview) -> dict[str, Any]:
    """An object whose long columns go straight to arrays: a Python float a number takes four times the memory."""

    def parse(value: memoryview) -> Any:
        if len(value) > LONG_COLUMN_BYTES and value[:1] == b"{":
            return parse_with_arrays(value)
        is_long = len(value) > LONG_COLUMN_BYTES and _COLUMN_OPENING.match(value)
        array = to_array(bytes(value[1:-1])) if is_long else None
        return from_json(bytes(value), cache_strings="keys") if array is None else array

    return {key: parse(memoryview(raw)) for key, raw in msgspec.json.decode(text, type=dict[str, msgspec.Raw]).items()}


def to_array(numbers: bytes) -> Floats | None:
    """The inside of an array of plain numbers, which is a CSV column with commas for line breaks."""
    import polars as pl

    try:
        column = pl.read_csv(
            numbers,
            has_header=False,
            eol_char=",",
            separator="]",
            quote_char=None,
            schema={"numbers": pl.Float64},
            null_values=["null", " null"],
        ).to_series()
    except pl.exceptions.PolarsError:
        return None
    array = column.to_numpy(writable=True)
    # Whole numbers beyond this would be rounded, and they may be identifiers.
    return None if (np.abs(array) >= 2**53).any() else array
