"""Names the structure of a plot. Ranks cannot tell a line from a rising curve, so this looks at the values."""

import math
from typing import cast

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel
from plotsignal.networks.raster import blot
from plotsignal.networks.store import Model
from plotsignal.plot import Pattern
from plotsignal.stats.effect import Effect
from plotsignal.stats.scaling import quantile, standardised

SIDE, STRIPS = 24, 32
#: In log odds. Real plots mix their patterns, and a name that half fits says more than `other` does.
OTHER_HANDICAP = 1.0


def name_pattern(model: Model, x: Floats, y: Floats, y_ranks: Ints, effect: Effect) -> Pattern:
    """For rescaled points, from left to right."""
    scores = model.run(**{name: values[None] for name, values in pattern_inputs(x, y, y_ranks, effect).items()})[0]
    labels = model.manifest.labels
    return cast(Pattern, labels[int(np.argmax(scores[0] - OTHER_HANDICAP * (np.array(labels) == "other")))])


def pattern_inputs(x: Floats, y: Floats, y_ranks: Ints, effect: Effect) -> dict[str, Singles]:
    sketch, strips = draw_values(x, y, y_ranks)
    return {"sketch": sketch, "strips": strips, "sizes": np.array([math.log(len(x)), effect.size], np.float32)}


@kernel
def fences(ascending: Floats) -> tuple[float, float]:
    """The range, less any far outliers."""
    low, high = quantile(ascending, 0.02), quantile(ascending, 0.98)
    if high == low:
        return ascending[0], ascending[-1]
    return max(ascending[0], 2 * low - high), min(ascending[-1], 2 * high - low)


@kernel
def draw_values(x: Floats, y: Floats, y_ranks: Ints) -> tuple[Singles, Singles]:
    """The plot with and without its line; and for each strip of x, the means that describe curve and spread."""
    n = len(x)
    ascending = np.empty(n)
    for k in range(n):
        ascending[y_ranks[k]] = y[k]
    (left, right), (low, high) = fences(x), fences(ascending)
    # A far point that is on the line must stay on it, so it is only the distances from the line that are clipped.
    across, up = standardised(x), standardised(y)
    slope = (across * up).mean()
    off_line = standardised(np.minimum(np.maximum(standardised(up - slope * across), -4.0), 4.0))

    canvases, strips, counts = np.zeros((2, SIDE, SIDE)), np.zeros((7, STRIPS)), np.zeros(STRIPS)
    for k in range(n):
        at = (x[k] - left) / (right - left)
        blot(canvases[0], at, (y[k] - low) / (high - low))
        blot(canvases[1], at, off_line[k] / 7 + 0.5)
        # With fewer points than strips, a point stands for several.
        for strip in range(k * STRIPS // n, max(k * STRIPS // n + 1, (k + 1) * STRIPS // n)):
            jump = abs(off_line[k] - off_line[k - 1 if k else 1])
            for row, value in enumerate((min(max(at, 0.0), 1.0), up[k], off_line[k], abs(off_line[k]), jump)):
                strips[row, strip] += value
            counts[strip] += 1
    strips /= counts
    strips[5], strips[6] = slope, math.log(max(1 - slope**2, 1e-4)) / 4
    return np.sqrt(canvases * (SIDE**2 / n)).astype(np.float32), strips.astype(np.float32)
