"""Scales, ticks and axes: from the data's values to a box of pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from matplotlib import dates
from matplotlib.ticker import MaxNLocator

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.render.canvas import FAINT, GRID, INK, Box, Canvas, Paths, Text, fitted, line, text_width
from plotsignal.stats.scaling import unit_of

#: The share of an axis that stays empty at each end.
PADDING = 0.04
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

    def shares(self, values: Floats | float) -> Floats:
        """How far along the axis the values lie. Scaled first by a power of two, so that no range overflows."""
        if self.labels:
            return (np.asarray(values) + 0.5) / len(self.labels)
        unit = unit_of(np.array([self.low, self.high]))
        if self.low == self.high:
            return np.full(np.shape(values), 0.5)
        return PADDING + (1 - 2 * PADDING) * (np.divide(values, unit) - self.low / unit) / (
            self.high / unit - self.low / unit
        )

    def ticks(self, most: int) -> Ticks:
        if self.labels:
            return [(k, self.labels[k]) for k in range(0, len(self.labels), math.ceil(len(self.labels) / (3 * most)))]
        if self.is_time and DATES[0] < self.low < self.high - 1 < DATES[1]:
            return time_ticks(self.low, self.high, most)
        return number_ticks(self.low, self.high, most)


def scales_of(plots: Sequence[Plot], with_zero: bool) -> tuple[Scale, Scale]:
    """One pair of scales for all the plots and their references."""
    plots = [*plots, *(plot.reference for plot in plots if plot.reference)]
    x = [float(end) for plot in plots for end in (plot.x.min(), plot.x.max())]
    y = [float(end) for plot in plots for end in (plot.y.min(), plot.y.max())] + [0.0] * with_zero
    return Scale(min(x), max(x), plots[0].x_type == "time", plots[0].labels), Scale(min(y), max(y))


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
        ticks = self.x.ticks(most := int(self.box.width / 100))
        if self.x.labels:
            return [(value, fitted(label, 12, self.box.width / len(ticks) - 4)) for value, label in ticks]
        widest = max(text_width(label, 12) for _, label in ticks)
        return ticks if widest < 80 else self.x.ticks(max(min(most, int(self.box.width / widest / 1.6)), 2))


def draw_axes(canvas: Canvas, frame: Frame, x_ticks: Ticks, y_ticks: Ticks, x_title: str, y_title: str) -> None:
    box = frame.box
    uprights = [line([float(frame.across(at))] * 2, [box.top, box.bottom]) for at, _ in x_ticks if not frame.x.labels]
    canvas.add(Paths(uprights + [frame.level(at) for at, _ in y_ticks], GRID), Paths([box.outline[2:]], FAINT))
    canvas.add(*(Text(text, float(frame.across(at)), box.bottom + 19, anchor="middle") for at, text in x_ticks))
    canvas.add(*(Text(text, box.left - 8, float(frame.up(at)) + 4, anchor="end") for at, text in y_ticks))
    canvas.add(Text(fitted(x_title, 13, box.width), box.left + box.width / 2, box.bottom + 43, 13, INK, "middle"))
    canvas.add(Text(fitted(y_title, 13, box.height), 28, box.top + box.height / 2, 13, INK, "middle", turned=True))
