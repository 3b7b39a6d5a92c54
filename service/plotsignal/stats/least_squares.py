"""Least squares on a line or on the means of groups, and the signs that residuals have been through it."""

import math
from dataclasses import dataclass

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.stats.bias import mean_z
from plotsignal.stats.scaling import standardised

#: Under this t statistic, a mean or a slope was removed by least squares. Under the second, a slope may have been
#: removed roughly, as in studentised or ridge residuals.
FITTED_T, NEARLY_FITTED_T = 0.05, 0.6


@dataclass(frozen=True)
class LeastSquares:
    """A model of a line in the standardised `x`, of the means of `groups`, or of the mean alone."""

    x: Floats | None = None
    groups: Ints | None = None
    intercept: bool = True

    @property
    def size(self) -> int:
        """The number of parameters."""
        if self.groups is not None:
            return int(np.count_nonzero(np.bincount(self.groups)))
        return self.intercept + (self.x is not None)

    def fitted(self, y: Floats) -> Floats:
        if self.groups is not None:
            return (np.bincount(self.groups, y) / np.bincount(self.groups).clip(1))[self.groups]
        level = np.full(len(y), y.mean() * self.intercept)
        return level if self.x is None else level + self.x * (self.x @ y / len(y))

    def residuals(self, y: Floats) -> Floats:
        return y - self.fitted(y)

    def leverages(self, n: int) -> Floats:
        if self.groups is not None:
            return 1 / np.bincount(self.groups)[self.groups]
        return np.full(n, 1 / n) if self.x is None else (1 + self.x**2) / n

    def take(self, rows: Ints) -> "LeastSquares":
        return LeastSquares(
            None if self.x is None else standardised(self.x[rows]), None if self.groups is None else self.groups[rows]
        )


def slope_t(x: Floats, y: Floats) -> float:
    """|r| √n, which is the size of the slope's t statistic while that is small."""
    return abs(float(standardised(x) @ standardised(y))) / math.sqrt(len(x))


def is_centred(y: Floats) -> bool:
    return abs(mean_z(y, 0.0, False)) <= FITTED_T
