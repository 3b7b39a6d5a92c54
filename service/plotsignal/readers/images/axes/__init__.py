"""The axes of an image's panels: their scales and their titles."""

from dataclasses import dataclass

from PIL import Image

from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.readers.images.axes.labels import find_labels, offset_notes, with_offset
from plotsignal.readers.images.axes.margins import BOTTOM, LEFT, RIGHT, TOP, Margin, is_within
from plotsignal.readers.images.axes.numbers import to_offset
from plotsignal.readers.images.axes.scales import Scale
from plotsignal.readers.images.axes.text import Line, read_text
from plotsignal.readers.images.axes.titles import axis_titles, joined, panel_title

__all__ = ["Axes", "Scale", "read_axes"]


@dataclass(frozen=True)
class Axes:
    """A scale is None where it cannot be read for sure, and a title is empty where there is none."""

    x: Scale | None = None
    y: Scale | None = None
    #: The lines above the panel, or its facet's strips.
    title: str = ""
    x_title: str = ""
    y_title: str = ""
    #: Other text in the panel or under its title, such as a legend, or the model's call that R writes there.
    notes: tuple[str, ...] = ()


def read_axes(image: Image.Image, panels: Floats, models: ModelStore) -> list[Axes]:
    """The axes of each panel, given as rows of (left, top, right, bottom). Facets get those that they share."""
    return arrange(read_text(image, panels, models), panels) if len(panels) else []


def arrange(lines: list[Line], panels: Floats) -> list[Axes]:
    boxes = [tuple(box) for box in panels.tolist()]
    inside = [[line for line in lines if is_within(line.box, box)] for box in boxes]
    covered = {line for own in inside for line in own}
    outside = [line for line in lines if line not in covered]
    left, top, right, bottom = (Margin(side, boxes, outside) for side in (LEFT, TOP, RIGHT, BOTTOM))
    xs = [find_labels(panel, bottom, top, own) for panel, own in enumerate(inside)]
    ys = [find_labels(panel, left, right, own) for panel, own in enumerate(inside)]
    taken = {it.line for labels in xs + ys if labels.scale for it in labels.row}
    x_offsets, y_offsets = ([offset_notes(*own, taken) for own in enumerate(axes)] for axes in (xs, ys))
    taken |= {line for notes in x_offsets + y_offsets for line in notes if to_offset(line.text)}
    taken |= {it.line for labels in xs + ys if len(labels.row) > 1 for it in labels.row}
    x_titles, y_titles = axis_titles(bottom, xs, taken), axis_titles(left, ys, taken)
    taken_too = taken | {line for title in x_titles + y_titles for line in title}
    return [
        Axes(
            x=with_offset(xs[panel].scale, x_offsets[panel]),
            y=with_offset(ys[panel].scale, y_offsets[panel]),
            title=panel_title(panel, top, right, xs[panel], taken_too),
            x_title=joined(x_titles[panel][:1]),
            y_title=joined(y_titles[panel]),
            notes=tuple(line.text for line in x_titles[panel][1:] + [line for line in own if is_note(line, taken)]),
        )
        for panel, own in enumerate(inside)
    ]


def is_note(line: Line, labels: set[Line]) -> bool:
    """A few markers in a row can pass for letters, but are not read with any certainty."""
    return line not in labels and len(line.text) > 2 and line.sureness ** (1 / len(line.text)) > 0.85
