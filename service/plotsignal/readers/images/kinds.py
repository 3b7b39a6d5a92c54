"""Recognises what a panel shows, from its titles, its points and its look.

A mistake one way costs more than the other: a trend that is taken for a Q-Q plot, or for predictions, is judged to
be no signal. So those two need the points to agree with the titles, or with the look.
"""

from bisect import bisect_right

import numpy as np
from scipy.special import ndtri

from plotsignal.arrays import Bools, Floats
from plotsignal.plot import Shows
from plotsignal.readers.images.panel import Axis, Panel
from plotsignal.readers.images.titles import words_of
from plotsignal.stats.least_squares import slope_t

#: The chance from which the overview's look counts where titles say nothing.
SURE = 0.8
#: The t statistic of the slope that lost and stray markers may give to least-squares residuals.
MISREAD_T = 1.2
#: What the axis of a Q-Q plot's sample may be called.
SAMPLE = {"sample", "actual", "residual"}
#: How many markers at each end of an axis are held against normal quantiles.
OUTERMOST = 4
#: For sample sizes from 8 up, how far the next few normal quantiles lie from the outermost, as shares of their range.
OUTER_SCORES = ndtri(
    (np.arange(1, OUTERMOST + 2) - np.array([0.5, 0.25, 0])[:, None, None]) / np.geomspace(9, 3e4, 60)[:, None]
)
OUTER_GAPS = ((1 - OUTER_SCORES[..., 1:] / OUTER_SCORES[..., :1]) / 2).reshape(-1, OUTERMOST)


def recognise(panel: Panel) -> Shows:
    x, y, says, looks = panel.x.says, panel.y.says, panel.all_says, panel.looks
    is_signed = panel.y.is_linear and straddles_zero(panel.y)
    if is_quantile_plot(panel):
        return "qq"
    if "leverage" in says and says & {"residual", "cook"}:
        return "leverage"
    if "spread" in panel.says or ("size" in y and "residual" in says and not is_signed):
        return "scale_location"
    if "partial" in says or "residual" in x:
        return "scatter"
    if "residual" in y or ("error" in y and "predicted" in x and "size" not in y):
        # The sign of a root is easily lost.
        is_root = looks["scale_location"] > 0.5 or ("standardised" in y and not straddles_zero(panel.y))
        if is_root and not is_signed:
            return "scale_location"
        # Residual sugar is no residual.
        return "residual" if straddles_zero(panel.y) or says & {"predicted", "uniform"} else "scatter"
    if predicted_axis(panel) is not None:
        return "actual_vs_predicted"
    if "residual" in panel.says:
        return "residual"
    for shows in ("scale_location", "leverage"):
        if looks[shows] > SURE and not (panel.x.title and panel.y.title):
            return shows
    # Least squares leaves no slope and no mean.
    is_level = slope_t(panel.x.values, panel.y.values) < MISREAD_T and straddles_zero(panel.y)
    is_residual = (is_level and looks["residual"] + looks["stripes"] > SURE) or (is_signed and "predicted" in x)
    return "residual" if is_residual else "scatter"


def straddles_zero(axis: Axis) -> bool:
    """As far as is known."""
    return not axis.is_linear or axis.values.min() < -2 * axis.pixel < 2 * axis.pixel < axis.values.max()


def is_quantile_plot(panel: Panel) -> bool:
    axes = x, y = panel.x, panel.y
    if "qq" in panel.says or any({"quantile", "theoretical"} <= axis.says for axis in axes):
        # Text over the curve, or a band around it, may be read as markers.
        return (on_the_curve(panel).mean() >= 0.55 and panel.correlation > 0.4) or is_detrended(panel)
    if "predicted" in x.says | y.says:
        return False
    is_named = "quantile" in x.says | y.says
    is_named |= any("theoretical" in one.says and other.says & SAMPLE for one, other in (axes, axes[::-1]))
    looks_like_one, is_rising = panel.looks["qq"] > SURE, share_rising(panel) >= 0.9
    has_scores = any(axis.is_linear and has_score_range(axis.values) for axis in axes)
    if is_rising and (is_named or any(map(has_normal_spacing, axes))):
        return True
    # Any two of the look, a rising curve and an axis of normal scores will do, unless that axis says otherwise.
    if looks_like_one + is_rising + has_scores < 2 or (x.scale and not has_scores):
        return False
    return (on_the_curve(panel).mean() >= 0.85 and thins_out(x)) or is_detrended(panel)


def has_score_range(values: Floats) -> bool:
    """Whether the values run from -z to z, as the normal scores of 10 to 100,000 points do."""
    return bool(1.25 < values.max() < 4.5 and abs(values.min() + values.max()) < 0.05 * values.max())


