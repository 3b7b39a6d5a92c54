"""Plotly, in Chromium."""

import base64
import io
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from plotly import graph_objects, offline

from training.images.renderers.recipe import Drawing, Recipe, walk
from training.images.scene import pick

SYMBOLS = {"open": "circle-open", "triangle": "triangle-up", "plus": "cross", "cross": "x"}
TEMPLATES = ["plotly", "plotly", "plotly", "plotly_white", "plotly_dark", "simple_white", "ggplot2", "seaborn"]
PAGE = """<meta charset="utf-8"><div id="plot"></div><script src="plotly.js"></script><script>
(async () => {
  const drawings = [];
  for (const [figure, scale] of FIGURES) {
    const plot = await Plotly.newPlot("plot", figure), full = plot._fullLayout;
    const boxes = Object.values(full._plots).map(({xaxis: x, yaxis: y}) =>
      [x._offset, y._offset, x._offset + x._length, y._offset + y._length].map(side => side * scale));
    const {width, height} = figure.layout, url = await Plotly.toImage(plot, {format: "png", width, height, scale});
    drawings.push({png: url.split(",")[1], boxes});
  }
  document.body.innerHTML = "<pre>" + JSON.stringify(drawings) + "</pre>";
})();
</script>"""
CHROMIUM = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]


def with_plotly(recipes: list[Recipe]) -> Iterator[Drawing]:
    return in_browser([(figure(recipe), recipe.scale) for recipe in recipes])


def in_browser(scaled: list[tuple[graph_objects.Figure, float]]) -> Iterator[Drawing]:
    figures = [[json.loads(chart.to_json()), scale] for chart, scale in scaled]
    with TemporaryDirectory() as folder:
        Path(folder, "plotly.js").write_text(offline.get_plotlyjs())
        page = Path(folder, "page.html")
        page.write_text(PAGE.replace("FIGURES", json.dumps(figures)))
        command = [*CHROMIUM, f"--user-data-dir={folder}", "--virtual-time-budget=9000000", "--dump-dom", page.as_uri()]
        document = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    for drawn in json.loads(re.findall("<pre>(.*)</pre>", document)[0]):
        yield Drawing(Image.open(io.BytesIO(base64.b64decode(drawn["png"]))).convert("RGB"), drawn["boxes"])


def figure(recipe: Recipe) -> graph_objects.Figure:
    rng = np.random.default_rng(recipe.seed)
    layout = {"width": round(recipe.width / recipe.scale), "height": round(recipe.height / recipe.scale)}
    result = graph_objects.Figure(layout=layout | {"template": pick(rng, TEMPLATES), "title": recipe.words[0]})
    result.update_layout(showlegend="legend" in recipe.extras, xaxis_title=recipe.words[1], yaxis_title=recipe.words[2])
    if recipe.chart != "scatter":
        values = walk(rng)
        traces = {
            "line": {"type": "scatter", "y": recipe.y.cumsum(), "mode": "lines"},
            "marked_line": {"type": "scatter", "y": values, "mode": "lines+markers"},
            "area": {"type": "scatter", "y": values, "mode": "lines", "fill": "tozeroy"},
            "heat_map": {"type": "heatmap", "z": np.outer(values, values[::-1])},
            "box": {"type": "box", "y": recipe.y, "x": rng.integers(4, size=len(recipe.y))},
            "pie": {"type": "pie", "values": values[:6]},
            "histogram": {"type": "histogram", "x": recipe.y},
            "bar": {"type": "bar", "y": values},
        }
        return result.add_trace(traces[recipe.chart])
    marker = {
        "size": recipe.size / recipe.scale,
        "opacity": recipe.alpha,
        "symbol": SYMBOLS.get(recipe.shape, recipe.shape),
    }
    for group, name in enumerate(recipe.words[4:]):
        chosen = recipe.group == group
        result.add_scatter(x=recipe.x[chosen], y=recipe.y[chosen], mode="markers", marker=marker, name=name)
    if "fit" in recipe.extras:
        ends = np.array([recipe.x.min(), recipe.x.max()])
        result.add_scatter(x=ends, y=np.polyval(np.polyfit(recipe.x, recipe.y, 1), ends), mode="lines", name="fit")
    if "zero" in recipe.extras:
        result.add_hline(recipe.y.mean(), line_dash=pick(rng, ["solid", "dash", "dot"]))
    if "note" in recipe.extras:
        result.add_annotation(x=recipe.x[0], y=recipe.y[0], text=recipe.words[3])
    return result.update_layout(xaxis_range=recipe.x_limits, yaxis_range=recipe.y_limits)
