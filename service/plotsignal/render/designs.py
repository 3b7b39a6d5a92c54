"""Each design draws some panels that share their scales, and returns a caption."""

from collections.abc import Callable, Sequence

from plotsignal.render import densities, dots, summaries
from plotsignal.render.canvas import Canvas
from plotsignal.render.options import Design, Format
from plotsignal.render.panels import Panel

DESIGNS: dict[Design, Callable[[Canvas, Sequence[Panel]], str]] = {
    "points": dots.points,
    "scatter": dots.scatter,
    "qq": dots.qq,
    "contour": densities.contour,
    "heatmap": densities.heatmap,
    "hexbin": densities.hexbin,
    "box": summaries.box,
    "scagnostics": summaries.graphs,
}
WRITERS: dict[Format, Callable[[Canvas], bytes]] = {"png": Canvas.to_png, "svg": Canvas.to_svg}
