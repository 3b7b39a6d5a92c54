"""Figures with known axes, as six libraries draw them. No network has seen any of these libraries' output."""

import io
import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.style
import numpy as np
import vl_convert
import xlsxwriter
from matplotlib import ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.random import Generator
from PIL import Image
from plotly.subplots import make_subplots
from xlsxwriter.chart import Chart
from xlsxwriter.worksheet import Worksheet

from training.draws import chance, log_uniform
from training.images.renderers import browser, pyplot, spreadsheet, vega
from training.images.renderers.recipe import Drawing
from training.images.scene import pick

TITLES = ["Residuals vs Fitted", "Normal Q-Q", "Scale-Location", "Actual vs. predicted", "Fuel use by engine size", ""]
NAMES = """Fitted values;Residuals;Theoretical Quantiles;Std. Pearson resid.;Predicted;Actual;Leverage;Observed;y;x
Standardized residuals;Sepal.Length;bill_depth_mm;GDP per capita;Weight (1000 lbs);Dose [mg/kg];log(income);hwy"""
FONTS = ["DejaVu Sans", "Liberation Sans", "Liberation Serif", "Carlito", "Lato", "DejaVu Sans Mono", "FreeSerif"]
#: Power BI's theme draws no tick labels without its own font.
VEGA_THEMES = [theme for theme in vega.THEMES if theme != "powerbi"]


@dataclass(frozen=True)
class Axis:
    title: str
    #: At the left or the bottom first.
    limits: tuple[float, ...]
    is_log: bool
    #: `plain`, `thousands` or `percent`.
    format: str
    values: list[float]


@dataclass(frozen=True)
class Design:
    x: Axis
    y: Axis
    title: str
    #: Facets in each direction, which share their axes.
    facets: int
    width: int
    height: int
    scale: float
    #: Empty for the library's own.
    font: str
    seed: int


def random_axis(rng: Generator, count: int) -> Axis:
    kind = pick(rng, ["centred", "positive", "negative", "far", "log", "percent"], [34, 40, 4, 5, 12, 5])
    span = log_uniform(rng, *pick(rng, [(0.05, 5000), (1e-6, 1e9)], [3, 1]))
    low = span * {
        "centred": -rng.uniform(0.3, 0.7),
        "negative": -rng.uniform(1, 3),
        "far": log_uniform(rng, 10, 3e4),
    }.get(kind, rng.uniform(-0.05, 1.5))
    if kind == "log":
        low, span = rng.uniform(-4, 4), rng.uniform(1.1, 6)
    elif kind == "percent":
        low, span = rng.uniform(-20, 30), rng.uniform(10, 70)
    values = low + span * np.append([0, 1], rng.beta(3, 3, count) * 0.94 + 0.03)
    values = 10**values if kind == "log" else values
    limits = values[:2][:: pick(rng, [1, -1], [15, 1])].tolist()
    style = "percent" if kind == "percent" else "thousands" if span > 3000 and chance(rng, 0.4) else "plain"
    return Axis(
        pick(rng, NAMES.replace("\n", ";").split(";")), tuple(limits), kind == "log", style, values[2:].tolist()
    )


def random_design(rng: Generator, most_facets: int) -> Design:
    count, facets = int(log_uniform(rng, 30, 600)), min(pick(rng, [1, 2, 3], [17, 2, 1]), most_facets)
    width, height = pick(
        rng, [(640, 480), (480, 480), (700, 432), (560, 400), (800, 450)] if facets == 1 else [(800, 640)]
    )
    x, y, scale = random_axis(rng, count), random_axis(rng, count), pick(rng, [1, rng.uniform(0.8, 1.5), 2], [5, 4, 1])
    font = pick(rng, FONTS) * chance(rng, 0.3)
    return Design(x, y, pick(rng, TITLES), facets, width, height, scale, font, int(rng.integers(2**31)))


def with_matplotlib(designs: list[Design]) -> Iterator[Drawing]:
    formats = {"thousands": ticker.StrMethodFormatter("{x:,.0f}"), "percent": ticker.PercentFormatter()}
    for design in designs:
        rng = np.random.default_rng(design.seed)
        settings = {"axes.formatter.use_mathtext": chance(rng, 0.2)} | (
            {"font.family": [design.font, "DejaVu Sans"]} if design.font else {}
        )
        with matplotlib.style.context([pick(rng, list(pyplot.STYLES), list(pyplot.STYLES.values())), settings]):
            figure = Figure((design.width / 100, design.height / 100), 100 * design.scale, layout="constrained")
            panels = figure.subplots(design.facets, design.facets, sharex=True, sharey=True, squeeze=False).ravel()
            for axes in panels:
                axes.scatter(design.x.values, design.y.values, s=14)
                axes.set(title=design.title, xlabel=design.x.title, ylabel=design.y.title)
                for name, axis in (("x", design.x), ("y", design.y)):
                    axes.set(**{f"{name}scale": "log" if axis.is_log else "linear", f"{name}lim": axis.limits})
                    if axis.format in formats:
                        getattr(axes, f"{name}axis").set_major_formatter(formats[axis.format])
                axes.label_outer()
            (canvas := FigureCanvasAgg(figure)).draw()
        image = Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB")
        boxes = [
            axes.get_window_extent().extents[[0, 3, 2, 1]] * (1, -1, 1, -1) + (0, image.height) * 2 for axes in panels
        ]
        yield Drawing(image, [tuple(box) for box in boxes])


