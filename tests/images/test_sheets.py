"""Diagnostic figures of real fits, drawn by matplotlib and sent with no options."""

import base64

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, ndtri

import plotsignal

N = 150


def fit(seed, fault=None, n=N):
    """The response, the fitted values, the residuals and the leverages of a least-squares fit."""
    rng = np.random.default_rng(seed)
    design = np.column_stack([np.ones(n), rng.normal(size=(n, 2))])
    signal, errors = design @ [20, 3, 1], rng.normal(size=n)
    errors = {None: errors, "curve": errors + 0.12 * (signal - 20) ** 2, "skew": rng.exponential(size=n)}[fault]
    basis = np.linalg.qr(design)[0]
    fitted = basis @ (basis.T @ (signal + errors))
    return signal + errors, fitted, signal + errors - fitted, (basis**2).sum(axis=1)


def panel(x, y, x_title="", y_title="", title="", **settings):
    def paint(axes):
        axes.scatter(x, y, s=20)
        axes.set(xlabel=x_title, ylabel=y_title, title=title, **settings)

    return paint


def scores(n):
    return ndtri((np.arange(n) + 0.5) / n)


def diagnostics(actual, fitted, residuals, leverage, name="Standardized residuals"):
    scaled = residuals / residuals.std() / np.sqrt(1 - leverage)
    return [
        panel(fitted, residuals, "Fitted values", "Residuals", "Residuals vs Fitted"),
        panel(scores(len(scaled)), np.sort(scaled), "Theoretical Quantiles", name, "Normal Q-Q"),
        panel(fitted, np.sqrt(np.abs(scaled)), "Fitted values", f"sqrt({name})", "Scale-Location"),
        panel(leverage, scaled, "Leverage", name, "Residuals vs Leverage"),
    ]


