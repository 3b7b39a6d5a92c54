"""From an answer to its page: the verdict, what was found, where, since when, and a lineup."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

from plotsignal import cost
from plotsignal.answers import Answer
from plotsignal.diagnostics.report import diagnose
from plotsignal.errors import InputError
from plotsignal.render.chart import draw_chart
from plotsignal.render.picture import p_text
from plotsignal.render.timeline import draw_timeline, has_timeline
from plotsignal.reports import words
from plotsignal.reports.figures import Lineup, figure, lineup_of
from plotsignal.reports.page import Card, Fact, Page, Row, Section, render
from plotsignal.reports.schemas import Report, ReportOptions
from plotsignal.result import Result
from plotsignal.search import BatchAnswer
from plotsignal.settings import Limits

MOST_CARDS, MOST_ROWS, MOST_WARNINGS = 6, 40, 8
#: These cast no doubt on the verdict, so they go at the foot of the page.
MINOR_WARNINGS = ("beyond_reference", "glm_residuals")
#: What the plots of a batch are called, by the option that made them.
NOUNS = {"group_by": "segments", "against": "columns", "pairs": "pairs of columns", "slices": "slices"}
#: Judges the same data as a batch, with one more option.
Search = Callable[[str], BatchAnswer]


class Part(NamedTuple):
    """One plot of many, with its answer or the reason why it has none."""

    name: str
    answer: Answer | None
    reason: str = ""


def write_report(answer: Answer | BatchAnswer, options: ReportOptions, search: Search, limits: Limits) -> Report:
    # Twenty-odd pictures are heavy work whatever the size of the data.
    cost.expect(pixels=2 * cost.LIGHT_PIXELS)
    if isinstance(answer, BatchAnswer):
        noun = NOUNS.get(options.splits[0], "classes") if options.splits else "plots"
        page = page_of_many(parts_of(answer), noun, [notice.detail for notice in answer.warnings], options, limits)
    else:
        page = page_of_one(answer, options, search, limits)
    return Report(render(page), page.verdict == "signal", page.headline, answer)


def parts_of(batch: BatchAnswer) -> list[Part]:
    return [
        Part(words.name(entry.id), entry)
        if isinstance(entry, Answer)
        else Part(words.name(entry.id), None, entry.error.detail)
        for entry in batch.results
    ]


def page_of_one(answer: Answer, options: ReportOptions, search: Search, limits: Limits) -> Page:
    result = answer.result()
    where, place = where_section(answer, result, search)
    headline = words.headline(answer, result)
    if place and not answer.signal:
        headline = "No clear signal as a whole, but one part stands out"
    summary = [words.meaning(result), words.loss_sentence(answer.loss), words.chance(answer.p_value)]
    # A fault in a few rows is easier to date in those rows.
    timed = place if place and place.answer and place.answer.onset and not answer.onset else Part("", answer)
    sections = [what_section(answer, result), where, when_section(timed)]
    return Page(
        options.title or default_title(result),
        answer.verdict,
        headline,
        " ".join(filter(None, summary)),
        words.facts(answer, result),
        [section for section in sections if section],
        *lineup_section(result, "", limits),
        [notice.detail for notice in answer.warnings if notice.code not in MINOR_WARNINGS],
        method(answer, result),
    )


def page_of_many(parts: list[Part], noun: str, warnings: list[str], options: ReportOptions, limits: Limits) -> Page:
    judged = [(part.name, part.answer) for part in parts if part.answer]
    signals = [name for name, answer in judged if answer.signal]
    facts = [
        Fact(f"{len(signals):,}", "With a signal"),
        Fact(f"{len(judged) - len(signals):,}", "Without"),
        Fact(f"{len(parts) - len(judged):,}", "Not judged"),
    ]
    if not judged:
        every = list_section(parts, "Each gives its reason.")
        headline = f"None of the {noun} could be judged"
        return Page(options.title or "Report", "error", headline, "", facts, [every], None, "", warnings, [])

    name, lead = min(judged, key=lambda pair: (not pair[1].signal, pair[1].p_value))
    result = lead.result()
    finding = "a change from the reference" if result.given.reference else "a pattern"
    if not signals:
        headline = f"None of the {len(judged):,} {noun} shows {finding}"
    elif noun == "slices":
        headline = f"The fault lies in {words.listed(signals, 1)}"
    else:
        headline = f"{len(signals):,} of {len(judged):,} {noun} {'shows' if len(signals) == 1 else 'show'} {finding}"
    summary = [f"The {'clearest' if signals else 'closest call'} is {name}.", words.meaning(result)]
    summary += [words.loss_sentence(lead.loss), words.chance(lead.p_adjusted or lead.p_value)]

    where = list_section(parts, f"In {words.listed(signals)}." if signals else f"In none of the {noun}.", shown=lead)
    notes = {
        notice.detail: of
        for of, answer in judged
        if answer.signal or answer is lead
        for notice in answer.warnings
        if notice.code not in MINOR_WARNINGS
    }
    warnings += [f"{of}: {detail}" for detail, of in notes.items()][:MOST_WARNINGS]
    sections = [what_section(lead, result, name), where, when_section(Part(name, lead))]
    return Page(
        options.title or default_title(result),
        lead.verdict,
        headline,
        " ".join(filter(None, summary)),
        facts,
        [section for section in sections if section],
        *lineup_section(result, name, limits),
        warnings,
        method(lead, result),
    )


def default_title(result: Result) -> str:
    plot = result.given
    if plot.source == "image":
        return "An image of a plot"
    subjects = {"scatter": "Scatterplot", "qq": "Normality check", "residual": "Model check"}
    return "Model monitoring" if plot.reference else subjects[plot.kind]


def what_section(answer: Answer, result: Result, name: str = "") -> Section:
    plot = result.given
    heading = "What changed" if plot.reference and answer.signal else "What was found"
    section = Section("what", heading, f"{name}: {result.headline}." if name else f"{result.headline}.")
    if plot.kind == "residual":
        section.paragraphs = [
            "A residual is the outcome less its prediction: above zero, the model predicted too little."
        ]
    section.figure = figure(partial(draw_chart, result=result))
    if answer.signal and plot.source == "points":
        section.marks = words.marks(result.null.locate(result.pattern), result)
    if answer.signal and not plot.reference:
        section.advice = (answer.diagnostics or diagnose(result)).advice
    return section


def where_section(answer: Answer, result: Result, search: Search) -> tuple[Section | None, Part | None]:
    """What the table's other columns say, and the first part of the rows that they single out."""
    plot = result.given
    if plot.kind != "residual" or plot.source == "image":
        return None, None
    try:
        columns = [part for part in parts_of(search("against")) if part.answer]
        slices = parts_of(search("slices")) if plot.reference else []
    except InputError as error:
        return (Section("where", "Where", "Not searched.", [error.detail]) if error.status == 413 else None), None
    columns = [part for part in columns if part.name != words.name(plot.x_name)]
    if not columns:
        return None, None
    if not plot.reference:
        found = [f"“{part.name}”" for part in columns if part.answer and part.answer.signal]
        said = f"The errors also depend on {words.listed(found)}." if found else "No other column explains the errors."
        section = list_section(columns, said)
        section.heading, section.paragraphs = "Other columns", ["The residuals were drawn against each other column."]
        return section, None

    found_slices = [part for part in slices if part.answer and part.answer.signal]
    if not found_slices:
        said = "No one part of the rows explains it." if answer.signal else "No part of the rows stands out."
        return Section("where", "Where", said, [SEARCHED]), None
    section = list_section(found_slices, f"In the rows where {found_slices[0].name}.")
    section.paragraphs, section.rows = [SEARCHED], []
    return section, found_slices[0]


