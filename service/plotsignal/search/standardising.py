"""Gives each row of a log a standardised residual and a period, which is all that the search of slices needs."""

from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.monitoring import baseline
from plotsignal.monitoring.comparison import Comparison, compare
from plotsignal.monitoring.periods import Periods
from plotsignal.plot import Judge, Plot, Response
from plotsignal.search.log import Log
from plotsignal.search.scoring import LEFT_OUT, Scorer
from plotsignal.stats.dependent_rows import sequence_of
from plotsignal.stats.order import is_sorted
from plotsignal.stats.scaling import rescaled

#: A row that has its label and no prediction counts as an error of this many standard deviations.
UNPREDICTED = 6.0
#: Of more periods than this only the last are used, since each is searched as the batch is.
MAX_PERIODS = 24
#: Beyond this many standard deviations all errors are alike, so that their squares stay within single precision.
LARGEST = 1e4
#: The mean of √|z|, for a standard normal z.
MEAN_ROOT = 0.822


def scorers(log: Log) -> tuple[Scorer, Scorer]:
    """With each residual in standard deviations of those at the same prediction, and of all."""
    plot, judge, response, _ = log.judged
    scores, periods, ours = np.zeros((2, log.rows)), np.full(log.rows, LEFT_OUT, np.uint8), plot.table_rows
    periods[ours], drifts = 0, False
    if plot.reference is None:
        scores[:, ours] = own_scores(plot, judge, response, log.options.tau)
        judges_size, count, is_serial = judge == "distribution", 1, plot.time is not None or not is_sorted(plot)
    else:
        compared, theirs = compare(plot, judge, response), plot.reference.table_rows + log.batch_rows
        scores[:, np.concatenate([theirs, ours])] = compared_scores(compared)
        judges_size, is_serial = judge == "distribution" and response != "binary", not compared.rows_are_exchangeable
        periods[theirs], count = numbered(compared.periods[0]) if compared.periods else (1, 2)
        drifts = is_serial
        is_serial = is_serial and compared.periods[0].by != "unit"
        # In the reference, a row without a prediction is of the period of the next row that has one.
        rows = log.unpredicted()
        nearest = theirs[np.minimum(theirs.searchsorted(rows), len(theirs) - 1)]
        scores[:, rows], periods[rows] = UNPREDICTED, np.where(rows < log.batch_rows, 0, periods[nearest])

    order, units = ours[sequence_of(plot)] if is_serial else None, None
    if plot.units is not None:
        units = np.arange(log.batch_rows) + len(plot.units)
        units[ours] = plot.units
    local, overall = np.clip(scores, -LARGEST, LARGEST).astype(np.float32)
    least_variance = 1.0 if plot.reference is None and judge == "mean" else 1e-6
    scorer = Scorer(local, periods, count, log.batch_rows, judges_size, order, units, least_variance, drifts)
    return scorer, replace(scorer, z=overall)


def numbered(periods: Periods) -> tuple[Ints, int]:
    """The period of each of the reference's points, from 1, and the number of periods with the batch."""
    first = max(periods.count - MAX_PERIODS, 0)
    return np.where(periods.of_rows >= first, periods.of_rows - first + 1, LEFT_OUT), periods.count - first + 1


def compared_scores(compared: Comparison) -> tuple[Floats, Floats]:
    """Less the reference's level at the same prediction."""
    if compared.judge == "quantile" or compared.response == "binary":
        return compared.level, compared.level
    before = compared.split(compared.errors).reference
    overall = baseline.scaled_errors(
        compared.errors, compared.bands, np.full(len(before), -1), baseline.fence_of(before), False
    )
    return compared.damped, baseline.damped(overall)


def own_scores(plot: Plot, judge: Judge, response: Response, tau: float) -> tuple[Floats, Floats]:
    """The level stays at zero: if it were estimated, it would follow a slice that fills a band of predictions."""
    if judge == "quantile":
        signs = tau - (plot.y < 0).astype(np.float64)
        return signs, signs
    if response == "binary" and judge == "mean":
        variances = np.maximum(plot.x * (1 - plot.x), 1e-6)
        return (pearson := plot.y / np.sqrt(np.maximum(variances, variances.mean() / 4))), pearson
    errors, bands = rescaled(plot.y), baseline.bins_of(plot.x, baseline.bin_edges(np.sort(plot.x)))
    sizes = np.maximum(np.bincount(bands), 1)
    if judge == "mean":
        # Only a linear function of the error keeps its mean. A band that has met no rare event yet is not steady, so
        # the longer the tails, the more it leans on the other bands.
        squares = errors**2 / max(float(np.mean(errors**2)), 1e-300)
        sums, lean = np.bincount(bands, squares), 3 * np.mean(squares**2)
        scores = np.copysign(np.sqrt(squares), errors)
        return scores / np.sqrt(np.maximum(sums / sizes, (sums + lean) / (sizes + lean)))[bands], scores
    # No wild value moves the mean of the roots much.
    roots = np.sqrt(np.abs(errors))
    overall = roots.mean() + 1e-100
    local = (np.bincount(bands, roots) + 3 * overall) / (sizes + 3)
    scales = (local[bands] / MEAN_ROOT) ** 2, (overall / MEAN_ROOT) ** 2
    return baseline.damped(errors / scales[0]), baseline.damped(errors / scales[1])
