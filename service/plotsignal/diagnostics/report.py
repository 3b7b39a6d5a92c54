"""Puts together the `diagnostics` field of an answer."""

import math

import numpy as np

from plotsignal.answers import Diagnostics, Outlier, Test
from plotsignal.arrays import Floats, Ints
from plotsignal.diagnostics import classical, measures
from plotsignal.diagnostics.advice import advise
from plotsignal.errors import beyond_floats
from plotsignal.nulls.base import Null
from plotsignal.nulls.family import FromFamily
from plotsignal.plot import Plot
from plotsignal.result import Result
from plotsignal.stats.least_squares import LeastSquares
from plotsignal.stats.p_values import CERTAIN
from plotsignal.stats.scaling import is_constant, rescaled, spread_of, standardised

MOST_OUTLIERS = 10


def diagnose(result: Result) -> Diagnostics:
    null, alpha = result.null, result.null.options.alpha
    plot = result.given if result.given.source == "image" else null.drawn
    if not np.isfinite(plot.y).all():
        raise beyond_floats()
    # Least squares' own outliers, normality and constant spread say nothing of a model that assumes none of them.
    is_gaussian = null.claim.about in ("noise", "spread", "exact") and null.claim.family in (None, "gaussian")
    is_normal = is_gaussian or (null.claim.about != "mean" and null.response != "binary")
    x, y = standardised(rescaled(plot.x)), standardised(rescaled(plot.y))
    levels = np.empty(len(x), np.int64)
    ascending = plot.x_ascending
    levels[plot.x_order] = np.append(0, np.cumsum(ascending[1:] != ascending[:-1]))
    if plot.kind == "qq" or is_constant(plot.x):
        model = LeastSquares()
    else:
        model = LeastSquares(groups=levels) if plot.x_type == "group" else LeastSquares(x)
    residuals = model.residuals(y)

    points, t, p_values = classical.outliers(model, residuals, alpha) if is_gaussian else gross_outliers(null)
    outliers = [describe(plot, *found) for found in zip(points[:MOST_OUTLIERS], t, p_values, strict=False)]
    response = response_of(plot) if is_gaussian else None
    # Against another column, the response's own line in that column is not the model that is being checked.
    model_of_response = model if plot.fitted is None else LeastSquares(standardised(rescaled(plot.fitted)))
    box_cox = None if response is None else classical.box_cox(model_of_response, response, plot.x_order)
    has_line = model.x is not None and not is_constant(plot.y)
    return Diagnostics(
        slope=classical.slope(model, y, residuals),
        reset=classical.reset(model, residuals),
        breusch_pagan=classical.breusch_pagan(model, residuals) if is_normal else None,
        normality=classical.anderson_darling(residuals) if is_normal else None,
        lack_of_fit=classical.lack_of_fit(model, levels, residuals),
        **count_tests(null),
        outliers=outliers,
        outlier_count=len(points),
        box_cox=box_cox,
        distance_correlation=measures.distance_correlation(x, y, plot.x_order, plot.y_order) if has_line else None,
        stringy=measures.stringy(plot) if has_line else None,
        advice=advise(result, outliers, box_cox),
    )


def gross_outliers(null: Null) -> tuple[Ints, Floats, Floats]:
    """Those that the verdict has found, with their distances from the median in robust standard deviations."""
    found, y = null.outliers, rescaled(null.plot.y)
    points = found.rows[: len(found.rows) * (found.neg_log_p > CERTAIN)]
    z = (y[points] - np.median(y)) / max(spread_of(np.sort(y)), 1e-100)
    return points, z, np.full(len(points), math.exp(-found.neg_log_p))


def count_tests(null: Null) -> dict[str, Test]:
    if not isinstance(null, FromFamily):
        return {}
    with np.errstate(all="ignore"):
        found, (seen, expected) = null.test_counts(), null.zeros
        statistics = {"dispersion": null.dispersion, "zeros": seen / max(expected, 1e-100)}
    names: dict[str, str] = {"dispersion": "Pearson dispersion", "zeros": "zeros seen over expected"}
    return {
        key: Test(name=names[key], statistic=statistics[key], p_value=math.exp(-value)) for key, value in found.items()
    }


def response_of(plot: Plot) -> Floats | None:
    """The response, where it is known and positive. Pixels have no zero."""
    if plot.source == "image" or (plot.kind == "residual" and plot.fitted is None):
        return None
    if plot.fitted is None:
        return plot.y if plot.y.min() > 0 else None
    halves = plot.fitted / 2 + plot.y / 2
    # A response of zero may come back from the sum as a speck.
    return halves if (halves > 1e-12 * np.abs(plot.fitted)).all() else None


def describe(plot: Plot, point: int, t: float, p_value: float) -> Outlier:
    if plot.reading:
        across, down = plot.reading.pixels[point]
        return Outlier(row=None, x=across, y=down, t=t, p_adjusted=p_value)
    row = point if plot.rows is None else plot.rows[point]
    x = plot.labels[int(plot.x[point])] if plot.x_type == "group" else plot.x[point]
    return Outlier(row=int(row) + 1, x=x, y=plot.y[point], t=t, p_adjusted=p_value)
