"""False alarms in every null cell."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import stats

from benchmarks.verdict.judge import p_values, stream
from benchmarks.verdict.null_cells import Cell, cells
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore

SIZES = (10, 30, 100, 1000, 100_000)
#: The most false alarms allowed at each alpha.
BOUNDS = {0.05: 0.06, 0.01: 0.015}


class Result(NamedTuple):
    cell: Cell
    n: int
    p_values: Floats

    def rate(self, alpha: float) -> float:
        return float(np.mean(self.p_values <= alpha))

    def exceeds(self, alpha: float) -> bool:
        """By more than sampling error, at 1% on one side."""
        return stats.binom.sf(np.sum(self.p_values <= alpha) - 1, len(self.p_values), BOUNDS[alpha]) < 0.01


def measure(models: ModelStore, n: int, draws: int) -> list[Result]:
    results = []
    for cell in cells():
        rng = stream("nulls", cell.family, cell.name, n)
        results.append(Result(cell, n, p_values((cell.draw(rng, n) for _ in range(draws)), models, cell.options)))
    return results


def report(results: list[Result]) -> None:
    """Each entry is the mean and the worst of a family's cells."""
    sizes, families = sorted({result.n for result in results}), defaultdict(list)
    for result in results:
        families[result.cell.family].append(result)
    print("| Null | Cells | alpha |", *(f"n = {n:,} |" for n in sizes), "\n" + "|---" * (len(sizes) + 3) + "|")
    for family, members in families.items():
        for alpha in BOUNDS:
            rates = [[result.rate(alpha) for result in members if result.n == n] for n in sizes]
            entries = (f"{np.mean(found):.1%} ({max(found):.1%}) |" for found in rates)
            print(f"| {family} | {len(rates[0])} | {alpha} |", *entries)
    print("\n| Null | Draws | At or under 0.001 | At or under 0.0001 |\n" + "|---" * 4 + "|")
    for family, members in families.items():
        pooled = np.concatenate([result.p_values for result in members])
        print(f"| {family} | {len(pooled):,} | {np.mean(pooled <= 1e-3):.5f} | {np.mean(pooled <= 1e-4):.6f} |")
    print()
    for result in results:
        for alpha in filter(result.exceeds, BOUNDS):
            cell = result.cell
            print(f"Over the bound at {alpha}: {cell.family}, {cell.name}, n = {result.n}: {result.rate(alpha):.1%}")
