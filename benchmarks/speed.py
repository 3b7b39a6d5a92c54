"""Times the routes of a real one-worker server, as multiples of yardsticks taken in turn with them.

    python -m benchmarks.speed [--only WORDS]

Machines differ and are noisy, so each figure is a ratio of medians from one run. A new case is a row of `cases`.
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import BaseModel
from scipy.spatial import Delaunay

from benchmarks.serving import Running, cpu_seconds, megabytes, serve
from service.arrays import Floats

Task = Callable[[], object]
SHAPES = ("gaussian", "uniform", "clusters", "line")
INFER = "/v2/models/plotsignal/infer"


@dataclass(frozen=True)
class Case:
    name: str
    task: Task
    unit: str
    yardstick: Task
    rounds: int
    #: Costs that are taken off before the ratio.
    less: Sequence[Task] = ()


class Points(BaseModel):
    x: list[float]
    y: list[float]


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


def draw(shape: str, n: int) -> Floats:
    rng = np.random.default_rng(n)
    points = rng.uniform(size=(2, n)) if shape == "uniform" else rng.normal(size=(2, n))
    if shape == "clusters":
        points += rng.uniform(-12, 12, (2, 4))[:, rng.integers(4, size=n)]
    if shape == "line":
        points[1] = points[0] + 0.05 * points[1]
    return points


def as_json(points: Floats, names: Sequence[str] = ("x", "y")) -> bytes:
    return json.dumps(dict(zip(names, points.tolist(), strict=True))).encode()


def as_csv(points: Floats) -> bytes:
    return ("x,y\n" + "".join(f"{x},{y}\n" for x, y in points.T.tolist())).encode()


def as_tensors(points: Floats) -> tuple[bytes, dict[str, str]]:
    """The body and the header, in the binary form that tritonclient sends."""
    tensor = {"shape": [points.shape[1]], "datatype": "FP64", "parameters": {"binary_data_size": points[0].nbytes}}
    head = json.dumps(
        {"inputs": [{"name": name, **tensor} for name in "xy"], "parameters": {"binary_data_output": True}}
    )
    return head.encode() + points.tobytes(), {"Inference-Header-Content-Length": str(len(head))}


def parse(body: bytes) -> tuple[Floats, Floats]:
    points = Points.model_validate_json(body)
    return np.array(points.x), np.array(points.y)


def cases(client: Client) -> Iterator[Case]:
    def post(path: str, body: bytes, headers: dict[str, str] | None = None) -> Task:
        return partial(client.send, path, body, headers)

    ping = partial(client.send, "/health/live")
    delaunay = partial(Delaunay, draw("uniform", 1000).T)

    small = draw("gaussian", 300)
    residuals = as_json(small, ("fitted", "residuals"))
    yield Case("Classify 300 points", post("/v1/classify", as_json(small)), "pings", ping, 500)
    yield Case("Classify 300 points, CSV", post("/v1/classify", as_csv(small)), "pings", ping, 500)
    yield Case("Classify 300 residuals", post("/v1/classify", residuals), "pings", ping, 500)
    yield Case("Classify 300 residuals, monitored", post("/v1/classify?monitor=m", residuals), "pings", ping, 500)
    yield Case("Classify 300 points, binary tensors", post(INFER, *as_tensors(small)), "pings", ping, 500)
    for shape in SHAPES:
        body = as_json(draw(shape, 1000))
        name = f"Scagnostics of 1,000 points, {shape}, less ping and parse"
        yield Case(name, post("/v1/scagnostics", body), "Delaunay", delaunay, 200, (ping, partial(parse, body)))

    large = draw("gaussian", 10**6)
    body = as_json(large)
    parse_large = partial(parse, body)
    name = "Scagnostics of a million points, less parse and sorts"
    yield Case(name, post("/v1/scagnostics", body), "Delaunay", delaunay, 7, (parse_large, partial(np.argsort, large)))
    yield Case("Classify a million points, JSON", post("/v1/classify", body), "parses", parse_large, 7)
    yield Case("Classify a million points, CSV", post("/v1/classify", as_csv(large)), "parses", parse_large, 7)
    yield Case("Classify a million points, binary tensors", post(INFER, *as_tensors(large)), "parses", parse_large, 7)


def median_seconds(tasks: Sequence[Task], rounds: int) -> list[float]:
    """The tasks take turns, so that a change in the machine's load falls on all alike."""
    seconds: list[list[float]] = [[] for _ in tasks]
    for _ in range(rounds):
        for task, record in zip(tasks, seconds, strict=True):
            start = time.perf_counter()
            task()
            record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in seconds]


def footprint() -> None:
    start = time.perf_counter()
    with serve() as server:
        seconds = time.perf_counter() - start
        (worker,) = server.worker_pids()
        used = cpu_seconds(server.process.pid) + cpu_seconds(worker)
        print(f"| From start to ready | {seconds:.1f} s | {used:.1f} s of CPU |")
        print(f"| Memory of an idle worker | {megabytes(worker, 'VmRSS'):.0f} MB | |")
        largest = draw("gaussian", 2 * 10**6)
        for body in (as_csv(largest), as_json(largest), json.dumps([{"x": x, "y": y} for x, y in largest.T]).encode()):
            Client(server).send("/v1/classify", body)
        print(f"| Peak memory, two million points as CSV, columns or records | {megabytes(worker, 'VmHWM'):.0f} MB | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="run the cases whose names hold these words; or `footprint`")
    only = parser.parse_args().only
    print("| Case | Time | In yardsticks |\n|---|---|---|")
    with serve() as server:
        for case in cases(Client(server)):
            if only in case.name:
                seconds, yardstick, *less = median_seconds([case.task, case.yardstick, *case.less], case.rounds)
                ratio = (seconds - sum(less)) / yardstick
                print(f"| {case.name} | {seconds * 1e3:.2f} ms | {ratio:.2f} {case.unit} |", flush=True)
    if only in ("", "footprint"):
        footprint()


if __name__ == "__main__":
    main()
