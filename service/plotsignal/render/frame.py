"""Scales, ticks and axes: from the data's values to a box of pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise

import numpy as np
from matplotlib import dates
from matplotlib.ticker import LogLocator, MaxNLocator

from plotsignal.arrays import Floats
from plotsignal.plot import AxisUnits, Plot
from plotsignal.render.canvas import FAINT, GRID, INK, PAPER, Box, Canvas, Paths, Text, fitted, line, text_width
from plotsignal.stats.scaling import unit_of

#: The share of an axis that stays empty at each end.
PADDING = 0.04
#: An axis is broken where the bulk of the values would have less of it than this; the far values then get this.
LEAST_BULK, FAR_SHARE = 0.2, 0.36
#: From the year 1000 to 9000, in seconds since 1970.
DATES = (-3.06e10, 2.2e11)
#: For ticks that differ in their years, months, days, hours, minutes or seconds; and for those at midnight.
TIME_FORMATS = ["%Y", "%Y-%m", "%Y-%m-%d", "%H:%M", "%H:%M", "%H:%M:%S"]
DAY_STARTS = [*TIME_FORMATS[:3], "%Y-%m-%d", *TIME_FORMATS[4:]]

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_time: bool = False
    #: With labels, values are their indices.
    labels: tuple[str, ...] = ()
    units: AxisUnits = "values"
    #: For a broken axis: the values at which its pieces meet, from `low` to `high`, and their shares of its length.
    knots: tuple[tuple[float, float], ...] = ()

    def around(self, bulk: Floats) -> "Scale":
        """Where far values would squeeze the `bulk` of the others flat, an axis that shrinks the far parts instead."""
        low, high = float(bulk.min()), float(bulk.max())
        if self.labels or self.units != "values" or not 0 < np.ptp(self.shares(np.array([low, high]))) < LEAST_BULK:
            return self
        # A side that reaches only a little beyond the bulk joins it.
        low = low if low - self.low > (high - low) / 2 else self.low
        high = high if self.high - high > (high - low) / 2 else self.high
        far = FAR_SHARE if (low, high).count(self.low) + (low, high).count(self.high) else FAR_SHARE / 1.5
        knots = {low: far, high: 1 - far} | {self.low: PADDING, self.high: 1 - PADDING}
        return replace(self, knots=tuple(sorted(knots.items())))

    def shares(self, values: Floats | float) -> Floats:
        """How far along the axis the values lie. Scaled first by a power of two, so that no range overflows."""
        if self.labels:
            return (np.asarray(values) + 0.5) / len(self.labels)
        unit = unit_of(np.array([self.low, self.high]))
        if self.knots:
            at, shares = np.transpose(self.knots)
            return np.interp(np.divide(values, unit), at / unit, shares)
        low, span = self.low / unit, self.high / unit - self.low / unit
        return (PADDING if span else 0.5) + (np.divide(values, unit) - low) * ((1 - 2 * PADDING) / (span or 1))

    def ticks(self, most: int) -> Ticks:
        if self.units != "values":
            # An image's pixels are no values to read off.
            return log_ticks(self.low, self.high, most) if self.units == "log10" else []
        if self.labels:
            return [(k, self.labels[k]) for k in range(0, len(self.labels), math.ceil(len(self.labels) / (3 * most)))]
        if self.knots:
            ticks = []
            for (low, start), (high, end) in pairwise(self.knots):
                # A far piece's labels keep clear of the break.
                room = 0 if end - start > FAR_SHARE else high / 5 - low / 5
                first, last = (low, high - room) if low == self.low else (low + room, high)
                piece = Scale(low, high, self.is_time).ticks(max(round(most * (end - start)), 2))
                ticks += [(at, label) for at, label in piece if first <= at <= last]
            return ticks
        if self.is_time and DATES[0] < self.low < self.high - 1 < DATES[1]:
            return time_ticks(self.low, self.high, most)
        return number_ticks(self.low, self.high, most)


def has_zero(plot: Plot) -> bool:
    return plot.kind == "residual" and (plot.reading.has_zero if plot.reading else plot.source == "points")


def scales_of(plots: Sequence[Plot]) -> tuple[Scale, Scale]:
    """One pair of scales for all the plots and their references."""
    plots = [part for plot in plots for part in (plot, plot.reference) if part and len(part.x)]
    first = plots[0]
    x = [float(end) for plot in plots for end in (plot.x.min(), plot.x.max())]
    y = [float(end) for plot in plots for end in (plot.y.min(), plot.y.max())] + [0.0] * has_zero(first)
    x_units, y_units = first.reading.units if first.reading else ("values", "values")
    # A Q-Q plot's x is computed afresh. Residuals without a zero have been centred, so their values are not the axis'.
    x_units = "values" if first.kind == "qq" else x_units
    y_units = "pixels" if first.kind == "residual" and not has_zero(first) else y_units
    return Scale(min(x), max(x), first.x_type == "time", first.labels, x_units), Scale(min(y), max(y), units=y_units)


def log_ticks(low: float, high: float, most: int) -> Ticks:
    """For an axis that holds logarithms to base 10."""
    if high - low < 1.2:
        return [(math.log10(at), label) for at, label in number_ticks(10**low, 10**high, most) if at >= 10**low]
    values = LogLocator(subs=(1, 3) if high - low < most / 2 else (1,), numticks=most + 3).tick_values(
        10**low, 10**high
    )
    return [(math.log10(at), f"{at:,g}") for at in values if low <= math.log10(at) <= high]


def number_ticks(low: float, high: float, most: int) -> Ticks:
    size = max(-low, high)
    if not 1e-280 < size < 1e300 or high - low < 1e-12 * size:
        return [(end, f"{end:.17g}") for end in sorted({low, high})]
    margin = PADDING * (high - low)
    values = MaxNLocator(most + 2, steps=[1, 2, 5, 10]).tick_values(low - margin, high + margin)
    place = math.floor(math.log10(values[1] - values[0]) + 0.1)
    form = f",.{max(-place, 0)}f" if 1e-4 < size < 1e8 else f".{max(math.floor(math.log10(size)) - place, 0)}e"
    return [(at, format(at, form) if at else "0") for at in values if low - margin <= at <= high + margin]


def time_ticks(low: float, high: float, most: int) -> Ticks:
    ends = [datetime.fromtimestamp(end, UTC) for end in (low, high)]
    locator = dates.AutoDateLocator(UTC, minticks=min(3, most - 1), maxticks=most + 3)
    moments = [moment for moment in dates.num2date(locator.tick_values(*ends), UTC) if ends[0] <= moment <= ends[1]]
    moments = moments[:: math.ceil(len(moments) / (most + 1))] if moments else ends[:1]
    formatter = dates.ConciseDateFormatter(locator, UTC, TIME_FORMATS, zero_formats=DAY_STARTS, usetex=False)
    return list(zip(map(datetime.timestamp, moments), formatter.format_ticks(dates.date2num(moments)), strict=True))


@dataclass(frozen=True)
class Frame:
    box: Box
    x: Scale
    y: Scale

    def across(self, values: Floats | float) -> Floats:
        return self.box.left + self.box.width * self.x.shares(values)

    def up(self, values: Floats | float) -> Floats:
        return self.box.bottom - self.box.height * self.y.shares(values)

    def inside(self, heights: Floats) -> Floats:
        return heights.clip(self.box.top, self.box.bottom)

    def level(self, value: float) -> Floats:
        return line([self.box.left, self.box.right], [float(self.up(value))] * 2)

    def x_ticks(self) -> Ticks:
        """As many as their labels leave room for."""
        ticks = self.x.ticks(max(int(self.box.width / 100), 3))
        if self.x.labels:
            return [(value, fitted(label, 12, self.box.width / len(ticks) - 4)) for value, label in ticks]
        widest = max((text_width(label, 12) for _, label in ticks), default=0)
        gap = np.diff(self.across(np.array([at for at, _ in ticks]))).min(initial=np.inf)
        return ticks[:: math.ceil((widest + 10) / max(gap, 1)) or 1]


def draw_axes(canvas: Canvas, area: Box, x: Scale, y: Scale, x_title: str, y_title: str, margin: float = 0) -> Frame:
    """The grid, ticks and titles of a frame that fills the area. At least `margin` is left beside it for y's labels."""
    top, bottom = area.top + 22, area.bottom - (48 if x_title else 26)
    y_ticks = y.ticks(max(round((bottom - top) / 70), 3))
    left = area.left + max(margin, 34 + round(max((text_width(label, 12) for _, label in y_ticks), default=0)))
    frame = Frame(box := Box(left, top, area.right - 14, bottom), x, y)
    x_ticks = frame.x_ticks()
    uprights = [line([float(frame.across(at))] * 2, [top, bottom]) for at, _ in x_ticks if not x.labels]
    canvas.add(Paths(uprights + [frame.level(at) for at, _ in y_ticks], GRID), Paths([box.outline[2:]], FAINT))
    breaks = [line([float(frame.across(at))] * 2, [top, bottom]) for at, _ in x.knots[1:-1]]
    breaks += [frame.level(at) for at, _ in y.knots[1:-1]]
    canvas.add(Paths(breaks, FAINT, 4), Paths(breaks, PAPER, 2))
    for at, text in x_ticks:
        middle = min(float(frame.across(at)), area.right - text_width(text, 12) / 2)
        canvas.add(Text(text, middle, bottom + 19, anchor="middle"))
    canvas.add(*(Text(text, left - 8, float(frame.up(at)) + 4, anchor="end") for at, text in y_ticks))
    canvas.add(Text(fitted(x_title, 13, box.width), left + box.width / 2, bottom + 43, 13, INK, "middle"))
    y_title = fitted(y_title, 13, area.height - 26)
    canvas.add(Text(y_title, area.left + 14, top + box.height / 2, 13, INK, "middle", turned=True))
    return frame
