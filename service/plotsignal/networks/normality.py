"""What the Q-Q network reads, and how far a sample is from normal."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from plotsignal.arrays import Floats, Singles, kernel
from plotsignal.networks.raster import log_size
from plotsignal.stats.effect import Effect, better
from plotsignal.stats.scaling import node_shares, quantile, rescaled, shares_at, standardised

NODES = 48
SHARES = node_shares(NODES)
EDGES = ndtri(shares_at(np.arange(1, 64) / 64))
CHANCES = np.diff(ndtr(EDGES), prepend=0, append=1)


def standard_sample(ascending: Floats) -> Floats:
    return standardised(unrounded(standardised(rescaled(ascending))))


@kernel
def unrounded(ascending: Floats) -> Floats:
    """Ties spread evenly over the step between values, where that step is mere rounding."""
    step = np.inf
    for k in range(1, len(ascending)):
        if ascending[k] > ascending[k - 1]:
            step = min(step, ascending[k] - ascending[k - 1])
    values, start = ascending.copy(), 0
    for k in range(1, len(values) + 1):
        if step < 0.6 and (k == len(values) or ascending[k] > ascending[start]):
            for tied in range(start, k):
                values[tied] += step * ((tied - start + 0.5) / (k - start) - 0.5)
            start = k
    return values


def qq_inputs(sample: Floats) -> dict[str, Singles]:
    """The Q-Q plot less its line, in standard errors of each quantile; and skewness and kurtosis in theirs."""
    n = len(sample)
    shares = np.clip(SHARES, 0.5 / n, 1 - 0.5 / n)
    expected = ndtri(shares)
    errors = np.sqrt(2 * np.pi * shares * (1 - shares) / n) * np.exp(expected**2 / 2)
    gaps = (quantiles(sample, shares) - expected) / errors
    squares = sample * sample
    moments = np.array([squares @ sample / math.sqrt(6 * n), (squares @ squares - 3 * n) / math.sqrt(24 * n)])
    return {"gaps": gaps.astype(np.float32), "moments": moments.astype(np.float32), "log_n": log_size(n)}


@kernel
def quantiles(ascending: Floats, shares: Floats) -> Floats:
    return np.array([quantile(ascending, share) for share in shares])


def departure(sample: Floats) -> Effect:
    """The best G statistic over histograms of 4 to 64 bars."""
    n, best = len(sample), (0.0, 1.0)
    counts, chances = np.diff(np.searchsorted(sample, EDGES), prepend=0, append=n), CHANCES
    while len(counts) >= 4:
        if n >= 3 * len(counts):
            statistic = 2 * counts @ np.log(np.maximum(counts, 1) / (n * chances))
            best = better(best, float(statistic), len(counts) - 2.5)
        counts, chances = counts.reshape(-1, 2).sum(axis=1), chances.reshape(-1, 2).sum(axis=1)
    return Effect(best[0] - best[1], best[1], n)
