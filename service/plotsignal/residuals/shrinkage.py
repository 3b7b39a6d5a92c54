"""Mixed models, ridge and smoothers shrink their predictions, so residuals rise with them about a mean of zero."""

from dataclasses import replace

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.residuals.equations import standardised_sums
from plotsignal.stats.least_squares import FITTED_T
from plotsignal.stats.scaling import rescaled, standardised

#: In standard errors. Held-out residuals have a mean this near zero once in 600 times.
EXACTLY_ZERO = 0.002
#: From this many standard errors the trend would have shown, so the answer mentions it.
CLEAR_Z = 2.0


def unshrunk(plot: Plot, is_binary: bool, is_own: bool) -> tuple[Plot, bool] | None:
    """The plot with its predictions stretched until the trend is gone, and whether that was clear; or None.

    `is_own` residuals are known to be of the fit's own rows, so their mean need not show it. Along another column than
    the predictions, a trend is a term that the model lacks.
    """
    fitted, weights = plot.x, np.ones(len(plot.y)) if plot.weights is None else plot.weights / plot.weights.mean()
    if plot.fitted is None or ("x" in plot.columns and not plot.is_against_fitted) or plot.x_type != "number":
        return None
    level, slope = standardised_sums(weights * plot.y, fitted)
    if slope <= FITTED_T or abs(level) > (1.0 if is_own else FITTED_T):
        return None
    if abs(level) > EXACTLY_ZERO and not is_own:
        # Rounding to a step adds an error of step/√12 to each residual, and three of its standard errors are allowed.
        steps = np.diff(rescaled(plot.y)[plot.y_order])
        if abs(level) > EXACTLY_ZERO + 0.9 * steps[steps > 1e-12].min(initial=1) / rescaled(plot.y).std():
            return None
    if is_binary and plot.fitted.min() > 0 and plot.fitted.max() < 1:
        trend = logistic_fit(plot.fitted, plot.fitted + plot.y, weights) - plot.fitted
    else:
        across = standardised(rescaled(fitted))
        across -= np.average(across, weights=weights)
        trend = across * ((weights * across / (weights @ across**2)) @ plot.y)
    return replace(plot, y=plot.y - trend, fitted=plot.fitted + trend), slope > CLEAR_Z


def logistic_fit(chances: Floats, responses: Floats, weights: Floats) -> Floats:
    """The chances of a logistic regression on the logit of these, by Newton's method."""
    design, coefficients = np.array([np.ones(len(chances)), special.logit(chances)]), np.array([0.0, 1.0])
    for _ in range(8):
        information = design * weights * chances * (1 - chances) @ design.T + 1e-6 * np.eye(2)
        coefficients += np.linalg.solve(information, design @ (weights * (responses - chances)))
        chances = special.expit(coefficients @ design)
    return chances
