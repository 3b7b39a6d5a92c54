"""Differences below the data's own precision are ties.

Subtraction and fitting leave noise in the last bits, which follows the size of the numbers. Ranks would magnify it into
a pattern.
"""

from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.plot import Plot

#: Values are tied if they differ by less than this share of both their size and their column's spread.
NEGLIGIBLE = 1e-9
#: A few roundings of a number that was written to 15 digits, or stored as a 32-bit float.
DOUBLE_NOISE, SINGLE_NOISE = 1.5e-14, 2.5e-7
SAMPLED_ROWS = 64


def with_ties(plot: Plot, noise: float = 0.0) -> Plot:
    """`noise` is that of the residuals and predictions."""
    is_prediction = noise > 0 and plot.is_against_fitted
    x = tied(plot.x_ascending, plot.x_order, noise * is_prediction, False) if plot.x_type == "number" else plot.x[:0]
    y = tied(plot.y_ascending, plot.y_order, noise, plot.kind == "residual")
    # Values that differ in nothing but their last bits are all that there is to judge.
    y = y[:0] if len(y) and y[plot.y_order[0]] == y[plot.y_order[-1]] else y
    x = x[:0] if len(x) and not is_prediction and x[plot.x_order[0]] == x[plot.x_order[-1]] else x
    if not len(x) and not len(y):
        return plot
    x, y = x if len(x) else plot.x, y if len(y) else plot.y
    return replace(plot, x=x, y=y, fitted=x if is_prediction else plot.fitted, orders=(plot.x_order, plot.y_order))


@kernel
def noise_of(fitted: Floats, residuals: Floats, order: Ints) -> float:
    """The error that arithmetic may have left in residuals and predictions. `order` sorts the predictions or x."""
    rows = order[:: len(order) // SAMPLED_ROWS + 1]
    sizes, is_single, is_whole = np.empty(len(rows)), True, True
    for k in range(len(rows)):
        prediction = fitted[rows[k]]
        sizes[k] = max(abs(prediction), abs(residuals[rows[k]]))
        is_single &= np.float32(prediction) == prediction
        # Numbers such as 3.25 are exact in 32 bits too, and lost nothing there.
        is_whole &= prediction * 16 == np.rint(prediction * 16)
    # A wild value does not set the scale.
    return np.sort(sizes)[len(sizes) * 7 // 8] * (SINGLE_NOISE if is_single and not is_whole else DOUBLE_NOISE)


@kernel
def tied(ascending: Floats, order: Ints, noise: float, may_cancel: bool) -> Floats:
    """The column, with each run that lies within the noise of its least member set to that; or nothing if none does.

    With `may_cancel` the values are differences, whose noise does not shrink with their size.
    """
    n = len(order)
    negligible = NEGLIGIBLE * ascending[n * 9 // 10] - NEGLIGIBLE * ascending[n // 10]
    merged, anchor = ascending[:0], ascending[0]
    for k in range(1, n):
        value = ascending[k]
        if value - anchor > max(negligible if may_cancel else min(negligible, NEGLIGIBLE * abs(value)), noise):
            anchor = value
        elif value != anchor:
            if not len(merged):
                merged = np.empty(n)
                for place in range(n):
                    merged[order[place]] = ascending[place]
            merged[order[k]] = anchor
    return merged
