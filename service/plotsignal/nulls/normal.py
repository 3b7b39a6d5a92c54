"""A Q-Q plot's null: the values are a sample of a normal distribution."""

from dataclasses import replace

import numpy as np

from plotsignal.networks.calibration import network_test
from plotsignal.networks.normality import departure, qq_inputs, standard_sample
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Notice, Pattern
from plotsignal.simulation.distributions import Distribution, drawn_like
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.simulation.precision import precision_of


class Normal(Null):
    def test(self, models: ModelStore) -> Finding:
        sample = standard_sample(self.plot.y[self.plot.y_order])
        return Finding(network_test(models["qq"], qq_inputs(sample)), departure(sample), "non_normal")

    def methods(self) -> tuple[Method, ...]:
        return "distribution", "parametric"

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        plot, precision = self.plot, precision_of(self.plot.y)
        return lambda rng: replace(plot, y=np.sort(precision.apply(drawn_like(plot.y, distribution, rng))))

    def describe(self, pattern: Pattern) -> str:
        return "No clear departure from normal" if pattern == "none" else "The sample is not normal"

    def axis_titles(self) -> tuple[str, str]:
        return "normal quantile", super().axis_titles()[1]

    def row_warnings(self) -> tuple[Notice, ...]:
        return ()
