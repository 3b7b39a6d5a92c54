"""The null of a lineup's colours: the groups are mixed at random."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Ints
from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.nulls.independent import Independent
from plotsignal.plot import Groups, Notice, Pattern, Plot
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.scaling import is_constant, rescaled, standardised


class Mixed(Null):
    @property
    def groups(self) -> Groups:
        assert self.plot.groups is not None
        return self.plot.groups

    def test(self, models: ModelStore) -> Finding:
        """The groups are compared along each axis, along each diagonal, and in slope."""
        x, y = standardised(rescaled(self.plot.x)), standardised(rescaled(self.plot.y))
        along, views = self.groups.codes.astype(np.float64), (y, x, x + y, x - y, x * y)
        plots = [
            Plot(along, view, x_type="group", labels=self.groups.labels) for view in views if not is_constant(view)
        ]
        found = [Independent(plot, self.options).test(models) for plot in plots]
        best = max(found, key=lambda finding: finding.neg_log_p, default=Finding.nothing(len(x)))
        return replace(best.of_groups(), looks=len(found) or 1)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        """The labels move, and the points stay."""
        if self.plot.kind == "qq":
            raise Unusable("conflicting_options", "group needs a plot of two columns. Leave it out.")
        return lambda rng: replace(self.plot, groups=self.groups._replace(codes=self.permuted(rng)))

    def permuted(self, rng: Generator) -> Ints:
        """Where each unit is in one group, whole units trade labels. Otherwise labels move within their unit."""
        codes, units = self.groups.codes, self.plot.units
        if units is None:
            return rng.permutation(codes)
        of_unit = np.zeros(units.max() + 1, np.int64)
        of_unit[units] = codes
        if (of_unit[units] == codes).all():
            return rng.permutation(of_unit)[units]
        return codes[np.argsort(units + rng.random(len(units)))][np.argsort(np.argsort(units, kind="stable"))]

    def describe(self, pattern: Pattern) -> str:
        return "The groups are well mixed" if pattern == "none" else "The groups lie apart"

    def row_warnings(self) -> tuple[Notice, ...]:
        return ()
