"""A report's sections: what was found, where, and since when."""

from collections.abc import Callable
from functools import partial

from plotsignal.answers import Answer
from plotsignal.diagnostics.report import diagnose
from plotsignal.errors import InputError, TooLarge
from plotsignal.render.chart import draw_chart, has_quantile_residuals
from plotsignal.render.timeline import draw_timeline, has_timeline
from plotsignal.reports import words
from plotsignal.reports.figures import figure
from plotsignal.reports.page import Section
from plotsignal.reports.parts import Part, cards_of, listing, parts_of
from plotsignal.result import Result
from plotsignal.search.schemas import BatchAnswer, Condition

#: Judges the same data again as a batch, with this option set to `all`.
Search = Callable[[str], BatchAnswer]

RESIDUAL = "A residual is the outcome less its prediction: above zero, the model predicted too little."
QUANTILE_RESIDUAL = (
    "A quantile residual says where an outcome lies among those that the model expects: above zero, it is on the high "
    "side. Under a sound model they are standard normal noise."
)
SEARCHED = "The rows were split by each other column and each pair of them, and all the parts were compared."


def what(answer: Answer, result: Result, name: str = "") -> Section:
    plot = result.given
    heading = "What changed" if plot.reference and answer.signal else "What was found"
    section = Section("what", heading, words.about(name, f"{result.headline}."))
    if plot.kind == "residual" and plot.source == "points" and len(plot.y):
        section.paragraphs = [
            f"{QUANTILE_RESIDUAL if has_quantile_residuals(result.null) else RESIDUAL} {words.level_and_spread(result)}"
        ]
    section.figure = figure(partial(draw_chart, result=result))
    if answer.signal and (plot.reading is None or plot.reading.units == ("values", "values")):
        section.marks = words.marks([at for at in result.regions() if at.points is None], result)
    if answer.signal and not plot.reference:
        section.advice = (answer.diagnostics or diagnose(result)).advice
    return section


def where(answer: Answer, result: Result, search: Search) -> tuple[Section | None, Part | None]:
    """What a table's other columns say about its residuals, and the part that they single out, if any."""
    plot = result.given
    if plot.kind != "residual" or plot.source == "image":
        return None, None
    try:
        columns = [part for part in parts_of(search("against")) if part.name != words.name(plot.x_name)]
        slices = parts_of(search("slices")) if columns and plot.reference else []
    except TooLarge as error:
        return Section("where", "Where", "The table is too large to search.", [error.detail]), None
    except InputError:
        # No column can be searched.
        return None, None
    if blamed := [part for part in columns if part.answer.signal and blame_of(part)]:
        return among_inputs(blamed, slices), blamed[0]
    if slices:
        return among_slices(slices, answer.signal)
    return among_columns(columns) if columns else None, None


def blame_of(part: Part) -> str:
    return next((notice.detail for notice in part.answer.warnings if notice.code == "broken_input"), "")


def among_inputs(blamed: list[Part], slices: list[Part]) -> Section:
    names = [part.name for part in blamed]
    said = f"In the input{'s' * (len(names) > 1)} {words.listed([f'“{name}”' for name in names])}"
    # A slice by another column says whose values broke.
    if slices and slices[0].answer.signal and {words.name(each.column) for each in conditions(slices[0])} - set(names):
        said += f", and most in the rows with {slices[0].name}"
    return Section("where", "Where", f"{said}.", list(map(blame_of, blamed)), cards=cards_of(blamed[:2]))


def conditions(part: Part) -> list[Condition]:
    """A slice without any is all the rows that the other slices leave."""
    return getattr(part.answer, "slice", None) or []


def among_columns(columns: list[Part]) -> Section:
    found = [f"“{part.name}”" for part in columns if part.answer.signal]
    said = (
        f"The errors show a pattern along {words.listed(found)}." if found else "No other column explains the errors."
    )
    section = listing(said, columns)
    section.heading, section.paragraphs = "Other columns", ["The residuals were drawn against each other column."]
    return section


def among_slices(slices: list[Part], is_signal: bool) -> tuple[Section, Part | None]:
    found = [part for part in slices if part.answer.signal]
    named = [part for part in found if conditions(part)]
    if len(named) < len(found):
        most = f", and most in the rows with {found[0].name}" if conditions(found[0]) else " the rows"
        said = f"Throughout{most}."
        return Section("where", "Where", said, [SEARCHED], cards=cards_of(found if named else [])), None
    if not found:
        said = "No one part of the rows explains it." if is_signal else "No part of the rows stands out."
        return Section("where", "Where", said, [SEARCHED]), None
    others = f", and in {len(found) - 1} other part{'s' * (len(found) > 2)}" * (len(found) > 1)
    said = f"In the rows with {found[0].name}{others}."
    return Section("where", "Where", said, [SEARCHED], cards=cards_of(found)), found[0]


def when(part: Part, result: Result) -> Section | None:
    answer = part.answer
    if not has_timeline(result.null.plot):
        return None
    section = Section("when", "Since when", "No clear start within these rows.")
    section.paragraphs = [f"This is for {part.name}."] if part.name else []
    if answer.onset:
        section.answer, interval = words.since(answer.onset)
        section.paragraphs += [interval] if interval else []
    elif answer.signal:
        section.paragraphs.append("It may have begun with the first of them, or earlier.")
    else:
        section.heading, section.answer = "Over time", "No clear change."
    section.figure = figure(partial(draw_timeline, result=result), extra_height=60)
    return section
