"""Responses of a few levels (0/1, ratings, counts), drawn so that each has its prediction as its mean.

The levels' chances are one base distribution, tilted exponentially to each mean (Rathouz and Gao 2009). Bernoulli,
binomial, Poisson and negative binomial responses all have this form, so the base is fitted and no family is assumed.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import beyond_floats
from plotsignal.plot import Plot
from plotsignal.residuals.response import is_whole
from plotsignal.simulation.errors import Sampler, fit_of
from plotsignal.simulation.precision import precision_of
from plotsignal.simulation.rounding import refitted
from plotsignal.stats.scaling import unit_of

ANCHORS = 24
#: Rarer levels than this many allow are merged with their neighbours.
MOST_LEVELS = 200
FITTING_ROUNDS, HALVINGS = 8, 26


@dataclass(frozen=True)
class Stripes:
    levels: Floats
    #: Rising means, and for each a row of the levels' chances. Means in between mix two rows.
    anchors: Floats
    chances: Floats
    #: Where levels were merged, the responses that each stands for: all in order, and where each level's start and end.
    responses: Floats | None = None
    bounds: Ints | None = None

    def draw(self, means: Floats, shares: Floats) -> Floats:
        """`shares` are two rows of uniform numbers, and a third where levels were merged."""
        rows = np.minimum(places(means, self.anchors) + shares[0], len(self.anchors) - 1).astype(np.int64)
        # With each row's number added, the cumulative chances are one rising sequence.
        steps = (self.chances.cumsum(axis=1) + np.arange(len(self.anchors))[:, None])[:, :-1].ravel()
        drawn = (steps.searchsorted(rows + shares[1]) - rows * (len(self.levels) - 1)).clip(0)
        if self.responses is None or self.bounds is None:
            return self.levels[drawn]
        start, end = self.bounds[drawn], self.bounds[drawn + 1]
        return self.responses[start + (shares[2] * (end - start)).astype(np.int64)]

    def variances(self, means: Floats) -> Floats:
        return np.interp(means, self.anchors, self.chances @ self.levels**2 - self.anchors**2).clip(0)


def redraw_levels(plot: Plot, is_binary: bool) -> Sampler:
    fitted = plot.fitted
    assert fitted is not None
    responses = fitted + plot.y
    # Shares and amounts have only the noise of that sum to lose.
    is_lattice = is_whole(responses, plot.y, 0.5)
    step = 0.5 if is_lattice else 10.0 ** (math.floor(math.log10(unit_of(plot.y))) - 6)
    stripes = fit_stripes(np.rint(responses / step) * step, fitted, is_binary, 1.0 if is_lattice else step)
    fit, precision = fit_of(plot, plot.y), precision_of(plot.y)
    # A refit moves a mean in proportion to its variance, so that certain predictions stay certain.
    weights = stripes.variances(fitted) / max(stripes.variances(fitted).mean(), 1e-12)

    def residuals(shares: Floats, shift: Floats) -> Floats:
        return precision.apply(stripes.draw(fitted - weights * shift, shares) - fitted)

    return lambda rng: replace(
        plot, y=refitted(partial(residuals, rng.random((2 + (stripes.bounds is not None), len(fitted)))), plot.y, fit)
    )


def fit_stripes(response: Floats, fitted: Floats, binary: bool, step: float = 1.0) -> Stripes:
    if binary:
        return Stripes(np.array([0.0, 1.0]), np.array([0.0, 1.0]), np.eye(2))
    # Predictions beyond every response that was seen need a level beyond them, unless the scale ends there.
    ends = np.array([np.floor(fitted.min() / step + 0.5), np.ceil(fitted.max() / step - 0.5)]) * step
    if response.min() >= 0:
        ends = ends.clip(0)
    levels = np.unique(np.append(response, ends))
    if len(levels) == 1:
        levels = np.append(levels, levels + 1)
    responses = bounds = None
    if len(levels) > MOST_LEVELS:
        # The ends stay levels of their own, since that is where responses pile up.
        starts = np.unique(np.r_[0, np.linspace(1, len(levels) - 1, MOST_LEVELS - 1).round().astype(np.int64)])
        responses = np.sort(np.append(response, levels[[0, -1]]))
        responses = np.sort(np.append(responses, np.setdiff1d(levels[starts], responses)))
        bounds = np.append(responses.searchsorted(levels[starts]), len(responses))
        sizes = np.diff(bounds).astype(np.float64)
        levels, seen = (np.add.reduceat(responses, bounds[:-1]) / sizes).astype(np.float64), sizes + 0.1
    else:
        seen = np.bincount(levels.searchsorted(response), minlength=len(levels)).astype(np.float64) + 0.1

    means = fitted.clip(levels[0], levels[-1])
    anchors = np.unique(np.append(np.quantile(means, np.linspace(0, 1, ANCHORS)), levels[[0, -1]]))
    if not np.isfinite(among_anchors := places(means, anchors)).all():
        raise beyond_floats()
    weights = np.bincount(among_anchors.round().astype(np.int64), minlength=len(anchors))
    base = seen.astype(np.float64)
    for _ in range(FITTING_ROUNDS):
        base *= np.clip(seen / (weights @ tilted(base, levels, anchors) + 0.1), 0.2, 5)
    return Stripes(levels, anchors, tilted(base, levels, anchors), responses, bounds)


def places(means: Floats, anchors: Floats) -> Floats:
    return np.interp(means, anchors, np.arange(len(anchors)))


def tilted(base: Floats, levels: Floats, means: Floats) -> Floats:
    """For each mean, base · exp(θ · level) with the θ that gives it, found by bisection on a stretched scale."""
    at, stride = np.zeros(len(means)), 4 + np.log(np.ptp(levels) + 1) / 2
    for _ in range(HALVINGS):
        logs = np.log(base) + np.sinh(at)[:, None] * (levels - levels[0]) / np.ptp(levels)
        chances = np.exp(logs - logs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        at += np.where(chances @ levels < means, stride, -stride)
        stride /= 2
    return chances
