"""The options as Python keywords, for type checkers and editors. Their schemas check them and say what each means."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from plotsignal.options import DecimalMark, Extra
from plotsignal.plot import FamilyName, Judge, Kind, LinkName
from plotsignal.render.options import Design, Format
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method

#: Columns, records, a data frame, a path, a file, bytes, a matplotlib figure or a fitted statsmodels result.
Data: TypeAlias = Any


class Keywords(TypedDict, total=False):
    reference: Data
    x: str
    y: str
    fitted: str
    residuals: str
    y_true: str
    y_pred: str
    unit: str
    time: str
    weights: str
    trials: int | str
    family: FamilyName
    link: LinkName
    sheet: str
    decimal: DecimalMark
    kind: Kind
    alpha: float
    min_effect: float
    judge: Literal["auto", Judge]
    tau: float
    include: str | Sequence[Extra]


class BatchKeywords(Keywords, total=False):
    group_by: str | Sequence[str]
    pairs: Literal["all"]
    against: Literal["all"]
    slices: Literal["all"]


class ReportKeywords(BatchKeywords, total=False):
    title: str


class PictureKeywords(Keywords, total=False):
    design: Design
    format: Format


class LineupKeywords(Keywords, total=False):
    """Without `format`, which decides the type that is returned."""

    size: int
    null_method: Method
    distribution: Distribution
    seed: int
    rorschach: bool
    group: str
    panel: str
    position: int
    design: Design


class EvaluateKeywords(Keywords, total=False):
    position: int
    panel: str
    group: str


class JuryKeywords(TypedDict, total=False):
    evaluations: int
    detections: float
    size: int
    dirichlet_alpha: float


class PowerKeywords(TypedDict, total=False):
    confidence: float
    decimal: DecimalMark
