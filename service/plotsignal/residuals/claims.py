"""What a model claims of its residuals, and the scale on which to hold it to that.

A model is not held to what it makes by construction: the stripes of whole numbers, the spread that its family or a
bounded scale implies, the tilt of shrinkage, or noise in the last bits.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from plotsignal.errors import Unusable
from plotsignal.options import Options
from plotsignal.plot import FamilyName, Judge, LinkName, Notice, Plot, Response
from plotsignal.residuals.equations import SOLVED, standardised_sums
from plotsignal.residuals.families import FAMILIES
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.glm import as_response, is_as_sent
from plotsignal.residuals.recognition import recognise
from plotsignal.residuals.response import is_whole, response_of, scale_of
from plotsignal.residuals.shrinkage import EXACTLY_ZERO, unshrunk
from plotsignal.residuals.stripes import find_stripes
from plotsignal.stats.ties import NEGLIGIBLE, noise_of, with_ties

#: `noise`: errors alike at every x. `spread`: a mean of zero and a constant variance. `mean`: a mean of zero. `family`
#: and `simulations`: their distribution. `uniform`: quantile residuals. `exact`: no error at all.
About = Literal["noise", "spread", "mean", "family", "simulations", "uniform", "exact"]


class Claim(NamedTuple):
    about: About = "noise"
    response: Response = "continuous"
    family: FamilyName | None = None
    link: LinkName | None = None
    #: As in `Fit`.
    excess: float = 0.0
    is_own: bool = False
    #: What the judged residuals are, where they are not the ones that were sent.
    title: str | None = None
    #: The response less its predicted mean, before any weighting or stretching.
    on_response_scale: Plot | None = None
    is_weighted: bool = False
    warnings: tuple[Notice, ...] = ()

    @property
    def judge(self) -> Judge:
        return "mean" if self.about == "mean" or self.response == "binary" else "distribution"

    def noting(self, code: str, detail: str) -> "Claim":
        return self._replace(warnings=(*self.warnings, Notice(code, detail)))


def claim_of(plot: Plot, options: Options) -> tuple[Plot, Claim]:
    """The residual plot as it is to be judged, and what for. Raises `Unusable` where it cannot be what was declared."""
    if plot.source == "image":
        return plot, Claim()
    if plot.kind != "residual":
        return with_ties(plot), Claim()
    plot, claim = against_predictions(plot, Claim())
    if plot.fitted is None:
        if options.family not in (None, "gaussian") or options.trials is not None:
            raise Unusable("conflicting_options", "family and trials need the predictions. Name them with fitted.")
        return without_fit(with_ties(plot), claim, options)
    # A caller who asks for the residuals' distribution or quantile means the residuals that were sent.
    as_sent = options.judge == "quantile" or (options.judge == "distribution" and options.family is None)
    plot, fit = (plot, None) if as_sent else recognise(plot, options)
    if fit:
        plot, claim = as_fitted(plot, fit, claim)
    claim = claim._replace(on_response_scale=plot)
    if plot.simulations is not None and options.judge != "quantile":
        return plot, claim._replace(about="simulations")
    assert plot.fitted is not None
    noise = noise_of(plot.fitted, plot.y, plot.x_order)
    # An ill-conditioned fit leaves more than arithmetic does, but still nothing beside the range of its predictions.
    ends = plot.fitted[plot.x_order[[0, -1]]].tolist()
    room = max(10 * noise, min(1e4 * noise, NEGLIGIBLE * abs(ends[1] - ends[0])))
    if max(plot.y[plot.y_order[-1]], -plot.y[plot.y_order[0]]) <= room:
        detail = (
            "The fit is exact: the residuals are only the rounding of arithmetic. Is the response among the inputs?"
        )
        return replace(plot, y=np.zeros(len(plot.y))), claim._replace(about="exact").noting("exact_fit", detail)
    plot = with_ties(plot, noise)
    if fit and fit.claims_family and options.judge != "mean" and plot.units is None:
        is_binary = fit.family == "binomial" and fit.weights.max() == 1
        response: Response = "binary" if is_binary else "lattice" if fit.has_counts else "continuous"
        return plot, claim._replace(about="family", response=response)
    if as_sent:
        return weighted(plot, claim._replace(response=response_of(plot)))
    plot, claim = by_scale(plot, claim, fit)
    if claim.about == "noise" and not fit and is_uniform(plot):
        return without_fit(plot, claim, options)
    if options.judge == "auto" and (recalibrated := unshrunk(plot, claim.response == "binary", claim.is_own)):
        plot, is_clear = recalibrated
        if is_clear:
            detail = (
                "The residuals rise with the predictions about a mean of zero, as those of a mixed or penalised model "
                "do by construction. They are judged without that trend."
            )
            claim = claim._replace(title="residual, less the trend of shrinkage").noting("shrinkage", detail)
    return weighted(plot, claim)


def against_predictions(plot: Plot, claim: Claim) -> tuple[Plot, Claim]:
    """Residuals are part of the response, so they rise with it however good the model is."""
    if plot.x_type != "number" or (plot.fitted is not None and "y_true" in plot.columns and "x" not in plot.columns):
        return plot, claim
    with np.errstate(all="ignore"):
        fitted = plot.x - plot.y
        if plot.fitted is None or plot.is_against_fitted:
            # Least squares leaves its residuals at right angles to the predictions, and to nothing else by chance.
            is_orthogonal = max(map(abs, standardised_sums(plot.y, fitted))) < SOLVED / 10
            is_response = is_orthogonal and bool(np.ptp(fitted) > 1e-6 * np.ptp(plot.y))
            is_response = is_response and standardised_sums(plot.y, plot.x)[1] > 1
        else:
            is_response, fitted = np.abs(fitted - plot.fitted).max() <= 1e-3 * np.abs(plot.y).mean(), plot.fitted
    if not is_response:
        return plot, claim
    detail = (
        "The residuals were drawn against the response, which they rise with in any model, since they are part of it. "
        "They are judged against the predictions instead."
    )
    names = {role: name for role, name in plot.columns.items() if role != "x"}
    names = names if "x" in plot.columns and plot.fitted is fitted else names | {"fitted": "prediction"}
    return replace(plot, x=fitted, fitted=fitted, columns=names), claim.noting("against_response", detail)


def as_fitted(plot: Plot, fit: Fit, claim: Claim) -> tuple[Plot, Claim]:
    claim = claim._replace(family=fit.family, link=fit.link, excess=fit.excess, is_own=fit.is_own)
    if (scaled := as_response(plot, fit)) is plot or is_as_sent(plot, fit):
        return scaled, claim
    model = FAMILIES[fit.family].title if fit.family else "generalised linear"
    detail = f"These are the residuals of a {model} model. They are judged by the response behind them."
    claim = claim._replace(title="response - predicted mean").noting("glm_residuals", detail)
    # Only now can the response be known for what it is.
    return (scaled, claim) if scaled.is_against_fitted else against_predictions(scaled, claim)


def by_scale(plot: Plot, claim: Claim, fit: Fit | None) -> tuple[Plot, Claim]:
    """The claim that follows from the family, or else from the values that the response takes."""
    fitted = plot.fitted
    assert fitted is not None
    scale = scale_of(fitted, plot.y, plot.x_order)
    may_be_flipped = scale is None and "y_true" not in plot.columns and not claim.title
    if may_be_flipped and (scale := scale_of(fitted, -plot.y, plot.x_order)):
        plot, claim = replace(plot, y=-plot.y), claim._replace(title="residual, with its sign turned")
    if scale is None:
        levels, step = find_stripes(fitted, plot.y, plot.x_order)
        if step:
            means = levels - plot.y / step
            scale = scale_of(means, plot.y / step, plot.x_order) or "steps"
            # The levels have no zero of their own, but counts crowd their floor.
            scale = "steps" if scale in ("counts", "large counts") and np.mean(levels == 0) < 0.02 else scale
            plot, claim = (
                replace(plot, y=plot.y / step, fitted=means),
                claim._replace(title="residual, in the response's steps"),
            )
    response: Response = "binary" if scale == "binary" else "piled" if scale in ("shares", "amounts") else "lattice"
    claim = claim._replace(response=response if scale else "continuous")
    if fit and fit.family != "gaussian":
        return plot, claim._replace(about="mean")
    # In R, plain residuals that sum to zero are those of least squares, be it shrunk or nonlinear.
    is_plain = plot.columns.get("residuals") == ".resid" and abs(standardised_sums(plot.y, fitted)[0]) < EXACTLY_ZERO
    is_least_squares = fit is not None or is_plain
    if scale is None or (is_least_squares and scale in ("amounts", "large counts")):
        return plot, claim._replace(response="continuous")
    is_even = scale == "steps" or (is_least_squares and scale == "counts")
    return plot, claim._replace(about="spread" if is_even else "mean")


def without_fit(plot: Plot, claim: Claim, options: Options) -> tuple[Plot, Claim]:
    if options.judge == "auto" and is_uniform(plot):
        detail = (
            "The residuals fill the range from 0 to 1, so they are judged as quantile residuals, which are uniform."
        )
        edge = 1 / 500
        plot = replace(plot, y=special.ndtri(np.clip(plot.y, edge, 1 - edge)))
        return plot, claim._replace(about="uniform", title="quantile residual").noting("quantile_residuals", detail)
    return weighted(plot, claim)


def is_uniform(plot: Plot) -> bool:
    """Whether the residuals lie between 0 and 1 and come near both, as DHARMa's do."""
    low, high, reach = plot.y[plot.y_order[0]], plot.y[plot.y_order[-1]], min(max(7 / len(plot.y), 0.03), 0.35)
    return 0 <= low < reach and 1 - reach < high <= 1 and "y_true" not in plot.columns and len(np.unique(plot.y)) > 5


def weighted(plot: Plot, claim: Claim) -> tuple[Plot, Claim]:
    """Rates and shares of whole counts become those counts. Other residuals are scaled to a weight of one."""
    if plot.weights is None:
        return plot, claim
    claim, weights = claim._replace(is_weighted=True), plot.weights / plot.weights.max()
    if claim.about == "mean" and plot.fitted is not None:
        rates = plot.fitted + plot.y
        if rates.min() > -1e-6 and is_whole(rates * plot.weights, plot.y, 1.0) and not is_whole(rates, plot.y, 1.0):
            plot = replace(plot, y=plot.y * plot.weights, fitted=plot.fitted * plot.weights, weights=None)
            return plot, claim._replace(response="lattice", title="count - predicted count")
    plot = replace(plot, y=plot.y * np.sqrt(weights / weights.mean()), fitted=None, weights=None)
    return plot, claim._replace(response="continuous", title="weighted residual")
