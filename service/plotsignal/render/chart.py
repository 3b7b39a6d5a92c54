"""A judged plot on its axes: the points in some design, and the regions that caused the verdict."""

from dataclasses import replace

import numpy as np
from matplotlib.transforms import Bbox

from plotsignal.errors import Unusable
from plotsignal.nulls.base import Null
from plotsignal.plot import Plot
from plotsignal.render import densities, dots, summaries
from plotsignal.render.canvas import AMBER, GREEN, GREY, GRID, PAPER, RED, Box, Canvas, Paths, Text, text_width
from plotsignal.render.frame import draw_axes, has_zero, scales_of
from plotsignal.render.options import Design
from plotsignal.render.views import View, choose_design
from plotsignal.result import Result
from plotsignal.stats.regions import Region

MANY_POINTS, NORMAL_95 = 5000, 1.96
#: The fill and the text of a region with too much, and of one with too little.
TINTS = {True: ("#f08c2e", "#a8480a"), False: ("#9b6fd6", "#62379e")}
#: Each draws some views that share their scales, and returns a caption.
DESIGNS = {"points": dots.scatter, "scatter": dots.scatter, "box": summaries.box, "scagnostics": summaries.graphs}
DESIGNS |= {"contour": densities.contour, "heatmap": densities.heatmap, "hexbin": densities.hexbin}


def draw_chart(canvas: Canvas, area: Box, result: Result, asked: Design | None = None) -> str:
    """Fills the area, and returns a caption that explains the marks."""
    null, plot = result.null, result.null.drawn
    design = choose_design(plot, asked, MANY_POINTS, "points")
    if design == "qq" and plot.kind != "qq":
        raise Unusable("conflicting_options", "A Q-Q plot has a verdict of its own. Use `draw` with design='qq'.")
    regions = result.regions() if design != "scagnostics" else []
    faulty = np.zeros(len(plot.x), bool)
    for region in regions if design in ("points", "scatter", "hexbin") else []:
        faulty[[] if region.points is None else region.points] = True
    # The rows at fault are drawn apart, so that they neither bend the curve nor hide the rest.
    sound, (x, y) = plot.take(np.flatnonzero(~faulty)) if faulty.any() else plot, scales_of([plot])
    if faulty.any() and len((usual := plot.reference or sound).x):
        x, y = x.around(usual.x), y.around(usual.y)
    view = View(plot, draw_axes(canvas, area, x, y, *null.axis_titles()), null)
    canvas.add(*(Paths([box_of(view, at).outline], fill=TINTS[at.is_excess][0], opacity=0.09) for at in regions))
    captions = draw_design(canvas, replace(view, plot=sound), design if len(sound.x) else "points", result)
    if faulty.any():
        dots.draw_dots(canvas, view, [(view.x[faulty], view.y[faulty], RED)])
        captions += ["Red: the rows at fault.", "The scale changes at a double line." * bool(x.knots or y.knots)]
    if has_quantile_residuals(null):
        limits = [view.frame.level(limit) for limit in (-NORMAL_95, NORMAL_95) if y.low < limit < y.high]
        canvas.add(Paths(limits, GREEN, 1.2))
        captions.append("A sound model keeps 95% of the points within ±2 (green).")
    if result.pattern == "missing":
        draw_missing(canvas, view.frame.box, plot)
    label_regions(canvas, view, regions)
    return " ".join(filter(None, ["As read from the image." * (plot.source == "image"), *captions]))


def has_quantile_residuals(null: Null) -> bool:
    return null.axis_titles()[1].startswith("quantile residual")


def draw_missing(canvas: Canvas, box: Box, plot: Plot) -> None:
    """Rows without a value have no place in the plot, so a bar along its top shows their share."""
    missing, rows = plot.missing_predictions or plot.dropped, len(plot.x) + plot.dropped
    bar, share = box._replace(bottom=box.top + 8), missing / rows if rows else 1
    canvas.add(
        Paths([bar.outline], fill=GRID), Paths([bar._replace(right=box.left + share * box.width).outline], fill=RED)
    )
    label = f"missing: {missing:,} of {rows:,} rows" if missing else f"only {rows:,} rows" if rows else "no rows"
    canvas.add(Text(label, box.left, box.top - 7, 12, RED))


def draw_design(canvas: Canvas, view: View, design: Design, result: Result) -> list[str]:
    """Returns the captions."""
    if design == "qq":
        is_normal = view.plot.reading is None or view.plot.reading.distribution in (None, "normal")
        caption = dots.qq(canvas, [view], is_normal, marks_strays=result.signal)
        return [caption, "Red points leave it." * result.signal] if is_normal else []
    captions = [DESIGNS[design](canvas, [view])]
    if has_zero(view.plot):
        canvas.add(Paths([view.frame.level(0)], GREY, dashed=True))
    if design in ("points", "hexbin"):
        captions.append(dots.draw_trends(canvas, view, AMBER if design == "hexbin" else dots.NAVY))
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
        x = min(max((box.left + box.right) / 2, view.frame.box.left + half - 24), view.frame.box.right - half + 8)
        canvas.add(Paths([box.outline[:2]], tint, 3) if region.y is None else Paths([box.outline], tint, 1.6))
        room = Box(x - half - 3, box.top - 19, x + half + 3, box.top - 3)
        if not Bbox.from_extents(*room).count_overlaps(taken):
            taken.append(Bbox.from_extents(*room))
            canvas.add(Paths([room.outline], fill=PAPER, opacity=0.85))
            canvas.add(Text(region.label, x, box.top - 7, 12, ink, "middle"))
