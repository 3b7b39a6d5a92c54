"""Least squares, where ranks would see what the fit makes by construction.

A whole-number response draws stripes, and taking out each group's mean shifts the edge of skewed errors. What is left
to judge is the mean, and that the spread is constant.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, strongest
from plotsignal.nulls.independent import headline
from plotsignal.nulls.level import ZeroMean, level_test, redraw_residuals
from plotsignal.plot import Pattern
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import ERROR_METHODS, Method, Sampler, redraw_errors
from plotsignal.stats import groups
from plotsignal.stats.effect import Effect
from plotsignal.stats.profiles import Terms
from plotsignal.stats.ranks import rank
from plotsignal.stats.regions import WORDS, Region, stretches
from plotsignal.stats.scaling import is_constant, rescaled
from plotsignal.stats.spread import distances, spread_across_groups, spread_along


class EvenSpread(ZeroMean):
    @cached_property
    def has_fitted_groups(self) -> bool:
        return groups.are_fitted(self.plot.x, self.plot.y, self.plot.x_order)

    def test_rest(self, models: ModelStore) -> Finding:
        plot, rows = self.plot, self.ranks.rows
        x, y = self.arranged.x[rows], rescaled(plot.y[rows])
        if is_constant(x):
            return super().test_rest(models)
        sizes = distances(x, y, self.has_fitted_groups)
        if plot.units is not None:
            spread = level_test(self, Terms(sizes[None], np.zeros((1, len(y))), False, len(y)), models)
        else:
            if self.has_fitted_groups or plot.x_type == "group":
                # Groups that differ only by chance are ordered by their errors' mean, which may follow their spread.
                is_ordered = plot.x_type != "group" and self.are_apart
                neg_log_p = spread_across_groups(x, sizes, is_ordered)
            else:
                neg_log_p = spread_along(sizes, self.inflation.shape)
            spread = Finding(neg_log_p, Effect.of_test(neg_log_p, len(y)), "heteroskedastic")
        spread = replace(spread, pattern="heteroskedastic")
        return spread if self.has_fitted_groups else strongest((super().test_rest(models), 0.25), (spread, 0.75))

    @property
    def are_apart(self) -> bool:
        """Whether the groups' places along x owe next to nothing to the errors."""
        x, y = self.plot.x / np.abs(self.plot.y).max(), self.plot.y / np.abs(self.plot.y).max()
        with np.errstate(all="ignore"):
            return not self.plot.is_against_fitted or x.var() * len(x) > 10 * len(np.unique(x)) * y.var()

    def methods(self) -> tuple[Method, ...]:
        return ERROR_METHODS if self.plot.units is None else ("permute",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        if self.response == "continuous":
            return redraw_residuals(self, method, distribution, self.offset, keeps_spread=False)
        return redraw_errors(self.plot, method, distribution, self.offset)

    def locate_rest(self, pattern: Pattern) -> list[Region]:
        if pattern != "heteroskedastic":
            return super().locate_rest(pattern)
        rows = rank(self.plot).rows
        sizes = distances(self.plot.x[rows], rescaled(self.plot.y[rows]), self.has_fitted_groups)
        terms = Terms(sizes[None], np.full((1, len(rows)), sizes.var()), True, len(rows))
        return stretches(self.plot.x[rows], terms, WORDS[1:2], self.plot)

    def describe(self, pattern: Pattern) -> str:
        return headline(self.plot, pattern)
