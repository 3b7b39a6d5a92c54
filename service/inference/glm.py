"""The residuals of logistic and Poisson models, as R's broom and statsmodels hand them out.

Deviance and Pearson residuals lie in stripes whatever the model's worth, and the fitted values beside them are often on
the link's scale. But each pair gives back its response exactly, and that can be judged like any other.
"""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from service.arrays import Floats, kernel
from service.plot import Plot

RESPONSE, PEARSON, DEVIANCE = range(3)
#: Whether the response is 0/1, whether the fitted values are on the link's scale, and the type of the residuals.
READINGS = np.array([row for row in product((1, 0), (0, 1), range(3)) if row[1:] != (0, RESPONSE)])
#: Counts with a larger median form no stripes.
LARGEST_MEDIAN = 20
SAMPLED_ROWS = 32


def on_response_scale(plot: Plot) -> Plot:
    """The response less its predicted mean, if these are such residuals; otherwise the plot itself."""
    if plot.fitted is None or plot.source == "image" or "y_true" in plot.columns:
        return plot
    means, responses = recover(plot.fitted, plot.y, READINGS)
    if not len(means):
        return plot
    reference = plot.reference and on_response_scale(plot.reference)
    x = means if plot.x is plot.fitted else plot.x
    return replace(plot, x=x, y=responses - means, fitted=means, reference=reference)


@kernel
def recover(fitted: Floats, residuals: Floats, readings: np.ndarray) -> tuple[Floats, Floats]:
    """The means and responses of the first reading that fits every row, or nothing."""
    for binary, linked, form in readings:
        for step in (len(fitted) // SAMPLED_ROWS + 1, 1):
            means, responses = read(fitted[::step], residuals[::step], binary, linked, form)
            if not len(means):
                break
        else:
            return means, responses
    return np.empty(0), np.empty(0)


@kernel
def read(fitted: Floats, residuals: Floats, binary: int, linked: int, form: int) -> tuple[Floats, Floats]:
    means, responses = np.empty(len(fitted)), np.empty(len(fitted))
    # Room for values that were saved to a few decimals.
    slack, large = 0.0, 0
    for value in residuals:
        slack = max(slack, 0.006 * min(abs(value), 1.0))
    for row in range(len(fitted)):
        mean, wanted = fitted[row], residuals[row]
        if linked:
            mean = 1 / (1 + math.exp(-mean)) if binary else math.exp(mean)
        low, high = 0, 1 if binary else 2**20
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if residual(middle, mean, binary, form) < wanted else (low, middle)
        below, above = abs(residual(low, mean, binary, form) - wanted), abs(residual(high, mean, binary, form) - wanted)
        if not (0 < mean < (1 if binary else 2**20) and min(below, above) <= slack + 0.01 * abs(wanted)):
            return means[:0], responses[:0]
        means[row], responses[row] = mean, low if below <= above else high
        large += responses[row] > LARGEST_MEDIAN
    return (means, responses) if 2 * large <= len(fitted) else (means[:0], responses[:0])


@kernel
def residual(response: int, mean: float, binary: int, form: int) -> float:
    gap = response - mean
    if form == RESPONSE:
        return gap
    if form == PEARSON:
        return gap / math.sqrt(mean * (1 - mean) if binary else mean)
    if binary:
        return math.copysign(math.sqrt(-2 * math.log1p(-abs(gap))), gap)
    return math.copysign(math.sqrt(2 * max(response * math.log(max(response, 1) / mean) - gap, 0.0)), gap)
