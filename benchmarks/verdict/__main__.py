"""Prints the verdict's power and false alarms beside its peers: python -m benchmarks.verdict --data FOLDER"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import shapes
from benchmarks.verdict import false_alarms, power, readings, studies
from benchmarks.verdict.designs import SIMON_TIBSHIRANI, UNSEEN
from benchmarks.verdict.peers import PEERS, SLOW_PEERS
from plotsignal.networks.store import ModelStore

PARTS = ("power", "peers", "readings", "studies", "shapes", "nulls")


def row(figure: str, ours: str, others: str = "") -> None:
    print(f"| {figure} | {ours} | {others} |", flush=True)


def print_power(models: ModelStore, effort: float, curves: Path | None) -> None:
    for title, designs in (("Simon-Tibshirani", SIMON_TIBSHIRANI), ("Families never trained on", UNSEEN)):
        ours = {n: power.our_power(models, designs, n, round(500 * effort)) for n in (320, 160, 107)}
        theirs = {peer: power.peer_power(PEERS[peer], designs, 320, round(200 * effort)) for peer in PEERS}
        others = ", ".join(f"{peer} {found.mean():.3f}" for peer, found in theirs.items())
        row(f"{title}: mean power, 320 points", f"{ours[320].mean():.3f}", others)
        row("The same from a half and a third of the points", f"{ours[160].mean():.3f}, {ours[107].mean():.3f}")
        if curves and designs is SIMON_TIBSHIRANI:
            power.draw_curves(list(designs), {"plotsignal": ours[320], **theirs}, curves)
    misses, limit = power.linear_misses(models, round(40_000 * effort))
    row("Linear design: misses at 1.79% false alarms", f"{misses:.2%}", f"t-test {limit:.2%}")
    found, shapiro = power.qq_power(models, round(1000 * effort))
    row("Q-Q alternatives: mean power", f"{found:.3f}", f"Shapiro-Wilk {shapiro:.3f}")


def print_peers(models: ModelStore, effort: float) -> None:
    """All tests on the same draws of a third of the points, and the families on which a peer leads."""
    count, peers = round(40 * effort), SLOW_PEERS | {name: PEERS[name] for name in ("distance correlation", "Pearson")}
    for title, designs in (("Simon-Tibshirani", SIMON_TIBSHIRANI), ("Families never trained on", UNSEEN)):
        ours = power.our_power(models, designs, 107, count).mean(axis=1)
        theirs = {name: power.peer_power(peer, designs, 107, count).mean(axis=1) for name, peer in peers.items()}
        others = ", ".join(f"{name} {found.mean():.3f}" for name, found in theirs.items())
        row(f"{title}: mean power, 107 points", f"{ours.mean():.3f}", others)
        for index, family in enumerate(designs):
            if ahead := [f"{name} {found[index]:.2f}" for name, found in theirs.items() if found[index] > ours[index]]:
                row(family, f"{ours[index]:.2f}", ", ".join(ahead))


def print_readings(models: ModelStore, effort: float) -> None:
    errors = readings.calibration_errors(models, round(2500 * effort))
    row("Calibration error of `probabilities`", ", ".join(f"{error:.3f} at n = {n:,}" for n, error in errors.items()))
    accuracy = readings.pattern_accuracy(models, round(1000 * effort))
    parts = ", ".join(f"{pattern} {share:.1%}" for pattern, share in accuracy.items())
    row("`pattern` right on clear signals", f"{np.mean(list(accuracy.values())):.1%} ({parts})")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.verdict", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--data", type=Path, help="the folder that holds human-studies/; without it they are left out")
    parser.add_argument("--curves", type=Path, help="a PNG file to draw the power curves in")
    parser.add_argument("--effort", type=float, default=1.0, help="the share of the full number of draws")
    parser.add_argument("--sizes", type=int, nargs="+", default=false_alarms.SIZES, help="of the null cells")
    arguments = parser.parse_args()
    models, parts, effort = ModelStore(), arguments.parts, arguments.effort

    if set(parts) != {"nulls"}:
        print("| Figure | plotsignal | Others |\n|---|---|---|")
    if "power" in parts:
        print_power(models, effort, arguments.curves)
    if "peers" in parts:
        print_peers(models, effort)
    if "studies" in parts and arguments.data:
        row("Li's residual plots found", *studies.li(arguments.data, models))
        row("Zhang's heteroskedastic plots found", *studies.zhang(arguments.data, models))
        row("Pictures hidden in residuals found", *studies.surreal(arguments.data, models))
    if "readings" in parts:
        print_readings(models, effort)
    if "shapes" in parts:
        for found in shapes.shape_rows(models) + shapes.forest_rows(models):
            row(found.figure, f"{found.value:.2%}")
    if "nulls" in parts:
        print()
        draws = {n: round((4000 if n <= 1000 else 1000) * effort) for n in arguments.sizes}
        false_alarms.report([found for n, count in draws.items() for found in false_alarms.measure(models, n, count)])


if __name__ == "__main__":
    main()
