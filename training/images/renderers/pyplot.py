"""matplotlib and seaborn."""

from collections.abc import Iterator
from typing import Any

import matplotlib.style
import numpy as np
import seaborn
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.random import Generator
from PIL import Image

from training.draws import chance
from training.images.renderers.recipe import Drawing, Recipe, walk
from training.images.scene import Box, pick

MARKERS = {"circle": "o", "open": "o", "square": "s", "triangle": "^", "diamond": "D", "plus": "+", "cross": "x"}
STYLES = {
    "default": 8,
    "ggplot": 2,
    "bmh": 1,
    "fivethirtyeight": 1,
    "dark_background": 2,
    "classic": 1,
    "Solarize_Light2": 1,
}


def with_matplotlib(recipes: list[Recipe]) -> Iterator[Drawing]:
    for recipe in recipes:
        rng = np.random.default_rng(recipe.seed)
        with matplotlib.style.context(pick(rng, list(STYLES), list(STYLES.values()))):
            yield draw(rng, recipe, use_seaborn=False)


def with_seaborn(recipes: list[Recipe]) -> Iterator[Drawing]:
    for recipe in recipes:
        rng = np.random.default_rng(recipe.seed)
        with seaborn.axes_style(pick(rng, ["darkgrid", "whitegrid", "white", "ticks", "dark"])):
            yield draw(rng, recipe, use_seaborn=True)


def draw(rng: Generator, recipe: Recipe, use_seaborn: bool) -> Drawing:
    dpi = 100 * recipe.scale
    figure = Figure((recipe.width / dpi, recipe.height / dpi), dpi)
    canvas = FigureCanvasAgg(figure)
    gap = rng.uniform(0.03, 0.3)
    grid = figure.add_gridspec(-(-recipe.panels // recipe.columns), recipe.columns, wspace=gap, hspace=gap + 0.1)
    panels = [figure.add_subplot(grid[index]) for index in range(recipe.panels)]
    snapped = recipe.shape != "open"
    for index, axes in enumerate(panels):
        if recipe.chart == "scatter":
            scatter(np.random.default_rng(recipe.seed), axes, recipe, index, use_seaborn)
        else:
            other_chart(rng, axes, recipe)
        if recipe.panels > 1:
            axes.set(xticks=[], yticks=[]) if recipe.panels > 6 else axes.label_outer()
            axes.set_title(str(index + 1), fontsize=9, pad=2)
        else:
            axes.set(title=recipe.words[0], xlabel=recipe.words[1], ylabel=recipe.words[2])
    legend, opacity = None, pick(rng, [0.8, 1, 0], [6, 2, 2])
    if "legend" in recipe.extras and recipe.chart == "scatter":
        place = pick(rng, ["best", "upper right", "upper left", "lower right", "lower left"])
        legend = panels[0].legend(loc=place, framealpha=opacity, frameon=opacity > 0)
    if "marginals" in recipe.extras and recipe.chart == "scatter":
        panels[0].set_position((0.12, 0.11, 0.68, 0.66))
        figure.add_axes((0.12, 0.83, 0.68, 0.14), xticks=[], xlim=recipe.x_limits).hist(recipe.x, 20)
        figure.add_axes((0.82, 0.11, 0.15, 0.66), yticks=[], ylim=recipe.y_limits).hist(
            recipe.y, 20, orientation="horizontal"
        )
    canvas.draw()
    image = Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB")

    def box(artist: matplotlib.artist.Artist) -> Box:
        left, bottom, right, top = artist.get_window_extent().extents
        return left, image.height - top, right, image.height - bottom

    see_through = (1 - opacity) * recipe.alpha > 0.08
    return Drawing(image, [box(axes) for axes in panels], [box(legend)] if legend else [], see_through, snapped)


def scatter(rng: Generator, axes: Axes, recipe: Recipe, panel: int, use_seaborn: bool) -> None:
    x, y, group = (values[recipe.panel == panel] for values in (recipe.x, recipe.y, recipe.group))
    points = (recipe.size / recipe.scale * 0.72 - (0 if use_seaborn and recipe.shape != "open" else 0.7)) ** 2
    dark = matplotlib.rcParams["axes.facecolor"] == "black"
    for index, colour in enumerate(
        ["#8dd3c7", "#feffb3", "#fa8174"][: len(recipe.colours)] if dark else recipe.colours
    ):
        style: dict[str, Any] = {"s": points, "marker": MARKERS[recipe.shape], "alpha": recipe.alpha}
        style["label"] = recipe.words[4 + index]
        style |= {"facecolor": "none", "edgecolor": colour} if recipe.shape == "open" else {"color": colour}
        if recipe.shape in ("open", "plus", "cross") or not use_seaborn:
            style["linewidth"] = 1
        if use_seaborn:
            seaborn.scatterplot(x=x[group == index], y=y[group == index], ax=axes, legend=False, **style)
        else:
            axes.scatter(x[group == index], y[group == index], **style)
    if "fit" in recipe.extras and np.ptp(x) > 0:
        colour = pick(rng, ["C0", "C1", "r", recipe.colours[0]])
        seaborn.regplot(x=x, y=y, ax=axes, scatter=False, color=colour, ci=pick(rng, [None, 95]), n_boot=30, seed=0)
    if "zero" in recipe.extras:
        axes.axhline(y.mean(), color=pick(rng, ["grey", "r", "k"]), linestyle=pick(rng, ["-", "--", ":"]), label="mean")
    if "rug" in recipe.extras:
        seaborn.rugplot(x=x, y=y, ax=axes)
    if "note" in recipe.extras:
        axes.text(rng.uniform(0.03, 0.6), rng.uniform(0.05, 0.92), recipe.words[3], transform=axes.transAxes)
    if "grid" in recipe.extras and not use_seaborn:
        axes.grid(True, linestyle=pick(rng, ["-", "--", ":"]))
    if chance(rng, 0.25):
        seaborn.despine(ax=axes)
    axes.set(xlim=recipe.x_limits, ylim=recipe.y_limits)


def other_chart(rng: Generator, axes: Axes, recipe: Recipe) -> None:
    values = walk(rng)
    charts = {
        "line": lambda: axes.plot(rng.normal(size=(rng.integers(20, 300), len(recipe.colours))).cumsum(axis=0)),
        "marked_line": lambda: axes.plot(values, marker=MARKERS[recipe.shape]),
        "bar": lambda: pick(rng, [axes.bar, axes.barh])(range(len(values)), values, color=recipe.colours),
        "histogram": lambda: axes.hist(recipe.y, len(values), edgecolor=pick(rng, ["none", "k", "w"])),
        "heat_map": lambda: axes.figure.colorbar(axes.imshow(rng.normal(size=(len(values),) * 2).cumsum(axis=0))),
        "box": lambda: axes.boxplot(rng.standard_t(5, (80, rng.integers(2, 8))), patch_artist=chance(rng, 0.5)),
        "pie": lambda: axes.pie(values[:6], labels=list("ABCDEF"[: len(values)])),
        "area": lambda: axes.stackplot(range(len(values)), values, values[::-1]),
    }
    charts[recipe.chart]()
