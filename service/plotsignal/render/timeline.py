"""A model's errors over time, period by period, beside those of its reference."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.render.canvas import (
    BLUE,
    FAINT,
    GREY,
    NAVY,
    RED,
    Box,
    Canvas,
    Dots,
    Paths,
    Text,
    line,
)
from plotsignal.render.frame import Frame, Scale, draw_axes
from plotsignal.result import Result

HOUR, DAY = 3600, 86_400
#: The lengths that a period can have, in seconds. The shortest is taken that leaves few periods with many rows each.
PERIODS = {"second": 1, "minute": 60, "10 minutes": 600, "hour": HOUR, "6 hours": 6 * HOUR, "day": DAY}
PERIODS |= {"week": 7 * DAY, "4 weeks": 28 * DAY, "year": 365 * DAY, "decade": 3652 * DAY, "century": 36_524 * DAY}
MOST_PERIODS, FEWEST_ROWS = 36, 5
#: The reference is shown for as long before the batch as the batch lasts, and for at least this many periods.
PERIODS_BEFORE = 14
#: Larger times and residuals cannot be squared, and get no timeline.
LARGEST = 1e100


class Series(NamedTuple):
    """For each period that has rows: its middle, their mean, and the standard error of that."""

    time: Floats
    mean: Floats
    error: Floats


class Dated(NamedTuple):
    """A value of each row, and its time, which is NaN where unknown."""

    time: Floats
    values: Floats

    def between(self, first: float = -np.inf, last: float = np.inf) -> "Dated":
        kept = (first <= self.time) & (self.time <= last)
        return Dated(self.time[kept], self.values[kept])


def residuals(plot: Plot, measure: Callable[[Floats], Floats] = np.positive) -> Dated:
    return Dated(np.full(len(plot.y), np.nan) if plot.time is None else plot.time, measure(plot.y))


def missing(plot: Plot) -> Dated:
    """100 for a row without a prediction, and 0 for the others."""
    present, rest = residuals(plot, np.zeros_like), plot.incomplete
    if rest is None:
        return present
    time = np.full(len(rest.fitted), np.nan) if rest.time is None else rest.time
    return Dated(np.append(present.time, time), np.append(present.values, 100 * ~np.isfinite(rest.fitted)))


def has_timeline(plot: Plot) -> bool:
    """Whether a batch has dates, and more than one of them together with its reference."""
    if plot.reference is None or not len(time := missing(plot).between().time):
        return False
    time = np.append(time, residuals(plot.reference).between().time)
    return bool(time.min() < time.max() and np.abs(np.concatenate([time, plot.y, plot.reference.y])).max() < LARGEST)


def choose_period(time: Floats, before: Floats, is_time: bool) -> tuple[str, float]:
    """Its name and its length."""
    spacing = np.median(np.diff(np.unique(time if np.ptp(time) else np.append(time, before))))
    steps = (step * 10 ** np.floor(np.log10(spacing) + power) for power in range(18) for step in (1, 2, 5))
    lengths = PERIODS if is_time else {f"step of {step:g}": step for step in steps}
    for name, length in lengths.items():
        count = np.ptp(time) // length + 1
        if length >= spacing and count <= MOST_PERIODS and (len(time) >= FEWEST_ROWS * count or count <= 12):
            return name, length
    return name, length


def by_period(time: Floats, values: Floats, start: float, length: float) -> Series:
    periods, members, counts = np.unique((time - start) // length, return_inverse=True, return_counts=True)
    means = np.bincount(members, values) / counts
    variances = np.bincount(members, (values - means[members]) ** 2) / np.maximum(counts - 1, 1)
    return Series(start + (periods + 0.5) * length, means, np.sqrt(variances / counts))


def draw_timeline(canvas: Canvas, area: Box, result: Result) -> str:
    """Bars of the loss, or of the share of missing predictions, above the mean residual. Returns a caption."""
    plot, reference, is_time = result.null.plot, result.null.plot.reference, result.given.time_type == "time"
    assert reference is not None
    time = missing(plot).between().time
    period, length = choose_period(time, residuals(reference).between().time, is_time)
    # Long periods start at midnight on the batch's first day.
    start = time.min() - time.min() % (min(length, DAY) if is_time else length)
    count = (time.max() - start) // length + 1
    shown = start - max(count, PERIODS_BEFORE) * length, time.max()
    first = min(residuals(reference).between(*shown).time.min(initial=start), start)
    x = Scale(start + (first - start) // length * length, start + count * length, is_time)
    onset = result.null.onset(result.pattern) if result.signal else None

    def draw_half(half: Box, title: str, measure: Callable[[Plot], Dated], as_bars: bool) -> None:
        earlier = measure(reference)
        now, before = (by_period(*part.between(*shown), start, length) for part in (measure(plot), earlier))
        usual = float(earlier.values.mean())
        heights = np.concatenate([[0, usual], now.mean, before.mean])
        # Room for the usual interval, and not for that of a period with two rows.
        reach = 0 if as_bars or not len(now.error) else 2 * np.median(now.error)
        frame = draw_axes(canvas, half, x, Scale(heights.min() - reach, heights.max() + reach), "", title, margin=64)
        for series, colour in ((before, FAINT), (now, BLUE)):
            (draw_bars if as_bars else draw_means)(canvas, frame, series, length, colour)
        canvas.add(Paths([frame.level(usual)], GREY, 1.2, dashed=True))
        if onset:
            draw_onset(canvas, frame, onset, is_named=as_bars)

    upper, lower = (area._replace(**{side: area.top + area.height / 2}) for side in ("bottom", "top"))
    if result.pattern == "missing" and plot.missing_predictions:
        draw_half(upper, "% missing", missing, as_bars=True)
    elif result.null.response == "binary":
        draw_half(upper, "Brier score", partial(residuals, measure=np.square), as_bars=True)
    else:
        draw_half(upper, "mean abs. error", partial(residuals, measure=np.abs), as_bars=True)
    draw_half(lower, "mean residual", residuals, as_bars=False)
    return (
        f"A mark for each {period}; lines reach two standard errors from the mean. "
        "Grey: the reference. Dashes: its average."
    )


def draw_bars(canvas: Canvas, frame: Frame, series: Series, length: float, colour: str) -> None:
    left, right = frame.across(series.time - 0.38 * length), frame.across(series.time + 0.38 * length)
    floor = float(frame.up(0))
    bars = [Box(*edges, floor).outline for edges in zip(left, frame.up(series.mean), right, strict=True)]
    canvas.add(Paths(bars, fill=colour, opacity=0.85))


def draw_means(canvas: Canvas, frame: Frame, series: Series, length: float, colour: str) -> None:
    x, y = frame.across(series.time), frame.up(series.mean)
    reach = 2 * (frame.up(0) - frame.up(series.error))
    ends = [line(x, frame.inside(y + side * reach)) for side in (-1, 1)]
    canvas.add(Paths(np.stack(ends, axis=1), colour, 1.4), Dots(line(x, y), 2.8, NAVY if colour == BLUE else GREY))


def draw_onset(canvas: Canvas, frame: Frame, onset: tuple[float, float, float], is_named: bool = True) -> None:
    box = frame.box
    at, earliest, latest = frame.across(np.array(onset)).clip(box.left, box.right)
    canvas.add(Paths([box._replace(left=earliest, right=latest).outline], fill=RED, opacity=0.12))
    canvas.add(Paths([line([at, at], [box.top - 2, box.bottom])], RED, 1.6))
    if is_named:
        canvas.add(Text("onset", min(at, box.right - 10), box.top - 7, 12, RED, "middle"))
