"""Parses JSON and JSON Lines. In a large body, long columns and long runs of records become arrays."""

import io
import re
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from plotsignal.errors import TooLarge, Unreadable
from plotsignal.readers.tables.counting import count
from plotsignal.settings import Limits

#: The memory that a parsed body may take, for each value that the limit allows. It admits the most rows as records.
BYTES_A_VALUE = 68
LONG_BYTES = 2**19
#: A body with more arrays than this is one of rows, or of many small plots.
MAX_ARRAYS_TRIED = 200

# A CSV header may open with a bracket too, as in `[kg],[m]`.
_OPENING = re.compile(rb'\s*(\{|\[\s*([-\d"\[\]{]|null|NaN|Infinity|true|false|$))')
# JSON below a comment or a Markdown fence is refused as JSON, and not as a puzzling CSV file.
_BELOW_A_REMARK = re.compile(rb'\s*(//|```|#)[^\n]*\n\s*(\[\s*)?\{\s*"')
_LINES = re.compile(rb"\s*(\{)[^\n]{1,100000}\}\r?\n\s*\{")


def looks_like_json(text: bytes) -> bool:
    return bool(_OPENING.match(text) or _BELOW_A_REMARK.match(text))


def parse_json(text: bytes, limits: Limits) -> Any:
    """The value of a JSON text, or the list of the values of JSON Lines."""
    if len(text) > LONG_BYTES:
        with suppress(ValueError):
            return parse_long(text, limits)
    check_values(text, limits)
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
    commas, arrays, objects, quotes = (count(text, mark) for mark in ',[{"')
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


def parse_long(text: bytes, limits: Limits) -> Any:
    """Reads long columns and long runs of records straight to arrays, and parses what is left around them.

    A Python object for each value takes several times the time and the memory. The arrays are found by searching,
    which is ten times as fast as scanning with a parser. Raises `ValueError` where the text has to be parsed whole.
    """
    from plotsignal.readers.tables.json_arrays import long_array, read_records

    if lines := _LINES.match(text):
        end = text.rfind(b"}") + 1
        if not text[end:].strip():
            return read_records(text, lines.start(1), end, limits.max_json_values)
    tables: dict[str, Any] = {}
    kept, copied, start, room = [], 0, -1, limits.max_json_values
    for _ in range(MAX_ARRAYS_TRIED):
        if (start := text.find(b"[", max(start + 1, copied))) < 0:
            break
        table, end = long_array(text, start, LONG_BYTES, room)
        if table is not None:
            room -= sum(map(len, table.values())) if isinstance(table, dict) else table.size
            kept += [text[copied:start], b'"\\u0000%d"' % len(tables)]
            tables[f"\0{len(tables)}"], copied = table, end + 1
    if not tables:
        raise ValueError("nothing long")

    def restore(value: Any) -> Any:
        if isinstance(value, dict) and tables:
            return {key: restore(item) for key, item in value.items()}
        return tables.pop(value, value) if isinstance(value, str) else value

    check_values(rest := b"".join([*kept, text[copied:]]), limits)
    body = restore(from_json(rest, cache_strings="keys"))
    if tables:
        raise ValueError("long arrays that are not columns")
    return body
