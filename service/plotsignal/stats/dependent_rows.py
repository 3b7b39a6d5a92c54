"""Signs that the rows are not independent draws."""

import math

import numpy as np

from plotsignal.arrays import Ints
from plotsignal.plot import Notice, Plot, Response
from plotsignal.stats.order import is_sorted, runs_one_way
from plotsignal.stats.ranks import Ranks
from plotsignal.stats.serial import Inflation, inflation_of, neighbours_agree


def repetition_warnings(plot: Plot, response: Response, ranks: Ranks) -> tuple[Notice, ...]:
    n = len(ranks.rows)
    # Coarse values also repeat, but then there are far more distinct points than values on an axis.
    repeats = 12 <= ranks.spots <= min(0.9 * n, 1.5 * ranks.levels) and response == "continuous"
    if not repeats or plot.units is not None or plot.source == "image":
        return ()
    detail = (
        f"{n - ranks.spots:,} of {n:,} rows repeat another row, so the p-value may be too small. Name the column that "
        "ties rows together (customer, day) with `unit`."
    )
    return (Notice("repeated_rows", detail),)


def serial_inflation(given: Plot, plot: Plot) -> tuple[Inflation, tuple[Notice, ...]]:
    """For a plot in the order of its time, or residuals in that of their rows. `given` is the plot as it was read."""
    if plot.units is not None or plot.source == "image" or (plot.time is None and plot.kind != "residual"):
        return Inflation(), ()
    series = plot if plot.time is None else plot.take(sequence_of(plot))
    if plot.kind == "qq" or not neighbours_agree(series.y, series.y_order):
        return Inflation(), ()
    # A sort makes neighbours alike, and so does any curve along a sorted x.
    if plot.time is None and (is_sorted(given) or is_sorted(plot) or (plot.x_type != "time" and runs_one_way(plot.x))):
        return Inflation(), ()
    inflation = inflation_of(series.x, series.y)
    n, warnings = len(plot.y), ()
    if inflation.correlation > max(0.1, 3.3 / math.sqrt(n)):
        outcome = "Along time, that is itself structure." if plot.x_type == "time" else "The verdict allows for that."
        detail = f"Neighbouring rows are alike (rank correlation {inflation.correlation:.2f}). {outcome}"
        warnings = (Notice("serial_dependence", detail),)  # type: ignore[assignment]
    return Inflation() if plot.x_type == "time" else inflation, warnings


def sequence_of(plot: Plot) -> Ints:
    """The points in the order of their time, or else of their rows. A hash of the values orders those of one time."""
    if plot.time is None:
        return np.arange(len(plot.y)) if plot.rows is None else np.argsort(plot.rows)
    return np.lexsort(
        ((plot.y.view(np.uint64) + plot.x.view(np.uint64) // 3) * np.uint64(0x9E3779B97F4A7C15), plot.time)
    )
