"""When a change began: the posterior of one step in a series of mean scores, whose noise may wander."""

import math
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats, kernel
from plotsignal.monitoring.periods import period_starts, run_means, time_order

#: The batch is cut into at most this many spans of time, and as many of the reference's are used beside them.
SPANS, REFERENCE_SPANS = 120, 240
#: The noise is that of the rows plus an AR(1) series. These are the values tried for the series' correlation from one
#: span to the next, and for its variance over that of a usual span's rows.
CORRELATIONS = (0.0, 0.5, 0.8, 0.93, 0.98)
VARIANCES = (0.03, 0.2, 1.0, 5.0, 25.0, 200.0)
#: Real series jump now and then, which normal noise does not. The likelihood is raised to this power to allow for it.
TEMPERING = 0.65
#: No onset is given while the chance that the change began before the batch is above this.
BEGAN_BEFORE = 0.7
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Onset(NamedTuple):
    time: float
    #: A 95% interval.
    earliest: float
    latest: float

    def written(self, time_type: str) -> dict[str, str | float]:
        return {name: value if time_type == "number" else iso_time(value) for name, value in self._asdict().items()}


def iso_time(seconds: float) -> str:
    """From the year 1 to 9999, which is all that ISO 8601 writes with four digits."""
    return (EPOCH + timedelta(seconds=min(max(seconds, -6.2e10), 2.5e11))).isoformat().replace("+00:00", "Z")


def in_time_order(times: Floats, scores: Floats) -> tuple[Floats, Floats]:
    order = time_order(times)
    return times[order], scores[order]


def find_onset(times: Floats, scores: Floats, earlier: tuple[Floats, Floats] | None = None) -> Onset | None:
    """The scores average zero before the change. `earlier`, the reference's times and scores, shows the noise."""
    times, scores = in_time_order(times, scores)
    count = min(len(times) // 2, SPANS)
    starts = np.unique(times.searchsorted(times[np.arange(count) * len(times) // max(count, 1)]))
    if len(starts) < 2:
        return None
    means, sizes = run_means(scores, starts)
    before = (np.zeros(0), np.zeros(0))
    if earlier is not None and len((earlier := in_time_order(*earlier))[0]):
        before = run_means(earlier[1], period_starts(earlier[0], 0.999 * float(np.median(np.diff(times[starts])))))
    usual = sizes.mean()
    logs = np.array(
        [
            step_likelihoods(
                means, usual / sizes, before[0][-REFERENCE_SPANS:], usual / before[1][-REFERENCE_SPANS:], *noise
            )
            for noise in ((correlation, variance) for correlation in CORRELATIONS for variance in VARIANCES)
        ]
    )
    chances = np.exp(TEMPERING * (logs - logs.max())).sum(axis=0)
    # A step before the first span is as likely beforehand as all the others together.
    if chances[0] > BEGAN_BEFORE * (chances[0] + chances[1:].mean()):
        return None
    best = 1 + int(chances[1:].argmax())
    low, high = 1 + (np.cumsum(chances[1:]) / chances[1:].sum()).searchsorted([0.025, 0.975])
    ends = np.append(starts[1:], len(times)) - 1
    # The step may lie anywhere in the spans on either side of a boundary.
    return Onset(
        float(times[starts[best]]), float(times[starts[min(low, best) - 1]]), float(times[ends[max(high, best)]])
    )


@kernel
def kalman_gains(noises: Floats, correlation: float, variance: float) -> tuple[Floats, Floats]:
    """For an AR(1) series seen through noise of these variances: the filter's gains, and the innovations' variances."""
    gains, spreads, predicted = np.empty(len(noises)), np.empty(len(noises)), variance
    for k in range(len(noises)):
        spreads[k] = predicted + noises[k]
        gains[k] = predicted / spreads[k]
        predicted = correlation**2 * predicted * (1 - gains[k]) + (1 - correlation**2) * variance
    return gains, spreads


@kernel
def whitened(values: Floats, gains: Floats, spreads: Floats, correlation: float) -> Floats:
    innovations, level = np.empty(len(values)), 0.0
    for k in range(len(values)):
        innovations[k] = (values[k] - level) / math.sqrt(spreads[k])
        level = correlation * (level + gains[k] * (values[k] - level))
    return innovations


@kernel
def step_likelihoods(
    means: Floats, noises: Floats, earlier: Floats, earlier_noises: Floats, correlation: float, variance: float
) -> Floats:
    """The log likelihood of a step at the start of each span, by generalised least squares with a free scale."""
    gains, spreads = kalman_gains(earlier_noises, correlation, variance)
    squares, log_volume = (whitened(earlier, gains, spreads, correlation) ** 2).sum(), np.log(spreads).sum()
    gains, spreads = kalman_gains(noises, correlation, variance)
    innovations = whitened(means, gains, spreads, correlation)
    squares, log_volume = squares + (innovations**2).sum(), log_volume + np.log(spreads).sum()
    logs = np.empty(len(means))
    for start in range(len(means)):
        step = whitened(np.ones(len(means) - start), gains[start:], spreads[start:], correlation)
        left = squares - (step * innovations[start:]).sum() ** 2 / (step**2).sum()
        logs[start] = -((len(means) + len(earlier)) * math.log(max(left, 1e-12 * squares, 1e-300)) + log_volume) / 2
    return logs
