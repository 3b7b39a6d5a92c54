"""The minimum spanning tree of a mesh, and the peeling of outliers from both.

A tree is a table with a row for each edge, shortest first: its two ends and its squared length.
"""

import math
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Ints, kernel
from plotsignal.scagnostics.binning import MAX_JITTER, SIDE
from plotsignal.scagnostics.triangulation import Mesh, neighbours, squared_length, turn, update_mesh

NO_EDGE = 2**62 - 1


class Peeled(NamedTuple):
    """The tree of all sites, what peeling took from it, and the graphs of the sites that stayed."""

    first_tree: Ints
    outlying_length: float
    outliers: Bools
    vertices: Ints
    mesh: Mesh
    tree: Ints


@kernel
def spanning_tree(sites: Ints, mesh: Mesh, vertices: Ints) -> Ints:
    """Prim's method, breaking ties as Wilkinson's program does: by when the inner end joined, then by index.

    An offer is a candidate edge, packed as squared length << 20 | age << 10 | outer end, so the least is the best.
    The queue is each site's best offer and the best of every 32: unlike a heap's, its branches are predictable.
    """
    ghost = len(sites)
    offers, block_offers = np.full(1024, NO_EDGE), np.full(32, NO_EDGE)
    closed = np.zeros(1024, np.int64)
    joined, ring = np.empty(len(vertices), np.int64), np.empty(len(mesh), np.uint16)
    tree = np.empty((len(vertices) - 1, 3), np.int64)
    a = vertices[0]
    for age in range(len(tree)):
        joined[age] = a
        closed[a] = offers[a] = best = NO_EDGE
        for i in range(32):
            best = min(best, offers[(a & 992) + i])
        block_offers[a >> 5] = best
        for i in range(neighbours(mesh, a, ring)):
            b = ring[i]
            if b != ghost:
                offer = squared_length(sites, a, b) << 20 | age << 10 | b | closed[b]
                offers[b] = min(offers[b], offer)
                block_offers[b >> 5] = min(block_offers[b >> 5], offer)
        best = NO_EDGE
        for i in range(32):
            best = min(best, block_offers[i])
        a = best & 1023
        tree[age, 0], tree[age, 1], tree[age, 2] = joined[best >> 10 & 1023], a, best >> 20
    return shortest_first(tree)


@kernel
def shortest_first(tree: Ints) -> Ints:
    """A radix sort: squared lengths have 21 bits."""
    spare = np.empty_like(tree)
    for shift in range(0, 21, 7):
        starts = np.zeros(129, np.int64)
        for edge in range(len(tree)):
            starts[(tree[edge, 2] >> shift & 127) + 1] += 1
        for digit in range(128):
            starts[digit + 1] += starts[digit]
        for edge in range(len(tree)):
            digit = tree[edge, 2] >> shift & 127
            row = starts[digit]
            starts[digit] += 1
            spare[row, 0], spare[row, 1], spare[row, 2] = tree[edge, 0], tree[edge, 1], tree[edge, 2]
        tree, spare = spare, tree
    return tree


@kernel
def choose_vertices(sites: Ints, outliers: Bools) -> Ints:
    """The sites that are not outliers, less repeats and those in line with the first two before there is a third."""
    vertices = np.empty(len(sites), np.int64)
    # Vertices with the same x are chained, which makes repeats quick to find.
    last_at_x, previous = np.full(SIDE + 2 * MAX_JITTER + 1, -1), np.empty(len(sites), np.int64)
    count = 0
    for site in range(len(sites)):
        if outliers[site] or (count == 2 and turn(sites, vertices[0], vertices[1], site) == 0):
            continue
        column = sites[site, 0] + MAX_JITTER
        twin = last_at_x[column]
        while twin >= 0 and sites[twin, 1] != sites[site, 1]:
            twin = previous[twin]
        if twin < 0:
            previous[site], last_at_x[column] = last_at_x[column], site
            vertices[count] = site
            count += 1
    return vertices[:count]


@kernel
def mark_outliers(tree: Ints, outliers: Bools) -> float:
    """Mark each vertex whose edges all reach Tukey's upper fence, Q3 + 1.5 IQR. Return their total length."""
    half = len(tree) // 2
    lower, upper = math.sqrt(tree[half // 2, 2]), math.sqrt(tree[half + half // 2, 2])
    fence = upper + 1.5 * (upper - lower)
    has_short_edge = np.zeros(len(outliers), np.bool_)
    total = 0.0
    for edge in range(len(tree)):
        a, b, length = tree[edge, 0], tree[edge, 1], math.sqrt(tree[edge, 2])
        if length < fence:
            has_short_edge[a] = has_short_edge[b] = True
        elif not (has_short_edge[a] and has_short_edge[b]):
            outliers[a], outliers[b] = not has_short_edge[a], not has_short_edge[b]
            total += length
    return total


def peel(sites: Ints) -> Peeled:
    """Take outliers away, round by round, until a round finds none or would leave no triangle."""
    mesh = np.empty((len(sites) + 1, len(sites) + 1), np.uint16)
    outliers = np.zeros(len(sites), np.bool_)
    vertices = choose_vertices(sites, outliers)
    if len(vertices) < 2:
        raise ValueError("A mesh needs two distinct sites, and the kernels do not check.")
    update_mesh(sites, mesh, vertices[:0], vertices)
    tree = first_tree = spanning_tree(sites, mesh, vertices)
    outlying_length = 0.0
    while length := mark_outliers(tree, marked := outliers.copy()):
        remaining = choose_vertices(sites, marked)
        if len(remaining) < 3:
            break
        update_mesh(sites, mesh, vertices, remaining)
        vertices, outliers = remaining, marked
        tree = spanning_tree(sites, mesh, vertices)
        outlying_length += length
    return Peeled(first_tree, outlying_length, outliers, vertices, mesh, tree)
