"""The size of a model's errors, and whether it has grown."""

import math
import sys
from typing import Literal, NamedTuple

import numpy as np

from plotsignal.arrays import Floats, kernel
from plotsignal.monitoring.comparison import Comparison
from plotsignal.plot import Direction, Plot, Response

#: A loss counts as higher or lower from this many standard errors.
CLEAR_Z = 2.0


class Loss(NamedTuple):
    metric: Literal["mean_absolute_error", "brier_score"]
    value: float
    reference: float | None = None
    ratio: float | None = None


def loss_of(plot: Plot, response: Response) -> Loss | None:
    if plot.fitted is None or plot.source == "image" or not len(plot.y):
        return None
    is_binary = response == "binary"
    loss = Loss("brier_score" if is_binary else "mean_absolute_error", mean_loss(plot.y, plot.weights, is_binary))
    if plot.reference is None:
        return loss
    before = mean_loss(plot.reference.y, plot.reference.weights, is_binary)
    return loss._replace(reference=before, ratio=min(loss.value / max(before, 5e-324), sys.float_info.max))


@kernel
def mean_loss(residuals: Floats, weights: Floats | None, is_squared: bool) -> float:
    """Each row is divided before it is added, so that the sum stays within the range of a float."""
    total, whole = 0.0, float(len(residuals)) if weights is None else weights.sum()
    for k in range(len(residuals)):
        share = (1.0 if weights is None else weights[k]) / whole
        total += share * abs(residuals[k]) * (abs(residuals[k]) if is_squared else 1.0)
    return min(total, 1.7e308)


def loss_ratio(compared: Comparison) -> tuple[float, float]:
    """The batch's loss over what the reference has at the same x, which a new mix leaves at 1; and its log's error."""
    n, bands = len(compared.reference.y), compared.bands
    sizes = np.abs(compared.errors)
    losses = np.minimum(sizes, 1e50 * (unit := max(float(sizes[:n].max()), 5e-324))) / unit
    losses **= 1 + (compared.response == "binary")
    sums, counts = (np.bincount(bands[:n], values, bands.max() + 1) for values in (losses[:n], None))
    now, before = compared.split(losses)
    expected, usual = compared.split(((sums + before.mean()) / (counts + 1))[bands])
    error = (before - usual).std() / before.mean() * math.sqrt(1 / len(now) + 1 / n)
    return max(float(now.sum() / expected.sum()), 1e-100), float(error)


def direction_of(compared: Comparison) -> Direction:
    """A model whose loss has fallen is not called better if its bias has grown, as when all the labels turn to 0."""
    ratio, error = loss_ratio(compared)
    if math.log(ratio) > CLEAR_Z * error:
        return "worse"
    now, before = compared.split(np.clip(compared.errors / np.abs(compared.errors).max(), -1, 1))
    growth = abs(now.mean()) - abs(before.mean())
    is_more_biased = growth > max(
        CLEAR_Z * math.sqrt(now.var() / len(now) + before.var() / len(before)), 0.1 * before.std()
    )
    has_fallen = math.log(ratio) < -CLEAR_Z * error and np.abs(now).mean() < np.abs(before).mean()
    return "better" if has_fallen and not is_more_biased else "different"
