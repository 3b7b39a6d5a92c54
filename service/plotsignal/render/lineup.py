"""A lineup's picture: numbered panels on shared scales, with no axes or names that could hint at the data."""

import io
import math
from collections.abc import Sequence

from PIL import Image

from plotsignal.nulls.base import Null
from plotsignal.plot import Plot
from plotsignal.render import dots
from plotsignal.render.canvas import GROUP_COLOURS, INK, Box, Canvas, Dots, Paths, Text, fitted, line
from plotsignal.render.chart import DESIGNS
from plotsignal.render.frame import Frame, has_zero, scales_of
from plotsignal.render.options import Design, Format
from plotsignal.render.views import View, as_drawn, choose_design

SIDE, STRIP, GAP = 228, 20, 8
#: From here on a panel is a blot, and hexagons show more.
MANY_POINTS = 3000
BORDER, STRIP_COLOUR, ZERO = "#b4bcc8", "#e4e8ee", "#e3a79c"


def draw_lineup(plots: Sequence[Plot], null: Null, asked: Design | None, format: Format, is_normal: bool) -> bytes:
    """`is_normal` tells whether a Q-Q plot's x holds normal scores."""
    design = choose_design(null.plot, asked, MANY_POINTS, "scatter")
    plots = [as_drawn(plot, design) for plot in plots]
    scales = scales_of(plots)
    boxes = panel_boxes(len(plots))
    canvas = Canvas(int(max(box.right for box in boxes)) + GAP, int(boxes[-1].bottom) + GAP)
    views = [View(plot, Frame(box, *scales), null, is_small=True) for plot, box in zip(plots, boxes, strict=True)]
    strips = [box._replace(top=box.top - STRIP, bottom=box.top).outline for box in boxes]
    canvas.add(Paths(strips, fill=STRIP_COLOUR), Paths([box.outline for box in boxes], BORDER))
    canvas.add(*(Text(str(k), box.left + SIDE / 2, box.top - 5, 13, INK, "middle") for k, box in enumerate(boxes, 1)))
    if has_zero(plots[0]):
        canvas.add(Paths([view.frame.level(0) for view in views], ZERO))
    if design == "qq":
        dots.qq(canvas, views, is_normal)
    else:
        DESIGNS[design](canvas, views)
    for view in views if design == "points" else ():
        dots.draw_trends(canvas, view)
    if plots[0].groups:
        draw_legend(canvas, plots[0].groups.labels)
    return canvas.encode(format)


def panel_boxes(count: int) -> list[Box]:
    places = (divmod(index, math.ceil(math.sqrt(count))) for index in range(count))
    corners = ((GAP + column * (SIDE + GAP), GAP + STRIP + row * (SIDE + STRIP + GAP)) for row, column in places)
    return [Box(left, top, left + SIDE, top + SIDE) for left, top in corners]


def cut_into_panels(png: bytes, count: int) -> list[bytes]:
    """A PNG of each panel of a lineup's picture, without its number or border."""
    image, files = Image.open(io.BytesIO(png)), []
    for box in panel_boxes(count):
        panel = image.crop((box.left + 1, box.top + 1, box.right - 1, box.bottom - 1))
        panel.quantize(64, dither=Image.Dither.NONE).save(file := io.BytesIO(), "PNG")
        files.append(file.getvalue())
    return files


def draw_legend(canvas: Canvas, labels: Sequence[str]) -> None:
    room, y = min((canvas.width - 2 * GAP) / len(labels), 160), canvas.height + 10
    for k, label in enumerate(labels):
        x = GAP + k * room
        canvas.add(Dots(line([x + 8], [y]), 5, GROUP_COLOURS[k]), Text(fitted(label, 12, room - 24), x + 18, y + 4))
    canvas.height += 28
