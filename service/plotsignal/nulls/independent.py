"""A scatterplot's null: y does not depend on x."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.networks import units
from plotsignal.networks.calibration import network_test
from plotsignal.networks.pattern import name_pattern
from plotsignal.networks.raster import draw_ranks, log_size
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.plot import Pattern
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler, redraw_errors
from plotsignal.stats import groups
from plotsignal.stats.effect import Effect, dependence
from plotsignal.stats.p_values import CERTAIN, sidak
from plotsignal.stats.profiles import Terms, rank_terms
from plotsignal.stats.ranks import rank
from plotsignal.stats.regions import WORDS, Region, patches, stretches
from plotsignal.stats.scaling import rescaled

#: A table of ties that shuffling would give this often has its ties broken several ways, and the pictures averaged.
#: There are too few such tables for the chance in one tie-break to even out.
COMMON_TABLE, DRAWS = math.log(5e-4), 6
#: With more groups than this, the picture is too coarse to hold all that their levels say.
MANY_GROUPS = 8

HEADLINES = {
    "none": "No more structure than chance would give",
    "linear": "A straight-line trend",
    "nonlinear": "A curved trend",
    "heteroskedastic": "The spread changes along x",
    "clusters": "The points fall into clusters",
    "bias": "The residuals sit off zero",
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
        neg_log_p, effect = self.test_picture(models), dependence(ranks.y_ranks)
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

    def test_picture(self, models: ModelStore) -> float:
        """-log p of the plot of ranks, as the network sees it."""
        picture = draw_ranks(self.ranks.y_ranks)
        if self.ranks.log_chance > COMMON_TABLE:
            picture = np.mean([draw_ranks(rank(self.arranged, draw).y_ranks) for draw in range(DRAWS)], axis=0)
        return network_test(models["verdict"], {"picture": picture, "log_n": log_size(len(self.plot.x))})

    def named(self, finding: Finding, effect: Effect, models: ModelStore) -> Finding:
        """Naming the pattern takes a network of its own, so it is done only where the verdict may be signal."""
        if finding.neg_log_p < self.neg_log_alpha:
            return finding
        return replace(finding, pattern=name_pattern(models["pattern"], *self.points, self.ranks.y_ranks, effect))

    def methods(self) -> tuple[Method, ...]:
        return ("permute", "parametric", "bootstrap", "distribution") if self.plot.units is None else ("permute",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return redraw_errors(self.plot, method, distribution)

    def locate(self, pattern: Pattern) -> list[Region]:
        plot, ranks = self.plot, rank(self.plot)
        if pattern in ("clusters", "other") and plot.x_type != "group":
            return patches(plot, ranks)
        scores = rank_terms(ranks)
        channels: slice = {"heteroskedastic": slice(1, 2), "other": slice(None)}.get(pattern, slice(1))
        terms = Terms(scores.values[channels], scores.variances[channels], True, len(plot.x))
        return stretches(plot.x[ranks.rows], terms, WORDS[channels], plot)

    def describe(self, pattern: Pattern) -> str:
        return (HEADLINES | FOR_GROUPS if self.plot.x_type == "group" else HEADLINES)[pattern]
