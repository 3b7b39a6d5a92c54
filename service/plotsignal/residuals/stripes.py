"""Finds the parallel stripes that a response of few levels draws, whatever scale or sign the two axes have since taken.

A residual is c·level - a·fitted + b. Pairs of points on one stripe all have the slope -a, so the commonest slope
between pairs gives a. Adding a·fitted back then leaves values one step c apart.
"""

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

SAMPLED_ROWS, FEWEST_ROWS = 40, 16
#: More stripes than this run together in any picture.
MOST_LEVELS = 100
#: A point may lie this share of a step off its stripe, as studentised residuals do.
ROOM = 0.12


@kernel
def find_stripes(fitted: Floats, residuals: Floats, order: Ints) -> tuple[Floats, float]:
    """Each point's level, from 0 and rising with the predictions, and the residuals' step; or nothing and 0.

    The step is negative where the residuals have been flipped. `order` spreads the sample along x.
    """
    rows = order[:: len(order) // SAMPLED_ROWS + 1]
    x, y = fitted[rows], residuals[rows]
    if len(rows) >= FEWEST_ROWS and x.max() > x.min():
        for slope in (1.0, -1.0, -commonest_slope(x, y)):
            step, origin = lattice_of(y + slope * x, y.std(), abs(slope) * x.std())
            if step:
                levels = (residuals + slope * fitted - origin) / step * np.sign(slope)
                whole = np.rint(levels)
                if (np.abs(levels - whole) <= ROOM).mean() >= 0.99 and np.ptp(whole) <= MOST_LEVELS:
                    return whole - whole.min(), step * np.sign(slope)
    return np.empty(0), 0.0


@kernel
def commonest_slope(x: Floats, y: Floats) -> float:
    """The middle of the narrowest run of a twelfth of the slopes. Points far apart in x give the surest slopes."""
    half = len(x) // 2
    slopes = np.array(
        [
            (y[(k + lag) % len(x)] - y[k]) / (x[(k + lag) % len(x)] - x[k])
            for lag in (half - 1, half - 3, half - 5, half - 6)
            for k in range(len(x))
        ]
    )
    slopes = np.sort(slopes[np.isfinite(slopes)])
    run = max(len(slopes) // 12, 1)
    return slopes[(slopes[run:] - slopes[:-run]).argmin() + run // 2] if len(slopes) > run else 0.0


@kernel
def lattice_of(values: Floats, spread: float, rise: float) -> tuple[float, float]:
    """The step and origin of values that gather at equal steps, or zeros. A stripe must rise by more than its width."""
    ascending = np.sort(values)
    gaps = ascending[1:] - ascending[:-1]
    wide = gaps[gaps > 0.3 * spread]
    if not len(wide) or len(wide) > len(gaps) - 4:
        return 0.0, 0.0
    span = ascending[-1] - ascending[0]
    levels = np.rint((ascending - ascending[0]) / (span / np.rint(wide / wide.min()).sum()))
    centred = levels - levels.mean()
    step = (centred * ascending).sum() / (centred * centred).sum()
    origin = (ascending - step * levels).mean()
    misses = np.abs(ascending - origin - step * levels)
    # One wild value and the rest are not two stripes.
    is_lattice = levels[1] < levels[-2] and misses.max() < ROOM * step and misses.mean() < 0.1 * min(rise, 0.4 * step)
    return (step, origin) if is_lattice else (0.0, 0.0)
