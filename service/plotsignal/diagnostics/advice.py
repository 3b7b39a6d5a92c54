"""One sentence on what to try next. It follows the verdict and the model, with details from the classical tests."""

from plotsignal.answers import BoxCox, Outlier
from plotsignal.nulls.family import FromFamily
from plotsignal.result import Result

POWERS = {-1.0: "the reciprocal", 0.0: "the logarithm", 0.5: "the square root", 2.0: "the square"}
#: A lone point this many standard errors off can make a pattern of its own, by pulling the fit.
GROSS_T = 10

FOR_RESIDUALS = {
    "linear": "The residuals rise or fall along x: recalibrate the predictions, or add x to the model",
    "nonlinear": "The residuals follow a curve: add a curved term, such as a square or a spline",
    "heteroskedastic": "The spread changes along x: weight the fit or use robust standard errors",
    "clusters": "The residuals fall into clusters: look for a grouping variable that the model lacks",
    "bias": "The residuals sit off zero as a whole: refit the intercept, and check for a shift in the data",
    "other": "The residuals change shape along x: plot them against each predictor to find the cause",
    "dispersion": "The response does not vary as much as the model says, or varies more: free its dispersion",
    "zeros": "The model expects another number of zeros: try a zero-inflated or a hurdle model",
    "outliers": "Some residuals lie far from all the others: check those rows",
}
#: For a model that already lets its variance change.
WRONG_VARIANCE = (
    "The spread does not follow the variance that the model assumes: model it, or use robust standard errors"
)
#: By family: for too much spread, and for too little.
FOR_DISPERSION = {
    "poisson": ("a negative binomial or quasi-Poisson model", "a quasi-Poisson or Conway-Maxwell-Poisson model"),
    "binomial": ("a beta-binomial or quasi-binomial model", "a quasi-binomial model"),
    "negative_binomial": (
        "estimating its dispersion, or a random effect",
        "estimating its dispersion, or a Poisson model",
    ),
}
FOR_POINTS = {
    "linear": "y follows x in a line: fit it, and check its residuals",
    "nonlinear": "y follows x in a curve: fit a spline or a polynomial, and check its residuals",
    "heteroskedastic": "The spread of y changes along x: model the spread as well as the mean",
    "clusters": "The points fall into clusters: look for the variable that separates them",
    "other": "y depends on x, but not through its mean or spread alone: look at the picture from /v1/plot",
    "non_normal": "The sample is not normal: use methods that do not assume so",
}


def advise(result: Result, outliers: list[Outlier], box_cox: BoxCox | None) -> str:
    is_against_response = any(notice.code == "against_response" for notice in result.null.warnings)
    preface = "Residuals always rise with the response, so draw them against the predictions. " * is_against_response
    return preface + (
        on_outliers(result, outliers) or (on_signal(result, box_cox) if result.signal else on_null(result))
    )


def on_outliers(result: Result, outliers: list[Outlier]) -> str | None:
    is_gross = result.given.kind == "residual" and len(outliers) == 1 and abs(outliers[0].t) > GROSS_T
    if not outliers or (result.signal and not is_gross and result.pattern != "outliers"):
        return None
    worst = outliers[0]
    place = f"row {worst.row}" if worst.row else f"the point at ({worst.x:.0f}, {worst.y:.0f})"
    if result.signal:
        return f"Check {place} first: it lies so far off that it may be the cause."
    return f"No structure stands out, but check the outlying values, starting with {place}."


def on_null(result: Result) -> str:
    null = result.null
    if null.claim.about == "exact":
        return "The fit is exact: check that the response is not among the model's inputs."
    if null.judge in ("mean", "quantile") and null.options.judge != "auto":
        return f"The {null.judge} shows no structure; judge=distribution would look at the spread too."
    if null.claim.about == "mean" and null.response == "lattice" and null.claim.family in (None, "poisson"):
        return "The mean shows no structure; a family, such as family=poisson, would have the spread judged too."
    return "No structure stands out, so there is nothing to change on this evidence."


def on_signal(result: Result, box_cox: BoxCox | None) -> str:
    plot, null, pattern = result.given, result.null, result.pattern
    if plot.reference:
        return "The residuals have changed since the reference: find what changed in the inputs, then retrain."
    if plot.x_type == "group" and pattern == "clusters":
        return "The groups sit at different levels: add the group to the model."
    if plot.x_type == "time" and pattern in ("linear", "nonlinear", "clusters"):
        return "The level moves over time: add a trend or a season to the model, or retrain on recent data."
    if pattern == "dispersion" and isinstance(null, FromFamily):
        return f"{result.headline}: try {FOR_DISPERSION[null.claim.family or ''][null.dispersion < 1]}."
    if pattern == "heteroskedastic" and (null.claim.is_weighted or null.claim.about not in ("noise", "spread")):
        return f"{WRONG_VARIANCE}."
    sentence = (FOR_RESIDUALS if plot.kind == "residual" else FOR_POINTS)[pattern]
    if pattern == "heteroskedastic" and null.response == "lattice":
        return f"{sentence}, or fit a Poisson or negative binomial model if the response counts something."
    if pattern == "nonlinear" and null.claim.family not in (None, "gaussian"):
        return f"{sentence}, or try another link."
    if box_cox and pattern in ("nonlinear", "heteroskedastic", "non_normal"):
        low, high = box_cox.interval
        if not low - 0.1 <= 1 <= high + 0.1 and abs(box_cox.power) < 2:
            nearest = min(POWERS, key=lambda power: abs(power - box_cox.power))
            name = POWERS[nearest] if low - 0.1 <= nearest <= high + 0.1 else f"the power {box_cox.power:.2g}"
            return f"{sentence}, or take {name} of the response."
    return f"{sentence}."
