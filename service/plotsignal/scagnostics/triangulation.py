"""Delaunay triangulation of integer sites, with exact predicates and removal of vertices.

A mesh is a square table. `mesh[a, b]` is the third corner of the triangle to the left of the edge from a to b, which
is also a's next neighbour anticlockwise; `mesh[a, a]` is one of a's neighbours. Entries for pairs that are not edges
mean nothing. The last index is a ghost vertex at infinity, joined to the whole hull, so every edge has two sides.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Ints, kernel

Mesh = NDArray[np.uint16]
Ring = NDArray[np.uint16]

# LLVM finds these too long to inline unasked, and a call that passes arrays costs more than their work.
inlined = numba.njit(forceinline=True)


@kernel
def turn(sites: Ints, a: int, b: int, c: int) -> int:
    """Twice the signed area of a triangle: positive when c is to the left of the line from a to b."""
    x, y = sites[a, 0], sites[a, 1]
    return (sites[b, 0] - x) * (sites[c, 1] - y) - (sites[b, 1] - y) * (sites[c, 0] - x)


@kernel
def dot(sites: Ints, a: int, b: int, c: int) -> int:
    """The dot product of the vectors from a to b and from a to c."""
    x, y = sites[a, 0], sites[a, 1]
    return (sites[b, 0] - x) * (sites[c, 0] - x) + (sites[b, 1] - y) * (sites[c, 1] - y)


@kernel
def squared_length(sites: Ints, a: int, b: int) -> int:
    return dot(sites, a, b, b)


@inlined
def encircles(sites: Ints, a: int, b: int, c: int, p: int) -> bool:
    """Whether p is strictly inside an anticlockwise triangle's circumcircle; with a ghost corner, a half-plane."""
    ghost = len(sites)
    if a == ghost:
        a, b, c = b, c, a
    elif b == ghost:
        a, b, c = c, a, b
    if c == ghost:
        side = turn(sites, a, b, p)
        inside = side if side != 0 else -dot(sites, p, a, b)
    else:
        inside = (
            squared_length(sites, p, a) * turn(sites, p, b, c)
            + squared_length(sites, p, b) * turn(sites, p, c, a)
            + squared_length(sites, p, c) * turn(sites, p, a, b)
        )
    return inside > 0


@kernel
def add_triangle(mesh: Mesh, a: int, b: int, c: int) -> None:
    mesh[a, b], mesh[b, c], mesh[c, a] = c, a, b
    mesh[a, a], mesh[b, b], mesh[c, c] = b, c, a


@inlined
def insert(sites: Ints, mesh: Mesh, p: int, start: int, rim: Ints) -> None:
    """Walk from the vertex `start` to p, then join p to the rim of the triangles that encircle it."""
    ghost = len(sites)
    a, b = start, mesh[start, start]
    if b == ghost:
        b = mesh[a, b]
    side = turn(sites, a, b, p)
    if side < 0 or (side == 0 and mesh[a, b] == ghost):
        a, b = b, a
    c = mesh[a, b]
    while c != ghost:
        if turn(sites, b, c, p) < 0:
            a = c
        elif turn(sites, c, a, p) < 0:
            b = c
        else:
            break
        c = mesh[a, b]

    rim[0, 0], rim[0, 1], rim[1, 0], rim[1, 1], rim[2, 0], rim[2, 1] = a, b, b, c, c, a
    pending = 3
    while pending:
        a, b = rim[pending - 1, 0], rim[pending - 1, 1]
        c = mesh[b, a]
        if encircles(sites, b, a, c, p):
            rim[pending - 1, 1] = c
            rim[pending, 0], rim[pending, 1] = c, b
            pending += 1
        else:
            add_triangle(mesh, a, b, p)
            pending -= 1


@kernel
def triangulate(sites: Ints, vertices: Ints, mesh: Mesh) -> None:
    """Fill `mesh` by Bowyer and Watson's insertions. The vertices are distinct, and the first three not in line."""
    ghost = len(sites)
    a, b = vertices[0], vertices[1]
    add_triangle(mesh, a, b, ghost)
    add_triangle(mesh, b, a, ghost)
    # The latest vertex in each square of 64 thousandths, from which the next one there is a short walk.
    nearby = np.full((17, 17), -1)
    rim = np.empty((ghost + 3, 2), np.int64)
    latest = a
    if len(vertices) > 2:
        insert(sites, mesh, vertices[2], latest, rim)
    # Coarse to fine: in plain order every vertex would fall outside the hull and replace many slivers.
    for level in range(9, -1, -1):
        stride = 1 << level
        for index in range(2 + stride, len(vertices), 2 * stride):
            p = vertices[index]
            column, row = (sites[p, 0] + 32) >> 6, (sites[p, 1] + 32) >> 6
            insert(sites, mesh, p, nearby[column, row] if nearby[column, row] >= 0 else latest, rim)
            nearby[column, row] = latest = p


@kernel
def neighbours(mesh: Mesh, a: int, ring: Ring) -> int:
    """Write a's neighbours into `ring`, anticlockwise and the ghost included, and return their number."""
    first = b = mesh[a, a]
    size = 0
    while size == 0 or b != first:
        ring[size] = b
        size += 1
        b = mesh[a, b]
    return size


@kernel
def remove(sites: Ints, mesh: Mesh, p: int, ring: Ring) -> None:
    """Close the hole that p leaves by cutting off ears with empty circumcircles. What stays must not be in line."""
    ghost = len(sites)
    size = neighbours(mesh, p, ring)
    tip = 0
    while size >= 3:
        a, b, c = ring[(tip + size - 1) % size], ring[tip], ring[(tip + 1) % size]
        is_ear = max(a, b, c) == ghost or turn(sites, a, b, c) > 0
        other = 2
        while is_ear and other < size - 1:
            q = ring[(tip + other) % size]
            is_ear = q == ghost or not encircles(sites, a, b, c, q)
            other += 1
        if is_ear:
            add_triangle(mesh, a, b, c)
            size -= 1
            for i in range(tip, size):
                ring[i] = ring[i + 1]
        tip = (tip + 1) % size


@kernel
def update_mesh(sites: Ints, mesh: Mesh, before: Ints, after: Ints) -> None:
    """Turn the mesh of the vertices `before` into that of `after`: by removals alone, unless any is new."""
    stays = np.zeros(len(sites), np.bool_)
    for vertex in after:
        stays[vertex] = True
    staying = 0
    for vertex in before:
        staying += stays[vertex]
    if staying < len(after):
        triangulate(sites, after, mesh)
    else:
        ring = np.empty(len(mesh), np.uint16)
        for vertex in before:
            if not stays[vertex]:
                remove(sites, mesh, vertex, ring)


@kernel
def list_triangles(mesh: Mesh, vertices: Ints) -> Ints:
    """Every triangle once, anticlockwise from its lowest corner. Those with the ghost have a hull edge."""
    triangles = np.empty((2 * len(vertices), 3), np.int64)
    ring = np.empty(len(mesh), np.uint16)
    count = 0
    for a in vertices:
        for i in range(neighbours(mesh, a, ring)):
            b, c = ring[i], mesh[a, ring[i]]
            # Writing every row and keeping some is faster than an unpredictable branch.
            triangles[count, 0], triangles[count, 1], triangles[count, 2] = a, b, c
            count += a < min(b, c)
    return triangles[:count]
