"""The fit of a response and its predicted mean: the family whose equations they solve, or the one that is declared."""

from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.plot import FamilyName
from plotsignal.residuals.equations import (
    CLEARLY,
    LEAST_GAP,
    SOLVED,
    gap_of,
    standardised_sums,
    with_excess,
    with_link,
    with_solving_excess,
)
from plotsignal.residuals.export import Export, means_on
from plotsignal.residuals.families import FAMILIES, LINKS
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.response import is_whole


def of_predictions(export: Export) -> Fit | None:
    """A response and its mean, in the family whose equations they solve."""
    plot, weights = export.plot, export.weights
    responses, fits = export.fitted + plot.y, []
    least_squares = Fit("gaussian", "identity", export.fitted, responses, weights)
    sums = standardised_sums(weights * plot.y, export.fitted)
    gap = max(abs(sums[0]), abs(sums[1]), LEAST_GAP)
    if plot.weights is not None and max(map(abs, standardised_sums(weights**0.5 * plot.y, export.fitted))) < gap / 100:
        # The residuals have been weighted already.
        return replace(least_squares, responses=export.fitted + plot.y / weights**0.5)
    responses = np.rint(responses) if (is_counted := is_whole(responses, plot.y, 1.0)) else responses
    low, high = responses.min(), responses.max()
    if low > -1e-9 and (is_counted or gap > LEAST_GAP) and plot.reference is None:
        names: list[FamilyName] = ["binomial"] if high < 1 + 1e-9 else []
        names += ["poisson"] if is_counted or plot.weights is not None else []
        # Whatever its link, a gamma fit's relative errors sum to zero.
        is_relative = low > 0 and abs(standardised_sums(weights * plot.y / export.fitted, plot.y)[0]) < SOLVED
        names += ["gamma"] if is_relative or (low > 0 and export.fitted.min() <= 0) else []
        fits = [fit for name in names for fit in candidates(export, name, responses)]
        if is_counted and high > 1 and export.fitted.min() > 0 and min(map(gap_of, fits), default=1) > LEAST_GAP:
            fit = Fit("negative_binomial", "log", export.fitted, responses, weights)
            fits.append(with_solving_excess(with_excess(fit)))
    best, fit = min(((gap_of(fit), fit) for fit in fits), key=lambda found: found[0], default=(np.inf, least_squares))
    if is_counted and "y_true" in plot.columns and SOLVED / 4 < gap < best:
        # Any count model's errors may sum to zero, which leaves only one equation to tell by.
        return None
    if gap < SOLVED and gap * CLEARLY < best:
        return least_squares
    if best < SOLVED and best * CLEARLY < gap:
        return fit
    if gap >= SOLVED:
        return fit if best < SOLVED else None
    # A mean for each group solves every family's equations. R gives out plain residuals for least squares alone.
    if is_counted and high == 1:
        return fit
    return None if is_counted and "y_true" in plot.columns else least_squares


def candidates(export: Export, family: FamilyName, responses: Floats) -> list[Fit]:
    """Predictions that the family does not allow as means may be on the scale of the link."""
    table, is_difference = FAMILIES[family], "y_true" in export.plot.columns
    links = table.links[: 3 if table.bounds[1] == 1 else 2 if family == "gamma" else 1]
    if table.allows(export.fitted):
        means = table.inside(export.fitted)
        return [Fit(family, link, means, responses, export.weights) for link in links]
    return [
        Fit(family, link, means_on(link, export.fitted), responses, export.weights) for link in links * is_difference
    ]


def as_declared(export: Export, claims_family: bool) -> Fit:
    """A response and its prediction, in the declared family or on the scale of the declared link."""
    plot, table, weights = export.plot, FAMILIES[export.family or "gaussian"], export.weights
    responses, fitted = export.fitted + plot.y, export.fitted
    scaled = [(fitted, responses)]
    if export.link or not table.allows(fitted):
        means = LINKS[export.link or table.links[0]].mean(fitted)
        scaled.append((means, responses if "y_true" in plot.columns else means + plot.y))
    if plot.trials is not None:
        # Either column may count successes, or give their share.
        scaled = [(means / a, values / b) for means, values in scaled for a in (1, weights) for b in (weights, 1)]
    slack = 1e-3 * min(float(np.abs(plot.y).max()), 1.0)
    scaled = [
        (means, values)
        for means, values in scaled
        if table.allows(means) and table.bounds[0] - slack <= values.min() and values.max() <= table.bounds[1] + slack
    ]
    fits = [
        Fit(export.family, export.link, table.inside(means), np.clip(values, *table.bounds), weights)
        for means, values in scaled
    ]
    if table.support == "positive":
        fits = [fit for fit in fits if fit.responses.min() > 0]
    elif table.support and claims_family:
        whole = [fit for fit in fits if is_whole(fit.responses * weights, plot.y, 1.0)]
        # Other weights than trials and exposures leave no distribution to hold the counts to.
        claims_family = bool(whole) or plot.weights is None
        claims_family &= plot.weights is None or not any(is_whole(fit.responses, plot.y, 1.0) for fit in whole)
        fits = whole if claims_family else fits
    if not fits:
        raise Unusable("outside_family", refusal(export))
    fit = min(fits, key=lambda fit: abs(np.mean(fit.responses - fit.means)) / np.abs(fit.responses).mean())
    fit = replace(fit, claims_family=claims_family and table.support is not None)
    fit = with_excess(fit) if export.family in ("gamma", "negative_binomial") else fit
    return with_link(fit) if export.family else fit


def refusal(export: Export) -> str:
    table = FAMILIES[export.family or "gaussian"]
    needs = {"counts": "whole counts", "positive": "a positive response", None: "a response within its range"}
    advice = "Name the number of trials with trials, or use" if export.family == "binomial" else "Use"
    return (
        f"A {table.title} model has {needs[table.support]} and means that it allows, but these columns give none "
        f"as response, Pearson or deviance residuals. {advice} another family or link, or send the response and "
        "its predicted mean as y_true and y_pred."
    )
