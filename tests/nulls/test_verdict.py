from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from benchmarks.verdict.judge import judge, residual_plot
from plotsignal.errors import Unusable
from plotsignal.nulls.choose import choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.settings import Limits

LARGE = 200_000


def codes(evidence):
    return [warning.code for warning in evidence.warnings]


def fitted_line(x, y):
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    return residual_plot(fitted, y - fitted)


def test_a_true_but_invisible_correlation_is_null(look, rng):
    x, e = rng.standard_normal((2, LARGE))
    evidence, pattern = look(Plot(x, 0.02 * x + e))
    assert (pattern, evidence.p_value < 1e-5, evidence.probability < 0.01) == ("none", True, True)
    assert look(Plot(x, 0.02 * x + e), min_effect=0)[1] != "none"

    evidence, pattern = look(Plot(x, 0.3 * x + np.sqrt(0.91) * e))
    assert (pattern, evidence.effect_size) == ("linear", pytest.approx(0.3, abs=0.01))


@pytest.mark.parametrize("kind", ["scatter", "residual"])
@pytest.mark.parametrize("width", [0.02, 0.4])
def test_a_small_far_pocket_is_signal(verdict, rng, kind, width):
    x, y = rng.standard_normal((2, LARGE))
    x[:2000], y[:2000] = 1 + width * x[:2000], y[:2000] + 6
    assert verdict(Plot(x, y, kind)) != "none"


@pytest.mark.parametrize("spread", [0, 0.3, 1.2])
def test_twice_the_rare_events_is_bias(look, rng, spread):
    chances = np.exp(spread * rng.standard_normal(LARGE))
    chances = np.minimum(0.005 * chances / chances.mean(), 0.5)
    evidence, pattern = look(residual_plot(chances, (rng.random(LARGE) < 2 * chances) - chances))
    assert (pattern, evidence.effect_size > 0.5) == ("bias", True)
    assert look(residual_plot(chances, (rng.random(LARGE) < chances) - chances), alpha=0.001)[1] == "none"


def test_an_overconfident_classifier_is_signal(verdict, rng):
    scores = rng.normal(0, 2, 2000)
    chances = special.expit(scores)
    assert verdict(residual_plot(chances, (rng.random(2000) < special.expit(scores / 2)) - chances)) != "none"


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (lambda rng: rng.integers(2, size=300), "mean"),
        (lambda rng: rng.integers(2, 11, 300) / 2, "mean"),
        (lambda rng: rng.integers(-2, 3, 300), "mean"),
        (lambda rng: rng.negative_binomial(1, 0.1, 300), "mean"),
        (lambda rng: rng.poisson(60, 300), "mean"),
        (lambda rng: rng.normal(9000, 900, 300).round(), "distribution"),
        (lambda rng: rng.random(300), "mean"),
        (lambda rng: rng.uniform(0.2, 0.7, 300), "distribution"),
        (lambda rng: rng.integers(1, 50, 300) / 10, "distribution"),
    ],
)
def test_auto_judge_follows_the_response(look, rng, response, expected):
    actual = response(rng) * 1.0
    fitted = actual.mean() + rng.uniform(-0.2, 0.2, 300)
    assert choose_null(residual_plot(fitted, actual - fitted), Options(), Limits()).judge == expected
    assert (
        choose_null(residual_plot(fitted.round(3), (actual - fitted).round(4)), Options(), Limits()).judge == expected
    )


def test_a_fan_is_signal_unless_only_the_centre_is_judged(verdict, rng):
    x = rng.random(2000)
    e = rng.standard_normal(2000) * (0.1 + x)
    assert verdict(residual_plot(x, e)) == "heteroskedastic"
    assert verdict(residual_plot(x, e), judge="mean", alpha=0.01) == "none"
    assert verdict(residual_plot(x, e), judge="quantile", alpha=0.01) == "none"
    assert verdict(residual_plot(x, e), judge="quantile", tau=0.9) == "bias"
    assert verdict(residual_plot(x, e - 1.2816 * (0.1 + x)), judge="quantile", tau=0.9, alpha=0.01) == "none"
    assert verdict(residual_plot(x, e + x - 0.5), judge="mean") == "linear"
    assert verdict(residual_plot(x, e + np.sin(12 * x) / 2), judge="mean") == "nonlinear"


