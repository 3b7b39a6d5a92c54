"""Quotes the caller's own names and values in messages, at a bounded length."""

import reprlib
from collections.abc import Sequence

MAX_LISTED = 40

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlevel = 2


def quoted(value: object) -> str:
    return _brief.repr(value)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(map(quoted, names[:MAX_LISTED])) + more if names else "none"
