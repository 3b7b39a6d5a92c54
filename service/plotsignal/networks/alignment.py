"""Least-squares residuals, made ready for a picture of ranks.

The fitted line errs by about 1/√n of the spread. That tilts the sharp edge of a skewed or bounded distribution, and
ranks magnify the tilt into a pattern. So the line is fitted again, robustly, and the network is shown the margins
too, from which it learns how much tilt is left to forgive.
"""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel
from plotsignal.networks.raster import COLUMNS, ROWS, draw_ranks, margin
from plotsignal.sorting import argsort
from plotsignal.stats.ranks import Ranks, uniform
from plotsignal.stats.scaling import node_shares, quantile, spread_of, standardised

X_SHARES, Y_SHARES = node_shares(COLUMNS), node_shares(ROWS)

#: From this many points on, edges are blurred by a tenth of the spread. It costs 1% of the information, and
#: keeps the tilt of a hard edge from standing out ever more sharply as n grows.
BLUR_FROM = 1000
#: Heavy tails make a fit err by more than the bulk's spread suggests, and with several predictors no line takes that
#: out. So their surplus variance is added as noise too, up to one unit for this many points, which can spare it.
POINTS_A_UNIT = 30_000
#: A normal's 2% and 15% quantiles lie one spread apart, and an exponential's 0.2. Under this, on one side only, the
#: errors have a sharp edge. It is then blurred at any n, by the second figure at 250 points and slowly less beyond.
SHARP_EDGE, EDGE_BLUR = 0.55, 0.65


def draw_aligned(x: Floats, y: Floats, ranks: Ranks) -> dict[str, Singles]:
    """The residual network's inputs, from rescaled points in the order of `ranks.rows`."""
    aligned = align(x, y, ranks.y_ranks, ranks.seed)
    picture, x_margin, y_margin = draw_with_margins(x, aligned, argsort(aligned), X_SHARES, Y_SHARES)
    return {"picture": picture, "x_margin": x_margin, "y_margin": y_margin}


@kernel
def draw_with_margins(
    x: Floats, y: Floats, y_order: Ints, x_shares: Floats, y_shares: Floats
) -> tuple[Singles, Singles, Singles]:
    y_ranks, ascending = np.empty(len(y), np.int64), np.empty(len(y))
    for k in range(len(y)):
        y_ranks[y_order[k]], ascending[k] = k, y[y_order[k]]
    return draw_ranks(y_ranks), margin(x, x_shares), margin(ascending, y_shares)


@kernel
def align(x: Floats, y: Floats, y_ranks: Ints, seed: int) -> Floats:
    """The residuals from a robust line, with rounding undone so that the line does not sort the ties."""
    n = len(y)
    ascending = np.empty(n)
    for k in range(n):
        ascending[y_ranks[k]] = y[k]
    spread, step = max(spread_of(ascending), 1e-300), np.inf
    for k in range(1, n):
        if ascending[k] > ascending[k - 1]:
            step = min(step, ascending[k] - ascending[k - 1])
    step, blur = min(step / spread, 2.0), 0.0
    if n >= BLUR_FROM:
        surplus = min(max((y.std() / spread) ** 2 - 3, 0.0), n / POINTS_A_UNIT)
        blur = math.sqrt(0.25**2 + 6 * surplus)
    tails = quantile(ascending, 0.15) - quantile(ascending, 0.02), quantile(ascending, 0.98) - quantile(ascending, 0.85)
    if min(tails) < SHARP_EDGE * spread and max(tails) > 2 * min(tails):
        blur = max(blur, EDGE_BLUR * min(250 / n, 1.0) ** 0.25)
    residuals = np.empty(n)
    for k in range(n):
        first, second = uniform(seed + 2, k) - 0.5, uniform(seed + 3, k) - 0.5
        residuals[k] = (y[k] - ascending[n // 2]) / spread + (step + blur) * first + blur * second
    return off_robust_line(standardised(x), residuals)


@kernel
def off_robust_line(x: Floats, y: Floats) -> Floats:
    """Residuals of a pseudo-Huber line through standardised points, with the pull of far x values capped."""
    level, slope = 0.0, 0.0
    for _ in range(8):
        total = sum_x = sum_y = pull = pull_x = pull_y = 0.0
        for k in range(len(x)):
            weight = 1 / math.sqrt(1 + (y[k] - level - slope * x[k]) ** 2)
            lever = weight * min(max(x[k], -2.0), 2.0)
            total += weight
            sum_x += weight * x[k]
            sum_y += weight * y[k]
            pull += lever
            pull_x += lever * x[k]
            pull_y += lever * y[k]
        slope = (pull_y - pull * sum_y / total) / max(pull_x - pull * sum_x / total, 1e-300)
        level = (sum_y - slope * sum_x) / total
    return y - level - slope * x
