"""Hides a plot among its nulls."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from plotsignal import cost
from plotsignal.errors import TooLarge, Unusable
from plotsignal.lineups.schemas import Lineup, LineupOptions, Panel
from plotsignal.nulls.base import Null
from plotsignal.nulls.choose import choose_null
from plotsignal.plot import Plot
from plotsignal.render.options import as_sample
from plotsignal.settings import Limits
from plotsignal.simulation.distributions import expected_sample
from plotsignal.simulation.errors import Method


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
    null = choose_null(plot, options, limits)
    if (
        options.design == "qq"
        and plot.kind != "qq"
        and not plot.groups
        and options.null_method not in ("rotate", "parametric")
    ):
        # Shuffled values would all have the same Q-Q plot.
        null = choose_null(as_sample(plot), options.model_copy(update={"judge": "auto", "tau": 0.5}), limits)
    method, distribution = choose_method(null, options), options.distribution or "normal"
    data = in_order(null.plot)
    if data.kind == "qq" and distribution != "normal":
        data = replace(data, x=expected_sample(data.y, distribution))
    null = replace(null, plot=data)
    sample = null.simulate(method, distribution)

    # The data are part of the stream, or viewers of a study that keeps one seed would learn where to look.
    hashed = within_reference(data)
    digest = zlib.crc32(hashed.y.tobytes(), zlib.crc32(hashed.x.tobytes()))
    seed = digest if options.seed is None else options.seed
    rng = np.random.default_rng([seed, digest])
    position = int(rng.integers(options.size)) + 1
    panels = [in_order(sample(rng)) for _ in range(options.size)]
    if not options.rorschach:
        panels[position - 1] = data
    return Hidden(panels, None if options.rorschach else position, seed, method, null)


def within_reference(plot: Plot) -> Plot:
    """The points that a saved seed's position has always been hashed from."""
    if (reference := plot.reference) is None:
        return plot
    is_inside = (plot.x >= reference.x.min()) & (plot.x <= reference.x.max())
    inside = np.flatnonzero(np.isin(plot.x, reference.x) if plot.x_type == "group" else is_inside)
    return plot.take(inside) if len(inside) else plot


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
    return Lineup(
        panels=[as_panel(panel) for panel in hidden.panels],
        position=hidden.position,
        seed=hidden.seed,
        null_method=hidden.method,
        kind=null.plot.kind,
        judge=null.judge,
        tau=null.options.tau if null.judge == "quantile" else None,
    )


def as_panel(plot: Plot) -> Panel:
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
    )
