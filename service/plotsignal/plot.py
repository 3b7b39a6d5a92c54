"""The plot that every input becomes, and that everything after the readers works on."""

from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import InputError
from plotsignal.sorting import argsort

Kind = Literal["scatter", "residual", "qq"]
#: What a panel of an image shows. Each is judged as one of the three kinds.
Shows = Literal["scatter", "residual", "qq", "scale_location", "leverage", "actual_vs_predicted"]
AxisUnits = Literal["values", "log10", "pixels"]
#: What the theoretical quantiles of a Q-Q plot are quantiles of.
Theoretical = Literal["normal", "uniform", "half_normal", "exponential"]
Judge = Literal["distribution", "mean", "quantile"]
Pattern = Literal[
    "none", "linear", "nonlinear", "heteroskedastic", "clusters", "bias", "non_normal", "other",
    "outliers", "dispersion", "zeros", "stuck", "out_of_range", "missing",
]  # fmt: skip
#: The patterns that only a broken pipeline makes.
OUTAGES: tuple[Pattern, ...] = ("missing", "stuck", "out_of_range")
Direction = Literal["worse", "better", "different"]
LinkName = Literal["identity", "log", "logit", "probit", "cloglog", "inverse"]
FamilyName = Literal[
    "gaussian", "binomial", "poisson", "negative_binomial", "gamma", "tweedie", "quasipoisson", "quasibinomial"
]
#: `lattice` is a rating or a count. `piled` is a share or an amount that can sit at the very end of its scale.
Response = Literal["binary", "lattice", "piled", "continuous"]

#: The first of these roles that has a column is drawn along x.
X_ROLES = ("x", "y_pred", "fitted")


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
    #: The markers as rows of (x, y), in the image's pixels and in its axes' units. An unread axis has NaN.
    pixels: Floats
    data: Floats
    #: How far all of y may be out together.
    error: float = 0.0
    shows: Shows = "scatter"
    #: Whether y has the zero of its axis. For a Q-Q plot: whether both axes are probabilities.
    has_zero: bool = False
    #: Whether x holds a model's predictions.
    is_fitted: bool = False
    #: Whether the residuals are of a model that claims no normality, or of a response with few values.
    is_discrete: bool = False
    distribution: Theoretical | None = None
    #: What the plot's x and y are in: the axis' own values, their logarithms, or pixels.
    units: tuple[AxisUnits, AxisUnits] = ("pixels", "pixels")

    def take(self, points: Ints) -> "Reading":
        return replace(self, doubt=self.doubt[points], pixels=self.pixels[points], data=self.data[points])

    @property
    def overplotted(self) -> float:
        """The share of the points that are estimated from a blot of ink and not seen one by one."""
        return float(np.mean(self.doubt > 1))


class Tile(NamedTuple):
    """One panel of an image."""

    #: Left, top, right and bottom, in pixels.
    box: tuple[float, float, float, float]
    title: str
    plot: "Plot | None"
    #: Why it is not to be judged.
    refusal: InputError | None


class Groups(NamedTuple):
    """For each point, an index into `labels`."""

    codes: Ints
    labels: tuple[str, ...]


class Incomplete(NamedTuple):
    """The rows that are no points, since they lack a value. Against a reference their predictions still count."""

    #: NaN or infinite where it is the prediction that is missing.
    fitted: Floats
    #: How many points come before each.
    places: Ints
    time: Floats | None = None
    #: -1 for a row whose unit is missing, or has no points.
    units: Ints | None = None


