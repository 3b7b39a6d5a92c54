"""Whether the order of the rows says anything: are neighbours alike, and not merely through a sort?"""

import math

import numpy as np
from scipy.special import fdtrc

from plotsignal.arrays import Floats, kernel
from plotsignal.plot import Plot

#: A column is sorted if at most this share of its steps go the other way, as they do when each segment is sorted apart.
STRAY_STEPS = 0.1
#: Blocks grow by this factor, until no more than `FEWEST_BLOCKS` are left.
GROWTH, FEWEST_BLOCKS = 3, 6


def is_sorted(plot: Plot) -> bool:
    """Whether the rows are sorted by the response, the prediction, the residual or its size."""
    columns = [plot.y, np.abs(plot.y)]
    if plot.fitted is not None:
        columns += [plot.fitted, plot.y / 2 + plot.fitted / 2]
    return any(map(runs_one_way, columns))


@kernel
def runs_one_way(values: Floats) -> bool:
    """Ties do not count, nor do steps as small as the rounding of a sum of two saved columns."""
    least = 1e-6 * (values.max() / 2 - values.min() / 2) if len(values) else 0.0
    rises = falls = 0
    for k in range(1, len(values)):
        rises += values[k] - values[k - 1] > least
        falls += values[k - 1] - values[k] > least
    return rises + falls > 0 and min(rises, falls) <= STRAY_STEPS * (rises + falls)


def serial_evidence(scores: Floats, times: Floats | None = None) -> float:
    """-log p that rows near each other are alike. The scores should have no long tails.

    It is an analysis of variance between blocks of consecutive rows, at block lengths from 2 to a sixth of the rows,
    with Bonferroni's adjustment. Long blocks show a slow drift that leaves little correlation between neighbours.
    With `times`, which ascend, the rows of one time stay in one block, so their order does not count.
    """
    n = len(scores)
    counts, explained = block_variances(scores, np.zeros(0) if times is None else times)
    if not len(counts):
        return 0.0
    ratios = explained / (counts - 1) / (np.maximum(1 - explained, 1e-12) / (n - counts))
    return max(-math.log(max(fdtrc(counts - 1, n - counts, ratios).min() * len(counts), 1e-300)), 0.0)


@kernel
def block_variances(scores: Floats, times: Floats) -> tuple[Floats, Floats]:
    """For each block length, the number of blocks and the share of the variance that lies between them."""
    n, mean = len(scores), scores.mean()
    running, total = np.zeros(n + 1), 1e-300
    for k in range(n):
        running[k + 1] = running[k] + scores[k] - mean
        total += (scores[k] - mean) ** 2
    counts: list[float] = []
    explained, count = [], FEWEST_BLOCKS
    while 2 * count <= n:
        between, start, blocks = 0.0, 0, 0
        for block in range(1, count + 1):
            end = max(block * n // count, start)
            while 0 < end < len(times) and times[end] == times[end - 1]:
                end += 1
            if end > start:
                between += (running[end] - running[start]) ** 2 / (end - start)
                start, blocks = end, blocks + 1
        if blocks > 1 and (len(counts) == 0 or blocks > counts[-1]):
            counts.append(float(blocks))
            explained.append(between / total)
        count *= GROWTH
    return np.array(counts), np.array(explained)
