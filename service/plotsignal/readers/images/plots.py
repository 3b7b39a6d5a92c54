"""From a panel to the plot that stands for it: in the axes' own units, and turned or sheared as its kind requires."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotsignal.plot import AxisUnits, Kind, Notice, Plot, Reading, Shows
from plotsignal.readers.images import kinds
from plotsignal.readers.images.panel import Axis, Panel
from plotsignal.readers.images.quantile_plots import quantile_axes
from plotsignal.readers.images.stripes import has_stripes

#: From this share of estimated points on, the caller is told.
NOTABLE_OVERPLOTTING = 0.25
#: How far an axis' scale and a marker's centre may be out together: in pixels, and in the marker's diameters.
MISPLACED_PX, MISPLACED_DIAMETERS = 1.0, 0.12
#: A response with no more levels than this puts its residuals in stripes.
FEW_LEVELS = 12

KINDS: dict[Shows, Kind] = {"qq": "qq", "residual": "residual", "actual_vs_predicted": "residual"}


def to_plot(panel: Panel, shows: Shows, claims_normality: bool) -> Plot:
    plot = BUILDERS.get(shows, as_drawn)(panel)
    assert plot.reading is not None
    is_discrete = plot.reading.is_discrete or not claims_normality
    reading = replace(plot.reading, shows=shows, is_discrete=is_discrete)
    return replace(plot, kind=KINDS.get(shows, "scatter"), reading=reading, warnings=tuple(notices(reading)))


def claims_normality(panels: Sequence[Panel], shown: Sequence[Shows]) -> bool:
    """Whether a sheet's model does, as far as its titles and its residuals tell."""
    says = [panel.all_says for panel, shows in zip(panels, shown, strict=True) if shows != "scatter"]
    # R writes the model's call under a plot.
    calls = {note.lower().split("(")[0].replace("i", "l") for panel in panels for note in panel.notes if "(" in note}
    if "glm" in calls or any("glm" in words or {"standardised", "pearson"} <= words for words in says):
        return False
    # R calls only the residuals of least squares plain "standardized residuals".
    is_least_squares = "lm" in calls or (len(says) > 1 and any({"standardised", "residual"} <= words for words in says))
    return is_least_squares or not any(
        shows == "residual" and is_striped(panel) for panel, shows in zip(panels, shown, strict=True)
    )


def is_striped(panel: Panel) -> bool:
    return panel.looks["stripes"] > kinds.SURE or has_stripes(panel.x.pixels, panel.y.pixels, panel.marker_px)


def as_drawn(panel: Panel, axes: tuple[Axis, Axis] | None = None) -> Plot:
    """`axes` are the panel's own, in the order wanted."""
    x, y = axes or (panel.x, panel.y)
    across, up = (np.sort(axis.drawn(panel.covers[:, int(axis is panel.y) :: 2]), axis=1) for axis in (x, y))
    reading = Reading(
        doubt=panel.doubt,
        covers=np.column_stack([across[:, 0], up[:, 0], across[:, 1], up[:, 1]]),
        pixels=np.column_stack([panel.x.pixels, panel.y.pixels]),
        data=np.column_stack([panel.x.data, panel.y.data]),
        error=y.pixel * (MISPLACED_PX + MISPLACED_DIAMETERS * panel.marker_px),
        units=(units_of(x), units_of(y)),
    )
    columns = {role: axis.title for role, axis in (("x", x), ("y", y)) if axis.title}
    return Plot(x.values, y.values, source="image", reading=reading, columns=columns)


def units_of(axis: Axis) -> AxisUnits:
    return "values" if axis.is_linear else "log10" if axis.scale else "pixels"


def amended(plot: Plot, **changes: object) -> Plot:
    assert plot.reading is not None
    return replace(plot, reading=replace(plot.reading, **changes))  # type: ignore[arg-type]


def sheared(plot: Plot, per_x: float, per_y: float = 0.0) -> Plot:
    """The plot of y - per_x·x against x - per_y·y. A cover becomes the box around its sheared corners."""
    assert plot.reading is not None
    x, y = plot.reading.covers[:, [0, 0, 2, 2]], plot.reading.covers[:, [1, 3, 1, 3]]
    corners = np.array([x - per_y * y, y - per_x * x])
    covers = np.vstack([corners.min(axis=2), corners.max(axis=2)]).T
    return amended(replace(plot, x=plot.x - per_y * plot.y, y=plot.y - per_x * plot.x), covers=covers)


