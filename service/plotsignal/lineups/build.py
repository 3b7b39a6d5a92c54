"""Hides a plot among its nulls."""

from dataclasses import dataclass, replace

import numpy as np

from plotsignal import cost
from plotsignal.errors import TooLarge, Unusable, beyond_floats
from plotsignal.lineups.schemas import Lineup, LineupOptions, Panel
from plotsignal.lineups.seeds import digest_of, is_digest
from plotsignal.nulls.base import Null
from plotsignal.nulls.choose import check_plot, choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.render.options import as_sample
from plotsignal.residuals.claims import Claim
from plotsignal.settings import Limits
from plotsignal.simulation.distributions import expected_sample
from plotsignal.simulation.errors import Method
from plotsignal.wording import listed


@dataclass(frozen=True)
class Hidden:
    panels: list[Plot]
    #: Counted from 1; None in a Rorschach lineup.
    position: int | None
    seed: int
    method: Method
    null: Null


def hide(plot: Plot, options: LineupOptions, limits: Limits) -> Hidden:
    check_total(options.size * plot.size, limits)
    if options.position:
        raise Unusable("conflicting_options", "position is for panels of your own. Here the seed decides it.")
    null = choose_null(plot, options, limits)
    is_drawn = options.null_method in ("rotate", "parametric")
    if options.design == "qq" and plot.kind != "qq" and not plot.groups and not is_drawn:
        # Shuffled values would all have the same Q-Q plot.
        plot = as_sample(plot)
        null = choose_null(plot, Options(), limits)
    method, distribution = choose_method(null, options), options.distribution or "normal"
    data = in_order(null.plot)
    if data.kind == "qq" and distribution != "normal":
        data = replace(data, x=expected_sample(data.y, distribution))
    null = replace(null, plot=data)
    sample = null.simulate(method, distribution)

    if plot.kind == "qq" and distribution != "normal":
        plot = replace(plot := in_order(plot), x=expected_sample(plot.y, distribution))
    digest = digest_of(data if plot.source == "image" else plot, options)
    seed = digest if options.seed is None else options.seed
    rng = np.random.default_rng([seed, seed if plot.source == "image" and is_digest(seed) else digest])
    position = int(rng.integers(options.size)) + 1
    # No simulation is spent on the data's place.
    spared = method == "simulations" and not options.rorschach
    panels = [in_order(sample(rng)) for _ in range(options.size - spared)]
    if not all(np.isfinite(panel.y).all() for panel in panels):
        raise beyond_floats()
    if not options.rorschach:
        panels[position - 1 : position - spared] = [data]
    return Hidden(panels, None if options.rorschach else position, seed, method, null)


def as_given(panels: list[Plot], options: LineupOptions, limits: Limits) -> Hidden:
    """The caller's own panels, in their order."""
    if asked := {"size", "null_method", "distribution", "rorschach"} & options.model_fields_set:
        given = {name for name in asked if getattr(options, name) not in (len(panels), "simulations", None, False)}
        if given and not (given == {"size"} and options.size == LineupOptions.model_fields["size"].default):
            raise Unusable("conflicting_options", f"The panels are made already. Leave out {listed(sorted(given))}.")
    if options.position and options.position > len(panels):
        raise Unusable("invalid_option", f"position={options.position}, but there are only {len(panels)} panels.")
    for number, panel in enumerate(panels, 1):
        check_plot(panel, limits.min_points, f"Panel {number}")
        if (panel.kind, panel.x_type, panel.labels) != (panels[0].kind, panels[0].x_type, panels[0].labels):
            raise Unusable(
                "unlike_panels", f"Panel {number} has other columns or groups than panel 1. Make them alike."
            )
    # They are drawn as they came, so the null has only to say what they are.
    null = replace(choose_null(panels[0], options, limits), plot=panels[0], claim=Claim())
    null = replace(null, judge=None if options.judge == "auto" else options.judge)
    return Hidden([in_order(panel) for panel in panels], options.position, options.seed or 0, "simulations", null)


