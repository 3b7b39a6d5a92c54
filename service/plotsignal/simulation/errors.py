"""Recovers a model's errors from its residuals, and deals them out afresh. Points arrive sorted by x."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import Unusable
from plotsignal.plot import Plot
from plotsignal.simulation.distributions import Distribution, drawn_like
from plotsignal.simulation.rounding import refitted, rounding_of, settled
from plotsignal.stats import groups
from plotsignal.stats.least_squares import FITTED_T, NEARLY_FITTED_T, LeastSquares, is_centred, slope_t
from plotsignal.stats.scaling import is_constant, rescaled, restored, standardised, unit_of

Method = Literal["permute", "rotate", "parametric", "bootstrap", "distribution", "simulations"]
ERROR_METHODS: tuple[Method, ...] = ("permute", "rotate", "parametric", "bootstrap", "distribution")
#: From a random stream to one null plot.
Sampler = Callable[[Generator], Plot]

#: Residuals this many standard errors off zero are centred before they make nulls. A smaller offset may be chance,
#: and were it in the data's panel alone, that panel would be picked too often.
CLEAR_Z = 3.0


def redraw_errors(
    plot: Plot,
    method: Method,
    distribution: Distribution,
    offset: Callable[[Floats], float] = lambda errors: 0.0,
    keeps_spread: bool = False,
    is_bounded: bool = False,
    sequence: Ints | None = None,
) -> Sampler:
    """`offset` tells how far errors sit from where the null has them. A bounded response keeps to its range.

    `sequence` puts serially dependent points in the order of time.
    """
    n, unit = len(plot.y), unit_of(plot.y)
    y = plot.y / unit
    fit = fit_of(plot, y)
    if method == "rotate" and not fit.size:
        raise Unusable(
            "conflicting_options",
            "null_method=rotate is for the residuals of least squares, but these do not have a mean of zero. "
            "Use permute or parametric.",
        )
    errors = untilted(y, fit.x) if fit.intercept and fit.x is not None and method in ("permute", "bootstrap") else y
    spread = spreads(errors, strips_of(plot)) if keeps_spread else np.ones(n)
    errors = errors / spread
    errors = errors - offset(errors)
    inflation = math.sqrt(n / max(n - fit.size, 1))

    def deal(rng: Generator) -> Floats:
        if method == "permute" and sequence is not None:
            # Turned round in time as a whole, the errors stay as dependent as they were.
            dealt = np.empty(n)
            dealt[sequence] = np.roll(errors[sequence][:: rng.choice([-1, 1])], rng.integers(n // 10, n - n // 10))
            return dealt
        if method == "permute":
            return rng.permutation(errors) if plot.units is None else shuffle_units(rng, errors, plot.units)
        if method == "bootstrap":
            drawn = rng.choice(errors, n)
            return drawn + (errors.mean() - drawn.mean())
        if method == "distribution":
            return drawn_like(errors * unit, distribution, rng) / unit
        normal = rng.standard_normal(n) * errors.std() * inflation
        return normal + errors.mean() - normal.mean()

    (round_alike, step), kept = rounding_of(plot), fit.fitted(y)

    def sample(rng: Generator) -> Plot:
        null = deal(rng) * spread
        if fit.size:
            null = fit.residuals(null)
            if method == "rotate":
                null *= np.linalg.norm(y - kept) / np.linalg.norm(null)
            null = refitted(lambda shift: round_alike(restored(null + kept - shift, unit)) / unit, y, fit)
            null = settled(rng, null, y, fit, step / unit)
        if is_bounded and plot.fitted is not None:
            response = plot.fitted + plot.y
            null = ((plot.fitted + null * unit).clip(response.min(), response.max()) - plot.fitted) / unit
        return replace(plot, y=round_alike(restored(null, unit)))

    return sample


def fit_of(plot: Plot, y: Floats) -> LeastSquares:
    """What fitting has taken out of the rescaled residuals. Nulls that kept it would be easy to tell from the data."""
    if plot.kind != "residual":
        return LeastSquares(intercept=False)
    if groups.are_fitted(plot.x, y, plot.x_order):
        return LeastSquares(groups=np.unique(plot.x, return_inverse=True)[1])
    x, centred = rescaled(plot.x), is_centred(y)
    has_line = plot.x_type != "group" and not is_constant(x)
    has_line = has_line and slope_t(x, y) <= (NEARLY_FITTED_T if centred else FITTED_T)
    return LeastSquares(standardised(x) if has_line else None, intercept=centred)


def shuffle_units(rng: Generator, errors: Floats, units: Ints) -> Floats:
    """Units trade their means, and each flips the sign of its deviations or not, which keeps rows dependent."""
    means = np.bincount(units, errors) / np.bincount(units)
    return rng.permutation(means)[units] + rng.choice([-1, 1], len(means))[units] * (errors - means[units])


def strips_of(plot: Plot) -> Ints:
    """The groups, or else runs of neighbours that are long enough to show their spread."""
    n = len(plot.x)
    if plot.x_type == "group" or is_constant(plot.x):
        return np.unique(plot.x, return_inverse=True)[1]
    return np.unique(plot.x.searchsorted(plot.x) * math.ceil(n**0.4) // n, return_inverse=True)[1]


def untilted(residuals: Floats, x: Floats) -> Floats:
    """The residuals with the error of the fitted slope put back, as far as their own shape shows it.

    That error tilts the sharp edge of a skewed distribution, and an outlier tilts everything. Plain shuffling
    would blur the edge in every panel but the data's. Among the slopes that least squares cannot rule out, the one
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
