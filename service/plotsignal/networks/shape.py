"""Which of Loy's 14 shapes a plot is most like."""

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel
from plotsignal.networks.raster import blot
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.scagnostics.axis import axis_of
from plotsignal.scagnostics.correlation import CentredRanks, centred_ranks

PIXELS = 32


def classify_shape(plot: Plot, models: ModelStore) -> tuple[str, dict[str, float]]:
    """The likeliest label, and the probability of each."""
    model = models["shape"]
    scores = model.run(picture=draw_shape(plot)[None])[0][0].astype(np.float64)
    odds = np.exp(scores - scores.max())
    labels = model.manifest.labels
    return labels[scores.argmax()], dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))


def draw_shape(plot: Plot) -> Singles:
    """Two channels: the points as a chart shows them, and their ranks, which open up crowded corners."""
    canvas = np.zeros((2, PIXELS, PIXELS))
    draw_points(canvas, *framed(plot.x, plot.x_order), *framed(plot.y, plot.y_order), centred_ranks(plot))
    return np.sqrt(canvas * (PIXELS**2 / len(plot.x)), dtype=np.float32)


def framed(given: Floats, order: Ints) -> tuple[Floats, float, float]:
    """An axis's values, and the start and length of the part to draw, which leaves out far outliers."""
    values, trimmed = axis_of(given, order).values, 1 + len(order) // 50
    lowest, low, high, highest = values[order[[0, trimmed, -1 - trimmed, -1]]].tolist()
    if high > low:
        # A tail that is longer than the whole body is cut off.
        lowest = lowest if low - lowest <= high - low else low
        highest = highest if highest - high <= high - low else high
    return values, lowest, highest - lowest


@kernel
def draw_points(
    canvas: Floats, x: Floats, x_low: float, x_span: float, y: Floats, y_low: float, y_span: float, ranks: CentredRanks
) -> None:
    chart, rank_chart, rank_scale = canvas[0], canvas[1], 0.5 / len(x)
    for i in range(len(x)):
        across, up = (x[i] - x_low) / x_span, (y[i] - y_low) / y_span
        if 0 <= across <= 1 and 0 <= up <= 1:
            blot(chart, across, up)
        blot(rank_chart, 0.5 + ranks[0, i] * rank_scale, 0.5 + ranks[1, i] * rank_scale)
