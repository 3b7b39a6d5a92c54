"""A fitted model, as far as its export shows it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy import special

from plotsignal.arrays import Floats, Ints
from plotsignal.plot import FamilyName, LinkName
from plotsignal.residuals.families import FAMILIES, LINKS
from plotsignal.residuals.inversion import DEVIANCE, count_residuals

#: Quantile residuals stop here, at about 8.2, since a float cannot tell a greater share from 1.
LEAST_SHARE = 1e-16


@dataclass(frozen=True, eq=False)
class Fit:
    family: FamilyName | None
    link: LinkName | None
    #: Both for one trial or one unit of exposure.
    means: Floats
    responses: Floats
    #: Trials, exposures or precisions: each divides its row's variance.
    weights: Floats
    #: The k of a negative binomial's or a gamma's variance.
    excess: float = 0.0
    #: Whether the model is held to its family's distribution, and not only to its mean.
    claims_family: bool = False
    #: Whether the residuals are of a type that only the fit itself gives out, so that they are of its own rows.
    is_own: bool = False

    def take(self, rows: Ints) -> "Fit":
        return replace(self, means=self.means[rows], responses=self.responses[rows], weights=self.weights[rows])

    @property
    def has_counts(self) -> bool:
        return self.family is not None and FAMILIES[self.family].support == "counts"

    @cached_property
    def counts(self) -> Floats:
        return np.rint(self.responses * self.weights)

    @cached_property
    def expected(self) -> Floats:
        """The mean of each count; for a gamma fit, of each response."""
        return self.means * self.weights if self.has_counts else self.means

    @cached_property
    def errors(self) -> Floats:
        return (self.counts if self.has_counts else self.responses) - self.expected

    @cached_property
    def excesses(self) -> Floats:
        """The k in each row's variance, which is m + km² for a count and km² for a gamma response."""
        if self.family == "binomial":
            return -1 / self.weights
        return np.full(len(self.means), self.excess) if self.has_counts else self.excess / self.weights

    @cached_property
    def variances(self) -> Floats:
        return self.expected * np.maximum(self.has_counts + self.excesses * self.expected, 1e-300)

    @cached_property
    def skews(self) -> Floats:
        """dV/dm, which is each row's third cumulant over its variance."""
        return self.has_counts + 2 * self.excesses * self.expected

    @cached_property
    def linear(self) -> Floats:
        """The linear predictor η."""
        return LINKS[self.link_or_usual].linear(self.means)

    @cached_property
    def gradients(self) -> Floats:
        """dm/dη over the variance. The fit makes these times the errors sum to zero, alone and times η."""
        return LINKS[self.link_or_usual].slope(self.means) * (self.expected / self.means) / self.variances

    @property
    def link_or_usual(self) -> LinkName:
        return self.link or FAMILIES[self.family or "gaussian"].links[0]

    def chances_up_to(self, counts: Floats) -> Floats:
        """The distribution function of each row's count."""
        at = np.maximum(counts, 0)
        if self.family == "binomial":
            chances = special.betaincc(at + 1, np.maximum(self.weights - at, 1e-300), self.means)
        elif self.excess:
            chances = special.betainc(1 / self.excess, at + 1, 1 / (1 + self.excess * self.expected))
        else:
            chances = special.pdtr(at, self.expected)
        return np.where(counts < 0, 0.0, chances)

    def quantile_residuals(self, uniforms: Floats) -> Floats:
        """Dunn and Smyth's (1996): standard normal if the model holds. A count takes a random place within its step."""
        if self.has_counts:
            below = self.chances_up_to(self.counts - 1)
            shares = below + uniforms * (self.chances_up_to(self.counts) - below)
        else:
            shares = special.gammainc(1 / self.excesses, self.responses / self.means / self.excesses)
        return special.ndtri(np.clip(shares, LEAST_SHARE, 1 - LEAST_SHARE))

    def deviance_residuals(self) -> Floats:
        if self.has_counts:
            return count_residuals(self.counts, self.expected, self.excesses, DEVIANCE)
        ratios = self.responses / self.means
        return np.copysign(np.sqrt(2 * self.weights * np.maximum(ratios - 1 - np.log(ratios), 0)), ratios - 1)

    def draw(self, rng: Generator, means: Floats) -> Floats:
        """Responses from the family, at these means."""
        if self.family == "binomial":
            return rng.binomial(np.minimum(self.weights, 1e18).astype(np.int64), means) / self.weights
        if self.excess:
            means = np.maximum(rng.gamma(1 / self.excesses, means * self.excesses), 1e-300)
        return rng.poisson(np.minimum(means * self.weights, 1e18)) / self.weights if self.has_counts else means
