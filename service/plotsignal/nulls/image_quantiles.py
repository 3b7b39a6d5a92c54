"""The null of a Q-Q plot that was read from an image. Only its curve can be trusted, and not each marker on it."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding
from plotsignal.nulls.normal import Normal
from plotsignal.plot import Pattern, Plot
from plotsignal.stats.effect import Effect
from plotsignal.stats.p_values import neg_log

#: For each distribution of the theoretical axis, its quantile function and its distribution function.
DISTRIBUTIONS = {
    "normal": (special.ndtri, special.ndtr),
    "uniform": (np.positive, lambda values: values.clip(0, 1)),
    "half_normal": (
        lambda shares: special.ndtri(0.5 + shares / 2),
        lambda values: special.erf(values.clip(0) / 2**0.5),
    ),
    "exponential": (lambda shares: -np.log1p(-shares), lambda values: -np.expm1(-values.clip(0))),
}
#: The share of `Reading.error` by which the curve may wander from where it was drawn.
WANDER = 0.25


def along_the_curve(plot: Plot) -> Plot:
    """The sample that the curve stands for, however many of the markers in its crowded middle were missed."""
    reading = plot.reading
    assert reading is not None
    n, x, y = len(plot.x), plot.x_ascending, plot.y_ascending
    scores = DISTRIBUTIONS[reading.distribution or "normal"][0]((np.arange(n) + 0.5) / n)
    sample = np.interp(np.interp(scores, scores[[0, -1]], x[[0, -1]]), x, y)
    line: Floats = scores if reading.has_zero else np.polyval(np.polyfit(scores, sample, 1), scores)
    sample -= np.clip(sample - line, -WANDER * reading.error, WANDER * reading.error)
    return replace(plot.take(plot.y_order), x=scores, y=np.sort(sample))


class OtherDistribution(Normal):
    """The sample has the distribution of the theoretical axis, by the Kolmogorov-Smirnov test.

    Two axes of probabilities claim the line of equality. Otherwise a line is fitted, which makes the test conservative.
    """

    def test(self, models: ModelStore) -> Finding:
        plot, reading, n = self.plot, self.plot.reading, len(self.plot.x)
        assert reading is not None and reading.distribution is not None
        slope, level = (1, 0) if reading.has_zero else np.polyfit(plot.x, plot.y, 1)
        chances = DISTRIBUTIONS[reading.distribution][1]((plot.y - level) / slope)
        distance = np.abs(chances - (np.arange(n) + 0.5) / n).max() + 0.5 / n
        # Stephens' (1970) correction for small samples.
        statistic = distance * (math.sqrt(n) + 0.12 + 0.11 / math.sqrt(n))
        neg_log_p = neg_log(special.kolmogorov(statistic))
        return Finding(neg_log_p, Effect(4 * statistic**2 - 3, 3, n), "other")

    def describe(self, pattern: Pattern) -> str:
        return "The points stay near their line" if pattern == "none" else "The points leave their line"

    def axis_titles(self) -> tuple[str, str]:
        return "theoretical quantile", super().axis_titles()[1]
