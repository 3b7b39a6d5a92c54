"""Starts the real service on a free loopback port, for benchmarks and tests."""

import http.client
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
#: Long enough to compile every kernel on a busy machine.
START_SECONDS = 300


@dataclass
class Peak:
    megabytes: float = 0.0


@dataclass(frozen=True)
class Running:
    process: subprocess.Popen[bytes]
    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=START_SECONDS)

    def worker_pids(self) -> list[int]:
        pids = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):
                if f"PPid:\t{self.process.pid}\n" in status.read_text():
                    pids.append(int(status.parent.name))
        return pids

    @contextmanager
    def peak_memory(self) -> Iterator[Peak]:
        """That of the largest worker during the block, known once it ends."""
        peak = Peak()
        for pid in self.worker_pids():
            Path(f"/proc/{pid}/clear_refs").write_text("5")
        yield peak
        peak.megabytes = max(megabytes(pid, "VmHWM") for pid in self.worker_pids())

    def send(self, path: str, body: bytes | None = None, **headers: str) -> tuple[int, bytes]:
        """One request on a connection of its own."""
        with closing(self.connect()) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()


def megabytes(pid: int, measure: str) -> float:
    """From Linux's accounts: `VmRSS` is the memory in use, and `VmHWM` its peak."""
    return int(re.findall(rf"{measure}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    """With that of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(
    command: Sequence[str | Path] = (sys.executable, "-m", "plotsignal"),
    cwd: Path = CHECKOUT,
    port: int | None = None,
    **settings: object,
) -> Iterator[Running]:
    """Yields once the service is ready. It has one worker unless `settings` say otherwise."""
    port = port or free_port()
    variables = {f"PLOTSIGNAL_{name.upper()}": str(value) for name, value in {"workers": 1, **settings}.items()}
    with tempfile.NamedTemporaryFile("ab", suffix=".log") as log:
        process = subprocess.Popen(
            [*command, "serve", "--port", str(port)], cwd=cwd, env=os.environ | variables, stdout=log, stderr=log
        )
        running = Running(process, port, Path(log.name))
        try:
            wait_until_ready(running)
            yield running
        finally:
            process.terminate()
            process.wait()


def wait_until_ready(running: Running) -> None:
    deadline = time.monotonic() + START_SECONDS
    while running.process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if running.send("/health/ready")[0] == 200:
                return
        time.sleep(0.02)
    raise RuntimeError(f"The service did not start:\n{running.log.read_text()}")
