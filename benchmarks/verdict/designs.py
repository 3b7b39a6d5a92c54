"""The simulation designs behind the published figures. No model is trained on these formulas."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats

Points = tuple[Floats, Floats]
Design = Callable[[Generator, int, float], Points]


def noisy_curve(curve: Callable[[Floats], Floats], scale: float, mirrored: bool = False) -> Design:
    def draw(rng: Generator, n: int, noise: float) -> Points:
        x = rng.random(n)
        side = rng.choice([-1, 1], n) if mirrored else 1
        return x, side * curve(x) + scale * noise * rng.standard_normal(n)

    return draw


def noisy_path(path: Callable[[Generator, int], Points], scale: float) -> Design:
    def draw(rng: Generator, n: int, noise: float) -> Points:
        x, y = path(rng, n)
        return x + scale * noise * rng.standard_normal(n), y + scale * noise * rng.standard_normal(n)

    return draw


NOISE_LEVELS = (0.3, 0.9, 1.5, 2.1, 2.7)

#: Simon and Tibshirani (2011).
SIMON_TIBSHIRANI: dict[str, Design] = {
    "line": noisy_curve(lambda x: x, 1),
    "parabola": noisy_curve(lambda x: 4 * (x - 0.5) ** 2, 1),
    "cubic": noisy_curve(lambda x: 80 * (x - 1 / 3) ** 3 - 12 * (x - 1 / 3), 10),
    "slow sine": noisy_curve(lambda x: np.sin(4 * np.pi * x), 2),
    "fast sine": noisy_curve(lambda x: np.sin(16 * np.pi * x), 1),
    "fourth root": noisy_curve(lambda x: x**0.25, 1),
    "circle": noisy_curve(lambda x: np.sqrt(1 - (2 * x - 1) ** 2), 0.25, mirrored=True),
    "step": noisy_curve(lambda x: np.where(x > 0.5, 1.0, 0.0), 5),
}


def spiral(rng: Generator, n: int) -> Points:
    turn = rng.random(n)
    return turn * np.cos(4 * np.pi * turn), turn * np.sin(4 * np.pi * turn)


def diamond(rng: Generator, n: int) -> Points:
    a, b = rng.uniform(-1, 1, (2, n))
    return a + b, a - b


def figure_eight(rng: Generator, n: int) -> Points:
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.sin(angle), np.sin(angle) * np.cos(angle) * 2


def common_scale(rng: Generator, n: int) -> Points:
    """Uncorrelated, but extreme together."""
    x, y = rng.standard_normal((2, n)) / np.sqrt(rng.chisquare(3, n) / 3)
    return x, y


def heart(rng: Generator, n: int) -> Points:
    angle = rng.uniform(0, 2 * np.pi, n)
    return np.sin(angle) ** 3, 0.8 * np.cos(angle) - 0.3 * np.cos(2 * angle) - 0.15 * np.cos(3 * angle)


def triangle(rng: Generator, n: int) -> Points:
    x, y, _ = rng.dirichlet(np.ones(3), n).T
    return x, y


def shared_lows(rng: Generator, n: int) -> Points:
    """Clayton's copula: low values come together."""
    x, y = (1 + rng.exponential(size=(2, n)) / rng.gamma(1.25, size=n)) ** -1.25
    return x, y


#: Families that no simulator in `training/` draws. Only the last two are monotone.
UNSEEN: dict[str, Design] = {
    "spiral": noisy_path(spiral, 0.08),
    "diamond": noisy_path(diamond, 0.25),
    "figure eight": noisy_path(figure_eight, 0.13),
    "common scale": noisy_path(common_scale, 0.6),
    "heart": noisy_path(heart, 0.16),
    "sawtooth": noisy_curve(lambda x: 3 * x % 1, 0.7),
    "chirp": noisy_curve(lambda x: np.sin(10 * np.pi * x**2), 1.5),
    "triangle": noisy_path(triangle, 0.18),
    "shared lows": noisy_path(shared_lows, 0.2),
}


def linear_design(rng: Generator, signal: bool = True) -> Points:
    """Zhang and Cook (2018)."""
    x = rng.standard_normal(rng.integers(50, 501))
    slope = rng.uniform(0.1, 10) * rng.choice([-1, 1]) * signal
    return x, slope * x + rng.uniform(1, 12) * rng.standard_normal(len(x))


QQ_ALTERNATIVES: dict[str, Callable[[Generator, int], Floats]] = {
    "t(5)": lambda rng, n: rng.standard_t(5, n),
    "Laplace": lambda rng, n: rng.laplace(size=n),
    "uniform": lambda rng, n: rng.random(n),
    "gamma(4)": lambda rng, n: rng.gamma(4, size=n),
    "lognormal(0.4)": lambda rng, n: rng.lognormal(0, 0.4, n),
    "5% three times as spread": lambda rng, n: rng.standard_normal(n) * np.where(rng.random(n) < 0.05, 3, 1),
    "two normals": lambda rng, n: rng.standard_normal(n) + 2.5 * (rng.random(n) < 0.5),
}
