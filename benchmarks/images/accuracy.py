"""Scores the recovered points, the verdicts and the refusals on a set of images.

python -m benchmarks.images.accuracy FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.images.samples import MAX_PIXELS, Sample, print_scores, read_samples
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
    found = np.vstack([np.empty((0, 2)), *(plot.reading.pixels for plot in plots if plot.reading)])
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
    samples = read_samples(parser.parse_args().folder)
    print_scores((name, sample.renderer, value) for sample in samples for name, value in score(sample, models).items())


if __name__ == "__main__":
    main()
