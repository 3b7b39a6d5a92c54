"""The published studies, in which people looked at the same plots. They are test sets, and nothing is tuned on them."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.verdict.judge import p_values, residual_plot
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore

Record = dict[str, Any]


def read(folder: Path, name: str) -> list[Record]:
    with gzip.open(folder / "human-studies" / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def ours(records: list[Record], models: ModelStore) -> Floats:
    return p_values((residual_plot(np.array(r["x"], float), np.array(r["y"], float)) for r in records), models)


def found(records: list[Record], field: str) -> int:
    return sum(record[field] <= 0.05 for record in records)


def li(folder: Path, models: ModelStore) -> tuple[str, str]:
    records = [r for r in read(folder, "li2024_residual_lineups") if not r["attention_check"]]
    signals, nulls = ([r for r in records if (r["kind"] == "null") == null] for null in (False, True))
    hits, alarms = (int((ours(part, models) <= 0.05).sum()) for part in (signals, nulls))
    both = sum(min(r["reset_p"], r["bp_p"]) <= 0.025 for r in signals)
    others = {"people": found(signals, "visual_p"), "autovi": found(signals, "autovi_p")}
    others |= {"RESET or Breusch-Pagan": both, "the test told the departure": found(signals, "conventional_p")}
    return (
        f"{hits / len(signals):.1%} of {len(signals):,}; {alarms} of {len(nulls)} nulls",
        ", ".join(f"{name} {count / len(signals):.1%}" for name, count in others.items()),
    )


def zhang(folder: Path, models: ModelStore) -> tuple[str, str]:
    records = [r for r in read(folder, "zhang2018_heteroskedasticity") if r["x"]]
    return (
        f"{(ours(records, models) <= 0.05).sum()} of {len(records)}",
        f"people {found(records, 'visual_p')}, White's test {found(records, 'conventional_p')}",
    )


def surreal(folder: Path, models: ModelStore) -> tuple[str, str]:
    records = read(folder, "surreal_residuals")
    return (
        f"{(ours(records, models) <= 0.05).sum()} of {len(records)}",
        f"RESET {found(records, 'reset_p')}, Breusch-Pagan {found(records, 'bp_p')}",
    )
