"""Whether the answer's other fields mean what they say: the probability, and the pattern's name."""

from collections import defaultdict

import numpy as np
from numpy.random import Generator

from benchmarks.verdict.designs import SIMON_TIBSHIRANI, UNSEEN
from benchmarks.verdict.judge import DEFAULTS, judge, residual_plot, stream
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from training.points.odds import calibration_mix

SIZES = (30, 300, 3000)


def calibration_errors(models: ModelStore, populations: int) -> dict[int, float]:
    """Expected calibration error over ten bins, by n."""
    rows = defaultdict(list)
    for plot, signal in calibration_mix(stream("calibration"), SIZES, populations, repeats=2):
        rows[len(plot.x)].append((judge([plot], models)[0].probability, signal))
    errors = {}
    for n in SIZES:
        chances, truths = np.array(rows[n]).T
        gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), chances - truths)
        errors[n] = float(np.abs(gaps).sum() / len(chances))
    return errors


def clear_signal(pattern: str, rng: Generator) -> Plot:
    """Of 100 to 1,000 points, in formulas that no simulator of `training/` has."""
    n = int(rng.integers(100, 1001))
    x: Floats = (rng.random(n), rng.standard_normal(n), rng.gamma(3, size=n))[rng.integers(3)]
    e = rng.standard_normal(n) if rng.random() < 0.7 else rng.standard_t(5, n)
    t, direction = (x - x.min()) / np.ptp(x), rng.choice([-1, 1])
    if pattern == "linear":
        return Plot(x, direction * x / x.std() * rng.uniform(0.5, 4) + e)
    if pattern == "nonlinear":
        name = rng.choice(["parabola", "cubic", "slow sine", "fast sine", "sawtooth", "chirp"])
        x, y = (SIMON_TIBSHIRANI | UNSEEN)[name](rng, n, rng.uniform(0.1, 0.4))
        return Plot(x, direction * y)
    if pattern == "heteroskedastic":
        y = e * (0.1 + (t, 1 - t, np.abs(x - np.median(x)) / np.ptp(x))[rng.integers(3)] * rng.uniform(1.5, 4))
        return Plot(x, y) if rng.random() < 0.5 else residual_plot(x, y)
    if pattern == "clusters":
        angles = rng.uniform(0, 2 * np.pi) + 2 * np.pi * rng.integers(3, size=n) / 3
        return Plot(*(np.array([np.cos(angles), np.sin(angles)]) + rng.normal(0, rng.uniform(0.1, 0.25), (2, n))))
    if pattern == "bias":
        return residual_plot(x, e + direction * rng.uniform(0.6, 2))
    return Plot(*UNSEEN[rng.choice(["spiral", "figure eight", "heart"])](rng, n, rng.uniform(0.1, 0.4)))


def pattern_accuracy(models: ModelStore, count: int) -> dict[str, float]:
    """A null verdict counts as wrong."""
    accuracy, rng = {}, stream("patterns")
    for pattern in ("linear", "nonlinear", "heteroskedastic", "clusters", "bias", "other"):
        found = judge((clear_signal(pattern, rng) for _ in range(count)), models)
        accuracy[pattern] = float(np.mean([e.is_signal(DEFAULTS) and e.pattern == pattern for e in found]))
    return accuracy
