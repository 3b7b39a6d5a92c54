"""One sentence on what to try next. It follows the verdict, and takes the details from the classical tests."""

from plotsignal.answers import BoxCox, Outlier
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
    plot = result.given
    is_gross = plot.kind == "residual" and len(outliers) == 1 and abs(outliers[0].t) > GROSS_T
    if outliers and (is_gross or not result.signal):
        worst = outliers[0]
        place = f"row {worst.row}" if worst.row else f"the point at ({worst.x:.0f}, {worst.y:.0f})"
        if result.signal:
            return f"Check {place} first: it lies so far off that it may be the cause."
        return f"No structure stands out, but check the outlying values, starting with {place}."
    if not result.signal:
        if result.null.judge in ("mean", "quantile"):
            return f"The {result.null.judge} shows no structure; judge=distribution would look at the spread too."
        return "No structure stands out, so there is nothing to change on this evidence."
    if plot.reference:
        return "The residuals have changed since the reference: find what changed in the inputs, then retrain."
    if plot.x_type == "group" and result.pattern == "clusters":
        return "The groups sit at different levels: add the group to the model."
    if plot.x_type == "time" and result.pattern in ("linear", "nonlinear", "clusters"):
        return "The level moves over time: add a trend or a season to the model, or retrain on recent data."
    sentence = (FOR_RESIDUALS if plot.kind == "residual" else FOR_POINTS)[result.pattern]
    if box_cox and result.pattern in ("nonlinear", "heteroskedastic", "non_normal"):
        low, high = box_cox.interval
        if not low - 0.1 <= 1 <= high + 0.1 and abs(box_cox.power) < 2:
            nearest = min(POWERS, key=lambda power: abs(power - box_cox.power))
            name = POWERS[nearest] if low - 0.1 <= nearest <= high + 0.1 else f"the power {box_cox.power:.2g}"
            return f"{sentence}, or take {name} of the response."
    return f"{sentence}."
