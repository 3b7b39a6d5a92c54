"""Paints a canvas with matplotlib's rasteriser. Each picture has its own, so threads share nothing."""

import io
from functools import cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from plotsignal.render.canvas import Canvas, Dots, Paths, Raster, Text

#: The first and last come with matplotlib; the last has a placeholder for every script. The others serve if installed.
FAMILIES = (
    "DejaVu Sans",
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
    "WenQuanYi Micro Hei",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Arial Unicode MS",
    "Unifont",
    "Last Resort High-Efficiency",
)
SHIFTS = {"start": 0, "middle": 0.5, "end": 1}


def to_png(canvas: Canvas) -> bytes:
    # At 72 dots to the inch, a point is a pixel.
    renderer = RendererAgg(canvas.width, canvas.height, 72)
    np.asarray(renderer.buffer_rgba()).fill(255)
    upright = Affine2D().scale(1, -1).translate(0, canvas.height)
    for mark in canvas.marks:
        if isinstance(mark, Paths):
            paint_paths(renderer, mark, upright)
        elif isinstance(mark, Dots):
            paint_dots(renderer, mark, upright)
        elif isinstance(mark, Raster):
            bottom = canvas.height - mark.top - len(mark.pixels)
            renderer.draw_image(renderer.new_gc(), mark.left, bottom, np.ascontiguousarray(mark.pixels[::-1]))
        else:
            paint_text(renderer, mark)
    file = io.BytesIO()
    image = Image.frombytes("RGB", (canvas.width, canvas.height), renderer.buffer_rgba(), "raw", "RGBX")
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def paint_paths(renderer: RendererAgg, mark: Paths, upright: Affine2D) -> None:
    if not len(mark.paths):
        return
    vertices = np.concatenate(mark.paths)
    codes = np.full(len(vertices), Path.LINETO)
    codes[np.cumsum([0, *map(len, mark.paths[:-1])])] = Path.MOVETO
    pen = renderer.new_gc()
    pen.set_linewidth(mark.width if mark.stroke else 0)
    pen.set_foreground(to_rgba(mark.stroke or "black", mark.opacity), isRGBA=True)
    pen.set_joinstyle("round")
    if mark.dashed:
        pen.set_dashes(0, [5, 4])
    renderer.draw_path(pen, Path(vertices, codes), upright, to_rgba(mark.fill, mark.opacity) if mark.fill else None)


def paint_dots(renderer: RendererAgg, mark: Dots, upright: Affine2D) -> None:
    """Agg stamps markers on the centres of pixels, so there is a stamp for each quarter of a pixel."""
    pen = renderer.new_gc()
    pen.set_linewidth(0)
    pen.set_snap(False)
    wholes, halves = np.divmod(np.rint(2 * mark.centres), 2)
    quarters = halves @ [1, 2]
    for quarter in range(4):
        if len(corners := wholes[quarters == quarter]):
            stamp = Affine2D().scale(mark.radius).translate(quarter % 2 / 2 - 0.5, 0.5 - quarter // 2 / 2)
            renderer.draw_markers(
                pen, Path.unit_circle(), stamp, Path(corners), upright, to_rgba(mark.colour, mark.opacity)
            )


def paint_text(renderer: RendererAgg, mark: Text) -> None:
    pen, face = renderer.new_gc(), font(mark.size, mark.bold)
    pen.set_foreground(mark.colour)
    shift = (
        SHIFTS[mark.anchor] and SHIFTS[mark.anchor] * renderer.get_text_width_height_descent(mark.text, face, False)[0]
    )
    x, y = (mark.x, mark.y + shift) if mark.turned else (mark.x - shift, mark.y)
    renderer.draw_text(pen, round(x), round(y), mark.text, face, 90 * mark.turned, ismath=False)


@cache
def font(size: float, bold: bool) -> FontProperties:
    """Bold is for our own words only, which the first family covers."""
    installed = {entry.name for entry in fontManager.ttflist}
    families = FAMILIES[:1] if bold else [family for family in FAMILIES if family in installed]
    return FontProperties(family=list(families), weight="bold" if bold else "normal", size=size)
