"""The compiled loops of the search: rows into bins, bins into sums, and sums into a score for every slice.

A slice's *contrast* in a period is the mean of its rows' standardised residuals z, less that of the period's other
rows; and likewise for |z|. Period 0 is the batch. Its contrast is held against those of the reference's periods.
"""

import math

import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Floats, Ints, Singles, kernel

Codes = NDArray[np.uint8]

#: What is summed over a slice's rows: 1, z, |z| and z².
ROWS, LEVEL, SIZE, SQUARE = range(4)
#: A column has at most this many edges, so that a value finds its bin in seven halvings.
MAX_EDGES = 127
#: The fewest rows of a slice, and of the rest.
MIN_ROWS = 10
#: A slice is new if the reference has under this share of the rows that it should have there, and should have
#: enough for that to be no chance.
NEW_BELOW, NEW_FROM = 0.05, 15
#: Any other slice needs so many rows in the reference.
MIN_KNOWN = 5
#: A shift moves |z| too. It is taken for one if z has moved at least this share as far.
SHIFT = 0.8
#: Between periods, a contrast moves by at least this standard deviation, however steady a few periods make it look.
#: A new slice has no past to be held against, and its contrast is taken to be zero give or take as much.
DRIFT_SD = 0.1


@kernel
def bin_codes(values: Floats, edges: Floats) -> Codes:
    """As `np.searchsorted(edges, values, "right")` but without branches, and with one more code for NaN."""
    padded = np.full(MAX_EDGES + 1, np.nan)
    padded[: len(edges)] = edges
    codes = np.empty(len(values), np.uint8)
    for row, value in enumerate(values):
        code = np.uint64(0)
        for step in (64, 32, 16, 8, 4, 2, 1):
            code += np.uint64(step) * np.uint64(value >= padded[code + np.uint64(step - 1)])
        codes[row] = code if value == value else len(edges) + 1
    return codes


@kernel
def tally(a: Codes, b: Codes, periods: Codes, z: Singles, shape: tuple[int, int, int]) -> Floats:
    """The four sums for each bin of `a`, bin of `b` and period. Rows of later periods than `shape` has are left out."""
    sums = np.zeros((*shape, 4))
    for row in range(len(z)):
        i, j, period, value = a[row], b[row], periods[row], z[row]
        if period < shape[2]:
            sums[i, j, period, ROWS] += 1.0
            sums[i, j, period, LEVEL] += value
            sums[i, j, period, SIZE] += abs(value)
            sums[i, j, period, SQUARE] += value * value
    return sums


@kernel
def summed_area(sums: Floats) -> Floats:
    """Running sums over both axes of bins, from which any rectangle's sums take four look-ups (Crow 1984)."""
    flat = sums.reshape(sums.shape[0], sums.shape[1], -1)
    area = np.zeros((flat.shape[0] + 1, flat.shape[1] + 1, flat.shape[2]))
    for i in range(flat.shape[0]):
        for j in range(flat.shape[1]):
            for k in range(flat.shape[2]):
                area[i + 1, j + 1, k] = flat[i, j, k] + area[i, j + 1, k] + area[i + 1, j, k] - area[i, j, k]
    return area


@kernel
def variance_of(count: float, total: float, squares: float) -> float:
    return (squares - total**2 / count) / (count - 1) if count > 1 else 0.0


@kernel
def predicted_contrast(count: float, weight: float, first: float, second: float) -> tuple[float, float]:
    """The contrast that `count` periods predict for another, and that prediction's variance.

    The arguments are Σw, Σwd and Σwd² of their contrasts d, with weights w of one over each one's variance. Periods may
    differ by more than that, which is estimated by the method of moments (DerSimonian and Laird 1986).
    """
    mean = first / weight
    excess = max(0.0, second - first * mean - (count - 1)) * (count + 1) / (count - 1) if count > 1 else 0.0
    return mean, (1 + excess) / weight


@kernel
def studentised(gap: float, own: float, doubt: float, rows: float) -> float:
    """The square of the normal deviate that is as rare as t² = gap / (own + doubt), where `rows` estimated `own`.

    The degrees of freedom are Satterthwaite's (1946), and the deviate is Wallace's (1959).
    """
    own = max(own, 1e-9)
    df = (rows - 1) * (1 + doubt / own) ** 2
    return (df - 0.5) * math.log1p(gap / (own + doubt) / df)


