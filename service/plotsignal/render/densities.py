"""The designs that show how crowded each place is. The panels of a lineup share one scale of colour."""

import math
from collections.abc import Sequence

import numpy as np
from contourpy import contour_generator
from matplotlib.colors import to_hex
from PIL import Image

from plotsignal.arrays import Floats
from plotsignal.render import smooth
from plotsignal.render.canvas import BLUES, FAINT, Canvas, Paths, Raster, line
from plotsignal.render.dots import draw_dots
from plotsignal.render.panels import Panel

#: The shares of the points that the contours enclose.
ENCLOSED = np.array([0.95, 0.8, 0.6, 0.4, 0.2])
HEX_SHADES = 24
HEXAGON = np.array([[math.sin(k * math.pi / 3), math.cos(k * math.pi / 3)] for k in range(7)])


def cell_of(panel: Panel) -> int:
    return 3 if panel.is_small else 4


def shared_widths(panels: Sequence[Panel]) -> tuple[float, float]:
    down, across = np.mean([smooth.bandwidths(panel.x, panel.y, cell_of(panel)) for panel in panels], axis=0)
    return down, across


def outlines(panel: Panel, density: Floats, shares: Floats = ENCLOSED) -> list[list[Floats]]:
    """For each share, the lines around the densest places that hold it."""
    descending = np.sort(density.ravel())[::-1]
    levels = descending[descending.cumsum().searchsorted(shares * descending.sum())]
    box, cell = panel.frame.box, cell_of(panel)
    generator = contour_generator(z=density, line_type="Separate")
    return [
        [np.minimum((np.asarray(path) + 0.5) * cell + box[:2], box[2:]) for path in generator.lines(level)]
        for level in levels
    ]


def draw_reference(canvas: Canvas, panel: Panel) -> None:
    """Over a design that would hide the reference's points."""
    if before := panel.reference:
        density = smooth.density(panel.frame.box, before.x, before.y, cell_of(panel), shared_widths([before]))
        canvas.add(*(Paths(paths, FAINT, 1.4) for paths in outlines(panel, density, np.array([0.9, 0.5]))))


def contour(canvas: Canvas, panels: Sequence[Panel]) -> str:
    widths = shared_widths(panels)
    for panel in panels:
        draw_dots(canvas, panel, list(panel.layers()), 0.35)
        draw_reference(canvas, panel)
        for x, y, colour in panel.layers():
            density = smooth.density(panel.frame.box, x, y, cell_of(panel), widths)
            for step, paths in enumerate(outlines(panel, density, ENCLOSED[1::2] if panel.plot.groups else ENCLOSED)):
                stroke = colour if panel.plot.groups else to_hex(BLUES(0.45 + 0.55 * step / (len(ENCLOSED) - 1)))
                canvas.add(Paths(paths, stroke, 1.1 if panel.is_small else 1.7))
    return "Contours enclose 20%, 40%, 60%, 80% and 95% of the density."


def heatmap(canvas: Canvas, panels: Sequence[Panel]) -> str:
    widths = shared_widths(panels)
    densities = [smooth.density(panel.frame.box, panel.x, panel.y, cell_of(panel), widths) for panel in panels]
    peak = max(density.max() for density in densities)
    # In steps that are just visible, which makes the file far smaller and quicker to compress.
    steps = np.arange(256) // 8 / 31
    palette = BLUES(steps, alpha=np.minimum(steps * 8, 1), bytes=True)
    for panel, density in zip(panels, densities, strict=True):
        box, cell = panel.frame.box, cell_of(panel)
        depths = Image.fromarray((255 * (density / peak) ** 0.75).astype(np.uint8)).resize(
            (int(box.width), int(box.height)), Image.Resampling.BILINEAR, (0, 0, box.width / cell, box.height / cell)
        )
        pixels = palette.view(np.uint32)[np.asarray(depths)].view(np.uint8)
        canvas.add(Raster(pixels, int(box.left), int(box.top)))
        canvas.add(*(Paths(paths, "#ffffff", 0.8, opacity=0.6) for paths in outlines(panel, density)))
        draw_reference(canvas, panel)
    return "Darker is denser. Contours enclose 20%, 40%, 60%, 80% and 95%."


def hexbin(canvas: Canvas, panels: Sequence[Panel]) -> str:
    first = panels[0]
    across = np.clip(4 * len(first.x) ** 0.3, 22, 64) * (0.55 if first.is_small else 1)
    radius = first.frame.box.width / across / math.sqrt(3)
    binned = [hexagons(panel, radius) for panel in panels]
    most = max(int(counts.max()) for _, counts in binned)
    for panel, (centres, counts) in zip(panels, binned, strict=True):
        box = panel.frame.box
        steps = 0.1 + 0.9 * np.rint(np.log(counts) / math.log(max(most, 4)) * HEX_SHADES) / HEX_SHADES
        shapes = (centres[:, None] + (radius - 0.45) * HEXAGON[:6]).clip(box[:2], box[2:])
        canvas.add(*(Paths(shapes[steps == k], fill=to_hex(BLUES(k))) for k in np.unique(steps)))
        draw_reference(canvas, panel)
    return f"Hexagons darken from 1 point to {most:,}, on a log scale." if most > 1 else "A hexagon is one point."


def hexagons(panel: Panel, radius: float) -> tuple[Floats, Floats]:
    """The centre and count of each that holds a point. The centres are those of two rectangular grids."""
    box, pitch = panel.frame.box, np.array([math.sqrt(3), 3]) * radius
    u, v = (panel.x - box.left) / pitch[0], (panel.y - box.top) / pitch[1]
    column, row = np.rint(u), np.rint(v)
    u, v = u - column, v - row
    # Beyond this line, the other grid's centre in the point's corner is the nearer.
    is_other = np.abs(u) + 3 * np.abs(v) > 1
    width = 2 * int(box.width / pitch[0]) + 4
    cells = (2 * row + is_other * np.sign(v)) * width + 2 * column + is_other * np.copysign(1, u)
    counts = np.bincount(cells.astype(np.int64))
    rows, columns = np.divmod(np.flatnonzero(counts), width)
    return line(columns * 1.0, rows * 1.0) * pitch / 2 + box[:2], counts[counts > 0].astype(np.float64)
