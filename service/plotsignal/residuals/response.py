"""Tells the type of a model's response from its residuals and predictions."""

import numpy as np

from plotsignal.errors import Unusable
from plotsignal.plot import Plot, Response
from plotsignal.residuals.glm import LARGEST_MEDIAN


def response_of(plot: Plot) -> Response:
    if plot.fitted is None or plot.source == "image":
        return "continuous"
    # The head of a continuous response settles the matter without a pass over all rows.
    for rows in (slice(16), slice(None)):
        residuals = plot.y[rows]
        if max(np.abs(residuals).max(), np.abs(plot.fitted[rows]).max()) > 1e12:
            return "continuous"
        halves = 2 * (plot.fitted[rows] + residuals)
        # Room for fitted values and residuals that were saved to two decimals.
        if np.abs(halves - np.rint(halves)).max() > 0.021 * min(1.0, np.abs(plot.y).max()):
            return "continuous"
    values = np.rint(halves) / 2
    whole, low, high = bool((values == np.rint(values)).all()), values.min(), values.max()
    if whole and low >= 0 and high <= 1:
        return "binary"
    is_rating = high - low <= 10 and max(-low, high) <= 20
    is_count = whole and low >= 0 and np.median(values) <= LARGEST_MEDIAN
    return "lattice" if is_rating or is_count else "continuous"


def refuse_hard_labels(plot: Plot, response: Response, is_auto: bool) -> None:
    assert plot.fitted is not None
    if (plot.fitted != np.rint(plot.fitted)).any():
        return
    if response == "binary":
        labels = plot.fitted.min() >= 0 and plot.fitted.max() <= 1
    else:
        # Whole-number forecasts of counts look much the same, but are right less often. Naming a judge says so.
        labels = is_auto and 1 < len(np.unique(plot.fitted)) <= 20 and np.mean(plot.y == 0) > 0.5
    if labels:
        raise Unusable(
            "hard_labels",
            "The predictions are class labels, which say nothing of the model's confidence. Send the predicted "
            "probabilities of one class, with a 0/1 response."
            + (" If they are rounded counts or ratings, set judge=mean or judge=quantile." * (response != "binary")),
        )
