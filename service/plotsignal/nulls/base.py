"""The type of a null hypothesis, and of what a test of one finds."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import beyond_floats
from plotsignal.monitoring.loss import Loss, loss_of
from plotsignal.monitoring.onset import Onset
from plotsignal.networks.calibration import neg_log_p_of_score
from plotsignal.networks.profile import profile_scores
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Direction, Judge, Notice, Pattern, Plot, Response
from plotsignal.residuals.claims import Claim
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats import groups
from plotsignal.stats.dependent_rows import repetition_warnings
from plotsignal.stats.effect import Effect
from plotsignal.stats.outliers import Outliers, find_outliers
from plotsignal.stats.p_values import CERTAIN, neg_log_p_of_z, sidak
from plotsignal.stats.profiles import Terms, describe
from plotsignal.stats.ranks import Ranks, rank
from plotsignal.stats.regions import Region
from plotsignal.stats.serial import Inflation


class Cause(NamedTuple):
    """What a search found out about a plot, and the plot alone cannot tell."""

    headline: str
    #: The table's rows that are at fault, if only some of the plot's are, and their label in a picture.
    rows: Ints | None = None
    label: str = ""


@dataclass(frozen=True)
class Finding:
    neg_log_p: float
    effect: Effect
    #: The best description of the structure, should the verdict be signal.
    pattern: Pattern
    #: The least p-value that the units allow.
    least_p: float = 0.0
    #: The number of tests that this is the best of. The p-value is multiplied by it (Bonferroni).
    looks: int = 1
    #: An outage counts whatever its effect per point.
    is_outage: bool = False
    cause: Cause | None = None

    def __post_init__(self) -> None:
        """Every comparison with NaN is false, so it would pass for the verdict `null`."""
        if math.isnan(self.neg_log_p + self.effect.bound):
            raise beyond_floats()

    @classmethod
    def nothing(cls, n: float) -> "Finding":
        """No evidence at all, from `n` points."""
        return cls(0.0, Effect(0.0, 1, n), "other")

    def of_groups(self) -> "Finding":
        """The order of groups means nothing, so a trend across them only says that they sit at different levels."""
        return replace(self, pattern="clusters") if self.pattern in ("linear", "nonlinear") else self

    def by_units(self, neg_log_p: float, least_p: float) -> "Finding":
        """With the test of whole units. Dependence between rows is never a reason to be surer than without it."""
        return replace(self, neg_log_p=min(self.neg_log_p, neg_log_p), least_p=least_p)


@dataclass(frozen=True, eq=False)
class Null(ABC):
    """A null hypothesis about one plot. The verdict, the lineup, and the picture's regions and words all ask it."""

    #: The plot that is judged, which may be a transformation or a part of the one that was sent.
    plot: Plot
    options: Options
    #: What residuals are judged by; None for other kinds of plot.
    judge: Judge | None = None
    response: Response = "continuous"
    #: What the caller should know about how the plot was prepared.
    warnings: tuple[Notice, ...] = ()
    #: What the model claims of its residuals.
    claim: Claim = Claim()  # noqa: RUF009
    #: What serial dependence does to the noise of a test.
    inflation: Inflation = Inflation()  # noqa: RUF009

    def __post_init__(self) -> None:
        """Weighting or standardising finite residuals can overflow, and the kernels make indices of the values."""
        if not np.isfinite(self.plot.y).all():
            raise beyond_floats()

    @abstractmethod
    def test(self, models: ModelStore) -> Finding: ...

    def methods(self) -> tuple[Method, ...]:
        """The ways in which it can `simulate`, the default first."""
        return ("permute",)

    @abstractmethod
    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        """Draws plots that differ from the data in nothing but the pattern. The points are sorted by x."""

    def locate(self, pattern: Pattern) -> list[Region]:
        """Where the plot departs most from the null."""
        return []

    @abstractmethod
    def describe(self, pattern: Pattern) -> str:
        """The finding as a headline. `none` asks for that of a null verdict."""

    def loss(self) -> Loss | None:
        """The size of the errors, on the scale of the response."""
        return loss_of(self.claim.on_response_scale or self.plot, self.response)

    def direction(self, pattern: Pattern) -> Direction | None:
        """Whether a signal is for the worse, where there is something to compare it with."""
        return None

    def onset(self, pattern: Pattern) -> Onset | None:
        """When a signal began, if within the plot's own span of time."""
        return None

    def axis_titles(self) -> tuple[str, str]:
        names = self.plot.columns
        y = f"{names['y_true']} - {names['y_pred']}" if "y_true" in names else names.get("residuals", names.get("y"))
        return self.plot.x_name, self.claim.title or y or "y"

    @property
    def drawn(self) -> Plot:
        """The points as the verdict's picture shows them. `locate` and `axis_titles` speak of these."""
        return self.plot

    @cached_property
    def outliers(self) -> Outliers:
        """The residuals that lie grossly apart from the rest."""
        plot = self.plot
        if plot.kind != "residual" or self.response == "binary" or self.judge == "quantile" or plot.reference:
            return Outliers.none()
        order = plot.y_order
        if self.response != "continuous" and plot.fitted is not None:
            # Where most responses are zero, any other stands apart. So those are held against each other.
            is_other = np.abs(plot.fitted + plot.y) > 1e-3 * np.abs(plot.y)
            order = order[is_other[order]] if is_other.mean() < 0.7 else order
        found = find_outliers(plot.y, order, 1.0 * (self.response == "lattice"))
        # The rows of one unit may well be far out together.
        return found if plot.units is None or len(found.rows) == 1 else Outliers.none()

    def row_warnings(self) -> tuple[Notice, ...]:
        """Signs that the rows are not the independent draws that `test` takes them for."""
        return repetition_warnings(self.plot, self.response, self.ranks)

    def outlier_warnings(self) -> tuple[Notice, ...]:
        if self.outliers.neg_log_p <= CERTAIN:
            return ()
        count, worst = len(self.outliers.rows), self.outliers.rows[:3]
        rows = ", ".join(str(row + 1) for row in (worst if self.plot.rows is None else self.plot.rows[worst]))
        place = "" if self.plot.source == "image" else f" (row{'s' * (count > 1)} {rows}{', ...' * (count > 3)})"
        subject = f"{count:,} residuals lie" if count > 1 else "One residual lies"
        return (Notice("outliers", f"{subject} far from all the others{place}. Check the data there."),)

    @cached_property
    def arranged(self) -> Plot:
        """The plot, with any groups in an order that owes nothing to their labels."""
        plot = self.plot
        return replace(plot, x=groups.arranged(plot.x, plot.y, plot.y_order)) if plot.x_type == "group" else plot

    @cached_property
    def ranks(self) -> Ranks:
        return rank(self.arranged)

    @property
    def neg_log_alpha(self) -> float:
        return -math.log(self.options.alpha) - 1e-9


def profile_test(coefficients: Floats, terms: Terms, models: ModelStore, level_only: bool) -> Finding:
    """That the terms average zero at every x. Where x is constant there is only their level to test."""
    if level_only:
        return bias_finding(float(coefficients[0, 0]), terms.n)
    score = float(profile_scores(models["profile"], coefficients[None])[0])
    return Finding(neg_log_p_of_score(models["profile"], score, len(coefficients)), *describe(coefficients, terms))


def strongest(*tests: tuple[Finding, float]) -> Finding:
    """Several tests within one alpha, each with its weight. The one that rejects soonest names the pattern."""
    total = sum(weight for _, weight in tests)
    best = max(tests, key=lambda test: test[0].neg_log_p + math.log(test[1]))[0]
    neg_log_p = sidak(*((finding.neg_log_p, weight / total) for finding, weight in tests))
    certain = [finding.effect for finding, _ in tests if finding.neg_log_p > CERTAIN]
    return replace(best, neg_log_p=neg_log_p, effect=max([best.effect, *certain], key=lambda effect: effect.size))


def bias_finding(z: float, n: float) -> Finding:
    return Finding(neg_log_p_of_z(z), Effect(z * z - 1, 1, n), "bias")
