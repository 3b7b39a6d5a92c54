"""Accuracy of the shape network and the forest, through the shipped models: python -m benchmarks.shapes"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from plotsignal.networks.forest import forest_signal
from plotsignal.networks.shape import classify_shape
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from training.shapes.simulate import DEPENDENT, LABELS, shuffled, standard, varied

SEED = 2019
SIZES = (10, 15, 23, 30, 50, 100, 300, 1_000, 10_000)

Simulator = Callable[[str, int, Generator], Plot]


class Row(NamedTuple):
    figure: str
    #: A share, from 0 to 1.
    value: float
    plots: int


def draw(simulate: Simulator, label: str, n: int | None, rng: Generator) -> Plot:
    """Without `n`, of 100 to 500 points, as the benchmark's design has it."""
    return simulate(label, n or int(rng.integers(100, 501)), rng)


def shape_accuracy(models: ModelStore, plots: int, n: int | None = None, simulate: Simulator = standard) -> float:
    rng = np.random.default_rng([SEED, n or 0])
    labels = (LABELS[i % len(LABELS)] for i in range(plots))
    return sum(classify_shape(draw(simulate, label, n, rng), models)[0] == label for label in labels) / plots


def forest_alarms(
    models: ModelStore,
    plots: int,
    null: bool,
    n: int | None = None,
    labels: tuple[str, ...] = DEPENDENT,
    simulate: Simulator = standard,
) -> float:
    """The share of plots that the forest calls signal; with `null`, after their y is shuffled."""
    rng = np.random.default_rng([SEED, n or 0, null])
    alarms = 0
    for i in range(plots):
        plot = draw(simulate, labels[i % len(labels)], n, rng)
        plot = shuffled(plot, rng) if null else plot
        alarms += forest_signal(plot, models) > 0.5
    return alarms / plots


def shape_rows(models: ModelStore, plots: int = 28_000) -> list[Row]:
    return [Row("14 shapes named right", shape_accuracy(models, plots), plots)]


def forest_rows(models: ModelStore, plots: int = 4000) -> list[Row]:
    linear = ("binormal_up", "binormal_down")
    worst = max(forest_alarms(models, plots, null=True, n=n) for n in SIZES if n <= 1000)
    return [
        Row("Forest: signal plots found", forest_alarms(models, 2 * plots, null=False), 2 * plots),
        Row("Forest: false alarms", forest_alarms(models, plots, null=True), plots),
        Row("Forest: false alarms at the worst size from 10 to 1,000", worst, plots),
        # The forest judges each panel alone, so a lineup's rates a panel are those of its two kinds of panel.
        Row("Forest on lineups: linear plots found", forest_alarms(models, plots, null=False, labels=linear), plots),
        Row("Forest on lineups: false alarms", forest_alarms(models, plots, null=True, labels=linear), plots),
    ]


def main() -> None:
    models = ModelStore()
    print("| Figure | Measured | Plots |\n|---|---|---|")
    for row in shape_rows(models) + forest_rows(models):
        print(f"| {row.figure} | {row.value:.2%} | {row.plots:,} |")
    print("\n| Points | Shapes right | The same, varied | Forest finds | The same, varied | False alarms, varied |")
    print("|---" * 6 + "|")
    for n in SIZES:
        shares = (
            shape_accuracy(models, 1400, n),
            shape_accuracy(models, 1400, n, varied),
            forest_alarms(models, 1000, null=False, n=n),
            forest_alarms(models, 1000, null=False, n=n, simulate=varied),
            forest_alarms(models, 2800, null=True, n=n, labels=LABELS, simulate=varied),
        )
        print(f"| {n:,} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)


if __name__ == "__main__":
    main()
