"""What the caller asks of a verdict, and the evidence that answers it."""

from dataclasses import dataclass
from typing import Literal

from plotsignal.plot import Notice

Judge = Literal["distribution", "mean", "quantile"]
Pattern = Literal["none", "linear", "nonlinear", "heteroskedastic", "clusters", "bias", "non_normal", "other"]


@dataclass(frozen=True)
class Criteria:
    """What counts as signal."""

    alpha: float = 0.05
    min_effect: float = 0.1
    judge: Judge | Literal["auto"] = "auto"
    tau: float = 0.5


@dataclass(frozen=True)
class Evidence:
    """How far one plot is from its null."""

    p_value: float
    #: Grows with the evidence and has no ceiling, so it orders plots whose p-values are at the floor.
    score: float
    #: The chance of structure of at least `min_effect`, from even prior odds.
    probability: float
    effect_size: float
    #: The effect's upper 95% bound.
    effect_bound: float
    #: The best description of the structure, were the verdict signal.
    pattern: Pattern
    #: What the residuals were judged by; None for other kinds.
    judge: Judge | None = None
    warnings: tuple[Notice, ...] = ()

    def is_signal(self, criteria: Criteria, p_adjusted: float | None = None) -> bool:
        p_value = self.p_value if p_adjusted is None else p_adjusted
        return p_value <= criteria.alpha and self.effect_bound >= criteria.min_effect
