"""A plot, checked and with every choice about it made, ready to be examined."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from plotsignal.arrays import Bools, Floats
from plotsignal.errors import Unusable
from plotsignal.inference.evidence import Criteria, Judge
from plotsignal.plot import Notice, Plot
from plotsignal.residuals.glm import LARGEST_MEDIAN, on_response_scale

#: `lattice` is a rating or a small count.
Response = Literal["binary", "lattice", "continuous"]

FEWEST_COMPARED = 10


@dataclass(frozen=True)
class Case:
    plot: Plot
    judge: Judge | None = None
    tau: float = 0.5
    response: Response = "continuous"
    warnings: tuple[Notice, ...] = ()


def prepare(plot: Plot, criteria: Criteria) -> Case:
    """Raises `Unusable` for a plot that cannot be judged as asked."""
    if plot.units is not None:
        check_units(plot)
    if plot.kind != "residual":
        return Case(plot)

    response, warnings = response_of(plot), []
    if response == "continuous" and (scaled := as_judged(plot, criteria)) is not plot:
        plot, response = scaled, response_of(scaled)
        detail = "These are the residuals of a logistic or count model. They are judged as response less prediction."
        warnings.append(Notice("glm_residuals", detail))
    if plot.reference and response != "continuous" and (before := response_of(plot.reference)) != response:
        # A batch can be all zeros and ones by chance; the longer table says what the response is.
        response = before if len(plot.reference.y) > len(plot.y) else response
    if response != "continuous":
        refuse_hard_labels(plot, response, criteria)
    judge = criteria.judge if criteria.judge != "auto" else "distribution" if response == "continuous" else "mean"
    if is_constant(plot.x):
        has_varied = plot.reference and not is_constant(plot.reference.x)
        detail = "though the reference's vary" if has_varied else "so only bias is judged"
        warnings.append(Notice("constant_predictions", f"All predictions are equal, {detail}."))
    if plot.reference:
        plot, beyond = within_reference(plot, plot.reference)
        if beyond:
            detail = f"{beyond:,} of {beyond + len(plot.x):,} rows lie beyond the reference's range and are not judged."
            warnings.append(Notice("beyond_reference", detail))
    return Case(plot, judge, criteria.tau, response, tuple(warnings))


def as_judged(plot: Plot, criteria: Criteria) -> Plot:
    """A caller who asks for the residuals' distribution or quantile means the residuals that were sent."""
    return on_response_scale(plot) if criteria.judge in ("auto", "mean") else plot


def is_constant(values: Floats) -> bool:
    return values[0] == values[-1] and values.min() == values.max()


def response_of(plot: Plot) -> Response:
    if plot.fitted is None or plot.source == "image":
        return "continuous"
    # The head of a continuous response settles the matter without a pass over all rows.
    for rows in (slice(16), slice(None)):
        residuals = plot.y[rows]
        if max(np.abs(residuals).max(), np.abs(plot.fitted[rows]).max()) > 1e12:
            return "continuous"
        halves = 2 * (plot.fitted[rows] + residuals)
        # Room for fitted values and residuals that were saved to two decimals.
        if np.abs(halves - np.rint(halves)).max() > 0.021 * min(1.0, np.abs(plot.y).max()):
            return "continuous"
    values = np.rint(halves) / 2
    whole, low, high = bool((values == np.rint(values)).all()), values.min(), values.max()
    if whole and low >= 0 and high <= 1:
        return "binary"
    is_rating = high - low <= 10 and max(-low, high) <= 20
    is_count = whole and low >= 0 and np.median(values) <= LARGEST_MEDIAN
    return "lattice" if is_rating or is_count else "continuous"


def refuse_hard_labels(plot: Plot, response: Response, criteria: Criteria) -> None:
    assert plot.fitted is not None
    if (plot.fitted != np.rint(plot.fitted)).any():
        return
    if response == "binary":
        labels = plot.fitted.min() >= 0 and plot.fitted.max() <= 1
    else:
        # Whole-number forecasts of counts look much the same, but are right less often. Naming a judge says so.
        labels = criteria.judge == "auto" and 1 < len(np.unique(plot.fitted)) <= 20 and np.mean(plot.y == 0) > 0.5
    if labels:
        raise Unusable(
            "hard_labels",
            "The predictions are class labels, which say nothing of the model's confidence. Send the predicted "
            "probabilities of one class, with a 0/1 response."
            + (" If they are rounded counts or ratings, set judge=mean or judge=quantile." * (response != "binary")),
        )


def within_reference(plot: Plot, reference: Plot) -> tuple[Plot, int]:
    """The rows that the reference has something to say about, and the number of the others."""
    if plot.x_type == "group":
        inside = np.isin(plot.x, reference.x)
    else:
        inside = (plot.x >= reference.x.min()) & (plot.x <= reference.x.max())
    count = int(inside.sum())
    if count < min(FEWEST_COMPARED, len(inside)):
        raise Unusable(
            "beyond_reference",
            f"Only {count} of {len(inside):,} rows lie within the reference's range of x, so there is too little to "
            "compare. Send a reference that covers these predictions, or judge the rows without one.",
        )
    return (plot if count == len(inside) else subset(plot, inside)), len(inside) - count


def subset(plot: Plot, rows: Bools) -> Plot:
    fitted, units = (None if column is None else column[rows] for column in (plot.fitted, plot.units))
    return replace(plot, x=plot.x[rows], y=plot.y[rows], fitted=fitted, units=units)  # type: ignore[arg-type]


def check_units(plot: Plot) -> None:
    assert plot.units is not None
    if plot.kind == "qq":
        raise Unusable("conflicting_options", "A Q-Q plot takes no unit. Send one value for each unit instead.")
    if plot.reference is None and plot.units.min() == plot.units.max():
        raise Unusable(
            "too_few_units",
            "All rows are of one unit, which leaves nothing to compare it with. Send more units, or a reference.",
        )
