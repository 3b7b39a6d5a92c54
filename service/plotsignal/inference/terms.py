"""The terms of a profile, for each null that has one."""

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.inference.case import Case
from plotsignal.networks.raster import rescaled
from plotsignal.stats.pooling import Pooled
from plotsignal.stats.profiles import RANK_SCORES, Terms
from plotsignal.stats.ranks import Ranks

#: Pooled points are ranked within blocks of whole strata, wide enough to resolve the tails.
BLOCK = 256


def events(chances: Floats) -> float:
    """All the points where events are common, and their expected number where they are rare."""
    rarer = np.minimum(chances, 1 - chances).mean()
    return max(float(len(chances) * rarer / (1 - rarer)), 1.0)


def mean_terms(case: Case, rows: Ints) -> Terms:
    residuals, fitted = case.plot.y[rows], case.plot.fitted
    if case.response == "continuous" or fitted is None:
        return Terms(rescaled(residuals)[None], np.zeros((1, len(rows))), exact=False, n=len(rows))
    fitted = fitted[rows]
    if case.response == "binary" and fitted.min() >= 0 and fitted.max() <= 1:
        return Terms(residuals[None], (fitted * (1 - fitted))[None], exact=True, n=events(fitted))
    # A whole number cannot vary less than this about its mean, even where a sample shows nothing but zeros.
    chances = np.clip(fitted, 0, 1)
    counted = fitted.mean() < 0.5 and (fitted + residuals).min() > -0.25
    return Terms(residuals[None], (chances * (1 - chances))[None], False, events(chances) if counted else len(rows))


def quantile_terms(case: Case, rows: Ints) -> Terms:
    """A residual of exactly zero may count as above or below, whichever suits the null."""
    signs, chances = np.sign(case.plot.y[rows]), np.full(len(rows), case.tau)
    variances = (chances * (1 - chances))[None]
    return Terms((case.tau - (1 - signs) / 2)[None], variances, True, events(chances), slack=(signs == 0) / 2)


def rank_terms(ranks: Ranks) -> Terms:
    """For independence: the scores of y, which sum to zero."""
    n = len(ranks.rows)
    scores = RANK_SCORES[:, (2 * ranks.y_ranks + 1) * RANK_SCORES.shape[1] // (2 * n)]
    scores = np.ascontiguousarray(scores - scores.mean(axis=1, keepdims=True))
    return Terms(scores, np.ones_like(scores), exact=True, n=n)


def pooled_scores(case: Case, pooled: Pooled) -> Floats:
    """What is compared between batch and reference, less its mean in the stratum.

    Nothing here looks at which table a point is from, so under the null the points of a stratum stay exchangeable.
    """
    y, strata, y_ranks = pooled.y, pooled.strata, pooled.ranks.y_ranks
    sizes = np.bincount(strata)
    blocks = np.unique((np.cumsum(sizes) - sizes // 2 - 1) * max(len(y) // BLOCK, 1) // len(y), return_inverse=True)[1]
    blocks = blocks[strata]
    if case.judge == "distribution":
        scores = RANK_SCORES[:, (shares_in_blocks(y_ranks, blocks) * RANK_SCORES.shape[1]).astype(np.int64)]
    else:
        scores = (np.sign(y) if case.judge == "quantile" else rescaled(y))[None]
    scores = scores - means_by(strata, scores)
    if case.judge == "mean":
        squares = scores**2
        scores = scores / np.sqrt(means_by(blocks, squares) + 0.1 * squares.mean() + 1e-300)
        scores -= means_by(strata, scores)
    return np.ascontiguousarray(scores)


def change_terms(case: Case, scores: Floats, pooled: Pooled) -> Terms:
    """The covariance of the scores with being in the batch, and its variance under shuffles within strata."""
    strata, in_batch = pooled.strata, pooled.in_batch
    sizes = np.bincount(strata)[strata]
    share = means_by(strata, in_batch[None].astype(np.float64))[0]
    mixing = share * (1 - share) * sizes / np.maximum(sizes - 1, 1)
    n = float(mixing.sum())
    if case.response == "binary" and case.plot.fitted is not None:
        n *= events(np.clip(case.plot.fitted, 0, 1)) / len(case.plot.fitted)
    # An unchanged mean leaves the spread free to change, unless the response is 0/1.
    exact = case.judge != "mean" or case.response == "binary"
    return Terms((in_batch - share) * scores, mixing * scores**2, exact, max(n, 1.0))


def means_by(labels: Ints, rows: Floats) -> Floats:
    """Each value replaced by the mean, in its row, of those with the same label."""
    sizes = np.bincount(labels)
    return np.stack([(np.bincount(labels, row) / sizes)[labels] for row in rows])


@kernel
def shares_in_blocks(y_ranks: Ints, blocks: Ints) -> Floats:
    """The quantile of each point's y within its block."""
    ascending, sizes = np.empty(len(blocks), np.int64), np.zeros(blocks[-1] + 1)
    for k in range(len(blocks)):
        ascending[y_ranks[k]] = k
        sizes[blocks[k]] += 1
    shares, seen = np.empty(len(blocks)), np.zeros(len(sizes))
    for point in ascending:
        block = blocks[point]
        shares[point] = (seen[block] + 0.5) / sizes[block]
        seen[block] += 1
    return shares
