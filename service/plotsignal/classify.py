"""From a plot to its answer. Every interface comes through here.

A caller with many plots takes the two steps itself, `weigh_plots` and then `make_answer`.
"""

from collections.abc import Sequence
from dataclasses import replace

from plotsignal import inference, scagnostics
from plotsignal.answers import Answer, Features, Input, Measurement, ModelUsed, Points, Probabilities, Shape
from plotsignal.diagnostics.report import diagnose
from plotsignal.errors import InputError, Unusable
from plotsignal.inference.case import Response
from plotsignal.inference.evidence import Evidence, Judge
from plotsignal.networks.forest import forest_signal
from plotsignal.networks.shape import classify_shape
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.settings import Limits
from plotsignal.wording import quoted

#: A triangle.
MIN_POINTS_TO_MEASURE = 3


def classify(plot: Plot, options: Options, limits: Limits, models: ModelStore) -> Answer:
    return make_answer(plot, weigh_plot(plot, options, limits, models), options, models)


def weigh_plot(plot: Plot, options: Options, limits: Limits, models: ModelStore) -> Evidence:
    (evidence,) = weigh_plots([plot], options, limits, models)
    if isinstance(evidence, InputError):
        raise evidence
    return evidence


def weigh_plots(
    plots: Sequence[Plot], options: Options, limits: Limits, models: ModelStore, response: Response | None = None
) -> list[Evidence | InputError]:
    """Each plot's evidence, from one run of the network over all. A plot that cannot be judged spoils no other.

    `response` is for plots that are parts of one table, which knows it better than they do.
    """
    criteria = options.criteria
    cases, errors = [], {}
    for position, plot in enumerate(plots):
        try:
            check_options(plot, options)
            check_plot(plot, limits.min_points)
            if plot.reference:
                check_plot(plot.reference, limits.min_points, "The reference")
            case = inference.prepare(plot, criteria)
            cases.append(case if response is None else replace(case, response=response))
        except InputError as error:
            errors[position] = error
    evidence = iter(inference.weigh(cases, criteria, models) if cases else ())
    return [errors[position] if position in errors else next(evidence) for position in range(len(plots))]


def make_answer(plot: Plot, evidence: Evidence, options: Options, models: ModelStore) -> Answer:
    signal = evidence.is_signal(options.criteria)
    features = features_of(plot)
    answer = Answer(
        verdict="signal" if signal else "null",
        signal=signal,
        probabilities=either_way(evidence.probability),
        p_value=evidence.p_value,
        effect_size=evidence.effect_size,
        pattern=evidence.pattern if signal else "none",
        features=None if features is None else Features(**features),
        input=describe(plot, evidence.judge),
        model=ModelUsed(version=models["verdict"].manifest.version, device=models.device),
        warnings=[*plot.warnings, *evidence.warnings],
    )
    if "points" in options.include:
        answer.points = Points(x=plot.x.tolist(), y=(-plot.y if plot.source == "image" else plot.y).tolist())
    # Against constant predictions there is no picture, so neither a shape nor features for the forest.
    if "shape" in options.include and features is not None:
        label, probabilities = classify_shape(plot, models)
        answer.shape = Shape(label=label, probabilities=probabilities)
    if "forest" in options.include and features is not None:
        answer.forest = either_way(forest_signal(plot, models))
    if "diagnostics" in options.include:
        answer.diagnostics = diagnose(plot, answer, options.alpha)
    return answer


def measure(plot: Plot) -> Measurement:
    check_plot(plot, MIN_POINTS_TO_MEASURE)
    features = features_of(plot)
    return Measurement(features=None if features is None else Features(**features), input=describe(plot))


def features_of(plot: Plot) -> dict[str, float] | None:
    return None if plot.x.min() == plot.x.max() else scagnostics.measure(plot)


def either_way(signal: float) -> Probabilities:
    return Probabilities(signal=signal, null=1 - signal)


def describe(plot: Plot, judge: Judge | None = None) -> Input:
    return Input(
        source=plot.source, kind=plot.kind, judge=judge, n=len(plot.x), dropped=plot.dropped, columns=plot.columns
    )


def check_options(plot: Plot, options: Options) -> None:
    """An option that would change nothing is a misunderstanding, and the answer would not be the one asked for."""
    if options.judge != "auto" and plot.kind != "residual":
        raise Unusable(
            "conflicting_options",
            f"judge={options.judge} is for residuals, but this is a {plot.kind} plot. "
            "Send predictions, add kind=residual, or leave judge out.",
        )
    if options.tau != Options.model_fields["tau"].default and options.judge != "quantile":
        raise Unusable("conflicting_options", f"tau={options.tau} needs judge=quantile. Add it, or leave tau out.")


def check_plot(plot: Plot, min_points: int, subject: str = "The plot") -> None:
    if len(plot.x) < min_points:
        dropped = f", once {plot.dropped:,} rows with a missing or infinite value are dropped" if plot.dropped else ""
        raise Unusable("too_few_points", f"{subject} has {len(plot.x)} points{dropped}. Send at least {min_points}.")
    # Constant predictions can still be judged for bias.
    axes = {"y": plot.y} if plot.fitted is plot.x else {"y": plot.y, "x": plot.x}
    for axis, values in axes.items():
        if values.min() == values.max():
            name = plot.columns.get(axis) or (plot.columns.get("residuals") if axis == "y" else None)
            what = f"column {quoted(name)}" if name else "the residual" if "y_true" in plot.columns else axis
            value = plot.labels[int(values[0])] if axis == "x" and plot.labels else float(values[0])
            raise Unusable(
                "constant_axis",
                f"{subject} has no extent along {axis}: {what} is {quoted(value)} at every point. "
                "Choose a column that varies.",
            )
