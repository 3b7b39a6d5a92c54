"""An answer in plain words, for a reader who has not met a residual plot."""

from datetime import UTC, datetime

import numpy as np

from plotsignal.answers import Answer, Loss, Onset
from plotsignal.plot import Plot
from plotsignal.render.heading import p_text
from plotsignal.reports.page import Fact
from plotsignal.result import Result
from plotsignal.stats.regions import Region
from plotsignal.stats.scaling import unit_of

LONGEST_NAME = 80
LOSSES = {"mean_absolute_error": "mean absolute error", "brier_score": "Brier score"}
ROLES = {"y_true": "the outcome", "y_pred": "the prediction", "fitted": "the prediction", "time": "the time"}
DIRECTIONS = {
    "worse": "The model is doing worse than before",
    "better": "The model is doing better than before",
    "different": "The model errs differently than before",
}
#: What each pattern means for a model, for a model against its reference, and for two columns.
OF_MODEL = {
    "none": "The model's errors show no pattern along {x} beyond what chance would leave.",
    "linear": "The model's errors rise or fall with {x}, so it misses a trend.",
    "nonlinear": "The model predicts too much for some values of {x} and too little for others.",
    "heteroskedastic": "The model's errors are larger for some values of {x} than for others.",
    "clusters": "The model's errors fall into separate groups, so something that divides the rows is missing from it.",
    "bias": "The model leans to one side: on the whole it predicts too much, or too little.",
    "outliers": "A few rows are much further off than the other errors make plausible.",
    "dispersion": "The outcomes vary more, or less, than the model says that they should.",
    "zeros": "There are more zeros, or fewer, than the model expects.",
    "other": "The model's errors take a different shape for different values of {x}.",
}
OF_CHANGE = {
    "none": "Its errors differ from the reference's by no more than the reference's own ups and downs would explain.",
    "linear": "Compared with the reference, the errors have tilted along {x}.",
    "nonlinear": "Compared with the reference, the errors have moved for some values of {x}.",
    "heteroskedastic": "The errors are more spread out, or less, than they were in the reference.",
    "bias": "Compared with the reference, the errors have shifted to one side.",
    "outliers": "Some rows are off by far more than the reference would lead one to expect.",
    "stuck": "One value turns up far more often than in the reference, as when a system falls back to a default.",
    "out_of_range": "Some values lie outside the reference's range, and their errors are out of line.",
    "missing": "Rows or values that the reference would lead one to expect are missing.",
    "other": "The errors are no longer distributed as they were in the reference.",
}
OF_POINTS = {
    "none": "Knowing {x} tells nothing clear about {y}: shuffled points would often look like these.",
    "linear": "{y} rises or falls steadily with {x}.",
    "nonlinear": "{y} follows {x} along a curve.",
    "heteroskedastic": "{y} varies more for some values of {x} than for others.",
    "clusters": "{x} and {y} together separate the points into groups.",
    "other": "{y} depends on {x}, though not through its average or its spread alone.",
}
OF_SAMPLE = {
    "none": "The values lie as close to the line as a normal sample's would.",
    "other": "The values bend away from the line that a normal sample would follow.",
}


def name(value: object) -> str:
    """A caller's label, at a length that a sentence can hold."""
    text = str(value).strip() or "(no label)"
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


def about(subject: str, sentence: str) -> str:
    """The sentence after its subject's name, unless it begins with that."""
    return sentence if not subject or sentence.startswith(f"'{subject}'") else f"{subject}: {sentence}"


def listed(names: list[str], most: int = 3) -> str:
    *first, last = names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last


def number(value: float, digits: int = 3) -> str:
    if value and not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    if abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


def moment(time: str | float) -> str:
    """A time of the answer's, in words. One at midnight is a day."""
    if not isinstance(time, str):
        return number(time, 6)
    at = datetime.fromisoformat(time)
    return f"{at.day} {at:%B %Y}" + (f", {at:%H:%M}" if at.hour or at.minute else "")


def span(values: tuple[float, float], is_time: bool = False) -> str:
    if is_time and -3e10 < values[0] <= values[1] < 2e11:
        low, high = (moment(datetime.fromtimestamp(end, UTC).isoformat()) for end in values)
    else:
        digits = next((digits for digits in range(3, 17) if len({number(end, digits) for end in values}) > 1), 3)
        low, high = (number(end, digits) for end in values)
    return low if low == high else f"from {low} to {high}"


def title(plot: Plot) -> str:
    if plot.source == "image":
        return "From an image"
    subjects = {"scatter": "Scatterplot", "qq": "Normality check", "residual": "Model check"}
    return "Model monitoring" if plot.reference else subjects[plot.kind]


def columns(names: dict[str, str]) -> str:
    said = "; ".join(f"“{name(column)}” as {ROLES.get(role, role)}" for role, column in names.items())
    return f"{said}." + " Times with a zone are shown in UTC." * ("time" in names)


