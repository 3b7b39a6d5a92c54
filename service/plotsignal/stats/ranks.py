"""Ranks with ties broken at random, by a seed that the data themselves supply.

Under independence the ranks are then a uniform permutation whatever the margins, which is what makes one
null table exact for all data. Breaking ties by row order would turn sorted rows into signal, and a constant
seed would break them the same way for every plot, so the seed is a hash of the tied ranks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.plot import Plot


class Ranks(NamedTuple):
    #: The rows from left to right.
    rows: Ints
    #: The rank of y, from 0, of each of those rows.
    y_ranks: Ints
    #: A hash of the plot that ignores row order, units and labels.
    seed: int
    #: The number of distinct points, and of distinct values on the axis that has fewer.
    spots: int
    levels: int


def rank(plot: Plot) -> Ranks:
    return Ranks(*break_ties(plot.x_ascending, plot.y_ascending, plot.x_order, plot.y_order))


@kernel
def scramble(state: np.uint64) -> np.uint64:
    """The output function of SplitMix64 (Steele, Lea and Flood 2014)."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def uniform(seed: int, index: int) -> float:
    """Number `index` of the stream `seed`, in [0, 1)."""
    bits = scramble(np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15))
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def uniforms(seed: int, count: int) -> Floats:
    return np.array([uniform(seed + 4, index) for index in range(count)])


@kernel
def tie_starts(ascending: Floats) -> tuple[NDArray[np.int32], int]:
    """For each rank the lowest with the same value, and the count of values."""
    starts, start, levels = np.empty(len(ascending), np.int32), 0, 1
    for k in range(len(ascending)):
        if ascending[k] != ascending[start]:
            start = k
            levels += 1
        starts[k] = start
    return starts, levels


@kernel
def shuffled_slots(starts: NDArray[np.int32], seed: int) -> Ints:
    """The ranks, each run of ties in random order."""
    slots = np.empty(len(starts), np.int64)
    for k in range(len(starts)):
        other = k if starts[k] == k else starts[k] + int(uniform(seed, k) * (k - starts[k] + 1))
        slots[k] = slots[other]
        slots[other] = k
    return slots


@kernel
def break_ties(x: Floats, y: Floats, x_order: Ints, y_order: Ints) -> tuple[Ints, Ints, int, int, int]:
    """The fields of `Ranks`, from sorted values. Identical points are taken in the order that `y_order` gives them."""
    n = len(x)
    x_starts, x_levels = tie_starts(x)
    y_starts, y_levels = tie_starts(y)
    x_tie = np.empty(n, np.int32)
    for k in range(n):
        x_tie[np.uint64(x_order[k])] = x_starts[k]

    # A counting sort by (x, y) gives an order that owes nothing to the order of the rows. A large plot's time goes in
    # its cache misses, and without ties in x half of them can be spared.
    rows, y_tie = x_order.copy() if x_levels < n else x_order, np.empty(n, np.int64)
    filled = np.zeros(n if min(x_levels, y_levels) < n else 0, np.int32)
    for k in range(n):
        at = start = x_tie[np.uint64(y_order[k])]
        if x_levels < n:
            at = start + filled[start]
            filled[start] += 1
            rows[at] = y_order[k]
        y_tie[at] = y_starts[k]

    digest, spots = np.uint64(0), 0
    for k in range(n):
        digest += scramble(np.uint64(np.int64(x_starts[k]) * n + y_tie[k] + 1))
        spots += x_starts[k] == k or y_tie[k] != y_tie[k - 1]
    seed = int(np.int64(scramble(digest) >> np.uint64(2)))

    if y_levels < n:
        slots = shuffled_slots(y_starts, seed)
        filled[:] = 0
        for k in range(n):
            start = y_tie[k]
            y_tie[k] = slots[start + filled[start]]
            filled[start] += 1
    if x_levels < n:
        slots = shuffled_slots(x_starts, seed + 1)
        rows, y_tie = rows[slots], y_tie[slots]
    return rows, y_tie, seed, spots, min(x_levels, y_levels)
