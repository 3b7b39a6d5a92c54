"""How a column was rounded, so that simulated values can be rounded alike."""

import math
from dataclasses import dataclass

import numpy as np

from plotsignal.arrays import Floats

#: How many distinct values are looked at. By chance each passes for rounded once in twenty times.
TRIED = 200
#: A response that is the sum of two rounded columns lies only near its steps.
SLACK = 0.025
MOST_DIGITS = 12


@dataclass(frozen=True)
class Precision:
    """Values lie `step` apart, starting from `origin`, and are written to so many decimals or significant digits."""

    step: float | None = None
    origin: float = 0.0
    decimals: int | None = None
    digits: int | None = None
    single: bool = False

    def apply(self, values: Floats) -> Floats:
        if self.step:
            values = self.origin + np.rint((values - self.origin) / self.step) * self.step
        if self.decimals is not None:
            values = np.round(values, self.decimals)
        if self.digits is not None:
            values = significant(values, self.digits)
        # Adding zero turns -0.0 into 0.0, which would otherwise show in JSON.
        return (values.astype(np.float32).astype(np.float64) if self.single else values) + 0.0


def precision_of(values: Floats, noise: float = 0.0) -> Precision:
    """`noise` is the error that arithmetic has left in the values."""
    distinct = np.unique(values)
    distinct = distinct[np.diff(distinct, prepend=-np.inf) > noise]
    size = float(np.abs(distinct).max())
    if len(distinct) < 2 or not 1e-30 < size < 1e30:
        return Precision()
    tried = distinct[:: math.ceil(len(distinct) / TRIED)]
    noise = max(noise, 4e-16 * size)
    places = range(MOST_DIGITS - math.ceil(math.log10(size)))
    decimals = next((k for k in places if np.abs(np.round(tried, k) - tried).max() <= noise), None)
    digits = next((k for k in range(1, MOST_DIGITS) if (significant(tried, k) == tried).all()), None)
    step, origin = find_step(distinct, tried, size)
    # Whole numbers that happen to stop short of 100 were not rounded to two digits.
    if digits is not None and decimals is not None and digits - decimals >= math.floor(math.log10(size)) + 1:
        digits = None
    return Precision(
        step, origin, decimals, digits, decimals is None and bool((tried.astype(np.float32) == tried).all())
    )


def find_step(distinct: Floats, tried: Floats, size: float) -> tuple[float | None, float]:
    """The widest step that fits: a round one, or else the least gap, as in rounded values that were rescaled."""
    spread = float(distinct[-1 - len(distinct) // 10] - distinct[len(distinct) // 10])
    powers = 10.0 ** np.arange(math.floor(math.log10(spread)), math.log10(size) - MOST_DIGITS, -1)
    steps = np.outer(powers, [5, 2.5, 2, 1]).ravel()
    counts = tried / steps[:, None]
    fits = (np.abs(counts - np.rint(counts)).max(axis=1) < SLACK) & (steps <= spread)
    step = float(steps[fits.argmax()]) if fits.any() else 0.0
    gap = float(np.diff(distinct).min())
    if gap > max(1.1 * step, 1e-9 * size):
        counts = (tried - tried[0]) / gap
        if np.abs(counts - np.rint(counts)).max() < 1e-4:
            return gap, float(tried[0])
    return step or None, 0.0


def significant(values: Floats, digits: int) -> Floats:
    """Scaled by whole powers of ten, which are exact, so that the result is the float that its digits spell."""
    shift = np.clip(digits - 1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-300))), -100, 100)
    up, down = 10.0 ** np.maximum(shift, 0), 10.0 ** np.maximum(-shift, 0)
    return np.rint(values * up / down) * down / up
