"""What the service answers. `openapi.yaml` is exported from these schemas."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from plotsignal.errors import InputError
from plotsignal.plot import Direction, FamilyName, Judge, LinkName, Notice, Pattern, Shows
from plotsignal.render.options import MEDIA_TYPES, Design, Format
from plotsignal.result import Result
from plotsignal.settings import Limits


def extra(description: str) -> Any:
    """A field that is left out of the answer unless it has a value."""
    return Field(None, description=description, exclude_if=lambda value: value is None)


class Features(BaseModel):
    """The nine scagnostics, each from 0 to 1, and Pearson's correlation."""

    outlying: float
    skewed: float
    clumpy: float
    sparse: float
    striated: float
    convex: float
    skinny: float
    stringy: float
    monotonic: float
    correlation: float


class Probabilities(BaseModel):
    """The chances of structure and of none, from even prior odds. They sum to 1."""

    signal: float
    null: float


class Input(BaseModel):
    """How the request was read."""

    source: Literal["points", "image"]
    kind: Shows = Field(description="The last three are recognised in images alone.")
    judge: Judge | None = Field(description="What the residuals were judged by; null where none were judged.")
    family: FamilyName | None = Field(None, description="The model's family, as declared or recognised.")
    link: LinkName | None = Field(None, description="The model's link, as declared or recognised.")
    n: int = Field(description="The rows that were judged.")
    dropped: int = Field(description="Rows left out for a missing or infinite value.")
    columns: dict[str, str] = Field(description="From each role to the column that filled it.")


class Loss(BaseModel):
    """The size of the errors: the Brier score for a 0/1 response, and otherwise the mean absolute error."""

    metric: Literal["mean_absolute_error", "brier_score"]
    value: float
    reference: float | None = extra("The reference's loss.")
    ratio: float | None = extra("`value` over `reference`.")


class Onset(BaseModel):
    """When a change began, in ISO 8601; or in the caller's own numbers, if `time` names a column of those."""

    time: str | float
    earliest: str | float = Field(description="The start of a 95% interval.")
    latest: str | float = Field(description="Its end.")


class ModelUsed(BaseModel):
    version: str
    device: str


class Shape(BaseModel):
    label: str
    probabilities: dict[str, float]


class Points(BaseModel):
    x: list[float]
    y: list[float]


class ImagePoints(Points):
    """`x` and `y` are the image's pixels, with y down."""

    data_x: list[float] | None = Field(description="In the units of the x axis. Null if it cannot be read for sure.")
    data_y: list[float] | None = Field(description="In the units of the y axis. Null if it cannot be read for sure.")


class Test(BaseModel):
    name: str
    statistic: float
    p_value: float


class Outlier(BaseModel):
    row: int | None = Field(description="Counted from 1, below the header. Null for an image.")
    x: float | str
    y: float
    t: float = Field(description="The externally studentised residual; outside least squares, a robust z.")
    p_adjusted: float = Field(description="Its p-value, times the number of points.")


class BoxCox(BaseModel):
    power: float = Field(description="From -2 to 2. 1 leaves the response as it is, and 0 is its logarithm.")
    interval: tuple[float, float]


class Diagnostics(BaseModel):
    """What classical statistics makes of a least-squares line through the plot. What does not apply is null."""

    slope: Test | None
    reset: Test | None
    breusch_pagan: Test | None
    normality: Test | None
    lack_of_fit: Test | None = Field(description="Where values of x repeat.")
    dispersion: Test | None = extra("For counts of a known family: Pearson's mean square, with a score test.")
    zeros: Test | None = extra("For counts of a known family: the zeros over those expected, with a score test.")
    outliers: list[Outlier] = Field(description="The ten worst, at most.")
    outlier_count: int
    box_cox: BoxCox | None = Field(description="Where the response is known and positive.")
    distance_correlation: float | None
    stringy: float | None = Field(description="The spanning tree's diameter over its length.")
    advice: str = Field(description="What to try next.")


