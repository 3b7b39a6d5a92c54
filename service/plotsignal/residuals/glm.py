"""The residuals of logistic and count models, as R's broom and statsmodels hand them out.

Deviance and Pearson residuals lie in stripes whatever the model's worth, and the fitted values beside them are often on
the link's scale. But each pair gives back its response exactly, and that can be judged like any other.
"""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from plotsignal.arrays import Floats, kernel
from plotsignal.plot import Plot

BINARY, POISSON, NEGATIVE_BINOMIAL = range(3)
RESPONSE, PEARSON, DEVIANCE, WORKING = range(4)
#: The family, whether the fitted values are on the link's scale, and the type of the residuals.
READINGS = np.array(
    [
        *(row for row in product((BINARY, POISSON), (0, 1), (RESPONSE, PEARSON, DEVIANCE)) if row[1:] != (0, RESPONSE)),
        *product((BINARY,), (0, 1), (WORKING,)),
        *product((NEGATIVE_BINOMIAL,), (0, 1), (PEARSON, DEVIANCE)),
    ]
)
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
    x = means if plot.is_against_fitted else plot.x
    return replace(plot, x=x, y=responses - means, fitted=means, reference=reference)


@kernel
def recover(fitted: Floats, residuals: Floats, readings: np.ndarray) -> tuple[Floats, Floats]:
    """The means and responses of the first reading that fits every row, or nothing."""
    lowest = residuals.argmin()
    for family, linked, form in readings:
        excess = 0.0
        if family == NEGATIVE_BINOMIAL:
            excess = excess_of(math.exp(fitted[lowest]) if linked else fitted[lowest], residuals[lowest], form)
        for step in (len(fitted) // SAMPLED_ROWS + 1, 1):
            means, responses = read(fitted[::step], residuals[::step], family, linked, form, excess)
            if not len(means):
                break
        else:
            return means, responses
    return np.empty(0), np.empty(0)


@kernel
def excess_of(mean: float, lowest: float, form: int) -> float:
    """The k of a variance of m + km², taking the lowest residual to be that of a count of zero."""
    low, high = 1e-4, 100.0
    for _ in range(30):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if residual(0, mean, NEGATIVE_BINOMIAL, form, middle) < lowest else (low, middle)
    return low


@kernel
def read(
    fitted: Floats, residuals: Floats, family: int, linked: int, form: int, excess: float
) -> tuple[Floats, Floats]:
    means, responses = np.empty(len(fitted)), np.empty(len(fitted))
    # Room for values that were saved to a few decimals. With an excess to choose, too much would fit any data.
    room = 1e-4 if family == NEGATIVE_BINOMIAL else 0.01
    floor, most, large = 0.6 * min(np.abs(residuals).max(), 1.0), 1 if family == BINARY else 2**20, 0
    for row in range(len(fitted)):
        mean, wanted = fitted[row], residuals[row]
        if linked:
            mean = 1 / (1 + math.exp(-mean)) if family == BINARY else math.exp(mean)
        low, high = 0, most
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if residual(middle, mean, family, form, excess) < wanted else (low, middle)
        below = abs(residual(low, mean, family, form, excess) - wanted)
        above = abs(residual(high, mean, family, form, excess) - wanted)
        if not (0 < mean < most and min(below, above) <= room * (floor + abs(wanted))):
            return means[:0], responses[:0]
        means[row], responses[row] = mean, low if below <= above else high
        large += responses[row] > LARGEST_MEDIAN
    return (means, responses) if 2 * large <= len(fitted) else (means[:0], responses[:0])


@kernel
def residual(response: int, mean: float, family: int, form: int, excess: float) -> float:
    gap = response - mean
    variance = mean * (1 - mean) if family == BINARY else mean * (1 + excess * mean)
    if form != DEVIANCE:
        return gap if form == RESPONSE else gap / math.sqrt(variance) if form == PEARSON else gap / variance
    if family == BINARY:
        half = -math.log1p(-abs(gap))
    else:
        rest = (response + 1 / excess) * math.log1p(gap / (mean + 1 / excess)) if excess else gap
        half = response * math.log(max(response, 1) / mean) - rest
    return math.copysign(math.sqrt(2 * max(half, 0.0)), gap)
