"""The verdict on points as images give them: with holes under legends, and cores that are miscounted."""

import numpy as np
import pytest
from scipy.special import expit, ndtri

from benchmarks.bodies import as_png, draw
from benchmarks.verdict.judge import p_values
from plotsignal.nulls.choose import choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot, Reading
from plotsignal.readers.images import read_plot
from plotsignal.settings import Limits

NO_COVERS = np.empty((0, 4))


def from_image(x, y, kind="scatter", doubt=0.02, covers=NO_COVERS, **more):
    pixels = np.column_stack([x, -y])
    return Plot(x, y, kind, "image", reading=Reading(np.broadcast_to(doubt, x.shape), covers, pixels, pixels, **more))


def alarm_rate(plots, models, **options):
    return np.mean(p_values(plots, models, Options(**options)) <= 0.05)


def test_a_hole_under_a_legend_is_not_signal(models):
    clouds = [
        (x[seen], y[seen])
        for x, y in np.random.default_rng(0).random((150, 2, 400))
        for seen in [(x < 0.7) | (y < 0.7)]
    ]
    assert alarm_rate([Plot(x, y) for x, y in clouds], models) > 0.9
    assert alarm_rate([from_image(x, y, covers=np.array([[0.7, 0.7, 1, 1]])) for x, y in clouds], models) < 0.1


def test_the_miscounted_core_of_a_blot_is_not_signal(models):
    plots = [read_plot(as_png(draw("gaussian", 8000, seed)), "scatter", models, 10**7) for seed in range(60)]
    assert alarm_rate([Plot(plot.x, plot.y) for plot in plots], models) > 0.4
    assert alarm_rate(plots, models) < 0.15


def test_a_blot_keeps_its_effect_size(look):
    x, noise = np.random.default_rng(5).normal(size=(2, 5000))
    assert look(from_image(x, x + noise, doubt=10))[0].effect_size == pytest.approx(0.71, abs=0.03)


def test_structure_outlasts_doubt_and_covers(models):
    covers = np.array([[1.0, 1, 3, 3]])
    clouds = np.random.default_rng(2).normal(size=(20, 2, 1000))
    assert alarm_rate([from_image(x, x + noise, doubt=2, covers=covers) for x, noise in clouds], models) == 1


@pytest.mark.parametrize("judge", ["distribution", "mean", "quantile"])
def test_pixels_have_no_zero(models, judge):
    clouds = np.random.default_rng(3).normal(size=(60, 2, 200))
    assert alarm_rate([from_image(x, y - 240, "residual") for x, y in clouds], models, judge=judge) < 0.15
    assert alarm_rate([from_image(x, y + x**2 - 240, "residual") for x, y in clouds], models, judge=judge) == 1


def test_a_qq_image_is_judged_on_straightness_not_on_counts(models):
    scores = ndtri((np.arange(400) + 0.5) / 400)
    x = scores[(np.abs(scores) > 1) | (np.arange(400) % 5 == 0)]
    assert alarm_rate([Plot(x, x, "qq")], models) == 1
    assert alarm_rate([from_image(x, 30 * x, "qq")], models) == 0
    assert alarm_rate([from_image(x, np.exp(x / 2), "qq")], models) == 1


@pytest.mark.parametrize("n", [200, 2000])
def test_solid_columns_at_different_levels_are_signal(models, n):
    rng = np.random.default_rng(4)
    x = rng.integers(4, size=(20, n)) * 1.0
    plots = [from_image(row, 3 * (row % 2) + rng.normal(size=n), doubt=30) for row in x]
    assert alarm_rate(plots, models) == 1


def residual_images(seed, change, n=300, count=40, **more):
    """Least-squares residuals, changed by a function of x and of themselves."""
    for x, noise in np.random.default_rng(seed).normal(size=(count, 2, n)):
        residuals = noise - np.polyval(np.polyfit(x, noise, 1), x)
        yield from_image(x, change(x, residuals), "residual", **more)


def test_a_tilt_that_misreading_can_give_is_taken_out(models):
    (plot,) = residual_images(6, lambda x, y: y + 0.05 * x, count=1)
    judged = choose_null(plot, Options(), Limits()).plot
    assert np.corrcoef(judged.x, judged.y)[0, 1] == pytest.approx(0, abs=1e-9)
    assert alarm_rate(residual_images(6, lambda x, y: y + 0.3 * x), models) == 1


def test_bias_counts_beyond_the_error_of_the_zero(models):
    assert alarm_rate(residual_images(7, lambda x, y: y + 0.3, has_zero=True, error=0.02), models) > 0.9
    assert alarm_rate(residual_images(7, lambda x, y: y + 0.3, has_zero=True, error=0.3), models) < 0.15
    assert alarm_rate(residual_images(7, lambda x, y: y + 0.12, 2000, 20, doubt=2, has_zero=True), models) < 0.15


def test_a_slight_rise_with_the_predictions_is_shrinkage(models):
    known = {"has_zero": True, "is_fitted": True, "error": 0.03}
    assert alarm_rate(residual_images(8, lambda x, y: y + 0.28 * (x - x.mean()), **known), models) < 0.15
    for slope in (-0.28, 0.6):
        assert alarm_rate(residual_images(8, lambda x, y, b=slope: y + b * (x - x.mean()), **known), models) > 0.9


def logistic_images(square=0.0, lost=0.0, n=4000):
    """Deviance residuals of the true model. A share of the markers is lost where each chain is most crowded."""
    rng = np.random.default_rng(9)
    for x in rng.normal(0, 1.5, (20, n)):
        chances, actual = expit(x), rng.random(n) < expit(x + square * (x**2 - 2))
        residuals = np.where(actual, 1, -1) * np.sqrt(-2 * np.log(np.where(actual, chances, 1 - chances)))
        is_crowded = (np.abs(residuals) < 0.9) & (lost > 0)
        seen = ~is_crowded | (rng.random(n) > lost)
        yield from_image(x[seen], residuals[seen], "residual", np.where(is_crowded, 9, 0.02)[seen], is_discrete=True)


def test_stripes_are_judged_by_their_mean_with_room_for_deviance_and_miscounts(models):
    assert alarm_rate(logistic_images(), models) <= 0.05
    assert alarm_rate(logistic_images(lost=0.4), models) <= 0.1
    assert alarm_rate(logistic_images(square=0.5), models) == 1


def test_a_curve_may_wander_by_part_of_a_pixel(models):
    scores = ndtri((np.arange(20_000) + 0.5) / 20_000)
    wavy = scores + 0.06 * np.sin(3 * scores)
    assert alarm_rate([from_image(scores, wavy, "qq", error=error) for error in (0, 0.25)], models) == 0.5
