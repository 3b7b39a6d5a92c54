"""The options of a request. A route with more of them subclasses `Options`."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from plotsignal.errors import Unusable
from plotsignal.plot import FamilyName, Judge, Kind, LinkName
from plotsignal.wording import quoted

Extra = Literal["shape", "forest", "points", "diagnostics"]
DecimalMark = Literal["point", "comma"]
ALPHA = 0.05
MOST_TRIALS = 10**9
MAX_MONITOR_LENGTH = 100


def split_commas(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


class Options(BaseModel):
    """Options go in the query, beside the data in a JSON object, or in multipart fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    x: str | None = Field(
        default=None, description="The column along x. Without `y`, the residuals are put against it."
    )
    y: str | None = Field(default=None, description="The column along y.")
    fitted: str | None = Field(default=None, description="The column of fitted values.")
    residuals: str | None = Field(default=None, description="The column of residuals.")
    y_true: str | None = Field(default=None, description="The column of observed responses.")
    y_pred: str | None = Field(default=None, description="The column of predictions.")
    unit: str | None = Field(
        default=None, description="A column, such as customer or day, whose rows are not independent."
    )
    weights: str | None = Field(
        default=None, description="A column of precisions or exposures. R's is found by its name."
    )
    trials: Annotated[Annotated[int, Field(ge=1, le=MOST_TRIALS)] | str, Field(union_mode="left_to_right")] | None = (
        Field(default=None, description="A binomial response's number of trials, or their column.")
    )
    family: FamilyName | None = Field(
        default=None, description="The distribution that the model claims, if not recognised."
    )
    link: LinkName | None = Field(default=None, description="The scale of `fitted`, if not recognised.")
    sheet: str | None = Field(default=None, description="The sheet of a workbook, if not the first with a table.")
    time: str | None = Field(
        default=None,
        description="The column that says when each row happened. For residuals it is the table's one column of dates.",
    )
    decimal: DecimalMark | None = Field(
        default=None, description="The decimal mark, where the table itself leaves it open."
    )

    kind: Kind | None = Field(
        default=None, description="What null means. It follows the columns, or what an image's panel shows."
    )
    alpha: float = Field(default=ALPHA, gt=0, lt=1, description="The verdict's false-alarm rate.")
    min_effect: float = Field(default=0.1, ge=0, lt=1, description="Clearly weaker structure is not signal.")
    judge: Literal["auto", Judge] = Field(default="auto", description="Which property of the residuals is judged.")
    tau: float = Field(default=0.5, gt=0, lt=1, description="The quantile that `judge=quantile` looks at.")
    monitor: str | None = Field(
        default=None, min_length=1, max_length=MAX_MONITOR_LENGTH, description="A label for this check's metrics."
    )
    include: Annotated[tuple[Extra, ...], BeforeValidator(split_commas)] = Field(
        default=(), description="Extra fields of the answer, separated by commas."
    )


Schema = TypeVar("Schema", bound=BaseModel)


def parse_options(schema: type[Schema], *sources: Mapping[str, Any]) -> Schema:
    """Validate the options that came by several ways, such as the query and the body. They may not disagree."""
    merged = validate(schema, dict(item for source in reversed(sources) for item in source.items()))
    if sum(map(bool, sources)) > 1:
        for name, value in validate(schema, dict(item for source in sources for item in source.items())):
            if value != getattr(merged, name):
                both = f"{quoted(getattr(merged, name))} and {quoted(value)}"
                raise Unusable("conflicting_options", f"The option '{name}' is given twice, as {both}. Keep one.")
    return merged


def validate(schema: type[Schema], values: Mapping[str, Any]) -> Schema:
    # Checked here, since pydantic would build one error for each of a million unknown names.
    for name in values:
        if name not in schema.model_fields:
            raise Unusable(
                "unknown_option", f"{quoted(name)} is not an option. The options are {', '.join(schema.model_fields)}."
            )
    try:
        options = schema.model_validate(values)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_context=False)[0]
        place = ".".join(map(str, fault["loc"]))
        found = "is missing" if fault["type"] == "missing" else f"cannot be {quoted(fault['input'])}"
        subject = f"The option '{place}' {found}. " if place else ""
        raise Unusable("invalid_option", f"{subject}{fault['msg']}.") from error
    # pydantic takes `false` for the number 0.
    for name, value in values.items():
        if isinstance(value, bool) and not isinstance(getattr(options, name), bool):
            raise Unusable("invalid_option", f"The option '{name}' cannot be {str(value).lower()}. Give a number.")
    return options
