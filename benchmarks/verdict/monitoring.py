"""Real models watched against a reference: python -m benchmarks.verdict.monitoring"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from benchmarks.verdict.judge import DEFAULTS, judge, residual_plot, stream
from benchmarks.verdict.real_models import Log, forecast, logs, panel
from plotsignal.arrays import Floats, Ints
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot

BATCH, REFERENCE = 500, 5000

#: From the quantile of each prediction, a shift of the residual in local standard deviations and a factor for it.
Fault = Callable[[Generator, Floats], tuple[Floats, float]]
FAULTS: dict[str, Fault] = {
    "shift": lambda rng, share: (np.full(len(share), 0.12), 1.0),
    "tilt": lambda rng, share: (0.5 * (share - 0.5), 1.0),
    "spread": lambda rng, share: (np.zeros(len(share)), 1.13),
    "pocket": lambda rng, share: (0.7 * (np.abs(share - rng.uniform(0.05, 0.95)) < 0.04), 1.0),
}


def plot_of(log: Log, rows: Ints, reference: Ints) -> Plot:
    def part(rows: Ints) -> Plot:
        units = None if log.units is None else log.units[rows]
        return residual_plot(log.predicted[rows], log.actual[rows] - log.predicted[rows], units=units)

    return replace(part(rows), reference=part(reference))


def batches(log: Log, rng: Generator, count: int, moved_by: Floats | None = None) -> Iterator[Plot]:
    """A fresh reference for each batch. With `moved_by`, its top rows are four times as likely as its bottom ones."""
    weights = np.ones(len(log.actual)) if moved_by is None else 4 ** (stats.rankdata(moved_by) / len(moved_by))
    for _ in range(count):
        reference, rest = np.split(rng.permutation(len(weights)), [REFERENCE])
        yield plot_of(log, rng.choice(rest, BATCH, replace=False, p=weights[rest] / weights[rest].sum()), reference)


def broken(plot: Plot, fault: Fault, rng: Generator) -> Plot:
    """The model as it would be with that fault. Where the response is discrete it stays so."""
    assert plot.reference is not None
    before, (shift, factor) = plot.reference, fault(rng, stats.rankdata(plot.x) / len(plot.x))
    actual = plot.x + plot.y
    if np.allclose(actual * (1 - actual), 0):
        # Redraw each outcome with a chance that moves its mean by the shift.
        gain = shift * np.sqrt(plot.x * (1 - plot.x))
        flips = rng.random(len(actual)) < np.abs(gain) / np.where(gain > 0, 1 - plot.x, plot.x)
        return replace(plot, y=np.where(flips, gain > 0, actual) - plot.x)
    tenths = before.y[np.argsort(before.x)].reshape(10, -1)
    tenth = np.searchsorted(np.quantile(before.x, np.arange(1, 10) / 10), plot.x)
    low, middle, high = np.quantile(tenths, [0.25, 0.5, 0.75], axis=1)[:, tenth]
    moved = plot.x + middle + (plot.y - middle) * factor + shift * (high - low) / (2 * special.ndtri(0.75))
    if np.allclose(actual, np.rint(actual)) and np.median(actual) <= 20:
        moved = np.maximum(np.floor(moved + rng.random(len(moved))), 0)
    return replace(plot, y=moved - plot.x)


def alarms(plots: Iterable[Plot], models: ModelStore) -> float:
    return float(np.mean([evidence.is_signal(DEFAULTS) for evidence in judge(plots, models)]))


def unit_batches(log: Log, rng: Generator, count: int, units: int, reference_units: int) -> Iterator[Plot]:
    assert log.units is not None
    for _ in range(count):
        order = rng.permutation(log.units.max() + 1)[log.units]
        in_reference = (order >= units) & (order < units + reference_units)
        yield plot_of(log, np.flatnonzero(order < units), np.flatnonzero(in_reference))


def watch_models(models: ModelStore, count: int, faults: int) -> None:
    print("| Model | Healthy | Mix of predictions moved | Mix of one input moved | Power | Kolmogorov-Smirnov |")
    print("|---" * 6 + "|")
    powers = []
    for log in logs():
        rng, found = stream("monitoring", log.name), []
        rates = [alarms(batches(log, rng, count, moved), models) for moved in (None, log.predicted, log.feature)]
        for fault in FAULTS.values():
            plots = [broken(plot, fault, rng) for plot in batches(log, rng, faults)]
            theirs = [stats.ks_2samp(p.y, p.reference.y, method="asymp").pvalue <= 0.05 for p in plots if p.reference]
            found.append((alarms(plots, models), np.mean(theirs)))
        powers.append(found)
        print(f"| {log.name} |", *(f"{rate:.1%} |" for rate in (*rates, *np.mean(found, axis=0))), flush=True)
    print("\n| Fault | Power | Kolmogorov-Smirnov | Ratio |\n" + "|---" * 4 + "|")
    by_fault = np.mean(powers, axis=0)
    for name, (ours, theirs) in zip([*FAULTS, "mean"], [*by_fault, by_fault.mean(axis=0)], strict=True):
        print(f"| {name} | {ours:.1%} | {theirs:.1%} | {ours / theirs:.2f} |")


def watch_units(models: ModelStore, count: int) -> None:
    print("\n| Healthy model | Units in a batch | Alarms with `unit` | Without |\n" + "|---" * 4 + "|")
    for log, sizes, reference_units in ((panel(), (70, 10), 370), (forecast(), (1, 10), 104)):
        for size in sizes:
            plots = list(unit_batches(log, stream("units", log.name), count, size, reference_units))
            as_rows = map(without_units, plots)
            print(f"| {log.name} | {size} | {alarms(plots, models):.1%} | {alarms(as_rows, models):.1%} |", flush=True)


def without_units(plot: Plot) -> Plot:
    """Each unit's rows still follow each other."""
    return replace(plot, units=None, reference=plot.reference and without_units(plot.reference))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=80, help="for each healthy case")
    parser.add_argument("--faults", type=int, default=100, help="batches for each fault")
    parser.add_argument("--units", type=int, default=150, help="batches for each case with units")
    arguments, models = parser.parse_args(), ModelStore()
    watch_models(models, arguments.batches, arguments.faults)
    watch_units(models, arguments.units)


if __name__ == "__main__":
    main()
