"""From the best coarse slices to the one that fits a fault best. Nothing here decides whether there is a fault."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.search.bins import Binned
from plotsignal.search.scan import MIN_ROWS
from plotsignal.search.scoring import Scorer

#: How many times the search from each start swaps one condition for a better.
SWAPS = 3
#: The search starts from so many of the best coarse slices, and keeps to the inputs of so many.
STARTS, DRAWN_ON = 4, 8
#: The slices of other inputs that come within this share of the best score are its rivals, up to so many.
CLOSE, RIVALS = 0.75, 3
#: A second condition is named only if it leaves out this share of the rows.
LEAST_CUT = 0.15

#: An input's position, and the index of a range of its fine bins.
Part = tuple[int, int]


class Candidate(NamedTuple):
    score: float
    parts: tuple[Part, ...]
    #: LEVEL or SIZE, whichever has the score.
    moment: int


@dataclass(frozen=True, eq=False)
class Slice:
    #: From the position of each of its inputs to the rows that meet that input's condition.
    conditions: dict[int, Bools]
    #: -log of its share of the false alarms.
    cost: float

    @cached_property
    def rows(self) -> Bools:
        return reduce(np.logical_and, self.conditions.values())


def choice_cost(columns: int, inputs: int) -> float:
    """Half of the false alarms go to single inputs and half to pairs, evenly. No pair costs less than one input."""
    return math.log(2 * max(math.comb(inputs, columns), inputs))


def slice_of(inputs: Sequence[Binned], parts: Sequence[Part]) -> Slice:
    cost = choice_cost(len(parts), len(inputs)) + sum(inputs[i].fine.costs[index] for i, index in parts)
    return Slice({i: inputs[i].fine.rows_in(index) for i, index in sorted(parts)}, cost)


def best_fitting(
    inputs: Sequence[Binned], starts: Sequence[Candidate], scorers: Sequence[Scorer]
) -> tuple[Slice, Slice]:
    """The slice on fine bins, and with exact bounds.

    A fault that scales with the errors is even on the first scorer's scale, and one that adds a constant on the
    second's. Each puts its slices forward.
    """
    rivals: dict[tuple[Part, ...], tuple[Slice, Slice]] = {}
    moments = []
    for scorer in scorers:
        for _, found, moment in ascents(inputs, starts, scorer):
            parts = needed(inputs, found, scorer.batch_rows)
            if parts not in rivals:
                fine = slice_of(inputs, parts)
                rivals[parts] = fine, with_exact_bounds(inputs, parts, fine, scorer, moment)
                moments.append(moment)
    best, *others = rivals.values() or [(slice_of(inputs, starts[0].parts),) * 2]
    for other in others:
        if advantage(other[1], best[1], scorers, moments[0]) > 0:
            best = other
    return best


def needed(inputs: Sequence[Binned], parts: tuple[Part, ...], batch_rows: int) -> tuple[Part, ...]:
    """A strong fault is seldom even, and a second condition could gain by shaving off a few of its mildest rows."""
    rows = [inputs[i].fine.rows_in(index)[:batch_rows] for i, index in parts]
    size, part = min(zip(map(np.count_nonzero, rows), parts, strict=True))
    return (part,) if np.count_nonzero(rows[0] & rows[-1]) > (1 - LEAST_CUT) * size else parts


def ascents(inputs: Sequence[Binned], starts: Sequence[Candidate], scorer: Scorer) -> list[Candidate]:
    """Coordinate ascent: one condition is kept, and the other becomes the best fine range of any other input.

    It gives the best slice that it met, and then its rivals.
    """

    def best_of(i: int, cost: float, kept: tuple[Part, ...] = (), among: Ints | None = None) -> Candidate:
        best = scorer.best(inputs[i].fine, cost=cost, among=among, cautious=False)
        return Candidate(best.scores[0], (*kept, (i, best.ranges[0])), best.moment)

    @cache
    def joined(kept: Part) -> Candidate:
        grid = inputs[kept[0]].fine
        among, cost = np.flatnonzero(grid.rows_in(kept[1])), choice_cost(2, len(inputs)) + grid.costs[kept[1]]
        met.extend(found := [best_of(i, cost, (kept,), among) for i in named if i != kept[0]])
        return max(found)

    named = sorted({i for start in starts[:DRAWN_ON] for i, _ in start.parts})
    firsts = [part for start in starts[:STARTS] for part in start.parts]
    met = [best_of(i, choice_cost(1, len(inputs))) for i in {i for i, _ in firsts}]
    for part in firsts if len(named) > 1 else ():
        for _ in range(SWAPS):
            part = joined(part).parts[1]
    by_inputs: dict[frozenset[int], Candidate] = {}
    for each in sorted(met, reverse=True):
        by_inputs.setdefault(frozenset(i for i, _ in each.parts), each._replace(parts=tuple(sorted(each.parts))))
    best = list(by_inputs.values())[:RIVALS]
    return [each for each in best if each.score > -math.inf and each.score >= min(CLOSE * best[0].score, best[0].score)]


def advantage(challenger: Slice, holder: Slice, scorers: Sequence[Scorer], moment: int) -> float:
    """The log odds for one slice over another, from the rows that only one of them has.

    Those rows are for their slice as far as they are like the rows that both have, and unlike those that neither has.
    """
    ours, theirs = challenger.rows, holder.rows
    cells = ours + np.uint8(2) * theirs
    ratios = []
    for scorer in scorers:
        sizes, (neither, *only, both) = scorer.changes(cells, 4, moment)
        if sizes[3] < MIN_ROWS:
            return -math.inf
        ratios.append(
            sizes[1:3] * (np.array(only) - (both + neither) / 2) * (both - neither) / scorer.variances[moment]
        )
    for_ours, for_theirs = np.max(ratios, axis=0)
    return float(for_ours - for_theirs - challenger.cost + holder.cost)


def with_exact_bounds(
    inputs: Sequence[Binned], parts: Sequence[Part], fine: Slice, scorer: Scorer, moment: int
) -> Slice:
    """Moves each end of an interval to the change point within the two bins beside it.

    Otherwise the edge of a strong fault would be left over, and be found as a slice of its own.
    """
    batch, values = slice(scorer.batch_rows), scorer.values(moment)
    kept, inside = scorer.is_used[batch], fine.rows[batch]
    ours, others = values[inside & kept].mean(), values[~inside & kept].mean()
    conditions = dict(fine.conditions)
    for i, sign, beside in edges(inputs, parts):
        column, rows = inputs[i].column.values, conditions[i].copy()
        near = beside[beside < scorer.batch_rows]
        near = near[np.logical_and.reduce([kept[near], *(conditions[k][near] for k in conditions if k != i)])]
        # The log-likelihood ratio of each row, as one of the slice and as one of the rest.
        gains: Floats = (values[near] - (ours + others) / 2) * (ours - others) / scorer.variances[moment]
        places, owners = np.unique(sign * column[near], return_inverse=True)
        gained = np.cumsum(np.bincount(owners, gains))
        # A move must be worth the many places that it could choose from.
        if len(near) and gained.max() - gains[rows[near]].sum() > math.log(len(places)):
            rows[beside] = sign * column[beside] <= places[gained.argmax()]
            conditions[i] = rows
    exact = replace(fine, conditions=conditions)
    return exact if np.count_nonzero(exact.rows[batch] & kept) >= MIN_ROWS else fine


def edges(inputs: Sequence[Binned], parts: Sequence[Part]) -> Iterator[tuple[int, int, Ints]]:
    """For each end of an interval: the input, -1 or 1 for the low or high end, and the rows of the bins beside it."""
    for i, index in parts:
        grid = inputs[i].fine
        first, end = grid.ranges[index]
        if inputs[i].column.type == "group" or end == grid.size:
            continue
        for sign, bound in ((-1, int(first)), (1, int(end))):
            if 0 < bound < grid.size - 1:
                yield i, sign, np.flatnonzero((grid.codes == bound - 1) | (grid.codes == bound))
