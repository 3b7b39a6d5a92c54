"""The figures of docs/lineups.md.

    python -m benchmarks.lineups DATA [--only studies|nulls|images|power] [--draws N]

DATA is the folder that holds `human-studies` and `real-plots`. They are test sets, and nothing is tuned on them.
"""

import argparse
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.bodies import as_png
from benchmarks.lineup_nulls import CELLS, Draw, fitted_by_least_squares
from benchmarks.tables import Row, print_table
from benchmarks.verdict.judge import p_values, residual_plot, stream
from benchmarks.verdict.studies import Record, found, read
from plotsignal.arrays import Floats
from plotsignal.lineups import build, jury, power
from plotsignal.lineups.evaluate import evaluate
from plotsignal.lineups.schemas import EvaluateOptions, Jury, LineupOptions
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.readers import images
from plotsignal.readers.tables.json_table import json_table
from plotsignal.readers.tables.table import Hints
from plotsignal.render.lineup import draw_lineup
from plotsignal.settings import Limits
from plotsignal.stats.scaling import normal_quantiles

LIMITS = Limits()


def pick(panels: list[Plot], models: ModelStore, options: EvaluateOptions | None = None) -> int:
    return evaluate(panels, options or EvaluateOptions(), LIMITS, models).pick


def people(records: list[Record], field: str = "detections") -> str:
    """The true panels that one person finds on average, and that the most votes find (a tie counts in part)."""
    average = sum(r[field] / r["evaluations"] for r in records)
    votes = [(np.array(r["picks"]), r["position"] - 1) for r in records]
    crowd = sum((picks[true] == picks.max()) / np.sum(picks == picks.max()) for picks, true in votes)
    return f"average person {average:.1f}, crowd {crowd:.1f}"


def rejections(records: list[Record], plots: Iterator[Plot], models: ModelStore) -> Row:
    return int((p_values(plots, models) <= 0.05).sum()), f"people {found(records, 'visual_p')}"


def studies(folder: Path, models: ModelStore, draws: int) -> Iterator[Row]:
    yield "Study", "plotsignal", "People", "Others"
    turk = [r for r in read(folder, "majumder2013_turk2") if r["x"] and r["kind"] != "null"]
    hits = strongest = 0
    for r in turk:
        x, ys = np.array(r["x"], float), np.insert(np.array(r["null_y"], float), r["position"] - 1, r["y"], axis=0)
        hits += pick([Plot(x, y) for y in ys], models) == r["position"]
        strongest += np.abs(np.corrcoef(x, ys)[0, 1:]).argmax() + 1 == r["position"]
    yield f"Majumder, true panel of {len(turk)}", hits, people(turk), f"largest correlation {strongest}"
    plots = (Plot(np.array(r["x"], float), np.array(r["y"], float)) for r in turk)
    yield "Majumder, rejections", *rejections(turk, plots, models), f"t test {found(turk, 'conventional_p')}"

    records, packed = read(folder, "li2024_residual_lineups"), np.load(folder / "human-studies/li2024_panels.npz")
    quantised, offsets = packed["hi"].astype(np.int16) * 256 + packed["lo"], packed["offsets"]
    for index, r in enumerate(records):
        ys = quantised[offsets[index] : offsets[index + 1]].reshape(20, -1) * math.sqrt(np.mean(np.square(r["y"])))
        r["ours"] = pick([residual_plot(np.array(r["x"], float), y / 256) for y in ys], models)
    for kind in sorted({r["kind"] for r in records}):
        part = [r for r in records if r["kind"] == kind and not r["attention_check"]]
        hits, autovi = sum(r["ours"] == r["position"] for r in part), sum(r["autovi_rank"] == 1 for r in part)
        yield f"Li, {kind}, true panel of {len(part)}", hits, people(part, "weighted_detections"), f"autovi {autovi}"
        others = f"autovi {found(part, 'autovi_p')}, the matching test {found(part, 'conventional_p')}"
        yield f"Li, {kind}, rejections", *rejections(part, residual_plots(part), models), others
    zhang = [r for r in read(folder, "zhang2018_heteroskedasticity") if r["x"]]
    others = f"White's test {found(zhang, 'conventional_p')}, her network {sum(r['cnn_p_null'] < 0.5 for r in zhang)}"
    yield f"Zhang, rejections of {len(zhang)}", *rejections(zhang, residual_plots(zhang), models), others

    counts = (
        Jury(evaluations=r["evaluations"], detections=r["weighted_detections"], dirichlet_alpha=r["dirichlet_alpha"])
        for r in records
    )
    errors = [abs(jury.verdict(seen).p_value / r["visual_p"] - 1) for seen, r in zip(counts, records, strict=True)]
    yield f"Li's {len(records):,} beta-binomial p-values, largest relative error", f"{max(errors):.1e}", "", ""


def residual_plots(records: list[Record]) -> Iterator[Plot]:
    return (residual_plot(np.array(r["x"], float), np.array(r["y"], float)) for r in records)


