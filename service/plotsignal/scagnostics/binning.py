"""From any number of points to at most 1,000 sites: hexagonal cells on an integer grid, slightly jittered."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.scagnostics.axis import Axis

MAX_SITES = 1000
#: Sites are in thousandths of each axis.
SIDE = 1000
MAX_JITTER = 3
#: Cells across the plot, tried in turn. The last grid has fewer than MAX_SITES cells in all.
GRIDS = (50, 33, 22)
BLOCK = 512


def reference_jitter() -> Ints:
    """Each site's offset in Wilkinson's Java program, which draws them from java.util.Random(13579)."""
    multiplier = 25214903917
    state = 13579 ^ multiplier
    offsets = []
    for _ in range(2 * MAX_SITES):
        high = (multiplier * state + 11) % 2**48
        state = (multiplier * high + 11) % 2**48
        uniform = ((high >> 22 << 27) + (state >> 21)) / 2**53
        offsets.append(int(8 * (uniform - 0.5)))
    return np.array(offsets).reshape(MAX_SITES, 2)


JITTER = reference_jitter()


def bin_points(x: Axis, y: Axis) -> tuple[Floats, Ints]:
    """Each occupied cell's mean as shares of the axes, and its count, on the finest grid that has few enough."""
    for across in GRIDS:
        means, counts = fill_cells(x.values, x.low, x.span, y.values, y.low, y.span, across)
        if len(counts):
            break
    return means, counts


def jittered_sites(means: Floats) -> Ints:
    """The jitter breaks up the exact lines and circles of gridded data."""
    return (SIDE * means).astype(np.int64) + JITTER[: len(means)]


@kernel
def cell_key(x: float, y: float, across: int) -> int:
    """The hexagon of a point of the unit square. Keys run along the rows, from the bottom up."""
    u = (across - 1) * x
    v = ((across - 1) / math.sqrt(3.0)) * y
    # The hexagons' centres are two rectangular lattices, one offset by half a step each way.
    j, i = np.floor(u + 0.5), np.floor(v + 0.5)
    half_j, half_i = np.floor(u), np.floor(v)
    whole = (u - j) ** 2 + 3 * (v - i) ** 2
    half = (u - half_j - 0.5) ** 2 + 3 * (v - half_i - 0.5) ** 2
    return int(2 * across * i + j if whole <= half else 2 * across * half_i + half_j + across)


@kernel
def fill_cells(
    x: Floats, x_low: float, x_span: float, y: Floats, y_low: float, y_span: float, across: int
) -> tuple[Floats, Ints]:
    """Means and counts of the occupied cells by key, or no cells as soon as they are too many."""
    cells = np.zeros((2 * across * across, 3))
    u, v, keys = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK, np.uint32)
    occupied = 0
    for start in range(0, len(x), BLOCK):
        # Finding a block's keys in a loop of its own lets the compiler vectorise it.
        block_x, block_y = x[start : start + BLOCK], y[start : start + BLOCK]
        for i in range(len(block_x)):
            u[i] = (block_x[i] - x_low) / x_span
            v[i] = (block_y[i] - y_low) / y_span
            keys[i] = cell_key(u[i], v[i], across)
        for i in range(len(block_x)):
            key = keys[i]
            count = cells[key, 2] + 1
            occupied += count == 1
            # A running mean keeps tied values exact, where sum / count can fall a bit short and floor lower.
            cells[key, 0] += (u[i] - cells[key, 0]) / count
            cells[key, 1] += (v[i] - cells[key, 1]) / count
            cells[key, 2] = count
        if occupied > MAX_SITES:
            occupied = 0
            break

    means, counts = np.empty((occupied, 2)), np.empty(occupied, np.int64)
    cell = 0
    for site in range(occupied):
        while cells[cell, 2] == 0:
            cell += 1
        means[site, 0], means[site, 1], counts[site] = cells[cell, 0], cells[cell, 1], cells[cell, 2]
        cell += 1
    return means, counts
