"""Arithmetic of p-values. They are carried as -log p, which keeps its order where p itself would underflow."""

import math

import numpy as np

from plotsignal.arrays import Floats

#: -log p from which a finding is beyond doubt.
CERTAIN = -math.log(0.001)


def neg_log_p_of_z(z: float) -> float:
    """Two-sided, for a standard normal."""
    z = abs(z)
    return -math.log(math.erfc(z / math.sqrt(2))) if z < 30 else z * z / 2 + math.log(z * math.sqrt(math.pi / 2))


def neg_log(p_value: float) -> float:
    return -math.log(min(max(p_value, 1e-300), 1.0))


def sidak(*tests: tuple[float, float]) -> float:
    """Šidák's combination of independent tests, each given as (-log p, its share of alpha)."""
    best = max(neg_log_p + math.log(share) for neg_log_p, share in tests)
    if best > 30:
        return best
    return -math.log1p(-max((1 - math.exp(-neg_log_p)) ** (1 / share) for neg_log_p, share in tests))


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjusted p-values. They hold however the plots depend on each other, as pairs of columns do."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
