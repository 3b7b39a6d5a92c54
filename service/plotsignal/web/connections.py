"""The connections that a worker's event loop reads itself, so that a slow or silent caller holds no thread."""

import selectors
import socket
import time
from collections.abc import Callable
from contextlib import suppress

MAX_HEAD_BYTES = 2**16
END_OF_HEAD = b"\r\n\r\n"


def fault_in_head(head: bytes) -> tuple[int, str] | None:
    """The status and the reason, if an unfinished request line and headers can no longer become valid."""
    if len(head) >= MAX_HEAD_BYTES:
        return 431, "The request's headers are too long. Data go in the body."
    if b"\n\n" in head or (head and not head[:1].isalpha()):
        return 400, "The request is not valid HTTP. This port has no TLS."
    return None


def receive(client: socket.socket, size: int) -> bytes | None:
    """What has arrived on a non-blocking socket, which may be nothing. None once the caller has gone."""
    try:
        return client.recv(size) or None
    except BlockingIOError:
        return b""
    except OSError:
        return None


class Watchlist:
    """Sockets that the loop reads for a limited time. `on_close` is called whenever one is closed here."""

    def __init__(self, selector: selectors.BaseSelector, seconds: float, on_close: Callable[[], None]) -> None:
        self.selector, self.seconds, self.on_close = selector, seconds, on_close
        #: In order of insertion, which is earliest first.
        self.deadlines: dict[socket.socket, float] = {}

    def add(self, client: socket.socket, on_readable: Callable[[socket.socket], None]) -> None:
        if client not in self.deadlines:
            self.deadlines[client] = time.monotonic() + self.seconds
            self.selector.register(client, selectors.EVENT_READ, on_readable)

    def remove(self, client: socket.socket) -> None:
        if self.deadlines.pop(client, None) is not None:
            self.selector.unregister(client)

    def close(self, client: socket.socket) -> None:
        self.remove(client)
        self.on_close()
        with suppress(OSError):
            client.close()

    def close_overdue(self) -> None:
        while self.deadlines and self.deadlines[client := next(iter(self.deadlines))] <= time.monotonic():
            self.close(client)

    def linger(self, client: socket.socket) -> None:
        """Close once the caller has. Many send their whole body before they read, and a reset would hide the reply."""
        self.remove(client)
        with suppress(OSError):
            client.shutdown(socket.SHUT_WR)
        self.add(client, self._discard)

    def _discard(self, client: socket.socket) -> None:
        if receive(client, 2**20) is None:
            self.close(client)
