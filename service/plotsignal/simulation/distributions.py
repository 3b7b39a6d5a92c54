"""Named distributions, fitted to a sample."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.random import Generator
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.stats.scaling import plotting_positions, restored, standardised, unit_of

Distribution = Literal["normal", "logistic", "laplace", "uniform", "exponential", "lognormal", "gamma", "poisson"]
#: From shares of the distribution to its values there.
Quantiles = Callable[[Floats], Floats]

#: Each with a mean of zero and a variance of one.
STANDARD: dict[Distribution, Quantiles] = {
    "normal": special.ndtri,
    "logistic": lambda shares: special.logit(shares) * math.sqrt(3) / math.pi,
    "laplace": lambda shares: np.sign(0.5 - shares) * np.log(2 * np.minimum(shares, 1 - shares)) / math.sqrt(2),
}
#: Poisson's quantiles come from a table of all the likely counts.
MOST_COUNTED = 1e8


def fit(distribution: Distribution, sample: Floats) -> Quantiles:
    mean, deviation, low, high = sample.mean(), sample.std(), sample.min(), sample.max()
    if distribution in STANDARD:
        return lambda shares: mean + deviation * STANDARD[distribution](shares)
    if distribution == "uniform":
        # The sample's ends lie, on average, one spacing inside the distribution's.
        spacing = (high - low) / (len(sample) - 1)
        return lambda shares: low - spacing + (high - low + 2 * spacing) * shares
    if low < 0 or (distribution == "lognormal" and low == 0):
        raise Unusable("outside_distribution", f"No {distribution} sample holds {low:g}. Choose another distribution.")
    if distribution == "lognormal":
        of_logs = fit("normal", np.log(sample))
        return lambda shares: np.exp(of_logs(shares))
    if distribution == "exponential":
        return lambda shares: -mean * np.log1p(-shares)
    if distribution == "gamma":
        shape = (mean / deviation) ** 2
        return lambda shares: special.gammaincinv(shape, shares) * mean / shape
    if (sample != np.rint(sample)).any() or mean > MOST_COUNTED:
        raise Unusable(
            "outside_distribution",
            f"A Poisson sample here holds whole numbers that average under {MOST_COUNTED:,.0f}. "
            "Choose another distribution.",
        )
    reach = 10 * math.sqrt(mean) + 20
    counts = np.arange(max(math.floor(mean - reach), 0), mean + reach, dtype=np.float64)
    below = special.pdtr(counts[:-1], mean)
    return lambda shares: counts[below.searchsorted(shares)]


def draw(distribution: Distribution, sample: Floats, shares: Floats) -> Floats:
    """A sample like this one, at random `shares`.

    Where it can, it has this one's very mean and variance: or the data would be the panel that fits its line best.
    """
    if distribution == "lognormal" and sample.min() > 0:
        return np.exp(draw("normal", np.log(sample), shares))
    if distribution in STANDARD:
        return sample.mean() + sample.std() * standardised(STANDARD[distribution](shares))
    if distribution == "uniform":
        return sample.min() + np.ptp(sample) * (shares - shares.min()) / np.ptp(shares)
    values = fit(distribution, sample)(shares)
    return values if distribution == "poisson" else values * (sample.mean() / values.mean())


def drawn_like(sample: Floats, distribution: Distribution, rng: Generator) -> Floats:
    unit = 1.0 if distribution == "poisson" else unit_of(sample)
    return restored(draw(distribution, sample / unit, rng.uniform(1e-16, 1, len(sample))), unit)


def expected_sample(ascending: Floats, distribution: Distribution) -> Floats:
    """The x of a Q-Q plot against this distribution."""
    unit = 1.0 if distribution == "poisson" else unit_of(ascending)
    return restored(fit(distribution, ascending / unit)(plotting_positions(len(ascending))), unit)