def pick_rate(name: str, data: Draw, options: dict[str, Any], models: ModelStore, draws: int) -> float:
    rng, hits = stream("lineup", name), 0
    asked = LineupOptions(**options)
    for turn in range(draws):
        hidden = build.hide(data(rng, (50, 100, 300)[turn % 3]), asked, LIMITS)
        hits += (
            pick(hidden.panels, models, EvaluateOptions(judge=hidden.null.judge or "auto", tau=asked.tau))
            == hidden.position
        )
    return hits / draws


def nulls(folder: Path, models: ModelStore, draws: int) -> Iterator[Row]:
    yield "Null data", "Options", f"True panel picked (5% ± {1.96 * math.sqrt(0.05 * 0.95 / draws):.1%})"
    for name, data, options in CELLS:
        shown = ", ".join(f"`{option}={value}`" for option, value in options.items()) or "default"
        yield name, shown, f"{pick_rate(name + shown, data, options, models, draws):.1%}"


def clear_signal(rng: Generator, turn: int) -> Plot:
    n = int(rng.integers(50, 400))
    x, e = rng.uniform(-1, 1, n) if rng.random() < 0.5 else rng.normal(0, 0.5, n), rng.normal(size=n)
    if turn % 4 == 0:
        return Plot(x, 2 * x + e)
    if turn % 4 == 1:
        return Plot(x, 1.5 * np.sin(5 * x) + e)
    return fitted_by_least_squares(x, 4 * x**2 + e if turn % 4 == 2 else e * np.exp(1.5 * x))


def qq_image(sample: Floats, is_turned: bool) -> bytes:
    return as_png(np.array([normal_quantiles(sample), sample])[:: -1 if is_turned else 1])


def pictures(folder: Path, models: ModelStore, draws: int) -> Iterator[Row]:
    yield "Image", "Result"
    rng, same, count = stream("lineup pictures"), 0, 0
    while count < draws // 10:
        hidden = build.hide(plot := clear_signal(rng, count), LineupOptions(), LIMITS)
        if p_values([plot], models)[0] <= 1e-4:
            png = draw_lineup(hidden.panels, hidden.null, None, "png", True)
            panels = images.read_panels(png, plot.kind, models, LIMITS.max_pixels)
            same, count = same + (len(panels) == 20 and pick(panels, models) == pick(hidden.panels, models)), count + 1
    yield "Our own PNG gives the pick of its points (p ≤ 0.0001)", f"{same} of {count}"
    for shape, distribution in (("normal", rng.standard_normal), ("gamma(4)", partial(rng.gamma, 4, 1))):
        for is_turned in (False, True):
            samples = [np.asarray(distribution((30, 100, 400)[turn % 3])) for turn in range(draws // 10)]
            seen = [images.read_plot(qq_image(y, is_turned), "qq", models, LIMITS.max_pixels) for y in samples]
            given = [Plot(normal_quantiles(y), y, "qq") for y in samples]
            found_in, of_values = ((p_values(plots, models) <= 0.05).sum() for plots in (seen, given))
            name = f"Q-Q plots of {shape} samples, drawn along {'x' if is_turned else 'y'}"
            yield name, f"{found_in} of {len(samples)} rejected; {of_values} from the values"
    for name in ("r01.png", "r26.png"):
        panels = images.read_panels((folder / "real-plots" / name).read_bytes(), "scatter", models, LIMITS.max_pixels)
        yield name, f"{len(panels)} panels, pick {evaluate(panels, EvaluateOptions(), LIMITS, models).pick}"


def coverage(folder: Path, models: ModelStore, draws: int) -> Iterator[Row]:
    """Difficulty varies by 1.5 in log odds between lineups, and by 0.5 between the designs of one lineup."""
    yield "Lineups", "Viewers of each", "95% interval holds the power", "Holds the difference"
    rng = stream("design power")

    def chances(lineups: int) -> Floats:
        log_odds = np.array([[0.8], [-0.4]]) + rng.normal(0, 1.5, lineups) + rng.normal(0, 0.5, (2, lineups))
        return 1 / (1 + np.exp(-log_odds))

    truth = dict(zip("ab", chances(10**6).mean(axis=1), strict=True))
    for lineups, viewers in ((4, 20), (10, 10), (30, 20)):
        held = np.zeros(2)
        for _ in range(draws):
            counts = {"design": ["a"] * lineups + ["b"] * lineups, "lineup": list(range(lineups)) * 2}
            seen = rng.binomial(viewers, chances(lineups)).ravel().tolist()
            table = json_table({**counts, "evaluations": [viewers] * len(seen), "detections": seen}, LIMITS, Hints())
            answer = power.compare(table, 0.95)
            first, (gap,) = next(found for found in answer.designs if found.design == "a"), answer.differences
            true_gap = truth[gap.designs[0]] - truth[gap.designs[1]]
            held += first.interval[0] <= truth["a"] <= first.interval[1], gap.interval[0] <= true_gap <= gap.interval[1]
        yield lineups, viewers, *(f"{share:.1%}" for share in held / draws)


PARTS = {"studies": studies, "nulls": nulls, "images": pictures, "power": coverage}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--draws", type=int, default=1000, help="simulations for each row")
    arguments, models = parser.parse_args(), ModelStore()
    for name in [arguments.only] if arguments.only else PARTS:
        print_table(PARTS[name](arguments.data, models, arguments.draws))


if __name__ == "__main__":
    main()
