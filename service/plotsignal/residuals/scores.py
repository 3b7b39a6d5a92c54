"""Score tests of a fit against what its family claims: its dispersion, its zeros, and the shape of its mean.

Each statistic is a sum over the rows whose first three cumulants the family gives exactly. What fitting a level and a
slope in η has taken out is projected off it. A model with more terms has taken out more, which errs on the quiet side.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.residuals.equations import with_excess
from plotsignal.residuals.fit import Fit
from plotsignal.stats.p_values import neg_log_p_of_z

#: The test of zeros is most powerful when about this share of the counts has been replaced by zero.
EXTRA_ZEROS = 0.1


class Score(NamedTuple):
    """A sum in its own standard errors, and the skewness of its null distribution."""

    z: float
    skewness: float

    @classmethod
    def of(cls, total: Any, variance: Any, third: Any) -> "Score":
        if not (1e-100 < variance < 1e100 and math.isfinite(total + third)):
            return cls(0.0, 0.0)
        return cls(total / math.sqrt(variance), third / variance**1.5)

    def deflated(self, inflation: float) -> "Score":
        return self._replace(z=self.z / math.sqrt(inflation))

    def neg_log_tail(self, side: int) -> float:
        """-log of the chance of a sum at least this far up (1) or down (-1).

        The long tail is that of a Poisson count with the same skewness, which is exact for a sum of rare events. The
        short one takes the first term of the Cornish-Fisher expansion, for a moderate skewness at most.
        """
        z, skewness = side * self.z, side * self.skewness
        if z <= 0:
            return 0.0
        if skewness < 1e-3:
            return neg_log_p_of_z(z + min(-skewness, 0.3) * max(min(z, 4) ** 2 - 1, 0) / 6) + math.log(2)
        rate = skewness**-2
        events = rate + z / skewness + 0.5 * rate / (1 + rate)
        if (tail := special.gammainc(events, rate)) > 1e-300:
            return -math.log(tail)
        return rate - events * math.log(rate) + math.lgamma(events + 1)

    @property
    def neg_log_p(self) -> float:
        return max(self.neg_log_tail(1 if self.z > 0 else -1) - math.log(2), 0.0)


def cubed(values: Floats) -> Floats:
    """Much faster than numpy's power."""
    return values * values * values


def directions(fit: Fit, count: int, shrunk: bool = False) -> Floats:
    """Rows g for which the sums Σg(y - m) are uncorrelated and have a variance of one: those of 1, η, η² and so on.

    With `shrunk`, two rows after the first two stand for errors that are a line in η, as a penalty leaves them.
    """
    root = np.sqrt(fit.variances)
    information = fit.gradients * root
    linear = fit.linear - np.average(fit.linear, weights=information**2)
    linear = linear / (np.abs(linear).max() or 1.0)
    columns = [information * linear**power for power in range(count)]
    if shrunk:
        columns[2:2] = [1 / root, linear / root]
    basis: list[Floats] = []
    for column in columns:
        left = column
        for earlier in basis:
            left = left - earlier * (earlier @ left)
        # Two values of η have no square of their own.
        basis.append(left / size if (size := np.linalg.norm(left)) > 1e-6 * np.linalg.norm(column) else 0 * left)
    return np.array(basis) / root


def mean_score(fit: Fit, direction: Floats) -> Score:
    return Score.of(
        direction @ fit.errors, direction**2 @ fit.variances, cubed(direction) @ (fit.variances * fit.skews)
    )


def dispersion_score(fit: Fit, parameters: float) -> Score:
    """Of (y - m)² - V'(y - m) - V, the family's second orthogonal polynomial (Dean 1992).

    The weights lie between those that are best for a variance of φV and of V + κm². Each parameter takes about one
    row's variance out of the sum.
    """
    variances, skews, excesses = fit.variances, fit.skews, fit.excesses
    weights = 1 / (variances + np.median(variances))
    total = weights @ (fit.errors**2 - skews * fit.errors - variances * (1 - parameters / len(weights)))
    second = 2 * (1 + excesses) * variances**2
    third = second * (4 * variances * (1 + 2 * excesses) + 2 * skews**2)
    return Score.of(total, weights**2 @ second, cubed(weights) @ third)


def zeros_score(fit: Fit, fitted: Floats) -> Score:
    """Of the zeros less their chances (van den Broek 1995). `fitted` are the `directions` that the fit moves."""
    chances, means, variances = chances_of_zero(fit), fit.expected, fit.variances
    weights = np.log1p(EXTRA_ZEROS / np.maximum(chances, 1e-3))
    # The part of the sum that follows from the errors is this slope times each.
    slopes = (fitted @ (-weights * means * chances)) @ fitted
    total = weights @ ((fit.counts == 0) - chances) - slopes @ fit.errors
    second = weights**2 @ (chances * (1 - chances))
    variance = second - slopes**2 @ variances
    third = (weights**2 * chances * (1 - 2 * chances)) @ (weights * (1 - chances) + 3 * slopes * means)
    third += (3 * weights * slopes**2) @ (chances * (means**2 - variances)) - cubed(slopes) @ (variances * fit.skews)
    return Score.of(total, variance if variance > 1e-6 * second else 0.0, third)


def chances_of_zero(fit: Fit) -> Floats:
    if fit.family != "binomial" and not fit.excess:
        return np.exp(-fit.expected)
    return np.exp(-np.log1p(np.maximum(fit.excesses * fit.expected, 1e-16 - 1)) / fit.excesses)


def favours_extra_zeros(fit: Fit) -> bool:
    """Whether a Poisson fit's counts are likelier with some set to zero than with a negative binomial's spread."""
    counts, means, size = (
        fit.counts,
        fit.means * fit.weights,
        1 / with_excess(replace(fit, family="negative_binomial")).excess,
    )
    wide = special.gammaln(counts + size) - special.gammaln(size) - size * np.log1p(means / size)
    wide += counts * np.log(means / (means + size))
    inflated = -np.inf
    for kept in (0.98, 0.95, 0.9, 0.8, 0.7, 0.55, 0.4, 0.2):
        of_poisson = math.log(kept) + counts * np.log(means / kept) - means / kept
        inflated = max(inflated, np.where(counts, of_poisson, np.logaddexp(of_poisson, math.log1p(-kept))).sum())
    return bool(inflated > wide.sum())
