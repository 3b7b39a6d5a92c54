"""Small versions of the benchmarks, which fail when a model gets clearly worse."""

import numpy as np
import pytest

from benchmarks.verdict import power, readings
from benchmarks.verdict.designs import SIMON_TIBSHIRANI, UNSEEN
from benchmarks.verdict.judge import p_values, residual_plot, stream
from benchmarks.verdict.null_cells import cells

FAMILIES = sorted({cell.family for cell in cells()})


@pytest.mark.parametrize("n", [12, 100, 600])
@pytest.mark.parametrize("family", FAMILIES)
def test_false_alarms(models, family, n):
    members, rng = [cell for cell in cells() if cell.family == family], stream("test", family, n)
    draws = 1500 // len(members)
    found = [p_values((cell.draw(rng, n) for _ in range(draws)), models, cell.options) for cell in members]
    pooled = np.concatenate(found)
    assert np.mean(pooled <= 0.05) < 0.07
    assert np.mean(pooled <= 0.01) < 0.02
    assert max(np.mean(p <= 0.05) for p in found) < 0.05 + 4.5 * np.sqrt(0.05 / draws)
    if n >= 100:
        assert np.mean(pooled <= 0.05) > 0.015


def test_power_on_scatterplots(models):
    assert power.our_power(models, SIMON_TIBSHIRANI, 320, 40).mean() > 0.64
    assert power.our_power(models, UNSEEN, 160, 30).mean() > 0.51
    ours, t_test = power.linear_misses(models, 1500)
    assert ours < t_test + 0.025


def test_power_on_samples_that_are_not_normal(models):
    ours, shapiro_wilk = power.qq_power(models, 60)
    assert ours > shapiro_wilk - 0.01


@pytest.mark.parametrize(("curve", "fan", "least"), [(0.7, 0, 0.7), (0, 0.45, 0.75)])
def test_power_on_least_squares_residuals(models, rng, curve, fan, least):
    def draw():
        x = rng.uniform(-1, 1, 150)
        y = curve * 1.3 * x**2 + np.exp(fan * x) * rng.standard_normal(150)
        return residual_plot(x, y - np.polyval(np.polyfit(x, y, 1), x))

    assert np.mean(p_values((draw() for _ in range(400)), models) <= 0.05) > least


def test_patterns_are_named(models):
    assert min(readings.pattern_accuracy(models, 100).values()) >= 0.85


def test_probabilities_are_calibrated(models):
    assert max(readings.calibration_errors(models, 200).values()) < 0.06
