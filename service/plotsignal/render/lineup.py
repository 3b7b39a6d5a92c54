"""A lineup's picture: numbered panels on shared scales, with no axes or names that could hint at the data."""

import math
from collections.abc import Sequence

from plotsignal.nulls.base import Null
from plotsignal.plot import Plot
from plotsignal.render import dots
from plotsignal.render.canvas import GROUP_COLOURS, INK, Box, Canvas, Dots, Paths, Text, fitted, line
from plotsignal.render.designs import DESIGNS, WRITERS
from plotsignal.render.frame import Frame, scales_of
from plotsignal.render.options import Design, Format
from plotsignal.render.panels import Panel, as_drawn, choose_design

SIDE, STRIP, GAP = 228, 20, 8
#: From here on a panel is a blot, and hexagons show more.
MANY_POINTS = 3000
BORDER, STRIP_COLOUR, ZERO = "#b4bcc8", "#e4e8ee", "#e3a79c"


def draw_lineup(plots: Sequence[Plot], null: Null, asked: Design | None, format: Format, is_normal: bool) -> bytes:
    """`is_normal` tells whether a Q-Q plot's x holds normal scores."""
    design = choose_design(null.plot, asked, MANY_POINTS, "scatter")
    plots = [as_drawn(plot, design) for plot in plots]
    has_zero = plots[0].kind == "residual" and plots[0].source == "points"
    scales = scales_of(plots, has_zero)
    columns = math.ceil(math.sqrt(len(plots)))
    canvas = Canvas(columns * (SIDE + GAP) + GAP, math.ceil(len(plots) / columns) * (SIDE + STRIP + GAP) + GAP)
    panels = []
    for index, plot in enumerate(plots):
        left, top = GAP + index % columns * (SIDE + GAP), GAP + index // columns * (SIDE + STRIP + GAP)
        box = Box(left, top + STRIP, left + SIDE, top + STRIP + SIDE)
        panels.append(Panel(plot, Frame(box, *scales), null, is_small=True))
    boxes = [panel.frame.box for panel in panels]
    strips = [box._replace(top=box.top - STRIP, bottom=box.top).corners for box in boxes]
    canvas.add(Paths(strips, fill=STRIP_COLOUR), Paths([box.corners[[0, 1, 2, 3, 0]] for box in boxes], BORDER))
    canvas.add(*(Text(str(k), box.left + SIDE / 2, box.top - 5, 13, INK, "middle") for k, box in enumerate(boxes, 1)))
    if has_zero:
        canvas.add(Paths([panel.frame.level(0) for panel in panels], ZERO))
    if design == "qq":
        dots.qq(canvas, panels, is_normal)
    else:
        DESIGNS[design](canvas, panels)
    if plots[0].groups:
        draw_legend(canvas, plots[0].groups.labels)
    return WRITERS[format](canvas)


def draw_legend(canvas: Canvas, labels: Sequence[str]) -> None:
    room, y = min((canvas.width - 2 * GAP) / len(labels), 160), canvas.height + 10
    for k, label in enumerate(labels):
        x = GAP + k * room
        canvas.add(Dots(line([x + 8], [y]), 5, GROUP_COLOURS[k]), Text(fitted(label, 12, room - 24), x + 18, y + 4))
    canvas.height += 28
