"""Puts every error on one scale: its distance from the reference's errors at the same x, over their spread."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

#: The reference's range is cut into at most this many bins, of at least so many rows. The outermost are halved again
#: while `END_ROWS` are left, since faults begin at the ends.
MOST_BINS, BIN_ROWS, END_ROWS = 64, 80, 40
#: The level and the spread are estimated in bands of several bins, which no single period is likely to fill.
BANDS = 16
#: The share of the overall variance that is added to each band's, so that none is near zero by chance.
VARIANCE_FLOOR = 0.01


def bin_edges(ascending: Floats) -> Floats:
    """Each bin's least x, and then the least x beyond the reference."""
    n = len(ascending)
    count = min(max(n // BIN_ROWS, 1), MOST_BINS)
    ends = n // count // 2 ** np.arange(1, 4)
    ends = ends[ends >= END_ROWS]
    starts = np.concatenate([np.arange(count) * n // count, ends, n - ends])
    # Where many rows share a value, the bin that holds the largest could otherwise hold nothing else of note.
    return np.append(np.unique(ascending[starts]), np.nextafter(ascending[-1], np.inf))


@kernel
def bins_of(x: Floats, edges: Floats) -> Ints:
    """As `np.searchsorted(edges, x, "right")`, but faster: each step of the bisection is taken for all rows at once."""
    bins, size = np.zeros(len(x), np.int64), len(edges) + 1
    while size > 1:
        half = size // 2
        for k in range(len(x)):
            bins[k] += half * (edges[np.uint64(bins[k] + half - 1)] <= x[k])
        size -= half
    return bins


def bands_of(sizes: Ints) -> Ints:
    """The band of each bin, from the bins' sizes. The bins beyond the range are of the nearest band."""
    total = int(sizes.sum())
    bands = (np.cumsum(sizes) - (sizes + 1) // 2) * min(max(total // 25, 1), BANDS) // total
    bands[0], bands[-1] = bands[1], bands[-2]
    return bands


def fence_of(errors: Floats) -> float:
    """The size at which the reference's errors are cut off, so that its own wild values set no scale."""
    sizes, beyond = np.abs(errors), max(len(errors) // 200, 2)
    return min(3 * float(np.partition(sizes, -beyond - 1)[-beyond - 1]), 1e308) or float(sizes.max())


@kernel
def scaled_errors(errors: Floats, bands: Ints, periods: Ints, fence: float, is_local: bool) -> Floats:
    """The first `len(periods)` rows are the reference's.

    Each of its periods is scaled by the other periods alone, since the batch has no part in its own scale either.
    Unless `is_local`, all bands have one spread.
    """
    moments = np.zeros((periods.max() + 2, bands.max() + 1, 3))
    centre = min(max(errors[0], -fence), fence) / fence
    for k in range(len(periods)):
        value = min(max(errors[k], -fence), fence) / fence - centre
        cell = moments[periods[k] + 1, bands[k]]
        cell[0] += 1
        cell[1] += value
        cell[2] += value * value
    whole = moments.sum(axis=0)
    moments[0] = 0
    levels, factors = np.empty(moments.shape[:2]), np.empty(moments.shape[:2])
    for period in range(len(moments)):
        others = whole - moments[period]
        if others[:, 0].sum() < whole[:, 0].sum() / 4:
            others = whole
        counts, sums = others[:, 0], others[:, 1]
        squares = np.maximum(others[:, 2] - sums**2 / np.maximum(counts, 1), 0)
        mean, variance = sums.sum() / counts.sum(), squares.sum() / counts.sum() + 1e-24
        # A band with few rows leans on the whole reference.
        levels[period] = centre + (sums + mean) / (counts + 1)
        local = (squares + 3 * variance) / (counts + 2) + VARIANCE_FLOOR * variance
        factors[period] = 1 / np.sqrt(local) if is_local else np.full(len(local), 1 / math.sqrt(variance))
    scaled = np.empty(len(errors))
    for k in range(len(errors)):
        period = periods[k] + 1 if k < len(periods) else 0
        value = (errors[k] / fence - levels[period, bands[k]]) * factors[period, bands[k]]
        scaled[k] = min(max(value, -1e100), 1e100)
    return scaled


@kernel
def damped(scaled: Floats) -> Floats:
    """Growing as the square root beyond about 2, so that no single row decides, and yet none is capped."""
    return scaled / np.sqrt(np.sqrt(1 + scaled * scaled / 4))


def sizes(scaled: Floats) -> Floats:
    """The score whose mean says how large the errors are. It is nearly normal where they are."""
    return np.sqrt(np.abs(scaled))
