"""The terms of a change, where the rows of the two tables are exchangeable at each x."""

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.monitoring.comparison import Comparison
from plotsignal.monitoring.pooling import Pooled, pool
from plotsignal.stats.groups import arranged
from plotsignal.stats.profiles import RANK_SCORES, Terms, events
from plotsignal.stats.scaling import rescaled

#: Pooled points are ranked within blocks of whole strata, wide enough to resolve the tails.
BLOCK = 256


def pool_within_range(compared: Comparison, arrange_groups: bool = True) -> Pooled:
    """Rows beyond the reference's range have no neighbours there, and are left to the tests for outages."""
    x, errors, are_groups = compared.x, compared.errors, compared.plot.x_type == "group"
    if compared.is_beyond.any():
        kept = compared.bin_sizes[compared.bins] > 0
        x, errors = x[kept], errors[kept]
    if are_groups and arrange_groups:
        x = arranged(x, errors, np.argsort(errors))
    return pool(x, errors, len(compared.reference.y), are_groups)


def change_terms(compared: Comparison, pooled: Pooled) -> Terms:
    """The covariance of the scores with being in the batch, and its variance under shuffles within strata.

    The scores do not look at which table a point is from, so under the null a stratum's points stay exchangeable.
    """
    y, strata, sizes = pooled.y, pooled.strata, np.bincount(pooled.strata)
    middles = (np.cumsum(sizes) - sizes // 2 - 1) * max(len(y) // BLOCK, 1) // len(y)
    blocks = np.cumsum(np.diff(middles, prepend=middles[0]) > 0)[strata]
    if compared.judge == "distribution":
        scores = scores_in_blocks(pooled.ranks.y_ranks, blocks, RANK_SCORES)
    elif compared.judge == "quantile":
        scores = np.sign(y)[None]
    else:
        centred = (y := rescaled(y)) - means_by(strata, y)
        squares = centred**2
        scores = (centred / np.sqrt(means_by(blocks, squares) + 0.1 * squares.mean() + 1e-300))[None]
    values, variances, n = covariances(scores, pooled.in_batch, sizes)
    is_binary, fitted = compared.response == "binary", compared.plot.fitted
    if is_binary and fitted is not None:
        n *= events(np.clip(fitted, 0, 1)) / len(fitted)
    # An unchanged mean leaves the spread free to change, unless the response is 0/1.
    return Terms(values, variances, compared.judge != "mean" or is_binary, max(n, 1.0))


def means_by(labels: Ints, values: Floats) -> Floats:
    """Each value replaced by the mean of those with the same label."""
    return (np.bincount(labels, values) / np.bincount(labels))[labels]


@kernel
def scores_in_blocks(y_ranks: Ints, blocks: Ints, table: Floats) -> Floats:
    """The column of `table` for the quantile of each point's y within its block."""
    ascending, sizes = np.empty(len(blocks), np.int64), np.zeros(blocks[-1] + 1)
    for k in range(len(blocks)):
        ascending[y_ranks[k]] = k
        sizes[blocks[k]] += 1
    columns, seen = np.empty(len(blocks), np.int64), np.zeros(len(sizes))
    for point in ascending:
        block = blocks[point]
        columns[point] = int((seen[block] + 0.5) / sizes[block] * table.shape[1])
        seen[block] += 1
    scores = np.empty((len(table), len(blocks)))
    for channel in range(len(table)):
        for k in range(len(blocks)):
            scores[channel, k] = table[channel, columns[k]]
    return scores


@kernel
def covariances(scores: Floats, in_batch: Bools, sizes: Ints) -> tuple[Floats, Floats, float]:
    """Each point's term and its variance, and the effective number of rows. The strata follow each other."""
    values, variances, n, start = np.empty_like(scores), np.empty_like(scores), 0.0, 0
    for size in sizes:
        end = start + size
        share = in_batch[start:end].sum() / size
        mixing = share * (1 - share) * size / max(size - 1, 1)
        for channel in range(len(scores)):
            mean = scores[channel, start:end].sum() / size
            for k in range(start, end):
                values[channel, k] = (in_batch[k] - share) * (scores[channel, k] - mean)
                variances[channel, k] = mixing * (scores[channel, k] - mean) ** 2
        n, start = n + mixing * size, end
    return values, variances, n