@pytest.fixture
def figure(draw):
    def figure(*painters):
        def paint(figure):
            figure.set_layout_engine("tight")
            for index, painter in enumerate(painters):
                painter(figure.add_subplot(-(-len(painters) // 2), min(len(painters), 2), index + 1))

        return draw(paint, size=(9, 7) if len(painters) > 2 else (8, 4) if len(painters) == 2 else (6.4, 4.8)).file()

    return figure


def test_a_sheet_has_an_answer_for_each_panel(figure):
    answer = plotsignal.classify(figure(*diagnostics(*fit(0))))
    assert [panel.kind for panel in answer.panels] == ["residual", "qq", "scale_location", "leverage"]
    assert [panel.title for panel in answer.panels][:2] == ["Residuals vs Fitted", "Normal Q-Q"]
    assert [(panel.box[0] > 450, panel.box[1] > 350) for panel in answer.panels] == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert answer.p_value == min(panel.p_adjusted for panel in answer.panels)
    assert answer.p_value == pytest.approx(min(4 * min(panel.p_value for panel in answer.panels), 1))
    assert not answer.signal


@pytest.mark.parametrize(("fault", "flagged", "pattern"), [("curve", 0, "nonlinear"), ("skew", 1, "non_normal")])
def test_a_fault_shows_in_its_own_panel(figure, fault, flagged, pattern):
    answer = plotsignal.classify(figure(*diagnostics(*fit(1, fault))))
    assert answer.signal
    assert answer.panels[flagged].pattern == pattern


def test_other_charts_are_listed_as_not_judged(figure):
    data = fit(2)
    answer = plotsignal.classify(figure(lambda axes: axes.hist(data[2]), diagnostics(*data)[0]))
    assert (answer.panels[0].kind, answer.panels[0].error.code) == (None, "not_a_scatterplot")
    assert answer.p_value == answer.panels[1].p_value


def test_a_sheet_is_one_plot_of_a_batch(figure):
    images = [figure(*diagnostics(*fit(3, fault))[:2]) for fault in (None, "skew")]
    batch = plotsignal.classify_batch({"plots": [{"image": base64.b64encode(image).decode()} for image in images]})
    assert [(result.id, result.signal, len(result.panels)) for result in batch.results] == [(2, True, 2), (1, False, 2)]


def test_routes_that_take_one_plot_refuse_several(figure):
    with pytest.raises(plotsignal.InputError) as refusal:
        plotsignal.measure(figure(*diagnostics(*fit(3))[:2]))
    assert refusal.value.code == "multiple_panels"


def logistic(seed):
    rng = np.random.default_rng(seed)
    linear = rng.normal(0, 1.3, 300)
    chances = expit(linear)
    actual = rng.binomial(1, chances)
    return actual, linear, (actual - chances) / np.sqrt(chances * (1 - chances)), chances * (1 - chances) / 30


def test_a_sound_logistic_fit_is_null_and_its_qq_panel_is_not_judged(figure):
    answer = plotsignal.classify(figure(*diagnostics(*logistic(4), name="Std. deviance resid.")))
    assert (answer.signal, answer.input.judge) == (False, "mean")
    assert {panel.error.code for panel in answer.panels[1:]} == {"no_normality_claimed"}


def test_stripes_alone_say_that_no_normality_is_claimed(figure):
    assert not plotsignal.classify(figure(diagnostics(*logistic(5))[0])).signal


def test_a_lone_qq_plot_of_such_a_fit_is_refused_unless_it_is_straight_or_asked_for(figure):
    bent, straight = (figure(diagnostics(*data, name="Std. deviance resid.")[1]) for data in (logistic(4), fit(4)))
    with pytest.raises(plotsignal.InputError, match="kind=qq"):
        plotsignal.classify(bent)
    assert plotsignal.classify(bent, kind="qq").signal
    assert not plotsignal.classify(straight).signal


@pytest.mark.parametrize("is_turned", [False, True])
@pytest.mark.parametrize("fault", [None, "curve"])
def test_actual_against_predicted_is_judged_as_its_residuals(figure, fault, is_turned):
    actual, fitted, *_ = fit(6, fault)
    columns = (actual, fitted, "Observed", "Predicted") if is_turned else (fitted, actual, "Predicted", "Observed")
    answer = plotsignal.classify(figure(panel(*columns)))
    assert (answer.input.kind, answer.signal) == ("actual_vs_predicted", bool(fault))


def test_a_trend_is_a_trend_without_those_titles_or_with_kind_given(figure):
    actual, fitted, *_ = fit(6)
    assert plotsignal.classify(figure(panel(fitted, actual, "Before", "After"))).pattern == "linear"
    assert plotsignal.classify(figure(panel(fitted, actual, "Predicted", "Observed")), kind="scatter").signal


def test_bias_shows_where_the_axis_can_be_read(figure):
    actual, fitted, residuals, _ = fit(7)
    assert plotsignal.classify(figure(panel(fitted, residuals + 0.7, "Fitted", "Residuals"))).pattern == "bias"
    assert plotsignal.classify(figure(panel(fitted, actual + 0.7, "Predicted", "Actual"))).pattern == "bias"
    assert not plotsignal.classify(figure(panel(fitted, residuals + 0.7, "Fitted", "Residuals", yticks=[]))).signal


@pytest.mark.parametrize("transform", [np.abs, stats.norm.cdf])
def test_residuals_without_a_sign_have_no_bias(figure, transform):
    _, fitted, residuals, _ = fit(8)
    assert not plotsignal.classify(figure(panel(fitted, transform(residuals), "Fitted", "Residuals"))).signal


def test_residuals_rise_with_the_response_by_construction(figure):
    actual, _, residuals, _ = fit(9, n=400)
    assert plotsignal.classify(figure(panel(actual, residuals, "Age", "Residuals"))).signal
    assert not plotsignal.classify(figure(panel(actual, residuals, "Observed", "Residuals"))).signal


@pytest.mark.parametrize("fault", [None, "skew"])
@pytest.mark.parametrize("form", ["untitled", "coded", "turned", "detrended", "uniform"])
def test_qq_plots_of_every_form(figure, form, fault):
    residuals = np.sort(fit(10, fault, 400)[2])
    sample, normal = residuals / residuals.std(), scores(400)
    painter = {
        "untitled": panel(normal, sample),
        "coded": panel(normal, sample, "qnorm", "resid(fit)"),
        "turned": panel(sample, normal, "Sample Quantiles", "Theoretical Quantiles"),
        "detrended": panel(normal, sample - normal, "Normal Quantiles", "Sample Quantile Deviations", ylim=(-2, 3)),
        "uniform": panel(stats.norm.cdf(normal), stats.norm.cdf(sample), "Expected", "Observed", "QQ plot residuals"),
    }[form]
    answer = plotsignal.classify(figure(painter))
    assert (answer.input.kind, answer.signal) == ("qq", bool(fault))


@pytest.mark.parametrize(
    "x", [np.linspace(-2, 2, 20), np.linspace(0, 9, 200), np.random.default_rng(0).normal(size=80)]
)
def test_a_tight_line_is_no_qq_plot(figure, x):
    assert plotsignal.classify(figure(panel(x, 3 * x + 1))).pattern == "linear"


def test_a_point_that_moves_the_fit_is_signal(figure):
    actual, fitted, residuals, leverage = fit(11, n=60)
    leverage[0], residuals[0] = 0.7, 2.2
    assert plotsignal.classify(figure(diagnostics(actual, fitted, residuals, leverage)[3])).pattern == "outliers"


def test_points_come_in_the_units_of_the_axes(figure):
    x, y = np.random.default_rng(12).uniform(size=(2, 40))
    points = plotsignal.classify(figure(panel(50 * x, 10 ** (3 * y), yscale="log")), include="points").points
    nearest = np.abs(np.subtract.outer(50 * x, points.data_x)) / 50 + np.abs(
        np.subtract.outer(y, np.log10(points.data_y) / 3)
    )
    assert np.median(nearest.min(axis=1)) < 0.01
    bare = plotsignal.classify(figure(panel(x, y, xticks=[])), include="points").model_dump()["points"]
    assert bare["data_x"] is None and len(bare["data_y"]) == len(bare["x"])


def test_a_title_alone_does_not_make_a_kind(figure):
    x, y = np.random.default_rng(13).uniform(size=(2, 60))
    assert plotsignal.classify(figure(panel(x, 5 + y, "Alcohol", "Residual sugar"))).input.kind == "scatter"
    assert plotsignal.classify(figure(panel(x, 80 * x, "Dose", "Percent"))).input.kind == "scatter"


def test_text_over_a_qq_curve_is_no_part_of_it(figure):
    sample = np.sort(np.random.default_rng(14).normal(size=100))

    def paint(axes):
        panel(scores(100), sample, "Theoretical Quantiles", "Sample Quantiles")(axes)
        axes.scatter(np.linspace(-2, -1, 8), np.full(8, 2.2), s=20)

    assert not plotsignal.classify(figure(paint)).signal


def test_solid_rows_of_a_binary_outcome_keep_the_verdict_valid(figure):
    rng = np.random.default_rng(15)
    x = rng.normal(size=(13, 1500))
    nulls = [plotsignal.classify(figure(panel(row, 1.0 * (rng.random(1500) < 0.2)))) for row in x[1:]]
    assert sum(answer.signal for answer in nulls) <= 2
    assert "overplotted" in [notice.code for notice in nulls[0].warnings]
    assert plotsignal.classify(figure(panel(x[0], 1.0 * (rng.random(1500) < expit(3 * x[0]))))).signal
