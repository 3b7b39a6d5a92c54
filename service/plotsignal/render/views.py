"""A plot placed in its frame, ready for any design to draw."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.nulls.base import Null
from plotsignal.plot import Plot
from plotsignal.render.canvas import BLUE, GROUP_COLOURS
from plotsignal.render.frame import Frame
from plotsignal.render.options import Design, as_sample
from plotsignal.stats.scaling import is_constant

#: A numeric x with more values than this is cut into this many boxes.
MOST_BOXES = 10
COLOURED: tuple[Design, ...] = ("scatter", "points", "contour", "box")
#: Groups have no order, so a curve or a tree across them would mean nothing.
FOR_GROUPS: tuple[Design, ...] = ("box", "points", "scatter", "qq")


@dataclass(frozen=True, eq=False)
class View:
    plot: Plot
    frame: Frame
    null: Null
    #: One of a lineup's, which are small and say nothing of what they show.
    is_small: bool = False

    @cached_property
    def x(self) -> Floats:
        """In pixels, as is y. A group's points are spread sideways by their rank, so that few hide each other."""
        plot, across = self.plot, self.frame.across(self.plot.x)
        if plot.x_type == "group":
            across[plot.y_order] += 0.56 * self.slot * (np.arange(len(across)) * (math.sqrt(5) - 1) / 2 % 1 - 0.5)
        return across

    @cached_property
    def y(self) -> Floats:
        return self.frame.up(self.plot.y)

    @property
    def slot(self) -> float:
        """The width that one group has."""
        return self.frame.box.width / max(len(self.frame.x.labels), 1)

    @cached_property
    def reference(self) -> "View | None":
        return replace(self, plot=self.plot.reference) if self.plot.reference else None

    def layers(self) -> Iterator[tuple[Floats, Floats, str]]:
        """The points of each colour."""
        if self.plot.groups is None:
            yield self.x, self.y, BLUE
            return
        for code in range(len(self.plot.groups.labels)):
            members = self.plot.groups.codes == code
            yield self.x[members], self.y[members], GROUP_COLOURS[code]


def choose_design(plot: Plot, asked: Design | None, many: int, usual: Design) -> Design:
    """`usual` is the design for two numeric columns of up to `many` points."""
    if plot.groups:
        allowed, what = COLOURED, "colours"
        if asked != "box" and len(plot.groups.labels) > len(GROUP_COLOURS):
            raise Unusable(
                "too_many_groups",
                f"{len(plot.groups.labels):,} groups are too many to tell apart by colour. "
                f"Merge them into {len(GROUP_COLOURS)}, or use design=box.",
            )
    elif plot.kind == "qq":
        allowed, what = ("qq", "scatter"), "one sample"
    elif plot.x_type == "group" and len(plot.x) > 2:
        allowed, what = FOR_GROUPS, "labels along x"
    elif len(plot.x) < 3:
        allowed, what = ("points", "scatter"), "so few points"
    elif all(is_constant(part.x) for part in (plot, plot.reference) if part):
        allowed, what = ("box", "points", "scatter", "qq"), "constant predictions"
    else:
        return asked or ("hexbin" if len(plot.x) > many else usual)
    if asked and asked not in allowed:
        raise Unusable("conflicting_options", f"design={asked} cannot show {what}. Use {', '.join(allowed)}.")
    return asked or allowed[0]


def as_drawn(plot: Plot, design: Design) -> Plot:
    """The plot with the x that the design needs."""
    if design == "qq" and plot.kind != "qq":
        return as_sample(plot)
    if design == "box" and plot.groups:
        return replace(
            plot, x=plot.groups.codes.astype(np.float64), x_type="group", labels=plot.groups.labels, groups=None
        )
    return plot


def box_edges(view: View) -> tuple[Floats, Floats]:
    """The centre of each box along x, and the borders between them, in the data's values."""
    scale, plot = view.frame.x, view.plot
    if scale.labels:
        centres = np.arange(len(scale.labels), dtype=np.float64)
    elif len(centres := np.unique(plot.x)) > MOST_BOXES:
        count = min(max(len(plot.x) // 12, 4), MOST_BOXES)
        shares = (np.arange(count) + 0.5) / count
        centres = scale.low * (1 - shares) + scale.high * shares
    return centres, centres[:-1] / 2 + centres[1:] / 2
