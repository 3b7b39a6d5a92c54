"""From a plot to its sites and graphs, which the measures read and pictures show."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.plot import Plot
from plotsignal.scagnostics.alpha_shape import alpha_shape
from plotsignal.scagnostics.axis import Axis, axis_of
from plotsignal.scagnostics.binning import bin_points, jittered_sites
from plotsignal.scagnostics.tree import Peeled, peel
from plotsignal.scagnostics.triangulation import list_triangles

MAX_ALPHA = 100
#: A second spot with more than this share of the points is a cluster, and no outlier.
MAX_FAR_SHARE = 0.1
#: Each setting aside is a pass over the points, and magnifies the rest some fifty times or more.
MAX_FAR_SPOTS = 10


class Cells(NamedTuple):
    """The occupied cells of the points that are measured."""

    x: Axis
    y: Axis
    #: As shares of the two axes.
    means: Floats
    counts: Ints
    #: The position, in data coordinates, and the count of each spot that was set aside.
    far_spots: list[tuple[float, float, int]]
    has_far_outlier: bool


class Geometry(NamedTuple):
    cells: Cells
    sites: Ints
    peeled: Peeled
    triangles: Ints
    alpha_edges: Ints
    alpha_perimeter: float
    alpha_area: float
    hull_area: float


@dataclass(frozen=True)
class Graphs:
    """The sites in data coordinates, and three graphs of those that are not outliers, as rows of two site indices."""

    x: Floats
    y: Floats
    #: The number of points at each site.
    counts: Ints
    outliers: Bools
    hull: Ints
    alpha_shape: Ints
    tree: Ints


def find_cells(x: Axis, y: Axis) -> Cells:
    """Bin the points. Where a far outlier squeezes all the others into one cell, set it aside and bin them alone."""
    far_spots: list[tuple[float, float, int]] = []
    has_far_outlier = False
    while True:
        means, counts = bin_points(x, y)
        if len(counts) > 2 or counts.min() > max(1, MAX_FAR_SHARE * counts.sum()) or counts.max() == 1:
            break
        has_far_outlier = True
        far, near = means[counts.argmin()], means[counts.argmax()]
        # Two cells lie at opposite ends of every axis that varies.
        along = int(np.abs(far - near).argmax())
        axis = (x, y)[along]
        is_near = (axis.values - axis.low > axis.span / 2) == (near[along] > 0.5)
        rest_x, rest_y = x.given[is_near], y.given[is_near]
        if len(far_spots) == MAX_FAR_SPOTS or (rest_x.min() == rest_x.max() and rest_y.min() == rest_y.max()):
            break
        far_spots.append((x.locate(far[:1])[0], y.locate(far[1:])[0], counts.min()))
        x, y = axis_of(rest_x), axis_of(rest_y)
    return Cells(x, y, means, counts, far_spots, has_far_outlier)


def build_geometry(x: Axis, y: Axis) -> Geometry:
    cells = find_cells(x, y)
    sites = jittered_sites(cells.means)
    peeled = peel(sites)
    triangles = list_triangles(peeled.mesh, peeled.vertices)
    alpha_squared = min(int(peeled.first_tree[9 * len(peeled.first_tree) // 10, 2]), MAX_ALPHA**2)
    return Geometry(cells, sites, peeled, triangles, *alpha_shape(sites, peeled.mesh, triangles, alpha_squared))


def graphs(plot: Plot) -> Graphs:
    """What the measures saw. Each site is at the mean of its points."""
    if plot.x.min() == plot.x.max() and plot.y.min() == plot.y.max():
        no_edges = np.empty((0, 2), np.int64)
        return Graphs(plot.x[:1], plot.y[:1], np.array([len(plot.x)]), np.array([False]), *[no_edges] * 3)
    found = build_geometry(axis_of(plot.x), axis_of(plot.y))
    cells, ghost = found.cells, len(found.sites)
    far_x, far_y, far_counts = np.reshape(cells.far_spots, (-1, 3)).T
    outside = found.triangles[(found.triangles == ghost).any(axis=1)]
    return Graphs(
        x=np.append(cells.x.locate(cells.means[:, 0]), far_x),
        y=np.append(cells.y.locate(cells.means[:, 1]), far_y),
        counts=np.append(cells.counts, far_counts.astype(np.int64)),
        outliers=np.append(found.peeled.outliers, np.ones(len(far_x), np.bool_)),
        hull=outside[outside != ghost].reshape(-1, 2),
        alpha_shape=found.alpha_edges,
        tree=found.peeled.tree[:, :2],
    )
