"""An axis' scale from its tick labels. The labels check each other, so a misread one shows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, linear_regression
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from plotsignal.arrays import Floats
from plotsignal.readers.images.axes.numbers import POWER, to_number

#: A label read with this probability is taken at its word.
SURE = 0.9


@dataclass(frozen=True)
class Scale:
    """The value, or its decimal logarithm, is `intercept + slope * pixel`, in the image's own pixels."""

    intercept: float
    slope: float
    is_log: bool
    #: Whether the values fall to the right, or upwards.
    is_reversed: bool

    def values(self, pixels: ArrayLike) -> Floats:
        levels = self.intercept + self.slope * np.asarray(pixels, np.float64)
        return 10**levels if self.is_log else levels

    def pixels(self, values: ArrayLike) -> Floats:
        levels = np.asarray(values, np.float64)
        return ((np.log10(levels) if self.is_log else levels) - self.intercept) / self.slope


class Tick(NamedTuple):
    pixel: float
    label: str
    sureness: float
    #: One beyond the panel's edge may be a neighbour's, and does not count against a scale.
    is_inside: bool


class Fit(NamedTuple):
    #: The ticks that agree, with their values.
    agreeing: dict[Tick, float]
    intercept: float
    slope: float
    is_log: bool
    error_px: float


def fit_scale(ticks: list[Tick], length_px: float, size_px: float, is_vertical: bool) -> Scale | None:
    """The scale that the ticks agree on, or None. They come in order, along an axis of this length and type size."""
    tolerance = max(0.22 * size_px, 0.006 * length_px, 1.2)
    # Over a narrow range a logarithm is nearly a line, so it has to fit better by this much.
    handicap = tolerance / 5
    fits: list[Fit] = []
    for values, is_log in (
        (values, is_log) for values in readings([t.label for t in ticks]) for is_log in (False, True)
    ):
        if fit := consensus(ticks, values, is_log, tolerance):
            fits.append(fit)
            if len(fit.agreeing) == len(ticks) > 2 and fit.error_px < handicap:
                break
    if not fits:
        return None
    best = max(fits, key=lambda fit: (len(fit.agreeing), -round(fit.error_px, 3) - fit.is_log * handicap))
    if len(best.agreeing) == 2 and all(POWER.fullmatch(tick.label) for tick in best.agreeing):
        best = next((fit for fit in fits if fit.is_log), best)
    scale = Scale(best.intercept, best.slope, best.is_log, (best.slope > 0) == is_vertical)
    return scale if is_certain(best, ticks, length_px, scale, tolerance) else None


def readings(labels: list[str]) -> Iterator[list[float | None]]:
    """What the labels may mean, the likeliest first."""
    values = [to_number(label) for label in labels]
    yield values
    if any("," in label or label.count(".") > 1 for label in labels):
        yield [to_number(label, ",") for label in labels]
    # Between the powers of ten of a log axis, Plotly writes only the first digit: 5, 10, 2, 5, 100.
    is_digit = [len(label) == 1 and label in "23456789" for label in labels]
    powers = {index: value for index, value in enumerate(values) if value and value > 0 and math.log10(value) % 1 == 0}
    for rises in (True, False) if powers and any(is_digit) else ():
        full = list(values)
        for index in np.flatnonzero(is_digit).tolist():
            nearest = min(powers, key=lambda other: abs(other - index))
            full[index] = int(labels[index]) * powers[nearest] / (10 if (nearest > index) == rises else 1)
        yield full


def consensus(ticks: list[Tick], values: list[float | None], is_log: bool, tolerance: float) -> Fit | None:
    """The line through the most ticks: RANSAC over every pair, then least squares."""
    points = [
        (tick.pixel, math.log10(value) if is_log else value, tick, value)
        for tick, value in zip(ticks, values, strict=True)
        if value is not None and (value > 0 or not is_log)
    ]
    best: list[tuple[float, float, Tick, float]] = []
    for (start, low, *_), (end, high, *_) in sorted(combinations(points, 2), key=lambda pair: pair[0][0] - pair[1][0]):
        if low != high and end - start > 2 * tolerance:
            rate = (end - start) / (high - low)
            near = [point for point in points if abs(start + rate * (point[1] - low) - point[0]) <= tolerance]
            best = max(best, near, key=len)
            if len(best) == len(points):
                break
    if not best:
        return None
    pixels, levels, agreeing, agreed = zip(*best, strict=True)
    rate, origin = linear_regression(levels, pixels)
    error = math.sqrt(fmean((origin + rate * level - pixel) ** 2 for pixel, level, *_ in best))
    return Fit(dict(zip(agreeing, agreed, strict=True)), -origin / rate, 1 / rate, is_log, error)


def is_certain(fit: Fit, ticks: list[Tick], length_px: float, scale: Scale, tolerance: float) -> bool:
    agreeing = list(fit.agreeing)
    others = [tick for tick in ticks if tick.is_inside and tick not in fit.agreeing]
    if agreeing[-1].pixel - agreeing[0].pixel < 0.25 * length_px:
        return False
    if not fit.is_log and any(POWER.fullmatch(tick.label) for tick in agreeing):
        # Powers around a zero belong to a symmetric log scale.
        return False
    if fit.is_log and all(len(tick.label) == 1 and tick.label != "1" for tick in agreeing):
        # First digits alone do not tell their decade.
        return False
    if len(agreeing) == 2:
        # Any line passes through two points, so nothing checks them, or tells 1 and 100 from a log scale.
        low, high = sorted(fit.agreeing.values())
        is_plain = fit.is_log or low <= 0 or high < 3 * low
        return is_plain and not others and not scale.is_reversed and all(tick.sureness > 0.97 for tick in agreeing)
    # Labels that are read well and still disagree mean a broken axis, or a scale of another kind.
    objections = sum(objection(tick, scale, tolerance) for tick in others)
    # A blur can take every label's minus or decimal point, which leaves them in agreement.
    sureness = fmean(tick.sureness for tick in agreeing if tick.label != "0")
    # It can also hide the small multiplier that labels under about ten may have.
    least = SURE if scale.is_reversed else 0.8 if max(map(abs, fit.agreeing.values())) < 13 else 0.6
    return objections <= 0.35 * (len(agreeing) - 2) + 0.2 and sureness > least


def objection(tick: Tick, scale: Scale, tolerance: float) -> float:
    """How much a label that disagrees counts against a scale."""
    if (value := to_number(tick.label)) is None:
        return 0.3
    # A grid line through a label reads as a minus. Had the others' signs been misread, the scale would be reversed.
    is_sign_slip = not scale.is_reversed and not scale.is_log and abs(scale.pixels(-value) - tick.pixel) <= tolerance
    return 0.1 if is_sign_slip else tick.sureness
