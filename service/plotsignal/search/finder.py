"""Finds the few slices of one or two inputs that explain where the errors differ.

Every slice of every pair of inputs is scored on coarse bins. The best are sharpened on fine bins, and the winner is
tested at a level that allows for all that could have been chosen. Its rows are then set aside and the search repeats,
so that a second slice never retells the first.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools
from plotsignal.search.bins import Binned
from plotsignal.search.scoring import Scorer, Tested, among_periods

MAX_SLICES = 5
#: Of more inputs than this, only those with the best slices of their own are paired, so cost grows in step with width.
MAX_PAIRED = 24
#: How many of the best coarse slices are sharpened, and how many times each swaps one condition for a better.
STARTS, SWAPS = 4, 3

#: An input's position, and the index of a range of its fine bins.
Part = tuple[int, int]


class Candidate(NamedTuple):
    score: float
    parts: tuple[Part, ...]


class Found(NamedTuple):
    #: For each of its one or two inputs, the position and the rows that meet its condition.
    conditions: tuple[tuple[int, Bools], ...]
    test: Tested

    @property
    def rows(self) -> Bools:
        return reduce(np.logical_and, (rows for _, rows in self.conditions))


def find_slices(inputs: Sequence[Binned], scorer: Scorer, unscaled: Scorer, alpha: float) -> Iterator[Found]:
    """The slices that reach `alpha`, strongest first, or else the best that does not.

    `unscaled` has the same rows, with residuals that are all on one scale. A fault that adds a constant stands out more
    evenly there, so both are asked which slice fits best.
    """
    singles = [(position,) for position in range(len(inputs))]
    candidates, usual = scan(inputs, singles, scorer)
    paired = sorted(np.argsort(-usual.max(axis=1), kind="stable")[:MAX_PAIRED].tolist())
    more, usual_of_pairs = scan(inputs, list(combinations(paired, 2)), scorer)
    candidates, usual = candidates + more, np.vstack([usual, *usual_of_pairs]).max(axis=0)[1:]

    ceiling = math.inf
    for count in range(MAX_SLICES):
        candidates = sorted((found for found in candidates if found.score > -math.inf), reverse=True)
        if not candidates:
            return
        ceiling = min(ceiling, among_periods(candidates[0].score, usual))
        parts, test = candidates[0].parts, tested(inputs, candidates[0].parts, scorer)
        # Only a slice that has a chance is worth sharpening.
        if candidates[0].score > -1:
            fitting = max(sharpened(inputs, candidates[:STARTS], each) for each in (scorer, unscaled)).parts
            if (retest := tested(inputs, fitting, scorer)).adjusted >= min(test.adjusted, -math.log(alpha)):
                parts, test = fitting, retest
        ceiling = min(ceiling, test.adjusted)
        found = Found(tuple((i, inputs[i].fine.rows_in(index)) for i, index in parts), test._replace(adjusted=ceiling))
        if ceiling < -math.log(alpha):
            yield from [found] * (count == 0)
            return
        exact = with_exact_bounds(inputs, parts, found, scorer)
        yield exact
        scorer, unscaled = (each.without(found.rows | exact.rows) for each in (scorer, unscaled))
        # Taking a fault out seldom brings up a slice that had no chance before.
        hopeful = [tuple(i for i, _ in candidate.parts) for candidate in candidates if candidate.score > 0]
        candidates = scan(inputs, hopeful, scorer, each_period=False)[0]


def choice_cost(columns: int, inputs: int) -> float:
    """Half of the false alarms go to single inputs and half to pairs, evenly."""
    return math.log(2 * math.comb(inputs, columns))


def scan(
    inputs: Sequence[Binned], choices: Sequence[tuple[int, ...]], scorer: Scorer, each_period: bool = True
) -> tuple[list[Candidate], np.ndarray]:
    """The batch's best slice of each choice of inputs, and a row for each of the best scores of all periods."""
    candidates, scores = [], []
    for choice in choices:
        grids = [inputs[i].fine if len(choice) == 1 else inputs[i].coarse for i in choice]
        best = scorer.best(*grids, cost=choice_cost(len(choice), len(inputs)), each_period=each_period)
        indices = [k if len(choice) == 1 else int(inputs[i].finer[k]) for i, k in zip(choice, best.ranges, strict=True)]
        candidates.append(Candidate(best.scores[0], tuple(zip(choice, indices, strict=True))))
        scores.append(best.scores)
    return candidates, np.array(scores)


