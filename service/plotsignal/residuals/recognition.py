"""Recognises a model from its export: its family, its link, and the response behind each residual.

Counts are recognised by being whole numbers, and all else by its estimating equations. `family` and `link` narrow the
search to what the caller declares.
"""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from plotsignal.errors import Unusable
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.residuals.equations import (
    LEAST_GAP,
    SOLVED,
    standardised_sums,
)
from plotsignal.residuals.export import Export
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.predictions import as_declared, of_predictions
from plotsignal.residuals.response import is_whole


def recognise(plot: Plot, options: Options) -> tuple[Plot, Fit | None]:
    """The plot with the weights and trials that count, and its fit, if of a known model.

    Columns that are merely called `weights` or `trials` count unless the fit shows that they did not. Raises `Unusable`
    if the data cannot be of a declared model.
    """
    fitted = plot.fitted
    assert fitted is not None
    if isinstance(options.trials, int):
        plot = replace(plot, trials=np.full(len(plot.y), float(options.trials)))
    is_declared = options.family is not None or options.trials is not None
    if not (is_declared or options.link) and is_least_squares(plot):
        with np.errstate(over="ignore"):
            return plot, Fit("gaussian", "identity", fitted, fitted + plot.y, np.ones(len(fitted)))
    hints = {role: values for role in ("weights", "trials") if (values := plot.bookkeeping.get(role)) is not None}
    hints = {role: values for role, values in hints.items() if (values > 0).all() and np.isfinite(values).all()}
    if hints and (is_declared or max(map(abs, standardised_sums(plot.y, fitted))) > SOLVED / 100):
        with suppress(Unusable):
            hinted = replace(plot, **hints)  # type: ignore[arg-type]
            return hinted, fit_of(hinted, options, is_declared)
    try:
        return plot, fit_of(plot, options, is_declared)
    except Unusable:
        if is_declared or options.link:
            raise
        # R's two columns of counts, beside the residuals of some other model of them.
        return plot, None


def is_least_squares(plot: Plot) -> bool:
    """A quick way to the commonest fit, where no other has a claim."""
    fitted, order = plot.fitted, plot.x_order
    if fitted is None or plot.weights is not None or plot.trials is not None or "response" in plot.bookkeeping:
        return False
    level, slope = standardised_sums(plot.y, fitted)
    is_solved = max(abs(level), abs(slope)) <= LEAST_GAP and plot.is_against_fitted
    # A mean for each group solves every family's equations, and then the predictions are tied.
    middle = fitted[order[len(order) // 2 - 1 : len(order) // 2 + 2]].tolist()
    if not is_solved or any(high - low <= 1e-9 * abs(low) for low, high in pairwise(middle)):
        return False
    # A logistic or Poisson fit's plain residuals solve them too, beside its linear predictor.
    rows = [
        (math.exp(min(link, 700)), error) for link, error in zip(fitted[:4].tolist(), plot.y[:4].tolist(), strict=True)
    ]
    responses = ([mean + error for mean, error in rows], [mean / (1 + mean) + error for mean, error in rows])
    return not any(all(abs(math.remainder(value, 1)) < 0.01 for value in values) for values in responses)


def fit_of(plot: Plot, options: Options, is_declared: bool) -> Fit | None:
    assert plot.fitted is not None
    family = options.family or (None if plot.trials is None else "binomial")
    export, fit = Export(plot, plot.fitted, family, options.link), None
    with np.errstate(all="ignore"):
        is_plain = "y_true" in plot.columns or is_whole(plot.fitted + plot.y, plot.y, 0.5)
        if not is_plain and family != "gaussian":
            fit = (
                export.of_counts(plot.y) or export.of_studentised_counts() or export.of_gamma() or export.of_observed()
            )
        fit = fit or (as_declared(export, is_declared) if family or options.link else of_predictions(export))
    # A 0/1 response has no other distribution than its family's.
    is_binary = fit and fit.family == "binomial" and (fit.weights == 1).all() and np.isin(fit.responses, (0, 1)).all()
    return replace(fit, claims_family=True) if fit and is_binary else fit
