"""Signs that the rows are not independent draws, which every p-value without `unit` assumes."""

import math

import numpy as np

from plotsignal.arrays import Ints, kernel
from plotsignal.inference.case import Case
from plotsignal.plot import Notice
from plotsignal.stats.ranks import Ranks

ADVICE = "so the p-value may be too small. Name the column that ties rows together (customer, day) with `unit`."


def dependence_warnings(case: Case, ranks: Ranks) -> tuple[Notice, ...]:
    plot, n = case.plot, len(ranks.rows)
    if plot.units is not None or plot.source == "image":
        return ()
    # Coarse values also repeat, but then there are far more distinct points than values on an axis.
    if 12 <= ranks.spots <= min(0.9 * n, 1.5 * ranks.levels) and case.response == "continuous":
        return (Notice("repeated_rows", f"{n - ranks.spots:,} of {n:,} rows repeat another row, {ADVICE}"),)
    if plot.kind == "residual" and (correlation := serial_correlation(ranks.rows, ranks.y_ranks)):
        # In a file sorted by the response, neighbours are alike whatever the model.
        response = plot.y if plot.fitted is None else plot.y / 2 + plot.fitted / 2
        rises = np.mean(np.diff(response) >= -1e-9 * np.abs(response).max())
        falls = np.mean(np.diff(response) <= 1e-9 * np.abs(response).max())
        if max(rises, falls) < 0.99 and (plot.x_type == "time" or not is_sorted(ranks.rows, case)):
            detail = f"Residuals in neighbouring rows are alike (rank correlation {correlation:.2f}), {ADVICE}"
            return (Notice("serial_dependence", detail),)
    return ()


def is_sorted(rows: Ints, case: Case) -> bool:
    """In a file sorted by x, any curve makes neighbours alike."""
    x = case.plot.x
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
