"""Scales: safe ones for arithmetic, and the stretched scale on which the networks see quantiles."""

import math

import numpy as np
from scipy.special import ndtri

from plotsignal.arrays import Floats, kernel


def is_constant(values: Floats) -> bool:
    return values[0] == values[-1] and values.min() == values.max()


@kernel
def unit_of(values: Floats) -> float:
    """A power of two near the largest value. Dividing by it is exact, and makes the values safe to square and sum."""
    largest = 0.0
    for value in values:
        largest = max(largest, abs(value))
    return math.ldexp(0.5, math.frexp(largest)[1])


def rescaled(values: Floats) -> Floats:
    return values / unit_of(values) / 2


def restored(values: Floats, unit: float) -> Floats:
    """The values times their unit, held within the range of a float."""
    with np.errstate(over="ignore"):
        return np.nan_to_num(values * unit)


@kernel
def standardised(values: Floats) -> Floats:
    """With a mean of zero and a variance of one."""
    # Subtracting a member first is exact for values that differ only in their last bits.
    centred = values - values[len(values) // 2]
    centred -= centred.mean()
    return centred / max(math.sqrt((centred * centred).mean()), 1e-300)


def plotting_positions(n: int) -> Floats:
    """Blom's: (i - 3/8) / (n + 1/4)."""
    return (np.arange(n) + 0.625) / (n + 0.25)


def normal_quantiles(sample: Floats) -> Floats:
    """For each value, where a normal sample would have the value of its rank."""
    quantiles = np.empty(len(sample))
    quantiles[np.argsort(sample)] = ndtri(plotting_positions(len(sample)))
    return quantiles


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
def quantile(ascending: Floats, share: float) -> float:
    first, above = pixel(share, len(ascending))
    return ascending[first] * (1 - above) + ascending[first + 1] * above


@kernel
def spread_of(ascending: Floats) -> float:
    """A robust standard deviation, which is positive unless all values are equal."""
    middle = (quantile(ascending, 0.75) - quantile(ascending, 0.25)) / 1.349
    wide = (quantile(ascending, 0.95) - quantile(ascending, 0.05)) / 3.29
    return max(middle, wide / 2) if wide > 0 else (ascending[-1] - ascending[0]) / 4
