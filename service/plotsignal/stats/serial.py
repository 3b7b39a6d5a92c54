"""How much serial dependence inflates the noise of a test.

With autocorrelations a(k) and b(k), a sum of products of two independent series has 1 + 2Σa(k)b(k) times the variance
that it would have for independent rows (Bartlett 1935), and a plain sum has 1 + 2Σb(k) times. So a test divides its
evidence by that, and counts that many rows as one.
"""

import math
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.stats.scaling import is_constant, normal_quantiles

#: In standard errors, the correlation between neighbours from which it is allowed for.
LEAST_Z = 2.5
FEWEST_ROWS = 30
#: y is taken relative to its level in this many strips of x, since a curve along a smooth x makes neighbours alike too.
STRIPS = 12
#: A series that is this many times as long as its dependence reaches has its inflation doubled.
FEW_SPANS = 18
#: Four shapes are each tried at these lags. The best of them passes SURE_Z about once in 1,000 null plots.
#: The longer lags are whole days or weeks of daily, hourly and half-hourly rows, whose cycles then cancel too.
LAGS, SURE_Z = (1, 4, 14, 48, 336), 4.0


class Inflation(NamedTuple):
    """Of the variance of a pattern along x, and of the level."""

    shape: float = 1.0
    level: float = 1.0
    #: The rank correlation of neighbouring rows.
    correlation: float = 0.0

    @property
    def squares(self) -> float:
        """Of a sum of squares, as for a first-order autoregression."""
        return (self.level + 1 / self.level) / 2

    def level_z(self, z: float, n: int) -> float:
        """A z of the level. Its variance is now estimated from a few stretches of rows, which makes it a t."""
        if self.level == 1:
            return z
        df = max(n / self.level / 3, 1.0)
        # A z flattens out as a bias nears the spread: this undoes that for the sign test, whose z is at most √n.
        t_squared = z * z / max(1 - z * z / n, 0.1)
        return math.copysign(math.sqrt(max(df - 0.5, 0.5) * math.log1p(t_squared / self.level / df)), z)


@kernel
def neighbours_agree(values: Floats, order: Ints) -> bool:
    """Whether each value's rank correlates with the next one's. `order` sorts the values."""
    n, start = len(values), 0
    centred = np.empty(n, np.float32)
    for end in range(1, n + 1):
        if end == n or values[order[end]] != values[order[start]]:
            for k in range(start, end):
                centred[order[k]] = (start + end) / (2 * n) - 0.5
            start = end
    products = squares = 0.0
    for k in range(1, n):
        products += centred[k] * centred[k - 1]
        squares += centred[k] * centred[k]
    return n >= FEWEST_ROWS and products > max(LEAST_Z / math.sqrt(n), 0.02) * squares


def inflation_of(x: Floats, y: Floats) -> Inflation:
    """For points in the order of time."""
    n = len(y)
    across, up = normal_scores(x), normal_scores(y)
    whole, strips = autocorrelations(up), np.searchsorted(np.sort(x), x) * STRIPS // n
    sizes = np.maximum(np.bincount(strips), 1)
    places, means = np.bincount(strips, across) / sizes, np.bincount(strips, up) / sizes
    deviations, left = across - places[strips], up - means[strips]
    slopes = np.bincount(strips, deviations * left) / (np.bincount(strips, deviations**2) + 1e-9)
    given_x = autocorrelations(left - slopes[strips] * deviations)
    if given_x[1] < LEAST_Z / 2 / math.sqrt(n):
        return Inflation()
    # Unless a curve explains most of it, the strips' lines have only taken up some of a slow drift.
    trust = min(max(4 * given_x[1] / max(whole[1], 1e-9) - 1.6, 0.0), 1.0)
    of_y = trust * whole + (1 - trust) * given_x
    lags = np.arange(1, len(of_y))
    taper = np.cos(np.pi / 2 * lags / len(of_y)) ** 2
    shape = 1.0 if is_constant(x) else 1 + 2 * (autocorrelations(across)[1:] * of_y[1:]) @ taper
    level = 1 + 2 * of_y[1 : np.append(of_y > 0, False).argmin()].sum()
    # With few spans of the dependence in the sample, both figures are rough, and too low about the sample's own mean.
    doubt = 1 + (FEW_SPANS * (level - 1) / (2 * max(of_y[1], 0.05)) / n) ** 2
    shape = max(shape, 1.0) * (doubt if shape > 1.5 else 1)
    if shape > 1.5:
        shape = min(shape, inflation_of_curve(across, up))
    return Inflation(float(shape), float(level * doubt), float(given_x[1]))


def inflation_of_curve(across: Floats, up: Floats) -> float:
    """What a curve or a fan needs, if it also holds between rows that are near in time; otherwise infinity.

    A slow drift inflates the noise without limit, but differences remove it. So the allowance is the plain evidence
    over the evidence in the differences, at the lag where that is strongest.
    """
    # Clipped, so that a few far values of x do not supply all the variance.
    bounded, least = across.clip(-1.75, 1.75), math.inf
    for pair in ((bounded**2, up), (bounded * (bounded**2 - 2), up), (bounded, up**2), (bounded**2, up**2)):
        term, response = (values - values.mean() for values in pair)
        plain = covariance_z(term, response)
        for lag in (lag for lag in LAGS if abs(plain) > SURE_Z and 6 * lag < len(up)):
            steps = term[lag:] - term[:-lag], response[lag:] - response[:-lag]
            if (z := covariance_z(*steps) * np.sign(plain)) > SURE_Z:
                z /= math.sqrt(max(1 + 2 * float(autocorrelations(steps[0])[1:] @ autocorrelations(steps[1])[1:]), 1))
                least = min(least, max((plain / z) ** 2, 1.0) if z > SURE_Z else math.inf)
        if least < math.inf:
            break
    return least


def covariance_z(first: Floats, second: Floats) -> float:
    """For centred values in independent rows."""
    return float(first @ second / math.sqrt(max(float(first**2 @ second**2), 1e-300)))


def normal_scores(values: Floats) -> Floats:
    """Tied values share their mean score."""
    _, levels, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.bincount(levels, normal_quantiles(values)) / sizes)[levels]


def autocorrelations(values: Floats) -> Floats:
    """From lag 0 to a third of the rows."""
    size = 2 ** math.ceil(math.log2(len(values) * 4 / 3))
    covariances = np.fft.irfft(np.abs(np.fft.rfft(values - values.mean(), size)) ** 2)[: len(values) // 3]
    return covariances / max(covariances[0], 1e-300)
