"""The 14 shapes of Loy (2019): `standard` with the benchmark's parameters, `varied` as real data shows them."""

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from training.draws import log_uniform

INDEPENDENT = ("uniform", "spherical", "stripe", "sparse")
DEPENDENT = (
    "binormal_up",
    "binormal_down",
    "funnel_up",
    "funnel_down",
    "exponential_growth",
    "exponential_decay",
    "logarithmic",
    "quadratic",
    "clustered",
    "doughnut",
)
LABELS = INDEPENDENT + DEPENDENT

Points = tuple[Floats, Floats]


def standard(label: str, n: int, rng: Generator) -> Plot:
    while not is_usable(points := standard_points(label, n, rng)):
        pass
    return Plot(*points)


def varied(label: str, n: int, rng: Generator) -> Plot:
    """With wider parameters and other margins, and at times rounded or with stray points."""
    while True:
        x, y = (blemished(axis, rng) for axis in varied_points(label, n, rng))
        if is_usable((x, y)):
            return Plot(x, y)


def shuffled(plot: Plot, rng: Generator) -> Plot:
    return Plot(plot.x, rng.permutation(plot.y))


def is_usable(points: Points) -> bool:
    return all(axis.min() < axis.max() for axis in points)


def standard_points(label: str, n: int, rng: Generator) -> Points:
    sign = -1 if label.endswith(("down", "decay")) else 1
    x, noise = rng.random(n), rng.uniform(0.02, 0.08)
    match label.split("_")[0]:
        case "uniform":
            return x, rng.random(n)
        case "spherical":
            return binormal(0, n, rng)
        case "stripe":
            return np.floor(5 * x), rng.random(n)
        case "sparse":
            return np.floor(3 * x), np.floor(3 * rng.random(n))
        case "binormal":
            return binormal(0.6 * sign, n, rng)
        case "funnel":
            (u, v), spread = binormal(0.6 * sign, n, rng), rng.uniform(0.5, 1)
            return np.exp(spread * u), np.exp(spread * v)
        case "exponential":
            return x, noisy(np.exp(sign * rng.uniform(3, 6) * x), noise, rng)
        case "logarithmic":
            return x, noisy(np.log(0.01 + 0.99 * x), noise, rng)
        case "quadratic":
            return x, noisy(rng.choice([-1, 1]) * (x - 0.5) ** 2, noise, rng)
        case "clustered":
            corners = np.exp(2j * np.pi * (rng.random() + rng.integers(3, size=n) / 3)) / np.sqrt(3)
            return blurred(corners, rng.uniform(0.06, 0.15), rng)
        case _:
            return doughnut(0.3, 0.7, 0.5, n, rng)


