"""From Pearson and deviance residuals back to the response.

A count has the mean m and the variance m(1 + km), as in `families`. Only the right family, link and type of residual
give a whole number in every row.
"""

import math

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

RESPONSE, PEARSON, DEVIANCE = range(3)
#: A residual may miss that of a whole count by this share of its size, which is room for saving to a few decimals,
#: and by this share of the step to the next count, so that one row in ten passes by chance.
ROOM, STEP_SHARE = 0.01, 0.05
#: Where each row may choose its own number of trials, only a residual that was saved in full tells them apart.
EXACT = 2e-6
LARGEST_MEAN = 1e7
#: The numbers of trials, and the counts that fix a negative binomial's k, that are tried.
MOST_TRIALS, MOST_CANDIDATES = 200, 500


@kernel
def count_residual(count: float, mean: float, excess: float, form: int) -> float:
    gap = count - mean
    if form != DEVIANCE:
        return gap if form == RESPONSE else gap / math.sqrt(mean * (1 + excess * mean))
    rest = gap
    if excess:
        growth = excess * gap / (1 + excess * mean)
        rest = (count + 1 / excess) * math.log1p(growth) if growth > -1 and excess * count > 1e-12 - 1 else 0.0
    half = count * math.log(max(count, 1.0) / mean) - rest
    return math.copysign(math.sqrt(2 * max(half, 0.0)), gap)


@kernel
def count_residuals(counts: Floats, means: Floats, excesses: Floats, form: int) -> Floats:
    return np.array([count_residual(counts[row], means[row], excesses[row], form) for row in range(len(counts))])


@kernel
def rough_count(residual: float, mean: float, excess: float, form: int) -> float:
    """Exact but for a deviance residual, where it is the series up to the square."""
    if form == RESPONSE:
        return mean + residual
    skew = (1 + 2 * excess * mean) * residual**2 / 6 if form == DEVIANCE else 0.0
    return mean + residual * math.sqrt(mean * (1 + excess * mean)) + skew


@kernel
def nearest_count(residual: float, mean: float, excess: float, form: int) -> tuple[float, float, float]:
    """The count whose residual is nearest, by how much it misses, and the step in the residual to its neighbour."""
    most = np.rint(-1 / excess) if excess < 0 else 100 * LARGEST_MEAN
    if not (0 < mean < min(most, LARGEST_MEAN) and abs(residual) < 1e9):
        return 0.0, np.inf, 0.0
    low = min(max(np.floor(rough_count(residual, mean, excess, form)), 0.0), most - 1)
    high, stride = low + 1, 1.0
    below, above = count_residual(low, mean, excess, form), count_residual(high, mean, excess, form)
    # Gallop until the two counts bracket the residual, and then bisect.
    while (below > residual and low > 0) or (above < residual and high < most):
        low, high = (max(low - stride, 0.0), low) if below > residual else (high, min(high + stride, most))
        below, above = count_residual(low, mean, excess, form), count_residual(high, mean, excess, form)
        stride *= 2
    while high - low > 1:
        middle = (low + high) // 2
        between = count_residual(middle, mean, excess, form)
        low, below, high, above = (
            (middle, between, high, above) if between < residual else (low, below, middle, between)
        )
    is_low = abs(below - residual) <= abs(above - residual)
    return low if is_low else high, abs((below if is_low else above) - residual), above - below


@kernel
def counts_behind(
    residuals: Floats, means: Floats, sizes: Floats, is_binomial: bool, excess: float, form: int, floor: float
) -> tuple[Floats, float]:
    """The counts and their total miss, which is infinite unless every row fits.

    `means` and response residuals are for one trial or unit of exposure, and `sizes` says how many a row has. `floor`
    stands in for the size of a residual near zero.
    """
    counts, total = np.empty(len(means)), 0.0
    for row in range(len(means)):
        size = sizes[row]
        residual = residuals[row] * (size if form == RESPONSE else 1.0)
        count, miss, step = nearest_count(residual, means[row] * size, -1 / size if is_binomial else excess, form)
        if not miss <= min(ROOM * (floor + abs(residual)), STEP_SHARE * step):
            return counts, np.inf
        counts[row] = count
        total += miss
    return counts, total


@kernel
def best_reading(
    residuals: Floats, means: Floats, sizes: Floats, readings: Ints, floor: float
) -> tuple[int, float, float]:
    """The row of `readings` that misses least, or -1; the trials that it supposes of every row, or 0 if they vary;
    and its k.

    A reading is a row of `means`, a form, and what is unknown: 0 nothing in a binomial, 1 nothing in a Poisson, 2 a
    binomial's trials, or 3 a negative binomial's k. Those with unknowns come last, and are tried only if need be.
    """
    best, least, trials, excess = -1, np.inf, 1.0, 0.0
    for index in range(len(readings)):
        scale, form, kind = readings[index]
        if kind >= 2 and best >= 0:
            break
        found_trials, found_excess = 1.0, 0.0
        if kind < 2:
            miss = counts_behind(residuals, means[scale], sizes, kind == 0, 0.0, form, floor)[1]
        elif kind == 2:
            found_trials, miss = common_trials(residuals, means[scale], form, floor)
        else:
            found_excess, miss = negative_binomial_excess(residuals, means[scale], sizes, form, floor)
        if miss < least:
            best, least, trials, excess = index, miss, found_trials, found_excess
    return best, trials, excess


