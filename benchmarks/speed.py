"""Times a real one-worker server and the command line, as multiples of yardsticks taken in turn with them.

    python -m benchmarks.speed [PART...]

Machines differ and are noisy, so each figure is a ratio of medians from one run.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import get_args

import numpy as np
from pydantic import BaseModel

from benchmarks import bodies
from benchmarks.bodies import FORMATS, INFER, RESIDUALS, SHAPES, as_columns, as_csv, as_json, draw, least_squares
from benchmarks.serving import megabytes, serve
from benchmarks.tables import Row, print_table
from benchmarks.timing import Client, Task, median_seconds
from plotsignal.arrays import Floats
from plotsignal.options import Extra
from plotsignal.render.options import Design

SMALL, LARGE = 300, 10**6


class Points(BaseModel):
    x: list[float]
    y: list[float]


def parse(body: bytes) -> tuple[Floats, Floats]:
    points = Points.model_validate_json(body)
    return np.array(points.x), np.array(points.y)


def ratio(task: Task, yardstick: Task, rounds: int) -> str:
    """The ratio, and the whole time."""
    seconds, unit = median_seconds([task, yardstick], rounds)
    return f"{seconds / unit:.2f} ({seconds * 1e3:,.{int(seconds < 0.01)}f} ms)"


def shapes(client: Client) -> Iterator[Row]:
    ping, classify = partial(client.send, "/health/live"), partial(client.send, "/v1/classify")
    yield "Shape", "300 points, pings", "300 residuals, pings", "A million points, parses"
    for shape in SHAPES:
        small, large = draw(shape, SMALL), as_json(draw(shape, LARGE))
        yield (
            shape,
            ratio(partial(classify, as_json(small)), ping, 300),
            ratio(partial(classify, as_json(least_squares(small), RESIDUALS)), ping, 300),
            ratio(partial(classify, large), partial(parse, large), 5),
        )


def formats(client: Client) -> Iterator[Row]:
    small, large = draw("gaussian", SMALL), draw("gaussian", LARGE)
    ping, parse_large = partial(client.send, "/health/live"), partial(parse, as_json(large))

    def cells(request: Callable[[Floats], Task]) -> Row:
        return ratio(request(small), ping, 300), ratio(request(large), parse_large, 3)

    def posting(write: Callable[[Floats], bytes], points: Floats) -> Task:
        return partial(client.send, "/v1/classify", write(points))

    yield "Body", "300 points, pings", "A million, parses"
    for name, write in FORMATS.items():
        yield name, *cells(partial(posting, write))
    yield "Binary tensors", *cells(lambda points: partial(client.send, INFER, *bodies.as_tensors(points)))


def options(client: Client) -> Iterator[Row]:
    def cell(query: str, more: str, n: int) -> str:
        points, codes = draw("gaussian", n), np.arange(n) % 50
        columns: dict[str, object] = {**as_columns(points, RESIDUALS)}
        plain = partial(client.send, "/v1/classify", json.dumps(columns).encode())
        extras = {"reference": as_columns(draw("gaussian", n, 1), RESIDUALS), "day": codes.tolist()}
        body = json.dumps(columns | {name: extras[name] for name in more.split()}).encode()
        return ratio(partial(client.send, f"/v1/classify?{query}", body), plain, 100 if n == SMALL else 3)

    yield "Option", "300 residuals, plain requests", "100,000"
    queries = ["judge=mean", "judge=quantile", "kind=qq", "monitor=m", *(f"include={name}" for name in get_args(Extra))]
    for query, more in (dict.fromkeys(queries, "") | {"": "reference", "unit=day": "day"}).items():
        yield f"`{query or more}`", cell(query, more, SMALL), cell(query, more, 100_000)


def pictures(client: Client) -> Iterator[Row]:
    points = draw("line", SMALL)
    body, large, scatterplot = as_json(points), as_json(draw("line", LARGE)), partial(bodies.as_png, points)
    yield "Design", "Picture, scatterplots", "Lineup, scatterplots", "Picture of a million, classifications"
    for design in get_args(Design):
        picture = partial(client.send, f"/v1/plot?design={design}")
        yield (
            f"`{design}`",
            ratio(partial(picture, body), scatterplot, 15),
            ratio(partial(client.send, f"/v1/lineup?format=png&design={design}", body), scatterplot, 15),
            ratio(partial(picture, large), partial(client.send, "/v1/classify", large), 1),
        )


def many(client: Client) -> Iterator[Row]:
    def send_each(plots: list[bytes]) -> None:
        for plot in plots:
            client.send("/v1/classify", plot)

    yield "Plots of 300", "Evaluating 20 panels, single requests", "A batch of 1,000, share of 1,000 requests"
    for kind, names in (("scatter", ("x", "y")), ("residual", RESIDUALS)):
        plots = [as_columns(draw("gaussian", SMALL, seed), names) for seed in range(1000)]
        singles = [json.dumps(plot).encode() for plot in plots]
        lineup = partial(client.send, "/v1/lineup/evaluate", json.dumps({"panels": plots[:20]}).encode())
        batch = partial(client.send, "/v1/classify/batch", json.dumps({"plots": plots}).encode())
        yield kind, ratio(lineup, partial(send_each, singles[:1]), 100), ratio(batch, partial(send_each, singles), 3)


def command_line(client: Client) -> Iterator[Row]:
    yield "`plotsignal classify`", "Time"
    with tempfile.TemporaryDirectory() as folder:
        for name, body, count in (
            ("One CSV file of 300 points", as_csv(draw("gaussian", SMALL)), 1),
            ("1,000 of them", as_csv(draw("gaussian", SMALL)), 1000),
            ("One of a million points", as_csv(draw("gaussian", LARGE)), 1),
            ("One PNG", bodies.as_png(draw("gaussian", SMALL)), 1),
        ):
            (file := Path(folder, "plot")).write_bytes(body)
            command = [sys.executable, "-m", "plotsignal", "classify", *[str(file)] * count]
            yield name, f"{median_seconds([partial(subprocess.run, command, capture_output=True)], 3)[0]:.2f} s"


def footprint(client: Client) -> Iterator[Row]:
    yield "One worker", "Measured"
    start = time.perf_counter()
    with serve() as server:
        yield "From start to ready", f"{time.perf_counter() - start:.1f} s"
        (worker,) = server.worker_pids()
        yield "Memory when idle", f"{megabytes(worker, 'VmRSS'):.0f} MB"
        largest = draw("gaussian", 2 * LARGE)
        for name in ("Parquet", "CSV", "JSON columns", "JSON pairs", "JSON records"):
            with server.peak_memory() as peak:
                Client(server).send("/v1/classify", FORMATS[name](largest))
            yield f"Peak, two million points as {name}", f"{peak.megabytes:.0f} MB"


PARTS = {part.__name__: part for part in (shapes, formats, options, pictures, many, command_line, footprint)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    names = parser.parse_args().parts or PARTS
    with serve() as server:
        for name in names:
            print_table(PARTS[name](Client(server)))


if __name__ == "__main__":
    main()
