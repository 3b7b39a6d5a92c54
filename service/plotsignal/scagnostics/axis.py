"""One axis of a plot, in units where its range and the range's reciprocal are ordinary numbers."""

import math
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import beyond_floats
from plotsignal.stats.scaling import restored, unit_of


class Axis(NamedTuple):
    given: Floats
    values: Floats
    low: float
    span: float
    #: The given values are `values` times this power of two.
    unit: float

    def locate(self, shares: Floats) -> Floats:
        """The caller's coordinates at these shares of the range."""
        return restored(np.minimum(self.low + self.span * shares, self.values.max()), self.unit)


def axis_of(values: Floats, order: Ints | None = None) -> Axis:
    """`order`, the values' argsort, saves the search for their ends."""
    low = float(values.min() if order is None else values[order[0]])
    high = float(values.max() if order is None else values[order[-1]])
    if not math.isfinite(low) or not math.isfinite(high):
        raise beyond_floats()
    if low == high or 1e-200 < high - low < 1e200:
        return Axis(values, values, low, high - low or 1.0, 1.0)
    unit = unit_of(values)
    return Axis(values, values / unit, low / unit, high / unit - low / unit, unit)
