"""The parts of a report, and their HTML. The page has no script, and the template escapes all text."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from plotsignal.reports.figures import Figure, Lineup


class Fact(NamedTuple):
    value: str
    name: str
    note: str = ""


class Row(NamedTuple):
    """One plot of many. `verdict` is `signal`, `null` or `error`."""

    name: str
    verdict: str
    finding: str
    rows: str = ""
    loss: str = ""
    p_value: str = ""


class Card(NamedTuple):
    """One plot of many, with its picture."""

    row: Row
    figure: Figure


@dataclass
class Section:
    id: str
    heading: str
    #: The answer to the heading in one sentence, which the top of the page repeats.
    answer: str
    paragraphs: list[str] = field(default_factory=list)
    figure: Figure | None = None
    #: What the picture marks.
    marks: list[str] = field(default_factory=list)
    advice: str = ""
    rows: list[Row] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    footnote: str = ""


@dataclass
class Page:
    title: str
    #: `signal`, `null` or `error`; or `doubt`, for a null verdict whose search found a signal in some part.
    verdict: str
    headline: str
    summary: str
    facts: list[Fact]
    sections: list[Section]
    lineup: Lineup | None = None
    lineup_text: str = ""
    warnings: list[str] = field(default_factory=list)
    #: Pairs of a name and a value.
    method: list[tuple[str, str]] = field(default_factory=list)


def render(page: Page) -> str:
    return template().render(vars(page))


@cache
def template() -> Template:
    loader = PackageLoader("plotsignal.reports", "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, finalize=printable, trim_blocks=True
    )
    return environment.get_template("report.html")


def printable(value: object) -> object:
    """Control characters in a caller's name could reverse the text around it, and lone surrogates cannot be saved."""
    if type(value) is str and not value.isprintable():
        return "".join(character if character.isprintable() else " " for character in value)
    return value
