"""The null of any model that can simulate: the response is one more draw like the simulated ones.

Each row's response is ranked among its simulations, and every column of those ranks gives the same statistics. The
response's are held against the simulations', so the test is exact however the model ties its rows together.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null
from plotsignal.nulls.independent import Independent, headline
from plotsignal.nulls.outliers import outlier_regions
from plotsignal.plot import Notice, Pattern, Plot
from plotsignal.residuals.scores import EXTRA_ZEROS
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.effect import Effect
from plotsignal.stats.outliers import Outliers
from plotsignal.stats.p_values import neg_log
from plotsignal.stats.regions import Region, whole_plot
from plotsignal.stats.scaling import normal_quantiles, unit_of

FEWEST_SIMULATIONS = 5
STRIPS = 16


class Simulated(Null):
    def __post_init__(self) -> None:
        assert self.plot.simulations is not None
        if (count := self.plot.simulations.shape[1]) < FEWEST_SIMULATIONS:
            detail = f"{count} simulated responses are too few. Send at least {FEWEST_SIMULATIONS}; 100 are good."
            raise Unusable("too_few_simulations", detail)

    @cached_property
    def errors(self) -> Floats:
        """Each less the prediction, from left to right: the response in column 0, and then the simulations."""
        plot = self.plot
        assert plot.simulations is not None
        assert plot.fitted is not None
        simulated, own = plot.simulations - plot.fitted[:, None], plot.y[:, None]
        # A response that came back from its residual may miss an equal simulated one by rounding.
        simulated = np.where(np.abs(simulated - own) <= 1e-6 * np.abs(own), own, simulated)
        errors = np.hstack([own, simulated])[self.ranks.rows]
        return errors / unit_of(errors.ravel())

    @cached_property
    def scores(self) -> Floats:
        """The normal scores of each row's ranks, with ties broken at random."""
        errors, scores = self.errors, np.empty_like(self.errors)
        n, count = errors.shape
        shuffled = np.random.default_rng(self.ranks.seed).permuted(np.tile(np.arange(count), (n, 1)), axis=1)
        order = np.take_along_axis(shuffled, np.take_along_axis(errors, shuffled, 1).argsort(1, kind="stable"), 1)
        np.put_along_axis(scores, order, normal_quantiles(np.arange(count, dtype=np.float64)), 1)
        return scores

    @cached_property
    def pearson(self) -> Floats:
        """Each value in the standard deviations of the rest of its row, with a floor for rows that hardly vary."""
        count = self.errors.shape[1]
        deviations = self.errors - self.errors.mean(axis=1, keepdims=True)
        squares = (deviations**2).sum(axis=1, keepdims=True)
        others = np.maximum(squares - deviations**2 * count / (count - 1), 0) / (count - 2)
        return deviations / np.sqrt(others + 0.1 * np.median(squares) / count + 1e-12 * squares.mean() + 1e-300)

    @cached_property
    def statistics(self) -> list[tuple[Pattern, float, int, Floats]]:
        """Each with its share of alpha, its side (0 for both), and a value for every column that is roughly normal."""
        fitted, simulations, scores, n = self.plot.fitted, self.plot.simulations, self.scores, len(self.scores)
        assert fitted is not None
        assert simulations is not None
        places, squares = np.linspace(-1, 1, n), scores**2
        starts = np.unique(np.arange(STRIPS) * n // STRIPS)
        is_zero = np.column_stack([np.abs(fitted + self.plot.y) <= 1e-6 * np.abs(fitted), simulations == 0])
        # A zero says the more, the fewer of them its row has.
        zeros = np.log1p(EXTRA_ZEROS / np.maximum(is_zero.mean(axis=1), 1e-3)) @ is_zero / EXTRA_ZEROS

        def unevenness(values: Floats) -> Floats:
            sums = np.add.reduceat(values - values.mean(axis=0), starts)
            return np.cbrt((sums**2).sum(axis=0))

        return [
            ("bias", 0.06, 0, scores.sum(axis=0)),
            ("linear", 0.08, 0, places @ scores),
            ("nonlinear", 0.2, 0, (places**2 - (places**2).mean()) @ scores),
            ("nonlinear", 0.08, 1, unevenness(scores)),
            ("heteroskedastic", 0.1, 0, places @ squares),
            ("heteroskedastic", 0.03, 1, unevenness(squares)),
            ("dispersion", 0.27, 0, np.log(np.minimum(self.pearson**2, 25).mean(axis=0) + 1e-9)),
            ("zeros", 0.14, 0, np.sqrt(zeros + 0.375)),
            ("outliers", 0.04, 1, np.log(np.abs(self.pearson).max(axis=0) + 1e-9)),
        ]

    @cached_property
    def deviations(self) -> Floats:
        """For each statistic and column, its t against the other columns."""
        values = np.array([found[3] for found in self.statistics])
        count, centred = values.shape[1], values - values.mean(axis=1, keepdims=True)
        others = np.maximum((centred**2).sum(axis=1, keepdims=True) - centred**2 * count / (count - 1), 0) / (count - 2)
        # A count of zeros that is the same in every simulation is still known only to about one.
        floors = np.array([[0.04 if found[0] == "zeros" else 1e-18] for found in self.statistics])
        return centred * math.sqrt(count / (count - 1)) / np.sqrt(np.maximum(others, floors))

    def test(self, models: ModelStore) -> Finding:
        patterns, shares, sides, _ = zip(*self.statistics, strict=True)
        t, side, (n, count) = self.deviations, np.array(sides)[:, None], self.errors.shape
        tails = special.stdtr(count - 2, np.where(side, -t, -np.abs(t))) * (2 - side) / np.array(shares)[:, None]
        least = tails.min(axis=0)
        reached = np.count_nonzero(least <= least[0])
        # Beyond every simulation, the rank has no more to say and Bonferroni's bound takes over.
        neg_log_p = neg_log(reached / count if reached > 1 else min(least[0], 1 / count if count >= 20 else 1))
        pattern = patterns[tails[:, 0].argmin()]
        if pattern == "dispersion" and t[patterns.index("zeros"), 0] > max(0.6 * t[patterns.index("dispersion"), 0], 2):
            pattern = "zeros"
        size = min(n, 200) if pattern == "outliers" else n
        statistic = min(float(t[tails[:, 0].argmin(), 0]) ** 2, 10.0 * size)
        # Rows that the model ties together are worth fewer, and its simulations show how many.
        tied = max(float(self.scores[:, 1:].sum(axis=0).var()) / n, 1.0)
        return Finding(neg_log_p, Effect(statistic - 1, 1, max(size / tied, 10)), pattern)

    @cached_property
    def drawn(self) -> Plot:
        y = np.empty(len(self.plot.y))
        y[self.ranks.rows] = self.scores[:, 0]
        return replace(self.plot, y=y, fitted=None, simulations=None)

    @cached_property
    def outliers(self) -> Outliers:
        """The rows that lie twice as far out as any simulation's furthest."""
        sizes = np.abs(self.pearson)
        far = np.argsort(-sizes[:, 0])[: np.count_nonzero(sizes[:, 0] > 2 * sizes[:, 1:].max())]
        return Outliers(math.inf if len(far) else 0.0, self.ranks.rows[far], 2.0)

    def methods(self) -> tuple[Method, ...]:
        return ("simulations",)

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        """Each simulation is drawn once at most."""
        plot = self.plot
        assert plot.simulations is not None
        left = list(range(plot.simulations.shape[1]))

        def sample(rng: Generator) -> Plot:
            assert plot.simulations is not None
            assert plot.fitted is not None
            if not left:
                detail = (
                    f"{plot.simulations.shape[1]} simulated responses cannot fill the lineup. Send more, or lower size."
                )
                raise Unusable("too_few_simulations", detail)
            return replace(
                plot, y=plot.simulations[:, left.pop(rng.integers(len(left)))] - plot.fitted, simulations=None
            )

        return sample

    def side_of(self, pattern: Pattern) -> bool:
        """Whether the response has more of this than the simulations."""
        return bool(self.deviations[[found[0] for found in self.statistics].index(pattern), 0] > 0)

    def locate(self, pattern: Pattern) -> list[Region]:
        if pattern == "outliers":
            return outlier_regions(self)
        words = {
            "dispersion": ("wider", "narrower"),
            "zeros": ("more zeros", "fewer zeros"),
            "bias": ("higher", "lower"),
        }
        if pattern in words:
            more, less = (f"{word} than simulated" for word in words[pattern])
            return whole_plot(self.plot, (more, less), self.side_of(pattern))
        return Independent(self.drawn, self.options).locate(pattern)

    def describe(self, pattern: Pattern) -> str:
        if pattern == "dispersion":
            return f"The response varies {'more' if self.side_of(pattern) else 'less'} than the model's simulations"
        if pattern == "zeros":
            return f"There are {'more' if self.side_of(pattern) else 'fewer'} zeros than in the model's simulations"
        return "No clear departure from the model's simulations" if pattern == "none" else headline(self.plot, pattern)

    def axis_titles(self) -> tuple[str, str]:
        return self.plot.x_name, "quantile residual among the simulations"

    def row_warnings(self) -> tuple[Notice, ...]:
        return ()
