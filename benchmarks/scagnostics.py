"""Scagnostics in process: their time against the Delaunay yardstick, and their agreement with the reference program.

python -m benchmarks.scagnostics [DATA_FOLDER]
"""

import argparse
import gzip
import json
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import Delaunay
from scipy.stats import spearmanr

from benchmarks.bodies import SHAPES, draw
from benchmarks.timing import cpu_time
from plotsignal.plot import Plot
from plotsignal.scagnostics import NAMES, measure

SIZES = (100, 300, 1_000, 10_000, 100_000, 1_000_000)


def cost(shape: str, n: int, rng: np.random.Generator) -> tuple[float, float]:
    """Median CPU seconds of `measure` on fresh draws, with its two sorts, and of the yardstick run in between."""
    ours, yardstick = [], []
    for seed in range(31 if n <= 10_000 else 5):
        yardstick.append(cpu_time(partial(Delaunay, rng.random((1000, 2)))))
        x, y = draw(shape, n, seed)
        ours.append(cpu_time(partial(measure, Plot(x, y))))
    return float(np.median(ours)), float(np.median(yardstick))


def print_speed() -> None:
    rng = np.random.default_rng(1)
    print("Milliseconds, and in brackets Delaunay yardsticks\n")
    print("| Points | " + " | ".join(SHAPES) + " |\n" + "|---" * (len(SHAPES) + 1) + "|")
    for n in SIZES:
        costs = [cost(shape, n, rng) for shape in SHAPES]
        print(f"| {n:,} | " + " | ".join(f"{1000 * ours:.2f} ({ours / unit:.2f})" for ours, unit in costs) + " |")


def print_agreement(folder: Path) -> None:
    errors = []
    with gzip.open(folder / "scagnostics.jsonl.gz") as lines:
        for row in map(json.loads, lines):
            x, y = np.array(row["x"], float), np.array(row["y"], float)
            expected = row["expected"] | {"monotonic": spearmanr(x, y).statistic ** 2}
            expected["outlying"] = min(expected["outlying"], 1)
            found = measure(Plot(x, y))
            errors.append([abs(found[name] - expected[name]) for name in NAMES])
    print(f"| Measure | Sets within 1e-6, of {len(errors)} | Largest difference |\n|---|---|---|")
    for name, column in zip(NAMES, np.transpose(errors), strict=True):
        print(f"| {name} | {np.sum(column <= 1e-6)} | {column.max():.1e} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder that holds scagnostics.jsonl.gz")
    if folder := parser.parse_args().data:
        print_agreement(folder)
    print_speed()


if __name__ == "__main__":
    main()
