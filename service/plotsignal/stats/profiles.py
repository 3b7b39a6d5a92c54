"""Profiles: evidence summed along x, and standardised until it is white noise under the null.

A mean, a quantile and a change from a reference all come down to terms, one a point, that should average zero at
every x. Their sum, and the contrasts between halves, quarters and so on of the plot (its Haar coefficients), are
each divided by their own standard error. So one small network and one null table serve all of those nulls,
whatever the spread of the terms and however it changes along x.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.errors import beyond_floats
from plotsignal.plot import Pattern
from plotsignal.stats.effect import Effect, support
from plotsignal.stats.ranks import Ranks

STRIPS, CHANNELS = 32, 4


def haar_matrix() -> Floats:
    """Orthonormal rows: the sum, then the contrasts from coarse to fine."""
    rows = np.ones((1, 1))
    while len(rows) < STRIPS:
        rows = np.vstack([np.kron(rows, [1, 1]), np.kron(np.eye(len(rows)), [1, -1])]) / math.sqrt(2)
    return rows


def rank_scores(count: int = 256) -> Floats:
    """Orthonormal polynomials of the normal score, which respond to level, spread, skew and tails."""
    powers, triangle = np.linalg.qr(np.vander(ndtri((np.arange(count) + 0.5) / count), CHANNELS + 1, increasing=True))
    return np.ascontiguousarray((powers * np.sign(np.diag(triangle))).T[1:] * math.sqrt(count))


HAAR, RANK_SCORES = haar_matrix(), rank_scores()
RAMP = HAAR @ (np.arange(STRIPS) - (STRIPS - 1) / 2) / math.sqrt(STRIPS * (STRIPS**2 - 1) / 12)


@dataclass(frozen=True)
class Terms:
    """The points' terms from left to right, with a row for each channel: one, or all four."""

    values: Floats
    #: The variance of each term under the null if `exact`, and otherwise a floor for it.
    variances: Floats
    exact: bool
    #: The points, or the events where those are rare, that the effect size is measured per.
    n: float
    #: By how much each term may be off either way, where the null leaves that open.
    slack: Floats | None = None

    def strips(self) -> Ints:
        """The strip of each point. Strips are halfway between equal in points and equal in known variance."""
        if not math.isfinite(mean := self.variances[0].mean()):
            raise beyond_floats()
        # Predicted probabilities can be so small that the reciprocal of their sum overflows.
        weights = self.variances[0] + (mean if mean > 1e-300 else 1.0)
        return ((np.cumsum(weights) - weights / 2) * (STRIPS / weights.sum())).astype(np.int64)

    def coefficients(self) -> Floats:
        slack = np.zeros(self.values.shape[1]) if self.slack is None else self.slack
        return standardised_haar(self.values, self.variances, slack, self.strips(), self.exact)


def rank_terms(ranks: Ranks) -> Terms:
    """For independence: the scores of y, which sum to zero."""
    n = len(ranks.rows)
    scores = RANK_SCORES[:, (2 * ranks.y_ranks + 1) * RANK_SCORES.shape[1] // (2 * n)]
    scores = np.ascontiguousarray(scores - scores.mean(axis=1, keepdims=True))
    return Terms(scores, np.ones_like(scores), exact=True, n=n)


def events(chances: Floats) -> float:
    """The sample size of an effect: all the points where events are common, and the events where they are rare."""
    rarer = np.minimum(chances, 1 - chances).mean()
    return max(float(len(chances) * rarer / (1 - rarer)), 1.0)


@kernel
def standardised_haar(values: Floats, variances: Floats, slack: Floats, strips: Ints, exact: bool) -> Floats:
    coefficients = np.zeros((len(values), STRIPS))
    for channel in range(len(values)):
        # Binary trees as heaps: node 1 is the whole plot, and the strips are the leaves.
        sums, known, second, fourth, open_by = np.zeros((5, 2 * STRIPS))
        for k in range(len(strips)):
            leaf, value = STRIPS + strips[k], values[channel, k]
            sums[leaf] += value
            known[leaf] += variances[channel, k]
            second[leaf] += value**2
            fourth[leaf] += value**4
            open_by[leaf] += slack[k]
        for node in range(STRIPS - 1, 0, -1):
            left, right = 2 * node, 2 * node + 1
            for tree in (sums, known, second, fourth, open_by):
                tree[node] = tree[left] + tree[right]
            on_left, on_right = variance(known[left], second[left], exact), variance(known[right], second[right], exact)
            if min(on_left, on_right) < 1e-100:
                continue
            weight, spread = weighting(on_left, on_right, fourth[left] / on_left**2 + fourth[right] / on_right**2)
            if exact:
                weight = known[left] / known[right] if known[left] * known[right] > 0 else 1.0
                spread = on_left + weight**2 * on_right
            contrast = shrunk(sums[left] - weight * sums[right], open_by[left] + weight * open_by[right])
            coefficients[channel, node] = contrast / math.sqrt(spread)
        whole = max(variance(known[1], second[1], exact), 1e-100)
        coefficients[channel, 0] = shrunk(sums[1], open_by[1]) / math.sqrt(whole)
    return coefficients


@kernel
def weighting(left: float, right: float, doubt: float) -> tuple[float, float]:
    """For two estimated variances: the weight of the right sum in a contrast, and the variance to allow it.

    A weight of their ratio would make the contrast independent of the total. But with skewed terms the estimates
    follow the sums, so the ratio is trusted only as far as its precision allows, and the contrast pays for the
    correlation that is left. The two constants hold fans of lognormal errors to their false-alarm rate.
    """
    weight = (left / right) ** (1 / (1 + 6 * doubt))
    return weight, left + weight**2 * right + 5 * (left - weight * right) ** 2 / (left + right)


@kernel
def variance(known: float, observed: float, exact: bool) -> float:
    """Part of any excess over a known variance counts, as in Bernstein's bound: a few rare events are not normal."""
    return known + max(observed - known, 0.0) * (0.4 if exact else 1.0)


@kernel
def shrunk(value: float, by: float) -> float:
    return math.copysign(max(abs(value) - by, 0.0), value)


def describe(coefficients: Floats, terms: Terms) -> tuple[Effect, Pattern]:
    """The best supported description of each channel, and the name of the largest part."""
    depths = 2 ** np.arange(6)
    statistics = np.cumsum(coefficients**2, axis=1)[:, depths - 1]
    supports = np.array([[support(*pair) for pair in zip(row, depths * 1.0, strict=True)] for row in statistics])
    chosen = supports.argmax(axis=1)
    kept = (supports.max(axis=1) > 0) | (supports.max(axis=1) == supports.max())
    excess = (statistics[np.arange(len(chosen)), chosen] - depths[chosen]) * kept
    total = float(excess.sum())
    if not terms.exact:
        # Terms that supply their own variance count the signal as noise, so their contrasts measure n·R².
        contrasts = max(total - coefficients[0, 0] ** 2, 0)
        total += -terms.n * math.log1p(-min(contrasts / terms.n, 0.99)) - contrasts
    effect = Effect(total, float(depths[chosen] @ kept), terms.n)

    channel = int(excess.argmax())
    if channel:
        return effect, "heteroskedastic" if channel == 1 else "other"
    level, slope = coefficients[0, 0] ** 2, (coefficients[0] @ RAMP) ** 2
    parts: dict[Pattern, float] = {"bias": level, "linear": slope, "nonlinear": excess[0] - level - slope}
    return effect, max(parts, key=parts.__getitem__)
