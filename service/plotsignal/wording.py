"""Quotes the caller's own names and values in messages, at a bounded length."""

import reprlib
import zlib
from collections.abc import Sequence

MAX_LISTED = 40
MAX_NAME_LENGTH = 200

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


def quoted(value: object) -> str:
    return _brief.repr(value)


def shortened(name: str) -> str:
    """For a name that an answer may repeat many times. A checksum keeps long names apart."""
    if len(name) <= MAX_NAME_LENGTH:
        return name
    return f"{name[: MAX_NAME_LENGTH - 11]}...{zlib.crc32(name.encode(errors='replace')):08x}"


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(map(quoted, names[:MAX_LISTED])) + more if names else "none"