def choose_method(null: Null, options: LineupOptions) -> Method:
    """The method that was asked for, or else the null's own. Raises `Unusable` for one that cannot serve."""
    allowed = null.methods()
    method = options.null_method or ("distribution" if options.distribution else allowed[0])
    if method not in allowed:
        raise Unusable(
            "conflicting_options", f"null_method={method} does not suit this plot. Use {' or '.join(allowed)}."
        )
    if options.distribution and method != "distribution":
        raise Unusable(
            "conflicting_options", f"distribution={options.distribution} needs null_method=distribution. Leave one out."
        )
    return method


def in_order(plot: Plot) -> Plot:
    """Sorted by x and then y, so that the caller's row order neither marks the data's panel nor changes the lineup."""
    if plot.groups or not (plot.x[1:] > plot.x[:-1]).all():
        plot = plot.take(np.lexsort((*([plot.groups.codes] if plot.groups else []), plot.y, plot.x)))
    units = None if plot.units is None else np.unique(plot.units, return_inverse=True)[1]
    # Adding zero turns -0.0 into 0.0.
    return replace(
        plot, x=plot.x + 0.0, y=plot.y + 0.0, units=units, reference=plot.reference and in_order(plot.reference)
    )


def check_total(points: int, limits: Limits) -> None:
    if points > limits.max_points:
        raise TooLarge(
            "too_many_points",
            f"The lineup's panels hold {points:,} points or more, over the limit of {limits.max_points:,}. "
            "Use a random sample of the rows or fewer panels, or raise PLOTSIGNAL_MAX_POINTS.",
        )
    cost.expect(points=points)


def as_answer(hidden: Hidden, limits: Limits) -> Lineup:
    null = hidden.null
    labels = [*null.plot.labels, *(null.plot.groups.labels if null.plot.groups else ())]
    longest = max(map(len, labels), default=0)
    if longest * len(hidden.panels) * null.plot.size > limits.max_body_bytes:
        raise TooLarge(
            "body_too_large",
            f"Labels of up to {longest:,} characters, repeated in every panel, could make an answer of over "
            f"{limits.max_body_bytes:,} bytes. Shorten them, or ask for a picture.",
        )
    # What the answer says beside its panels is what /v1/lineup/evaluate needs to judge them as the data were judged.
    claim, judge = null.claim, null.judge
    has_family = claim.about == "family" and null.plot.is_against_fitted
    if claim.about == "family" and not has_family:
        judge = "mean"
    elif claim.about in ("spread", "simulations") and null.options.judge == "auto":
        judge = None
    sizes = ("trials" if claim.family == "binomial" else "weights") if has_family else None
    return Lineup(
        panels=[as_panel(panel, sizes) for panel in hidden.panels],
        position=hidden.position,
        seed=hidden.seed,
        null_method=hidden.method,
        kind=null.plot.kind,
        judge=judge,
        tau=null.options.tau if judge == "quantile" else None,
        family=claim.family if has_family else None,
        link=claim.link if has_family else None,
    )


def as_panel(plot: Plot, sizes: str | None = None) -> Panel:
    """`sizes` is the field that takes the weights."""
    x = plot.x.tolist()
    if plot.x_type == "group":
        x = [plot.labels[int(index)] for index in x]
    elif plot.x_type == "time":
        unit = "s" if (plot.x == np.rint(plot.x)).all() else "us"
        x = np.datetime_as_string(np.rint(plot.x * 1e6).astype("datetime64[us]"), unit, "UTC").tolist()  # type: ignore[call-overload]
    return Panel.model_construct(
        x=x,
        y=plot.y.tolist(),
        group=plot.groups and [plot.groups.labels[code] for code in plot.groups.codes.tolist()],
        reference=plot.reference and as_panel(plot.reference),
        trials=plot.weights.tolist() if sizes == "trials" and plot.weights is not None else None,
        weights=plot.weights.tolist() if sizes == "weights" and plot.weights is not None else None,
    )
