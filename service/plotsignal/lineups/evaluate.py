"""The classifier as a lineup's viewer."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotsignal.classify import make_answer, weigh_plots
from plotsignal.errors import InputError, Unusable
from plotsignal.inference.evidence import Evidence
from plotsignal.lineups.schemas import EvaluateOptions, Evaluation, Refusal, Unjudged
from plotsignal.networks.alignment import standardised
from plotsignal.networks.raster import rescaled
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.settings import Limits


def evaluate(panels: Sequence[Plot], options: EvaluateOptions, limits: Limits, models: ModelStore) -> Evaluation:
    if options.position and options.position > len(panels):
        raise Unusable("invalid_option", f"position={options.position}, but there are only {len(panels)} panels.")
    weighed = weigh_panels(panels, options, limits, models)
    judged = {number: found for number, found in enumerate(weighed, 1) if isinstance(found, Evidence)}
    for number, found in enumerate(weighed, 1):
        # The sender of points can mend a panel. In an image, the other panels are still worth their answers.
        if isinstance(found, InputError) and (panels[0].source == "points" or not judged or number == options.position):
            raise in_panel(number, found)
    ranking = rank_panels(panels, judged)
    p_value = None
    if options.position:
        p_value = sum(strength(found) >= strength(judged[options.position]) for found in judged.values()) / len(judged)
    answers = [
        make_answer(panel, found, options, models)
        if isinstance(found, Evidence)
        else Unjudged(error=Refusal(code=found.code, detail=found.detail))
        for panel, found in zip(panels, weighed, strict=True)
    ]
    return Evaluation(pick=ranking[0], ranking=ranking, p_value=p_value, panels=answers)


def in_panel(number: int, error: InputError) -> InputError:
    return type(error)(error.code, f"In panel {number}: {error.detail}")


def strength(evidence: Evidence) -> tuple[float, float]:
    return evidence.score, evidence.effect_size


def rank_panels(panels: Sequence[Plot], judged: dict[int, Evidence]) -> list[int]:
    """Panels that tie in everything are ordered by a hash of their points, and so never by their position."""
    return sorted(judged, key=lambda k: (strength(judged[k]), zlib.crc32(panels[k - 1].y.tobytes())), reverse=True)


def weigh_panels(
    panels: Sequence[Plot], options: Options, limits: Limits, models: ModelStore
) -> list[Evidence | InputError]:
    if panels[0].groups is None:
        return weigh_plots(panels, options, limits, models)
    plain = Options(alpha=options.alpha, min_effect=options.min_effect)
    return [weigh_groups(panel, plain, limits, models) for panel in panels]


def weigh_groups(panel: Plot, options: Options, limits: Limits, models: ModelStore) -> Evidence | InputError:
    """Whether the colours are mixed at random: the groups are compared along each axis, each diagonal, and in slope."""
    assert panel.groups is not None
    x, y = standardised(rescaled(panel.x)), standardised(rescaled(panel.y))
    along = panel.groups.codes.astype(np.float64)
    views = [Plot(along, view, x_type="group", labels=panel.groups.labels) for view in (y, x, x + y, x - y, x * y)]
    weighed = weigh_plots(views, options, limits, models)
    found = [evidence for evidence in weighed if isinstance(evidence, Evidence)]
    if isinstance(weighed[0], InputError):
        return weighed[0]
    best = max(found, key=strength)
    p_value, looks = min(best.p_value * len(found), 1.0), len(found)
    # The best of several looks is that many times less telling.
    probability = best.probability / (best.probability + looks * (1 - best.probability))
    return replace(best, p_value=p_value, score=best.score - math.log(looks), probability=probability, warnings=())