def residual_plot(panel: Panel) -> Plot:
    plot, y = as_drawn(panel), panel.y
    if panel.x.says & {"actual", "predicted", "order"} == {"actual"} and "order" not in panel.says:
        # The response holds its own residual. Least squares leaves none of it in the fitted values.
        plot = sheared(plot, 0, np.polyfit(plot.y, plot.x, 1)[0])
    # Sizes of residuals, and residuals on a scale of probability, are piled up against their zero.
    is_unsigned = abs(y.values.min()) < 0.1 * np.ptp(y.values) and np.mean(y.values < 0.25 * y.values.max()) > 0.12
    has_zero = y.is_linear and not (is_unsigned and np.mean(y.values < -2 * y.pixel) == 0)
    return amended(plot, has_zero=has_zero and "uniform" not in panel.all_says, is_fitted="predicted" in panel.x.says)


def prediction_errors(panel: Panel) -> Plot:
    predicted = kinds.predicted_axis(panel) or panel.x
    actual = panel.y if predicted is panel.x else panel.x
    plot = as_drawn(panel, (predicted, actual))
    assert plot.reading is not None
    is_discrete = len(np.unique(actual.pixels)) <= min(FEW_LEVELS, len(plot.x) / 4)
    # Without the two scales the line of equality is unknown, and the fitted line stands in for it.
    has_zero = None not in (predicted.scale, actual.scale) and "standardised" not in predicted.says
    has_zero = has_zero and predicted.is_linear == actual.is_linear
    error = plot.reading.error * math.hypot(1, predicted.pixel / actual.pixel * has_zero)
    plot = sheared(plot, 1 if has_zero else np.polyfit(plot.x, plot.y, 1)[0])
    columns = {
        "x": predicted.title or "predicted",
        "y": f"{actual.title or 'actual'} - {predicted.title or 'predicted'}",
    }
    changes = {"has_zero": has_zero, "is_fitted": True, "is_discrete": is_discrete, "error": error}
    return amended(replace(plot, columns=columns), **changes)


def quantile_plot(panel: Panel) -> Plot:
    # What lies off the curve was read from text or from a band. A falling curve has no such chain.
    is_detrended, is_on_curve = kinds.is_detrended(panel), kinds.on_the_curve(panel)
    panel = panel if is_detrended or is_on_curve.mean() < 0.5 else panel.take(is_on_curve)
    theoretical, sample, distribution = quantile_axes(panel)
    plot = as_drawn(panel, (theoretical, sample))
    if is_detrended:
        # The line that was taken out is that of standardised values. Without scales, nothing says how steep it was.
        return amended(sheared(plot, -1), distribution="normal") if sample.is_linear and theoretical.is_linear else plot
    are_chances = all(axis.is_linear and np.abs(axis.values - 0.5).max() < 0.53 for axis in (theoretical, sample))
    return amended(plot, distribution=distribution, has_zero=are_chances and distribution == "uniform")


def leverage_plot(panel: Panel) -> Plot:
    x, y = (panel.y, panel.x) if "leverage" in panel.y.says else (panel.x, panel.y)
    has_zero = x.is_linear and y.is_linear and 0 < x.values.max() <= 1.02 and kinds.straddles_zero(y)
    return amended(as_drawn(panel, (x, y)), has_zero=has_zero)


BUILDERS = {
    "residual": residual_plot,
    "actual_vs_predicted": prediction_errors,
    "qq": quantile_plot,
    "leverage": leverage_plot,
}


def notices(reading: Reading) -> Iterator[Notice]:
    if reading.overplotted >= NOTABLE_OVERPLOTTING and reading.shows != "qq":
        yield Notice(
            "overplotted",
            f"About {reading.overplotted:.0%} of the points overlap too much to be told apart, and are estimated from "
            "the ink. Weak structure may be missed; send the points, or draw smaller markers.",
        )
    if len(reading.covers):
        yield Notice("covered", "A legend or text box lies over the plot. The area under it is not judged.")
