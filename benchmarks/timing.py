"""Times requests beside their yardsticks."""

import statistics
import time
from collections.abc import Callable, Sequence

from benchmarks.serving import Running

Task = Callable[[], object]


class Client:
    """One connection, kept alive."""

    def __init__(self, server: Running) -> None:
        self.connection = server.connect()

    def send(self, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> bytes:
        self.connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {answer!r}")
        return answer


def cpu_time(task: Task) -> float:
    """The CPU seconds that one run takes in this process."""
    start = time.process_time()
    task()
    return time.process_time() - start


def median_seconds(tasks: Sequence[Task], rounds: int) -> list[float]:
    """The tasks take turns, so that a change in the machine's load falls on all alike."""
    seconds: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, record in zip(tasks, seconds, strict=True):
            start = time.perf_counter()
            task()
            record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in seconds]
