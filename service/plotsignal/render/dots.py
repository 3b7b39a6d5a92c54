"""The designs that show every point: alone, with their curve, and as a Q-Q plot."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_rgb
from scipy import ndimage
from scipy.special import betaincinv, ndtri

from plotsignal.arrays import Floats
from plotsignal.render import smooth
from plotsignal.render.canvas import BLUE, BLUES, FAINT, GREY, NAVY, PAPER, RED, Canvas, Dots, Paths, Raster, line
from plotsignal.render.views import View

#: More points than this, in a picture and in a lineup's panel, are counted into pixels. That bounds time and file size.
MOST_DOTS = {False: 6000, True: 1500}
#: Sets of points, and their colours.
Layers = Sequence[tuple[Floats, Floats, str]]


def ribbon(x: Floats, low: Floats, high: Floats) -> Floats:
    return np.vstack([line(x, low), line(x, high)[::-1]])


def draw_dots(canvas: Canvas, view: View, layers: Layers, faint: float = 1.0) -> None:
    n = sum(len(x) for x, _, _ in layers)
    if not n:
        return
    if n > MOST_DOTS[view.is_small]:
        canvas.add(stippled(view, layers, faint))
        return
    radii = (3.2, 2.4, 1.9, 1.4) if view.frame.box.width < 420 else (4.6, 3.5, 2.6, 2.0)
    sizes = np.log([30, 300, 1500, 6000])
    radius, opacity = (float(np.interp(np.log(n), sizes, values)) for values in (radii, (0.8, 0.6, 0.42, 0.3)))
    canvas.add(*(Dots(line(x, y), radius, colour, faint * opacity) for x, y, colour in layers))


def stippled(view: View, layers: Layers, faint: float) -> Raster:
    """A lone point stays visible, and the ink deepens with the logarithm of the count."""
    box = view.frame.box
    counts = [smooth.counts_in(box, x, y).astype(np.float32) for x, y, _ in layers]
    counts = [ndimage.convolve1d(ndimage.convolve1d(part, [0.5, 1, 0.5], 0), [0.5, 1, 0.5], 1) for part in counts]
    total = sum(counts[1:], counts[0])
    pixels = np.empty((*total.shape, 4), np.uint8)
    depth = np.log1p(total) / np.log1p(max(total.max(), 12))
    if len(layers) == 1 and layers[0][2] == BLUE:
        pixels[:] = BLUES(np.linspace(0.55, 0.9, 64), bytes=True)[(63 * depth).astype(np.uint8)]
    else:
        colours = 255 * np.array([to_rgb(colour) for _, _, colour in layers], np.float32)
        pixels[..., :3] = np.stack(counts, -1) @ colours / np.maximum(total, 0.1)[..., None]
    pixels[..., 3] = 255 * faint * (0.5 * np.minimum(2 * total, 1) + 0.48 * depth)
    return Raster(pixels, int(box.left), int(box.top))


def scatter(canvas: Canvas, views: Sequence[View]) -> str:
    for view in views:
        if before := view.reference:
            draw_dots(canvas, before, [(before.x, before.y, FAINT)], 0.6)
        draw_dots(canvas, view, list(view.layers()))
    return ""


def draw_trends(canvas: Canvas, view: View, colour: str = NAVY) -> str:
    """The curve of whatever is judged, beside the reference's. Returns its caption."""
    if view.plot.x_type == "group" or view.frame.x.low == view.frame.x.high:
        return ""
    if before := view.reference:
        draw_curve(canvas, before, trend(before, before.x, before.y), GREY)
    for x, y, own in view.layers():
        if len(x) > 4 and np.ptp(x):
            draw_curve(canvas, view, trend(view, x, y), own if view.plot.groups else colour)
    name = f"Running {view.null.options.tau:g} quantile" if view.null.judge == "quantile" else "LOESS curve"
    return f"{name} with its 95% band."


def trend(view: View, x: Floats, y: Floats) -> smooth.Curve:
    if view.null.judge != "quantile":
        return smooth.loess(x, y)
    order = np.argsort(x) if view.plot.groups else view.plot.x_order
    # Pixels count downwards.
    return smooth.running_quantile(x[order], y[order], 1 - view.null.options.tau)


def draw_curve(canvas: Canvas, view: View, curve: smooth.Curve, colour: str) -> None:
    inside, width = view.frame.inside, 1.5 if view.is_small else 2.4
    path = [line(curve.x, inside(curve.y))]
    canvas.add(
        Paths([ribbon(curve.x, inside(curve.low), inside(curve.high))], fill=colour, opacity=0.16),
        Paths(path, PAPER, width + 2, opacity=0.75),
        Paths(path, colour, width),
    )


def draw_spread(canvas: Canvas, view: View) -> str:
    """For a change in spread, which the curve of the mean does not show."""
    for part, colour in ((view.reference, GREY), (view, NAVY)):
        if part and len(part.x) > 4:
            x, y = part.x[part.plot.x_order], part.y[part.plot.x_order]
            paths = [line(*smooth.running_quantile(x, y, share)[:2]) for share in (0.1, 0.9)]
            canvas.add(Paths(paths, PAPER, 3.4, opacity=0.6), Paths(paths, colour, 1.5, dashed=True))
    return "Dashes hold the middle 80%."


def qq(canvas: Canvas, views: Sequence[View], is_normal: bool = True, marks_strays: bool = False) -> str:
    """The line passes through the quartiles. The band holds 95% of a normal sample's values at each rank."""
    for view in views:
        order, n = view.plot.y_order, len(view.y)
        x, y = np.sort(view.x), view.y[order]
        (x_low, x_high), (y_low, y_high) = np.quantile(x, [0.25, 0.75]), np.quantile(y, [0.75, 0.25])
        slope = (y_high - y_low) / (x_high - x_low) if y_low != y_high and x_low != x_high else -y.std() / x.std()
        ranks = np.unique(np.rint(np.interp(np.linspace(x[0], x[-1], 60), x, np.arange(n)))).astype(np.int64)
        at = x[ranks]
        centre = y_low + slope * (at - x_low)
        inside, is_stray = view.frame.inside, np.zeros(n, bool)
        if is_normal:
            scores = ndtri((ranks + 0.625) / (n + 0.25))
            per_score = slope * (x[-1] - x[0]) / np.ptp(scores)
            low, high = (
                centre + per_score * (ndtri(betaincinv(ranks + 1, n - ranks, p)) - scores) for p in (0.025, 0.975)
            )
            canvas.add(Paths([ribbon(at, inside(low), inside(high))], fill=BLUE, opacity=0.14))
            is_stray = marks_strays & ((y > np.interp(x, at, low)) | (y < np.interp(x, at, high)))
        box = view.frame.box
        if slope:
            ends = np.clip(x_low + (np.array([box.bottom, box.top]) - y_low) / slope, x[0], x[-1])
            canvas.add(Paths([line(ends, inside(y_low + slope * (ends - x_low)))], GREY, 1.3))
        # A rising curve touches few pixels, so one dot for each is the whole picture.
        shown = np.diff(np.rint(x) - np.rint(y), prepend=np.inf) != 0 if n > 1000 else np.ones(n, bool)
        layers = [(x[rows], y[rows], colour) for rows, colour in ((shown & ~is_stray, BLUE), (shown & is_stray, RED))]
        draw_dots(canvas, view, layers)
    return "A normal sample follows the line, and at each rank stays in the band 95% of the time."
