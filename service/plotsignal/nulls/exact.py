"""The null of an exact fit, whose residuals are zero to the precision of arithmetic."""

from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Notice, Pattern
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler


class Exact(Null):
    def test(self, models: ModelStore) -> Finding:
        return Finding.nothing(len(self.plot.y))

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return lambda rng: self.plot

    def describe(self, pattern: Pattern) -> str:
        return "The fit is exact"

    def row_warnings(self) -> tuple[Notice, ...]:
        return ()
