"""Simulated model fits, and the panels that diagnostic plots draw of them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr, ndtri, xlogy

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.clouds import any_cloud, margin, standardise
from training.images.looks import phrase
from training.images.scene import pick

FITTED = ("Fitted values", "Fitted", "Predicted values", "Predicted Value", "fitted(model)", ".fitted", "Fitted Value")
RESIDUALS = ("Residuals", "Residual", "Standardized residuals", "resid(fit)", ".resid", "Pearson Residuals", "RStudent")
THEORETICAL = ("Theoretical Quantiles", "theoretical", "Quantile", "norm quantiles", "Expected", "Inverse Normal")
SAMPLE = ("Sample Quantiles", "Standardized residuals", "sample", "Ordered Values", "Residual", "Observed")
ACTUAL = ("Actual", "Observed", "True values", "y", "Measured", "Actual values")
#: For each look: the panel's titles, the titles of x and of y, and how often each extra of `scatter.py` is drawn.
HABITS: dict[str, tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...], dict[str, float]]] = {
    "residual": (
        ("Residuals vs Fitted", "Residual Plot", "Linearity", "Versus Fits", "Residuals vs. Predicted Values"),
        (*FITTED, "Index", "x"),
        RESIDUALS,
        {"level": 0.85, "fit": 0.5, "band": 0.15, "limits": 0.12, "point_labels": 0.4, "stems": 0.03, "note": 0.08},
    ),
    "qq": (
        ("Normal Q-Q", "Q-Q Residuals", "Normal Q-Q Plot", "Probability Plot", "QQ plot residuals", "Q-Q Plot"),
        THEORETICAL,
        SAMPLE,
        {"diagonal": 0.9, "envelope": 0.25, "point_labels": 0.35, "note": 0.1, "paragraphs": 0.12},
    ),
    "scale_location": (
        ("Scale-Location", "Homogeneity of Variance", "Location-Scale Plot", "Spread-Level Plot"),
        FITTED,
        ("√|Standardized residuals|", "sqrt(abs(resid))", "√|Std. residuals|"),
        {"fit": 0.9, "band": 0.25, "point_labels": 0.5},
    ),
    "leverage": (
        ("Residuals vs Leverage", "Influential Observations", "Influence Plot", "Residual-Leverage Plot"),
        ("Leverage", "Hat-Values", "H Leverage", ".hat"),
        RESIDUALS[2:],
        {"level": 0.7, "fit": 0.65, "cook": 0.65, "limits": 0.2, "point_labels": 0.7, "note": 0.4},
    ),
    "actual_vs_predicted": (
        ("Actual vs Predicted", "Prediction Error", "Observed vs. fitted", "Response vs Predicted", "Parity plot"),
        FITTED,
        ACTUAL,
        {"diagonal": 0.9, "fit": 0.25, "note": 0.3, "point_labels": 0.05},
    ),
}


@dataclass(frozen=True)
class Fit:
    actual: Floats
    predicted: Floats
    #: What residuals are drawn against: the predictions, or the linear predictor.
    fitted: Floats
    residuals: Floats
    leverage: Floats
    #: Whether the response takes few values, which puts the residuals in stripes.
    is_discrete: bool


@dataclass(frozen=True)
class View:
    """What one panel of markers shows."""

    look: str
    x: Floats
    y: Floats
    #: Of the panel, of x and of y.
    titles: tuple[str, str, str]
    #: None leaves the choice to the figure's series.
    extras: frozenset[str] | None = None


def random_fit(rng: Generator, n: int) -> Fit:
    """Least squares, sound or faulty; or a model of a 0/1, count or rated response."""
    design = np.column_stack([np.ones(n), *(margin(rng, n, 0.15) for _ in range(pick(rng, [1, 2, 3, 5])))])
    basis = np.linalg.qr(design)[0]
    leverage = (basis**2).sum(axis=1).clip(max=0.95)
    signal = standardise(design @ rng.normal(size=design.shape[1]))
    family = pick(rng, ["normal", "binomial", "poisson", "rating"], [68, 14, 13, 5])
    if family in ("binomial", "poisson"):
        return glm_fit(rng, signal.clip(-4, 4), leverage, family)
    errors = rng.normal(size=n) if chance(rng, 0.65) else margin(rng, n, 0)
    errors = errors * np.exp(chance(rng, 0.25) * rng.uniform(-0.4, 0.7) * signal.clip(-2.5, 2.5))
    errors += chance(rng, 0.25) * rng.normal() * standardise(signal**2)
    errors[: pick(rng, [0, 1, 3], [8, 1, 1])] *= 5
    actual = signal * log_uniform(rng, 0.5, 8) + errors
    if family == "rating":
        actual = np.round(standardise(signal + errors) * rng.uniform(0.7, 1.8)).clip(-3, 3)
    predicted = basis @ (basis.T @ actual)
    return Fit(actual, predicted, predicted, actual - predicted, leverage, family == "rating")


def glm_fit(rng: Generator, signal: Floats, leverage: Floats, family: str) -> Fit:
    if family == "binomial":
        linear = rng.normal() + signal * rng.uniform(0.4, 2)
        mean = expit(linear)
        actual, variance = rng.binomial(1, mean), mean * (1 - mean)
        deviance = -2 * np.log(np.where(actual, mean, 1 - mean))
    else:
        linear = rng.uniform(-0.8, 1.6) + signal * rng.uniform(0.2, 0.7)
        mean = variance = np.exp(linear)
        actual = rng.poisson(mean)
        deviance = 2 * (xlogy(actual, actual / mean) - actual + mean).clip(0)
    raw = actual - mean
    residuals = pick(rng, [raw / np.sqrt(variance), np.sign(raw) * np.sqrt(deviance), raw], [3, 3, 1])
    return Fit(actual * 1.0, mean, pick(rng, [linear, mean], [2, 1]), residuals, leverage, True)


def quantile_plot(rng: Generator, sample: Floats) -> tuple[Floats, Floats, bool]:
    """Normal, uniform or half-normal, either way round. The flag says whether the line was taken out."""
    offset, n = pick(rng, [0.5, 0.375, 0]), len(sample)
    shares = (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)
    ordered = np.sort(standardise(sample))
    form = pick(rng, ["normal", "turned", "uniform", "half", "detrended"], [60, 9, 15, 7, 9])
    x, y = {
        "normal": (ndtri(shares), ordered),
        "turned": (ordered, ndtri(shares)),
        "uniform": (shares, ndtr(ordered)),
        "half": (ndtri(0.5 + shares / 2), np.sort(np.abs(ordered))),
        "detrended": (ndtri(shares), ordered - ndtri(shares)),
    }[form]
    return x, y, form == "detrended"


def view_of(rng: Generator, fit: Fit, look: str) -> View:
    titles, x_titles, y_titles, habits = HABITS[look]
    title, x_title, y_title = (pick(rng, words) for words in (titles, x_titles, y_titles))
    extras = {name for name, share in habits.items() if chance(rng, share)}
    scaled = fit.residuals / np.sqrt(1 - fit.leverage)
    if look == "qq":
        x, y, is_detrended = quantile_plot(rng, scaled)
        extras = extras - {"diagonal", "envelope"} | {"level", "band"} if is_detrended else extras
    elif look == "scale_location":
        x, y = fit.fitted, np.sqrt(np.abs(scaled))
    elif look == "leverage":
        x, y = fit.leverage + 1e-9 * rng.random(len(scaled)), scaled
    elif look == "actual_vs_predicted":
        x, y = fit.predicted, fit.actual
        if chance(rng, 0.5):
            x, y, x_title, y_title = y, x, y_title, x_title
    elif x_title == "Index":
        x, y = np.arange(len(scaled), dtype=float), fit.residuals
    else:
        x, y, look = fit.fitted, fit.residuals, "stripes" if fit.is_discrete else look
        if not fit.is_discrete and chance(rng, 0.1):
            # Quantile residuals against the ranks of the predictions.
            x, y, extras = x.argsort().argsort().astype(float), ndtr(standardise(y)), {"limits", "level", "fit"}
    if chance(rng, 0.15):
        title, x_title, y_title = (phrase(rng, 3) for _ in range(3))
    return View(look, x, y, (title, x_title, y_title), frozenset(extras))


def scatter_view(rng: Generator, n: int) -> View:
    return View("scatter", *any_cloud(rng, n), (phrase(rng, 4), phrase(rng, 3), phrase(rng, 3)))


def any_view(rng: Generator, n: int) -> View:
    look = pick(rng, ["scatter", *HABITS], [50, 20, 14, 4, 5, 7])
    return scatter_view(rng, n) if look == "scatter" else view_of(rng, random_fit(rng, n), look)
