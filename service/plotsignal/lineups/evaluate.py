"""The classifier as a lineup's viewer."""

import zlib
from collections.abc import Sequence

from plotsignal.answers import Refusal
from plotsignal.errors import InputError, Unusable
from plotsignal.lineups.schemas import EvaluateOptions, Evaluation, Unjudged
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.result import Result
from plotsignal.settings import Limits
from plotsignal.verdict import judge, make_answer


def evaluate(panels: Sequence[Plot], options: EvaluateOptions, limits: Limits, models: ModelStore) -> Evaluation:
    if options.position and options.position > len(panels):
        raise Unusable("invalid_option", f"position={options.position}, but there are only {len(panels)} panels.")
    results: dict[int, Result] = {}
    unjudged: dict[int, Unjudged] = {}
    for number, panel in enumerate(panels, 1):
        try:
            results[number] = judge(panel, options, limits, models)
        except InputError as error:
            unjudged[number] = Unjudged(error=Refusal.of(error))
            # The sender of points can mend a panel. In an image, the other panels are still worth their answers.
            if panel.source == "points" or number == options.position or len(unjudged) == len(panels):
                raise error.within(f"panel {number}") from error
    # Panels that tie in everything are ordered by a hash of their points, and so never by their position.
    ranking = sorted(results, key=lambda k: (strength(results[k]), zlib.crc32(panels[k - 1].y.tobytes())), reverse=True)
    p_value = None
    if options.position:
        p_value = sum(strength(found) >= strength(results[options.position]) for found in results.values()) / len(
            results
        )
    answers = [unjudged.get(number) or make_answer(results[number], models) for number in range(1, len(panels) + 1)]
    return Evaluation(pick=ranking[0], ranking=ranking, p_value=p_value, panels=answers)


def strength(result: Result) -> tuple[float, float]:
    return result.evidence.score, result.evidence.effect_size
