"""The cost of a report: python -m benchmarks.report

Times are CPU times, beside matplotlib drawing 300 points on default axes and saving a PNG.
"""

import io
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import plotsignal
from benchmarks.timing import cpu_time


def scatterplot() -> None:
    figure = Figure()
    figure.add_subplot().scatter(*np.random.default_rng(0).normal(size=(2, 300)))
    figure.savefig(io.BytesIO())


def log(rows: int, first_day: int, days: int, fault: float = 0) -> dict[str, Any]:
    """With five inputs. The fault is in one region, from the middle of the span on."""
    rng = np.random.default_rng(first_day)
    day, region, inputs = np.arange(rows) * days // rows, rng.choice(list("abcdef"), rows), rng.normal(size=(4, rows))
    y_pred = inputs.sum(axis=0)
    y_true = y_pred + rng.normal(size=rows) + fault * (region == "a") * (day >= days / 2)
    columns = {"date": np.datetime64("2024-01-01") + first_day + day, "region": region}
    return columns | dict(zip("pqrs", inputs, strict=True)) | {"y_true": y_true, "y_pred": y_pred}


def seconds(work: Callable[[], object]) -> float:
    return statistics.median([cpu_time(work) for _ in range(4)][1:])


def main() -> None:
    x, e = np.random.default_rng(0).normal(size=(2, 300))
    cases = {"300 points": partial(plotsignal.report, {"x": x, "y": x + e})}
    for rows in (2000, 20_000):
        name = f"{rows:,} rows against {10 * rows:,}, with dates and five inputs"
        cases[name] = partial(plotsignal.report, log(rows, 140, 14, fault=3), reference=log(10 * rows, 0, 140))
    yardstick = seconds(scatterplot)
    print("| Report on | Time | In matplotlib scatterplots | Size |\n|---|---|---|---|")
    for name, report in cases.items():
        taken = seconds(report)
        print(f"| {name} | {taken:.2f} s | {taken / yardstick:.1f} | {len(report().html) / 1e6:.1f} MB |")


if __name__ == "__main__":
    main()
