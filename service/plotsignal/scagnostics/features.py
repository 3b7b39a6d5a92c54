"""The nine measures, and the correlation."""

import math

import numpy as np

from plotsignal.plot import Plot
from plotsignal.scagnostics.axis import axis_of
from plotsignal.scagnostics.binning import SIDE
from plotsignal.scagnostics.correlation import pearson, spearman
from plotsignal.scagnostics.geometry import build_geometry
from plotsignal.scagnostics.tree_measures import clumpy, striated_and_stringy

NAMES = ("outlying", "skewed", "clumpy", "sparse", "striated", "convex", "skinny", "stringy", "monotonic")


def measure(plot: Plot) -> dict[str, float]:
    """Each of NAMES, from 0 to 1, and `correlation`. The plot has three points or more, and no constant axis."""
    x, y = axis_of(plot.x, plot.x_order), axis_of(plot.y, plot.y_order)
    found = build_geometry(x, y)
    cells, peeled = found.cells, found.peeled
    # Wilkinson's correction for the effect of binning, which grows with the number of points.
    weight = 0.7 + 0.3 / (1 + (len(cells.x.values) / 500) ** 2)
    lengths = np.sqrt(peeled.first_tree[:, 2])
    q10, q50, q90 = (float(lengths[tenths * len(lengths) // 10]) for tenths in (1, 5, 9))
    skew = (q90 - q50) / (q90 - q10) if q90 > q10 else 0.5
    striated, stringy = striated_and_stringy(found.sites, peeled.tree)
    roundness = math.sqrt(4 * math.pi * found.alpha_area) / found.alpha_perimeter if found.alpha_perimeter else 0.0
    middle = len(plot.x) // 2
    x_median, y_median = x.values[plot.x_order[middle]], y.values[plot.y_order[middle]]
    return {
        "outlying": 1.0 if cells.has_far_outlier else min(peeled.outlying_length / float(lengths.sum()), 1.0),
        "skewed": 1 - weight * (1 - skew),
        "clumpy": clumpy(peeled.tree, cells.counts, peeled.outliers),
        "sparse": weight * min(q90 / SIDE, 1.0),
        "striated": striated,
        "convex": weight * found.alpha_area / found.hull_area if found.hull_area else 1.0,
        "skinny": 1 - roundness,
        "stringy": stringy,
        "monotonic": spearman(plot) ** 2,
        "correlation": pearson(x.values, x_median, x.span, y.values, y_median, y.span),
    }
