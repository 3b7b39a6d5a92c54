"""The measures that read the form of a spanning tree."""

import math

import numpy as np

from plotsignal.arrays import Bools, Ints, kernel
from plotsignal.scagnostics.triangulation import dot, squared_length


@kernel
def find_root(parents: Ints, vertex: int) -> int:
    while parents[vertex] != vertex:
        parents[vertex] = parents[parents[vertex]]
        vertex = parents[vertex]
    return vertex


@kernel
def clumpy(tree: Ints, counts: Ints, outliers: Bools) -> float:
    """The best cut: twice the smaller side's share of the points, times 1 - its longest edge / the cut edge.

    An edge's sides are what strictly shorter edges join to its ends, so one union-find pass meets them all.
    """
    parents, weights, longest = np.empty_like(counts), np.empty_like(counts), np.empty_like(counts)
    total = 0
    for site in range(len(counts)):
        parents[site], weights[site], longest[site] = site, counts[site], 0
        total += 0 if outliers[site] else counts[site]
    best = 0.0
    merged = 0
    for edge in range(len(tree)):
        while tree[merged, 2] < tree[edge, 2]:
            a, b = find_root(parents, tree[merged, 0]), find_root(parents, tree[merged, 1])
            if weights[a] < weights[b]:
                a, b = b, a
            parents[b], weights[a], longest[a] = a, weights[a] + weights[b], tree[merged, 2]
            merged += 1
        a, b = find_root(parents, tree[edge, 0]), find_root(parents, tree[edge, 1])
        runt = a if weights[a] < weights[b] or (weights[a] == weights[b] and longest[a] < longest[b]) else b
        if longest[runt] > 0:
            best = max(best, weights[runt] * (1 - math.sqrt(longest[runt] / tree[edge, 2])))
    return 2 * best / total


@kernel
def striated_and_stringy(sites: Ints, tree: Ints) -> tuple[float, float]:
    """The share of edges that run nearly straight on at both ends; the cubed share of non-leaves with degree two."""
    degrees = np.zeros(len(sites), np.int64)
    latest_two = np.empty((len(sites), 2), np.int64)
    for edge in range(len(tree)):
        for end in range(2):
            a = tree[edge, end]
            latest_two[a, degrees[a] & 1] = tree[edge, 1 - end]
            degrees[a] += 1

    straight = np.zeros(len(sites), np.bool_)
    links = non_leaves = 0
    for a in range(len(sites)):
        non_leaves += degrees[a] > 1
        if degrees[a] == 2:
            links += 1
            b, c = latest_two[a, 0], latest_two[a, 1]
            lengths = math.sqrt(squared_length(sites, a, b) * squared_length(sites, a, c))
            straight[a] = dot(sites, a, b, c) < -0.7 * lengths

    striations = 0
    for edge in range(len(tree)):
        striations += straight[tree[edge, 0]] & straight[tree[edge, 1]]
    return striations / len(tree), (links / non_leaves) ** 3 if non_leaves else 1.0
