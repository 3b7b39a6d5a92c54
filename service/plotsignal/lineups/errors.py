"""Recovers a model's errors from its residuals, so that they can be dealt out afresh."""

import math
from dataclasses import dataclass

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.inference.case import Case, is_constant
from plotsignal.inference.examine import FITTED_T, NEARLY_FITTED_T
from plotsignal.networks.alignment import standardised
from plotsignal.stats import groups
from plotsignal.stats.bias import bias_z, mean_z

#: Residuals this many standard errors off zero are centred before they make nulls. A smaller offset may be chance,
#: and were it in the data's panel alone, that panel would be picked too often.
CLEAR_Z = 3.0


@dataclass(frozen=True)
class Fit:
    """What fitting has taken out of the residuals. Nulls that kept it would be easy to tell from the data."""

    #: Rows of regressors, orthogonal and with a mean square of one.
    basis: Floats
    #: The groups whose means were taken out.
    groups: Ints | None = None

    def part(self, values: Floats) -> Floats:
        """The least-squares fit of the values."""
        if self.groups is not None:
            return (np.bincount(self.groups, values) / np.bincount(self.groups))[self.groups]
        return (self.basis @ values) @ self.basis / len(values)

    @property
    def size(self) -> int:
        return len(self.basis) if self.groups is None else int(self.groups.max()) + 1


def fit_of(case: Case, x: Floats, y: Floats) -> Fit:
    """Reads the signs of a fit just as the verdict does. x and y are rescaled."""
    plot, n = case.plot, len(y)
    basis = []
    if plot.kind == "residual":
        if plot.x_type == "group" and groups.are_fitted(plot.x, y):
            return Fit(np.empty((0, n)), np.unique(plot.x, return_inverse=True)[1])
        if is_centred := abs(mean_z(y, 0.0, False)) <= FITTED_T:
            basis.append(np.ones(n))
        if plot.x_type != "group" and not is_constant(x):
            slope = abs(standardised(x) @ standardised(y)) / math.sqrt(n)
            if slope <= (NEARLY_FITTED_T if is_centred else FITTED_T):
                basis.append(standardised(x))
    return Fit(np.reshape(basis, (-1, n)))


def untilted(residuals: Floats, x: Floats) -> Floats:
    """The residuals with the error of the fitted slope put back, as far as their own shape shows it.

    That error tilts the sharp edge of a skewed law, and an outlier tilts everything. Shuffling the residuals as they
    are would blur the edge in every panel but the data's. Among the slopes that least squares cannot rule out, the one
    that leaves the least entropy has the edge level. `x` is standardised.
    """
    n = len(x)
    reach = 3 * max(residuals.std(), (x * residuals).std()) / math.sqrt(n)
    span, least = max(round(math.sqrt(n)), 2), 1e-3 * reach

    def entropy(slope: float) -> float:
        """Vasicek's estimate, from the spacings of the sorted values; the ends have shorter spacings."""
        ascending = np.pad(np.sort(residuals + slope * x), span, "edge")
        return float(np.log(ascending[2 * span :] - ascending[: -2 * span] + least).sum())

    slope = 0.0
    for width in (reach, reach / 6, reach / 36):
        slope = min(slope + np.linspace(-width, width, 13), key=entropy)
    return residuals + slope * x


def spreads(residuals: Floats, strips: Ints) -> Floats:
    """How the spread changes along x, from the gaps between neighbours, which a curve in the mean hardly widens."""
    gaps = np.abs(np.diff(residuals))
    gaps = np.append(gaps, gaps[-1]) + 1e-3 * gaps.mean()
    sizes = np.bincount(strips)
    means = np.bincount(strips, gaps) / sizes
    logs = np.log(means) - np.log(means).mean()
    # Shrunk as James and Stein would: noise in the spread would make every null panel a little ragged.
    noise = 1.5 * (gaps / means[strips]).var() * (1 / sizes).sum()
    return np.exp(logs * max(1 - noise / max(logs @ logs, 1e-300), 0))[strips]


def offset(case: Case, errors: Floats) -> float:
    """How far the errors sit from where the null has them, if that is clearly not chance."""
    n = len(errors)
    if case.judge == "mean":
        return float(errors.mean()) if abs(mean_z(errors, 0.0, False)) > CLEAR_Z else 0.0
    if case.judge == "quantile":
        excess = max(np.mean(errors < 0) - case.tau, case.tau - np.mean(errors <= 0))
        is_clear = excess > CLEAR_Z * math.sqrt(case.tau * (1 - case.tau) / n)
        return float(np.quantile(errors, case.tau)) if is_clear else 0.0
    if case.judge == "distribution" and bias_z(errors, case.plot.units) > CLEAR_Z:
        return min(float(errors.mean()), float(np.median(errors)), key=abs)
    return 0.0
