"""The plot that every input becomes, and that everything after the readers works on."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints

Kind = Literal["scatter", "residual", "qq"]


@dataclass(frozen=True)
class Notice:
    """A warning that travels with the answer."""

    code: str
    detail: str


@dataclass(frozen=True, eq=False)
class Reading:
    """How well the points of an image could be seen."""

    #: The variance that each point adds to the count around it: near 0 where markers stand apart, 1 or more in a blot.
    doubt: Floats
    #: Legends over the panel, as rows of (least x, least y, greatest x, greatest y).
    covers: Floats

    @property
    def overplotted(self) -> float:
        """The share of the points that are estimated from a blot of ink and not seen one by one."""
        return float(np.mean(self.doubt > 1))


class Groups(NamedTuple):
    """For each point, an index into `labels`."""

    codes: Ints
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Plot:
    """Finite points in the caller's row order, as contiguous writable float64 arrays, with y up.

    In a residual plot `y` holds the residuals and `x` what they are drawn against.
    """

    x: Floats
    y: Floats
    kind: Kind = "scatter"
    source: Literal["points", "image"] = "points"
    #: The predictions behind the residuals, where known. It is `x` itself unless another column was asked for.
    fitted: Floats | None = None
    #: `time` is in seconds since 1970. With `group`, `x` holds indices into `labels`.
    x_type: Literal["number", "time", "group"] = "number"
    labels: tuple[str, ...] = ()
    #: For each point, the index of its unit. Rows of one unit are not independent of each other.
    units: Ints | None = None
    #: What colours the points of a lineup.
    groups: Groups | None = None
    #: The model's good days. Only change from them is signal.
    reference: "Plot | None" = None
    #: Set when the points come from an image.
    reading: Reading | None = None
    #: From each role (`x`, `y_true`, ...) to the caller's name for that column.
    columns: dict[str, str] = field(default_factory=dict)
    dropped: int = 0
    #: Each point's row of the table, from 0, unless the points are all of its rows.
    rows: Ints | None = None
    warnings: tuple[Notice, ...] = ()

    @cached_property
    def x_order(self) -> Ints:
        """Sorting is the main cost of a large plot, so the features and the verdict share one sort an axis."""
        return np.argsort(self.x)

    @cached_property
    def y_order(self) -> Ints:
        return np.argsort(self.y)
