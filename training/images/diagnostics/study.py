"""A simulated data set, the model to fit to it, and the figure to draw of the fit."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import stats
from scipy.special import expit

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.clouds import margin, standardise
from training.images.scene import pick

#: Faults that a plot of residuals shows, and faults that a Q-Q plot shows.
SHAPE_FAULTS, ERROR_FAULTS = ("curve", "fan"), ("skew", "tails")
#: A fault is clear if its classical test, on the data, has a p-value under this.
CLEAR = 1e-6


@dataclass(frozen=True)
class Study:
    figure: str
    #: `gaussian`, `binomial` or `poisson`.
    family: str
    #: `none`, or one of the faults.
    fault: str
    #: A column for each predictor.
    x: Floats
    y: Floats
    width: int
    height: int
    dpi: int
    #: Picks among the library's own themes and habits.
    seed: int


def random_study(rng: Generator, figure: str, family: str, fault: str, sides: tuple[float, float]) -> Study:
    """`sides` is the figure's usual size in inches."""
    dpi = pick(rng, [72, 96, 100, 120, 144, 192], [2, 5, 3, 1, 1, 1.5])
    width, height = (np.multiply(sides, rng.uniform(0.85, 1.3, 2)) * dpi).astype(int).tolist()
    n = int(log_uniform(rng, 30, 1000))
    while True:
        x = np.column_stack([margin(rng, n, 0.2 * bool(index)) for index in range(pick(rng, [1, 2, 3, 4]))])
        signal = standardise(x @ rng.normal(size=x.shape[1]))
        y = response(rng, signal, family, fault)
        if fault == "none" or classical_p_value(x, y, fault) < CLEAR:
            return Study(figure, family, fault, x, y, width, height, dpi, int(rng.integers(2**31)))
        n += 5


def response(rng: Generator, signal: Floats, family: str, fault: str) -> Floats:
    n = len(signal)
    if family == "binomial":
        return np.asarray(rng.binomial(1, expit(rng.uniform(-1, 1) + rng.uniform(0.5, 1.5) * signal)), float)
    if family == "poisson":
        return np.asarray(rng.poisson(np.exp(rng.uniform(-0.3, 2.5) + rng.uniform(0.2, 0.5) * signal)), float)
    errors = {
        "none": lambda: rng.normal(size=n),
        "curve": lambda: rng.normal(size=n) + pick(rng, [-1, 1]) * rng.uniform(0.6, 2) * standardise(signal**2),
        "fan": lambda: rng.normal(size=n) * np.exp(rng.uniform(0.45, 0.8) * signal.clip(-2, 2)),
        "skew": lambda: pick(rng, [-1, 1]) * standardise(rng.gamma(rng.uniform(0.7, 2.5), size=n)),
        "tails": lambda: rng.standard_t(rng.uniform(1.8, 3), n) * 0.7,
    }[fault]()
    return (signal * log_uniform(rng, 1.2, 6) + errors + chance(rng, 0.7) * rng.uniform(5, 30)) * log_uniform(
        rng, 0.1, 99
    )


def classical_p_value(x: Floats, y: Floats, fault: str) -> float:
    design = np.column_stack([np.ones(len(y)), x])
    fitted = design @ np.linalg.lstsq(design, y)[0]
    residuals = y - fitted
    if fault == "curve":
        square = fitted**2 - design @ np.linalg.lstsq(design, fitted**2)[0]
        return stats.pearsonr(square, residuals).pvalue
    if fault == "fan":
        return stats.spearmanr(fitted, np.abs(residuals)).pvalue
    return stats.shapiro(residuals).pvalue
