"""A column cut into bins, and the ranges of those bins that a slice may take.

Each range has a cost, -log of its share of the column's false alarms (a weighted Bonferroni correction). Plain ranges
get larger shares, so the cost also makes the search prefer the plainest of the slices that fit.
"""

from dataclasses import dataclass

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.readers.tables.table import Column
from plotsignal.search.scan import MIN_ROWS, Codes, bin_codes

#: Every pair of columns is scanned in coarse bins, and the best slices are then sharpened in fine ones.
COARSE_BINS, FINE_BINS = 6, 36
#: The most frequent labels that are tried: in every pair, and while sharpening.
COARSE_LABELS, FINE_LABELS = 40, 250


@dataclass(frozen=True, eq=False)
class Grid:
    #: Each row's bin. The last bin holds the missing values.
    codes: Codes
    size: int
    #: Rows of (first bin, the bin past the last).
    ranges: Ints
    costs: Floats

    def rows_in(self, index: int) -> Bools:
        first, end = self.ranges[index]
        return (self.codes >= first) & (self.codes < end)


@dataclass(frozen=True, eq=False)
class Binned:
    """An input of the batch's rows and then the reference's. Each coarse range is also a fine one, at the same cost."""

    column: Column
    fine: Grid
    coarse: Grid
    #: For each coarse range, its index among the fine ones.
    finer: Ints


def binned(column: Column, batch_rows: int) -> Binned:
    return (label_bins if column.type == "group" else interval_bins)(column, batch_rows)


def label_bins(column: Column, batch_rows: int) -> Binned:
    """A bin for each frequent label, one for all the others, which is no slice, and one for the missing."""
    count = len(column.labels)
    labels = np.nan_to_num(column.values, nan=count).astype(np.int64)
    sizes = np.bincount(labels[:batch_rows], minlength=count + 1)
    frequent = np.argsort(-sizes[:count], kind="stable")[
        : min(FINE_LABELS, np.count_nonzero(sizes[:count] >= MIN_ROWS))
    ]
    cost = np.log(len(frequent) + 1)

    def grid(kept: Ints) -> Grid:
        bins = np.full(count + 1, len(kept), np.uint8)
        bins[kept], bins[count] = np.arange(len(kept)), len(kept) + 1
        firsts = np.append(np.arange(len(kept)), len(kept) + 1)
        return Grid(bins[labels], len(kept) + 2, np.column_stack([firsts, firsts + 1]), np.full(len(firsts), cost))

    coarse = frequent[:COARSE_LABELS]
    return Binned(column, grid(frequent), grid(coarse), np.append(np.arange(len(coarse)), len(frequent)))


def interval_bins(column: Column, batch_rows: int) -> Binned:
    """Bins of about equal counts. A frequent value has a bin of its own, as have those beyond the reference."""
    values = np.sort(column.values[:batch_rows])
    values = values[: np.searchsorted(values, np.nan)]
    before = column.values[batch_rows:]
    limits = np.array([np.fmin.reduce(before), np.nextafter(np.fmax.reduce(before), np.inf)] if len(before) else [])
    beyond = np.searchsorted(values, limits)
    beyond = beyond[np.minimum(beyond, len(values) - beyond) >= MIN_ROWS]
    coarse_cuts = cuts(values, COARSE_BINS, beyond)
    fine_cuts = cuts(values, FINE_BINS, coarse_cuts)

    codes, bins = bin_codes(column.values, values[fine_cuts]), len(fine_cuts) + 1
    bounds = np.concatenate([[0], np.searchsorted(fine_cuts, coarse_cuts) + 1, [bins]])
    first, end = np.triu_indices(bins + 1, 1)
    is_part = end - first < bins
    # All the values are a slice too if some are missing, but then the missing ones say the same.
    ranges = np.vstack([np.column_stack([first, end])[is_part], [bins, bins + 1]])
    is_coarse = np.isin(ranges, [*bounds, bins + 1]).all(axis=1)
    is_plain = is_coarse | (ranges[:, 1] - ranges[:, 0] == 1) | (ranges[:, 0] == 0) | (ranges[:, 1] == bins)
    costs = -np.log((is_coarse / is_coarse.sum() + is_plain / is_plain.sum() + 1 / len(ranges)) / 3)

    merged = (np.searchsorted(bounds, np.arange(bins + 1), "right") - 1).astype(np.uint8)
    coarse_ranges = np.searchsorted(np.append(bounds, bins + 1), ranges[is_coarse])
    coarse = Grid(merged.take(codes), len(bounds), coarse_ranges, costs[is_coarse])
    return Binned(column, Grid(codes, bins + 1, ranges, costs), coarse, np.flatnonzero(is_coarse))


def cuts(ascending: Floats, bins: int, kept: Ints) -> Ints:
    """The positions at which new bins start, `kept` among them. No cut falls between equal values."""
    if not len(ascending):
        return kept
    marks = ascending[np.arange(bins + 1) * (len(ascending) - 1) // bins]
    starts, ends = np.searchsorted(ascending, marks), np.searchsorted(ascending, marks, "right")
    is_pile = (ends - starts) * bins * 2 >= len(ascending)
    positions = np.unique(np.concatenate([kept, starts[:-1], starts[is_pile], ends[is_pile]]))
    return positions[(positions > 0) & (positions < len(ascending))]
