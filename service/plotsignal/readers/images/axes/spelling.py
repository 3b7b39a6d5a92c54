"""From the reader's logits to letters: decoding of connectionist temporal classification (Graves et al. 2006).

A path has a code for each frame. It spells what is left when repeats are merged and blanks, code 0, are dropped.
"""

import numpy as np

from plotsignal.arrays import Ints, Singles, kernel


@kernel
def spell(logits: Singles) -> tuple[Ints, float]:
    """The likeliest letters, and their probability.

    The likeliest path need not spell them: a letter that may be in either of two frames comes out twice or not at
    all. So each doubtful frame's runner-up is tried too.
    """
    chances = np.zeros(logits.shape, np.float32)
    path = np.empty(len(logits), np.int64)
    for frame, scores in enumerate(logits):
        path[frame], total = scores.argmax(), 0.0
        for code, score in enumerate(scores):
            if score > scores[path[frame]] - 10:
                chances[frame, code] = np.exp(score - scores[path[frame]])
                total += chances[frame, code]
        chances[frame] /= np.float32(total)
    best = probability(collapse(path), chances)
    for frame in range(len(path) if best < 0.5 else 0):
        if chances[frame, path[frame]] < 0.9:
            first = path[frame]
            path[frame] = np.argsort(chances[frame])[-2]
            chance = probability(collapse(path), chances)
            if chance <= best:
                path[frame] = first
            best = max(best, chance)
    return collapse(path), best


@kernel
def collapse(path: Ints) -> Ints:
    is_new = path != 0
    is_new[1:] &= path[1:] != path[:-1]
    return path[is_new]


@kernel
def probability(letters: Ints, chances: Singles) -> float:
    """The sum over all the paths that spell the letters, by the forward algorithm."""
    states = np.zeros(2 * len(letters) + 1, np.int64)
    states[1::2] = letters
    reached = np.zeros(len(states))
    reached[0] = 1
    for frame in range(len(chances)):
        for state in range(len(states) - 1, -1, -1):
            if state > 0:
                reached[state] += reached[state - 1]
            if state > 1 and states[state] != states[state - 2]:
                reached[state] += reached[state - 2]
            reached[state] *= chances[frame, states[state]]
    return float(reached[-2:].sum())
