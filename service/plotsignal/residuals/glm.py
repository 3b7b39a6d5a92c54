"""Puts the residuals of a generalised linear model on the scale of its response.

Deviance and Pearson residuals lie in stripes whatever the model's worth, and the fitted values beside them are often on
the link's scale. But each pair gives back its response, and that can be judged like any other.
"""

from dataclasses import replace

import numpy as np

from plotsignal.options import Options
from plotsignal.plot import X_ROLES, Plot
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.recognition import recognise

NO_OPTIONS = Options()


def on_response_scale(plot: Plot, options: Options = NO_OPTIONS) -> Plot:
    """The response less its predicted mean, in the plot and in any reference; or the plot itself if it has that."""
    if plot.fitted is None or plot.source == "image" or not len(plot.y):
        return plot
    hinted, fit = recognise(plot, options)
    scaled = as_response(hinted, fit) if fit else hinted
    if fit and is_as_sent(plot, fit):
        scaled = plot if scaled.weights is plot.weights else replace(plot, weights=scaled.weights, trials=None)
    reference = plot.reference and on_response_scale(plot.reference, options)
    return scaled if reference is plot.reference else replace(scaled, reference=reference)


def is_as_sent(plot: Plot, fit: Fit) -> bool:
    """Whether the plot held the means and the response less them already."""
    assert plot.fitted is not None
    residuals = fit.responses - fit.means
    return np.allclose(fit.means, plot.fitted, 0, 1e-12) and np.allclose(
        residuals, plot.y, 0, 0.02 * np.abs(residuals).max()
    )


def as_response(plot: Plot, fit: Fit) -> Plot:
    """For one trial or one unit of exposure, with the trials or exposures as weights."""
    weights = None if (fit.weights == 1).all() else fit.weights
    if fit.family == "gaussian" and fit.means is plot.fitted and weights is None:
        return plot
    x, names = plot.x, plot.columns
    if plot.is_against_fitted:
        x = fit.means
        if not np.allclose(x, plot.x, 0, 1e-12):
            names = names | {role: "predicted mean" for role in X_ROLES if role in names}
    return replace(
        plot, x=x, y=fit.responses - fit.means, fitted=fit.means, weights=weights, trials=None, columns=names
    )
