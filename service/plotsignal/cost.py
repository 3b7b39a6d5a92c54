"""Lets a server hear that a request is heavy, before its memory and time are spent.

A small body can hold a large table or image, or ask for many plots. Code that learns the real size, which is wherever
a limit is checked, calls `expect`. Outside a server that does nothing.
"""

from collections.abc import Callable
from contextvars import ContextVar

#: The most that a light request may hold. Each takes some tens of milliseconds and megabytes.
LIGHT_BYTES, LIGHT_POINTS, LIGHT_PIXELS = 2**20, 50_000, 2_000_000

on_heavy: ContextVar[Callable[[], None] | None] = ContextVar("on_heavy", default=None)


def expect(*, size_bytes: int = 0, points: int = 0, pixels: int = 0) -> None:
    """Announce work on this much. Under a server, heavy work waits here for its turn."""
    if (size_bytes > LIGHT_BYTES or points > LIGHT_POINTS or pixels > LIGHT_PIXELS) and (wait := on_heavy.get()):
        wait()
