import dcor
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial.distance import cdist
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset, normal_ad


def diagnostics(client, **body):
    response = client.post(
        "/v1/classify?include=diagnostics", json={k: np.asarray(v).tolist() for k, v in body.items()}
    )
    assert response.status_code == 200, response.text
    return response.json["diagnostics"]


def figures(test):
    return test["statistic"], test["p_value"]


@pytest.mark.parametrize("seed", range(8))
def test_the_tests_match_statsmodels(client, seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 12, 90) * 1.0
    y = 50 - 0.2 * x + 0.02 * x**2 + rng.standard_t(3 + seed**2, 90) * (1 + x / 10)
    found, fit = diagnostics(client, x=x, y=y), sm.OLS(y, sm.add_constant(x)).fit()
    reset = linear_reset(fit, power=3, test_type="exog", use_f=True)
    by_level = sm.OLS(y, (x[:, None] == np.unique(x)) * 1.0).fit()
    assert figures(found["slope"]) == pytest.approx((fit.tvalues[1], fit.pvalues[1]))
    assert figures(found["reset"]) == pytest.approx((reset.fvalue, reset.pvalue))
    assert figures(found["breusch_pagan"]) == pytest.approx(het_breuschpagan(fit.resid, fit.model.exog)[:2])
    assert figures(found["normality"]) == pytest.approx(normal_ad(fit.resid))
    assert figures(found["lack_of_fit"]) == pytest.approx(by_level.compare_f_test(fit)[:2])
    assert found["distance_correlation"] == pytest.approx(dcor.distance_correlation(x, y, method="naive"))


def test_outliers_match_statsmodels_and_keep_their_rows_when_others_are_dropped(client):
    x, y = np.random.default_rng(1).normal(size=(2, 60))
    y[[9, 40]] = -7, 9
    table = sm.OLS(y[3:], sm.add_constant(x[3:])).fit().outlier_test()
    x[:3] = np.nan
    found = diagnostics(client, x=x, y=y)
    assert [outlier["row"] for outlier in found["outliers"]] == [41, 10]
    assert [(o["t"], o["p_adjusted"]) for o in found["outliers"]] == pytest.approx(table[[37, 6]][:, [0, 2]])
    assert "row 41" in found["advice"]
    assert found["lack_of_fit"] is None
    assert found["box_cox"] is None


def test_groups_get_the_analysis_of_variance(client):
    y = np.random.default_rng(2).normal(size=(3, 20)) + np.array([[0], [0], [2]])
    found = diagnostics(client, x=np.repeat(list("abc"), 20), y=y.ravel())
    assert figures(found["slope"]) == pytest.approx(stats.f_oneway(*y))
    assert (found["reset"], found["stringy"]) == (None, None)
    assert "group" in found["advice"]


def test_box_cox_of_a_sample_matches_scipy(client):
    y = np.random.default_rng(3).gamma(2, 3, 200)
    _, power, interval = stats.boxcox(y, alpha=0.05)
    found = diagnostics(client, y=y, kind="qq")["box_cox"]
    assert (found["power"], *found["interval"]) == pytest.approx((power, *interval), abs=0.011)


def test_a_multiplicative_response_gets_the_logarithm(client):
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 3, 300)
    y = np.exp(x + rng.normal(0, 0.3, 300))
    found = diagnostics(client, y_true=y, y_pred=np.polyval(np.polyfit(x, y, 1), x))
    assert found["box_cox"]["power"] == pytest.approx(0, abs=0.1)
    assert "logarithm" in found["advice"]


def test_stringy_is_the_diameter_over_the_length(client):
    # A T on a unit square, whose points are too far apart to share a bin, and too regular to be outliers.
    steps = np.linspace(0, 1, 11)
    points = np.vstack([np.column_stack([steps, np.ones(11)]), np.column_stack([np.full(10, 0.3), steps[:-1]])])
    tree = minimum_spanning_tree(cdist(points, points))
    expected = shortest_path(tree, directed=False).max() / tree.sum()
    assert diagnostics(client, x=points[:, 0], y=points[:, 1])["stringy"] == pytest.approx(expected, abs=0.01)


def test_a_perfect_line_leaves_nothing_to_test(client):
    found = diagnostics(client, x=np.arange(30), y=2 * np.arange(30) - 5)
    assert found["slope"]["p_value"] < 1e-100
    assert [found[name] for name in ("reset", "breusch_pagan", "normality", "outliers")] == [None, None, None, []]
