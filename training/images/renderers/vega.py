"""Vega-Lite."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import vl_convert
from PIL import Image

from training.images.renderers.recipe import Drawing, Recipe, walk
from training.images.scene import pick

SHAPES = {"square": "square", "triangle": "triangle-up", "diamond": "diamond", "plus": "cross"}
MARKS = {"line": "line", "marked_line": {"type": "line", "point": True}, "area": "area", "heat_map": "rect"}
THEMES = [
    None,
    None,
    None,
    "ggplot2",
    "quartz",
    "vox",
    "fivethirtyeight",
    "latimes",
    "excel",
    "googlecharts",
    "powerbi",
]


def with_vega(recipes: list[Recipe]) -> Iterator[Drawing]:
    for recipe in recipes:
        rng = np.random.default_rng(recipe.seed)
        padding = {"left": 65, "top": 40, "right": 130 if "legend" in recipe.extras else 15, "bottom": 50}
        width = round(recipe.width / recipe.scale) - padding["left"] - padding["right"]
        height = round(recipe.height / recipe.scale) - padding["top"] - padding["bottom"]
        frame = {"width": width, "height": height, "padding": padding, "title": recipe.words[0], "background": "white"}
        chart = scatter(recipe) if recipe.chart == "scatter" else other_chart(recipe, walk(rng).tolist())
        file = vl_convert.vegalite_to_png(
            frame | chart | {"autosize": "none"}, scale=recipe.scale, theme=pick(rng, THEMES), allowed_base_urls=[]
        )
        left, top, right, bottom = recipe.scale * (
            np.array([0, 0, width, height]) + [padding["left"], padding["top"]] * 2
        )
        yield Drawing(Image.open(io.BytesIO(file)).convert("RGB"), [(left, top, right, bottom)])


def scatter(recipe: Recipe) -> dict[str, Any]:
    rows = [
        {"x": x, "y": y, "group": recipe.words[4 + group]}
        for x, y, group in zip(recipe.x, recipe.y, recipe.group, strict=True)
    ]
    axes = {
        name: {
            "field": name,
            "type": "quantitative",
            "title": title,
            "scale": {"domain": domain, "nice": False, "zero": False},
        }
        for name, domain, title in [("x", recipe.x_limits, recipe.words[1]), ("y", recipe.y_limits, recipe.words[2])]
    }
    filled = recipe.shape != "open"
    mark = {"type": "point", "filled": filled, "shape": SHAPES.get(recipe.shape, "circle"), "opacity": recipe.alpha}
    mark["size"] = max(recipe.size / recipe.scale - 2 * (not filled), 2) ** 2
    colour = {"field": "group", "scale": {"range": recipe.colours}} | (
        {} if "legend" in recipe.extras else {"legend": None}
    )
    layers: list[dict[str, Any]] = [{"mark": mark, "encoding": axes | {"color": colour}}]
    if "fit" in recipe.extras:
        line = {"type": "line", "color": "firebrick"}
        layers.append({"mark": line, "transform": [{"regression": "y", "on": "x"}], "encoding": axes})
    if "zero" in recipe.extras:
        layers.append(
            {"mark": {"type": "rule", "strokeDash": [4, 3]}, "encoding": {"y": axes["y"] | {"aggregate": "mean"}}}
        )
    return {"data": {"values": rows}, "layer": layers}


def other_chart(recipe: Recipe, values: list[float]) -> dict[str, Any]:
    count = len(values)
    rows = [{"x": x, "y": values[x * (row + 1) % count], "row": row} for x in range(count) for row in range(4)]
    encoding = {"x": {"field": "x", "type": "ordinal"}, "y": {"field": "y", "type": "quantitative"}}
    if recipe.chart == "heat_map":
        encoding |= {"y": {"field": "row", "type": "ordinal"}, "color": encoding["y"]}
    else:
        rows, encoding["color"] = [row for row in rows if row["row"] < len(recipe.colours)], {"field": "row"}
    return {"data": {"values": rows}, "mark": MARKS.get(recipe.chart, "bar"), "encoding": encoding}
