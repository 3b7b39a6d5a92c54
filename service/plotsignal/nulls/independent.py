"""A scatterplot's null: y does not depend on x."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Floats, Singles
from plotsignal.networks import units
from plotsignal.networks.calibration import network_test
from plotsignal.networks.pattern import name_pattern
from plotsignal.networks.raster import draw_ranks, log_size
from plotsignal.networks.store import Model, ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Pattern, Plot
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler, redraw_errors
from plotsignal.stats import groups
from plotsignal.stats.dependent_rows import sequence_of
from plotsignal.stats.effect import Effect, dependence
from plotsignal.stats.p_values import CERTAIN, sidak
from plotsignal.stats.profiles import Terms, rank_terms
from plotsignal.stats.ranks import rank
from plotsignal.stats.regions import WORDS, Region, patches, stretches, whole_plot
from plotsignal.stats.scaling import is_constant, rescaled
from plotsignal.stats.tables import MOST_CELLS, table_of, table_test

#: With more groups than this, the picture is too coarse to hold all that their levels say.
MANY_GROUPS = 8
#: A larger plot is thinned to about this many points to name its pattern. They show any effect that matters.
MOST_NAMED = 100_000

HEADLINES = {
    "none": "No more structure than chance would give",
    "linear": "A straight-line trend",
    "nonlinear": "A curved trend",
    "heteroskedastic": "The spread changes along x",
    "clusters": "The points fall into clusters",
    "bias": "The residuals sit off zero",
    "outliers": "Some residuals lie far from all the others",
    "dispersion": "The residuals' spread is not the model's",
    "other": "The distribution changes along x",
}
FOR_GROUPS = {
    "clusters": "The groups sit at different levels",
    "heteroskedastic": "The groups differ in spread",
    "other": "The groups differ in shape",
}


class Independent(Null):
    def test(self, models: ModelStore) -> Finding:
        finding = self.test_dependence(models)
        return self.named(finding, finding.effect, models)

    @cached_property
    def points(self) -> tuple[Floats, Floats]:
        """x and y, rescaled, from left to right."""
        return rescaled(self.arranged.x[self.ranks.rows]), rescaled(self.plot.y[self.ranks.rows])

    def test_dependence(self, models: ModelStore) -> Finding:
        plot, ranks = self.arranged, self.ranks
        neg_log_p, effect = self.test_table() or (self.test_picture(models), dependence(ranks.y_ranks))
        if plot.x_type == "group" and plot.x.max() >= MANY_GROUPS:
            of_levels, in_levels = groups.differ_in_level(plot.x[ranks.rows], ranks.y_ranks)
            neg_log_p = sidak((neg_log_p, 0.5), (of_levels, 0.5))
            effect = in_levels if of_levels > CERTAIN and in_levels.excess > effect.excess else effect
        finding = Finding(neg_log_p, effect, "other")
        if plot.units is None:
            return finding
        return finding.by_units(
            *units.flip_units(models["profile"], rank_terms(ranks), plot.units[ranks.rows], ranks.seed)
        )

    def test_table(self) -> tuple[float, Effect] | None:
        """For two columns of a few values each."""
        if self.ranks.spots > MOST_CELLS or self.ranks.spots > len(self.plot.x) / 2 or self.inflation.shape > 1:
            return None
        counts = table_of(self.plot.x, self.plot.y)
        return (
            table_test(counts, self.plot.x_type != "group")
            if min(counts.shape) > 1 and counts.size <= MOST_CELLS
            else None
        )

    def network_test(self, model: Model, inputs: dict[str, Singles]) -> float:
        """Serially dependent rows draw a noisier picture, like that of fewer independent ones."""
        if (inflation := self.inflation.shape) > 1:
            inputs = inputs | {"picture": inputs["picture"] / np.float32(math.sqrt(inflation))}
        return network_test(
            model, inputs | {"log_n": log_size(max(len(self.plot.x) / inflation, min(len(self.plot.x), 10)))}
        )

    def test_picture(self, models: ModelStore) -> float:
        """-log p of the plot of ranks, as the network sees it."""
        return self.network_test(models["verdict"], {"picture": draw_ranks(self.ranks.y_ranks)})

    def named(self, finding: Finding, effect: Effect, models: ModelStore) -> Finding:
        """Naming the pattern takes a network of its own, so it is done only where the verdict may be signal."""
        if finding.neg_log_p < self.neg_log_alpha:
            return finding
        if (step := len(self.plot.x) // MOST_NAMED) > 1:
            rows, y_ranks = self.ranks.rows[::step], self.ranks.y_ranks[::step].argsort().argsort()
            x, y = rescaled(self.arranged.x[rows]), rescaled(self.plot.y[rows])
        else:
            (x, y), y_ranks = self.points, self.ranks.y_ranks
        if is_constant(x) or is_constant(y):
            return finding
        return replace(finding, pattern=name_pattern(models["pattern"], x, y, y_ranks, effect))

    def methods(self) -> tuple[Method, ...]:
        return ("permute", "parametric", "bootstrap", "distribution") if self.plot.units is None else ("permute",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        sequence = sequence_of(self.plot) if self.inflation.shape > 1 else None
        return redraw_errors(self.plot, method, distribution, sequence=sequence)

    def locate(self, pattern: Pattern) -> list[Region]:
        plot, ranks = self.plot, rank(self.plot)
        if pattern == "bias":
            return whole_plot(plot, ("above zero", "below zero"), np.sign(plot.y).sum() > 0)
        if pattern in ("clusters", "other") and plot.x_type != "group":
            return patches(plot, ranks)
        scores = rank_terms(ranks)
        channels: slice = {"heteroskedastic": slice(1, 2), "other": slice(None)}.get(pattern, slice(1))
        terms = Terms(scores.values[channels], scores.variances[channels], True, len(plot.x))
        return stretches(plot.x[ranks.rows], terms, WORDS[channels], plot)

    def describe(self, pattern: Pattern) -> str:
        return headline(self.plot, pattern)


def headline(plot: Plot, pattern: Pattern) -> str:
    return (HEADLINES | FOR_GROUPS if plot.x_type == "group" else HEADLINES)[pattern]
