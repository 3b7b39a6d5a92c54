"""Which library draws how many plots of each set, and of what."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np
from numpy.random import Generator

from training.draws import log_uniform
from training.images.clouds import any_cloud, labelled_cloud
from training.images.renderers.recipe import CHARTS, Drawing, Recipe, random_recipe
from training.images.scene import Scene, pick

#: A module, its function, and that function's first arguments. Only the libraries that are asked for need be installed.
RENDERERS = {
    "matplotlib": ("pyplot", "with_matplotlib"),
    "seaborn": ("pyplot", "with_seaborn"),
    "base-r": ("r", "with_r", "base"),
    "ggplot2": ("r", "with_r", "ggplot2"),
    "vega-lite": ("vega", "with_vega"),
    "plotly": ("browser", "with_plotly"),
    "spreadsheet": ("spreadsheet", "with_spreadsheet"),
}
WITH_FACETS = ("matplotlib", "seaborn", "base-r", "ggplot2")
#: For training, calibration and evaluation. Plotly and spreadsheets are never trained or calibrated on.
COUNTS = {
    "matplotlib": (280, 320, 160),
    "seaborn": (80, 160, 80),
    "base-r": (160, 480, 240),
    "ggplot2": (160, 120, 80),
    "vega-lite": (80, 120, 80),
    "plotly": (0, 0, 120),
    "spreadsheet": (0, 0, 80),
}
CONTENTS = {"null": 50, "clear": 14, "borderline": 22, "other": 11, "facets": 3}
TRAINING_CONTENTS = {"any": 62, "other": 26, "facets": 12}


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
        panels = [] if recipe.chart == "pie" else drawing.panels
        return Scene(drawing.image, panels=panels, looks=["other"] * len(panels))
    left, top, right, bottom = np.array(drawing.panels)[recipe.panel].T
    x = left + (right - left) * np.interp(recipe.x, recipe.x_limits, (0, 1))
    y = bottom - (bottom - top) * np.interp(recipe.y, recipe.y_limits, (0, 1))
    points = np.column_stack([x, y])
    points = np.floor(points + 0.5) + 0.5 if drawing.snapped else points
    for cover in [] if drawing.see_through else drawing.covers:
        points = points[~((points > cover[:2]) & (points < cover[2:])).all(axis=1)]
    return Scene(drawing.image, points, recipe.size, drawing.panels, drawing.covers, ["scatter"] * len(drawing.panels))


def draw(rng: Generator, renderer: str, count: int, is_training: bool) -> Iterator[tuple[Scene, dict[str, Any]]]:
    plans = [plan(rng, renderer, is_training) for _ in range(count)]
    module, function, *arguments = RENDERERS[renderer]
    render = getattr(import_module(f"training.images.renderers.{module}"), function)
    for (recipe, labels), drawing in zip(plans, render(*arguments, [recipe for recipe, _ in plans]), strict=True):
        yield locate(recipe, drawing), labels if is_training else labels | {"x": recipe.x, "y": recipe.y}
