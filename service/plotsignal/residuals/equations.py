"""Tells a model's family and link by its estimating equations.

With u = w (y - μ) (dμ/dη) / V(μ), a generalised linear model with an intercept makes both Σu and Σuη zero. No other
family or link does so for the same means, unless the model has one mean for each group.
"""

import math
from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats, kernel
from plotsignal.residuals.families import FAMILIES, LINKS
from plotsignal.residuals.fit import Fit
from plotsignal.stats.scaling import unit_of

#: In standard errors, sums this small are solved, as far as a solver's tolerance and a file's rounding let them be.
#: Held-out predictions pass both once in 15,000 times.
SOLVED = 0.01
#: Smaller gaps than this say nothing more.
LEAST_GAP = 1e-6
#: Where least squares nearly solves its equations too, the better fit must come this many times closer.
CLEARLY = 10


@kernel
def standardised_sums(scores: Floats, linear: Floats) -> tuple[float, float]:
    """Σu and Σu(η - mean η), each over the root of its terms' sum of squares."""
    unit, across = unit_of(scores), unit_of(linear)
    centre = (linear / across).mean()
    level = level_squares = slope = slope_squares = 0.0
    for row in range(len(scores)):
        score = scores[row] / unit
        moment = score * (linear[row] / across - centre)
        level, level_squares = level + score, level_squares + score * score
        slope, slope_squares = slope + moment, slope_squares + moment * moment
    return level / math.sqrt(level_squares + 1e-300), slope / math.sqrt(slope_squares + 1e-24 * level_squares + 1e-300)


def sums_of(fit: Fit) -> tuple[float, float]:
    assert fit.family is not None
    link, variances = LINKS[fit.link_or_usual], FAMILIES[fit.family].variance(fit.means, fit.excess * fit.weights)
    return standardised_sums(fit.weights * (fit.responses - fit.means) * link.slope(fit.means) / variances, fit.linear)


def gap_of(fit: Fit) -> float:
    """How far the fit is from solving its equations, in standard errors."""
    level, slope = sums_of(fit)
    return max(abs(level), abs(slope), LEAST_GAP) if math.isfinite(level + slope) else math.inf


def with_link(fit: Fit) -> Fit:
    """With the link whose equations it solves. An offset or a penalty spoils the second, so the first may decide."""
    assert fit.family is not None
    if fit.link:
        return fit
    candidates = [replace(fit, link=link) for link in FAMILIES[fit.family].links]
    gaps: list[float] = []
    for candidate in candidates:
        gaps.append(gap_of(candidate))
        if gaps[-1] <= LEAST_GAP:
            return candidate
    if min(gaps) < SOLVED:
        return candidates[gaps.index(min(gaps))]
    return candidates[0] if abs(sums_of(candidates[0])[0]) < SOLVED else fit


def with_excess(fit: Fit) -> Fit:
    """A gamma or negative binomial fit, with the k at which its Pearson residuals have a mean square of one."""
    squares, n = (fit.responses / fit.means - 1) ** 2, len(fit.means)
    if fit.family == "gamma":
        return replace(fit, excess=max(float(fit.weights @ squares) / (n - 2), 1e-12))
    excess, noise = max(float(np.median(squares)), 1e-4), 1 / (fit.means * fit.weights)
    for _ in range(20):
        # Fisher scoring for the squares' own mean, which is noise + k.
        precisions = (noise + excess) ** -2
        excess = max(float(precisions @ (squares * n / (n - 2) - noise) / precisions.sum()), 1e-6)
    return replace(fit, excess=excess)


def with_solving_excess(fit: Fit) -> Fit:
    """A negative binomial fit with the k that best solves its equations, by Gauss-Newton steps in log k."""
    for _ in range(4):
        sums = np.array(sums_of(fit))
        change = (np.array(sums_of(replace(fit, excess=fit.excess * 1.01))) - sums) / math.log(1.01)
        if not (np.abs(sums).max() < 0.5 and change @ change > 1e-12):
            break
        fit = replace(fit, excess=fit.excess * math.exp(np.clip(-(change @ sums) / (change @ change), -0.5, 0.5)))
    return fit
