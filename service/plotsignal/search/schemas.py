"""What a batch takes and what it answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from plotsignal.answers import Answer, Refusal, extra
from plotsignal.options import Options
from plotsignal.plot import Notice

Id = Annotated[
    str | int | float,
    Field(description="The plot's `id`, the label of a group or class, a column's name, `y~x`, or a slice in words."),
]


def join_commas(value: object) -> object:
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value


class BatchOptions(Options):
    group_by: Annotated[str | None, BeforeValidator(join_commas)] = Field(
        default=None,
        description="One plot for each label of this column, or of several that are separated by commas. "
        "A numeric column with many values is cut into intervals.",
    )
    pairs: Literal["all"] | None = Field(default=None, description="One plot for each pair of numeric columns.")
    against: Literal["all"] | None = Field(default=None, description="The residuals against each other column.")
    slices: Literal["all"] | None = Field(
        default=None, description="The slices of one or two columns in which the errors differ."
    )

    @property
    def has_classes(self) -> bool:
        """Whether `y_pred` is `PREFIX*`, and so names a column of probabilities for each class."""
        return self.y_pred is not None and self.y_pred.endswith("*")

    @property
    def splits(self) -> list[str]:
        """The options in use that make many plots of one table."""
        named = [name for name in ("group_by", "pairs", "against", "slices") if getattr(self, name) is not None]
        return named or ["y_pred"] * self.has_classes


class Condition(BaseModel):
    """What a slice's rows have in one column: `equals`, `min` and `max`, or `missing`."""

    column: str
    equals: str | int | float | None = extra("A label or a number.")
    min: str | int | float | None = extra("The least value among the rows. Dates are in ISO 8601.")
    max: str | int | float | None = extra("The greatest value among the rows.")
    missing: Literal[True] | None = extra("The rows have no value.")


class Identified(BaseModel):
    id: Id
    slice: list[Condition] | None = extra(
        "With `slices=all`: the conditions that its rows meet. It is empty for the rows that no other result holds."
    )


class Judged(Answer, Identified):
    """One plot's answer. Its verdict rests on `p_adjusted`."""


class Refused(Identified):
    """A plot that could not be judged."""

    error: Refusal
    judged_in: str | int | float | None = extra(
        "For a segment that is too small: the result that judges its rows. It fails no check."
    )


class Summary(BaseModel):
    """How many results there are of each sort."""

    signal: int
    null: int
    error: int


class BatchAnswer(BaseModel):
    results: list[Judged | Refused] = Field(description="Signals, then nulls, each strongest first; then errors.")
    summary: Summary
    warnings: list[Notice] = Field(description="On the batch as a whole, such as columns that were left out.")

    @property
    def has_failed(self) -> bool:
        """Whether some rows got no verdict. A segment that is too small to judge alone is no failure."""
        errors = [result for result in self.results if isinstance(result, Refused)]
        return any(error.judged_in is None for error in errors) or 0 < len(errors) == len(self.results)
