"""The null of a generalised linear model: each response is a draw from its family, about its predicted mean."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null, profile_test, strongest
from plotsignal.nulls.independent import Independent, headline
from plotsignal.nulls.level import ZeroMean
from plotsignal.nulls.outliers import beside_outliers, outlier_regions
from plotsignal.plot import Pattern, Plot
from plotsignal.residuals import scores
from plotsignal.residuals.equations import SOLVED
from plotsignal.residuals.families import FAMILIES
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.shrinkage import EXACTLY_ZERO
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.simulation.families import redraw_family
from plotsignal.stats.effect import Effect
from plotsignal.stats.groups import are_fitted
from plotsignal.stats.outliers import Outliers, find_outliers
from plotsignal.stats.p_values import CERTAIN
from plotsignal.stats.profiles import Terms, events
from plotsignal.stats.ranks import uniforms
from plotsignal.stats.regions import Region, whole_plot
from plotsignal.stats.scaling import is_constant

#: How alpha is shared among the tests that apply to a fit. `other` is the picture, which sees all the rest.
SHARES: dict[Pattern, float] = {
    "dispersion": 0.38,
    "nonlinear": 0.32,
    "zeros": 0.15,
    "other": 0.15,
    "bias": 0.15,
    "linear": 0.15,
}
#: The part of the zeros' share that looks for too few of them.
TOO_FEW_ZEROS = 0.1
#: The test of dispersion sees gross outliers too, so they need little of their own.
OUTLIER_SHARE = 0.02
#: The least deviance residual of an outlying count.
LEAST_DEVIANCE = 4.5
#: In standard errors, the rise of a fit's own residuals from which it is taken for a mixed or penalised model.
SHRUNK_Z = 1.0


class FromFamily(Null):
    @cached_property
    def fit(self) -> Fit:
        plot, claim = self.plot, self.claim
        assert plot.fitted is not None
        assert claim.family is not None
        means, weights = (
            FAMILIES[claim.family].inside(plot.fitted),
            np.ones(len(plot.y)) if plot.weights is None else plot.weights,
        )
        responses = np.maximum(plot.fitted + plot.y, 1e-16 * means * (claim.family == "gamma"))
        return Fit(claim.family, claim.link, means, responses, weights, claim.excess)

    @cached_property
    def drawn(self) -> Plot:
        """Quantile residuals, which have no stripes. A 0/1 response says more as it is."""
        if self.response == "binary":
            return self.plot
        chances = np.empty(len(self.plot.y))
        chances[self.ranks.rows] = uniforms(self.ranks.seed, len(chances))
        return replace(self.plot, y=self.fit.quantile_residuals(chances), fitted=None, weights=None)

    @cached_property
    def picture(self) -> Null:
        """The null of the drawn residuals."""
        if self.response == "binary":
            return ZeroMean(self.plot, self.options, "mean", "binary", inflation=self.inflation)
        return Independent(self.drawn, self.options, inflation=self.inflation)

    @cached_property
    def outliers(self) -> Outliers:
        if self.response == "binary":
            return Outliers.none()
        fit = self.fit
        sizes = fit.deviance_residuals() if fit.has_counts else (fit.responses / fit.means - 1) * np.sqrt(fit.weights)
        found = find_outliers(sizes, np.argsort(sizes))
        # Among rare events any count stands apart from the zeros, without being unlikely.
        return Outliers.none() if fit.has_counts and (np.abs(sizes[found.rows]) < LEAST_DEVIANCE).any() else found

    def test(self, models: ModelStore) -> Finding:
        with np.errstate(all="ignore"):
            return beside_outliers(self, lambda rest: rest.test_rest(models), OUTLIER_SHARE)

    @cached_property
    def shrinkage(self) -> float:
        """The parameters that a mixed or penalised fit has spent in effect, which Σuη comes to; 0 for any other fit."""
        fit = self.fit
        level, slope = scores.directions(fit, 2) @ fit.errors
        is_shrunk = slope > SHRUNK_Z and (self.claim.is_own or abs(level) < EXACTLY_ZERO)
        return float((fit.gradients * fit.errors) @ (fit.linear - fit.linear.mean())) if is_shrunk else 0.0

    @cached_property
    def directions(self) -> Floats:
        """Those that fitting moves, and last that of a curve."""
        return scores.directions(self.fit, 3, shrunk=self.shrinkage != 0)

    @property
    def events(self) -> float:
        fit = self.fit
        if self.response == "binary":
            return events(fit.means)
        return min(len(fit.means), max(float(fit.expected.sum()), 1.0)) if fit.has_counts else len(fit.means)

    def test_rest(self, models: ModelStore) -> Finding:
        if not self.plot.is_against_fitted:
            # The other tests say nothing of this column, and would blame every column alike.
            return self.picture.test(models)
        found = self.test_mean() | self.test_counts()
        tests = [
            (Finding(value, Effect.of_test(value, self.events), name), SHARES[name]) for name, value in found.items()
        ]
        if not is_constant(self.plot.x):
            picture = self.test_unshrunk(models) if self.shrinkage else self.picture.test(models)
            # With no dispersion to test, the picture takes its share.
            tests.append((picture, SHARES["other"] + SHARES["dispersion"] * ("dispersion" not in found)))
        if not tests:
            return Finding.nothing(self.events)
        finding = strongest(*tests)
        return (
            finding if finding.neg_log_p < self.neg_log_alpha else replace(finding, pattern=self.cause(finding, tests))
        )

    def test_mean(self) -> dict[Pattern, float]:
        """-log p of a curve in η, and of a level and a slope unless the fit has taken them out."""
        fit, inflation = self.fit, self.inflation
        # A negative binomial's k is an estimate, so any spread that it leaves counts as noise, as in a quasi model.
        noise = max(self.dispersion * len(fit.means) / (len(fit.means) - 2), 1) if fit.has_counts and fit.excess else 1
        level, slope, curve = (scores.mean_score(fit, self.directions[row]).deflated(noise) for row in (0, 1, -1))
        found: dict[Pattern, float] = {"nonlinear": curve.deflated(inflation.shape).neg_log_p} if curve.z else {}
        if abs(slope.z) > SOLVED and not self.shrinkage:
            found["linear"] = slope.deflated(inflation.shape).neg_log_p
        # Each parameter of a shrunk fit may move the level by half a row's error.
        room = self.shrinkage / 2 / math.sqrt(fit.gradients**2 @ fit.variances)
        if abs(level.z) > SOLVED + room:
            found["bias"] = level._replace(z=level.z - math.copysign(room, level.z)).deflated(inflation.level).neg_log_p
        return found

    def test_counts(self) -> dict[Pattern, float]:
        """-log p of the dispersion and the zeros. Each parameter lowers both, so their lower sides allow for many."""
        fit, inflation, leverages = self.fit, self.inflation, self.plot.bookkeeping.get("leverage")
        if not fit.has_counts or self.response == "binary":
            return {}
        if leverages is not None:
            fewest = most = float(np.nansum(leverages))
        elif are_fitted(self.plot.x, fit.errors, self.plot.x_order):
            fewest = most = len(np.unique(self.plot.x))
        else:
            fewest = 2.0 * (self.claim.is_own or abs(self.directions[0] @ fit.errors) < SOLVED)
            most = fewest and math.sqrt(len(fit.means)) / 2
        over, under = (
            scores.dispersion_score(fit, count).deflated(inflation.squares)
            for count in (fewest, most + 2 * self.shrinkage)
        )
        found: dict[Pattern, float] = {"dispersion": max(over.neg_log_tail(1), under.neg_log_tail(-1)) - math.log(2)}
        if (zeros := scores.zeros_score(fit, self.directions[:2]).deflated(inflation.level)).skewness:
            too_few = 0.0 if self.shrinkage else zeros.neg_log_tail(-1) + math.log(TOO_FEW_ZEROS)
            found["zeros"] = max(zeros.neg_log_tail(1) + math.log(1 - TOO_FEW_ZEROS), too_few)
        return {name: max(value, 0.0) for name, value in found.items()}

    def test_unshrunk(self, models: ModelStore) -> Finding:
        """The mean along x, less the directions that shrinkage moves. It also narrows the spread, and unevenly."""
        fit, rows, directions = self.fit, self.ranks.rows, self.directions[:-1]
        errors = fit.errors - fit.variances * (directions @ fit.errors @ directions)
        scale = 1 / np.sqrt(fit.variances + np.median(fit.variances))
        terms = Terms((errors * scale)[None, rows], (fit.variances * scale**2)[None, rows], True, self.events)
        return profile_test(terms.coefficients() / math.sqrt(self.inflation.shape), terms, models, False)

    def cause(self, finding: Finding, tests: list[tuple[Finding, float]]) -> Pattern:
        """A wrong mean and extra zeros both widen the counts, and wide counts make both look worse than they are."""
        fit = self.fit
        if self.response == "binary" or not fit.has_counts or (dispersion := self.dispersion) <= 1:
            return finding.pattern
        of_mean = max(
            (test for test, _ in tests if test.pattern in ("bias", "linear", "nonlinear")),
            key=lambda test: test.neg_log_p,
            default=None,
        )
        if of_mean and of_mean.neg_log_p / dispersion > CERTAIN:
            return of_mean.pattern
        strength = {test.pattern: test.neg_log_p for test, _ in tests}
        if max(strength["dispersion"], strength.get("zeros", 0)) < min(CERTAIN, finding.neg_log_p):
            return finding.pattern
        if fit.family != "poisson":
            return "zeros" if strength.get("zeros", 0) > strength["dispersion"] else "dispersion"
        return "zeros" if scores.favours_extra_zeros(fit) else "dispersion"

    @property
    def dispersion(self) -> float:
        """The mean square of the Pearson residuals."""
        return float(np.mean(self.fit.errors**2 / self.fit.variances))

    def methods(self) -> tuple[Method, ...]:
        return ("parametric",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return redraw_family(self.plot, self.fit, self.claim.is_own)

    def locate(self, pattern: Pattern) -> list[Region]:
        if pattern == "outliers":
            return outlier_regions(self)
        if pattern == "dispersion":
            return whole_plot(
                self.plot, (f"{self.dispersion:.2g} times the model's variance",) * 2, self.dispersion > 1
            )
        if pattern == "zeros":
            seen, expected = self.zeros
            return whole_plot(self.plot, (f"{seen:,} zeros, where {expected:,.0f} are expected",) * 2, seen > expected)
        return self.picture.locate(pattern)

    @property
    def zeros(self) -> tuple[int, float]:
        """Seen and expected."""
        return int(np.count_nonzero(self.fit.counts == 0)), float(scores.chances_of_zero(self.fit).sum())

    def describe(self, pattern: Pattern) -> str:
        assert self.claim.family is not None
        model = f"a {FAMILIES[self.claim.family].title} model"
        if pattern == "dispersion":
            return f"The counts vary {'more' if self.dispersion > 1 else 'less'} than {model} allows"
        if pattern == "zeros":
            return f"There are {'more' if self.zeros[0] > self.zeros[1] else 'fewer'} zeros than {model} allows"
        return f"No clear departure from {model}" if pattern == "none" else headline(self.plot, pattern)

    def axis_titles(self) -> tuple[str, str]:
        x, y = super().axis_titles()
        return x, y if self.response == "binary" else "quantile residual"
