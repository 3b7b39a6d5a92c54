"""Finds the few slices of one or two inputs that explain where the errors differ.

Every slice of every pair of inputs is scored on coarse bins. The best are sharpened on fine bins, and the winner is
tested at a level that allows for all that could have been chosen. Its rows are then set aside and the search repeats,
so that a second slice never retells the first.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.search.bins import Binned
from plotsignal.search.scoring import Scorer, Tested, among_periods
from plotsignal.search.sharpening import Candidate, Slice, best_fitting, choice_cost, slice_of

MAX_SLICES = 5
#: Of more inputs than this, only those with the best slices of their own are paired, so cost grows in step with width.
MAX_PAIRED = 24
#: The score from which a slice has a chance of reaching the usual alpha.
HOPEFUL = -1.0


class Found(NamedTuple):
    slice: Slice
    test: Tested


def find_slices(inputs: Sequence[Binned], scorer: Scorer, unscaled: Scorer, alpha: float) -> Iterator[Found]:
    """The slices that reach `alpha`, strongest first, or else the best that does not.

    `unscaled` has the same rows, with residuals that are all on one scale. It only helps to tell which slice fits best.
    """
    candidates, of_singles = scan(inputs, [(position,) for position in range(len(inputs))], scorer)
    paired = sorted(np.argsort(-of_singles.max(axis=1), kind="stable")[:MAX_PAIRED].tolist())
    pairs, of_pairs = scan(inputs, list(combinations(paired, 2)), scorer)
    candidates, usual = candidates + pairs, np.vstack([of_singles, *of_pairs]).max(axis=0)[1:]

    enough, ceiling = -math.log(alpha), math.inf
    for count in range(MAX_SLICES):
        candidates = sorted((each for each in candidates if each.score > -math.inf), reverse=True)
        if not candidates:
            return
        ceiling = min(ceiling, among_periods(candidates[0].score, usual))
        coarse = shown = slice_of(inputs, candidates[0].parts)
        test = scorer.test(coarse.rows, coarse.cost)
        if candidates[0].score > HOPEFUL and ceiling >= enough:
            # Exact bounds are not among the slices that alpha is shared by, so the test is of the bins around them.
            fine, exact = best_fitting(inputs, candidates, (scorer, unscaled))
            if (retest := scorer.test(fine.rows, fine.cost)).adjusted >= min(test.adjusted, enough):
                coarse, shown, test = fine, exact, retest
        ceiling = min(ceiling, test.adjusted)
        if ceiling >= enough or count == 0:
            yield Found(shown, test._replace(adjusted=ceiling))
        if ceiling < enough:
            return
        scorer, unscaled = (each.without(coarse.rows | shown.rows) for each in (scorer, unscaled))
        # Taking a fault out seldom brings up a slice that had no chance before.
        hopeful = [tuple(i for i, _ in each.parts) for each in candidates if each.score > HOPEFUL]
        candidates = scan(inputs, hopeful, scorer, each_period=False)[0]


def scan(
    inputs: Sequence[Binned], choices: Sequence[tuple[int, ...]], scorer: Scorer, each_period: bool = True
) -> tuple[list[Candidate], Floats]:
    """The batch's best slice of each choice of inputs, and a row for each of the best scores of all periods."""
    candidates, scores = [], []
    for choice in choices:
        grids = [inputs[i].fine if len(choice) == 1 else inputs[i].coarse for i in choice]
        best = scorer.best(*grids, cost=choice_cost(len(choice), len(inputs)), each_period=each_period)
        indices = [k if len(choice) == 1 else int(inputs[i].finer[k]) for i, k in zip(choice, best.ranges, strict=True)]
        candidates.append(Candidate(best.scores[0], tuple(zip(choice, indices, strict=True)), best.moment))
        scores.append(best.scores)
    return candidates, np.array(scores)