def test_a_good_median_of_counts_is_null(models, rng):
    def draw():
        rates = rng.uniform(0.3, 4, 1000)
        medians = np.floor(rates + 1 / 3 - 0.02 / rates)
        return residual_plot(medians, rng.poisson(rates) - medians)

    found = judge((draw() for _ in range(100)), models, Options(judge="quantile"))
    assert np.mean([evidence.p_value <= 0.05 for evidence in found]) <= 0.05


def test_zero_may_lie_anywhere_between_mean_and_median(verdict, rng):
    x, e = rng.random(20_000), rng.lognormal(size=20_000)
    for centre, expected in ((1.0, "none"), (1.3, "none"), (np.exp(0.5), "none"), (0.4, "bias"), (3, "bias")):
        assert verdict(residual_plot(x, e - centre)) == expected


def test_constant_predictions_are_judged_for_bias(look, rng):
    fitted, e = np.full(400, 3.3), rng.standard_normal(400)
    evidence, pattern = look(residual_plot(fitted, e - e.mean()))
    assert (pattern, codes(evidence)) == ("none", ["constant_predictions"])
    assert look(residual_plot(fitted, e + 0.5))[1] == "bias"


@pytest.mark.parametrize("classes", [2, 4])
def test_hard_labels_are_refused(look, rng, classes):
    labels = rng.integers(classes, size=200) * 1.0
    actual = np.where(rng.random(200) < 0.8, labels, rng.integers(classes, size=200))
    with pytest.raises(Unusable, match="probabilities"):
        look(residual_plot(labels, actual - labels))


@pytest.mark.parametrize("make", [Plot, residual_plot, fitted_line])
@pytest.mark.parametrize("decimals", [0, 12])
def test_row_order_and_units_of_measure_do_not_matter(look, rng, make, decimals):
    x = rng.normal(50, 3, 150).round(decimals)
    plot, order = make(x, (np.sin(x) + 3 * rng.standard_normal(150)).round(decimals)), rng.permutation(150)
    plot = replace(plot, fitted=None)
    expected = look(plot)[0].p_value
    assert look(replace(plot, x=plot.x[order], y=plot.y[order]))[0].p_value == expected
    for scale in (2.0**900, 2.0**-900):
        assert look(replace(plot, x=plot.x * scale, y=plot.y / scale))[0].p_value == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("make", [Plot, fitted_line])
def test_the_direction_of_an_axis_does_not_matter(look, rng, make):
    x = rng.random(200)
    plot = make(x, np.sin(5 * x) + 3 * rng.standard_normal(200))
    found = [look(replace(plot, x=a * plot.x, y=b * plot.y))[0].p_value for a in (1, -1) for b in (1, -1)]
    assert found == pytest.approx([found[0]] * 4, rel=0.02)


def test_probabilities_are_calibrated(models, rng):
    """Half of the plots are null, and half have a correlation from 0.1 to 0.6, as in the calibration mix."""
    correlations = rng.uniform(0.1, 0.6, 1200) * (np.arange(1200) % 2)
    plots = (Plot(x, r * x + np.sqrt(1 - r * r) * e) for r in correlations for x, e in [rng.standard_normal((2, 60))])
    found = judge(plots, models)
    assert all(0 < each.p_value <= 1 and 0 <= each.effect_size <= each.effect_bound <= 1 for each in found)
    chances = np.array([each.probability for each in found])
    for low, high in ((0, 0.35), (0.35, 0.8), (0.8, 1)):
        within = (chances > low) & (chances <= high)
        assert np.mean(correlations[within] > 0) == pytest.approx(chances[within].mean(), abs=0.12)


@pytest.mark.parametrize("n", [60, 300, 50_000])
def test_stronger_plots_score_higher_beyond_the_least_p_value(look, rng, n):
    x, e = rng.standard_normal((2, n))
    scores = [look(Plot(x, slope * x + e))[0].score for slope in (0.5, 2, 30)]
    assert scores == sorted(set(scores))


