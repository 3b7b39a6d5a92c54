"""Hides a plot among its nulls."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from plotsignal import cost, inference
from plotsignal.arrays import Ints
from plotsignal.classify import check_options, check_plot
from plotsignal.errors import TooLarge, Unusable
from plotsignal.inference.case import Case
from plotsignal.inference.images import along_the_curve
from plotsignal.lineups import nulls
from plotsignal.lineups.schemas import Lineup, LineupOptions, Panel
from plotsignal.plot import Plot
from plotsignal.render.options import as_sample
from plotsignal.settings import Limits


@dataclass(frozen=True)
class Hidden:
    panels: list[Plot]
    #: Counted from 1; None in a Rorschach lineup.
    position: int | None
    seed: int
    method: nulls.Method
    case: Case


def hide(plot: Plot, options: LineupOptions, limits: Limits) -> Hidden:
    check_options(plot, options)
    check_plot(plot, limits.min_points)
    if plot.reference:
        check_plot(plot.reference, limits.min_points, "The reference")
    check_total(options.size * points_in(plot), limits)
    if options.design == "qq" and plot.kind != "qq" and options.null_method not in ("rotate", "parametric"):
        # Shuffled values would all have the same Q-Q plot.
        plot = plot if plot.groups else as_sample(plot)
    if plot.reading and plot.kind == "qq":
        plot = along_the_curve(plot)
    elif plot.reading and plot.kind == "residual":
        # Pixels have no zero, and the nulls would be put around one.
        level = np.quantile(plot.y, options.tau) if options.judge == "quantile" else plot.y.mean()
        plot = replace(plot, y=plot.y - level, reading=None)
    case = inference.prepare(plot, options.criteria)
    method = nulls.choose_method(case, options.null_method, options.distribution, plot.groups is not None)
    data, law = in_order(case.plot), options.distribution or "normal"
    if data.kind == "qq" and law != "normal":
        data = replace(data, x=nulls.expected_sample(data.y, law))
    case = replace(case, plot=data)
    make = permute_groups(data) if data.groups else nulls.null_maker(case, method, law)

    # The data are part of the stream, or viewers of a study that keeps one seed would learn where to look.
    digest = zlib.crc32(data.y.tobytes(), zlib.crc32(data.x.tobytes()))
    seed = digest if options.seed is None else options.seed
    rng = np.random.default_rng([seed, digest])
    position = int(rng.integers(options.size)) + 1
    panels = [in_order(make(rng)) for _ in range(options.size)]
    if not options.rorschach:
        panels[position - 1] = data
    return Hidden(panels, None if options.rorschach else position, seed, method, case)


def points_in(plot: Plot) -> int:
    return len(plot.x) + (len(plot.reference.x) if plot.reference else 0)


def check_total(points: int, limits: Limits) -> None:
    if points > limits.max_points:
        raise TooLarge(
            "too_many_points",
            f"The lineup's panels hold {points:,} points or more, over the limit of {limits.max_points:,}. "
            "Use a random sample of the rows or fewer panels, or raise PLOTSIGNAL_MAX_POINTS.",
        )
    cost.expect(points=points)


def in_order(plot: Plot) -> Plot:
    """Sorted by x and then y, so that the caller's row order neither marks the data's panel nor changes the lineup."""
    ties = [] if plot.groups is None else [plot.groups.codes]
    is_sorted = not ties and (plot.x[1:] > plot.x[:-1]).all()
    rows = slice(None) if is_sorted else np.lexsort((*ties, plot.y, plot.x))
    units: Ints | None = None if plot.units is None else np.unique(plot.units[rows], return_inverse=True)[1]
    return replace(
        plot,
        x=plot.x[rows] + 0.0,
        y=plot.y[rows] + 0.0,
        fitted=None if plot.fitted is None else plot.fitted[rows],
        units=units,
        groups=plot.groups and plot.groups._replace(codes=plot.groups.codes[rows]),
        reference=plot.reference and in_order(plot.reference),
    )


def permute_groups(plot: Plot) -> nulls.Maker:
    """The labels move, and the points stay. Where each unit is in one group, whole units trade labels."""
    groups, units = plot.groups, plot.units
    assert groups is not None
    if plot.reference or plot.kind == "qq":
        raise Unusable("conflicting_options", "group needs a plot of two columns, without a reference. Leave it out.")
    if units is None:
        return lambda rng: replace(plot, groups=groups._replace(codes=rng.permutation(groups.codes)))
    of_unit = np.zeros(units.max() + 1, np.int64)
    of_unit[units] = groups.codes
    if (of_unit[units] == groups.codes).all():
        return lambda rng: replace(plot, groups=groups._replace(codes=rng.permutation(of_unit)[units]))
    # Otherwise labels trade places within their unit.
    back = np.argsort(np.argsort(units, kind="stable"))
    return lambda rng: replace(
        plot, groups=groups._replace(codes=groups.codes[np.argsort(units + rng.random(len(units)))][back])
    )


def as_answer(hidden: Hidden, limits: Limits) -> Lineup:
    case = hidden.case
    labels = [*case.plot.labels, *(case.plot.groups.labels if case.plot.groups else ())]
    longest = max(map(len, labels), default=0)
    if longest * len(hidden.panels) * points_in(case.plot) > limits.max_body_bytes:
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
        kind=case.plot.kind,
        judge=case.judge,
        tau=case.tau if case.judge == "quantile" else None,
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
