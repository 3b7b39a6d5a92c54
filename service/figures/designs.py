"""Each design draws some panels that share their scales, and returns a caption."""

from collections.abc import Callable, Sequence

from service.figures import densities, dots, summaries
from service.figures.canvas import Canvas
from service.figures.options import Design, Format
from service.figures.panels import Panel
from service.figures.png import to_png
from service.figures.svg import to_svg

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
WRITERS: dict[Format, Callable[[Canvas], bytes]] = {"png": to_png, "svg": to_svg}
