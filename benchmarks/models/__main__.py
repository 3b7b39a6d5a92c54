"""Prints how often each sound and faulty model is rejected, with no options: python -m benchmarks.models --cache FOLDER

With `Rscript benchmarks/models/fit.R FOLDER 1000` run first, R's fits have a column too.
"""

import argparse
import pickle
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import plotsignal
from benchmarks.models.designs import FAULTY, SOUND, Exports
from benchmarks.verdict.judge import stream

COLUMNS = ("broom", "residuals", "Pearson", "predictions")


def fits(name: str, draws: int, cache: Path) -> list[Exports]:
    """Fitting takes longer than judging, so the fits are kept."""
    path = cache / f"{name}.pickle"
    if not path.exists() or len(found := pickle.loads(path.read_bytes())) < draws:
        rng = stream("models", name)
        with warnings.catch_warnings(action="ignore"):
            found = [(SOUND | FAULTY)[name](rng) for _ in range(draws)]
        path.write_bytes(pickle.dumps(found))
    return found[:draws]


def tables(name: str, export: str, draws: int, cache: Path) -> list[Any]:
    if export != "broom":
        return [fit[export] for fit in fits(name, draws, cache) if export in fit] if name in SOUND | FAULTY else []
    if not (path := cache / f"{name}.csv").exists():
        return []
    stacked = pd.read_csv(path).query(f"draw <= {draws}")
    return [{column: table[column].to_numpy() for column in table.columns[1:]} for _, table in stacked.groupby("draw")]


def summary(found: Iterable[Any], is_detailed: bool) -> str:
    answers = [plotsignal.classify(table) for table in found]
    if not answers:
        return ""
    rate = f"{np.mean([answer.p_value <= 0.05 for answer in answers]):.1%}"
    families = Counter(f"{answer.input.family}/{answer.input.link}" for answer in answers)
    patterns = Counter(answer.pattern for answer in answers if answer.signal)
    return f"{rate} {dict(families)} {dict(patterns)}" if is_detailed else rate


def share_of_fisher(draws: int) -> float:
    rng, ours, fisher = stream("two 0/1 columns"), 0, 0
    for n in np.resize([30, 60, 200], draws):
        x = rng.permutation(np.arange(n) < n * rng.uniform(0.3, 0.7))
        y = rng.random(n) < 0.3 + x * 2.2 / np.sqrt(n)
        if 0 < y.sum() < n:
            ours += plotsignal.classify({"x": x * 1.0, "y": y * 1.0}).p_value <= 0.05
            fisher += stats.fisher_exact(stats.contingency.crosstab(x, y).count).pvalue <= 0.05
    return ours / fisher


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.models", description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the fits")
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--only", default="", help="a regular expression for the models' names")
    parser.add_argument("--exports", nargs="+", choices=COLUMNS, default=COLUMNS)
    parser.add_argument("--detail", action="store_true", help="also count the families and the patterns")
    arguments = parser.parse_args()
    cache, draws = arguments.cache, arguments.draws
    cache.mkdir(parents=True, exist_ok=True)

    print(
        "| Model |",
        *(f"{export} |" for export in arguments.exports),
        "\n" + "|---" * (len(arguments.exports) + 1) + "|",
    )
    only_in_r = sorted({path.stem for path in cache.glob("*.csv")} - {*SOUND, *FAULTY})
    for name in filter(re.compile(arguments.only).search, [*SOUND, *only_in_r, *FAULTY]):
        found = (summary(tables(name, export, draws, cache), arguments.detail) for export in arguments.exports)
        print(f"| {name} |", *(f"{entry} |" for entry in found), flush=True)
    if re.search(arguments.only, "Fisher"):
        print(f"\nTwo 0/1 columns, as a share of the power of Fisher's test: {share_of_fisher(draws):.2f}")


if __name__ == "__main__":
    main()