class Refusal(BaseModel):
    """Why one plot of many was not judged."""

    status: int
    code: str
    detail: str

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        return cls(status=error.status, code=error.code, detail=error.detail)


class Measurement(BaseModel):
    """A plot's features, without a verdict."""

    features: Features | None = Field(description="Null when the predictions are constant.")
    input: Input


class Answer(BaseModel):
    """Whether a plot shows structure."""

    # A slot, so that it is no part of the answer's JSON, its equality or its pickle.
    __slots__ = ("_result",)

    verdict: Literal["signal", "null"]
    signal: bool = Field(description="Whether the verdict is `signal`.")
    probabilities: Probabilities
    p_value: float = Field(description="How often a null plot scores as high.")
    p_adjusted: float | None = extra("The p-value adjusted for the other plots of a batch. The verdict then uses it.")
    effect_size: float = Field(description="From 0 to 1; the size of the correlation, for a Gaussian line.")
    pattern: Pattern
    loss: Loss | None = extra("With predictions.")
    direction: Direction | None = extra("For a signal against a reference.")
    onset: Onset | None = extra("For a signal against a reference that begins within the batch, with `time`.")
    features: Features | None = Field(description="Null when the predictions are constant.")
    input: Input
    model: ModelUsed
    warnings: list[Notice]
    shape: Shape | None = extra("With `include=shape`: the likeliest of 14 shapes.")
    forest: Probabilities | None = extra("With `include=forest`: the opinion of a random forest on the features.")
    points: ImagePoints | Points | None = extra("With `include=points`: the points judged.")
    diagnostics: Diagnostics | None = extra("With `include=diagnostics`: classical tests, outliers and advice.")
    panels: "list[JudgedPanel | SkippedPanel] | None" = extra(
        "For an image of several panels: each one, in reading order. The other fields are then those of the panel "
        "with the strongest evidence, with `p_value` adjusted for the number judged."
    )

    def backed_by(self, result: Callable[[], Result]) -> Self:
        """`result` is a function so that a batch need not hold all its plots: it builds one again when asked."""
        object.__setattr__(self, "_result", result)
        return self

    def result(self) -> Result:
        """What was judged, and how. An answer that was loaded from JSON or a pickle has none."""
        if not hasattr(self, "_result"):
            raise ValueError("This answer is a copy, without its points. Classify the data again.")
        return object.__getattribute__(self, "_result")()

    def picture(self, design: Design | None = None, format: Format = "png") -> bytes:
        """The plot, with this verdict and the regions that caused it."""
        from plotsignal.render.picture import draw_picture

        return draw_picture(self.result(), design, format)

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        return self.picture() if hasattr(self, "_result") else None


class Placed(BaseModel):
    box: tuple[float, float, float, float] = Field(description="Left, top, right and bottom, in the image's pixels.")
    title: str | None
    kind: Shows | None = Field(description="Null for another kind of chart.")


class JudgedPanel(Answer, Placed):
    """One panel's answer. Its verdict rests on `p_adjusted`."""


class SkippedPanel(Placed):
    """A panel that was not judged."""

    error: Refusal


Answer.model_rebuild()


class ModelCard(BaseModel):
    name: str
    version: str
    labels: list[str]
    card: str = Field(description="Its training data, figures and blind spots, in Markdown.")


class Deployment(BaseModel):
    version: str = Field(description="The version of the model behind the verdict.")
    device: str
    models: list[ModelCard]
    limits: Limits


@dataclass(frozen=True)
class Picture:
    """A PNG or SVG file. A plot's has the verdict that it states, and a lineup's has its seed."""

    content: bytes = field(repr=False)
    format: Format
    signal: bool | None = None
    p_value: float | None = None
    seed: int | None = None

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.content)

    def _repr_mimebundle_(self, **choices: object) -> dict[str, bytes | str]:
        """What a notebook shows."""
        return {MEDIA_TYPES[self.format]: self.content if self.format == "png" else self.content.decode()}
