"""Draw figures with known axes, unless they are there already, and score what is read from them.

An axis is right if every marker's value is within 2% of the axis' range, on the axis' own scale.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.axes.figures import RENDERERS, random_design, rounded
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.readers.images.axes import Scale, read_axes
from plotsignal.readers.images.overview import find_panels
from training.images.generator import degrade
from training.images.scene import Scene

BATCH = 50


def draw_set(folder: Path, renderer: str, count: int, seed: int) -> Iterator[Path]:
    render, most_facets = RENDERERS[renderer]
    for start in range(0, count, BATCH):
        files = [folder / f"{renderer}-{seed}-{index:03}.png" for index in range(start, start + BATCH)]
        if not files[-1].exists():
            rng = np.random.default_rng([seed, list(RENDERERS).index(renderer), start])
            designs = [random_design(rng, most_facets) for _ in files]
            if renderer == "spreadsheet":
                designs = [replace(design, x=rounded(design.x), y=rounded(design.y)) for design in designs]
            for file, design, drawing in zip(files, designs, render(designs), strict=True):
                scene = degrade(rng, Scene(drawing.image, marker_px=2.7, panels=drawing.panels))
                file.with_suffix(".json").write_text(
                    json.dumps(asdict(design) | {"panels": np.array(scene.panels).tolist()})
                )
                scene.image.save(file, compress_level=3)
        yield from files


def judge_axis(scale: Scale | None, axis: dict[str, Any], ends: Floats) -> str:
    if scale is None:
        return "null"
    level = np.log10 if axis["is_log"] else np.asarray
    (first, last), values = level(axis["limits"]), level(axis["values"])
    with np.errstate(invalid="ignore"):
        errors = level(scale.values(ends[0] + (values - first) / (last - first) * (ends[1] - ends[0]))) - values
    return "right" if np.abs(errors).max() <= 0.02 * abs(last - first) else "misread"


def judge_figure(file: Path, models: ModelStore) -> tuple[Counter[str], float]:
    """Counts of what was right, from the panels that the service itself finds, and the seconds that the axes took."""
    truth, image = json.loads(file.with_suffix(".json").read_text()), Image.open(file).convert("RGB")
    found = np.reshape([sighting.box for sighting in find_panels(image, models["panels"])], (-1, 4))
    start = time.process_time()
    read = read_axes(image, found, models)
    seconds = time.process_time() - start
    counts: Counter[str] = Counter(figures=1)
    for box in np.array(truth["panels"]):
        counts.update(axes=2)
        distances = np.abs(found - box).max(axis=1)
        if distances.min(initial=np.inf) > 0.3 * (box[2] - box[0]):
            counts.update(null=2)
            continue
        axes = read[distances.argmin()]
        counts.update([judge_axis(axes.x, truth["x"], box[[0, 2]]), judge_axis(axes.y, truth["y"], box[[3, 1]])])
        titles = [(axes.x_title, truth["x"]["title"]), (axes.y_title, truth["y"]["title"])]
        titles += [(axes.title, truth["title"])] * (truth["facets"] == 1)
        counts.update(titles=len(titles), spelt=sum(read.lower() == true.lower() for read, true in titles))
    counts.update(both=int(counts["right"] == counts["axes"]))
    return counts, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renderers", nargs="*", default=list(RENDERERS))
    parser.add_argument("--count", type=int, default=200, help="figures from each renderer")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--work", type=Path, default=Path(".work/axes"))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    models, totals, times = ModelStore(), defaultdict[str, Counter[str]](Counter), defaultdict(list)
    for renderer in arguments.renderers:
        for file in draw_set(arguments.work, renderer, arguments.count, arguments.seed):
            counts, seconds = judge_figure(file, models)
            for name in (renderer, "all"):
                totals[name] += counts
                times[name].append(seconds)
    print(
        "| Renderer | Figures | Every axis right | Axes null | Axes misread | Titles right | Median ms |\n"
        + "|---" * 7
        + "|"
    )
    for name in [*arguments.renderers, "all"]:
        total = totals[name]
        print(
            f"| {name} | {total['figures']} | {total['both'] / total['figures']:.1%} "
            f"| {total['null'] / total['axes']:.1%} "
            f"| {total['misread']} of {total['axes']:,} | {total['spelt'] / total['titles']:.1%} "
            f"| {1000 * np.median(times[name]):.1f} |"
        )


if __name__ == "__main__":
    main()
