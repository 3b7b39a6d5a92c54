import numpy as np
import pytest

from plotsignal.readers.images.peaks import find_peaks
from plotsignal.readers.images.ties import restore_ties


def test_a_peak_is_placed_at_its_centroid():
    counts = np.zeros((20, 20), np.float32)
    counts[4:6, 7:9] = np.outer([0.75, 0.25], [0.4, 0.6])
    assert find_peaks(counts, 3)[:, :2].tolist() == [pytest.approx([8.1, 4.75])]


@pytest.mark.parametrize(("mass", "points"), [(0.3, 0), (0.7, 1), (1.3, 1), (1.8, 2), (5, 5)])
@pytest.mark.parametrize("cell", [(0, 0), (9, 9), (19, 19)])
def test_mass_is_rounded_to_whole_markers(mass, points, cell):
    counts = np.zeros((20, 20), np.float32)
    counts[cell] = mass
    assert len(find_peaks(counts, 3)) == points


def test_a_blot_gets_as_many_points_as_it_has_mass():
    counts = np.zeros((60, 60), np.float32)
    counts[10:50, 10:50] = np.random.default_rng(0).uniform(0.1, 0.2, (40, 40))
    found = find_peaks(counts, 3)
    assert len(found) == pytest.approx(counts.sum(), rel=0.07)
    assert found[:, :2].mean(axis=0) == pytest.approx([30, 30], abs=1)


def test_columns_become_ties():
    rng = np.random.default_rng(0)
    columns = rng.integers(5, size=200) * 40.0
    restored = restore_ties(columns + rng.normal(0, 0.4, 200), marker_px=6)
    assert len(np.unique(restored)) == 5
    assert restored == pytest.approx(columns, abs=0.3)


@pytest.mark.parametrize("n", [20, 200, 2000])
def test_a_continuous_axis_is_hardly_moved(n):
    values = np.random.default_rng(n).normal(300, 70, n)
    assert np.abs(restore_ties(values, marker_px=6) - values).mean() < 0.1
