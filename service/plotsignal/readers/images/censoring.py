"""The points of an image, made fit for a test of independence.

Legends hide points, and where markers merge into a blot their number is an estimate whose errors run together.
The test would report either as structure. So each place keeps its points only as far as they can be trusted, and
the rest are drawn afresh as independence would place them, given all that is visible. Doubt then costs power
where it arises, and raises no false alarms.
"""

import zlib
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter

from plotsignal.arrays import Floats, Ints
from plotsignal.plot import Plot, Reading

#: Scales doubt into the share of points that is redrawn. Chosen on the calibration images.
CAUTION = 0.025
#: Of every blot, a share of at least (KEPT_WHOLE / n) ** KEPT_POWER is kept. Errors of counting then stay within
#: chance, while columns or clusters that plainly lie apart still stand out. Counts get worse with n, so the power is
#: over a half.
KEPT_WHOLE, KEPT_POWER = 45, 0.68
#: A cell that should hold this many points and shows none is bare paper, however doubtful its neighbours are.
SURELY_EMPTY = 4
FITTING_ROUNDS = 15


def without_artefacts(plot: Plot, reading: Reading) -> Plot:
    rng = np.random.default_rng(zlib.crc32(plot.x.tobytes()))
    (x_edges, columns), (y_edges, rows) = (
        bins(values, reading.covers[:, axis::2]) for axis, values in enumerate((plot.x, plot.y))
    )
    covered = np.zeros((len(x_edges) + 1, len(y_edges) + 1), bool)
    for left, bottom, right, top in reading.covers:
        covered[
            slice(*x_edges.searchsorted([left, right], "right")), slice(*y_edges.searchsorted([bottom, top], "right"))
        ] = True
    seen = ~covered[columns, rows]
    x, y, columns, rows, doubt = plot.x[seen], plot.y[seen], columns[seen], rows[seen], reading.doubt[seen]
    if len(x) < len(plot.x) / 2:
        return without_artefacts(plot, replace(reading, covers=reading.covers[:0]))
    cells = columns * covered.shape[1] + rows
    counts, doubts = (
        np.bincount(cells, weights, covered.size).reshape(covered.shape).astype(np.float64) for weights in (None, doubt)
    )
    # Over neighbouring cells, or one that is empty by chance would be trusted in the middle of a blot.
    local_doubt = uniform_filter(doubts) / np.maximum(uniform_filter(counts), 0.1)
    local_doubt[(counts == 0) & (np.outer(counts.sum(axis=1), counts.sum(axis=0)) >= SURELY_EMPTY * len(x))] = 0
    # An error of a given share stands out from chance as the root of the number of points that it touches.
    error = CAUTION * local_doubt * np.sqrt(np.minimum(doubt, 1).sum())
    redrawn = np.where(covered, 1.0, max(1 - (KEPT_WHOLE / len(x)) ** KEPT_POWER, 0) * error**2 / (1 + error**2))
    kept = rng.random(len(x)) >= redrawn[columns, rows]
    missing = rng.poisson(redrawn * independent_counts(counts, 1 - redrawn))
    new_columns, new_rows = np.divmod(np.repeat(np.arange(covered.size), missing.ravel()), covered.shape[1])
    x = np.concatenate([x[kept], draw_from_bins(rng, x, columns, new_columns)])
    y = np.concatenate([y[kept], draw_from_bins(rng, y, rows, new_rows)])
    return replace(plot, x=x, y=y, reading=None)


def bins(values: Floats, cuts: Floats) -> tuple[Floats, Ints]:
    """Edges that share the values out evenly and include `cuts`, and each value's bin."""
    count = min(int(np.sqrt(len(values) / 2)), 32)
    edges = np.union1d(np.sort(values)[np.arange(1, count) * len(values) // count], cuts)
    return edges, edges.searchsorted(values, "right")


def draw_from_bins(rng: Generator, values: Floats, owners: Ints, wanted: Ints) -> Floats:
    """For each bin in `wanted`, one of the values that lie in it."""
    sizes = np.bincount(owners)
    return np.sort(values)[np.cumsum(sizes)[wanted] - 1 - rng.integers(sizes[wanted])]


def independent_counts(counts: Floats, trust: Floats) -> Floats:
    """The table of independence that best fits `counts`, each cell weighed by `trust`, by proportional fitting."""
    trusted = counts * trust
    column_totals, row_totals, down = trusted.sum(axis=1), trusted.sum(axis=0), np.ones(counts.shape[1])
    for _ in range(FITTING_ROUNDS):
        across = column_totals / (trust @ down + 1e-12)
        down = row_totals / (across @ trust + 1e-12)
    # A cover over nearly all of a row and a column leaves their crossing free to grow without end.
    return np.minimum(np.outer(across, down), counts.sum() / 8)
