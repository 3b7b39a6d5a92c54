"""Excel charts, as LibreOffice draws them."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import xlsxwriter
from PIL import Image, ImageOps
from xlsxwriter.chart import Chart
from xlsxwriter.worksheet import Worksheet

from training.images.renderers.recipe import Drawing, Recipe, walk

SYMBOLS = {"open": "diamond", "cross": "x"}
TYPES = {"line": "line", "marked_line": "line", "area": "area", "pie": "pie", "bar": "bar", "scatter": "scatter"}
#: The panel's place in the chart, as shares.
PANEL = {"x": 0.13, "y": 0.14, "width": 0.68, "height": 0.69}


def with_spreadsheet(recipes: list[Recipe]) -> Iterator[Drawing]:
    return in_spreadsheet([partial(write_chart, recipe=recipe) for recipe in recipes])


def in_spreadsheet(charts: list[Callable[[xlsxwriter.Workbook, Worksheet], Chart]]) -> Iterator[Drawing]:
    """Each function fills a sheet called `data`, and returns its chart."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.xlsx") for index in range(len(charts))]
        for file, make_chart in zip(files, charts, strict=True):
            with xlsxwriter.Workbook(file) as book:
                page = book.add_worksheet()
                chart = make_chart(book, book.add_worksheet("data"))
                chart.set_plotarea({"layout": PANEL})
                page.set_landscape()
                # A chart that ran over the page's edge would be cut, and its panel no longer be where `PANEL` says.
                page.fit_to_pages(1, 1)
                page.insert_chart("A1", chart)
        command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless", "--convert-to", "png"]
        subprocess.run([*command, "--outdir", folder, *files], check=True, capture_output=True)
        for file in files:
            page = Image.open(file.with_suffix(".png")).convert("RGB")
            image = page.crop(ImageOps.invert(page).getbbox())
            left, top = 0.5 + PANEL["x"] * (image.width - 1), 0.5 + PANEL["y"] * (image.height - 1)
            right, bottom = left + PANEL["width"] * (image.width - 1), top + PANEL["height"] * (image.height - 1)
            yield Drawing(image, [(left, top, right, bottom)])


def write_chart(book: xlsxwriter.Workbook, table: Worksheet, recipe: Recipe) -> Chart:
    chart = book.add_chart({"type": TYPES.get(recipe.chart, "column")})
    for group, colour in enumerate(recipe.colours):
        x, y = recipe.x[recipe.group == group], recipe.y[recipe.group == group]
        if recipe.chart != "scatter":
            y = walk(np.random.default_rng([recipe.seed, group]))
            x = np.arange(len(y))
        table.write_column(0, 2 * group, x)
        table.write_column(0, 2 * group + 1, y)
        columns = [["data", 0, column, max(len(x) - 1, 0), column] for column in (2 * group, 2 * group + 1)]
        series: dict[str, object] = {
            "name": recipe.words[4 + group],
            "categories": columns[0],
            "values": columns[1],
        }
        if recipe.chart in ("scatter", "marked_line"):
            marker = {"type": SYMBOLS.get(recipe.shape, recipe.shape), "size": max(round(recipe.size * 0.75), 2)}
            series["marker"] = marker | {"fill": {"color": colour}, "border": {"color": colour}}
        if recipe.chart == "scatter" and "fit" in recipe.extras:
            series["trendline"] = {"type": "linear", "display_equation": "note" in recipe.extras}
        chart.add_series(series)
    if recipe.chart == "scatter":
        axes = zip(
            (chart.set_x_axis, chart.set_y_axis), (recipe.x_limits, recipe.y_limits), recipe.words[1:], strict=False
        )
        for set_axis, (low, high), name in axes:
            labels = {"num_format": "0.0", "label_position": "nextTo" if "zero" in recipe.extras else "low"}
            set_axis(
                {"min": low, "max": high, "name": name, "major_gridlines": {"visible": "grid" in recipe.extras}}
                | labels
            )
    chart.set_title({"name": recipe.words[0]})
    chart.set_legend({"none": "legend" not in recipe.extras})
    chart.set_size({"width": min(recipe.width, 850), "height": min(recipe.height, 580)})
    return chart