def is_detrended(panel: Panel) -> bool:
    """Whether it is a Q-Q plot less its line: one curve over normal quantiles, which does not rise throughout."""
    if {"theoretical", "quantile"} <= panel.x.says and (panel.correlation <= 0.4 or "deviation" in panel.y.says):
        return True
    is_named = "qq" in panel.says or {"theoretical", "quantile"} <= panel.x.says
    has_scores = has_score_range(panel.x.values) if panel.x.is_linear else False
    if not (is_named or (panel.looks["qq"] > SURE and has_scores)) or not straddles_zero(panel.y):
        return False
    return "deviation" in panel.y.says or (
        on_the_curve(panel).mean() < 0.7 and (has_scores or has_normal_spacing(panel.x))
    )


def share_rising(panel: Panel) -> float:
    """The share of the markers that lie on the curve of sorted y against sorted x."""
    return float(near_curve(panel, np.sort(panel.x.pixels), np.sort(-panel.y.pixels)).mean())


def on_the_curve(panel: Panel) -> Bools:
    """Which markers lie on the longest rising chain of them, found by patience sorting."""
    order = np.lexsort((-panel.y.pixels, panel.x.pixels))
    x, y = panel.x.pixels[order], -panel.y.pixels[order]
    ends: list[float] = []
    lengths: list[int] = []
    chain: list[int] = []
    for height in y.tolist():
        lengths.append(length := bisect_right(ends, height))
        ends[length : length + 1] = [height]
    for marker in reversed(range(len(y))):
        if lengths[marker] == len(ends) - len(chain) - 1:
            chain.append(marker)
    return near_curve(panel, x[chain[::-1]], y[chain[::-1]])


def near_curve(panel: Panel, curve_x: Floats, curve_y: Floats) -> Bools:
    """Which markers lie within about their radius of a rising curve, measured across the diagonal."""
    x, y = panel.x.pixels, -panel.y.pixels
    distances = np.abs(y - x - np.interp(x + y, curve_x + curve_y, curve_y - curve_x)) / np.sqrt(2)
    return distances < max(0.4 * panel.marker_px, 1.2)


def thins_out(axis: Axis) -> bool:
    """Whether the markers stand further apart at both ends than in the middle."""
    steps = np.diff(np.sort(axis.pixels))
    return bool(min(steps[:3].max(), steps[-3:].max()) > 1.4 * np.median(steps) + 1)


def has_normal_spacing(axis: Axis) -> bool:
    """Whether the outermost markers lie where the normal quantiles of some sample size do. Those of a sample do not."""
    places, reach = np.sort(axis.pixels), np.ptp(axis.pixels)
    if len(places) < 2 * OUTERMOST:
        return False
    misses, crowds = np.zeros((2, len(OUTER_GAPS)))
    for inwards in (places[: 4 * OUTERMOST] - places[0], places[-1] - places[::-1][: 4 * OUTERMOST]):
        distances = np.abs(reach * OUTER_GAPS[..., None] - inwards).min(axis=2)
        misses += (distances > 0.004 * reach + 0.5).sum(axis=1)
        crowds += np.searchsorted(inwards, reach * OUTER_GAPS[:, -1] - 1)
    # Markers at even steps are near enough to the quantiles of a small sample.
    return bool(thins_out(axis) and ((misses <= 1) & (crowds <= 2 * OUTERMOST + 1)).any())


def predicted_axis(panel: Panel) -> Axis | None:
    """In a plot of actual against predicted values, either way round, the axis of the predictions."""
    x, y = panel.x, panel.y
    named = [axis for axis in (x, y) if "predicted" in axis.says]
    if len(named) == 1:
        (predicted,), other = named, y if named[0] is x else x
        is_shared = any(len(word) > 2 and word in words_of(predicted.title) for word in words_of(other.title))
        is_actual = other.says & {"actual", "response"} or is_shared or words_of(other.title) == ["y"]
        return predicted if is_actual or in_same_units(panel) else None
    is_titled = "predicted" in panel.says and panel.says & {"actual", "response", "error"}
    # A y along x is the response, with or without a hat that was not read.
    is_hinted = ("actual" in x.says) != ("actual" in y.says) or (
        words_of(x.title) == ["y"] and len(y.title) <= 1 and y.title != "x"
    )
    if (is_titled and None in (x.scale, y.scale)) or ((is_titled or is_hinted) and in_same_units(panel)):
        # The predictions are the axis that is not called actual, or else the one that varies less.
        return min((x, y), key=lambda axis: ("actual" in axis.says, axis.values.std()))
    return None


def in_same_units(panel: Panel) -> bool:
    x, y = panel.x, panel.y
    if x.scale is None or y.scale is None or x.scale.is_log != y.scale.is_log:
        return False
    spreads: Floats = np.sort([x.values.std(), y.values.std()])
    return abs(x.values.mean() - y.values.mean()) < spreads[1] < 4 * spreads[0] and panel.correlation > 0
