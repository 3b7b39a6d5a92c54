"""Two measures that stand beside the scagnostics in the literature."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.plot import Plot
from plotsignal.scagnostics.axis import axis_of
from plotsignal.scagnostics.geometry import build_geometry


def distance_correlation(x: Floats, y: Floats, x_order: Ints, y_order: Ints) -> float:
    """Székely, Rizzo and Bakirov's, in n log n steps (Huo and Székely 2016). x and y are standardised."""
    n = len(x)
    of_x, of_y = distance_sums(x, x_order), distance_sums(y, y_order)
    y_ranks = np.empty(n, np.int64)
    y_ranks[y_order] = np.arange(n)

    def covariance(products: float, first: Floats, second: Floats) -> float:
        return products / n**2 - 2 * (first @ second) / n**3 + first.sum() * second.sum() / n**4

    both = covariance(distance_products(x[x_order], y[x_order], y_ranks[x_order]), of_x, of_y)
    # Over all pairs, the squared distances of standardised values sum to 2n².
    variances = covariance(2.0 * n**2, of_x, of_x) * covariance(2.0 * n**2, of_y, of_y)
    return math.sqrt(min(max(both, 0) / math.sqrt(variances), 1))


def distance_sums(values: Floats, order: Ints) -> Floats:
    """Each value's summed distance to all the others."""
    ascending, sums = values[order], np.empty(len(values))
    sums[order] = (2 * np.arange(1, len(values) + 1) - len(values)) * ascending - 2 * ascending.cumsum() + values.sum()
    return sums


@kernel
def distance_products(x: Floats, y: Floats, y_ranks: Ints) -> float:
    """Σ |xᵢ - xⱼ| |yᵢ - yⱼ| for rising x. A Fenwick tree sums 1, x, y and xy over the earlier points with lower y."""
    n = len(x)
    tree, earlier, total = np.zeros((n + 1, 4)), np.zeros(4), 0.0
    for k in range(n):
        terms, weights = (1.0, x[k], y[k], x[k] * y[k]), (x[k] * y[k], -y[k], -x[k], 1.0)
        node = y_ranks[k]
        while node:
            for term in range(4):
                total += 2 * weights[term] * tree[node, term]
            node &= node - 1
        for term in range(4):
            total -= weights[term] * earlier[term]
            earlier[term] += terms[term]
        node = y_ranks[k] + 1
        while node <= n:
            for term in range(4):
                tree[node, term] += terms[term]
            node += node & -node
    return 2 * total


def stringy(plot: Plot) -> float:
    """The longest path in the scagnostics' spanning tree, over the tree's length (Wilkinson and others 2005)."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path

    tree = build_geometry(axis_of(plot.x, plot.x_order), axis_of(plot.y, plot.y_order)).peeled.tree
    lengths, sites = np.sqrt(tree[:, 2]), int(tree[:, :2].max()) + 1
    graph = csr_array((lengths, tuple(tree[:, :2].T.astype(np.int32))), (sites, sites))
    distances = shortest_path(graph, directed=False)
    return min(float(distances[np.isfinite(distances)].max() / lengths.sum()), 1.0)
