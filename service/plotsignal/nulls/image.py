"""Any null, for points that were read from an image and so are known only roughly."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtri

from plotsignal.networks.calibration import neg_log_p_of_score
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Pattern, Plot
from plotsignal.readers.images.censoring import without_artefacts
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.effect import dependence
from plotsignal.stats.p_values import CERTAIN
from plotsignal.stats.regions import Region

#: The t statistic of the slope that lost and stray markers may give to least-squares residuals.
MISREAD_T = 1.2


@dataclass(frozen=True, eq=False)
class FromImage(Null):
    #: The null that the points would have, were they exact.
    exact: Null = field(kw_only=True)

    @classmethod
    def around(cls, exact: Null) -> "FromImage":
        plot = exact.plot
        if plot.kind == "qq":
            plot = along_the_curve(plot)
        elif plot.kind == "residual":
            plot = centred(plot, exact)
        return cls(plot, exact.options, exact.judge, exact.response, exact.warnings, exact=exact)

    def on(self, plot: Plot) -> Null:
        return replace(self.exact, plot=plot)

    def repaired(self) -> Plot:
        """The points, with those that cannot be trusted drawn afresh."""
        seen = self.exact.plot
        if seen.reading is None or seen.kind == "qq":
            return self.plot
        plot = without_artefacts(seen, seen.reading)
        if self.judge in ("mean", "quantile"):
            return centred(plot, self)
        return replace(plot, y=plot.y - slope(plot) * plot.x) if seen.kind == "residual" and is_fitted(seen) else plot

    def test(self, models: ModelStore) -> Finding:
        """What slips through the repairs is allowed for by the detector's table of the p-values of null images."""
        finding, reading = self.on(self.repaired()).test(models), self.plot.reading
        if reading is None:
            return finding
        neg_log_p = neg_log_p_of_score(models["detector"], finding.neg_log_p, reading.overplotted)
        if neg_log_p > CERTAIN and self.judge in (None, "distribution"):
            # Redrawing dilutes the structure. Once that is beyond doubt, its strength is better read from all the ink.
            seen = dependence(self.ranks.y_ranks)
            finding = replace(finding, effect=max(finding.effect, seen, key=lambda effect: effect.size))
        return replace(finding, neg_log_p=neg_log_p)

    def methods(self) -> tuple[Method, ...]:
        return self.exact.methods()

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return self.on(self.plot).simulate(method, distribution)

    def locate(self, pattern: Pattern) -> list[Region]:
        return self.on(self.plot).locate(pattern)

    def describe(self, pattern: Pattern) -> str:
        return self.exact.describe(pattern)

    def axis_titles(self) -> tuple[str, str]:
        return "x, as read from the image", "y, as read from the image"


def centred(plot: Plot, null: Null) -> Plot:
    """Pixels have no zero, so only a level that changes along x can count."""
    level = np.quantile(plot.y, null.options.tau) if null.judge == "quantile" else plot.y.mean()
    return replace(plot, y=plot.y - level)


def slope(plot: Plot) -> float:
    across = plot.x - plot.x.mean()
    return float(across @ plot.y / (across @ across or 1))


def is_fitted(plot: Plot) -> bool:
    """Whether least squares seems to have removed the line. Reading and redrawing tilt it a little again."""
    t = abs(slope(plot)) * plot.x.std() / plot.y.std() * math.sqrt(len(plot.x))
    # Rows of ties are not residuals from a line, and a tilt would put each row in order.
    return t < MISREAD_T and len(np.unique(plot.y)) > len(plot.y) / 2


def along_the_curve(plot: Plot) -> Plot:
    """The sample that a Q-Q plot's curve stands for. It is normal if the curve is straight, however many of the
    markers in its crowded middle were missed."""
    n, x, y = len(plot.x), plot.x[plot.x_order], plot.y[plot.y_order]
    scores = ndtri((np.arange(n) + 0.5) / n)
    places = np.interp(scores, scores[[0, -1]], x[[0, -1]])
    return replace(plot, x=places, y=np.interp(places, x, y), reading=None)