@dataclass(frozen=True, eq=False)
class Plot:
    """Finite points in the caller's row order, as contiguous writable float64 arrays, with y up.

    In a residual plot `y` holds the residuals and `x` what they are drawn against.
    """

    x: Floats
    y: Floats
    kind: Kind = "scatter"
    source: Literal["points", "image"] = "points"
    #: The predictions behind the residuals, where known. They are `x` unless another column was asked for.
    fitted: Floats | None = None
    #: `time` is in seconds since 1970. With `group`, `x` holds indices into `labels`.
    x_type: Literal["number", "time", "group"] = "number"
    labels: tuple[str, ...] = ()
    #: For each point, the index of its unit. Rows of one unit are not independent of each other.
    units: Ints | None = None
    #: Precisions or exposures, and a binomial response's trials. Both are positive.
    weights: Floats | None = None
    trials: Floats | None = None
    #: Responses simulated from the model, with a row for each point.
    simulations: Floats | None = None
    #: Other columns of the model's export that help to recognise it, by role. They may hold NaN.
    bookkeeping: dict[str, Floats] = field(default_factory=dict)
    #: When each row happened, in seconds since 1970 or in the caller's own numbers. NaN for a row without a date.
    time: Floats | None = None
    time_type: Literal["time", "number"] = "time"
    #: Set where rows were dropped from a table with predictions.
    incomplete: Incomplete | None = None
    #: What colours the points of a lineup.
    groups: Groups | None = None
    #: The model's good days. Only change from them is signal.
    reference: "Plot | None" = None
    #: Set when the points come from an image.
    reading: Reading | None = None
    #: Every panel of the image, where this plot is one of several or is itself not to be judged.
    sheet: tuple[Tile, ...] = ()
    #: From each role (`x`, `y_true`, ...) to the caller's name for that column.
    columns: dict[str, str] = field(default_factory=dict)
    dropped: int = 0
    #: Each point's row of the table, from 0, unless the points are all of its rows.
    rows: Ints | None = None
    warnings: tuple[Notice, ...] = ()
    #: Set for a part of a table, since a few rows can suggest another type of response than all do.
    response: Response | None = None
    #: The whole table's plot, for a segment that is judged against its reference however few rows it has.
    whole: "Plot | None" = None
    #: `x_order` and `y_order`, where the caller has them already.
    orders: InitVar[tuple[Ints, Ints] | None] = None

    def __post_init__(self, orders: tuple[Ints, Ints] | None) -> None:
        vars(self).update(zip(("x_order", "y_order"), orders or (), strict=False))

    @property
    def x_name(self) -> str:
        return next((self.columns[role] for role in X_ROLES if role in self.columns), "x")

    @property
    def is_against_fitted(self) -> bool:
        return self.fitted is self.x or (self.fitted is not None and np.array_equal(self.fitted, self.x))

    @property
    def missing_predictions(self) -> int:
        return int(np.count_nonzero(~np.isfinite(self.incomplete.fitted))) if self.incomplete else 0

    @property
    def size(self) -> int:
        """The points, with those of the reference."""
        return len(self.x) + (len(self.reference.x) if self.reference else 0)

    @property
    def table_rows(self) -> Ints:
        """Each point's row of the table, from 0."""
        return np.arange(len(self.y)) if self.rows is None else self.rows

    def take(self, points: Ints) -> "Plot":
        """The plot of these points alone, in this order."""
        return replace(
            self,
            x=self.x[points],
            y=self.y[points],
            fitted=None if self.fitted is None else self.fitted[points],
            units=None if self.units is None else self.units[points],
            weights=None if self.weights is None else self.weights[points],
            trials=None if self.trials is None else self.trials[points],
            simulations=None if self.simulations is None else self.simulations[points],
            bookkeeping={role: values[points] for role, values in self.bookkeeping.items()},
            time=None if self.time is None else self.time[points],
            incomplete=None,
            groups=self.groups and self.groups._replace(codes=self.groups.codes[points]),
            reading=self.reading and self.reading.take(points),
            rows=points if self.rows is None else self.rows[points],
        )

    @cached_property
    def x_order(self) -> Ints:
        """Sorting is the main cost of a large plot, so the features and the verdict share one sort an axis."""
        return argsort(self.x)

    @cached_property
    def y_order(self) -> Ints:
        return argsort(self.y)

    @cached_property
    def x_ascending(self) -> Floats:
        """Shared too: each pass over a large column in sorted order misses the cache at every row."""
        return self.x[self.x_order]

    @cached_property
    def y_ascending(self) -> Floats:
        return self.y[self.y_order]
