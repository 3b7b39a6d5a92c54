"""Which axis of a Q-Q plot holds the theoretical quantiles, and of what distribution they are."""

import numpy as np

from plotsignal.plot import Theoretical
from plotsignal.readers.images.kinds import has_normal_spacing
from plotsignal.readers.images.panel import Axis, Panel


def quantile_axes(panel: Panel) -> tuple[Axis, Axis, Theoretical]:
    """The theoretical axis, the sample's axis, and the distribution."""
    x, y = panel.x, panel.y
    theoretical, sample = (y, x) if is_theoretical(y) > is_theoretical(x) else (x, y)
    return theoretical, sample, distribution_of(theoretical)


def is_theoretical(axis: Axis) -> tuple[int, bool]:
    """Titles go first, and the markers' spacing where they leave it open."""
    return ("theoretical" in axis.says) - bool(axis.says & {"sample", "actual", "residual"}), has_normal_spacing(axis)


def distribution_of(axis: Axis) -> Theoretical:
    """From where the markers thin out: at both ends, at the upper end, or at neither."""
    values = np.sort(axis.values)
    if axis.is_linear and values[0] > -0.02 and 0.85 < values[-1] < 1.02:
        return "uniform"
    if axis.is_linear and values[0] < -1 and abs(values[0] + values[-1]) < 0.25 * values[-1]:
        return "normal"
    # The gaps of the outermost markers, against those of evenly spaced ones.
    count = max(min(len(values) // 8, 5), 1)
    low, high = (
        np.array([values[count] - values[0], values[-1] - values[-1 - count]]) / np.ptp(values) * len(values) / count
    )
    if high < 1.5 and low < 1.5:
        return "uniform"
    if low > 0.9 or high < 1.5:
        return "normal"
    return "half_normal" if np.median(values) - values[0] > 0.175 * np.ptp(values) else "exponential"