def tested(inputs: Sequence[Binned], parts: tuple[Part, ...], scorer: Scorer) -> Tested:
    rows = reduce(np.logical_and, (inputs[i].fine.rows_in(index) for i, index in parts))
    return scorer.test(rows, choice_cost(len(parts), len(inputs)) + sum(inputs[i].fine.costs[k] for i, k in parts))


def sharpened(inputs: Sequence[Binned], starts: Sequence[Candidate], scorer: Scorer) -> Candidate:
    """Coordinate ascent: one condition is kept, and the other becomes the best fine range of any other input."""
    named = sorted({i for start in starts for i, _ in start.parts})

    def best_of(i: int, cost: float, kept: tuple[Part, ...] = (), among: np.ndarray | None = None) -> Candidate:
        best = scorer.best(inputs[i].fine, cost=cost, among=among, cautious=False)
        return Candidate(best.scores[0], (*kept, (i, best.ranges[0])))

    @cache
    def joined(kept: Part) -> Candidate:
        grid = inputs[kept[0]].fine
        among, cost = np.flatnonzero(grid.rows_in(kept[1])), choice_cost(2, len(inputs)) + grid.costs[kept[1]]
        return max(best_of(i, cost, (kept,), among) for i in range(len(inputs)) if i != kept[0])

    reached = [best_of(i, choice_cost(1, len(inputs))) for i in named]
    for part in (part for start in starts for part in start.parts if len(inputs) > 1):
        for _ in range(SWAPS):
            reached.append(joined(part))
            part = reached[-1].parts[1]
    score, parts = max(reached)
    return Candidate(score, tuple(sorted(parts)))


def with_exact_bounds(inputs: Sequence[Binned], parts: tuple[Part, ...], found: Found, scorer: Scorer) -> Found:
    """Moves each end of an interval to the change point within the two bins beside it.

    Otherwise the edge of a strong fault would be left over, and be found as a slice of its own.
    """
    batch, values = slice(scorer.batch_rows), scorer.values(found.test.moment)
    kept, inside = scorer.periods[batch] == 0, found.rows[batch]
    ours, others = values[inside & kept].mean(), values[~inside & kept].mean()
    # The log-likelihood ratio of each row, as one of the slice and as one of the rest.
    gains = (values - (ours + others) / 2) * (ours - others) / scorer.variances[found.test.moment] * kept
    conditions = dict(found.conditions)
    for i, index in parts:
        column, grid = inputs[i].column, inputs[i].fine
        first, end = grid.ranges[index]
        if column.type == "group" or end == grid.size:
            continue
        eligible = np.logical_and.reduce([kept, *(rows[batch] for other, rows in conditions.items() if other != i)])
        for sign, inner, outer in ((-1, first, first - 1), (1, end - 1, end)):
            beside = (grid.codes == inner) | ((grid.codes == outer) & (outer < grid.size - 1))
            near = np.flatnonzero(beside[batch] & eligible)
            places, owners = np.unique(sign * column.values[near], return_inverse=True)
            if not len(near):
                continue
            gained = np.cumsum(np.bincount(owners, gains[near]))
            # A move must be worth the many places that it could choose from.
            if gained.max() - gains[near][conditions[i][near]].sum() > math.log(len(places)):
                conditions[i] = np.where(beside, sign * column.values <= places[gained.argmax()], conditions[i])
    exact = found._replace(conditions=tuple(conditions.items()))
    return exact if 2 * exact.rows[batch].sum() > inside.sum() else found
