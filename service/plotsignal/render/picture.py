"""One plot's picture: its verdict, its points in some design, and the regions that caused the verdict."""

import numpy as np
from matplotlib.transforms import Bbox

from plotsignal.errors import Unusable
from plotsignal.render import densities, dots, summaries
from plotsignal.render.canvas import GREEN, GREY, INK, PAPER, RED, Box, Canvas, Paths, Text, fitted, text_width
from plotsignal.render.frame import Frame, draw_axes, scales_of
from plotsignal.render.options import Design, Format
from plotsignal.render.views import View, choose_design
from plotsignal.result import Result
from plotsignal.stats.regions import Region

WIDTH, HEIGHT = 880, 600
MANY_POINTS = 5000
#: The fill and the text of a region with too much, and of one with too little.
TINTS = {True: ("#f08c2e", "#a8480a"), False: ("#9b6fd6", "#62379e")}
#: Each draws some views that share their scales, and returns a caption.
DESIGNS = {"points": dots.scatter, "scatter": dots.scatter, "box": summaries.box, "scagnostics": summaries.graphs}
DESIGNS |= {"contour": densities.contour, "heatmap": densities.heatmap, "hexbin": densities.hexbin}


def draw_picture(result: Result, asked: Design | None, format: Format) -> bytes:
    null, plot, is_signal = result.null, result.null.plot, result.signal
    design = choose_design(plot, asked, MANY_POINTS, "points")
    if design == "qq" and plot.kind != "qq":
        raise Unusable("conflicting_options", "A Q-Q plot has a verdict of its own. Use `draw` with design='qq'.")
    has_zero = plot.kind == "residual" and plot.source == "points"
    x_scale, y_scale = scales_of([plot], has_zero)
    # An image's pixels are no values to read off.
    y_ticks = y_scale.ticks(6) if plot.source == "points" else []
    left = 48 + round(max((text_width(label, 12) for _, label in y_ticks), default=0))
    frame = Frame(Box(left, 96, WIDTH - 24, HEIGHT - 82), x_scale, y_scale)
    view, canvas = View(plot, frame, null), Canvas(WIDTH, HEIGHT)
    regions = null.locate(result.pattern) if is_signal and design != "scagnostics" else []

    draw_axes(canvas, frame, frame.x_ticks() if plot.source == "points" else [], y_ticks, *null.axis_titles())
    canvas.add(*(Paths([box_of(view, at).outline], fill=TINTS[at.is_excess][0], opacity=0.09) for at in regions))
    captions = draw_design(canvas, view, design, result, has_zero)
    label_regions(canvas, view, regions)
    word = "SIGNAL" if is_signal else "NULL"
    canvas.add(
        Paths([Box(16, 18, 100, 44).outline], fill=RED if is_signal else GREEN),
        Text(word, 58, 36, 14, PAPER, "middle", bold=True),
        Text(result.headline, 112, 37, 17, INK),
        Text(fitted(figures(result), 12, WIDTH - 130), 112, 58),
        Text(fitted(" ".join(filter(None, captions)), 11, WIDTH), 16, HEIGHT - 14, 11, GREY),
    )
    return canvas.encode(format)


def figures(result: Result) -> str:
    plot, p_value = result.given, result.evidence.p_value
    quoted = (
        "< 0.00001" if p_value < 1e-5 else f"= {np.format_float_positional(p_value, 2, fractional=False, trim='-')}"
    )
    parts = [f"p {quoted}", f"effect size {result.evidence.effect_size:.2f}", f"{len(plot.x):,} points"]
    parts += [f"{plot.dropped:,} dropped"] if plot.dropped else []
    return "  ·  ".join(parts + [f"warning: {notice.code.replace('_', ' ')}" for notice in result.warnings])


def draw_design(canvas: Canvas, view: View, design: Design, result: Result, has_zero: bool) -> list[str]:
    """Returns the captions."""
    if design == "qq":
        return [dots.qq(canvas, [view], marks_strays=result.signal), "Red points leave it." * result.signal]
    captions = [DESIGNS[design](canvas, [view])]
    if has_zero:
        canvas.add(Paths([view.frame.level(0)], GREY, dashed=True))
    if design in ("points", "hexbin"):
        captions.append(dots.draw_trends(canvas, view, RED if design == "hexbin" else dots.NAVY))
        if result.pattern == "heteroskedastic" and captions[-1]:
            captions.append(dots.draw_spread(canvas, view))
    return [*captions, "Grey: the reference." * (view.reference is not None and design != "scagnostics")]


def box_of(view: View, region: Region) -> Box:
    frame, box = view.frame, view.frame.box
    margin = 0.47 * view.slot if frame.x.labels else box.width / 4 if frame.x.low == frame.x.high else 0
    left, right = (float(frame.across(x)) for x in region.x)
    margin = max(margin, 9 - (right - left) / 2, 1)
    bottom, top = (box.bottom, box.top) if region.y is None else (float(frame.up(y)) for y in region.y)
    rise = 0 if region.y is None else max(9 - (bottom - top) / 2, 1)
    return Box(left - margin, top - rise, right + margin, bottom + rise)


def label_regions(canvas: Canvas, view: View, regions: list[Region]) -> None:
    """A label that would run into an earlier one is left out."""
    taken: list[Bbox] = []
    for region in regions:
        box, (tint, ink) = box_of(view, region), TINTS[region.is_excess]
        half = text_width(region.label, 12) / 2
        x = min(max((box.left + box.right) / 2, half + 8), WIDTH - half - 8)
        canvas.add(Paths([box.outline[:2]], tint, 3) if region.y is None else Paths([box.outline], tint, 1.6))
        room = Box(x - half - 3, box.top - 19, x + half + 3, box.top - 3)
        if not Bbox.from_extents(*room).count_overlaps(taken):
            taken.append(Bbox.from_extents(*room))
            canvas.add(Paths([room.outline], fill=PAPER, opacity=0.85))
            canvas.add(Text(region.label, x, box.top - 7, 12, ink, "middle"))
