"""Restores the ties of a discrete axis."""

import numpy as np

from plotsignal.arrays import Floats


def restore_ties(values: Floats, marker_px: float) -> Floats:
    """Give the markers of one column (or row) one value.

    Their centres are read a fraction of a pixel apart, and that error varies along the column with the crowding.
    A rank test would take it for dependence. Only this axis is consulted, so no dependence is added either.
    """
    tolerance = max(0.9, 0.15 * marker_px)
    ordered = np.sort(values)
    near, around = (
        np.searchsorted(ordered, ordered + reach) - np.searchsorted(ordered, ordered - reach)
        for reach in (tolerance, 3 * tolerance)
    )
    aligned = ordered[(near >= 3) & (near >= 0.75 * around)]
    if len(aligned) < len(values) / 10 or not len(aligned):
        return values
    column = np.cumsum(np.diff(aligned, prepend=aligned[0]) > tolerance)
    centres = np.bincount(column, aligned) / np.bincount(column)
    nearest = centres[np.searchsorted((centres[1:] + centres[:-1]) / 2, values)]
    return np.where(np.abs(values - nearest) < 3 * tolerance, nearest, values)
