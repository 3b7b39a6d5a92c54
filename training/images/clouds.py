"""The point sets that plots show."""

import numpy as np
from numpy.random import Generator
from scipy import stats

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.scene import pick

PATTERNS = ("linear", "quadratic", "sine", "funnel", "clusters", "ring")


def margin(rng: Generator, n: int, discrete: float) -> Floats:
    """A sample of one variable, standardised; it has few levels with probability `discrete`."""
    if chance(rng, discrete):
        levels = int(log_uniform(rng, 3, 25))
        values = rng.integers(levels, size=n) if chance(rng, 0.6) else rng.binomial(levels, rng.uniform(0.3, 0.5), n)
        return standardise(values.astype(float))
    draws = [
        lambda: rng.normal(size=n),
        lambda: rng.random(n),
        lambda: rng.lognormal(0, rng.uniform(0.3, 0.9), n),
        lambda: rng.gamma(rng.uniform(1, 4), size=n),
        lambda: rng.standard_t(4, n),
        lambda: rng.normal(size=n) + 4 * (rng.random(n) < 0.4),
    ]
    return standardise(pick(rng, draws, [9, 5, 2, 2, 1, 1])())


def standardise(values: Floats) -> Floats:
    return (values - values.mean()) / (values.std() or 1)


def independent(rng: Generator, n: int) -> tuple[Floats, Floats]:
    return margin(rng, n, 0.17), rng.normal(size=n) if chance(rng, 0.5) else margin(rng, n, 0.06)


def dependent(rng: Generator, n: int, pattern: str, strength: float) -> tuple[Floats, Floats]:
    """`strength` is about the ratio of the pattern's spread to the noise's."""
    x, noise = margin(rng, n, 0.12), rng.normal(size=n)
    sign = pick(rng, [-1, 1])
    if pattern == "linear":
        return x, sign * strength * x + noise
    if pattern == "quadratic":
        return x, sign * strength * standardise((x - rng.uniform(-0.5, 0.5)) ** 2) + noise
    if pattern == "sine":
        return x, strength * 1.4 * np.sin(x * rng.uniform(1.5, 4) + rng.uniform(0, 6)) + noise
    if pattern == "funnel":
        return x, noise * np.exp(sign * min(0.7 * strength, 1) * np.clip(x, -2, 2))
    if pattern == "clusters":
        count = int(rng.integers(3, 6))
        angle = (rng.integers(count, size=n) / count + rng.random()) * 2 * np.pi
    else:
        angle = rng.uniform(0, 2 * np.pi, n)
    radius = 1 + 3 * strength
    return radius * np.cos(angle) + rng.normal(size=n), radius * np.sin(angle) + noise


def labelled_cloud(rng: Generator, n: int, content: str, kind: str) -> tuple[Floats, Floats]:
    """A `null` plot, a `clear` signal that a plain test finds at 0.0001, or a `borderline` one of about half power."""
    pattern = pick(rng, PATTERNS if kind == "scatter" else ("quadratic", "sine", "funnel"))
    while True:
        if content == "null":
            x, y = independent(rng, n) if kind == "scatter" else (margin(rng, n, 0.17), rng.normal(size=n))
        elif content == "borderline":
            x, y = dependent(rng, n, pick(rng, PATTERNS[kind == "residual" : 4]), rng.uniform(2, 4) / np.sqrt(n))
        else:
            x, y = dependent(rng, n, pattern, log_uniform(rng, 0.5, 4))
        if kind == "residual":
            y = y - np.polyval(np.polyfit(x, y, 1), x)
        if content != "clear" or plain_p_value(x, y) < 1e-4:
            return x, y
        n += 2


def plain_p_value(x: Floats, y: Floats) -> float:
    """The smallest of a rank correlation's, a trend in spread's and a binned chi-square's."""
    bins = [stats.rankdata(values, "min") * 4 // (len(x) + 1) for values in (x, y)]
    table = stats.chi2_contingency(stats.contingency.crosstab(*bins).count)
    return min(table.pvalue, *(stats.spearmanr(x, values).pvalue for values in (y, np.abs(y - np.median(y)))))


def strokes(rng: Generator, n: int) -> tuple[Floats, Floats]:
    """Points along a few arcs and lines, as in the Datasaurus."""
    curves = rng.normal(size=(int(rng.integers(1, 7)), 3, 2)) * np.array([1, 1.5, rng.random()])[:, None]
    step = rng.uniform(-1, 1, (n, 1)) if chance(rng, 0.6) else np.linspace(-1, 1, n)[:, None]
    start, slope, bend = curves[rng.integers(len(curves), size=n)].transpose(1, 0, 2)
    points = start + slope * step + bend * step**2 + rng.normal(size=(n, 2)) * log_uniform(rng, 0.005, 0.1)
    return points[:, 0], points[:, 1]


def any_cloud(rng: Generator, n: int) -> tuple[Floats, Floats]:
    form = pick(rng, ["null", "pattern", "strokes", "rows", "index", "rounded", "skewed"], [33, 38, 6, 8, 3, 6, 6])
    if form == "null":
        return independent(rng, n)
    if form == "strokes":
        return strokes(rng, n)
    x, y = dependent(rng, n, pick(rng, PATTERNS, [4, 2, 2, 2, 2, 1]), log_uniform(rng, 0.3, 15))
    if form == "index":
        return np.arange(n, dtype=float), y
    if form == "rows":
        # A 0/1 outcome or a rating, with or without jitter.
        y = standardise(y) * pick(rng, [0, 1]) + rng.normal(size=n)
        levels = np.digitize(y, np.sort(rng.normal(size=pick(rng, [1, 2, 4], [4, 1, 1])) * 0.7))
        return x, levels + pick(rng, [0, 0.1], [4, 1]) * rng.uniform(-1, 1, n)
    if form == "rounded":
        steps = log_uniform(rng, 1.5, 10)
        return np.round(standardise(x) * steps), np.round(standardise(y) * steps)
    if form == "skewed":
        return np.exp(standardise(x).clip(max=5) * rng.uniform(0.3, 1.3)), np.exp(standardise(y).clip(max=5))
    return (y, x) if chance(rng, 0.1) else (x, y)
