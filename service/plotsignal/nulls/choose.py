"""Chooses a plot's null hypothesis. Nothing else does."""

from plotsignal.errors import Unusable
from plotsignal.nulls.base import Null
from plotsignal.nulls.change import Unchanged, as_compared
from plotsignal.nulls.exact import Exact
from plotsignal.nulls.family import FromFamily
from plotsignal.nulls.image import FromImage
from plotsignal.nulls.independent import Independent
from plotsignal.nulls.level import ZeroMean, ZeroQuantile
from plotsignal.nulls.mixed import Mixed
from plotsignal.nulls.noise import Noise
from plotsignal.nulls.normal import Normal
from plotsignal.nulls.simulated import Simulated
from plotsignal.nulls.spread import EvenSpread
from plotsignal.nulls.uniform import Uniform
from plotsignal.options import Options
from plotsignal.plot import Judge, Notice, Plot, Response
from plotsignal.residuals.claims import claim_of
from plotsignal.residuals.families import FAMILIES
from plotsignal.residuals.response import refuse_hard_labels
from plotsignal.residuals.shrinkage import unshrunk
from plotsignal.settings import Limits
from plotsignal.stats.dependent_rows import serial_inflation
from plotsignal.stats.groups import are_fitted
from plotsignal.stats.scaling import is_constant
from plotsignal.stats.serial import Inflation
from plotsignal.wording import quoted


def choose_null(plot: Plot, options: Options, limits: Limits) -> Null:
    """Raises `Unusable` for a plot that cannot be judged as asked."""
    check_options(plot, options)
    check_tables(plot, limits.min_points)
    check_units(plot)
    if plot.reference:
        compared, *how = as_compared(plot, options)
        return (Unchanged if plot.groups is None else Mixed)(compared, options, *how)  # type: ignore[arg-type]
    given, (plot, claim) = plot, claim_of(plot, options)
    judge = None if plot.kind != "residual" else claim.judge if options.judge == "auto" else options.judge
    # A part of a table can be all zeros and ones by chance.
    response = given.response if given.response and claim.response == "binary" else claim.response
    if claim.response in ("binary", "lattice") and plot.fitted is not None:
        refuse_hard_labels(plot, response, options.judge == "auto")
    # Simulations bring the rows' dependence with them.
    inflation, warnings = (Inflation(), ()) if claim.about == "simulations" else serial_inflation(given, plot)
    if plot.kind == "residual" and is_constant(plot.x):
        warnings += (Notice("constant_predictions", "All predictions are equal, so only bias is judged."),)
    candidates: list[tuple[bool, type[Null]]] = [
        (plot.groups is not None, Mixed),
        (plot.kind == "qq", Normal),
        (plot.kind == "scatter", Independent),
        (claim.about == "exact", Exact),
        (claim.about == "simulations", Simulated),
        (claim.about == "family", FromFamily),
        (claim.about == "uniform", Uniform),
        (judge == "mean", ZeroMean),
        (judge == "quantile", ZeroQuantile),
        (claim.about == "spread" or are_fitted(plot.x, plot.y, plot.x_order), EvenSpread),
        (True, Noise),
    ]
    chosen = next(null for applies, null in candidates if applies)
    null = chosen(plot, options, judge, response, claim.warnings + warnings, claim, inflation)
    return FromImage.around(null) if plot.reading else null


def as_judged(plot: Plot, options: Options) -> tuple[Plot, Judge | None, Response, tuple[Notice, ...]]:
    """A whole table's plot, with the judge and the type of response that hold for its parts too."""
    if plot.reference:
        return as_compared(plot, options)
    plot, claim = claim_of(plot, options)
    if claim.about == "family" and (found := unshrunk(plot, claim.response == "binary", claim.is_own)) and found[1]:
        plot = found[0]
    # A part of a fit solves none of its equations, and is held to its mean.
    usual: Judge = "mean" if claim.about in ("mean", "family", "spread") else "distribution"
    judge = None if plot.kind != "residual" else usual if options.judge == "auto" else options.judge
    return plot, judge, claim.response, claim.warnings


def check_options(plot: Plot, options: Options) -> None:
    """An option that would change nothing is a misunderstanding, and the answer would not be the one asked for."""
    if options.judge != "auto" and plot.kind != "residual":
        raise Unusable(
            "conflicting_options",
            f"judge={options.judge} is for residuals, but this is a {plot.kind} plot. "
            "Send predictions, add kind=residual, or leave judge out.",
        )
    for name in ("family", "link", "trials", "weights"):
        if getattr(options, name) is not None and plot.kind != "residual":
            detail = f"{name} is for residuals, but this is a {plot.kind} plot. Send predictions, or leave {name} out."
            raise Unusable("conflicting_options", detail)
    if options.trials is not None and options.family not in (None, "binomial", "quasibinomial"):
        raise Unusable("conflicting_options", f"A {options.family} model has no trials. Use weights for exposures.")
    if options.family and options.link and options.link not in (links := FAMILIES[options.family].links):
        raise Unusable("conflicting_options", f"family={options.family} takes the link {' or '.join(links)}.")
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
