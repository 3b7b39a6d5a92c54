"""Named distributions, fitted to a sample."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.networks.alignment import standardised

Law = Literal["normal", "logistic", "laplace", "uniform", "exponential", "lognormal", "gamma", "poisson"]
#: From shares of the distribution to its values there.
Quantiles = Callable[[Floats], Floats]

#: Each with a mean of zero and a variance of one.
STANDARD: dict[Law, Quantiles] = {
    "normal": special.ndtri,
    "logistic": lambda shares: special.logit(shares) * math.sqrt(3) / math.pi,
    "laplace": lambda shares: np.sign(0.5 - shares) * np.log(2 * np.minimum(shares, 1 - shares)) / math.sqrt(2),
}
#: Poisson's quantiles come from a table of all the likely counts.
MOST_COUNTED = 1e8


def fit(law: Law, sample: Floats) -> Quantiles:
    mean, deviation, low, high = sample.mean(), sample.std(), sample.min(), sample.max()
    if law in STANDARD:
        return lambda shares: mean + deviation * STANDARD[law](shares)
    if law == "uniform":
        # The sample's ends lie, on average, one spacing inside the distribution's.
        spacing = (high - low) / (len(sample) - 1)
        return lambda shares: low - spacing + (high - low + 2 * spacing) * shares
    if low < 0 or (law == "lognormal" and low == 0):
        raise Unusable("outside_distribution", f"No {law} sample holds {low:g}. Choose another distribution.")
    if law == "lognormal":
        of_logs = fit("normal", np.log(sample))
        return lambda shares: np.exp(of_logs(shares))
    if law == "exponential":
        return lambda shares: -mean * np.log1p(-shares)
    if law == "gamma":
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


def draw(law: Law, sample: Floats, shares: Floats) -> Floats:
    """A sample like this one, at random `shares`.

    Where it can, it has this one's very mean and variance: or the data would be the panel that fits its line best.
    """
    if law == "lognormal" and sample.min() > 0:
        return np.exp(draw("normal", np.log(sample), shares))
    if law in STANDARD:
        return sample.mean() + sample.std() * standardised(STANDARD[law](shares))
    if law == "uniform":
        return sample.min() + np.ptp(sample) * (shares - shares.min()) / np.ptp(shares)
    values = fit(law, sample)(shares)
    return values if law == "poisson" else values * (sample.mean() / values.mean())
