"""Nulls of the residuals' level alone: their mean, or one quantile, is zero at every x. Their spread is free."""

import math
from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import Unusable
from plotsignal.networks import units
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null, profile_test
from plotsignal.nulls.independent import headline
from plotsignal.nulls.outliers import beside_outliers, locate_beside_outliers
from plotsignal.plot import Pattern
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import CLEAR_Z, ERROR_METHODS, Method, Sampler, redraw_errors
from plotsignal.simulation.levels import redraw_levels
from plotsignal.stats.bias import mean_z
from plotsignal.stats.dependent_rows import sequence_of
from plotsignal.stats.profiles import Terms, events
from plotsignal.stats.ranks import rank
from plotsignal.stats.regions import Region, stretches
from plotsignal.stats.scaling import is_constant, rescaled


class ZeroLevel(Null):
    @abstractmethod
    def terms(self, rows: Ints) -> Terms:
        """For these rows, values that average zero under the null."""

    @abstractmethod
    def offset(self, errors: Floats) -> float:
        """How far the errors' level is from zero, if that is clearly not chance."""

    def test(self, models: ModelStore) -> Finding:
        return (
            beside_outliers(self, lambda rest: rest.test_rest(models))
            if self.may_have_outliers
            else self.test_rest(models)
        )

    @property
    def may_have_outliers(self) -> bool:
        return self.response != "binary" and self.judge != "quantile"

    def test_rest(self, models: ModelStore) -> Finding:
        return level_test(self, self.terms(self.ranks.rows), models)

    def methods(self) -> tuple[Method, ...]:
        return residual_methods(self)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return redraw_residuals(self, method, distribution, self.offset, keeps_spread=True)

    def locate(self, pattern: Pattern) -> list[Region]:
        return locate_beside_outliers(self, pattern, lambda rest: rest.locate_rest(pattern))

    def locate_rest(self, pattern: Pattern) -> list[Region]:
        rows, level = rank(self.plot).rows, "mean" if self.judge == "mean" else f"{self.options.tau:g} quantile"
        return stretches(self.plot.x[rows], self.terms(rows), [(f"{level} above 0", f"{level} below 0")], self.plot)

    def describe(self, pattern: Pattern) -> str:
        if pattern == "outliers":
            return headline(self.plot, pattern)
        return f"The {level_name(self)} {'stays near' if pattern == 'none' else 'departs from'} zero"


class ZeroMean(ZeroLevel):
    def terms(self, rows: Ints) -> Terms:
        residuals, fitted = self.plot.y[rows], self.plot.fitted
        if self.response in ("continuous", "piled") or fitted is None:
            return Terms(rescaled(residuals)[None], np.zeros((1, len(rows))), exact=False, n=len(rows))
        fitted = fitted[rows]
        if self.response == "binary" and fitted.min() >= 0 and fitted.max() <= 1:
            return Terms(residuals[None], (fitted * (1 - fitted))[None], exact=True, n=events(fitted))
        # A whole number cannot vary less than this about its mean, even where a sample shows nothing but zeros.
        chances = np.clip(fitted, 0, 1)
        is_rare = fitted.mean() < 0.5 and (fitted + residuals).min() > -0.25
        return Terms(residuals[None], (chances * (1 - chances))[None], False, events(chances) if is_rare else len(rows))

    def offset(self, errors: Floats) -> float:
        return float(errors.mean()) if abs(mean_z(errors, 0.0, False)) > CLEAR_Z else 0.0


class ZeroQuantile(ZeroLevel):
    def terms(self, rows: Ints) -> Terms:
        """A residual of exactly zero may count as above or below, whichever suits the null."""
        signs, chances = np.sign(self.plot.y[rows]), np.full(len(rows), self.options.tau)
        variances = (chances * (1 - chances))[None]
        return Terms((chances - (1 - signs) / 2)[None], variances, True, events(chances), slack=(signs == 0) / 2)

    def offset(self, errors: Floats) -> float:
        tau = self.options.tau
        excess = max(np.mean(errors < 0) - tau, tau - np.mean(errors <= 0))
        return float(np.quantile(errors, tau)) if excess > CLEAR_Z * math.sqrt(tau * (1 - tau) / len(errors)) else 0.0


def level_test(null: Null, terms: Terms, models: ModelStore) -> Finding:
    """That terms, in the order of the null's ranks, average zero at every x."""
    plot, ranks, coefficients = null.plot, null.ranks, terms.coefficients()
    if not terms.exact:
        coefficients[0, 0] = mean_z(terms.values[0], terms.variances.sum(), True)
    if null.inflation.level > 1:
        level = null.inflation.level_z(coefficients[0, 0], len(plot.y))
        coefficients /= math.sqrt(null.inflation.shape)
        coefficients[0, 0] = level
    finding = profile_test(coefficients, terms, models, is_constant(plot.x))
    if plot.units is None:
        return finding
    return finding.by_units(*units.flip_units(models["profile"], terms, plot.units[ranks.rows], ranks.seed))


def level_name(null: Null) -> str | None:
    return {"mean": "mean residual", "quantile": f"residuals' {null.options.tau:.3g} quantile"}.get(null.judge or "")


def predicts_levels(null: Null) -> bool:
    """Whether the response has a few levels, and the predictions are its mean."""
    return null.response != "continuous" and null.judge != "quantile"


def residual_methods(null: Null) -> tuple[Method, ...]:
    if not predicts_levels(null):
        return ERROR_METHODS if null.plot.units is None else ("permute",)
    if null.plot.units is not None:
        raise Unusable(
            "conflicting_options",
            "Nulls for 0/1 responses, ratings and small counts have independent rows. Leave out unit, or simulate "
            "panels from your own model and send them to /v1/lineup/evaluate.",
        )
    return ("parametric",)


def redraw_residuals(
    null: Null, method: Method, distribution: Distribution, offset: Callable[[Floats], float], keeps_spread: bool
) -> Sampler:
    if predicts_levels(null):
        return redraw_levels(null.plot, null.response == "binary")
    sequence = sequence_of(null.plot) if null.inflation.level > 1 else None
    return redraw_errors(null.plot, method, distribution, offset, keeps_spread, null.response != "continuous", sequence)
