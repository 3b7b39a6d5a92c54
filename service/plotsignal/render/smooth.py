"""Curves and counts. They are computed from bins, so that a million points cost little more than a thousand."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from plotsignal.arrays import Floats
from plotsignal.render.canvas import Box

BINS, NODES = 240, 80
SPANS = (0.8, 0.45, 0.25, 0.12, 0.06)
#: A span must hold this many points, and this many bins: with fewer values of x it would join their means.
FEWEST_NEIGHBOURS, FEWEST_BINS = 12, 6


class Curve(NamedTuple):
    """A line, and its pointwise 95% band."""

    x: Floats
    y: Floats
    low: Floats
    high: Floats


def loess(x: Floats, y: Floats, spans: tuple[float, ...] = SPANS) -> Curve:
    """Local lines with tricube weights (Cleveland 1979), at the span that the corrected AIC prefers."""
    n, level = len(x), y.mean()
    bins = ((x - x.min()) * (BINS / (np.ptp(x) or 1))).astype(np.int64)
    sums = np.array([np.bincount(bins, weights) for weights in (None, x, y - level, (y - level) ** 2)])
    counts, centres, means, squares = sums[:, sums[0] > 0]
    centres, means, squares = centres / counts, means / counts, squares / counts
    # Only where there are points: across a gap, a local line would shoot off the plot.
    nodes = np.unique(centres[centres[:-1].searchsorted(np.linspace(centres[0], centres[-1], NODES))])
    offsets = centres - nodes[:, None]
    nearest = np.abs(offsets).argsort(axis=1)
    distances, within = np.take_along_axis(np.abs(offsets), nearest, 1), counts[nearest].cumsum(axis=1)

    def reach_of(neighbours: float) -> Floats:
        last = (within < neighbours).sum(axis=1).clip(min(2, len(centres) - 1), len(centres) - 1)
        return distances[np.arange(len(nodes)), last, None] + 1e-9

    fits = []
    least = max(FEWEST_NEIGHBOURS / n, FEWEST_BINS / len(centres))
    for span in [span for span in spans if span >= least] or spans[:1]:
        # A thin tail has its nearest neighbours far away, and would be drawn as their line, so their reach is capped.
        radii = np.minimum(reach_of(span * n), np.maximum(span * np.ptp(centres), reach_of(2 * FEWEST_NEIGHBOURS)))
        weights, own = local_lines(offsets, radii, counts)
        heights = weights @ means
        fitted = np.interp(centres, nodes, heights)
        errors = np.maximum(squares - 2 * fitted * means + fitted**2, 0)
        freedom = min(counts @ np.interp(centres, nodes, own), n - 3)
        # Hurvich, Simonoff and Tsai (1998), with the penalty doubled: a null plot should get a calm curve.
        score = math.log(counts @ errors / n + 1e-12) + 4 * (freedom + 1) / max(n - freedom - 2, 1)
        # Each bin's own errors, so that the band widens with a fan; and some of everyone's, for a lone point's sake.
        errors = (counts * errors + 0.5 * (counts @ errors) / n) / (counts + 0.5)
        reach = 1.96 * np.sqrt(weights**2 @ (errors / counts) * n / max(n - 1.5 * freedom, 1))
        fits.append((score, Curve(nodes, level + heights, level + heights - reach, level + heights + reach)))
    return min(fits, key=lambda fit: fit[0])[1]


def local_lines(offsets: Floats, radii: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """For each node, the weights of the bins' means in its local line; and the weight of a point at the node itself."""
    scaled = offsets / radii
    tricube = np.maximum(1 - np.abs(scaled * scaled * scaled), 0)
    kernel = tricube * tricube * tricube * counts + 1e-12
    total = kernel.sum(axis=1, keepdims=True)
    centre = (kernel * scaled).sum(axis=1, keepdims=True) / total
    spread = (kernel * (scaled - centre) ** 2).sum(axis=1, keepdims=True) + 1e-4 * total
    return kernel * (1 / total - centre * (scaled - centre) / spread), (1 / total + centre**2 / spread).ravel()


def running_quantile(x: Floats, y: Floats, share: float) -> Curve:
    """The quantile in overlapping windows, with the band of its order statistics. x is ascending."""
    n = len(x)
    window = min(max(round(2.5 * n**0.6), round(4 / min(share, 1 - share))), n)
    # Windows run off both ends by half, so that the curve nearly spans the points.
    starts = np.linspace(-window / 2, n - window / 2, min(3 * n // window + 1, 40)).astype(np.int64)
    centres, heights = [], []
    for first, last in zip(starts.clip(0), (starts + window).clip(max=n), strict=True):
        reach = 1.96 * math.sqrt(share * (1 - share) / (last - first))
        centres.append(x[(first + last) // 2])
        heights.append(np.quantile(y[first:last], np.clip([share, share - reach, share + reach], 0, 1)))
    return Curve(np.array(centres), *ndimage.convolve1d(np.transpose(heights), [0.25, 0.5, 0.25], mode="nearest"))


def counts_in(box: Box, x: Floats, y: Floats, cell: float = 1) -> Floats:
    """Rows of square cells, from the top."""
    columns, rows = math.ceil(box.width / cell), math.ceil(box.height / cell)
    across = ((x - box.left) / cell).astype(np.int64).clip(0, columns - 1)
    down = ((y - box.top) / cell).astype(np.int64).clip(0, rows - 1)
    return np.bincount(down * columns + across, None, rows * columns).reshape(rows, columns).astype(np.float64)
