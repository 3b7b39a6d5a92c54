"""Scales, ticks and axes: from the data's values to a box of pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.plot import Plot
from plotsignal.render.canvas import FAINT, GREY, GRID, INK, Box, Canvas, Paths, Text, fitted, line, text_width

#: The share of an axis that stays empty at each end.
PADDING = 0.04
#: From the year 1000 to 9000, in seconds since 1970.
DATES = (-3.06e10, 2.2e11)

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
        exponent = -math.frexp(max(-self.low, self.high))[1]
        low, high = math.ldexp(self.low, exponent), math.ldexp(self.high, exponent)
        if low == high:
            return np.full(np.shape(values), 0.5)
        return PADDING + (np.ldexp(values, exponent) - low) * ((1 - 2 * PADDING) / (high - low))

    def ticks(self, most: int) -> Ticks:
        if self.labels:
            return [(k, self.labels[k]) for k in range(0, len(self.labels), math.ceil(len(self.labels) / (3 * most)))]
        if self.is_time and DATES[0] < self.low < self.high - 1 < DATES[1]:
            return time_ticks(self.low, self.high, most)
        return number_ticks(self.low, self.high, most)


def scale_over(columns: Sequence[Floats], is_time: bool = False, labels: tuple[str, ...] = ()) -> Scale:
    return Scale(float(min(map(np.min, columns))), float(max(map(np.max, columns))), is_time, labels)


def scales_of(plots: Sequence[Plot], with_zero: bool) -> tuple[Scale, Scale]:
    """One pair of scales for all the plots and their references."""
    plots = [*plots, *(plot.reference for plot in plots if plot.reference)]
    x = scale_over([plot.x for plot in plots], plots[0].x_type == "time", plots[0].labels)
    return x, scale_over([plot.y for plot in plots] + [np.zeros(1)] * with_zero)


def number_ticks(low: float, high: float, most: int) -> Ticks:
    rough, size = high / most - low / most, max(-low, high)
    if rough < max(1e-15 * size, 1e-300):
        return [(low, f"{low:.6g}")]
    power = 10.0 ** math.floor(math.log10(rough))
    step = power * next(multiple for multiple in (1, 2, 5, 10) if multiple * power >= 0.8 * rough)
    last = math.floor(math.log10(step))
    form = f",.{max(-last, 0)}f" if 1e-4 < size < 1e8 else f".{max(math.floor(math.log10(size)) - last, 0)}e"
    margin = 0.9 * PADDING * most * (rough / step)
    values = (k * step for k in range(math.ceil(low / step - margin), math.floor(high / step + margin) + 1))
    return [(value, format(value, form) if value else "0") for value in values if math.isfinite(value)]


def time_ticks(low: float, high: float, most: int) -> Ticks:
    from matplotlib import dates

    ends = [datetime.fromtimestamp(end, UTC) for end in (low, high)]
    locator = dates.AutoDateLocator(UTC, minticks=2, maxticks=most + 1)
    moments = [moment for moment in dates.num2date(locator.tick_values(*ends), UTC) if ends[0] <= moment <= ends[1]]
    moments = moments[:: math.ceil(len(moments) / (most + 1))] if moments else ends[:1]
    if all(moment.hour == moment.minute == moment.second == 0 for moment in moments):
        is_monthly = all(moment.day == 1 for moment in moments)
        form = "%Y" if is_monthly and all(m.month == 1 for m in moments) else "%Y-%m" if is_monthly else "%Y-%m-%d"
    else:
        form = "%H:%M:%S" if high - low < 600 else "%H:%M" if high - low < 86_400 else "%m-%d %H:%M"
    return [(moment.timestamp(), moment.strftime(form)) for moment in moments]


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


def draw_grid(canvas: Canvas, frame: Frame, x_ticks: Ticks, y_ticks: Ticks) -> None:
    box = frame.box
    uprights = [line([float(frame.across(at))] * 2, [box.top, box.bottom]) for at, _ in x_ticks if not frame.x.labels]
    canvas.add(Paths(uprights + [frame.level(at) for at, _ in y_ticks], GRID))
    canvas.add(Paths([box.corners[[0, 3, 2]]], FAINT))
    canvas.add(*(Text(text, float(frame.across(at)), box.bottom + 19, anchor="middle") for at, text in x_ticks))
    canvas.add(*(Text(text, box.left - 8, float(frame.up(at)) + 4, anchor="end") for at, text in y_ticks))


def draw_titles(canvas: Canvas, box: Box, x_title: str, y_title: str) -> None:
    canvas.add(
        Text(fitted(x_title, 13, box.width), box.left + box.width / 2, box.bottom + 43, 13, INK, "middle"),
        Text(fitted(y_title, 13, box.height), 28, box.top + box.height / 2, 13, INK, "middle", turned=True),
    )


def draw_zero(canvas: Canvas, frame: Frame) -> None:
    canvas.add(Paths([frame.level(0)], GREY, dashed=True))
