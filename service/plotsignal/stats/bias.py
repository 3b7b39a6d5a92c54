"""Whether residuals sit off zero as a whole."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

#: A sample that missed a long tail has a low mean and understates its own skewness, most of all when it is small.
#: With this allowance centred lognormal errors stay within the false-alarm rate at every n.
SKEW_ALLOWANCE = 4.0
#: The same for fans of those errors, whose skewness shows only against neighbours, and there at 0.4 of its size.
LOCAL_ALLOWANCE = 1.5


@kernel
def moments(values: Floats, centre: float) -> tuple[float, float]:
    """The sum of squares and the skewness about `centre`."""
    second = third = 0.0
    for value in values:
        second += (value - centre) ** 2
        third += (value - centre) ** 3
    return second, third / second * math.sqrt(len(values) / second) if second > 1e-200 else 0.0


@kernel
def mean_z(values: Floats, least_variance: float, may_fan: bool) -> float:
    """Student's t for a mean of zero, as a normal score, and discounted on the side away from a long tail.

    With `may_fan` the values run from left to right, and their spread is free to change.
    """
    n, mean = len(values), values.mean()
    squares, skewness = moments(values, mean)
    t = n * mean / math.sqrt(max(squares * n / (n - 1), least_variance, 1e-300))
    local = LOCAL_ALLOWANCE * moments(values[1:-1] - (values[:-2] + values[2:]) / 2, 0.0)[1] if may_fan else 0.0
    side = -math.copysign(1.0, t)
    against = max(side * skewness, side * local, 6 / n)
    squared = min(t * t, 1e12) / (1 + 2 * SKEW_ALLOWANCE * against * min(abs(t), 1e6) / (3 * math.sqrt(n)))
    return math.copysign(math.sqrt((n - 1.5) * math.log1p(squared / (n - 1))), t)


def bias_z(residuals: Floats, units: Ints | None = None) -> float:
    """Evidence that zero is not between the mean and the median: both must lie on one side of it."""
    signs = np.sign(residuals)
    if units is not None:
        residuals, signs = (np.bincount(units, rows).astype(np.float64) for rows in (residuals, signs))
    of_mean, of_median = mean_z(residuals, 0.0, False), signs.sum() / math.sqrt(max(float(signs @ signs), 1))
    return min(abs(of_mean), abs(of_median)) if of_mean * of_median > 0 else 0.0
