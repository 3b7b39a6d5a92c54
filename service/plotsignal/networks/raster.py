"""The picture that the networks read: a plot of ranks, less what independence would draw."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel

ROWS, COLUMNS = 32, 64


@kernel
def position(share: float) -> float:
    """Where a quantile is drawn, from 0 to 1. The tails are stretched, since much of the evidence lies there."""
    return (math.sqrt(share) - math.sqrt(1 - share) + 1) / 2


def shares_at(positions: Floats) -> Floats:
    """The inverse of `position`."""
    gap = 2 * positions - 1
    return (1 + gap * np.sqrt(2 - gap**2)) / 2


def node_shares(count: int) -> Floats:
    """The quantile at each of `count` pixel centres."""
    return shares_at((np.arange(count) + 0.5) / count)


@kernel
def pixel(at: float, count: int) -> tuple[int, float]:
    """The pixel centre at or before `at` (0 to 1), and the share of the ink that goes to the next one."""
    exact = min(max(at * count - 0.5, 0.0), count - 1.0)
    first = min(int(exact), count - 2)
    return first, exact - first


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
def quantile(ascending: Floats, share: float) -> float:
    first, above = pixel(share, len(ascending))
    return ascending[first] * (1 - above) + ascending[first + 1] * above


@kernel
def spread_of(ascending: Floats) -> float:
    """A robust standard deviation, which is positive unless all values are equal."""
    middle = (quantile(ascending, 0.75) - quantile(ascending, 0.25)) / 1.349
    wide = (quantile(ascending, 0.95) - quantile(ascending, 0.05)) / 3.29
    return max(middle, wide / 2) if wide > 0 else (ascending[-1] - ascending[0]) / 4


@kernel
def margin(ascending: Floats, shares: Floats) -> Singles:
    """The standardised values at the given quantiles: the distances that ranks discard."""
    centre, spread = quantile(ascending, 0.5), max(spread_of(ascending), 1e-300)
    values = np.empty(len(shares), np.float32)
    for k in range(len(shares)):
        values[k] = min(max((quantile(ascending, shares[k]) - centre) / spread, -100.0), 100.0)
    return values


@kernel
def rescaled(values: Floats) -> Floats:
    """The values over a power of two near the largest: exact, and safe to square and sum."""
    largest = 0.0
    for value in values:
        largest = max(largest, abs(value))
    exponent = math.frexp(largest)[1]
    # In two steps, as the one factor would overflow for subnormal values.
    return values * 2.0 ** -(exponent // 2) * 2.0 ** (exponent // 2 - exponent)


def log_size(n: int) -> Singles:
    return np.array(math.log(n), np.float32)
