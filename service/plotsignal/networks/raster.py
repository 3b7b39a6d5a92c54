"""The picture that the networks read: a plot of ranks, less what independence would draw."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel
from plotsignal.stats.scaling import pixel, position, quantile, spread_of

ROWS, COLUMNS = 32, 64


@kernel
def blot(canvas: Floats, across: float, up: float) -> None:
    """Spread one point over the four nearest pixels."""
    column, right = pixel(across, canvas.shape[1])
    row, above = pixel(up, canvas.shape[0])
    canvas[row, column] += (1 - above) * (1 - right)
    canvas[row, column + 1] += (1 - above) * right
    canvas[row + 1, column] += above * (1 - right)
    canvas[row + 1, column + 1] += above * right


@kernel
def draw_ranks(y_ranks: Ints) -> Singles:
    """The ink less the product of its margins, over √n: under independence its noise hardly depends on n."""
    n = len(y_ranks)
    canvas = np.zeros((ROWS, COLUMNS))
    for k in range(n):
        blot(canvas, position((k + 0.5) / n), position((y_ranks[k] + 0.5) / n))
    row_ink, column_ink = np.zeros(ROWS), np.zeros(COLUMNS)
    for row in range(ROWS):
        for column in range(COLUMNS):
            row_ink[row] += canvas[row, column] / n
            column_ink[column] += canvas[row, column]
    picture, scale = np.empty((ROWS, COLUMNS), np.float32), 1 / math.sqrt(n)
    for row in range(ROWS):
        for column in range(COLUMNS):
            picture[row, column] = (canvas[row, column] - row_ink[row] * column_ink[column]) * scale
    return picture


@kernel
def margin(ascending: Floats, shares: Floats) -> Singles:
    """The standardised values at the given quantiles: the distances that ranks discard."""
    centre, spread = quantile(ascending, 0.5), max(spread_of(ascending), 1e-300)
    values = np.empty(len(shares), np.float32)
    for k in range(len(shares)):
        values[k] = min(max((quantile(ascending, shares[k]) - centre) / spread, -100.0), 100.0)
    return values


def log_size(n: float) -> Singles:
    return np.array(math.log(n), np.float32)
