"""From an answer to its page: the verdict, what was found, where, since when, and a lineup."""

from dataclasses import replace
from importlib.metadata import version

from plotsignal import cost
from plotsignal.answers import Answer
from plotsignal.errors import InputError
from plotsignal.render.chart import has_quantile_residuals
from plotsignal.reports import sections, words
from plotsignal.reports.figures import lineup_of
from plotsignal.reports.page import Fact, Page, Section, render
from plotsignal.reports.parts import Part, Unjudged, listing, panels_of, parts_of, unjudged_of
from plotsignal.reports.schemas import Report, ReportOptions
from plotsignal.result import Result
from plotsignal.search import BatchAnswer
from plotsignal.settings import Limits

MOST_WARNINGS = 8
#: These cast no doubt on the verdict, so they go at the foot of the page.
MINOR_WARNINGS = ("beyond_reference", "glm_residuals", "quantile_residuals")
#: What the plots of a batch are called, by the option that made them.
NOUNS = {"group_by": "segments", "against": "columns", "pairs": "pairs of columns", "y_pred": "classes"}


def write_report(
    answer: Answer | BatchAnswer, options: ReportOptions, search: sections.Search, limits: Limits
) -> Report:
    # Twenty-odd pictures are heavy work whatever the size of the data.
    cost.expect(pixels=2 * cost.LIGHT_PIXELS)
    if isinstance(answer, BatchAnswer):
        page = page_of_batch(answer, options, limits)
    elif answer.panels:
        page = page_of_parts(*panels_of(answer), "panels", limits)
    else:
        page = page_of_plot(answer, search, limits)
    page.title = options.title or page.title
    return Report(render(page), page.verdict == "signal", page.headline, answer)


def page_of_plot(answer: Answer, search: sections.Search, limits: Limits) -> Page:
    whole = Part("", answer)
    where, place = sections.where(answer, answer.result(), search)
    # A fault in some of the rows is easier to date and to see in those rows.
    is_slice = place is not None and not sections.blame_of(place)
    page = page_about(whole, where, limits, place if place and is_slice else whole)
    if place and not answer.signal:
        page.verdict = "doubt"
        page.headline = f"No clear signal as a whole, but one {'part' if is_slice else 'input'} stands out"
    return page


def page_of_batch(batch: BatchAnswer, options: ReportOptions, limits: Limits) -> Page:
    prefix = f"{words.name(options.group_by)} = " if options.group_by and "," not in options.group_by else ""
    parts, unjudged = parts_of(batch, prefix), unjudged_of(batch, prefix)
    if options.slices and parts:
        where, place = sections.among_slices(parts, is_signal=False)
        # The first is the page's own picture.
        where.cards = where.cards[1:]
        page = page_about(parts[0], where, limits)
        if place or not parts[0].answer.signal:
            page.headline = f"{'Part' if place else 'No part'} of the rows stands out"
        page.summary = f"These figures are for {parts[0].name}. {page.summary}"
    else:
        page = page_of_parts(parts, unjudged, NOUNS.get("".join(options.splits), "plots"), limits)
    page.warnings[:0] = [notice.detail for notice in batch.warnings]
    return page


