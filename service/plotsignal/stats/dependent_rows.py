"""Signs that the rows are not independent draws, which every p-value without `unit` assumes."""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.plot import Notice, Plot, Response
from plotsignal.stats.ranks import Ranks

ADVICE = "so the p-value may be too small. Name the column that ties rows together (customer, day) with `unit`."


def dependence_warnings(plot: Plot, response: Response, ranks: Ranks) -> tuple[Notice, ...]:
    n = len(ranks.rows)
    if plot.units is not None or plot.source == "image":
        return ()
    # Coarse values also repeat, but then there are far more distinct points than values on an axis.
    if 12 <= ranks.spots <= min(0.9 * n, 1.5 * ranks.levels) and response == "continuous":
        return (Notice("repeated_rows", f"{n - ranks.spots:,} of {n:,} rows repeat another row, {ADVICE}"),)
    if plot.kind == "residual" and (correlation := serial_correlation(ranks.rows, ranks.y_ranks)):
        # In a file sorted by the response, neighbours are alike whatever the model.
        observed = plot.y if plot.fitted is None else plot.y / 2 + plot.fitted / 2
        rises = np.mean(np.diff(observed) >= -1e-9 * np.abs(observed).max())
        falls = np.mean(np.diff(observed) <= 1e-9 * np.abs(observed).max())
        if max(rises, falls) < 0.99 and (plot.x_type == "time" or not is_sorted(ranks.rows, plot.x)):
            detail = f"Residuals in neighbouring rows are alike (rank correlation {correlation:.2f}), {ADVICE}"
            return (Notice("serial_dependence", detail),)
    return ()


def is_sorted(rows: Ints, x: Floats) -> bool:
    """In a file sorted by x, any curve makes neighbours alike."""
    return bool((x == x[rows]).all() or (x == x[rows[::-1]]).all())


@kernel
def serial_correlation(rows: Ints, y_ranks: Ints) -> float:
    """The rank correlation of each row with the next, or 0 unless it is both certain and large enough to matter."""
    n = len(rows)
    centred = np.empty(n, np.float32)
    for k in range(n):
        centred[rows[k]] = (y_ranks[k] + 0.5) / n - 0.5
    total = 0.0
    for k in range(1, n):
        total += centred[k] * centred[k - 1]
    correlation = 12 * total / n
    return correlation if correlation > max(0.1, 3.3 / math.sqrt(n)) else 0.0
