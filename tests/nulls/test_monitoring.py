from dataclasses import replace

import numpy as np
import pytest

from benchmarks.verdict.judge import judge, residual_plot
from plotsignal.errors import Unusable
from plotsignal.options import Options


def flawed(rng, n, lean=1.0, binary=False):
    """A model with a curve and a skewed fan in its residuals, as it has always had."""
    x = rng.random(n) ** lean
    if binary:
        return residual_plot(x, (rng.random(n) < x**2) - x)
    return residual_plot(x, np.sin(6 * x) + (0.2 + x) * rng.gamma(3, size=n))


def alarms(plots, models, **options):
    return np.mean([evidence.p_value <= 0.05 for evidence in judge(plots, models, Options(**options))])


@pytest.mark.parametrize(("how", "binary"), [("auto", False), ("mean", False), ("quantile", False), ("auto", True)])
def test_a_new_mix_of_inputs_is_no_alarm(models, rng, how, binary):
    plots = (replace(flawed(rng, 300, 0.4, binary), reference=flawed(rng, 1500, 1, binary)) for _ in range(400))
    assert 0.01 < alarms(plots, models, judge=how) < 0.08


@pytest.mark.parametrize(
    ("change", "pattern"),
    [
        (lambda x, y: y + 0.5 * (0.2 + x), "bias"),
        (lambda x, y: y + 2 * (x - 0.5) * (0.2 + x), "linear"),
        (lambda x, y: y + 2 * (abs(x - 0.5) < 0.06), "nonlinear"),
        (lambda x, y: 1.6 * y - 0.6 * (np.sin(6 * x) + 2.7 * (0.2 + x)), "heteroskedastic"),
    ],
)
def test_the_pattern_is_that_of_the_change(verdict, rng, change, pattern):
    batch = flawed(rng, 1000)
    assert verdict(replace(batch, y=change(batch.x, batch.y), reference=flawed(rng, 5000))) == pattern


def test_the_effect_is_that_of_the_change(look, rng):
    reference, batch = (residual_plot(rng.random(n), rng.standard_normal(n)) for n in (100_000, 20_000))
    evidence, _ = look(replace(batch, y=batch.y + 0.3, reference=reference))
    assert evidence.effect_size == pytest.approx(np.sqrt(1 - np.exp(-(0.3**2))), abs=0.02)
    assert look(replace(batch, y=batch.y + 0.04, reference=reference))[1] == "none"


def test_row_order_does_not_matter_even_with_identical_rows(look, rng):
    def shuffled(plot):
        order = rng.permutation(len(plot.x))
        return residual_plot(plot.x[order], plot.y[order])

    batch, reference = (residual_plot(rng.integers(8, size=n) + 100.3, rng.normal(size=n).round()) for n in (200, 900))
    assert len({look(replace(shuffled(batch), reference=shuffled(reference)))[0].p_value for _ in range(4)}) == 1


def test_rows_beyond_the_reference_are_counted_and_judged(look, rng):
    reference, batch = flawed(rng, 3000), flawed(rng, 400)
    batch.x[batch.x > 0.95] += 0.05
    evidence, pattern = look(replace(batch, reference=reference))
    assert (pattern, [warning.code for warning in evidence.warnings]) == ("none", ["beyond_reference"])
    assert look(replace(residual_plot(batch.x + 9, batch.y - 9), reference=reference))[1] == "out_of_range"


def days(rng, count, shift=0.0):
    """Each day has its own level of x, and its own error."""
    units = np.repeat(np.arange(count), 24)
    x = rng.standard_normal(count)[units] + rng.standard_normal(len(units))
    return residual_plot(x, rng.standard_normal(count)[units] + rng.standard_normal(len(units)) + shift, units=units)


@pytest.mark.parametrize("count", [1, 5, 40])
def test_whole_units_are_the_draws(models, rng, count):
    plots = [replace(days(rng, count), reference=days(rng, 80)) for _ in range(150)]
    assert alarms(plots, models) < 0.1
    shuffled = (replace(plot.reference.take(rng.permutation(80 * 24)), units=None) for plot in plots)
    assert alarms((replace(plot, reference=rows) for plot, rows in zip(plots, shuffled, strict=True)), models) > 0.4
    shift = 4 / np.sqrt(min(count, 20))
    assert alarms((replace(days(rng, count, shift), reference=days(rng, 80)) for _ in range(20)), models) >= 0.7


@pytest.mark.parametrize(("kind", "how"), [("scatter", "auto"), ("residual", "auto"), ("residual", "mean")])
def test_units_without_a_reference(models, rng, kind, how):
    plots = [replace(days(rng, 40), kind=kind) for _ in range(150)]
    assert alarms(plots, models, judge=how) < 0.1
    assert alarms((replace(plot, y=plot.y + plot.x) for plot in plots[:10]), models, judge=how) >= 0.9


def test_too_few_units_are_named(look, rng):
    evidence, _ = look(replace(days(rng, 1), reference=days(rng, 3)))
    assert evidence.warnings[-1].code == "too_few_units"
    with pytest.raises(Unusable, match="one unit"):
        look(days(rng, 1))


@pytest.mark.parametrize("jitter", [0, 1e-5])
@pytest.mark.parametrize("leaves", [None, 12])
@pytest.mark.parametrize("stuck_at", [0.3, 0.9])
def test_a_model_stuck_on_one_prediction_is_signal(look, rng, jitter, leaves, stuck_at):
    truth = rng.random(5500)
    predicted = truth if leaves is None else np.round(truth * leaves) / leaves
    actual, stuck = truth + 0.05 * rng.standard_normal(5500), stuck_at + jitter * rng.standard_normal(500)
    reference = residual_plot(predicted[500:], actual[500:] - predicted[500:])
    evidence, pattern = look(replace(residual_plot(stuck, actual[:500] - stuck), reference=reference))
    assert pattern != "none" and evidence.p_value < 1e-3


@pytest.mark.parametrize("width", [1e-9, 0.002, 0.05])
def test_a_healthy_batch_in_a_narrow_range_is_no_alarm(models, rng, width):
    def narrow():
        x = rng.uniform(0.1, 0.9) + width * rng.random(300)
        batch = residual_plot(x, np.sin(6 * x) + (0.2 + x) * rng.gamma(3, size=300))
        return replace(batch, reference=flawed(rng, 2000))

    assert alarms((narrow() for _ in range(400)), models) < 0.08