SEARCHED = (
    "The rows were split by every other column and by every pair of them, and each part was held against the reference."
)


def list_section(parts: Sequence[Part], said: str, shown: Answer | None = None) -> Section:
    """A picture of the first signals, except one that is `shown` already, and a table of all."""
    pictured = [part for part in parts if part.answer and part.answer.signal and part.answer is not shown]
    section = Section(
        "where", "Where", said, cards=[card_of(part, is_small=len(pictured) > 1) for part in pictured[:MOST_CARDS]]
    )
    section.rows = [row_of(part) for part in parts[:MOST_ROWS]]
    if rest := parts[MOST_ROWS:]:
        signals, errors = (
            sum(bool(part.answer and part.answer.signal) for part in rest),
            sum(not part.answer for part in rest),
        )
        section.footnote = f"And {len(rest):,} more, of which {signals:,} have a signal and {errors:,} were not judged."
    return section


def row_of(part: Part) -> Row:
    if (answer := part.answer) is None:
        return Row(part.name, "error", part.reason)
    p_value = p_text(answer.p_adjusted or answer.p_value)
    finding = answer.result().headline if answer.signal else ""
    return Row(part.name, answer.verdict, finding, f"{answer.input.n:,}", words.loss_cell(answer.loss), p_value)


def card_of(part: Part, is_small: bool) -> Card:
    assert part.answer
    return Card(row_of(part), figure(partial(draw_chart, result=part.answer.result()), is_small))


def when_section(part: Part) -> Section | None:
    assert part.answer
    answer, result = part.answer, part.answer.result()
    if not has_timeline(result.given):
        return None
    if answer.onset:
        said, interval = words.since(answer.onset)
    elif answer.signal:
        said, interval = (
            "No start is visible within these rows.",
            "It may have begun with the first of them, or earlier.",
        )
    else:
        said, interval = "Nothing to date: there is no clear change.", ""
    section = Section("when", "Since when" if answer.signal else "Over time", said)
    section.paragraphs = list(filter(None, [f"These are the rows of {part.name}." * bool(part.name), interval]))
    section.figure = figure(partial(draw_timeline, result=result), extra_height=60)
    return section


def lineup_section(result: Result, name: str, limits: Limits) -> tuple[Lineup | None, str]:
    if result.pattern == "missing":
        # What is missing leaves nothing to see.
        return None, ""
    try:
        lineup = lineup_of(result, limits)
    except InputError:
        # The verdict stands without it: a small limit on points, say, can leave no room for twenty panels.
        return None, ""
    data = "a random sample of the real data" if lineup.is_sample else "the real data"
    others = "as if nothing had changed. Grey is the reference" if result.given.reference else "to have no pattern"
    data += f" of {name}" if name else ""
    return lineup, f"One shows {data}. The others are simulated {others}. Pick one, then reveal the answer."


def method(answer: Answer, result: Result) -> list[tuple[str, str]]:
    options, read = result.null.options, answer.input
    adjusted = ", after adjustment for all the plots" * (answer.p_adjusted is not None)
    rule = (
        f"A signal needs a p-value of at most {options.alpha:g}{adjusted}, and an effect that is not clearly below "
        f"{options.min_effect:g}. No signal is no proof that all is well: a small fault can go unseen."
    )
    rows = [("Rule", rule)]
    if read.columns:
        rows.append(("Columns", ", ".join(f"{role} = {words.name(column)}" for role, column in read.columns.items())))
    if read.judge:
        rows.append(("Judged by", f"The residuals' {f'{options.tau:g} ' * (read.judge == 'quantile')}{read.judge}"))
    rows += [("Note", notice.detail) for notice in answer.warnings if notice.code in MINOR_WARNINGS]
    rows.append(("Made by", f"plotsignal {version('plotsignal')}, model {answer.model.version}"))
    return rows