def with_r(library: str, designs: list[Design]) -> Iterator[Drawing]:
    with TemporaryDirectory() as folder:
        Path(folder, "designs.json").write_text(json.dumps([asdict(design) for design in designs]))
        subprocess.run(["Rscript", Path(__file__).with_name("draw.R"), folder, library], check=True)
        for index in range(len(designs)):
            panels = json.loads(Path(folder, f"{index}.json").read_text())
            yield Drawing(Image.open(Path(folder, f"{index}.png")).convert("RGB"), panels)


def with_vega(designs: list[Design]) -> Iterator[Drawing]:
    for design in designs:
        encoding = {
            name: {
                "field": name,
                "type": "quantitative",
                "title": axis.title,
                "scale": {
                    "domain": axis.limits,
                    "nice": False,
                    "zero": False,
                    "type": "log" if axis.is_log else "linear",
                },
                "axis": {"labelFlush": design.seed % 4 > 0}
                | ({"labelExpr": "datum.label + '%'"} if axis.format == "percent" else {}),
            }
            for name, axis in (("x", design.x), ("y", design.y))
        }
        rows = [{"x": x, "y": y} for x, y in zip(design.x.values, design.y.values, strict=True)]
        chart: dict[str, Any] = {
            "data": {"values": rows},
            "mark": "point",
            "encoding": encoding,
            "title": design.title,
            "autosize": "none",
        }
        chart |= {"width": design.width - 140, "height": design.height - 100, "background": "white"}
        chart["padding"] = {"left": 110, "top": 45, "right": 30, "bottom": 55}
        theme = pick(np.random.default_rng(design.seed), VEGA_THEMES)
        file = vl_convert.vegalite_to_png(chart, scale=design.scale, theme=theme, allowed_base_urls=[])
        panel = design.scale * np.array([110, 45, design.width - 30, design.height - 55])
        yield Drawing(Image.open(io.BytesIO(file)).convert("RGB"), [tuple(panel)])


def with_plotly(designs: list[Design]) -> Iterator[Drawing]:
    figures = []
    for design in designs:
        figure = make_subplots().add_scatter(x=design.x.values, y=design.y.values, mode="markers")
        template = pick(np.random.default_rng(design.seed), browser.TEMPLATES)
        figure.update_layout(width=design.width, height=design.height, title=design.title, template=template)
        figure.update_layout(font_family=design.font or None)
        for update, axis in ((figure.update_xaxes, design.x), (figure.update_yaxes, design.y)):
            update(title=axis.title, range=np.log10(axis.limits) if axis.is_log else axis.limits)
            update({"thousands": {"tickformat": ","}, "percent": {"ticksuffix": "%"}}.get(axis.format))
            update(type="log" if axis.is_log else "linear")
        figures.append((figure, design.scale))
    return browser.in_browser(figures)


def with_spreadsheet(designs: list[Design]) -> Iterator[Drawing]:
    return spreadsheet.in_spreadsheet([partial(write_chart, design=design) for design in designs])


def rounded(axis: Axis) -> Axis:
    """Spreadsheets count their ticks from the axis' start, so they round the limits."""
    low, high = np.log10(sorted(axis.limits)) if axis.is_log else sorted(axis.limits)
    step = 1 if axis.is_log else 10 ** np.floor(np.log10((high - low) / 1.5))
    limits = (
        np.array([np.floor(low / step), np.ceil(high / step)])[:: 1 if axis.limits[0] < axis.limits[1] else -1] * step
    )
    return replace(axis, limits=tuple(float(f"{end:.12g}") for end in (10**limits if axis.is_log else limits)))


def write_chart(book: xlsxwriter.Workbook, table: Worksheet, design: Design) -> Chart:
    chart, last = book.add_chart({"type": "scatter"}), len(design.x.values) - 1
    chart.add_series(
        {
            "categories": ["data", 0, 0, last, 0],
            "values": ["data", 0, 1, last, 1],
            "marker": {"type": "circle", "size": 4},
        }
    )
    for column, (update, axis) in enumerate(((chart.set_x_axis, design.x), (chart.set_y_axis, design.y))):
        table.write_column(0, column, axis.values)
        options: dict[str, Any] = {"name": axis.title, "min": min(axis.limits), "max": max(axis.limits)}
        options |= {"reverse": axis.limits[0] > axis.limits[1], "log_base": 10 if axis.is_log else None}
        options["num_format"] = {"thousands": "#,##0", "percent": '0"%"'}.get(axis.format, "0.############")
        # By default the axes cross at zero, with their labels among the markers.
        options |= {"label_position": "next_to" if design.seed % 2 else "low", "num_font": {"name": design.font}}
        update(options)
    chart.set_title({"name": design.title})
    chart.set_legend({"none": True})
    chart.set_size({"width": design.width, "height": design.height})
    return chart


#: Each with the most facets that it is asked for.
RENDERERS: dict[str, tuple[Callable[[list[Design]], Iterator[Drawing]], int]] = {
    "matplotlib": (with_matplotlib, 3),
    "base-r": (partial(with_r, "base"), 2),
    "ggplot2": (partial(with_r, "ggplot2"), 3),
    "vega-lite": (with_vega, 1),
    "plotly": (with_plotly, 1),
    "spreadsheet": (with_spreadsheet, 1),
}
