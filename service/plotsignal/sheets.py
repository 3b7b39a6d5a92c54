"""The verdict on an image of several panels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from plotsignal.errors import InputError
from plotsignal.plot import Plot, Tile
from plotsignal.result import Result
from plotsignal.stats.p_values import CERTAIN, holm


def judge_sheet(tiles: tuple[Tile, ...], judge: Callable[[Plot], Result]) -> Result:
    """Signal if any panel is, after Holm's adjustment. With no panel to judge, it raises the first plot's refusal."""
    outcomes = [tile.refusal or attempt(tile, judge) for tile in tiles]
    if not any(isinstance(outcome, Result) for outcome in outcomes):
        outcomes = [unless_signal(tile, outcome, judge) for tile, outcome in zip(tiles, outcomes, strict=True)]
    judged = {index: outcome for index, outcome in enumerate(outcomes) if isinstance(outcome, Result)}
    if not judged:
        raise next(
            error for tile, error in zip(tiles, outcomes, strict=True) if tile.plot and isinstance(error, InputError)
        )
    if len(tiles) == 1:
        return judged[0]
    adjusted = holm(np.array([result.evidence.p_value for result in judged.values()])).tolist()
    judged = {index: replace(judged[index], p_adjusted=p) for index, p in zip(judged, adjusted, strict=True)}
    first = max(judged.values(), key=precedence)
    p_value = min(p for p, result in zip(adjusted, judged.values(), strict=True) if result.signal == first.signal)
    # The best of several has its odds divided by their number.
    chance = first.evidence.probability
    chance /= chance + len(judged) * (1 - chance)
    evidence = replace(first.evidence, p_value=p_value, probability=max(chance, 0.2 * first.signal))
    panels = tuple((tile, judged.get(index, outcomes[index])) for index, tile in enumerate(tiles))
    return Result(first.given, first.null, evidence, panels=panels)


def precedence(result: Result) -> tuple[bool, bool, float]:
    """A curve or a fan bends the Q-Q plot too, so where it is certain it names the fault."""
    is_cause = result.given.kind == "residual" and result.evidence.score > 2 * CERTAIN
    return result.signal, is_cause, result.evidence.score


def attempt(tile: Tile, judge: Callable[[Plot], Result]) -> Result | InputError:
    assert tile.plot is not None
    try:
        return judge(tile.plot)
    except InputError as error:
        return error


def unless_signal(tile: Tile, refusal: Result | InputError, judge: Callable[[Plot], Result]) -> Result | InputError:
    """A panel that could show a pattern by construction, and shows none, is still worth an answer."""
    if tile.refusal is None or tile.refusal.code != "no_normality_claimed":
        return refusal
    outcome = attempt(tile, judge)
    return refusal if isinstance(outcome, Result) and outcome.signal else outcome
