"""Gives each row of a log a standardised residual and a period, which is all that the search of slices needs."""

from dataclasses import replace

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.monitoring import baseline
from plotsignal.monitoring.comparison import Comparison
from plotsignal.nulls.base import Null
from plotsignal.nulls.change import Unchanged
from plotsignal.plot import Plot
from plotsignal.search.log import Log
from plotsignal.search.scoring import LEFT_OUT, Scorer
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


def scorers(log: Log, null: Null) -> tuple[Scorer, Scorer]:
    """With each residual in standard deviations of those at the same prediction, and of all.

    `null` is that of the whole log's plot.
    """
    plot, scores, periods = null.plot, np.zeros((2, log.rows)), np.full(log.rows, LEFT_OUT, np.uint8)
    ours = rows_of(plot)
    periods[ours] = 0
    if plot.reference is None or not isinstance(null, Unchanged):
        scores[:, ours] = own_scores(plot, null)
        judges_size, count, is_serial = null.judge == "distribution", 1, plot.time is not None or not is_sorted(plot)
    else:
        compared, theirs = null.compared, rows_of(plot.reference) + log.batch_rows
        scores[:, np.concatenate([theirs, ours])] = compared_scores(compared)
        judges_size = null.response != "binary" and log.options.judge in ("auto", "distribution")
        periods[theirs], count, is_serial = 1, 2, not compared.rows_are_exchangeable
        if is_serial:
            first = max(compared.periods[0].count - MAX_PERIODS, 0)
            of_rows, count = compared.periods[0].of_rows - first, compared.periods[0].count - first + 1
            periods[theirs] = np.where(of_rows >= 0, of_rows + 1, LEFT_OUT)
            is_serial = compared.periods[0].by != "unit"
        if "y_pred" in log.columns:
            actual, predicted = (
                np.concatenate([log.columns[role].values, log.before[role].values]) for role in ("y_true", "y_pred")
            )
            rows = np.flatnonzero(np.isfinite(actual) & ~np.isfinite(predicted))
            # In the reference, such a row is of the period of the next row that has a prediction.
            nearest = theirs[np.minimum(theirs.searchsorted(rows), len(theirs) - 1)]
            scores[:, rows], periods[rows] = UNPREDICTED, np.where(rows < log.batch_rows, 0, periods[nearest])

    order = units = None
    if is_serial:
        order = ours if plot.time is None else ours[np.argsort(plot.time, kind="stable")]
    if plot.units is not None:
        units = np.arange(log.batch_rows) + len(plot.units)
        units[ours] = plot.units
    local, overall = np.clip(scores, -LARGEST, LARGEST).astype(np.float32)
    least_variance = 1.0 if plot.reference is None and null.judge == "mean" else 1e-6
    scorer = Scorer(local, periods, count, log.batch_rows, judges_size, order, units, least_variance)
    return scorer, replace(scorer, z=overall)


def rows_of(plot: Plot) -> Ints:
    return np.arange(len(plot.y)) if plot.rows is None else plot.rows


def compared_scores(compared: Comparison) -> tuple[Floats, Floats]:
    """Less the reference's level at the same prediction."""
    if compared.judge == "quantile" or compared.response == "binary":
        return compared.level, compared.level
    before = compared.split(compared.errors).reference
    overall = baseline.scaled_errors(
        compared.errors, compared.bands, np.full(len(before), -1), baseline.fence_of(before), False
    )
    return compared.damped, baseline.damped(overall)


def own_scores(plot: Plot, null: Null) -> tuple[Floats, Floats]:
    """The level stays at zero: if it were estimated, it would follow a slice that fills a band of predictions."""
    if null.judge == "quantile":
        signs = null.options.tau - (plot.y < 0).astype(np.float64)
        return signs, signs
    if null.response == "binary" and null.judge == "mean":
        variances = np.maximum(plot.x * (1 - plot.x), 1e-6)
        return (pearson := plot.y / np.sqrt(np.maximum(variances, variances.mean() / 4))), pearson
    errors, bands = rescaled(plot.y), baseline.bins_of(plot.x, baseline.bin_edges(np.sort(plot.x)))
    sizes = np.maximum(np.bincount(bands), 1)
    if null.judge == "mean":
        # Only a linear function of the error keeps its mean. A band that has met no rare event yet is not steady, so
        # the longer the tails, the more it leans on the other bands.
        squares = errors**2 / max(np.mean(errors**2), 1e-300)
        sums, lean = np.bincount(bands, squares), 3 * np.mean(squares**2)
        scores = np.copysign(np.sqrt(squares), errors)
        return scores / np.sqrt(np.maximum(sums / sizes, (sums + lean) / (sizes + lean)))[bands], scores
    # No wild value moves the mean of the roots much.
    roots = np.sqrt(np.abs(errors))
    overall = roots.mean() + 1e-100
    local = (np.bincount(bands, roots) + 3 * overall) / (sizes + 3)
    return baseline.damped(errors * (MEAN_ROOT / local[bands]) ** 2), baseline.damped(
        errors * (MEAN_ROOT / overall) ** 2
    )
