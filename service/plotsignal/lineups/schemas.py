"""The options and answers of the lineup routes."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from plotsignal.answers import Answer, Points, Refusal, extra
from plotsignal.options import DecimalMark, Options
from plotsignal.plot import FamilyName, Judge, Kind, LinkName, Notice
from plotsignal.render.options import Design
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method

MOST_PANELS = 100
MOST_VIEWERS = 1_000_000


class LineupOptions(Options):
    size: int = Field(default=20, ge=2, le=MOST_PANELS, description="The number of panels.")
    null_method: Method | None = Field(default=None, description="How the nulls are made. The default suits the plot.")
    distribution: Distribution | None = Field(
        default=None, description="What `null_method=distribution` draws from: normal."
    )
    seed: int | None = Field(
        default=None, ge=0, lt=2**53, description="Reproduces the lineup. The default follows from the data."
    )
    rorschach: bool = Field(default=False, description="Leave the data out, to learn what nulls look like.")
    group: str | None = Field(default=None, description="A column that colours the points, and that the nulls permute.")
    panel: str | None = Field(default=None, description="The column that tells panels of your own apart.")
    position: int | None = Field(default=None, ge=1, description="With panels of your own: the data's, from 1.")
    design: Design | None = Field(default=None, description="How a picture draws each panel.")
    format: Literal["json", "png", "svg"] = Field(default="json", description="The panels' points, or their picture.")


class LineupRequest(LineupOptions):
    """With a caller's own panels, which the table readers take."""

    panels: Any = None


class EvaluateOptions(Options):
    """A lineup's own JSON can be sent back as it is, so its fields are options here."""

    position: int | None = Field(default=None, ge=1, description="The data's panel, counted from 1.")
    panel: str | None = Field(
        default=None, description="In one table of all panels, the column that tells them apart: `.sample` or `panel`."
    )
    group: str | None = Field(default=None, description="A column of groups, whose mixing is then what is judged.")
    seed: int | None = Field(default=None, description="Ignored.")
    null_method: Method | None = Field(default=None, description="Ignored.")


class Panel(BaseModel):
    """Points from left to right. Times are in ISO 8601."""

    x: list[float] | list[str]
    y: list[float]
    group: list[str] | None = extra("With `group`: each point's label.")
    trials: list[float] | None = extra("For a binomial model: each point's trials.")
    weights: list[float] | None = extra("For another family: each point's weight.")
    reference: "Panel | None" = extra("With a reference: the rows that serve as this panel's.")


class Lineup(BaseModel):
    """A plot among null plots."""

    panels: list[Panel]
    position: int | None = Field(description="The data's panel, counted from 1. Null in a Rorschach lineup.")
    seed: int
    null_method: Method
    kind: Kind
    judge: Judge | None = extra("For residuals: what is null in the other panels.")
    tau: float | None = extra("With `judge=quantile`.")
    family: FamilyName | None = extra("The family that the other panels' responses were drawn from.")
    link: LinkName | None = extra("With `family`.")


class Panels(BaseModel):
    """Tables of points, one a panel. Options may stand beside them."""

    model_config = ConfigDict(extra="allow")

    panels: list[Panel | Points]


class Unjudged(BaseModel):
    """A panel of an image in which too little could be seen."""

    error: Refusal


class Evaluation(BaseModel):
    """The classifier's view of a lineup. Panels are counted from 1, in reading order."""

    pick: int = Field(description="The panel that is furthest from its null.")
    ranking: list[int] = Field(description="The panels that were judged, from the most structured to the least.")
    p_value: float | None = extra("With `position`: the share of the panels that score at least as high as that one.")
    panels: list[Answer | Unjudged] = Field(description="Each panel's own answer. Any number of them may be signal.")


class Jury(BaseModel):
    """How many people found the data's panel."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    evaluations: int = Field(ge=1, le=MOST_VIEWERS, description="People who saw the lineup.", examples=[11])
    detections: float = Field(
        ge=0, description="Those who picked the data. Someone who picked k panels counts 1/k.", examples=[4]
    )
    size: int = Field(default=20, ge=2, le=10_000, description="The number of panels.")
    dirichlet_alpha: float | None = Field(
        default=None, ge=1e-6, le=1e6, description="How alike the panels are in appeal, if all saw the same lineup."
    )


class JuryVerdict(BaseModel):
    p_value: float = Field(description="The chance of at least so many detections, were the data null.")
    method: Literal["binomial", "beta-binomial"]


class PowerOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    confidence: float = Field(default=0.95, ge=0.5, le=0.9999, description="The intervals' coverage.")
    decimal: DecimalMark | None = Field(default=None, description=Options.model_fields["decimal"].description)


class Count(BaseModel):
    """The viewers of one lineup in one design."""

    design: str | float | bool = Field(examples=["hexbin"])
    lineup: str | float | bool = Field(examples=[1])
    evaluations: int | bool = Field(examples=[20])
    detections: float | bool = Field(examples=[12], description="A row for one viewer may have true or false.")


class Counts(BaseModel):
    counts: list[Count]


class DesignPower(BaseModel):
    design: str
    power: float = Field(description="The share of viewers who find the data, averaged over the lineups.")
    interval: tuple[float, float]
    lineups: int
    evaluations: int


class Difference(BaseModel):
    designs: tuple[str, str]
    difference: float = Field(description="The first design's power less the second's.")
    interval: tuple[float, float]
    p_value: float = Field(description="Two-sided, and not adjusted for the other pairs.")
    shared_lineups: int


class Power(BaseModel):
    """Designs from the most powerful to the least, and each pair of them."""

    designs: list[DesignPower]
    differences: list[Difference]
    warnings: list[Notice]


class EvaluateRequest(EvaluateOptions):
    #: Left to the table readers, which are faster than a schema and know more layouts.
    panels: Any = None


class PowerRequest(PowerOptions):
    counts: Any = None
