"""What a batch takes and what it answers."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from plotsignal.answers import Answer, Refusal, extra
from plotsignal.options import Options
from plotsignal.plot import Notice

Id = Annotated[str | int | float, Field(description="The plot's `id`, the group's label, the column's name, or `y~x`.")]


class BatchOptions(Options):
    group_by: str | None = Field(default=None, description="One plot for each label of this column.")
    pairs: Literal["all"] | None = Field(default=None, description="One plot for each pair of numeric columns.")
    against: Literal["all"] | None = Field(default=None, description="The residuals against each other column.")

    @property
    def splits(self) -> list[str]:
        """The options in use that make many plots of one table."""
        return [name for name in ("group_by", "pairs", "against") if getattr(self, name) is not None]


class Identified(BaseModel):
    id: Id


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
