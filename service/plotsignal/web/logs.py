"""The log: one JSON object a line, on standard error. It never holds anything that a caller sent as data."""

import logging
import os
import sys
import time
import traceback
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from plotsignal.web.exchange import Exchange


def line(level: str, message: str, **fields: Any) -> str:
    record = {"time": round(time.time(), 3), "level": level, "pid": os.getpid(), "message": message, **fields}
    return to_json(record).decode()


def write(level: str, message: str, **fields: Any) -> None:
    """One write a line, so that the workers' lines never mix. `logging` would cost several times as much."""
    # A full disk or a closed pipe is no reason to fail a request.
    with suppress(OSError):
        sys.stderr.write(line(level, message, **fields) + "\n")


def request(exchange: Exchange, seconds: float) -> None:
    write(
        "error" if exchange.status == 500 else "info",
        "request",
        request_id=exchange.request_id,
        route=exchange.route,
        status=exchange.status,
        code=exchange.code,
        body_bytes=exchange.body_bytes,
        milliseconds=round(seconds * 1e3, 2),
    )


def fault(error: BaseException, request_id: str | None = None) -> None:
    write("error", "fault", request_id=request_id, **describe(error))


def describe(error: BaseException) -> dict[str, Any]:
    """An exception's type and place. Its message is left out, since it may quote the caller's values."""
    frames = traceback.walk_tb(error.__traceback__)
    stack = [f"{frame.f_globals.get('__name__')}:{number} in {frame.f_code.co_name}" for frame, number in frames]
    return {"exception": type(error).__qualname__, "stack": stack}


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        return line(record.levelname.lower(), record.getMessage(), **(describe(error) if error else {}))
