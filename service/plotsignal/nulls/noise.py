"""The usual null of residuals: they are distributed alike at every x, with zero between their mean and median."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.networks import units
from plotsignal.networks.alignment import draw_aligned
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, bias_finding
from plotsignal.nulls.independent import Independent
from plotsignal.nulls.level import redraw_residuals, residual_methods
from plotsignal.nulls.outliers import beside_outliers, locate_beside_outliers
from plotsignal.plot import Pattern
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import CLEAR_Z, Method, Sampler
from plotsignal.stats.bias import bias_z
from plotsignal.stats.least_squares import FITTED_T, NEARLY_FITTED_T, is_centred, slope_t
from plotsignal.stats.p_values import CERTAIN, neg_log_p_of_z, sidak
from plotsignal.stats.regions import Region
from plotsignal.stats.scaling import is_constant

#: The share of alpha that held-out residuals spend on bias.
BIAS_SHARE = 0.25


class Noise(Independent):
    @cached_property
    def has_level(self) -> bool:
        """Least squares leaves a mean of exactly zero, and then no alpha is spent on bias."""
        return not is_centred(self.points[1])

    def test(self, models: ModelStore) -> Finding:
        return beside_outliers(self, lambda rest: rest.test_rest(models))

    def test_rest(self, models: ModelStore) -> Finding:
        plot, rows, (x, y) = self.arranged, self.ranks.rows, self.points
        bias = self.inflation.level_z(bias_z(y), len(y)) if self.has_level else 0.0
        if bias and plot.units is not None:
            bias = min(bias, bias_z(y, units.numbered(plot.units[rows])))
        if is_constant(x):
            return bias_finding(bias, len(x))

        finding = self.test_dependence(models)
        shape = finding.effect
        if self.has_level:
            # Where both are certain the larger effect names the pattern, and otherwise the stronger evidence.
            of_shape, of_bias = finding.neg_log_p, neg_log_p_of_z(bias)
            is_bias = bias**2 - 1 > shape.excess if min(of_bias, of_shape) > CERTAIN else of_bias > of_shape
            neg_log_p = sidak((of_shape, 1 - BIAS_SHARE), (of_bias, BIAS_SHARE))
            finding = replace(finding, neg_log_p=neg_log_p, effect=shape.plus(bias**2))
            if is_bias:
                return replace(finding, pattern="bias")
        return self.named(finding, shape, models)

    def test_picture(self, models: ModelStore) -> float:
        """Least-squares residuals have a network of their own. In doubt both must agree: each is valid for its case."""
        x, y = self.points
        slope, neg_log_p = math.inf if self.plot.x_type == "group" else slope_t(x, y), math.inf
        if slope < NEARLY_FITTED_T:
            neg_log_p = self.network_test(models["residual"], draw_aligned(x, y, self.ranks))
        return min(neg_log_p, super().test_picture(models)) if slope > FITTED_T or self.has_level else neg_log_p

    def methods(self) -> tuple[Method, ...]:
        return residual_methods(self)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        def offset(errors: Floats) -> float:
            is_clear = bias_z(errors, self.plot.units) > CLEAR_Z
            return min(float(errors.mean()), float(np.median(errors)), key=abs) if is_clear else 0.0

        return redraw_residuals(self, method, distribution, offset, keeps_spread=False)

    def locate(self, pattern: Pattern) -> list[Region]:
        return locate_beside_outliers(self, pattern, lambda rest: Independent.locate(rest, pattern))
