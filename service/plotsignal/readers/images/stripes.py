"""Recognises the falling stripes that a 0/1, count or rated response leaves in its residuals."""

import math

import numpy as np

from plotsignal.arrays import Floats, kernel

#: The least agreement among the directions to nearest neighbours, from 0 to 1; and that in its standard errors.
LEAST_AGREEMENT, LEAST_Z = 0.22, 2.7
#: The slopes that stripes may have, in degrees below the horizontal.
FLATTEST, STEEPEST = 2, 84


def has_stripes(x: Floats, y: Floats, marker_px: float) -> bool:
    """On a stripe, a marker's nearest neighbour lies along it. This is Rayleigh's test of those directions.

    `x` and `y` are pixels, with y down. Markers that overlap much are placed too roughly to give a direction.
    """
    order = np.argsort(x)
    mean = np.exp(2j * neighbour_angles(x[order], y[order], max(0.6 * marker_px, 2))).mean()
    is_clear = abs(mean) > max(LEAST_AGREEMENT, LEAST_Z / math.sqrt(len(x)))
    return bool(is_clear and FLATTEST < np.angle(mean, deg=True) / 2 < STEEPEST)


@kernel
def neighbour_angles(x: Floats, y: Floats, least: float) -> Floats:
    """For each point, the direction of the nearest that is at least `least` away. `x` ascends."""
    angles = np.zeros(len(x))
    for point in range(len(x)):
        nearest = np.inf
        for step in (-1, 1):
            other = point + step
            while 0 <= other < len(x) and abs(x[other] - x[point]) < nearest:
                across, down = x[other] - x[point], y[other] - y[point]
                if least**2 <= across**2 + down**2 < nearest**2:
                    nearest, angles[point] = math.hypot(across, down), math.atan2(down, across)
                other += step
    return angles