def titles(result: Result) -> tuple[str, str]:
    """What to call x and y in a sentence."""
    plot, (x, y) = result.given, (f"“{name(title)}”" for title in result.null.axis_titles())
    if plot.kind == "residual" and plot.is_against_fitted:
        return "the prediction", y
    return x, y


def headline(answer: Answer, result: Result) -> str:
    plot, (x, y) = result.given, titles(result)
    if plot.reference:
        return DIRECTIONS[answer.direction] if answer.direction else "The model is doing about as before"
    if plot.kind == "qq":
        return result.headline
    if plot.kind == "residual":
        return f"The model's errors show {'a' if answer.signal else 'no clear'} pattern"
    return f"{y} depends on {x}" if answer.signal else f"No clear link between {x} and {y}"


def meaning(result: Result) -> str:
    plot = result.given
    if result.is_weak:
        return "There is a pattern, but it is too slight to act on."
    meanings = {"qq": OF_SAMPLE, "scatter": OF_POINTS, "residual": OF_CHANGE if plot.reference else OF_MODEL}[plot.kind]
    x, y = titles(result)
    return meanings.get(result.pattern, meanings["other"]).format(x=x, y=y)


def chance(p_value: float) -> str:
    if p_value > 0.25:
        return ""
    odds = "fewer than 1 check in 100,000" if p_value < 1e-5 else f"about 1 check in {float(f'{1 / p_value:.2g}'):,.0f}"
    return f"With nothing to find, {odds} would look like this."


def change(ratio: float) -> str:
    return f"{number(ratio, 2)}×" if ratio >= 2 else f"{round(100 * (ratio - 1)):+d}%".replace("-", "−")  # noqa: RUF001


def loss_sentence(loss: Loss | None) -> str:
    if loss is None or loss.reference is None:
        return ""
    return f"The {LOSSES[loss.metric]} is {number(loss.value)}, where the reference has {number(loss.reference)}."


def level_and_spread(result: Result) -> str:
    """Beside the reference's, if there is one."""
    plot = result.null.plot
    if plot.reference is None or len(plot.y) < 2:
        return ""
    (mean, spread), (old_mean, old_spread) = (
        [number(float(value) * unit_of(y)) for value in (np.mean(y / unit_of(y)), np.std(y / unit_of(y)))]
        for y in (plot.y, plot.reference.y)
    )
    return f"Their mean is {mean} (it was {old_mean}), and their standard deviation {spread} (it was {old_spread})."


def loss_cell(loss: Loss | None) -> str:
    return "" if loss is None else number(loss.value) + ("" if loss.ratio is None else f" ({change(loss.ratio)})")


def facts(answer: Answer, result: Result) -> list[Fact]:
    found, reference, loss = [], result.given.reference, answer.loss
    if loss:
        label, value = LOSSES[loss.metric], number(loss.value)
        before = "" if loss.reference is None else f"was {number(loss.reference)}"
        before += "" if loss.ratio is None else f" ({change(loss.ratio)})"
        found.append(Fact(value, label[0].upper() + label[1:], before))
    size = answer.effect_size
    strength = "slight" if size < 0.1 else "small" if size < 0.3 else "moderate" if size < 0.5 else "large"
    notes = [f"against {len(reference.x):,}"] if reference else []
    notes += [f"{answer.input.dropped:,} incomplete"] if answer.input.dropped else []
    return [
        *found,
        Fact(f"{answer.input.n:,}", "Points" if answer.input.source == "image" else "Rows", "; ".join(notes)),
        Fact(
            p_text(answer.p_adjusted or answer.p_value), "p-value", f"signal at {result.null.options.alpha:g} or less"
        ),
        Fact(f"{size:.2f}", "Effect size", f"{strength if answer.signal else 'unproven'}, from 0 to 1"),
    ]


def marks(regions: list[Region], result: Result) -> list[str]:
    """A sentence for each label of the picture's regions, with their places."""
    plot, (x, y) = result.null.drawn, titles(result)
    places: dict[str, list[str]] = {}
    for region in regions:
        if not region.y and region.x == (plot.x.min(), plot.x.max()):
            return [f"{region.label[0].upper()}{region.label[1:]}, throughout."]
        if plot.x_type == "group":
            place = listed([name(label) for label in plot.labels[int(region.x[0]) : int(region.x[1]) + 1]])
        else:
            place = span(region.x, plot.x_type == "time")
        places.setdefault(region.label, []).append(place + (f", with {y} {span(region.y)}" if region.y else ""))
    return [f"{label[0].upper()}{label[1:]} where {x} is {' or '.join(found)}." for label, found in places.items()]


def since(onset: Onset) -> tuple[str, str]:
    """The time, and then its interval."""
    time, earliest, latest = (moment(time) for time in (onset.time, onset.earliest, onset.latest))
    if earliest == latest:
        return f"Since {time}.", ""
    return f"Since about {time}.", f"With 95% confidence, it began between {earliest} and {latest}."
