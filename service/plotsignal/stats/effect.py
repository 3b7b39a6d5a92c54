"""Effect size: √(1 - exp(-2I)), where I is the divergence from the null per point.

Each of several descriptions of the plot, from a line to a fine grid, gives a likelihood-ratio statistic that
exceeds its degrees of freedom by about 2nI. None can overstate I, so the best supported one is taken.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.stats.scaling import node_shares, pixel, position

GRID = 64
NORMAL_SCORES = ndtri(node_shares(2048))


class Effect(NamedTuple):
    #: The statistic less its degrees of freedom.
    excess: float
    df: float
    #: Points, or events where those are rare.
    n: float

    @classmethod
    def of_test(cls, neg_log_p: float, n: float) -> "Effect":
        """About that of a chi-squared test with one degree of freedom and this p-value."""
        return cls(2 * neg_log_p - math.log1p(math.pi * neg_log_p) - 1, 1, n)

    @property
    def size(self) -> float:
        return self.size_at(self.excess)

    @property
    def bound(self) -> float:
        """The upper 95% bound."""
        excess = max(self.excess, 0)
        return self.size_at(excess + 1.645 * math.sqrt(2 * self.df + 4 * excess) + 1.645**2)

    def size_at(self, excess: float) -> float:
        return math.sqrt(-math.expm1(-max(excess, 0) / self.n)) + 0.0

    def plus(self, statistic: float) -> "Effect":
        """With one more degree of freedom, if the data support it."""
        return Effect(self.excess + statistic - 1, self.df + 1, self.n) if support(statistic, 1) > 0 else self


@kernel
def support(statistic: float, df: float) -> float:
    """The excess that is left when chance, over some forty descriptions, has had its due."""
    return statistic - df - 3.2 * math.sqrt(2 * df)


@kernel
def better(best: tuple[float, float], statistic: float, df: float) -> tuple[float, float]:
    return (statistic, df) if support(statistic, df) > support(*best) else best


def dependence(y_ranks: Ints) -> Effect:
    statistic, df = better(of_normal_scores(y_ranks, NORMAL_SCORES), *of_grids(y_ranks))
    return Effect(statistic - df, df, len(y_ranks))


@kernel
def normal_score(rank: int, n: int, table: Floats) -> float:
    first, onward = pixel(position((rank + 0.5) / n), len(table))
    return table[first] * (1 - onward) + table[first + 1] * onward


@kernel
def of_normal_scores(y_ranks: Ints, table: Floats) -> tuple[float, float]:
    """The best of: a line; a mean for each strip of x; a mean and a spread for each strip."""
    n = len(y_ranks)
    moments, products = np.zeros((GRID, 3)), 0.0
    for k in range(n):
        strip, score = k * GRID // n, normal_score(y_ranks[k], n, table)
        moments[strip, 0] += 1
        moments[strip, 1] += score
        moments[strip, 2] += score * score
        products += score * normal_score(k, n, table)
    total = moments[:, 2].sum()
    best = (-(n - 2.5) * math.log(max(1 - (products / total) ** 2, 1e-6)), 1.0)
    strips = GRID
    while strips > 1:
        within, log_spreads = 0.0, 0.0
        for count, first, second in moments[:strips]:
            if count > 1:
                squares = max(second - first * first / count, 1e-6 * count)
                within += squares
                log_spreads += (count - 1) * math.log(squares / (count - 1))
        if n >= 4 * strips:
            means = -(n - 1.5 - strips / 2) * math.log(within / total)
            best = better(best, means, strips - 1.0)
            if n >= 8 * strips:
                spreads = (n - strips) * math.log(within / (n - strips)) - log_spreads
                best = better(better(best, spreads, strips - 1.0), means + spreads, 2 * strips - 2.0)
        strips //= 2
        for strip in range(strips):
            for moment in range(3):
                moments[strip, moment] = moments[2 * strip, moment] + moments[2 * strip + 1, moment]
    return best


@kernel
def entropy_term(count: float) -> float:
    return count * math.log(count) if count > 0 else 0.0


@kernel
def of_grids(y_ranks: Ints) -> tuple[float, float]:
    """The best G statistic over grids of equal shares, with Williams's correction for small counts."""
    n, finest = len(y_ranks), GRID
    while finest > 2 and n < 12 * finest:
        finest //= 2
    # Running sums over the finest grid give the counts of every coarser one.
    below = np.zeros((finest + 1, finest + 1))
    for k in range(n):
        below[y_ranks[k] * finest // n + 1, k * finest // n + 1] += 1
    for row in range(1, finest + 1):
        for column in range(1, finest + 1):
            below[row, column] += below[row - 1, column] + below[row, column - 1] - below[row - 1, column - 1]
    best = (0.0, 1.0)
    for rows in (2, 4, 8, 16, 32, 64):
        for columns in (2, 4, 8, 16, 32, 64):
            if max(rows, columns) > finest or n < 3 * rows * columns:
                continue
            tall, wide, total = finest // rows, finest // columns, entropy_term(n)
            for left in range(0, finest, wide):
                total -= entropy_term(below[finest, left + wide] - below[finest, left])
            for low in range(0, finest, tall):
                strip = below[low + tall] - below[low]
                total -= entropy_term(strip[finest])
                for left in range(0, finest, wide):
                    total += entropy_term(strip[left + wide] - strip[left])
            best = better(best, 2 * total / (1 + (rows + 1) * (columns + 1) / (4 * n)), (rows - 1.0) * (columns - 1))
    return best
