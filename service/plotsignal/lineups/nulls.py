"""Null plots that differ from the data in nothing but the pattern.

Each maker takes a case whose points are sorted, and gives a function from a random stream to one null plot.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import Unusable
from plotsignal.inference.case import Case, is_constant
from plotsignal.lineups import laws
from plotsignal.lineups.errors import fit_of, offset, spreads, untilted
from plotsignal.lineups.grain import grain_of
from plotsignal.lineups.rounding import refitted, rounding_of, settled
from plotsignal.lineups.stripes import fit_stripes
from plotsignal.networks.raster import rescaled
from plotsignal.plot import Plot
from plotsignal.readers.plots import blom_shares
from plotsignal.stats.pooling import cut_strata

Method = Literal["permute", "rotate", "parametric", "bootstrap", "distribution"]
Maker = Callable[[Generator], Plot]

LARGEST = np.finfo(np.float64).max


def choose_method(case: Case, asked: Method | None, law: laws.Law | None, grouped: bool) -> Method:
    """The method that was asked for, or the one that suits the case. Raises `Unusable` for one that cannot serve."""
    plot = case.plot
    allowed: tuple[Method, ...] = ("permute", "parametric", "bootstrap", "distribution", "rotate")
    what = "a scatterplot"
    if grouped or plot.reference:
        allowed, what = ("permute",), "a plot with groups" if grouped else "a plot with a reference"
    elif plot.kind == "qq":
        allowed, what = ("distribution", "parametric"), "a Q-Q plot"
    elif predicts_levels(case):
        allowed, what = ("parametric",), "0/1 responses, ratings and small counts"
        if plot.units is not None:
            raise Unusable(
                "conflicting_options",
                f"Nulls for {what} have independent rows. Leave out unit, or simulate panels from your own model "
                "and send them to /v1/lineup/evaluate.",
            )
    elif plot.units is not None:
        allowed, what = ("permute",), "a plot with units"
    elif plot.kind == "scatter":
        allowed = allowed[:-1]
    method = asked or ("distribution" if law else allowed[0])
    if method not in allowed:
        raise Unusable("conflicting_options", f"null_method={method} does not suit {what}. Use {' or '.join(allowed)}.")
    if law and method != "distribution":
        raise Unusable("conflicting_options", f"distribution={law} needs null_method=distribution. Leave one out.")
    return method


def predicts_levels(case: Case) -> bool:
    """Whether the response has a few levels, and the predictions are its mean."""
    return case.response != "continuous" and case.judge != "quantile"


def null_maker(case: Case, method: Method, law: laws.Law) -> Maker:
    plot = case.plot
    if plot.reference:
        return swap_with_reference(plot, plot.reference)
    if predicts_levels(case):
        return redraw_levels(case)
    if plot.kind == "qq":
        return redraw_sample(plot, law)
    return redraw_errors(case, method, law)


def drawn_like(values: Floats, law: laws.Law) -> Callable[[Generator], Floats]:
    unit = 1.0 if law == "poisson" else unit_of(values)
    return lambda rng: restored(laws.draw(law, values / unit, rng.uniform(1e-16, 1, len(values))), unit)


def redraw_sample(plot: Plot, law: laws.Law) -> Maker:
    draw, grain = drawn_like(plot.y, law), grain_of(plot.y)
    return lambda rng: replace(plot, y=np.sort(grain.apply(draw(rng))))


def expected_sample(ascending: Floats, law: laws.Law) -> Floats:
    """The x of a Q-Q plot against this distribution."""
    unit = 1.0 if law == "poisson" else unit_of(ascending)
    return restored(laws.fit(law, ascending / unit)(blom_shares(len(ascending))), unit)


def redraw_errors(case: Case, method: Method, law: laws.Law) -> Maker:
    plot, n = case.plot, len(case.plot.y)
    unit = unit_of(plot.y)
    x, y = rescaled(plot.x), plot.y / unit
    fit = fit_of(case, x, y)
    if method == "rotate" and not fit.size:
        raise Unusable(
            "conflicting_options",
            "null_method=rotate is for the residuals of least squares, but these do not have a mean of zero. "
            "Use permute or parametric.",
        )
    errors = untilted(y, fit.basis[1]) if len(fit.basis) == 2 and method in ("permute", "bootstrap") else y
    spread = spreads(errors, strips_of(plot)) if case.judge in ("mean", "quantile") else np.ones(n)
    errors = errors / spread
    errors = errors - offset(case, errors)
    inflation = math.sqrt(n / max(n - fit.size, 1))

    def deal(rng: Generator) -> Floats:
        if method == "permute":
            return rng.permutation(errors) if plot.units is None else shuffle_units(rng, errors, plot.units)
        if method == "bootstrap":
            drawn = rng.choice(errors, n)
            return drawn + (errors.mean() - drawn.mean())
        if method == "distribution":
            return drawn_like(errors * unit, law)(rng) / unit
        normal = rng.standard_normal(n) * errors.std() * inflation
        return normal + errors.mean() - normal.mean()

    (round_alike, step), kept = rounding_of(plot), fit.part(y)

    def make(rng: Generator) -> Plot:
        null = deal(rng) * spread
        if fit.size:
            null = null - fit.part(null)
            if method == "rotate":
                null *= np.linalg.norm(y - kept) / np.linalg.norm(null)
            null = refitted(lambda shift: round_alike(restored(null + kept - shift, unit)) / unit, y, fit)
            null = settled(rng, null, y, fit, step / unit)
        if case.response != "continuous" and plot.fitted is not None:
            response = plot.fitted + plot.y
            null = ((plot.fitted + null * unit).clip(response.min(), response.max()) - plot.fitted) / unit
        return replace(plot, y=round_alike(restored(null, unit)))

    return make


def redraw_levels(case: Case) -> Maker:
    plot, fitted = case.plot, case.plot.fitted
    assert fitted is not None
    stripes = fit_stripes(np.rint(2 * (fitted + plot.y)) / 2, fitted, case.response == "binary")
    fit, grain = fit_of(case, rescaled(plot.x), plot.y), grain_of(plot.y)
    # A refit moves a mean in proportion to its variance, so that certain predictions stay certain.
    give = stripes.variances(fitted) / max(stripes.variances(fitted).mean(), 1e-12)

    def residuals(shares: Floats, shift: Floats) -> Floats:
        return grain.apply(stripes.draw(fitted - give * shift, shares) - fitted)

    return lambda rng: replace(plot, y=refitted(partial(residuals, rng.random((2, len(fitted)))), plot.y, fit))


def shuffle_units(rng: Generator, errors: Floats, units: Ints) -> Floats:
    """Units trade their means, and each turns its own pattern over or not, so that rows stay as dependent as before."""
    means = np.bincount(units, errors) / np.bincount(units)
    return rng.permutation(means)[units] + rng.choice([-1, 1], len(means))[units] * (errors - means[units])


def swap_with_reference(plot: Plot, reference: Plot) -> Maker:
    """Neighbours in x, or whole units, trade places between the two tables. So each panel has its own reference."""
    x, y = np.concatenate([plot.x, reference.x]), np.concatenate([plot.y, reference.y])
    order = np.lexsort((y, x))
    x, y, in_batch = x[order], y[order], order < len(plot.x)
    strata = x if plot.x_type == "group" else cut_strata(x, in_batch, False)
    units = None
    if plot.units is not None and reference.units is not None:
        units = np.concatenate([plot.units, reference.units + plot.units.max() + 1])[order]

    def make(rng: Generator) -> Plot:
        if units is None:
            chosen = in_batch[np.argsort(np.unique(strata, return_inverse=True)[1] + rng.random(len(x)))]
        else:
            chosen = rng.permutation(np.bincount(units, in_batch) > 0)[units]
        rest = replace(reference, x=x[~chosen], y=y[~chosen], fitted=None, units=None)
        return replace(plot, x=x[chosen], y=y[chosen], fitted=None, units=None, reference=rest)

    return make


def strips_of(plot: Plot) -> Ints:
    """The groups, or else runs of neighbours that are long enough to show their spread."""
    n = len(plot.x)
    if plot.x_type == "group" or is_constant(plot.x):
        return np.unique(plot.x, return_inverse=True)[1]
    return np.unique(plot.x.searchsorted(plot.x) * math.ceil(n**0.4) // n, return_inverse=True)[1]


def unit_of(values: Floats) -> float:
    """A power of two near the largest value. Dividing by it is exact, and makes the values safe to square."""
    return math.ldexp(0.5, math.frexp(np.abs(values).max())[1])


def restored(values: Floats, unit: float) -> Floats:
    with np.errstate(over="ignore"):
        return np.clip(values * unit, -LARGEST, LARGEST)
