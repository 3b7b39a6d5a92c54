"""Chooses a plot's null hypothesis. Nothing else does."""

from plotsignal.errors import Unusable
from plotsignal.nulls.base import Null
from plotsignal.nulls.change import Unchanged, as_compared
from plotsignal.nulls.image import FromImage
from plotsignal.nulls.independent import Independent
from plotsignal.nulls.level import ZeroMean, ZeroQuantile
from plotsignal.nulls.mixed import Mixed
from plotsignal.nulls.noise import Noise
from plotsignal.nulls.normal import Normal
from plotsignal.options import Options
from plotsignal.plot import Judge, Notice, Plot, Response
from plotsignal.residuals.glm import on_response_scale
from plotsignal.residuals.response import refuse_hard_labels, response_of
from plotsignal.settings import Limits
from plotsignal.stats.scaling import is_constant
from plotsignal.wording import quoted


def choose_null(plot: Plot, options: Options, limits: Limits) -> Null:
    """Raises `Unusable` for a plot that cannot be judged as asked."""
    check_options(plot, options)
    check_tables(plot, limits.min_points)
    check_units(plot)
    plot, judge, response, warnings = as_judged(plot, options)
    candidates: list[tuple[bool, type[Null]]] = [
        (plot.groups is not None, Mixed),
        (plot.kind == "qq", Normal),
        (plot.kind == "scatter", Independent),
        (plot.reference is not None, Unchanged),
        (judge == "mean", ZeroMean),
        (judge == "quantile", ZeroQuantile),
        (True, Noise),
    ]
    null = next(null for applies, null in candidates if applies)(plot, options, judge, response, warnings)
    return FromImage.around(null) if plot.reading else null


def as_judged(plot: Plot, options: Options) -> tuple[Plot, Judge | None, Response, tuple[Notice, ...]]:
    """For residuals: the plot on the scale on which it is judged, by what, and the type of its response."""
    if plot.kind != "residual":
        return plot, None, "continuous", ()
    if plot.reference:
        return as_compared(plot, options)
    response, warnings = response_of(plot), []
    # A caller who asks for the residuals' distribution or quantile means the residuals that were sent.
    if (
        response == "continuous"
        and options.judge in ("auto", "mean")
        and (scaled := on_response_scale(plot)) is not plot
    ):
        plot, response = scaled, response_of(scaled)
        detail = "These are the residuals of a logistic or count model. They are judged as response less prediction."
        warnings.append(Notice("glm_residuals", detail))
    if response != "continuous":
        refuse_hard_labels(plot, response, options.judge == "auto")
    judge = options.judge if options.judge != "auto" else "distribution" if response == "continuous" else "mean"
    if is_constant(plot.x):
        warnings.append(Notice("constant_predictions", "All predictions are equal, so only bias is judged."))
    return plot, judge, plot.response or response, tuple(warnings)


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


def check_tables(plot: Plot, min_points: int, subject: str = "The plot") -> None:
    """Against a reference, a batch may be flat, or short of points for want of predictions: that is for the verdict."""
    if plot.reference is None:
        return check_plot(plot, min_points, subject)
    if len(plot.x) + plot.missing_predictions < min_points and plot.whole is None:
        check_plot(plot, min_points, subject)
    return check_plot(plot.reference, min_points, "The reference")


def check_plot(plot: Plot, min_points: int, subject: str = "The plot") -> None:
    if len(plot.x) < min_points:
        dropped = f", once {plot.dropped:,} rows with a missing or infinite value are dropped" if plot.dropped else ""
        raise Unusable("too_few_points", f"{subject} has {len(plot.x)} points{dropped}. Send at least {min_points}.")
    # Constant predictions can still be judged for bias.
    axes = {"y": plot.y} if plot.is_against_fitted else {"y": plot.y, "x": plot.x}
    for axis, values in axes.items():
        if is_constant(values):
            name = plot.columns.get(axis) or (plot.columns.get("residuals") if axis == "y" else None)
            what = f"column {quoted(name)}" if name else "the residual" if "y_true" in plot.columns else axis
            value = plot.labels[int(values[0])] if axis == "x" and plot.labels else float(values[0])
            raise Unusable(
                "constant_axis",
                f"{subject} has no extent along {axis}: {what} is {quoted(value)} at every point. "
                "Choose a column that varies.",
            )


def check_units(plot: Plot) -> None:
    if plot.units is not None and plot.kind == "qq":
        raise Unusable("conflicting_options", "A Q-Q plot takes no unit. Send one value for each unit instead.")
    if plot.units is not None and plot.reference is None and plot.units.min() == plot.units.max():
        raise Unusable(
            "too_few_units",
            "All rows are of one unit, which leaves nothing to compare it with. Send more units, or a reference.",
        )
