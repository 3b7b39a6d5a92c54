"""Load for a server on loopback: callers that wait for their answers, callers that do not, and callers that stall."""

import asyncio
import re
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

#: In place of a status, for a request that got no answer.
LOST = 0
ANSWER_SECONDS = 60

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def message(path: str, body: bytes | None = None) -> bytes:
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: load\r\n\r\n".encode()
    return f"POST {path} HTTP/1.1\r\nHost: load\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


@dataclass
class Callers:
    """Sends over kept connections, opens one more whenever all are in use, and records what came back."""

    port: int
    seconds: dict[int, list[float]] = field(default_factory=dict)
    _idle: list[Connection] = field(default_factory=list)

    @property
    def statuses(self) -> dict[int, int]:
        return {status: len(times) for status, times in sorted(self.seconds.items())}

    async def send(self, request: bytes) -> None:
        start = time.perf_counter()
        try:
            status = await asyncio.wait_for(self._exchange(request), ANSWER_SECONDS)
        except (OSError, EOFError):
            status = LOST
        self.seconds.setdefault(status, []).append(time.perf_counter() - start)

    async def _exchange(self, request: bytes) -> int:
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection("127.0.0.1", self.port)
        with ExitStack() as cleanup:
            cleanup.callback(writer.close)
            writer.write(request)
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            status = int(head.split()[1])
            if b"connection: close" not in head:
                cleanup.pop_all()
                self._idle.append((reader, writer))
        # A refusal that does not say when to come back is as good as none.
        return LOST if status == 503 and b"retry-after: " not in head else status

    async def repeat(self, request: bytes, seconds: float, callers: int = 1, pause_seconds: float = 0) -> None:
        """Each caller sends its next request when it has the answer to its last."""
        end = time.monotonic() + seconds

        async def call() -> None:
            while time.monotonic() < end:
                await self.send(request)
                await asyncio.sleep(pause_seconds)

        await asyncio.gather(*(call() for _ in range(callers)))
        await self._hang_up()

    async def flood(self, request: bytes, count: int, per_second: float = float("inf")) -> None:
        """Requests leave on schedule, answered or not."""
        start = time.monotonic()
        async with asyncio.TaskGroup() as group:
            for number in range(count):
                await asyncio.sleep(start + number / per_second - time.monotonic())
                group.create_task(self.send(request))
        await self._hang_up()

    async def _hang_up(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()
        await asyncio.sleep(0)


@contextmanager
def stalled(port: int, opening: bytes, count: int) -> Iterator[list[socket.socket]]:
    """Connections that send the start of a request, and then nothing."""
    with ExitStack() as stack:
        address = ("127.0.0.1", port)
        connections = [stack.enter_context(socket.create_connection(address, ANSWER_SECONDS)) for _ in range(count)]
        for connection in connections:
            connection.sendall(opening)
        yield connections
