import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from plotsignal.scagnostics import NAMES, graphs, measure
from tests.scagnostics.degenerate import DEGENERATE, STEPS, X, Y, plot_of

# Simulated sets, with the values of the R package scagnostics 0.2-6.
REFERENCE = [json.loads(line) for line in (Path(__file__).parent / "reference.jsonl").read_text().splitlines()]


def exact_correlation(x, y):
    x, y = (np.array([Fraction(value) for value in axis]) for axis in (x, y))
    x, y = x - x.mean(), y - y.mean()
    return float((x @ y) ** 2 / (x @ x) / (y @ y)) ** 0.5 * (1 if x @ y > 0 else -1)


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: row["name"])
def test_agrees_with_the_reference_program(row):
    found = measure(plot_of(row["x"], row["y"]))
    assert {name: found[name] for name in row["expected"]} == pytest.approx(row["expected"], abs=1e-9)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_data_gets_bounded_measures_and_true_correlations(name):
    plot = plot_of(*DEGENERATE[name])
    found = measure(plot)
    assert list(found) == [*NAMES, "correlation"]
    assert all(type(found[name]) is float and 0 <= found[name] <= 1 for name in NAMES)
    assert found["correlation"] == pytest.approx(exact_correlation(plot.x, plot.y), abs=1e-12)
    assert found["monotonic"] == pytest.approx(spearmanr(plot.x, plot.y).statistic ** 2, abs=1e-12)
    drawn = graphs(plot)
    assert drawn.counts.sum() == len(plot.x)
    assert plot.x.min() <= drawn.x.min() <= drawn.x.max() <= plot.x.max()


@pytest.mark.parametrize("far", [[1e6], [-1e300], [1e9] * 5, [1e5, 1e10, -1e20]])
def test_far_outliers_are_set_aside_and_the_rest_is_measured(far):
    plot = plot_of(np.append(X, far), np.append(Y, far))
    found, rest = measure(plot), measure(plot_of(X, Y))
    assert found["outlying"] == 1
    assert [found[name] for name in NAMES[1:-1]] == [rest[name] for name in NAMES[1:-1]]
    drawn = graphs(plot)
    assert drawn.x[drawn.outliers][-len(set(far)) :] == pytest.approx(sorted(set(far), key=abs, reverse=True))


def test_two_equal_spots_are_not_outliers():
    assert measure(plot_of(STEPS % 2 + X * 1e-6, STEPS % 2 + Y * 1e-6))["outlying"] == 0


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 3.7, 1e300])
@pytest.mark.parametrize("n", [10, 300, 20_000])
def test_shifts_and_scales_change_nothing(n, scale):
    x, y = np.random.default_rng(n).random((2, n)) ** 2
    assert measure(plot_of((x - 5) * scale, y / scale + 2 / scale)) == pytest.approx(measure(plot_of(x, y)), abs=1e-9)


def test_a_large_plot_is_binned_coarsely_and_keeps_every_point():
    drawn = graphs(plot_of(*np.random.default_rng(0).random((2, 50_000))))
    assert 500 < len(drawn.x) <= 1000
    assert drawn.counts.sum() == 50_000


def test_graphs_of_a_ring_are_in_data_coordinates_and_show_its_hole():
    rng = np.random.default_rng(0)
    points = np.exp(2j * np.pi * rng.random(1500)) * rng.uniform(7, 10, 1500)
    drawn = graphs(plot_of(100 + points.real, points.imag))
    radii = np.hypot(drawn.x - 100, drawn.y)
    assert radii[drawn.hull].min() > 9
    assert radii[drawn.alpha_shape].min() < 7.2 < 9.8 < radii[drawn.alpha_shape].max()
    assert set(drawn.tree.flat) == set(np.flatnonzero(~drawn.outliers))
