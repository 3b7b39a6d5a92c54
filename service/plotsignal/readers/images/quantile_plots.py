"""Which axis of a Q-Q plot holds the theoretical quantiles, and of what distribution they are."""

import numpy as np

from plotsignal.plot import Theoretical
from plotsignal.readers.images.kinds import SAMPLE, has_normal_spacing
from plotsignal.readers.images.panel import Axis, Panel


def quantile_axes(panel: Panel) -> tuple[Axis, Axis, Theoretical]:
    """The theoretical axis, the sample's axis, and the distribution."""
    x, y = panel.x, panel.y
    theoretical, sample = (y, x) if is_theoretical(y) > is_theoretical(x) else (x, y)
    return theoretical, sample, distribution_of(theoretical, panel)


def is_theoretical(axis: Axis) -> tuple[int, bool]:
    """Titles go first, and the markers' spacing where they leave it open."""
    return ("theoretical" in axis.says) - bool(axis.says & SAMPLE), has_normal_spacing(axis)


def distribution_of(axis: Axis, panel: Panel) -> Theoretical:
    """Normal, unless the axis' values, or the spacing of enough markers, say otherwise."""
    values = np.sort(axis.values)
    if axis.is_linear and values[0] > -0.02 and 0.85 < values[-1] < 1.02:
        return "uniform"
    if (axis.is_linear and values[0] < -1) or has_normal_spacing(axis):
        return "normal"
    # The steps between the outermost markers, against those of evenly spaced ones.
    count = max(min(len(values) // 8, 5), 1)
    low, high = (
        np.ptp(end) / count * len(values) / np.ptp(values) for end in (values[: count + 1], values[-count - 1 :])
    )
    if low < 0.9 and high > 1.5:
        return "half_normal" if np.median(values) - values[0] > 0.175 * np.ptp(values) else "exponential"
    is_called_normal = any("norm" in title.lower() for title in (panel.title, axis.title))
    return "uniform" if max(low, high) < 1.5 and not (is_called_normal or axis.is_linear) else "normal"
