"""The plots of a batch. They are counted first, and built only when their turn comes."""

from collections.abc import Callable
from dataclasses import dataclass

from plotsignal import cost
from plotsignal.errors import TooLarge
from plotsignal.nulls.base import Finding
from plotsignal.options import Options
from plotsignal.plot import Notice, Plot
from plotsignal.search.schemas import Condition, Id
from plotsignal.settings import Limits


@dataclass(frozen=True)
class Item:
    id: Id
    options: Options
    #: Raises `InputError` for a plot that cannot be made.
    build: Callable[[], Plot]
    #: For a plot that is too small to judge: the id of the plot that holds its rows with others.
    judged_in: Id | None = None
    #: From what the plot's own test finds to what is reported, where a search knows more than the plot shows.
    revise: Callable[[Finding], Finding] | None = None
    #: Its own share of alpha. Items without one divide alpha among them by Holm's method.
    share: float | None = None
    #: Puts it before results of lower rank, whatever their scores: among the nulls, and among the signals.
    ranks: tuple[float, float] = (0.0, 0.0)
    slice: list[Condition] | None = None
    #: Whether it is left out of the answer unless it is signal.
    only_signal: bool = False


@dataclass(frozen=True)
class Batch:
    items: list[Item]
    warnings: tuple[Notice, ...] = ()


def check_plots(plots: int, limits: Limits, advice: str) -> None:
    if plots > limits.max_batch_plots:
        raise TooLarge(
            "too_many_plots",
            f"The batch has {plots:,} plots, and the limit is {limits.max_batch_plots:,}. "
            f"{advice}, or raise PLOTSIGNAL_MAX_BATCH_PLOTS.",
        )


def check_points(points: int, options: Options, limits: Limits) -> None:
    """One table can make many plots, so a body within its limits can still ask for hours of work."""
    # An answer that repeats the points has to hold them all at once.
    name = "max_points" if "points" in options.include else "max_batch_points"
    if points > (limit := getattr(limits, name)):
        raise TooLarge(
            "too_many_points",
            f"The plots have at least {points:,} points in all, with their references, and the limit is {limit:,}. "
            f"Send fewer plots or columns, or a random sample of the rows, or raise PLOTSIGNAL_{name.upper()}.",
        )
    cost.expect(points=points)
