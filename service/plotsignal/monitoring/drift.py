"""Tests for drift, where the reference's periods vary: the batch's mean scores, each against those of the periods."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.monitoring.comparison import Comparison
from plotsignal.monitoring.periods import Periods, in_order, time_periods, unit_periods
from plotsignal.plot import Pattern

#: Each score's weight in the sharing of alpha.
WEIGHTS: dict[Pattern, float] = {"bias": 3.0, "heteroskedastic": 3.0, "linear": 1.0, "nonlinear": 0.5}
#: A fault that began lately is diluted in the whole batch, so this share of its latest rows is also tested alone.
LATEST = 0.25
LATEST_WEIGHTS: dict[Pattern, float] = {"bias": 1.0, "heteroskedastic": 0.5, "linear": 0.5}


class Drift(NamedTuple):
    pattern: Pattern
    neg_log_p: float
    weight: float
    #: Twice the Kullback-Leibler divergence per row that this part of the change would make in normal errors.
    divergence: float


def score_for(compared: Comparison, pattern: Pattern) -> Floats:
    """The score whose mean such a change moves. The trends are Legendre's polynomials, scaled to unit variance."""
    if pattern == "linear":
        return compared.level * compared.place * math.sqrt(3)
    if pattern == "nonlinear":
        return compared.level * (3 * compared.place**2 - 1) * math.sqrt(5 / 4)
    return compared.level if pattern in ("bias", "clusters") else compared.size


def find_drifts(compared: Comparison) -> Iterator[Drift]:
    yield from drifts_of(compared, slice(None), compared.varying_periods, WEIGHTS)
    plot, reference = compared.plot, compared.reference
    if plot.time is None or compared.by_time is None or compared.by_time not in compared.varying_periods:
        return
    times = in_order(plot.time)
    rows = np.flatnonzero(plot.time >= times[int(len(times) * (1 - LATEST))])
    if 10 <= len(rows) <= len(times) / 2 and (by_time := time_periods(plot.time[rows], reference)):
        by_unit = compared.by_unit and unit_periods(plot.take(rows), reference)
        yield from drifts_of(compared, rows, [by_time, by_unit] if by_unit else [by_time], LATEST_WEIGHTS)


def drifts_of(
    compared: Comparison, rows: Ints | slice, periods: Sequence[Periods], weights: dict[Pattern, float]
) -> Iterator[Drift]:
    for pattern, weight in weights.items():
        is_spread = pattern == "heteroskedastic"
        if compared.judge != "distribution" if is_spread else pattern != "bias" and len(compared.bin_sizes) <= 3:
            continue
        batch, reference = compared.split(score_for(compared, pattern))
        neg_log_p = min(each.neg_log_p(batch[rows], reference) for each in periods)
        if is_spread:
            now, before = compared.split(compared.damped)
            ratio = (now[rows].var() + 1e-9) / (before.var() + 1e-9)
            divergence = ratio - 1 - math.log(ratio)
        else:
            divergence = (batch[rows].mean() - reference.mean()) ** 2 / (reference.var() + 1e-9)
        yield Drift(pattern, neg_log_p, weight, float(divergence) * len(batch[rows]) / len(batch))