def varied_points(label: str, n: int, rng: Generator) -> Points:
    sign = -1 if label.endswith(("down", "decay")) else 1
    x = rng.beta(rng.uniform(0.9, 3.5), rng.uniform(0.9, 3.5), n) if rng.random() < 0.6 else rng.random(n)
    x, noise = (x - x.min()) / np.ptp(x), log_uniform(rng, 0.004, 0.15) * (rng.random() > 0.05)
    match label.split("_")[0]:
        case "uniform" if rng.random() < 0.1:
            columns = max(round(n**0.5), min(n // 2, 12))
            return np.arange(n) % columns * 1.0, np.arange(n) // columns * 1.0
        case "uniform":
            x = np.arange(n, dtype=np.float64) if rng.random() < 0.3 else rng.random(n)
            return x, rng.beta(rng.uniform(0.8, 1.3), rng.uniform(0.8, 1.3), n)
        case "spherical":
            # The nearest class for any cloud without a trend, however skewed or long-tailed its margins.
            u, v = binormal(rng.uniform(-0.1, 0.1), n, rng)
            return either_way(x if rng.random() < 0.25 else bent(u, 1, rng), bent(v, 1, rng), rng)
        case "stripe":
            level = levels(10, n, rng)
            spread = rng.random(n) if rng.random() < 0.3 else bent(rng.normal(size=n), 0.8, rng) / 3
            return either_way(level, spread + level * rng.normal(0, 0.15) * rng.integers(2), rng)
        case "sparse":
            level = levels(6, n, rng)
            return level, np.where(rng.random(n) < rng.random() * rng.integers(2), level, levels(6, n, rng))
        case "binormal":
            r = rng.uniform(0.4, 1) if rng.random() < 0.8 else 1 - log_uniform(rng, 1e-6, 0.05)
            u = (x - x.mean()) / x.std() if rng.random() < 0.4 else bent(rng.normal(size=n), 0.15, rng)
            return u, sign * r * u + np.sqrt(1 - r * r) * bent(rng.normal(size=n), 0.15, rng)
        case "funnel" if rng.random() < 0.3:
            fan = x * (1 + rng.uniform(0.2, 0.6) * rng.normal(size=n))
            return sign * x, fan
        case "funnel":
            u, v = binormal(sign * rng.uniform(0.4, 0.9 if sign > 0 else 0.75), n, rng)
            return np.exp(rng.uniform(0.45, 1.4) * u), np.exp(rng.uniform(0.45, 1.4) * v)
        case "exponential":
            curve = np.exp(sign * log_uniform(rng, 2, 12) * x)
            return x, noisy(curve, noise, rng) if rng.random() < 0.6 else curve * rng.lognormal(0, 2 * noise, n)
        case "logarithmic":
            curve = np.log(x + log_uniform(rng, 0.002, 0.15)) if rng.random() < 0.7 else -np.exp(-rng.uniform(2, 8) * x)
            return x, noisy(curve, noise, rng)
        case "quadratic":
            curve = rng.choice([-1, 1]) * np.abs(x - rng.uniform(0.33, 0.67)) ** rng.uniform(1.2, 3)
            return x, noisy(curve, 1.5 * noise, rng)
        case "clustered":
            count = rng.integers(2, 7)
            centres = np.cumsum(rng.uniform(1, 2, count) * np.exp(2j * np.pi * rng.random(count)))
            member = rng.choice(count, n, p=rng.dirichlet(np.full(count, 6)))
            return blurred(centres[member], (rng.uniform(0.04, 0.22) * rng.uniform(0.6, 1.3, count))[member], rng)
        case _:
            hole = rng.uniform(0.5, 1)
            u, v = doughnut(hole * rng.uniform(0.1, 0.6), hole, max(rng.uniform(-0.4, 0.6), 0), n, rng)
            return blurred(u + 1j * v, rng.uniform(0, 0.06), rng)


def binormal(r: float, n: int, rng: Generator) -> Points:
    u, v = rng.normal(size=(2, n))
    return u, r * u + np.sqrt(1 - r * r) * v


def doughnut(disc: float, hole: float, disc_share: float, n: int, rng: Generator) -> Points:
    squared_radii = np.where(np.arange(n) < disc_share * n, rng.uniform(0, disc**2, n), rng.uniform(hole**2, 1, n))
    points = rng.permutation(np.sqrt(squared_radii)) * np.exp(2j * np.pi * rng.random(n))
    return points.real.copy(), points.imag.copy()


def noisy(curve: Floats, share_of_range: float, rng: Generator) -> Floats:
    return curve + rng.normal(0, share_of_range * np.ptp(curve), len(curve))


def blurred(points: np.ndarray, spread: float | Floats, rng: Generator) -> Points:
    return rng.normal(points.real, spread), rng.normal(points.imag, spread)


def bent(normal: Floats, most: float, rng: Generator) -> Floats:
    """Left as it is, or skewed, or given long tails."""
    strength = rng.uniform(0.01, most)
    match rng.integers(3):
        case 0:
            strength *= rng.choice([-1, 1, 1])
            return np.expm1(strength * normal) / strength
        case 1:
            return np.sinh(strength * normal) / strength
    return normal


def levels(most: int, n: int, rng: Generator) -> Floats:
    count = rng.integers(2, most + 1)
    return rng.choice(count, n, p=rng.dirichlet(np.full(count, 3))) * 1.0


def either_way(x: Floats, y: Floats, rng: Generator) -> Points:
    return (x, y) if rng.random() < 0.5 else (y, x)


def blemished(values: Floats, rng: Generator) -> Floats:
    span = np.ptp(values)
    if span > 0 and rng.random() < 0.15:
        step = values.std() / log_uniform(rng, 4, 20)
        values = np.round(values / step) * step
    if rng.random() < 0.1:
        values = values.copy()
        strays = rng.integers(len(values), size=rng.integers(1, 2 + len(values) // 100))
        values[strays] += span * log_uniform(rng, 0.1, 30) * rng.normal(size=len(strays))
    return values