ODD = {
    "a line": lambda t: (t, 2 * t),
    "two spots": lambda t: (t % 2, t % 2),
    "four spots": lambda t: (t % 2, t // 2 % 2),
    "a far outlier": lambda t: (np.where(t == 3, 1e300, np.sin(t)), np.where(t == 5, -1e300, np.cos(7 * t))),
    "the last bit": lambda t: (1 + t % 3 * 2.0**-52, 1 + t % 2 * 2.0**-52),
    "the whole range": lambda t: (1.7e308 * np.sin(t), 1.7e308 * np.cos(3 * t)),
    "subnormals": lambda t: (t * 5e-324, t % 7 * 5e-324),
    "one odd point": lambda t: ((t == 0) * 1.0, (t == 1) * 1.0),
}


@pytest.mark.parametrize("n", [10, 1200])
@pytest.mark.parametrize("name", ODD)
def test_odd_data_gets_a_finite_answer(look, name, n):
    x, y = ODD[name](np.arange(n) * 1.0)
    residual = Plot(x, y, "residual")
    plots = [Plot(x, y), Plot(x, y, "qq"), residual, replace(residual, reference=residual)]
    plots += [replace(residual, units=np.arange(n) % 7), replace(residual, y=y - np.median(y))]
    for plot in plots:
        for how in ("auto", "mean", "quantile") if plot.kind == "residual" else ("auto",):
            evidence = look(plot, judge=how)[0]
            assert np.isfinite(evidence.score)
            assert all(0 <= value <= 1 for value in (evidence.p_value, evidence.probability, evidence.effect_size))


def test_groups_are_judged_whatever_their_order(look, rng):
    groups = rng.integers(6, size=600)
    y = rng.standard_normal(600) + 0.25 * (groups == 2)
    found = {look(Plot(rng.permutation(6)[groups] * 1.0, y, x_type="group"))[0].p_value for _ in range(5)}
    assert len(found) == 1
    assert look(Plot(groups * 1.0, y + (groups == 2), x_type="group"))[1] == "clusters"


@pytest.mark.parametrize(("spread", "low", "high"), [(0, 0.02, 0.075), (0.45, 0.7, 1)])
def test_many_small_groups(models, rng, spread, low, high):
    groups = np.arange(400) // 4
    draws = (rng.standard_normal(400) + rng.normal(0, spread, 100)[groups] for _ in range(400))
    found = judge((Plot(groups * 1.0, y, x_type="group") for y in draws), models)
    assert low < np.mean([evidence.p_value <= 0.05 for evidence in found]) <= high


def test_groups_that_the_model_has_fitted(models, verdict, rng):
    def draw(spread=1):
        groups = rng.integers(5, size=200)
        y = rng.lognormal(size=200) * np.where(groups == 0, spread, 1)
        return Plot(
            groups * 1.0, y - (np.bincount(groups, y) / np.bincount(groups))[groups], "residual", x_type="group"
        )

    assert np.mean([evidence.p_value <= 0.05 for evidence in judge((draw() for _ in range(400)), models)]) < 0.065
    assert verdict(draw(12)) == "heteroskedastic"


def test_normality(verdict, rng):
    def sample(y):
        return Plot(np.arange(len(y)) * 1.0, y, "qq")

    assert verdict(sample(rng.exponential(size=100))) == "non_normal"
    assert verdict(sample(rng.standard_t(4, LARGE))) == "non_normal"
    assert verdict(sample(rng.standard_t(80, LARGE))) == "none"
    assert verdict(sample(rng.normal(170, 4, 3000).round()), alpha=0.01) == "none"


def test_dependent_rows_get_a_warning(look, rng):
    x, e = rng.standard_normal((2, 400))
    assert codes(look(residual_plot(x, e))[0]) == []
    assert codes(look(residual_plot(np.tile(x, 2), np.tile(e, 2)))[0]) == ["repeated_rows"]
    wandering = residual_plot(x, np.convolve(e, np.ones(8), "same"))
    assert codes(look(wandering)[0]) == ["serial_dependence"]
    assert codes(look(replace(wandering, units=np.arange(400) // 20))[0]) == []
    # Neighbours are alike in a sorted file too, but that says nothing about the rows.
    for order in (np.argsort(x + e + x**2), np.argsort(x)):
        assert codes(look(residual_plot(x[order], (e + x**2)[order]))[0]) == []
