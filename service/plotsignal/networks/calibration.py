"""From a network's score to a p-value, and from a p-value to a probability."""

import math

import numpy as np

from plotsignal.arrays import Floats, Singles, kernel
from plotsignal.networks.store import Model


def network_test(model: Model, inputs: dict[str, Singles]) -> float:
    """Run the network on one plot, and look its score up."""
    score = model.run(**{name: values[None] for name, values in inputs.items()})[0][0]
    return neg_log_p_of_score(model, float(score), float(inputs["log_n"]))


def neg_log_p_of_score(model: Model, score: float, key: float) -> float:
    """Look a score up in the model's null table. The rows' `key` is log n, unless the model's card names another."""
    table = model.calibration
    return look_up(table["null_keys"], table["null_scores"], table["null_surprises"], key, score)


def chance_of_structure(model: Model, neg_log_p: float, n: float) -> float:
    """The share of plots with this p-value that have structure, where half of all plots do."""
    table = model.calibration
    terms = odds_terms(neg_log_p)
    log_odds = float(np.interp(math.log(n), table["odds_keys"], table["odds_weights"] @ terms))
    return 1 / (1 + math.exp(-min(max(log_odds, -30), 30)))


def odds_terms(neg_log_p: float) -> tuple[float, float, float]:
    """The log odds of structure are a weighted sum of these, with weights for each n."""
    return 1.0, math.sqrt(neg_log_p), neg_log_p


@kernel
def look_up(keys: Floats, knots: Floats, heights: Floats, key: float, at: float) -> float:
    """A broken line through (`knots[row]`, `heights`), flat below its first knot and straight on past its last.

    The knots are interpolated between the two rows nearest to `key`.
    """
    row = 0
    while row < len(keys) - 2 and keys[row + 1] < key:
        row += 1
    share = min(max((key - keys[row]) / (keys[row + 1] - keys[row]), 0.0), 1.0)
    left = right = knots[row, 0] * (1 - share) + knots[row + 1, 0] * share
    if at <= left:
        return heights[0]
    column = 0
    while column < len(heights) - 1 and right < at:
        column += 1
        left, right = right, knots[row, column] * (1 - share) + knots[row + 1, column] * share
    return heights[column - 1] + (heights[column] - heights[column - 1]) * (at - left) / (right - left)
