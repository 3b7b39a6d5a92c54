"""What a report takes and what it gives."""

import html
import os
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from plotsignal.answers import Answer
from plotsignal.search import BatchAnswer, BatchOptions


class ReportOptions(BatchOptions):
    title: str | None = Field(default=None, max_length=200, description="What the report is about, for its heading.")


@dataclass(frozen=True)
class Report:
    """A self-contained HTML page, and the answer that it explains."""

    html: str = field(repr=False)
    signal: bool
    #: The verdict in plain words.
    headline: str
    answer: Answer | BatchAnswer = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.html.encode())

    def _repr_html_(self) -> str:
        """What a notebook shows. The frame keeps the page's styles and the notebook's apart."""
        style = "width: 100%; height: 50rem; border: 0"
        # Without a base of its own, the frame would follow the page's links to its sections into the notebook.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return f'<iframe title="Report" sandbox style="{style}" srcdoc="{html.escape(page)}"></iframe>'
