"""Two columns of a few values each, judged as a table of counts. Breaking their ties at random would waste power."""

import math

import numpy as np
from scipy import special

from plotsignal.arrays import Floats
from plotsignal.stats.effect import Effect
from plotsignal.stats.p_values import neg_log, neg_log_p_of_z, sidak

#: In a larger table the picture of ranks finds more, since it favours smooth patterns.
MOST_CELLS = 25
#: Pearson's statistic follows the chi-squared distribution once every cell expects this many points.
LEAST_EXPECTED = 2.0


def table_of(x: Floats, y: Floats) -> Floats:
    (x_values, columns), (y_values, rows) = np.unique(x, return_inverse=True), np.unique(y, return_inverse=True)
    shape = len(x_values), len(y_values)
    return np.bincount(columns * shape[1] + rows, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float64)


def table_test(counts: Floats, is_ordered: bool) -> tuple[float, Effect] | None:
    """-log p of independence and the effect, unless the table is too sparse. `is_ordered` speaks of x."""
    n, across, up = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    expected, df = np.outer(across, up) / n, (len(across) - 1) * (len(up) - 1)
    effect = Effect(2 * float(special.xlogy(counts, counts / expected).sum()) - df, df, n)
    if df == 1:
        return fisher(counts[0, 0], across[0], up[0], n), effect
    if expected.min() < LEAST_EXPECTED:
        return None
    pearson = float(((counts - expected) ** 2 / expected).sum()) * (n - 1) / n
    neg_log_p = neg_log(special.chdtrc(df, pearson))
    if is_ordered:
        # Mantel's (1963) test of a trend, with midranks as scores.
        trend = midranks(across) @ counts @ midranks(up) * math.sqrt(n - 1) / n
        neg_log_p = sidak((neg_log_p, 0.5), (neg_log_p_of_z(trend), 0.5))
    return neg_log_p, effect


def midranks(margin: Floats) -> Floats:
    """Standardised."""
    ranks = margin.cumsum() - margin / 2 - margin.sum() / 2
    return ranks / math.sqrt(margin @ ranks**2 / margin.sum())


def fisher(corner: float, row: float, column: float, n: float) -> float:
    """-log p of Fisher's exact test: the chance of a table, with these margins, that is no likelier than this one."""
    corners = np.arange(max(row + column - n, 0), min(row, column) + 1)
    cells = np.array([corners, row - corners, column - corners, n - row - column + corners])
    logs = -special.gammaln(cells + 1).sum(axis=0)
    own = logs[int(corner - corners[0])]
    return max(float(np.logaddexp.reduce(logs) - np.logaddexp.reduce(logs[logs <= own + 1e-7])), 0.0)
