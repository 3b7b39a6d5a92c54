"""The plots of a batch or of a sheet, and how a page lists them."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from plotsignal.answers import Answer, JudgedPanel, SkippedPanel
from plotsignal.render.chart import draw_chart
from plotsignal.render.heading import p_text
from plotsignal.render.sheet import panel_name
from plotsignal.reports import words
from plotsignal.reports.figures import figure
from plotsignal.reports.page import Card, Row, Section
from plotsignal.search.schemas import BatchAnswer, Judged, Refused

MOST_CARDS, MOST_ROWS = 6, 40


class Part(NamedTuple):
    """One plot of many."""

    name: str
    answer: Answer


class Unjudged(NamedTuple):
    name: str
    reason: str


def parts_of(batch: BatchAnswer, prefix: str = "") -> list[Part]:
    return [Part(name_of(entry.id, prefix), entry) for entry in batch.results if isinstance(entry, Judged)]


def unjudged_of(batch: BatchAnswer, prefix: str = "") -> list[Unjudged]:
    def reason(entry: Refused) -> str:
        return entry.error.detail if entry.judged_in is None else f"Too small alone: its rows are in {entry.judged_in}."

    return [Unjudged(name_of(entry.id, prefix), reason(entry)) for entry in batch.results if isinstance(entry, Refused)]


def panels_of(sheet: Answer) -> tuple[list[Part], list[Unjudged]]:
    named = [(words.name(panel_name(number, panel.title)), panel) for number, panel in enumerate(sheet.panels or (), 1)]
    return (
        [Part(name, panel) for name, panel in named if isinstance(panel, JudgedPanel)],
        [Unjudged(name, panel.error.detail) for name, panel in named if isinstance(panel, SkippedPanel)],
    )


def name_of(id: object, prefix: str) -> str:
    """With the prefix, such as the column of a segment's label, unless the id says that already."""
    name = words.name(id)
    return name if name.startswith(prefix.partition(" ")[0]) else prefix + name


def listing(
    said: str, parts: Sequence[Part], unjudged: Sequence[Unjudged] = (), pictured: Sequence[Part] | None = None
) -> Section:
    """A table of the parts, under pictures of the first that are `pictured`: by default, those with a signal."""
    pictured = [part for part in parts if part.answer.signal] if pictured is None else pictured
    section = Section("where", "Where", said, cards=cards_of(pictured[:MOST_CARDS]))
    section.rows = [row_of(part) for part in parts[:MOST_ROWS]]
    section.rows += [Row(name, "error", reason) for name, reason in unjudged[: MOST_ROWS // 4]]
    signals, errors = sum(part.answer.signal for part in parts[MOST_ROWS:]), len(unjudged[MOST_ROWS // 4 :])
    if more := len(parts) + len(unjudged) - len(section.rows):
        section.footnote = f"And {more:,} more: {signals:,} with a signal, and {errors:,} not judged."
    return section


def row_of(part: Part) -> Row:
    answer = part.answer
    p_value = p_text(answer.p_adjusted or answer.p_value)
    finding = answer.result().headline if answer.signal or answer.input.source == "image" else ""
    return Row(part.name, answer.verdict, finding, f"{answer.input.n:,}", words.loss_cell(answer.loss), p_value)


def cards_of(parts: Sequence[Part]) -> list[Card]:
    drawings = [partial(draw_chart, result=part.answer.result()) for part in parts]
    return [Card(row_of(part), figure(draw, len(parts) > 1)) for part, draw in zip(parts, drawings, strict=True)]
