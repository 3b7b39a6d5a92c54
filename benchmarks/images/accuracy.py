"""Scores the recovered points, the verdicts and the refusals on a set of images.

python -m benchmarks.images.accuracy FOLDER
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.images.samples import MAX_PIXELS, Sample, read_samples
from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.readers.images import read_panels
from plotsignal.settings import Limits
from plotsignal.verdict import judge

VERDICTS = {"null": "False alarms", "clear": "Clear signals found", "borderline": "Borderline signals found"}


def rejects(plot: Plot, models: ModelStore) -> bool:
    options = Options()
    return judge(plot, options, Limits(), models).evidence.p_value <= options.alpha


def score(sample: Sample, models: ModelStore) -> dict[str, float]:
    try:
        plots = read_panels(sample.file.read_bytes(), sample.kind, models, MAX_PIXELS)
    except Unusable:
        plots = []
    if sample.content == "other":
        return {"Other images refused": not plots}
    found = np.vstack([np.empty((0, 2)), *(np.column_stack([plot.x, -plot.y]) for plot in plots)])
    if sample.content == "facets":
        return {"Grids with every panel found": len(plots) == sample.panels, "Point F1, grids": sample.f1(found)}
    # A refused plot has no points and no signal.
    is_read = len(plots) == 1 and len(found) >= 10
    verdict = VERDICTS[sample.content]
    scores = {
        "Scatterplots refused": not is_read,
        f"Point F1, {sample.overlap} overlap": sample.f1(found) if is_read else 0.0,
        verdict: is_read and rejects(plots[0], models),
        f"{verdict}, from the true points": rejects(Plot(sample.x, sample.y, sample.kind), models),
    }
    if is_read:
        scores["Error of correlation"] = abs(np.corrcoef(plots[0].x, plots[0].y) - np.corrcoef(sample.x, sample.y))[
            0, 1
        ]
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    models = ModelStore()
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for sample in read_samples(parser.parse_args().folder):
        for name, value in score(sample, models).items():
            figures[name][sample.renderer].append(value)
    renderers = sorted({renderer for row in figures.values() for renderer in row})
    print("| Figure | Images | All |", " | ".join(renderers), "|")
    print("|---" * (3 + len(renderers)) + "|")
    for name, row in sorted(figures.items()):
        values = np.concatenate(list(row.values()))
        means = [f"{np.mean(row[renderer]):.3f}" if renderer in row else "" for renderer in renderers]
        print(f"| {name} | {len(values):,} | {values.mean():.3f} |", " | ".join(means), "|")


if __name__ == "__main__":
    main()
