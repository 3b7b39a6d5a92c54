"""Where a plot departs most from its null.

The stretches of x are found in the very terms that the verdict's nulls are stated in, so they speak of the mean, the
quantile or the change from the reference when the verdict does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import xlogy

from plotsignal.arrays import Floats, Ints
from plotsignal.plot import Plot
from plotsignal.stats.profiles import Terms
from plotsignal.stats.ranks import Ranks

MOST_REGIONS = 4
#: A region after the first needs this many standard errors beyond what the search alone finds, and this share of the
#: first one's.
LEAST_Z, LEAST_SHARE = 0.7, 0.2
STRIPS, CELLS = 32, 12
#: What an excess, and a shortfall, of each of the terms' channels is called.
WORDS: tuple[tuple[str, str], ...] = (
    ("higher", "lower"),
    ("wider", "narrower"),
    ("more skewed up", "more skewed down"),
    ("longer tails", "shorter tails"),
)


class Region(NamedTuple):
    """In the data's own values. A stretch of x has no ends in y."""

    x: tuple[float, float]
    y: tuple[float, float] | None
    label: str
    is_excess: bool
    #: Where single points are at fault, their indices. A picture draws them apart.
    points: Ints | None = None


def whole_plot(plot: Plot, words: tuple[str, str], is_excess: bool) -> list[Region]:
    """For a departure that has no place along x."""
    return [Region((plot.x.min(), plot.x.max()), None, words[not is_excess], bool(is_excess))]


def cuts(ascending: Floats, count: int) -> Ints:
    """Where strips of about equal counts start, and the last one ends. Equal values stay together."""
    n = len(ascending)
    tried = ascending[np.arange(count) * n // count]
    return np.unique(np.concatenate([ascending.searchsorted(tried), ascending.searchsorted(tried, "right"), [n]]))


def stretches(x: Floats, found: Terms, words: Sequence[tuple[str, str]], plot: Plot) -> list[Region]:
    """The runs of strips whose terms sum furthest from zero. Groups have no order, so each stands alone."""
    if plot.x_type == "group":
        edges = np.append(np.unique(x, return_index=True)[1], len(x))
        starts = np.arange(len(edges) - 1)
        ends = starts + 1
    else:
        edges = cuts(x, min(STRIPS, len(x) // 3))
        starts, ends = np.triu_indices(len(edges), 1)

    def summed(values: Floats) -> Floats:
        running = np.pad(np.add.reduceat(values, edges[:-1], axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
        return running[:, ends] - running[:, starts]

    # From the gaps between neighbours, which a shift in the level does not widen.
    observed = uniform_filter1d(np.diff(found.values, prepend=found.values[:, 1:2]) ** 2 / 2, 50)
    variances = found.variances if found.exact else np.maximum(found.variances, observed)
    z = summed(found.values) / np.sqrt(np.maximum(summed(variances), 1e-300))
    channels = np.abs(z).argmax(axis=0)
    z = z[channels, np.arange(len(channels))]
    regions: list[Region] = []
    previous_end = None
    beyond = np.abs(z) - scale_penalty((edges[ends] - edges[starts]) / len(x) / len(found.values))
    for k in sorted(strongest(beyond, starts[:, None], ends[:, None])):
        label, left = words[channels[k]][int(z[k] < 0)], x[edges[starts[k]]]
        if starts[k] == previous_end and regions[-1].label == label:
            left = regions.pop().x[0]
        regions.append(Region((left, x[edges[ends[k]] - 1]), None, label, bool(z[k] > 0)))
        previous_end = ends[k]
    return regions


def patches(plot: Plot, ranks: Ranks) -> list[Region]:
    """The rectangles whose counts are furthest from what independence would give them, by the G statistic."""
    n, x, y = len(plot.x), plot.x[ranks.rows], plot.y_ascending
    x_edges, y_edges = (cuts(values, min(CELLS, n // 3)) for values in (x, y))
    x_edges, y_edges = (edges[np.diff(edges, append=np.inf) > 1] for edges in (x_edges, y_edges))
    x_edges[0] = y_edges[0] = 0
    columns, rows = x_edges.searchsorted(np.arange(n), "right"), y_edges.searchsorted(ranks.y_ranks, "right")
    shape = (len(x_edges), len(y_edges))
    below = np.bincount(columns * shape[1] + rows, minlength=shape[0] * shape[1]).reshape(shape).cumsum(0).cumsum(1)
    (left, right), (low, high) = np.triu_indices(shape[0], 1), np.triu_indices(shape[1], 1)
    strips = below[right] - below[left]
    counts = (strips[:, high] - strips[:, low]).ravel()
    expected = np.outer(x_edges[right] - x_edges[left], y_edges[high] - y_edges[low]).ravel() / n
    z = np.sqrt(2 * np.maximum(xlogy(counts, counts / expected) - counts + expected, 0))
    across, up = np.divmod(np.arange(len(z)), len(low))
    starts, ends = np.column_stack([left[across], low[up]]), np.column_stack([right[across], high[up]])
    regions = []
    for k in strongest(z - scale_penalty(expected / n), starts, ends):
        is_excess = bool(counts[k] > expected[k])
        wide = x[x_edges[starts[k, 0]]], x[x_edges[ends[k, 0]] - 1]
        tall = y[y_edges[starts[k, 1]]], y[y_edges[ends[k, 1]] - 1]
        if is_excess:
            # Strips of equal counts reach across empty space, so the box is drawn in to its points.
            inside = (plot.x >= wide[0]) & (plot.x <= wide[1]) & (plot.y >= tall[0]) & (plot.y <= tall[1])
            wide, tall = (tuple(np.quantile(v[inside], [0.03, 0.97], method="nearest")) for v in (plot.x, plot.y))
        regions.append(Region(wide, tall, "more points" if is_excess else "fewer points", is_excess))
    return regions


def scale_penalty(shares: Floats) -> Floats:
    """The z that the best of many regions this small reaches by chance (Dümbgen and Spokoiny 2001)."""
    return np.sqrt(2 * (1 - np.log(shares)))


def strongest(z: Floats, starts: Ints, ends: Ints) -> list[int]:
    """The best candidates that do not overlap. `starts` and `ends` have a column for each axis."""
    chosen, left, least = [int(z.argmax())], z.copy(), max(LEAST_Z, LEAST_SHARE * z.max())
    while len(chosen) < MOST_REGIONS:
        left[((starts < ends[chosen[-1]]) & (ends > starts[chosen[-1]])).all(axis=1)] = -np.inf
        if left.max() < least:
            break
        chosen.append(int(left.argmax()))
    return chosen
