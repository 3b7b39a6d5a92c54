"""Render a set of images with real libraries: a PNG, and a JSON file of the truth, for each."""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from training.draws import log_uniform
from training.images.clouds import any_cloud, labelled_cloud
from training.images.generator import degrade
from training.images.renderers.browser import with_plotly
from training.images.renderers.pyplot import with_matplotlib, with_seaborn
from training.images.renderers.r import with_r
from training.images.renderers.recipe import CHARTS, Drawing, Recipe, random_recipe
from training.images.renderers.spreadsheet import with_spreadsheet
from training.images.renderers.vega import with_vega
from training.images.scene import Scene, pick

RENDERERS: dict[str, Callable[[list[Recipe]], Iterator[Drawing]]] = {
    "matplotlib": with_matplotlib,
    "seaborn": with_seaborn,
    "base-r": partial(with_r, "base"),
    "ggplot2": partial(with_r, "ggplot2"),
    "vega-lite": with_vega,
    "plotly": with_plotly,
    "spreadsheet": with_spreadsheet,
}
WITH_FACETS = ("matplotlib", "seaborn", "base-r", "ggplot2")
#: How many images each renderer draws. Plotly and spreadsheets are never trained or calibrated on.
SETS = {
    "training": (500, 300, 450, 450, 200, 0, 0),
    "calibration": (800, 500, 900, 500, 300, 0, 0),
    "evaluation": (450, 300, 450, 400, 250, 200, 150),
}
CONTENTS = {"null": 50, "clear": 14, "borderline": 22, "other": 11, "facets": 3}
TRAINING_CONTENTS = {"any": 68, "other": 20, "facets": 12}
BATCH = 50


def plan(rng: Generator, renderer: str, is_training: bool) -> tuple[Recipe, dict[str, Any]]:
    contents = TRAINING_CONTENTS if is_training else CONTENTS
    content = pick(
        rng, list(contents), [share * (name != "facets" or renderer in WITH_FACETS) for name, share in contents.items()]
    )
    n, chart, kind = int(log_uniform(rng, 30, 1500)), "scatter", "scatter"
    if content == "other":
        chart, clouds = pick(rng, list(CHARTS), list(CHARTS.values())), [(rng.normal(size=200), rng.normal(size=200))]
    elif content == "facets":
        clouds = [
            labelled_cloud(rng, 20 + n // 5, "null", kind) for _ in range(pick(rng, [20, 20, rng.integers(2, 16)]))
        ]
    elif content == "any":
        clouds = [any_cloud(rng, n)]
    else:
        kind = pick(rng, ["scatter", "residual"])
        clouds = [labelled_cloud(rng, n, content, kind)]
    recipe = random_recipe(rng, chart, clouds, retina=0.03 if is_training else 0.1)
    return recipe, {"renderer": renderer, "content": content, "kind": kind, "chart": chart}


def locate(recipe: Recipe, drawing: Drawing) -> Scene:
    if recipe.chart != "scatter":
        return Scene(drawing.image)
    left, top, right, bottom = np.array(drawing.panels)[recipe.panel].T
    x = left + (right - left) * np.interp(recipe.x, recipe.x_limits, (0, 1))
    y = bottom - (bottom - top) * np.interp(recipe.y, recipe.y_limits, (0, 1))
    points = np.column_stack([x, y])
    points = np.floor(points + 0.5) + 0.5 if drawing.snapped else points
    for cover in [] if drawing.see_through else drawing.covers:
        points = points[~((points > cover[:2]) & (points < cover[2:])).all(axis=1)]
    return Scene(drawing.image, points, recipe.size, drawing.panels, drawing.covers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("--work", type=Path, default=Path(".work/images"))
    arguments = parser.parse_args()
    folder, is_training = arguments.work / arguments.set, arguments.set == "training"
    folder.mkdir(parents=True, exist_ok=True)
    for number, ((renderer, render), count) in enumerate(zip(RENDERERS.items(), SETS[arguments.set], strict=True)):
        for start in range(0, count, BATCH):
            files = [folder / f"{renderer}-{index:03}.png" for index in range(start, start + BATCH)]
            if files[-1].exists():
                continue
            rng = np.random.default_rng([list(SETS).index(arguments.set), number, start])
            plans = [plan(rng, renderer, is_training) for _ in files]
            for file, (recipe, labels), drawing in zip(
                files, plans, render([recipe for recipe, _ in plans]), strict=True
            ):
                # Training damages each image anew whenever it is used.
                scene = locate(recipe, drawing) if is_training else degrade(rng, locate(recipe, drawing))
                truth = vars(scene) | labels | {"x": recipe.x, "y": recipe.y}
                del truth["image"]
                file.with_suffix(".json").write_text(json.dumps(truth, default=np.ndarray.tolist))
                scene.image.save(file.with_suffix(".part"), "PNG", compress_level=3)
                file.with_suffix(".part").replace(file)


if __name__ == "__main__":
    main()
