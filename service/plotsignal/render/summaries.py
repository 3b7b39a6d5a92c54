"""The designs that summarise: boxes by group, and the graphs behind the scagnostics."""

from collections.abc import Sequence

import numpy as np

from plotsignal import scagnostics
from plotsignal.render.canvas import AMBER, BLUE, FAINT, GREY, NAVY, PAPER, RED, Box, Canvas, Dots, Paths, line
from plotsignal.render.dots import MOST_DOTS, draw_dots
from plotsignal.render.views import View, box_edges
from plotsignal.stats.scaling import is_constant

#: With fewer pixels to a group, neighbouring groups share a box.
NARROWEST_BOX = 2


def box(canvas: Canvas, views: Sequence[View]) -> str:
    for view in views:
        if before := view.reference:
            draw_boxes(canvas, before, view, GREY, GREY, -1)
        draw_boxes(canvas, view, view, BLUE, NAVY, 1 if view.reference else 0)
    return "Boxes span the quartiles around the median; whiskers reach at most 1.5 boxes further."


def draw_boxes(canvas: Canvas, view: View, main: View, colour: str, dark: str, side: int) -> None:
    """Tukey's boxes, at the places of `main`'s: centred, or on the left or right `side` of them."""
    values, borders = box_edges(main)
    owners, places = borders.searchsorted(view.plot.x), view.frame.across(values)
    if len(places) > (most := int(view.frame.box.width / NARROWEST_BOX)):
        owners, places = owners * most // len(places), np.linspace(places[0], places[-1], most)
    slot = min(np.diff(places).min(initial=np.inf), view.frame.box.width / (3 if main.frame.x.labels else 9))
    half = max(slot * (0.17 if side else 0.32), 0.5)
    places = places + side * 1.15 * half
    # Sorted by box and then by height, and split.
    order = view.plot.y_order[np.argsort(owners[view.plot.y_order].astype(np.int16), kind="stable")]
    present, starts = np.unique(owners[order], return_index=True)
    bodies, whiskers, medians, dots = [], [], [], []
    shows_all = len(order) <= MOST_DOTS[view.is_small] / 8
    for at, y in zip(places[present], np.split(view.y[order], starts[1:]), strict=True):
        bottom, middle, top = np.interp(np.array([0.25, 0.5, 0.75]) * (len(y) - 1), np.arange(len(y)), y)
        is_far = np.abs(y - (top + bottom) / 2) > 2 * (bottom - top) + 1e-9
        bodies.append(Box(at - half, top, at + half, bottom).outline)
        whiskers += [
            line([at, at], [min(y[~is_far].min(), top), top]),
            line([at, at], [bottom, max(y[~is_far].max(), bottom)]),
        ]
        medians.append(line([at - half, at + half], [middle, middle]))
        y = y if shows_all else y[is_far]
        dots.append(line(at + 1.3 * half * (np.arange(1, len(y) + 1) * 0.618034 % 1 - 0.5), y))
    width = 1 if view.is_small or half < 4 else 1.4
    canvas.add(Paths(bodies, fill=PAPER), Paths(bodies, fill=colour, opacity=0.2))
    if len(shown := np.concatenate(dots)):
        draw_dots(canvas, view, [(shown[:, 0], shown[:, 1], colour)], 0.7)
    canvas.add(Paths(bodies + whiskers, dark, width), Paths(medians, dark, 2 * width))


def graphs(canvas: Canvas, views: Sequence[View]) -> str:
    for view in views:
        if is_constant(view.plot.x) or is_constant(view.plot.y):
            # The graphs are undefined. Restoring a response's scale, or simulating a null, can leave an axis flat.
            draw_dots(canvas, view, [(view.x, view.y, NAVY)])
            continue
        found = scagnostics.graphs(view.plot)
        sites, thin = line(view.frame.across(found.x), view.frame.up(found.y)), 0.6 if view.is_small else 1
        if not view.is_small:
            draw_dots(canvas, view, [(view.x, view.y, FAINT)], 0.5)
        canvas.add(
            Paths(sites[found.hull], GREY, 1.4 * thin, dashed=True),
            Paths(sites[found.alpha_shape], AMBER, 3.2 * thin),
            Paths(sites[found.tree], BLUE, 1.5 * thin),
            Dots(sites[~found.outliers], 2.4 * thin, NAVY),
            Dots(sites[found.outliers], 4 * thin, RED),
        )
    return "Blue: spanning tree of the binned points. Orange: alpha shape. Dashes: convex hull. Red: outliers."
