"""The designs that show how crowded each place is. The panels of a lineup share one scale of colour."""

import math
from collections.abc import Sequence

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import to_hex
from PIL import Image
from scipy.ndimage import gaussian_filter

from plotsignal.arrays import Floats
from plotsignal.render.canvas import BLUES, FAINT, Canvas, Paths, Raster, line
from plotsignal.render.dots import draw_dots
from plotsignal.render.smooth import counts_in
from plotsignal.render.views import View

#: The shares of the points that the contours enclose.
ENCLOSED = np.array([0.95, 0.8, 0.6, 0.4, 0.2])
HEX_SHADES = 24
#: The side of a density's cells in pixels, in a picture and in a lineup.
CELL = {False: 4, True: 3}
HEXAGON = np.array([[math.sin(k * math.pi / 3), math.cos(k * math.pi / 3)] for k in range(7)])


def shared_widths(views: Sequence[View]) -> Floats:
    """Scott's rule on a robust spread, down and across, in cells; a little under it, so that clusters stay apart."""
    widths = []
    for view in views:
        values = np.array([view.y, view.x])[:, :: len(view.x) // 20_000 + 1]
        robust = np.ptp(np.quantile(values, [0.1, 0.9], axis=1), axis=0) / 2.56
        spreads = np.minimum(np.where(robust > 0, robust, np.inf), values.std(axis=1))
        widths.append(np.maximum(0.8 * spreads * len(view.x) ** (-1 / 6) / CELL[view.is_small], 1))
    return np.mean(widths, axis=0)


def density_of(view: View, x: Floats, y: Floats, widths: Floats) -> Floats:
    """The share of the points in each cell, smoothed."""
    return gaussian_filter(counts_in(view.frame.box, x, y, CELL[view.is_small]) / len(x), widths, mode="constant")


def outlines(view: View, density: Floats, shares: Floats = ENCLOSED) -> list[list[Floats]]:
    """For each share, the lines around the densest places that hold it."""
    descending = np.sort(density.ravel())[::-1]
    levels = descending[descending.cumsum().searchsorted(shares * descending.sum())]
    box, cell = view.frame.box, CELL[view.is_small]
    generator = contour_generator(z=density, line_type="Separate")
    return [
        [np.minimum((np.asarray(path) + 0.5) * cell + box[:2], box[2:]) for path in generator.lines(level)]
        for level in levels
    ]


def draw_reference(canvas: Canvas, view: View) -> None:
    """Over a design that would hide the reference's points."""
    if before := view.reference:
        density = density_of(view, before.x, before.y, shared_widths([before]))
        canvas.add(*(Paths(paths, FAINT, 1.4) for paths in outlines(view, density, np.array([0.9, 0.5]))))


def contour(canvas: Canvas, views: Sequence[View]) -> str:
    widths = shared_widths(views)
    for view in views:
        draw_dots(canvas, view, list(view.layers()), 0.35)
        draw_reference(canvas, view)
        for x, y, colour in view.layers():
            density = density_of(view, x, y, widths)
            for step, paths in enumerate(outlines(view, density, ENCLOSED[1::2] if view.plot.groups else ENCLOSED)):
                stroke = colour if view.plot.groups else to_hex(BLUES(0.45 + 0.55 * step / (len(ENCLOSED) - 1)))
                canvas.add(Paths(paths, stroke, 1.1 if view.is_small else 1.7))
    return "Contours enclose 20%, 40%, 60%, 80% and 95% of the density."


def heatmap(canvas: Canvas, views: Sequence[View]) -> str:
    widths = shared_widths(views)
    densities = [density_of(view, view.x, view.y, widths) for view in views]
    peak = max(density.max() for density in densities)
    # In steps that are just visible, which makes the file far smaller and quicker to compress.
    steps = np.arange(256) // 8 / 31
    palette = BLUES(steps, alpha=np.minimum(steps * 8, 1), bytes=True)
    for view, density in zip(views, densities, strict=True):
        box, cell = view.frame.box, CELL[view.is_small]
        depths = Image.fromarray((255 * (density / peak) ** 0.75).astype(np.uint8)).resize(
            (int(box.width), int(box.height)), Image.Resampling.BILINEAR, (0, 0, box.width / cell, box.height / cell)
        )
        pixels = palette.view(np.uint32)[np.asarray(depths)].view(np.uint8)
        canvas.add(Raster(pixels, int(box.left), int(box.top)))
        canvas.add(*(Paths(paths, "#ffffff", 0.8, opacity=0.6) for paths in outlines(view, density)))
        draw_reference(canvas, view)
    return "Darker is denser. Contours enclose 20%, 40%, 60%, 80% and 95%."


def hexbin(canvas: Canvas, views: Sequence[View]) -> str:
    first = views[0]
    across = np.clip(4 * len(first.x) ** 0.3, 22, 64) * (0.55 if first.is_small else 1)
    radius = first.frame.box.width / across / math.sqrt(3)
    binned = [hexagons(view, radius) for view in views]
    most = max(int(counts.max()) for _, counts in binned)
    for view, (centres, counts) in zip(views, binned, strict=True):
        box = view.frame.box
        steps = 0.1 + 0.9 * np.rint(np.log(counts) / math.log(max(most, 4)) * HEX_SHADES) / HEX_SHADES
        shapes = (centres[:, None] + (radius - 0.45) * HEXAGON[:6]).clip(box[:2], box[2:])
        canvas.add(*(Paths(shapes[steps == k], fill=to_hex(BLUES(k))) for k in np.unique(steps)))
        draw_reference(canvas, view)
    return f"Hexagons darken from 1 point to {most:,}, on a log scale." if most > 1 else "A hexagon is one point."


def hexagons(view: View, radius: float) -> tuple[Floats, Floats]:
    """The centre and count of each that holds a point. The centres are those of two rectangular grids."""
    box, pitch = view.frame.box, np.array([math.sqrt(3), 3]) * radius
    u, v = (view.x - box.left) / pitch[0], (view.y - box.top) / pitch[1]
    column, row = np.rint(u), np.rint(v)
    u, v = u - column, v - row
    # Beyond this line, the other grid's centre in the point's corner is the nearer.
    is_other = np.abs(u) + 3 * np.abs(v) > 1
    width = 2 * int(box.width / pitch[0]) + 4
    cells = (2 * row + is_other * np.sign(v)) * width + 2 * column + is_other * np.copysign(1, u)
    counts = np.bincount(cells.astype(np.int64))
    rows, columns = np.divmod(np.flatnonzero(counts), width)
    return line(columns * 1.0, rows * 1.0) * pitch / 2 + box[:2], counts[counts > 0].astype(np.float64)
