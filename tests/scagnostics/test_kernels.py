import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import ConvexHull, Delaunay
from scipy.spatial.distance import cdist

from plotsignal.scagnostics.tree import choose_vertices, peel, spanning_tree
from plotsignal.scagnostics.triangulation import list_triangles, update_mesh


def triangles_of(mesh, vertices):
    return {
        tuple(sorted(corners)) for corners in list_triangles(mesh, vertices).tolist() if len(mesh) - 1 not in corners
    }


def meshed_then_thinned(sites, rng):
    """The vertices and their mesh, as built, and after each of three rounds of random removals."""
    mesh = np.empty((len(sites) + 1, len(sites) + 1), np.uint16)
    gone = np.zeros(len(sites), bool)
    vertices = choose_vertices(sites, gone)
    update_mesh(sites, mesh, vertices[:0], vertices)
    for _ in range(4):
        yield vertices, mesh
        gone |= rng.random(len(sites)) < 0.3
        before, vertices = vertices, choose_vertices(sites, gone)
        if len(vertices) < 3:
            return
        update_mesh(sites, mesh, before, vertices)


@pytest.mark.parametrize("seed", range(10))
def test_triangles_are_scipys(seed):
    rng = np.random.default_rng(seed)
    sites = rng.integers(0, 1001, (rng.integers(5, 300), 2))
    for vertices, mesh in meshed_then_thinned(sites, rng):
        expected = np.sort(vertices[Delaunay(sites[vertices]).simplices])
        assert triangles_of(mesh, vertices) == set(map(tuple, expected.tolist()))


@pytest.mark.parametrize("levels", [3, 5, 12, 1001])
@pytest.mark.parametrize("seed", range(10))
def test_lattices_get_empty_circles_that_tile_the_hull_and_scipys_tree(seed, levels):
    rng = np.random.default_rng(seed)
    sites = rng.integers(0, levels, (rng.integers(10, 200), 2)) * (1000 // (levels - 1))
    for vertices, mesh in meshed_then_thinned(sites, rng):
        corners = sites[np.array(list(triangles_of(mesh, vertices)))]
        signed_areas = np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2
        assert np.abs(signed_areas).min() > 0.4
        assert np.abs(signed_areas).sum() == pytest.approx(ConvexHull(sites[vertices]).volume)
        offsets = corners[:, None] - sites[vertices, None]
        lifted = np.concatenate([offsets, (offsets**2).sum(axis=-1, keepdims=True)], axis=-1)
        assert (np.linalg.det(lifted) * np.sign(signed_areas)[:, None]).max() < 0.5

        expected = minimum_spanning_tree(cdist(sites[vertices], sites[vertices]))
        assert np.sqrt(spanning_tree(sites, mesh, vertices)[:, 2]) == pytest.approx(np.sort(expected.data))


def test_sites_all_in_line_leave_one_edge():
    sites = np.array([[0, 0], [400, 400], [1000, 1000]])
    assert peel(sites).tree.tolist() == [[0, 1, 2 * 400**2]]
