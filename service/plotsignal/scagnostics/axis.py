"""One axis of a plot, in units where its range and the range's reciprocal are ordinary numbers."""

import math
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints


class Axis(NamedTuple):
    given: Floats
    values: Floats
    low: float
    span: float
    #: The given values are `values` times two to this power.
    exponent: int

    def locate(self, shares: Floats) -> Floats:
        """The caller's coordinates at these shares of the range."""
        # Rounding could otherwise carry the top of the range past the largest float.
        return np.ldexp(np.minimum(self.low + self.span * shares, self.values.max()), self.exponent)


def axis_of(values: Floats, order: Ints | None = None) -> Axis:
    """`order`, the values' argsort, saves the search for their ends."""
    low = float(values.min() if order is None else values[order[0]])
    high = float(values.max() if order is None else values[order[-1]])
    if low == high:
        return Axis(values, values, low, 1.0, 0)
    if 1e-200 < high - low < 1e200:
        return Axis(values, values, low, high - low, 0)
    # Scaling by a power of two is exact, so the normalised values stay as they were.
    exponent = math.frexp(max(-low, high))[1]
    low, high = math.ldexp(low, -exponent), math.ldexp(high, -exponent)
    return Axis(values, np.ldexp(values, -exponent), low, high - low, exponent)
