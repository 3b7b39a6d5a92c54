"""The alpha shape (Edelsbrunner et al. 1983): the triangles that a disc of radius alpha cannot reach from outside."""

import math

import numpy as np

from plotsignal.arrays import Bools, Ints, kernel
from plotsignal.scagnostics.triangulation import Mesh, Ring, inlined, neighbours, squared_length, turn


@inlined
def is_blocked(sites: Ints, mesh: Mesh, a: int, b: int, alpha_squared: int, ring: Ring) -> bool:
    """Whether both discs of radius alpha through a and b hold a neighbour of one of them."""
    # From the edge's middle, each centre is `reach` times the edge's own length away.
    reach = math.sqrt(alpha_squared / squared_length(sites, a, b) - 0.25)
    middle_x, middle_y = (sites[a, 0] + sites[b, 0]) / 2, (sites[a, 1] + sites[b, 1]) / 2
    step_x, step_y = reach * (sites[a, 1] - sites[b, 1]), reach * (sites[b, 0] - sites[a, 0])
    inside = 0.999**2 * alpha_squared
    left = right = False
    for end in (a, b):
        for i in range(neighbours(mesh, end, ring)):
            if ring[i] < len(sites):
                x, y = sites[ring[i], 0] - middle_x, sites[ring[i], 1] - middle_y
                left |= (x - step_x) ** 2 + (y - step_y) ** 2 < inside
                right |= (x + step_x) ** 2 + (y + step_y) ** 2 < inside
    return left and right


@kernel
def alpha_shape(sites: Ints, mesh: Mesh, triangles: Ints, alpha_squared: int) -> tuple[Ints, float, float, float]:
    """The shape's boundary edges, its perimeter, its area, and the area of the whole mesh."""
    ghost = len(sites)
    # Like the mesh, this is indexed by directed edge, and speaks of the triangle to the left.
    kept = np.empty(mesh.shape, np.bool_)
    hull_area = 0.0
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        small = False
        if max(b, c) < ghost:
            hull_area += turn(sites, a, b, c) / 2
            longest = max(squared_length(sites, a, b), squared_length(sites, b, c), squared_length(sites, c, a))
            small = longest <= 4 * alpha_squared
        kept[a, b] = kept[b, c] = kept[c, a] = small

    edges, ring = np.empty((3 * len(triangles), 2), np.int64), np.empty(len(mesh), np.uint16)
    pending = list_boundary(triangles, kept, edges)
    while pending:
        pending -= 1
        a, b = edges[pending, 0], edges[pending, 1]
        if kept[a, b] and is_blocked(sites, mesh, a, b, alpha_squared, ring):
            c = np.int64(mesh[a, b])
            kept[a, b] = kept[b, c] = kept[c, a] = False
            for start, end in ((c, b), (a, c)):
                if kept[start, end]:
                    edges[pending, 0], edges[pending, 1] = start, end
                    pending += 1

    boundary = edges[: list_boundary(triangles, kept, edges)]
    perimeter = area = 0.0
    for edge in range(len(boundary)):
        a, b = boundary[edge, 0], boundary[edge, 1]
        perimeter += math.sqrt(squared_length(sites, a, b))
        # The shoelace formula: holes run clockwise, so they count against the area.
        area += (sites[a, 0] * sites[b, 1] - sites[b, 0] * sites[a, 1]) / 2
    return boundary, perimeter, area, hull_area


@kernel
def list_boundary(triangles: Ints, kept: Bools, edges: Ints) -> int:
    """Write into `edges` those with a kept triangle to the left and none to the right, and return their number."""
    count = 0
    for t in range(len(triangles)):
        a = triangles[t, 2]
        for corner in range(3):
            b = triangles[t, corner]
            edges[count, 0], edges[count, 1] = a, b
            count += kept[a, b] > kept[b, a]
            a = b
    return count