def page_of_parts(parts: list[Part], unjudged: list[Unjudged], noun: str, limits: Limits) -> Page:
    signals = [part for part in parts if part.answer.signal]
    counts = {"With a signal": len(signals), "Without": len(parts) - len(signals), "Not judged": len(unjudged)}
    facts = [Fact(f"{count:,}", name) for name, count in counts.items()]
    if not parts:
        reasons = listing("Each gives its reason.", [], unjudged)
        return Page("Report", "error", f"None of the {noun} could be judged", "", facts, [reasons])

    # A batch's signals are ranked already, with a broken input first. An image's panels are in reading order.
    lead = signals[0] if signals and noun != "panels" else min(signals or parts, key=lambda part: part.answer.p_value)
    said = f"In {words.listed([part.name for part in signals])}." if signals else f"In none of the {noun}."
    # An image's reader will look for each of its panels.
    pictured = [part for part in (parts if noun == "panels" else signals) if part is not lead]
    pictured.sort(key=lambda part: not part.answer.signal)
    page = page_about(lead, listing(said, parts, unjudged, pictured), limits)
    finding = "a change from the reference" if lead.answer.result().given.reference else "a pattern"
    shows = "show" if len(signals) > 1 else "shows"
    headline = f"{len(signals) or 'None'} of {'the ' * (not signals)}{len(parts):,} {noun} {shows} {finding}"
    opening = "It is" if len(signals) == 1 else "The clearest is" if signals else "The closest call is"
    warnings = list(dict.fromkeys(text for part in signals or [lead] for text in warnings_of(part)))[:MOST_WARNINGS]
    return replace(
        page, headline=headline, summary=f"{opening} {lead.name}. {page.summary}", facts=facts, warnings=warnings
    )


def page_about(lead: Part, where: Section | None, limits: Limits, closer: Part | None = None) -> Page:
    """`closer` is the part of the lead's rows that the timeline and the lineup show."""
    answer, result, closer = lead.answer, lead.answer.result(), closer or lead
    # An answer of a batch builds its plot again for each call.
    closer_result = result if closer is lead else closer.answer.result()
    summary = [
        words.meaning(result),
        words.loss_sentence(answer.loss),
        words.chance(answer.p_adjusted or answer.p_value),
    ]
    # If only the whole can be dated, it is.
    dated = (lead, result) if answer.onset and not closer.answer.onset else (closer, closer_result)
    found = [sections.what(answer, result, lead.name), where, sections.when(*dated)]
    page = Page(
        words.title(result.given),
        answer.verdict,
        words.headline(answer, result),
        " ".join(filter(None, summary)),
        words.facts(answer, result),
        [section for section in found if section],
        warnings=warnings_of(lead),
        method=method(answer, result),
    )
    add_lineup(page, closer.name, closer_result, limits)
    return page


def warnings_of(part: Part) -> list[str]:
    details = [notice.detail for notice in part.answer.warnings if notice.code not in MINOR_WARNINGS]
    return [words.about(part.name, detail) for detail in details]


def add_lineup(page: Page, name: str, result: Result, limits: Limits) -> None:
    if result.pattern == "missing":
        # What is missing leaves nothing to see.
        return
    try:
        page.lineup = lineup_of(result, limits)
    except InputError:
        # The verdict stands without it: a low limit on points, say, can leave no room for twenty panels.
        return
    data = "a random sample of " * page.lineup.is_sample + "the real data" + f" ({name})" * bool(name)
    others = "as if nothing had changed. Grey is the reference" if result.given.reference else "to have no pattern"
    others = "from the model" if has_quantile_residuals(result.null) else others
    page.lineup_text = f"One shows {data}. The others are simulated {others}."


def method(answer: Answer, result: Result) -> list[tuple[str, str]]:
    options, read = result.null.options, answer.input
    adjusted = ", after adjustment for all the plots" * (answer.p_adjusted is not None)
    rule = (
        f"A signal needs a p-value of at most {options.alpha:g}{adjusted}, and an effect that is not clearly below "
        f"{options.min_effect:g}. No signal is no proof that all is well: a small fault can go unseen."
    )
    rows = [("Rule", rule)]
    if read.columns:
        rows.append(("Columns", words.columns(read.columns)))
    if read.family:
        rows.append(
            ("Model", read.family.replace("_", " ").capitalize() + f", with the {read.link} link" * bool(read.link))
        )
    if read.judge:
        rows.append(("Judged by", f"The residuals' {f'{options.tau:g} ' * (read.judge == 'quantile')}{read.judge}"))
    rows += [("Note", notice.detail) for notice in answer.warnings if notice.code in MINOR_WARNINGS]
    return [*rows, ("Made by", f"plotsignal {version('plotsignal')}, model {answer.model.version}")]
