"""The null of quantile residuals that the caller has made, as DHARMa does: their normal scores are standard normal."""

import math
from dataclasses import replace

from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, bias_finding, strongest
from plotsignal.nulls.independent import Independent
from plotsignal.plot import Pattern
from plotsignal.residuals.scores import Score
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.effect import Effect
from plotsignal.stats.regions import Region, whole_plot


class Uniform(Independent):
    def test(self, models: ModelStore) -> Finding:
        if self.plot.units is not None:
            return super().test(models)
        y, n = self.plot.y, len(self.plot.y)
        level = bias_finding(self.inflation.level_z(y.sum() / math.sqrt(n), n), n)
        spread = Score.of(n * y.var() - (n - 1), 2 * (n - 1), 8 * (n - 1)).deflated(self.inflation.squares)
        dispersion = Finding(spread.neg_log_p, Effect.of_test(spread.neg_log_p, n), "dispersion")
        return strongest((super().test(models), 0.6), (level, 0.15), (dispersion, 0.25))

    def methods(self) -> tuple[Method, ...]:
        return ("parametric",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        low, high = self.plot.y.min(), self.plot.y.max()
        reach = max(-low, high, 2.878)
        return lambda rng: replace(self.plot, y=rng.standard_normal(len(self.plot.y)).clip(-reach, reach))

    def locate(self, pattern: Pattern) -> list[Region]:
        if pattern == "dispersion":
            return whole_plot(self.plot, ("wider than the model's", "narrower than the model's"), self.plot.y.var() > 1)
        return super().locate(pattern)
