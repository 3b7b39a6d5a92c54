"""Tests of a constant spread, from each residual's distance to its centre. Points run from left to right."""

import math

import numpy as np
from numpy.polynomial import legendre
from scipy.special import chdtrc, fdtrc, stdtr

from plotsignal.arrays import Floats
from plotsignal.stats.least_squares import LeastSquares
from plotsignal.stats.p_values import neg_log, neg_log_p_of_z, sidak

#: The distances of a smaller group depend on each other too much for an analysis of variance.
FEWEST_IN_GROUP = 8
#: The share of alpha for a fan that opens or closes steadily. The rest is for any other change.
TREND_SHARE = 0.8


def distances(x: Floats, residuals: Floats, by_group: bool) -> Floats:
    """Less their mean: from the median of each run of equal x (Brown and Forsythe 1974), or else from zero."""
    if not by_group:
        # The second term cancels what a fitted line does to the sizes of skewed errors (Im 2000).
        sizes = np.abs(residuals) - np.sign(residuals).mean() * residuals
        return sizes - sizes.mean()
    _, starts, counts = np.unique(x, return_index=True, return_counts=True)
    ascending = residuals[np.lexsort((residuals, x))]
    medians = (ascending[starts + (counts - 1) // 2] + ascending[starts + counts // 2]) / 2
    # The median takes up about one point of its group, which would make small groups look tight.
    count = np.repeat(counts, counts)
    sizes = np.abs(residuals - np.repeat(medians, counts)) * count / np.maximum(count - 0.75, 1)
    return np.where(count > 1, sizes - sizes[count > 1].sum() / max((count > 1).sum(), 1), 0.0)


def spread_along(sizes: Floats, inflation: float = 1.0) -> float:
    """-log p of the distances' first four polynomial trends in the rank of x."""
    n, degree = len(sizes), min(4, len(sizes) // 3)
    trends = np.linalg.qr(legendre.legvander(np.linspace(-1, 1, n), degree))[0][:, 1:]
    z = sizes @ trends / math.sqrt(max(sizes.var() * inflation, 1e-300))
    of_curves = neg_log(chdtrc(degree - 1, z[1:] @ z[1:])) if degree > 1 else 0.0
    return sidak((neg_log_p_of_z(z[0]), TREND_SHARE), (of_curves, 1 - TREND_SHARE))


def spread_across_groups(x: Floats, sizes: Floats, is_ordered: bool) -> float:
    """-log p of an analysis of variance of the distances, and of their trend if the groups' order means something."""
    _, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    n, count = len(sizes), len(counts)
    if n < FEWEST_IN_GROUP * count and count >= FEWEST_IN_GROUP and is_ordered:
        # Each group is then one draw.
        means = (np.bincount(codes, sizes) / np.sqrt(counts))[counts > 1]
        return spread_along(means - means.mean())
    within = LeastSquares(groups=codes).residuals(sizes)
    # The two middle points of an even group are equally far from its median, which halves their worth.
    df = max(n - count - np.count_nonzero(counts % 2 == 0) / 2, 1)
    variance = max(within @ within / df, 1e-12 * sizes.var(), 1e-300)
    of_groups = neg_log(fdtrc(count - 1, df, max(float(sizes @ sizes - within @ within), 0.0) / (count - 1) / variance))
    if not is_ordered:
        return of_groups
    places = (counts.cumsum() - counts / 2 - n / 2)[codes]
    of_trend = neg_log(2 * stdtr(df, -abs(places @ sizes) / math.sqrt(variance * (places @ places))))
    return sidak((of_trend, 0.5), (of_groups, 0.5))
