"""Any null, for points that were read from an image and so are known only roughly."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtr

from plotsignal.arrays import Ints
from plotsignal.networks.calibration import neg_log_p_of_score
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.nulls.image_quantiles import OtherDistribution, along_the_curve
from plotsignal.nulls.independent import Independent
from plotsignal.nulls.level import ZeroMean
from plotsignal.plot import Notice, Pattern, Plot, Reading
from plotsignal.readers.images.censoring import without_artefacts
from plotsignal.readers.images.kinds import MISREAD_T
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.effect import Effect, dependence
from plotsignal.stats.p_values import CERTAIN, neg_log, sidak
from plotsignal.stats.profiles import Terms
from plotsignal.stats.regions import Region

#: Residuals that rise with the predictions by a correlation under this, about a mean of zero, come from shrinkage.
MOST_SHRINKAGE = 0.35
#: The deviance residuals of a sound logistic or Poisson fit average up to this many standard deviations from zero.
DEVIANCE_BIAS = 0.15
#: The share by which the markers of a solid chain may be miscounted.
MISCOUNTED = 0.35
#: The standard deviations by which miscounting may move the mean of a blot.
BLOT_SHIFT = 0.15
#: Each solid row is miscounted in its own way. With so few, -log p is divided by up to 1 plus the second number.
FEW_ROWS, ROW_STRETCH = 3, 0.8
#: The Cook's distance from which a point moves the fit, and the share of alpha that is spent on it.
INFLUENTIAL, INFLUENCE_SHARE = 0.5, 0.6


@dataclass(frozen=True, eq=False)
class FromImage(Null):
    #: The null that the points would have, were they exact.
    exact: Null = field(kw_only=True)

    @classmethod
    def around(cls, exact: Null) -> "FromImage":
        plot, options, reading = exact.plot, exact.options, exact.plot.reading
        assert reading is not None
        if plot.kind == "qq":
            plot = along_the_curve(plot)
            exact = exact if reading.distribution in ("normal", None) else OtherDistribution(exact.plot, options)
        elif plot.kind == "residual":
            if reading.is_discrete and options.judge in ("auto", "mean"):
                detail = "These are the residuals of a response with few values. Only their mean is judged."
                exact = Striped(plot, options, "mean", warnings=(Notice("glm_residuals", detail),))
            plot = levelled(plot, reading, exact)
        elif reading.shows == "leverage":
            exact = NoInfluence(plot, options)
        return cls(plot, options, exact.judge, exact.response, exact.warnings, exact=exact)

    def on(self, plot: Plot) -> Null:
        return replace(self.exact, plot=plot)

    def repaired(self) -> Plot:
        """The points, with those that cannot be trusted drawn afresh."""
        seen, reading = self.exact.plot, self.exact.plot.reading
        if reading is None or seen.kind == "qq" or isinstance(self.exact, Striped):
            return self.plot
        plot = replace(without_artefacts(seen, reading), reading=reading)
        return levelled(plot, reading, self.exact) if seen.kind == "residual" else plot

    def test(self, models: ModelStore) -> Finding:
        """What slips through the repairs is allowed for by the detector's table of the p-values of null images."""
        finding, reading = self.on(self.repaired()).test(models), self.plot.reading
        if reading is None or self.plot.kind == "qq":
            return finding
        neg_log_p = neg_log_p_of_score(models["detector"], finding.neg_log_p, reading.overplotted)
        if len(np.unique(self.exact.plot.y)) <= FEW_ROWS:
            neg_log_p /= 1 + ROW_STRETCH * reading.overplotted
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
        return self.exact.axis_titles()

    def row_warnings(self) -> tuple[Notice, ...]:
        return ()


class Striped(ZeroMean):
    """The mean of residuals that lie in stripes. Redrawing would undo the stripes, so each marker's count is left open
    by as much as it may be wrong."""

    def terms(self, rows: Ints) -> Terms:
        assert self.plot.reading is not None
        terms, doubt = super().terms(rows), self.plot.reading.doubt[rows]
        values = terms.values[0]
        return replace(terms, slack=DEVIANCE_BIAS * values.std() + MISCOUNTED * doubt / (1 + doubt) * np.abs(values))


class NoInfluence(Independent):
    """Standardised residuals do not depend on leverage, and no point has a greater Cook's distance than normal errors
    would give one at these leverages."""

    def test(self, models: ModelStore) -> Finding:
        finding, leverage = super().test(models), self.plot.x.clip(1e-4, 0.999)
        odds, squares = leverage / (1 - leverage), (self.plot.y / self.plot.y.std()) ** 2
        greatest, n = float((squares * odds).max()), len(odds)
        p_value = 2 * ndtr(-np.sqrt(greatest / odds)).sum()
        assert self.plot.reading is not None
        is_influential = self.plot.reading.has_zero and greatest / leverage.sum() > INFLUENTIAL
        of_influence = neg_log(p_value) if is_influential else 0.0
        neg_log_p = sidak((finding.neg_log_p, 1 - INFLUENCE_SHARE), (of_influence, INFLUENCE_SHARE))
        if of_influence > finding.neg_log_p:
            return Finding(neg_log_p, Effect(n * min(greatest, 1) / 4, 1, n), "outliers")
        return replace(finding, neg_log_p=neg_log_p)

    def describe(self, pattern: Pattern) -> str:
        return "One point moves the fit" if pattern == "outliers" else super().describe(pattern)


def levelled(plot: Plot, reading: Reading, null: Null) -> Plot:
    """The residuals, less any mean and slope that misreading, or shrinkage, can account for."""
    seen, root_n = null.plot, math.sqrt(len(null.plot.x))
    error, is_quantile = seen.y.std() / root_n, null.judge == "quantile"
    level, seen_level = (np.quantile(y, null.options.tau) if is_quantile else y.mean() for y in (plot.y, seen.y))
    leeway = (DEVIANCE_BIAS + MISCOUNTED) * seen.y.std() if isinstance(null, Striped) else MISREAD_T / 2 * error
    misplaced = reading.error + BLOT_SHIFT * reading.overplotted * seen.y.std()
    is_centred = not reading.has_zero or abs(seen_level) < misplaced + leeway
    y = plot.y - (level if is_centred else math.copysign(misplaced, seen_level))
    # Rows of ties are not residuals from a line, and a tilt would put each row in order.
    if is_quantile or (len(np.unique(seen.y)) <= len(seen.y) / 2 and not reading.is_fitted):
        return replace(plot, y=y)
    rise = slope(seen) * seen.x.std()
    misread = MISREAD_T * error + reading.error * (reading.shows == "actual_vs_predicted") / 2
    is_shrunk = reading.has_zero and reading.is_fitted and is_centred and 0 < rise < MOST_SHRINKAGE * seen.y.std()
    return replace(plot, y=y - slope(plot) * (plot.x - plot.x.mean()) * (abs(rise) < misread or is_shrunk))


def slope(plot: Plot) -> float:
    across = plot.x - plot.x.mean()
    return float(across @ plot.y / (across @ across or 1))
