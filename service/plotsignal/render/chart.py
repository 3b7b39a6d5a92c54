"""A judged plot on its axes: the points in some design, and the regions that caused the verdict."""

from matplotlib.transforms import Bbox

from plotsignal.errors import Unusable
from plotsignal.render import densities, dots, summaries
from plotsignal.render.canvas import GREY, PAPER, RED, Box, Canvas, Paths, Text, text_width
from plotsignal.render.frame import draw_axes, scales_of
from plotsignal.render.options import Design
from plotsignal.render.views import View, choose_design
from plotsignal.result import Result
from plotsignal.stats.regions import Region

MANY_POINTS = 5000
#: The fill and the text of a region with too much, and of one with too little.
TINTS = {True: ("#f08c2e", "#a8480a"), False: ("#9b6fd6", "#62379e")}
#: Each draws some views that share their scales, and returns a caption.
DESIGNS = {"points": dots.scatter, "scatter": dots.scatter, "box": summaries.box, "scagnostics": summaries.graphs}
DESIGNS |= {"contour": densities.contour, "heatmap": densities.heatmap, "hexbin": densities.hexbin}


def draw_chart(canvas: Canvas, area: Box, result: Result, asked: Design | None = None) -> str:
    """Fills the area, and returns a caption that explains the marks."""
    null, plot = result.null, result.null.plot
    design = choose_design(plot, asked, MANY_POINTS, "points")
    if design == "qq" and plot.kind != "qq":
        raise Unusable("conflicting_options", "A Q-Q plot has a verdict of its own. Use `draw` with design='qq'.")
    has_zero = plot.kind == "residual" and plot.source == "points"
    view = View(plot, draw_axes(canvas, area, *scales_of([plot], has_zero), *null.axis_titles()), null)
    regions = null.locate(result.pattern) if result.signal and design != "scagnostics" else []
    canvas.add(*(Paths([box_of(view, at).outline], fill=TINTS[at.is_excess][0], opacity=0.09) for at in regions))
    captions = draw_design(canvas, view, design, result, has_zero)
    label_regions(canvas, view, regions)
    return " ".join(filter(None, captions))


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
        x = min(max((box.left + box.right) / 2, view.frame.box.left + half - 24), view.frame.box.right - half + 8)
        canvas.add(Paths([box.outline[:2]], tint, 3) if region.y is None else Paths([box.outline], tint, 1.6))
        room = Box(x - half - 3, box.top - 19, x + half + 3, box.top - 3)
        if not Bbox.from_extents(*room).count_overlaps(taken):
            taken.append(Bbox.from_extents(*room))
            canvas.add(Paths([room.outline], fill=PAPER, opacity=0.85))
            canvas.add(Text(region.label, x, box.top - 7, 12, ink, "middle"))
