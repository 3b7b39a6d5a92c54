import math

import numpy as np
import pytest
from scipy import stats

from plotsignal.networks.raster import draw_ranks
from plotsignal.plot import Plot
from plotsignal.stats.effect import dependence
from plotsignal.stats.ranks import rank
from plotsignal.stats.scaling import position, rescaled, shares_at


@pytest.mark.parametrize("levels", [2, 7, 10**9])
def test_ranks_respect_the_values_and_ignore_row_order(rng, levels):
    x, y = rng.integers(levels, size=(2, 200)) * 1.0
    ranks, order = rank(Plot(x, y)), rng.permutation(200)
    assert sorted(ranks.rows) == sorted(ranks.y_ranks) == list(range(200))
    assert (np.diff(x[ranks.rows]) >= 0).all()
    assert (np.diff(y[ranks.rows][np.argsort(ranks.y_ranks)]) >= 0).all()
    assert (rank(Plot(x[order], y[order])).y_ranks == ranks.y_ranks).all()
    assert ranks.spots == len(set(zip(x, y, strict=True)))


def test_broken_ties_are_a_uniform_permutation(rng):
    places = np.zeros((12, 12))
    for _ in range(3000):
        x, y = rng.integers(3, size=(2, 12)) * 1.0
        places[np.arange(12), rank(Plot(x, y)).y_ranks] += 1
    assert stats.chi2_contingency(places).pvalue > 0.001


def test_the_picture_has_no_margins_and_mirrors_with_the_plot(rng):
    y_ranks = rng.permutation(137)
    picture = draw_ranks(y_ranks)
    assert np.abs(picture.sum(axis=0)).max() < 1e-5 > np.abs(picture.sum(axis=1)).max()
    np.testing.assert_allclose(draw_ranks(136 - y_ranks), picture[::-1], atol=1e-6)
    assert position(shares_at(np.array([0.3]))[0]) == pytest.approx(0.3)


@pytest.mark.parametrize("scale", [1e308, 1.0, 5e-324])
def test_rescaling_is_exact(scale):
    values = rescaled(np.array([-1.0, 0.0, 1.0]) * scale)
    assert 0.5 <= values[2] < 1
    assert list(values) == [-values[2], 0, values[2]]


@pytest.mark.parametrize("n", [500, 20_000])
@pytest.mark.parametrize("correlation", [0.3, -0.6, 0.95])
def test_the_effect_of_a_gaussian_line_is_its_correlation(rng, n, correlation):
    x, e = rng.standard_normal((2, n))
    y = correlation * x + math.sqrt(1 - correlation**2) * e
    effect = dependence(rank(Plot(x, y)).y_ranks)
    assert effect.size == pytest.approx(abs(np.corrcoef(x, y)[0, 1]), abs=0.02)
    assert effect.size < effect.bound < effect.size + 3 / math.sqrt(n)
