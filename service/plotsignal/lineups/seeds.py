"""The hash of the data that joins a lineup's seed. Without it, viewers of a study that keeps one seed would learn where
to look.

A saved seed must always give the same position. So the hash is of points that are fixed here to the last bit, and owe
nothing to how the verdict prepares a plot.
"""

import math
import zlib
from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats, kernel
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.residuals.export import Export
from plotsignal.residuals.response import response_of


def digest_of(plot: Plot, options: Options) -> int:
    """Of the points as they were read, in sorted order, that lie within the range of any reference."""
    if options.judge in ("auto", "mean") and (counted := as_small_counts(plot)) is not plot:
        plot = replace(counted, reference=plot.reference and as_small_counts(plot.reference))
    x, y = plot.x + 0.0, plot.y + 0.0
    if (reference := plot.reference) is not None:
        inside = (
            np.isin(x, reference.x) if plot.x_type == "group" else (x >= reference.x.min()) & (x <= reference.x.max())
        )
        x, y = (x[inside], y[inside]) if inside.any() else (x, y)
    rows = np.lexsort((y, x))
    return zlib.crc32(y[rows].tobytes(), zlib.crc32(x[rows].tobytes()))


def is_digest(seed: int) -> bool:
    """Whether this looks like a default seed, which is the data's own hash, and not like one that a person chose.

    An image's points move whenever the detector is retrained, so there such a seed must stand in for the hash.
    """
    return 2**25 <= seed < 2**32


def as_small_counts(plot: Plot) -> Plot:
    """Response less mean, for the residuals of a logistic fit or a log-linear fit of counts with a median up to 20."""
    if plot.fitted is None or plot.source == "image" or "y_true" in plot.columns or not len(plot.y):
        return plot
    bare = replace(plot, weights=None, trials=None, bookkeeping={})
    with np.errstate(all="ignore"):
        fit = Export(bare, plot.fitted, None, None).of_counts(plot.y) if response_of(plot) == "continuous" else None
    if fit is None or fit.weights.max() > 1 or 2 * np.count_nonzero(fit.responses > 20) > len(plot.y):
        return plot
    is_plain = np.allclose(fit.responses - fit.means, plot.y, 0, 0.01)
    if fit.excess and not is_plain and fit.responses[plot.y.argmin()] > 0:
        return plot
    if np.array_equal(fit.means, plot.fitted):
        means = plot.fitted
    elif fit.link == "logit" or (fit.link == "log" and (fit.family != "binomial" or is_plain)):
        means = inverse_link(plot.fitted, fit.link == "logit")
    else:
        return plot
    return replace(plot, x=means if plot.x is plot.fitted else plot.x, y=fit.responses - means)


@kernel
def inverse_link(linear: Floats, is_logit: bool) -> Floats:
    """By the C library's exp, whose last bit numpy's does not always match."""
    return np.array([1 / (1 + math.exp(-value)) if is_logit else math.exp(value) for value in linear])
