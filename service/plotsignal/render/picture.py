"""One plot's picture: its verdict, its points in some design, and the regions that caused the verdict."""

import numpy as np

from plotsignal.errors import Unusable
from plotsignal.render import dots
from plotsignal.render.canvas import GREEN, GREY, INK, PAPER, RED, Box, Canvas, Paths, Text, fitted, text_width
from plotsignal.render.designs import DESIGNS, WRITERS
from plotsignal.render.frame import Frame, draw_grid, draw_titles, draw_zero, scales_of
from plotsignal.render.options import Design, Format
from plotsignal.render.panels import Panel, choose_design
from plotsignal.result import Evidence, Result
from plotsignal.stats.regions import Region

WIDTH, HEIGHT = 880, 600
MANY_POINTS = 5000
#: The fill and the text of a region with too much, and of one with too little.
TINTS = {True: ("#f08c2e", "#a8480a"), False: ("#9b6fd6", "#62379e")}


def draw_picture(result: Result, asked: Design | None, format: Format) -> bytes:
    null, evidence, is_signal = result.null, result.evidence, result.signal
    plot = null.plot
    design = choose_design(plot, asked, MANY_POINTS, "points")
    if design == "qq" and plot.kind != "qq":
        raise Unusable("conflicting_options", "A Q-Q plot has a verdict of its own. Use `draw` with design='qq'.")
    has_zero = plot.kind == "residual" and plot.source == "points"
    x_scale, y_scale = scales_of([plot], has_zero)
    # An image's pixels are no values to read off.
    y_ticks = y_scale.ticks(6) if plot.source == "points" else []
    left = 48 + round(max((text_width(label, 12) for _, label in y_ticks), default=0))
    frame = Frame(Box(left, 96, WIDTH - 24, HEIGHT - 82), x_scale, y_scale)
    panel, canvas = Panel(plot, frame, null), Canvas(WIDTH, HEIGHT)
    regions = null.locate(result.pattern) if is_signal and design != "scagnostics" else []

    draw_grid(canvas, frame, frame.x_ticks() if plot.source == "points" else [], y_ticks)
    draw_titles(canvas, frame.box, *null.axis_titles())
    shade_regions(canvas, panel, regions)
    captions = draw_design(canvas, panel, design, evidence, is_signal, has_zero)
    label_regions(canvas, panel, regions)
    word = "SIGNAL" if is_signal else "NULL"
    canvas.add(
        Paths([Box(16, 18, 100, 44).corners], fill=RED if is_signal else GREEN),
        Text(word, 58, 36, 14, PAPER, "middle", bold=True),
        Text(result.headline, 112, 37, 17, INK),
        Text(fitted(figures(result), 12, WIDTH - 130), 112, 58),
        Text(fitted(" ".join(filter(None, captions)), 11, WIDTH), 16, HEIGHT - 14, 11, GREY),
    )
    return WRITERS[format](canvas)


def figures(result: Result) -> str:
    plot, p_value = result.given, result.evidence.p_value
    parts = [
        "p < 0.00001" if p_value < 1e-5 else f"p = {np.format_float_positional(p_value, 2, fractional=False, trim='-')}"
    ]
    parts += [f"effect size {result.evidence.effect_size:.2f}", f"{len(plot.x):,} points"]
    parts += [f"{plot.dropped:,} dropped"] if plot.dropped else []
    return "  ·  ".join(parts + [f"warning: {notice.code.replace('_', ' ')}" for notice in result.warnings])


def draw_design(
    canvas: Canvas, panel: Panel, design: Design, evidence: Evidence, is_signal: bool, has_zero: bool
) -> list[str]:
    """Returns the captions."""
    if design == "qq":
        return [dots.qq(canvas, [panel], marks_strays=is_signal), "Red points leave it." * is_signal]
    captions = [(dots.scatter if design == "points" else DESIGNS[design])(canvas, [panel])]
    if has_zero:
        draw_zero(canvas, panel.frame)
    if design in ("points", "hexbin"):
        captions.append(dots.draw_trends(canvas, panel, RED if design == "hexbin" else dots.NAVY))
        if is_signal and evidence.pattern == "heteroskedastic" and captions[-1]:
            captions.append(dots.draw_spread(canvas, panel))
    return [*captions, "Grey: the reference." * (panel.reference is not None and design != "scagnostics")]


def box_of(panel: Panel, region: Region) -> Box:
    frame, box = panel.frame, panel.frame.box
    margin = 0.47 * panel.slot if frame.x.labels else box.width / 4 if frame.x.low == frame.x.high else 0
    left, right = (float(frame.across(x)) for x in region.x)
    margin = max(margin, 9 - (right - left) / 2, 1)
    bottom, top = (box.bottom, box.top) if region.y is None else (float(frame.up(y)) for y in region.y)
    rise = 0 if region.y is None else max(9 - (bottom - top) / 2, 1)
    return Box(left - margin, top - rise, right + margin, bottom + rise)


def shade_regions(canvas: Canvas, panel: Panel, regions: list[Region]) -> None:
    for region in regions:
        canvas.add(Paths([box_of(panel, region).corners], fill=TINTS[region.is_excess][0], opacity=0.09))


def label_regions(canvas: Canvas, panel: Panel, regions: list[Region]) -> None:
    """A label that would run into an earlier one is left out."""
    taken: list[Box] = []
    for region in regions:
        box, (tint, ink) = box_of(panel, region), TINTS[region.is_excess]
        half = text_width(region.label, 12) / 2
        x = min(max((box.left + box.right) / 2, half + 8), WIDTH - half - 8)
        if region.y is None:
            canvas.add(Paths([box.corners[:2]], tint, 3))
        else:
            canvas.add(Paths([box.corners[[0, 1, 2, 3, 0]]], tint, 1.6))
        room = Box(x - half - 3, box.top - 19, x + half + 3, box.top - 3)
        if all(
            room.right < at.left or at.right < room.left or room.bottom < at.top or at.bottom < room.top for at in taken
        ):
            taken.append(room)
            canvas.add(
                Paths([room.corners], fill=PAPER, opacity=0.85), Text(region.label, x, box.top - 7, 12, ink, "middle")
            )