@kernel
def may_be_whole(residual: float, chance: float, trials: int, form: int, room: float) -> bool:
    """A quick look, which turns most numbers of trials away when the residual is small."""
    count = rough_count(residual * (trials if form == RESPONSE else 1), chance * trials, -1 / trials, form)
    spread = math.sqrt(trials * chance * (1 - chance))
    return abs(count - np.rint(count)) <= room * (1 + spread) + (form == DEVIANCE) * abs(residual) ** 3 / (6 * spread)


@kernel
def common_trials(residuals: Floats, chances: Floats, form: int, floor: float) -> tuple[float, float]:
    """One number of trials that fits every row, or else 0 if each row has a number of its own; and the miss."""
    probe, sizes, is_exact = np.abs(residuals).argmin(), np.empty(len(chances)), False
    if chances.min() <= 0 or chances.max() >= 1:
        return 1.0, np.inf
    for trials in range(1, MOST_TRIALS + 1):
        if may_be_whole(residuals[probe], chances[probe], trials, form, 0.004):
            is_exact = is_exact or fits_exactly(residuals[probe], chances[probe], trials, form)
            sizes[:] = trials
            miss = counts_behind(residuals, chances, sizes, True, 0.0, form, floor)[1]
            if miss < np.inf:
                return float(trials), miss
    return 0.0, 0.0 if is_exact and len(own_trials(residuals, chances, form, MOST_TRIALS)) else np.inf


@kernel
def fits_exactly(residual: float, chance: float, trials: int, form: int) -> bool:
    scaled = residual * (trials if form == RESPONSE else 1)
    return nearest_count(scaled, chance * trials, -1 / trials, form)[1] <= EXACT * (1 + abs(scaled))


@kernel
def own_trials(residuals: Floats, chances: Floats, form: int, most: int) -> Floats:
    """For each row the fewest trials that give its residual exactly, or nothing if some row has none."""
    sizes = np.zeros(len(chances))
    for row in range(len(chances)):
        for trials in range(1, most + 1):
            residual, chance = residuals[row], chances[row]
            if may_be_whole(residual, chance, trials, form, 1e-4) and fits_exactly(residual, chance, trials, form):
                sizes[row] = trials
                break
        else:
            return sizes[:0]
    return sizes


@kernel
def negative_binomial_excess(
    residuals: Floats, means: Floats, sizes: Floats, form: int, floor: float
) -> tuple[float, float]:
    """The k that makes every count whole, and the miss.

    Each count that one row could have gives a k to try on the others. That row should have few such counts, and a
    residual large enough to fix k well.
    """
    best, least, first, last = 0, np.inf, 0.0, 0.0
    for row in range(len(means)):
        mean, residual = means[row] * sizes[row], residuals[row]
        if not 0 < mean < LARGEST_MEAN or residual < count_residual(0, mean, 0.0, form):
            return 0.0, np.inf
        # Between the Poisson's count and that of k = 9.
        ends = rough_count(residual, mean, 0.0, PEARSON), rough_count(residual, mean, 9.0, form)
        low, high = max(np.floor(min(ends)), 0.0), np.ceil(max(ends))
        if residual < 0:
            low, high = max(np.floor(mean + 3 * residual * (mean + 1)), 0.0), np.ceil(mean)
        if high - low + 1 / abs(residual) < least:
            best, least, first, last = row, high - low + 1 / abs(residual), low, high
    if least <= MOST_CANDIDATES:
        for count in np.arange(first, last + 1):
            excess = excess_giving(residuals[best], count, means[best] * sizes[best], form)
            if excess > 0:
                miss = counts_behind(residuals, means, sizes, False, excess, form, floor)[1]
                # With a k to choose, ten rows that only just fit could be chance.
                if miss < 1e-3 * len(means):
                    return excess, miss
    return 0.0, np.inf


@kernel
def excess_giving(residual: float, count: float, mean: float, form: int) -> float:
    """The k at which this count has this residual, or 0. 1/residual² is close to a line in k, so secants are quick."""
    before, now, wanted = 0.0, 1.0, 1 / residual**2
    at_before = 1 / count_residual(count, mean, before, form) ** 2
    if (count - mean) * residual <= 0 or at_before >= wanted:
        return 0.0
    for _ in range(12):
        at_now = 1 / count_residual(count, mean, now, form) ** 2
        if abs(at_now - wanted) <= 1e-10 * wanted:
            break
        before, at_before, now = now, at_now, now + (wanted - at_now) * (now - before) / (at_now - at_before)
        if not 0 < now < 1e4:
            return 0.0
    return now


@kernel
def gamma_ratios(deviances: Floats) -> Floats:
    """y/μ - 1 for a gamma fit's deviance residuals, by Newton's method on d²/2 = exp(v) - 1 - v, with v = log(y/μ)."""
    ratios = np.empty(len(deviances))
    for row in range(len(deviances)):
        d = deviances[row]
        log = d - d * d / 6 + d**3 / 36 if abs(d) < 2.5 else -1 - d * d / 2 if d < 0 else math.log(1 + d + d * d / 2)
        for _ in range(0 if abs(d) < 0.01 else 1 if abs(d) < 0.5 else 3):
            ratio = math.expm1(log)
            log -= (ratio - log - d * d / 2) / ratio
        ratios[row] = math.expm1(log)
    return ratios
