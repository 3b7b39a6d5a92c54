"""Nothing but the pattern may tell the data from the nulls."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import lineup_nulls as cells
from benchmarks.verdict.judge import residual_plot
from plotsignal.lineups.build import hide
from plotsignal.lineups.schemas import LineupOptions
from plotsignal.plot import Plot
from plotsignal.settings import Limits
from plotsignal.simulation import distributions
from plotsignal.simulation.levels import fit_stripes
from plotsignal.simulation.precision import precision_of
from plotsignal.stats.scaling import normal_quantiles


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def nulls(plot, **options):
    return hide(plot, LineupOptions(rorschach=True, **options), Limits()).panels


def t_statistics(plot):
    root = np.sqrt(len(plot.y))
    return abs(plot.y.mean() / plot.y.std() * root), abs(np.corrcoef(plot.x, plot.y)[0, 1] * root)


@pytest.mark.parametrize("method", ["permute", "rotate", "parametric", "bootstrap", "distribution"])
def test_nulls_of_least_squares_residuals_are_fitted_too(rng, method):
    plot = cells.least_squares(cells.normal, cells.normal)(rng, 80)
    for null in nulls(plot, null_method=method):
        assert max(t_statistics(null)) < 1e-9
        assert null.y.std() == pytest.approx(plot.y.std(), rel=1e-9 if method == "rotate" else 0.35)


def test_held_out_residuals_are_only_shuffled(rng):
    plot = residual_plot(rng.normal(size=80), rng.normal(0.15, 1, 80))
    found = nulls(plot)
    assert all(np.array_equal(np.sort(null.y), np.sort(plot.y)) for null in found)
    assert max(t_statistics(null)[1] for null in found) > 1


@pytest.mark.parametrize(("judge", "centre"), [("distribution", np.median), ("mean", np.mean), ("quantile", np.median)])
def test_clear_bias_is_not_passed_on_to_the_nulls(rng, judge, centre):
    plot = residual_plot(rng.normal(size=400), rng.normal(1, 1, 400))
    assert all(abs(centre(null.y)) < 0.15 for null in nulls(plot, judge=judge))


def test_the_sharp_edge_of_skewed_errors_does_not_mark_the_data(rng):
    def edge(plot):
        """How closely the lowest points hug a line."""
        return min(np.ptp(np.sort(plot.y + slope * plot.x)[:15]) for slope in np.linspace(-0.15, 0.15, 301))

    sharpest = 0
    for _ in range(30):
        plot = cells.least_squares(cells.normal, lambda rng, n: rng.exponential(size=n))(rng, 150)
        sharpest += edge(plot) < min(map(edge, nulls(plot, size=4)))
    # Chance gives 6, and shuffling the residuals as they are about 20.
    assert sharpest <= 12


def test_a_whole_number_response_stays_whole_and_fitted(rng):
    for _ in range(5):
        for null in nulls(cells.whole_numbers(rng, 50)):
            np.testing.assert_allclose(null.x + null.y, np.rint(null.x + null.y), atol=1e-9)
            assert max(t_statistics(null)) < 0.05


@pytest.mark.parametrize(
    "rounded",
    [
        lambda v: v.round(2),
        lambda v: np.rint(v * 4) / 4,
        lambda v: np.rint(v * 30) * 10,
        lambda v: np.array([float(f"{value:.4g}") for value in v]),
        lambda v: v.astype(np.float32).astype(np.float64),
    ],
)
def test_new_values_are_rounded_as_the_data_are(rng, rounded):
    data, fresh = rounded(rng.normal(size=100)), rng.normal(size=100)
    scale = 300 if data.max() > 50 else 1
    np.testing.assert_array_equal(precision_of(data).apply(fresh * scale), rounded(fresh))


def test_unrounded_values_stay_unrounded(rng):
    for n in (10, 1000):
        fresh = rng.normal(size=50)
        np.testing.assert_array_equal(precision_of(rng.standard_cauchy(n)).apply(fresh), fresh)


@pytest.mark.parametrize("draw", [cells.binary, cells.counts, cells.ratings])
def test_stripes_stay_and_their_mean_is_the_prediction(rng, draw):
    true = draw(rng, 600)
    response = np.rint(true.x + true.y)
    # Predictions that are too low: the nulls must follow them, and not the response.
    wrong = true.x.min() + 0.8 * (true.x - true.x.min())
    found = nulls(residual_plot(wrong, response - wrong))
    responses, residuals = np.array([null.x + null.y for null in found]), np.array([null.y for null in found])
    assert set(responses.round(9).ravel()) <= set(response)
    for half in np.split(residuals, 2, axis=1):
        assert abs(half.mean()) < 4 * half.std() / np.sqrt(half.size)


def test_a_quantile_of_counts_is_not_taken_for_their_mean(rng):
    means = rng.uniform(1, 8, 500)
    predicted = means + 1.3 * np.sqrt(means)
    for null in nulls(residual_plot(predicted, rng.poisson(means) - predicted), judge="quantile", tau=0.9):
        response = (null.x + null.y).round(9)
        assert set(response) <= set(range(30))
        assert np.mean(null.y < 0) == pytest.approx(0.9, abs=0.06)


def test_stripes_recover_overdispersion(rng):
    means = rng.uniform(1, 8, 20_000)
    stripes = fit_stripes(rng.negative_binomial(4, 4 / (4 + means)) * 1.0, means, binary=False)
    at = np.array([2.0, 4, 7])
    np.testing.assert_allclose(stripes.variances(at), at + at**2 / 4, rtol=0.1)


def test_a_fan_stays_where_only_the_mean_is_judged(rng):
    plot = cells.fan(rng, 1000)

    def widening(null):
        return null.y[-250:].std() / null.y[:250].std()

    assert np.median([widening(null) for null in nulls(plot, judge="mean")]) == pytest.approx(3, rel=0.25)
    assert np.median([widening(null) for null in nulls(plot)]) == pytest.approx(1, rel=0.25)


def test_a_panel_and_its_reference_share_out_the_same_points(rng):
    plot = cells.against_reference(rng, 100)
    hidden = hide(plot, LineupOptions(), Limits())
    pools = [np.sort(np.append(panel.y, panel.reference.y)) for panel in hidden.panels]
    assert all(np.array_equal(pool, pools[0]) for pool in pools)
    assert len({len(panel.y) for panel in hidden.panels}) == 1
    assert len({panel.y.tobytes() for panel in hidden.panels}) == 20


def test_rows_of_a_unit_stay_alike(rng):
    for null in nulls(cells.in_units(rng, 200)):
        means = np.bincount(null.units, null.y) / 5
        assert means.var() > 0.6 * null.y.var()


@pytest.mark.parametrize(
    ("law", "oracle"),
    [
        ("normal", stats.norm(3, 2)),
        ("logistic", stats.logistic(3, 2)),
        ("laplace", stats.laplace(3, 2)),
        ("uniform", stats.uniform(3, 2)),
        ("exponential", stats.expon(0, 2)),
        ("lognormal", stats.lognorm(0.5, 0, 2)),
        ("gamma", stats.gamma(3, 0, 2)),
        ("poisson", stats.poisson(4)),
    ],
)
def test_named_distributions_match_scipy(rng, law, oracle):
    sample, shares = oracle.rvs(20_000, random_state=rng) * 1.0, np.array([0.05, 0.3, 0.5, 0.7, 0.93])
    np.testing.assert_allclose(distributions.fit(law, sample)(shares), oracle.ppf(shares), atol=0.05 * oracle.std())
    (null, _) = nulls(Plot(normal_quantiles(sample), sample, "qq"), distribution=law, size=2)
    assert stats.ks_2samp(null.y, sample).statistic < 0.025
