"""The families and links of generalised linear models, as two tables.

Each family with a distribution here has a variance of c + aμ + kμ² (Morris 1982). So one set of formulas serves the
Poisson (k = 0), the negative binomial (k = 1/θ), the binomial (k = -1/trials) and the gamma (a = 0, k = 1/shape).
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.plot import FamilyName, LinkName

#: Like R, keep a probability this far from 0 and 1.
EDGE = float(np.finfo(np.float64).eps)


class Link(NamedTuple):
    #: η from μ, μ from η, and dμ/dη from μ.
    linear: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


LINKS: dict[LinkName, Link] = {
    "identity": Link(np.asarray, np.asarray, np.ones_like),
    "log": Link(np.log, np.exp, np.asarray),
    "logit": Link(special.logit, special.expit, lambda mean: mean * (1 - mean)),
    "probit": Link(special.ndtri, special.ndtr, lambda mean: np.exp(-(special.ndtri(mean) ** 2) / 2) / 2.5066282746),
    "cloglog": Link(
        lambda mean: np.log(-np.log1p(-mean)),
        lambda linear: -np.expm1(-np.exp(linear)),
        lambda mean: -(1 - mean) * np.log1p(-mean),
    ),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda mean: -(mean**2)),
}


class Family(NamedTuple):
    #: As a sentence names it.
    title: str
    #: The usual one first.
    links: tuple[LinkName, ...]
    #: The variance, up to a factor, from the mean and the negative binomial's k.
    variance: Callable[[Floats, Floats], Floats]
    #: The least and greatest mean. A binomial's is the share of successes.
    bounds: tuple[float, float]
    #: What the response is, where the family gives it a whole distribution.
    support: Literal["counts", "positive"] | None = None

    def allows(self, means: Floats) -> bool:
        return bool(self.bounds[0] <= means.min() and means.max() <= self.bounds[1] and np.isfinite(means.sum()))

    def inside(self, means: Floats) -> Floats:
        """The means, off the bounds at which the variance vanishes."""
        return np.clip(means, self.bounds[0] + EDGE * min(np.abs(means).max() or 1, 1), self.bounds[1] - EDGE)


_BINOMIAL = Family("binomial", ("logit", "probit", "cloglog", "log", "identity"), lambda m, _: m * (1 - m), (0, 1))
_POISSON = Family("Poisson", ("log", "identity"), lambda m, _: m, (0, np.inf))

FAMILIES: dict[FamilyName, Family] = {
    "gaussian": Family("Gaussian", ("identity", "log", "inverse"), lambda m, _: np.ones_like(m), (-np.inf, np.inf)),
    "binomial": _BINOMIAL._replace(support="counts"),
    "poisson": _POISSON._replace(support="counts"),
    "negative_binomial": Family("negative binomial", ("log",), lambda m, k: m * (1 + k * m), (0, np.inf), "counts"),
    "gamma": Family("gamma", ("log", "inverse", "identity"), lambda m, _: m**2, (0, np.inf), "positive"),
    # A Tweedie fit is held to its mean alone, so its power matters little: this is the usual one.
    "tweedie": Family("Tweedie", ("log",), lambda m, _: m**1.5, (0, np.inf)),
    "quasipoisson": _POISSON._replace(title="quasi-Poisson"),
    "quasibinomial": _BINOMIAL._replace(title="quasi-binomial"),
}
#: The family that has the same residuals and equations, and estimates its dispersion.
QUASI: dict[FamilyName, FamilyName] = {"poisson": "quasipoisson", "binomial": "quasibinomial"}
