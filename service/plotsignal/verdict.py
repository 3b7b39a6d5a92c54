"""From a plot to its result, and from a result to its answer. Every interface comes through here."""

from typing import Any

import numpy as np

from plotsignal import scagnostics
from plotsignal.answers import (
    Answer,
    Features,
    ImagePoints,
    Input,
    JudgedPanel,
    Loss,
    Measurement,
    ModelUsed,
    Onset,
    Points,
    Probabilities,
    Refusal,
    Shape,
    SkippedPanel,
)
from plotsignal.diagnostics.report import diagnose
from plotsignal.errors import InputError
from plotsignal.networks.forest import forest_signal
from plotsignal.networks.shape import classify_shape
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Null
from plotsignal.nulls.choose import check_plot, choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot, Tile
from plotsignal.readers.images import only_plot
from plotsignal.result import Result, evidence_against
from plotsignal.settings import Limits
from plotsignal.sheets import judge_sheet
from plotsignal.stats.scaling import is_constant

#: A triangle.
MIN_POINTS_TO_MEASURE = 3


def classify(plot: Plot, options: Options, limits: Limits, models: ModelStore) -> Answer:
    return make_answer(judge(plot, options, limits, models), models)


def judge(plot: Plot, options: Options, limits: Limits, models: ModelStore) -> Result:
    if plot.sheet:
        return judge_sheet(plot.sheet, lambda panel: judge(panel, options, limits, models))
    null = choose_null(plot, options, limits)
    return Result(plot, null, evidence_against(null, models))


def make_answer(result: Result, models: ModelStore) -> Answer:
    return Answer(**answer_fields(result, models)).backed_by(lambda: result)


def answer_fields(result: Result, models: ModelStore) -> dict[str, Any]:
    plot, evidence, include = result.given, result.evidence, result.null.options.include
    # An image's points stay in its pixels.
    judged = plot if plot.source == "image" else result.null.plot
    if (features := features_of(judged)) is None:
        # The last bits that the verdict took for ties can still be measured.
        judged, features = plot, features_of(plot)
    fields: dict[str, Any] = {
        "verdict": "signal" if result.signal else "null",
        "signal": result.signal,
        "probabilities": either_way(evidence.probability),
        "p_value": evidence.p_value,
        "p_adjusted": result.p_adjusted,
        "effect_size": evidence.effect_size,
        "pattern": result.pattern,
        "features": features,
        "input": describe(plot, result.null),
        "model": ModelUsed(version=models["verdict"].manifest.version, device=models.device),
        "warnings": result.warnings,
    }
    if loss := result.null.loss():
        fields["loss"] = Loss(**loss._asdict())
    if result.signal:
        fields["direction"] = result.null.direction(result.pattern)
        if onset := result.null.onset(result.pattern):
            fields["onset"] = Onset(**onset.written(plot.time_type))
    if "points" in include:
        fields["points"] = points_of(plot if plot.reading else judged)
    if result.panels:
        fields["panels"] = [panel_answer(tile, outcome, models) for tile, outcome in result.panels]
    # Against constant predictions there is no picture, so neither a shape nor features for the forest.
    if "shape" in include and features:
        label, probabilities = classify_shape(judged, models)
        fields["shape"] = Shape(label=label, probabilities=probabilities)
    if "forest" in include and features:
        fields["forest"] = either_way(forest_signal(judged, models))
    if "diagnostics" in include and (features or not plot.reference):
        fields["diagnostics"] = diagnose(result)
    return fields


def panel_answer(tile: Tile, outcome: Result | InputError, models: ModelStore) -> JudgedPanel | SkippedPanel:
    place: dict[str, Any] = {
        "box": tile.box,
        "title": tile.title or None,
        "kind": tile.plot and describe(tile.plot).kind,
    }
    if isinstance(outcome, InputError):
        return SkippedPanel(**place, error=Refusal.of(outcome))
    return JudgedPanel(**place, **answer_fields(outcome, models)).backed_by(lambda: outcome)


def points_of(plot: Plot) -> Points:
    if plot.reading is None:
        return Points(x=plot.x.tolist(), y=plot.y.tolist())
    x, y = plot.reading.pixels.T.tolist()
    data_x, data_y = (values.tolist() if np.isfinite(values).all() else None for values in plot.reading.data.T)
    return ImagePoints(x=x, y=y, data_x=data_x, data_y=data_y)


def measure(plot: Plot) -> Measurement:
    plot = only_plot(plot)
    check_plot(plot, MIN_POINTS_TO_MEASURE)
    return Measurement(features=features_of(plot), input=describe(plot))


def features_of(plot: Plot) -> Features | None:
    # Against a reference, an outage may leave few points or none, or all on one line.
    is_flat = len(plot.x) < MIN_POINTS_TO_MEASURE or is_constant(plot.x) or is_constant(plot.y)
    return None if is_flat else Features(**scagnostics.measure(plot))


def either_way(signal: float) -> Probabilities:
    return Probabilities(signal=signal, null=1 - signal)


def describe(plot: Plot, null: Null | None = None) -> Input:
    judge, family, link = (null.judge, null.claim.family, null.claim.link) if null else (None, None, None)
    counts = {"n": len(plot.x), "dropped": plot.dropped}
    kind = plot.reading.shows if plot.reading else plot.kind
    return Input(source=plot.source, kind=kind, judge=judge, family=family, link=link, columns=plot.columns, **counts)
