"""Gross outliers as part of any null of residuals: they are signal, and they hide nothing else."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Pattern
from plotsignal.stats.effect import Effect
from plotsignal.stats.least_squares import is_centred
from plotsignal.stats.p_values import CERTAIN, sidak
from plotsignal.stats.regions import Region
from plotsignal.stats.scaling import is_constant, rescaled

#: The share of alpha at which outliers are signal. Only tails as long as t(2)'s ever reach it by chance, so the other
#: tests give up half as much.
OUTLIER_SHARE = 0.1
#: A far point is as plain among a million rows as among this many, so its effect is measured over no more.
EFFECT_ROWS = 200
MOST_MARKED = 4

AnyNull = TypeVar("AnyNull", bound=Null)


def beside_outliers(null: AnyNull, test: Callable[[AnyNull], Finding], share: float = OUTLIER_SHARE) -> Finding:
    """`test` of the rows that are not outliers, together with the test of those that are.

    A caller who names a `judge` of the mean asks about that alone, so the outliers are then only set aside.
    """
    outliers, plot = null.outliers, null.plot
    is_judged = null.options.judge in ("auto", "distribution")
    finding = test(without_outliers(null))
    if not is_judged:
        return finding
    neg_log_p = sidak((finding.neg_log_p, 1 - share / 2), (outliers.neg_log_p, share))
    # A fit that held the outliers was dragged by them, and the other rows sit askew for that reason alone.
    is_dragged = outliers.neg_log_p > CERTAIN and (null.claim.family is not None or is_centred(rescaled(plot.y)))
    is_plain = finding.neg_log_p > CERTAIN and finding.effect.bound >= null.options.min_effect and not is_dragged
    if outliers.neg_log_p + math.log(share) < min(finding.neg_log_p, null.neg_log_alpha):
        return replace(finding, neg_log_p=neg_log_p)
    # An error that is the ratio times the next largest has about this chi-squared, were that one a normal 3.
    excess = len(outliers.rows) * 9 * (min(outliers.ratio, 1e3) ** 2 - 1)
    n = min(len(plot.y), EFFECT_ROWS * len(outliers.rows))
    effect = Effect(n * math.log1p(excess / n), 1, n)
    return replace(finding, neg_log_p=neg_log_p) if is_plain else Finding(neg_log_p, effect, "outliers")


def without_outliers(null: AnyNull) -> AnyNull:
    """The null of the other rows. The network for least squares allows for outliers itself, and needs every row."""
    plot = null.plot
    if null.outliers.neg_log_p <= CERTAIN or is_centred(rescaled(plot.y)):
        return null
    others = plot.take(np.setdiff1d(np.arange(len(plot.y)), null.outliers.rows))
    return null if is_constant(others.y) else replace(null, plot=others)


def locate_beside_outliers(null: AnyNull, pattern: Pattern, locate: Callable[[AnyNull], list[Region]]) -> list[Region]:
    """Outliers are marked whatever the pattern, so that a picture can keep them from squeezing the rest."""
    if pattern == "outliers":
        return outlier_regions(null)
    return locate(without_outliers(null)) + (outlier_regions(null) if null.outliers.neg_log_p > CERTAIN else [])


def outlier_regions(null: Null) -> list[Region]:
    """A box round each of the furthest, or round those on each side if they are many."""
    plot, rows = null.drawn, null.outliers.rows
    is_above = null.plot.y[rows] > np.median(null.plot.y)
    parts = np.split(rows, len(rows)) if 0 < len(rows) <= MOST_MARKED else [rows[is_above], rows[~is_above]]
    return [
        Region(
            (plot.x[part].min(), plot.x[part].max()),
            (plot.y[part].min(), plot.y[part].max()),
            "outlier" if len(part) == 1 else f"{len(part):,} outliers",
            True,
            part,
        )
        for part in parts
        if len(part)
    ]
