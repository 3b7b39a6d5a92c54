"""A batch and its reference, made ready for the tests."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.monitoring import baseline
from plotsignal.monitoring.periods import (
    Periods,
    order_periods,
    run_means,
    share_their_times,
    time_order,
    time_periods,
    unit_periods,
)
from plotsignal.plot import Judge, Plot, Response
from plotsignal.stats.order import is_sorted, serial_evidence

#: -log p from which the reference's rows count as dependent. With dates it is expected, and needs little evidence.
WITH_DATES, WITHOUT_DATES = -math.log(0.1), -math.log(0.001)


class Pair(NamedTuple):
    """A value for each point of the two tables."""

    batch: Floats
    reference: Floats


@dataclass(frozen=True, eq=False)
class Comparison:
    plot: Plot
    judge: Judge
    response: Response
    #: Whether the caller's x was the time, and the predictions have taken its place.
    is_over_time: bool = False

    @property
    def reference(self) -> Plot:
        assert self.plot.reference is not None
        return self.plot.reference

    def split(self, values: Floats) -> Pair:
        """Arrays over both tables hold the reference's rows first."""
        return Pair(values[len(self.reference.y) :], values[: len(self.reference.y)])

    @cached_property
    def errors(self) -> Floats:
        """The residuals, each times the square root of its weight, with the largest weight as 1."""
        tables = (self.reference, self.plot)
        residuals = np.concatenate([each.y for each in tables])
        if all(each.weights is None for each in tables):
            return residuals
        roots = np.sqrt(
            np.concatenate([np.ones(len(each.y)) if each.weights is None else each.weights for each in tables])
        )
        return residuals * (roots / roots.max())

    @cached_property
    def x(self) -> Floats:
        return np.concatenate([self.reference.x, self.plot.x])

    @cached_property
    def bins(self) -> Ints:
        """The stretch of x that each row is in. The first and the last lie beyond the reference's range."""
        if self.plot.x_type != "group":
            return baseline.bins_of(self.x, baseline.bin_edges(np.sort(self.reference.x)))
        known = np.bincount(self.reference.x.astype(np.int64), minlength=len(self.plot.labels)) > 0
        return (np.cumsum(known, dtype=np.int64) * known)[self.x.astype(np.int64)]

    @cached_property
    def bin_sizes(self) -> Ints:
        """The reference's rows in each."""
        return np.append(np.bincount(self.bins[: len(self.reference.y)]), 0)

    @cached_property
    def is_beyond(self) -> Bools:
        """For each of the batch's points."""
        return self.bin_sizes[self.bins[len(self.reference.y) :]] == 0

    @cached_property
    def bands(self) -> Ints:
        return self.bins if self.plot.x_type == "group" else baseline.bands_of(self.bin_sizes)[self.bins]

    def scaled_by(self, periods: Periods | None) -> Floats:
        before, is_binary = self.split(self.errors).reference, self.response == "binary"
        # A rare event is no wild value.
        fence = float(np.abs(before).max()) if is_binary else baseline.fence_of(before)
        of_rows = np.full(len(before), -1) if periods is None else periods.of_rows
        return baseline.scaled_errors(self.errors, self.bands, of_rows, fence or 1.0, not is_binary)

    @cached_property
    def scaled_but_for_order(self) -> Floats:
        """It takes scaled errors to tell whether the rows' order makes periods."""
        return self.scaled_by(self.by_time or self.by_unit)

    @cached_property
    def scaled(self) -> Floats:
        """The errors in standard deviations of the reference's at the same x."""
        return self.scaled_by(self.by_order) if self.by_order else self.scaled_but_for_order

    @cached_property
    def level(self) -> Floats:
        """The score whose mean says where the errors sit, in the sense of `judge`."""
        if self.judge == "quantile":
            signs = np.sign(self.errors)
            before = self.split(signs).reference
            bands = self.bands[: len(before)]
            sums, sizes = (np.bincount(bands, values, self.bands.max() + 1) for values in (before, None))
            return (signs - ((sums + before.mean()) / (sizes + 1))[self.bands]) / max(before.std(), 0.1)
        return self.scaled if self.judge == "mean" else self.damped

    @cached_property
    def damped(self) -> Floats:
        return baseline.damped(self.scaled)

    @cached_property
    def size(self) -> Floats:
        return baseline.sizes(self.scaled)

    @cached_property
    def place(self) -> Floats:
        """Where each row lies among the reference's x, from -1 to 1."""
        return ((2 * np.cumsum(self.bin_sizes) - self.bin_sizes) / len(self.reference.y) - 1)[self.bins]

    @cached_property
    def by_unit(self) -> Periods | None:
        return unit_periods(self.plot, self.reference)

    @cached_property
    def are_mingled(self) -> bool:
        time, before = self.plot.time, self.reference.time
        return time is not None and before is not None and share_their_times(time, before)

    @cached_property
    def by_time(self) -> Periods | None:
        plot = self.plot
        times = plot.time if len(plot.y) or not plot.incomplete else plot.incomplete.time
        return None if times is None or self.are_mingled else time_periods(times, self.reference)

    @cached_property
    def by_order(self) -> Periods | None:
        reference = self.reference
        if self.by_time or self.are_mingled or not self.shows_dependence(WITHOUT_DATES) or is_sorted(reference):
            return None
        return order_periods(max(len(self.plot.y), 1), reference)

    @property
    def periods(self) -> tuple[Periods, ...]:
        """The ways in which the reference's rows belong together. A change must stand out against each."""
        return tuple(periods for periods in (self.by_time, self.by_order, self.by_unit) if periods)

    @cached_property
    def varying_periods(self) -> tuple[Periods, ...]:
        """The same, less any dates along which neither the errors nor the predictions show dependence.

        Where the predictions follow the seasons, the errors' own seasons are hidden in their level at each prediction.
        """
        time = self.reference.time
        if not self.by_time or self.shows_dependence(WITH_DATES, time):
            return self.periods
        assert time is not None
        # By each time's mean: the same shops or cities at every time would make all blocks of rows look alike.
        times, places = (values[time_order(time)] for values in (time, self.place))
        means = run_means(places, np.flatnonzero(np.append(True, times[1:] > times[:-1])))[0]
        follows_seasons = self.plot.is_against_fitted and serial_evidence(means) >= WITHOUT_DATES
        return self.periods if follows_seasons else self.periods[1:]

    @property
    def rows_are_exchangeable(self) -> bool:
        return not self.varying_periods

    @property
    def has_moved(self) -> bool:
        """Whether x has moved as a whole, as prices do with inflation: Wilcoxon's test, on the bins' places."""
        n, before = len(self.plot.y), len(self.reference.y)
        if self.plot.x_type == "group" or not n:
            return False
        return bool(abs(self.place[before:].mean()) > 4 * math.sqrt((1 / n + 1 / before) / 3))

    def shows_dependence(self, least: float, time: Floats | None = None) -> bool:
        """Whether the reference's errors are alike in level or in size, where they are near in time or in order.

        A run of rows of one unit counts as one row, so that only dependence beyond the units' own shows.
        """
        order = slice(len(self.reference.y)) if time is None else time_order(time)
        scaled, units, time = (
            self.scaled_but_for_order[order],
            self.reference.units,
            None if time is None else time[order],
        )
        scores = (score(scaled) for score in (baseline.damped, baseline.sizes))
        if units is not None:
            runs = np.flatnonzero(np.diff(units[order], prepend=-1))
            scores, time = (run_means(score, runs)[0] for score in scores), None if time is None else time[runs]
        return any(serial_evidence(score, time) >= least for score in scores)


def by_rank(plot: Plot) -> Plot:
    """With the eighth of its own table that each x is in for x."""
    ascending = np.sort(plot.x)
    ranks = (ascending.searchsorted(plot.x) + ascending.searchsorted(plot.x, "right")) / 2
    return replace(plot, x=np.floor(8 * ranks / len(ranks)), reference=plot.reference and by_rank(plot.reference))


def compare(plot: Plot, judge: Judge, response: Response) -> Comparison:
    """The reference has no rows at the batch's times. So with time along x, rows are compared at each prediction."""
    assert plot.reference is not None
    if plot.x_type != "time" or share_their_times(plot.x, plot.reference.x):
        return Comparison(plot, judge, response)
    return Comparison(replace(by_prediction(plot), reference=by_prediction(plot.reference)), judge, response, True)


def by_prediction(plot: Plot) -> Plot:
    x = np.zeros(len(plot.y)) if plot.fitted is None else plot.fitted
    return replace(plot, x=x, x_type="number", time=plot.x if plot.time is None else plot.time)
