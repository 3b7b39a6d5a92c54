"""Answers as a table for people. File names and labels are the user's text, and must not drive the terminal."""

import shutil
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from plotsignal.answers import Answer, Refusal, SkippedPanel
from plotsignal.plot import X_ROLES, Notice
from plotsignal.search.schemas import BatchAnswer, Refused

Outcome: TypeAlias = Answer | BatchAnswer | Refusal

HEADINGS = ("file", "plot", "verdict", "pattern", "p", "p adjusted", "effect", "points")
FIGURES = HEADINGS[4:]
LONGEST_LABEL = 60


class Row(NamedTuple):
    #: Under their headings. A row without a verdict only carries notes.
    cells: dict[str, str]
    notes: Sequence[str] = ()


def rows_of(file: str, outcome: Outcome) -> list[Row]:
    if isinstance(outcome, Refusal):
        return [Row({"file": file, "verdict": "error"})]
    if isinstance(outcome, Answer):
        whole = answer_row(file, plotted(outcome), outcome)
        rows = [whole._replace(notes=()) if outcome.panels else whole]
        for number, panel in enumerate(outcome.panels or (), 1):
            label = shortened(f"panel {number}" + f", {panel.title}" * bool(panel.title))
            if isinstance(panel, SkippedPanel):
                rows.append(Row({"file": file, "plot": label, "verdict": "not judged"}, [panel.error.detail]))
            else:
                rows.append(answer_row(file, label, panel))
        return rows
    rows = []
    for result in outcome.results:
        label = shortened(str(result.id) or "(no label)")
        if isinstance(result, Refused):
            note = f"Too small to judge alone: see {result.judged_in}." if result.judged_in else result.error.detail
            rows.append(Row({"file": file, "plot": label, "verdict": "error"}, [note]))
        else:
            rows.append(answer_row(file, label, result))
    return [*rows, Row({"file": file}, details(outcome.warnings))]


def shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 3]}..."


def answer_row(file: str, label: str, answer: Answer) -> Row:
    cells = {
        "file": file,
        "plot": label,
        "verdict": answer.verdict,
        "pattern": answer.pattern if answer.signal else "",
        "p": f"{answer.p_value:.2g}",
        "p adjusted": "" if answer.p_adjusted is None else f"{answer.p_adjusted:.2g}",
        "effect": f"{answer.effect_size:.2f}",
        "points": f"{answer.input.n:,}",
    }
    dropped = [f"Rows dropped for a missing or infinite value: {answer.input.dropped:,}."] * bool(answer.input.dropped)
    return Row(cells, [*change(answer), *dropped, *details(answer.warnings)])


def change(answer: Answer) -> list[str]:
    """For a signal against a reference: which way, by how much, and since when."""
    if answer.direction is None:
        return []
    loss, onset = answer.loss, answer.onset
    by = f", at {loss.ratio:.3g} times its {loss.metric.replace('_', ' ')}" if loss and loss.ratio is not None else ""
    since = f" It began between {onset.earliest} and {onset.latest}." if onset else ""
    words = "Different from" if answer.direction == "different" else f"{answer.direction.capitalize()} than"
    return [f"{words} the reference{by}.{since}"]


def plotted(answer: Answer) -> str:
    """Which columns were chosen, as `y~x`."""
    columns = answer.input.columns
    if answer.input.source == "image":
        return "image"
    y = columns.get("residuals", columns.get("y", "residuals"))
    if answer.input.kind == "qq":
        return f"{y}~normal"
    return f"{y}~{next(columns[role] for role in X_ROLES if role in columns)}"


def details(warnings: Sequence[Notice]) -> list[str]:
    return [warning.detail for warning in warnings]


def report(rows: Sequence[Row]) -> str:
    """The table, without its empty columns, and below it the warnings and errors."""
    judged = [row.cells for row in rows if "verdict" in row.cells]
    headings = [heading for heading in HEADINGS if any(cells.get(heading) for cells in judged)]
    table = [headings, *([inert(cells.get(heading, "")) for heading in headings] for cells in judged)]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]

    def padded(cell: str, heading: str, room: int) -> str:
        gap = " " * (room - width(cell))
        return gap + cell if heading in FIGURES else cell + gap

    lines = ["  ".join(map(padded, cells, headings, widths)).rstrip() for cells in table]
    notes = [
        inert(": ".join([*(row.cells[heading] for heading in HEADINGS[:2] if heading in row.cells), note]))
        for row in rows
        for note in row.notes
    ]
    return "\n".join([*lines, *[""] * bool(notes), *notes])


@contextmanager
def progress(done: int, total: int, file: str, shown: bool) -> Iterator[None]:
    """A line that is wiped afterwards in a terminal, and kept in a log."""
    line = f"[{done + 1}/{total}] {inert(file)}"
    wiped = shown and sys.stderr.isatty()
    if wiped:
        print(line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)
    elif shown:
        print(line, file=sys.stderr)
    try:
        yield
    finally:
        if wiped:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def complain(message: str) -> None:
    print(f"plotsignal: {inert(message)}", file=sys.stderr)


def inert(text: str) -> str:
    """With escapes for control characters, line breaks and marks that reverse the text."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
