"""Tells the type of a model's response from its residuals and predictions."""

from typing import Literal

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.errors import Unusable
from plotsignal.plot import Plot, Response

#: `ratings` are whole or half numbers on a bounded scale. `steps` are any others that draw stripes.
Scale = Literal["binary", "ratings", "counts", "large counts", "steps", "shares", "amounts"]

#: Counts with a larger median draw no stripes. Past the second, only a Poisson's variance tells them from prices.
SMALL_COUNTS, LARGE_COUNTS = 20, 500
#: A tail thins out, and ends in this many equal values less than once in a hundred times. A scale's end does not.
PILE = 8
#: Room for predictions and residuals that were saved to two decimals.
ROOM = 0.0105


@kernel
def is_whole(values: Floats, residuals: Floats, step: float) -> bool:
    """Whether the values are whole numbers of steps, to an error that is small beside these residuals."""
    worst = largest = 0.0
    for row in range(len(values)):
        worst = max(worst, abs(values[row] - step * np.rint(values[row] / step)))
        largest = max(largest, abs(residuals[row]))
        if worst > ROOM or not max(abs(values[row]), largest) < 1e12:
            return False
    return worst <= ROOM * largest


def response_of(plot: Plot) -> Response:
    """By its stripes alone, which is all that matters where residuals are compared with other residuals."""
    if plot.fitted is None or plot.source == "image" or (values := in_halves(plot.fitted, plot.y)) is None:
        return "continuous"
    whole, low, high = bool((values == np.rint(values)).all()), values.min(), values.max()
    if whole and low >= 0 and high <= 1:
        return "binary"
    is_rating = high - low <= 10 and max(-low, high) <= 20
    return "lattice" if is_rating or (whole and low >= 0 and np.median(values) <= SMALL_COUNTS) else "continuous"


def in_halves(fitted: Floats, residuals: Floats) -> Floats | None:
    """The response, if it is whole and half numbers."""
    with np.errstate(over="ignore"):
        responses = fitted + residuals
    return np.rint(2 * responses) / 2 if is_whole(responses, residuals, 0.5) else None


def scale_of(fitted: Floats, residuals: Floats, order: Ints) -> Scale | None:
    """None for a response that is free to take any value. `order` spreads a sample of the rows along x."""
    if (values := in_halves(fitted, residuals)) is None:
        return (None, "shares", "amounts")[piles(fitted, residuals, order)]
    whole, low, high, n = bool((values == np.rint(values)).all()), values.min(), values.max(), len(values)
    if whole and low >= 0 and high <= 1:
        return "binary"
    at_floor, at_top = (np.count_nonzero(values == end) >= max(min(PILE, n / 5), n / 200) for end in (low, high))
    is_short = max(-low, high) <= 20 and (high - low <= 6 or (high - low <= 10 and at_floor and low != 0))
    # Predictions of counts stay well below the largest, where those on a scale of 10 press against it.
    is_short = is_short or (low >= 0 and high <= 10 and high - fitted.max() < residuals.std())
    if is_short or (at_top and max(-low, high) <= 100):
        return "ratings"
    if not whole or low < 0:
        return "steps" if high - low <= 10 else None
    if (median := np.median(values)) <= SMALL_COUNTS:
        return "counts"
    # Large counts vary about as much as their mean or more, and no less where it is higher.
    is_high, squares = fitted > np.median(fitted), residuals**2
    dispersion = np.median(squares / np.maximum(fitted, 1)) / 0.455
    narrows = is_high.any() and np.log(squares[~is_high].mean() / (squares[is_high].mean() or 1) + 1e-9) > 9 / n**0.5
    return "large counts" if dispersion > 0.25 and (dispersion < 2 or median <= LARGE_COUNTS) and not narrows else None


@kernel
def piles(fitted: Floats, residuals: Floats, order: Ints) -> int:
    """1 for shares or percentages that reach an end of their scale, 2 for amounts with exact zeros, and else 0."""
    sample = np.sort(np.abs(residuals[order[:: len(order) // 32 + 1]]))
    room, high, zeros, hundreds = 1e-3 * sample[len(sample) * 3 // 4], 0.0, 0, 0
    for row in range(len(fitted)):
        value = fitted[row] + residuals[row]
        if value < -room:
            return 0
        high = max(high, value)
        zeros += value <= room
        hundreds += abs(value - 100) <= room
    pile = max(3, len(fitted) // 100)
    if high <= 1 + room and (high > 0.95 or zeros >= pile):
        return 1
    return 1 if high <= 100 + room and hundreds >= pile else 2 if zeros >= pile else 0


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
