"""What ten times the input costs on each route, up to the limits: python -m benchmarks.growth [WORDS]"""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import polars as pl

from benchmarks.bodies import FORMATS, RESIDUALS, as_columns, as_csv, as_json, as_png, draw, least_squares, written
from benchmarks.serving import Running, serve
from benchmarks.tables import Row, print_table
from benchmarks.timing import Client, median_seconds


def points(n: int) -> bytes:
    return as_csv(draw("clusters", n))


def log(n: int, columns: int = 0) -> bytes:
    """Predictions with their day and segment, and other inputs."""
    predicted, errors = draw("gaussian", n)
    rows = np.arange(n)
    table = {"y_pred": predicted, "y_true": predicted + errors, "day": rows // 50, "segment": rows % 40}
    inputs = {f"input {k}": draw("uniform", n, k)[0].round(3) for k in range(columns)}
    return written(pl.DataFrame(table | inputs).write_csv)


def with_reference(n: int) -> bytes:
    now, before = (as_columns(draw("gaussian", n, seed), RESIDUALS) for seed in (0, 1))
    return json.dumps({**now, "reference": before}).encode()


def panels(n: int) -> bytes:
    return json.dumps({"panels": [as_columns(draw("gaussian", n // 20, seed)) for seed in range(20)]}).encode()


#: What grows, the route, the body of a size, and the larger size.
CASES: list[tuple[str, str, Callable[[int], bytes], int]] = [
    ("points", "classify", points, 2_000_000),
    ("records", "classify", lambda n: FORMATS["JSON records"](draw("ties", n)), 2_000_000),
    ("residuals", "classify", lambda n: as_json(least_squares(draw("gaussian", n)), RESIDUALS), 2_000_000),
    ("points", "classify?include=shape,forest,diagnostics", points, 2_000_000),
    ("points", "classify?kind=qq", points, 2_000_000),
    ("rows", "classify?judge=mean", log, 2_000_000),
    ("rows", "classify?unit=day", log, 2_000_000),
    ("rows, with a reference", "classify", with_reference, 1_000_000),
    ("unused columns", "classify", partial(log, 1000), 9_000),
    ("pixels", "classify", lambda pixels: as_png(draw("gaussian", 300), (pixels / 6.4 / 4.8) ** 0.5), 39_000_000),
    ("points", "scagnostics", points, 2_000_000),
    ("rows", "classify/batch?group_by=segment", log, 2_000_000),
    ("columns", "classify/batch?against=all", partial(log, 5000), 900),
    ("points", "plot", points, 2_000_000),
    ("points", "lineup", points, 100_000),
    ("residuals", "lineup?format=png", lambda n: as_json(least_squares(draw("gaussian", n)), RESIDUALS), 100_000),
    ("points", "lineup/evaluate", panels, 2_000_000),
]


def cost(server: Running, route: str, body: bytes) -> tuple[float, float]:
    """Seconds, and the worker's peak in megabytes."""
    with server.peak_memory() as peak:
        (seconds,) = median_seconds([partial(Client(server).send, f"/v1/{route}", body)], 3)
    return seconds, peak.megabytes


def growth(server: Running, words: str) -> Iterator[Row]:
    yield "Route", "Up to", "Time", "Against a tenth", "Peak memory", "Against a tenth"
    for what, route, body, size in CASES:
        if words in f"{route} {what}":
            (before, smaller), (seconds, peak) = (cost(server, route, body(n)) for n in (size // 10, size))
            figures = f"{seconds:.2f} s", f"{seconds / before:.1f}", f"{peak:.0f} MB", f"{peak / smaller:.1f}"
            yield f"`{route}`", f"{size:,} {what}", *figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="run the cases whose route or input holds these")
    words = parser.parse_args().words
    with serve() as server:
        print_table(growth(server, words))


if __name__ == "__main__":
    main()
