"""Writes a canvas as SVG, with its text as text."""

import base64
import io
from html import escape

from PIL import Image

from plotsignal.render.canvas import Canvas, Dots, Mark, Paths, Raster


def to_svg(canvas: Canvas) -> bytes:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{canvas.width}" height="{canvas.height}" '
        f'viewBox="0 0 {canvas.width} {canvas.height}" font-family="DejaVu Sans, Verdana, sans-serif" '
        'stroke-linejoin="round">\n<rect width="100%" height="100%" fill="#fff"/>'
    )
    return "\n".join([opening, *map(element, canvas.marks), "</svg>\n"]).encode()


def element(mark: Mark) -> str:
    if isinstance(mark, Paths):
        steps = "".join(("M" + "%.1f %.1f " * len(path)) % tuple(path.ravel().tolist()) for path in mark.paths)
        stroke = f' stroke="{mark.stroke}" stroke-width="{mark.width:g}"' if mark.stroke else ""
        dashes = ' stroke-dasharray="5 4"' if mark.dashed else ""
        return f'<path d="{steps}" fill="{mark.fill or "none"}" opacity="{mark.opacity:.2g}"{stroke}{dashes}/>'
    if isinstance(mark, Dots):
        circle = f'<circle cx="%.1f" cy="%.1f" r="{mark.radius:.2g}"/>'
        circles = (circle * len(mark.centres)) % tuple(mark.centres.ravel().tolist())
        return f'<g fill="{mark.colour}" fill-opacity="{mark.opacity:.2g}">{circles}</g>'
    if isinstance(mark, Raster):
        file, (height, width, _) = io.BytesIO(), mark.pixels.shape
        Image.fromarray(mark.pixels).save(file, "PNG", compress_level=1)
        return (
            f'<image x="{mark.left}" y="{mark.top}" width="{width}" height="{height}" '
            f'href="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"/>'
        )
    weight = ' font-weight="bold"' if mark.bold else ""
    turn = f' transform="rotate(-90 {mark.x:.1f} {mark.y:.1f})"' if mark.turned else ""
    return (
        f'<text x="{mark.x:.1f}" y="{mark.y:.1f}" font-size="{mark.size:g}" fill="{mark.colour}" '
        f'text-anchor="{mark.anchor}"{weight}{turn}>{escape(mark.text)}</text>'
    )