@kernel
def best_slices(
    sums: Floats,
    totals: Floats,
    variances: Floats,
    drifts: bool,
    a: tuple[Ints, Floats],
    b: tuple[Ints, Floats],
    targets: int,
    cautious: bool,
) -> tuple[Floats, Ints]:
    """The highest score of any slice in each of the first `targets` periods, and the slice that has it in the batch.

    `a` and `b` hold the ranges of bins to try, as rows of (first, past the last), and the cost of each. A score is
    z²/2 less both costs, and the slice is given as (range of a, range of b, LEVEL or SIZE). A period of the reference
    is held against the others. `variances` are those of a usual row, or 0 for what is not judged. `drifts` says whether
    whole periods are known to differ.

    A `cautious` score is for testing: it also minds the slice's own variance, which guards against skewed and
    heavy-tailed errors. Otherwise it is a log-likelihood ratio, which is better at telling which slice fits best.
    """
    (ranges_a, costs_a), (ranges_b, costs_b) = a, b
    area, periods = summed_area(sums), len(totals)
    scores, chosen = np.full(targets, -np.inf), np.array([0, 0, LEVEL])
    cell, contrasts, weights = np.empty(periods * 4), np.empty(periods), np.empty(periods)
    inside, reference = cell.reshape(periods, 4), totals[1:].sum(axis=0)
    for i in range(len(ranges_a)):
        for j in range(len(ranges_b)):
            a0, a1, b0, b1 = ranges_a[i, 0], ranges_a[i, 1], ranges_b[j, 0], ranges_b[j, 1]
            for k in range(periods * 4):
                cell[k] = area[a1, b1, k] - area[a0, b1, k] - area[a1, b0, k] + area[a0, b0, k]
            cost, level_gap = costs_a[i] + costs_b[j], 0.0
            for moment in (LEVEL, SIZE):
                usual = variances[moment]
                if usual <= 0:
                    continue
                seen = past = past_square = 0.0
                for t in range(1, periods):
                    seen, past = seen + inside[t, ROWS], past + inside[t, moment]
                    past_square += inside[t, SQUARE]
                pooled = max(usual, variance_of(seen, past, past_square))
                drift = DRIFT_SD**2 * usual if drifts else 0.0

                count = weight = first = second = 0.0
                for t in range(periods):
                    n, n_all = inside[t, ROWS], totals[t, ROWS]
                    product = n * (n_all - n)
                    contrasts[t] = d = (inside[t, moment] * n_all - totals[t, moment] * n) / max(product, 1.0)
                    weights[t] = w = product / (pooled * n_all + drift * product) if t and product else 0.0
                    count, weight, first, second = count + (w > 0), weight + w, first + w * d, second + w * d * d

                for t in range(targets):
                    n, n_all, d, w = inside[t, ROWS], totals[t, ROWS], contrasts[t], weights[t]
                    if n < MIN_ROWS or n_all - n < MIN_ROWS:
                        continue
                    own = 1.0 if t else 0.0
                    known, due = seen - own * n, n / n_all * (reference[ROWS] - own * n_all)
                    is_new = periods == 1 or (due >= NEW_FROM and (known < NEW_BELOW * due or count == own))
                    if not is_new and (known < MIN_KNOWN or count == own):
                        continue
                    if is_new:
                        expected, doubt = 0.0, DRIFT_SD**2 * usual * (cautious and periods > 1)
                    else:
                        expected, doubt = predicted_contrast(count - own, weight - w, first - w * d, second - w * d * d)
                    doubt += drift
                    gap, share = (d - expected) ** 2, 1 / n + 1 / (n_all - n)
                    if not cautious and moment == SIZE and level_gap >= SHIFT**2 * gap:
                        continue
                    level_gap = gap
                    if periods > 2:
                        # In a period whose errors are all larger, so are the differences between its slices.
                        rest, rest_square = totals[t, moment] - inside[t, moment], totals[t, SQUARE] - inside[t, SQUARE]
                        gap /= max(variance_of(n_all - n, rest, rest_square) / usual, 1.0)
                    before = variance_of(known, past - own * inside[t, moment], past_square - own * inside[t, SQUARE])
                    variance = usual if is_new else max(usual, before)
                    z2 = gap / (variance * share + doubt)
                    if z2 / 2 - cost <= scores[t]:
                        continue
                    # Where the rest has moved and the slice has not, the slice is the fault's mirror image.
                    mean = inside[t, moment] / n
                    moved = mean if is_new else mean - past / seen
                    is_mirror = d < 0 if is_new and moment == SIZE else moved**2 < gap / 9
                    if not t and is_mirror:
                        continue
                    if cautious:
                        spread = variance_of(n, inside[t, moment], inside[t, SQUARE])
                        # A few rows of the reference may have met none of the large errors that the batch's have.
                        doubt *= max(spread / variance, 1.0) if periods == 2 and not is_new else 1.0
                        z2 = min(z2, studentised(gap, spread * share, doubt, n))
                    if z2 / 2 - cost > scores[t]:
                        scores[t] = z2 / 2 - cost
                        if not t:
                            chosen[0], chosen[1], chosen[2] = i, j, moment
    return scores, chosen
