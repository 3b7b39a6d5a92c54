"""A verdict: the figures that a finding comes to, together with what was judged."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from plotsignal.errors import InputError
from plotsignal.networks.calibration import chance_of_structure
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Cause, Finding, Null
from plotsignal.options import ALPHA, Options
from plotsignal.plot import Notice, Pattern, Plot, Tile
from plotsignal.stats.effect import Effect
from plotsignal.stats.regions import Region

#: The null tables are extended beyond their simulations by fitted tails, which are not worth quoting past this.
#: It leaves room to adjust for a million comparisons.
LEAST_P = 1e-12


@dataclass(frozen=True)
class Evidence:
    """How far one plot is from its null."""

    p_value: float
    #: Grows with the evidence and has no ceiling, so it orders plots whose p-values are at the floor.
    score: float
    #: The chance of structure of at least `min_effect`, from even prior odds.
    probability: float
    effect_size: float
    #: The effect's upper 95% bound, or 1 for an outage, which is never too small.
    effect_bound: float
    #: The best description of the structure, were the verdict signal.
    pattern: Pattern
    warnings: tuple[Notice, ...] = ()
    cause: Cause | None = None

    def is_signal(self, options: Options, p_adjusted: float | None = None) -> bool:
        p_value = self.p_value if p_adjusted is None else p_adjusted
        return p_value <= options.alpha and self.effect_bound >= options.min_effect


@dataclass(frozen=True, eq=False)
class Result:
    """All that an answer, a picture or a report is made of. `null.plot` is the plot that was judged."""

    #: The plot as it was read.
    given: Plot
    null: Null
    evidence: Evidence
    #: Set for one plot of a family.
    p_adjusted: float | None = None
    #: For an image of several panels: each one, with its result or the reason why it has none. The other fields are
    #: then those of the panel with the strongest evidence, allowing for their number.
    panels: "tuple[tuple[Tile, Result | InputError], ...]" = ()

    @property
    def signal(self) -> bool:
        return self.evidence.is_signal(self.null.options, self.p_adjusted)

    @property
    def is_weak(self) -> bool:
        """Significant, and no signal only because the effect is too small."""
        return not self.signal and (self.p_adjusted or self.evidence.p_value) <= self.null.options.alpha

    @property
    def pattern(self) -> Pattern:
        return self.evidence.pattern if self.signal else "none"

    @property
    def warnings(self) -> list[Notice]:
        return [*self.given.warnings, *self.null.warnings, *self.evidence.warnings]

    @property
    def headline(self) -> str:
        if self.signal and self.evidence.cause:
            return self.evidence.cause.headline
        return "Any structure is too weak to matter" if self.is_weak else self.null.describe(self.pattern)

    def regions(self) -> list[Region]:
        """Where a signal shows in the judged plot."""
        plot, cause = self.null.plot, self.evidence.cause
        if not self.signal or cause is None or cause.rows is None:
            return self.null.locate(self.pattern) if self.signal else []
        points = np.flatnonzero(np.isin(plot.table_rows, cause.rows))
        if not len(points):
            return []
        across, up = ((float(values.min()), float(values.max())) for values in (plot.x[points], plot.y[points]))
        return [Region(across, up, cause.label, True, points)]


def evidence_against(
    null: Null, models: ModelStore, family_size: int = 1, revise: Callable[[Finding], Finding] | None = None
) -> Evidence:
    """`family_size` is the number of plots that share alpha. A search may `revise` what the plot alone shows."""
    finding, options = null.test(models), null.options
    finding = finding.of_groups() if null.plot.x_type == "group" else finding
    finding = finding if revise is None else revise(finding)
    p_value = min(max(math.exp(-finding.neg_log_p), LEAST_P), 1.0)
    effect = at_least_as_seen(finding.effect, p_value)
    # The networks were trained near the edge of detection. Far beyond it, the effect orders plots better.
    score = finding.neg_log_p if p_value > LEAST_P else -math.log(LEAST_P) + effect.excess / 2
    warnings = null.row_warnings() + null.outlier_warnings()
    if finding.least_p > options.alpha / family_size:
        detail = f"So few units cannot give a p-value under {finding.least_p:.2g}, whatever they show. Send more."
        warnings += (Notice("too_few_units", detail),)
    min_effect, bound = (0.0, 1.0) if finding.is_outage else (options.min_effect, effect.bound)
    probability = probability_of(finding, effect, min_effect, models)
    p_value, score = min(p_value * finding.looks, 1.0), score - math.log(finding.looks)
    return Evidence(p_value, score, probability, effect.size, bound, finding.pattern, warnings, finding.cause)


def probability_of(finding: Finding, effect: Effect, min_effect: float, models: ModelStore) -> float:
    # Whole units say no more than a small sample does, however many rows they hold.
    n = min(effect.n, 100) if finding.least_p else effect.n
    chance = chance_of_structure(models["verdict"], finding.neg_log_p, n) * chance_of_reaching(effect, min_effect)
    # It never flatly contradicts the verdict at the usual alpha.
    is_signal = math.exp(-finding.neg_log_p) <= ALPHA and effect.bound >= min_effect
    chance = max(chance, 0.2) if is_signal else min(chance, 0.8)
    # The best of several looks has its odds divided by their number.
    return chance / (chance + finding.looks * (1 - chance))


def at_least_as_seen(effect: Effect, p_value: float) -> Effect:
    """A floor for the effect: about that of a chi-squared test with one degree of freedom and this p-value.

    The network sees patterns that no grid describes well.
    """
    seen = Effect.of_test(-math.log(p_value), effect.n)
    return seen if seen.excess > max(effect.excess, 0) else effect


def chance_of_reaching(effect: Effect, min_effect: float) -> float:
    """That a real effect is at least `min_effect`. On the scale of √(2nI) its estimate has about unit error."""
    root_bound, root_least = (
        math.sqrt(-effect.n * math.log1p(-(min(size, 1 - 1e-12) ** 2))) for size in (effect.bound, min_effect)
    )
    return math.erfc(root_least - root_bound) / 2
