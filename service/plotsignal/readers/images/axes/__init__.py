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
from plotsignal.readers.images.axes.titles import common_heading, heading, joined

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
    labels = [
        (find_labels(panel, bottom, top, own), find_labels(panel, left, right, own)) for panel, own in enumerate(inside)
    ]
    taken = {it.line for pair in labels for _, row, scale in pair if scale or len(row) > 1 for it in row}
    offsets = [[offset_notes(panel, axis, taken) for axis in pair] for panel, pair in enumerate(labels)]
    taken |= {line for pair in offsets for notes in pair for line in notes if to_offset(line.text)}
    common_x, common_y = (common_heading(margin, taken) if len(boxes) > 1 else [] for margin in (bottom, left))
    axes = []
    for panel, ((x, y), (x_offset, y_offset)) in enumerate(zip(labels, offsets, strict=True)):
        title = joined(heading(panel, top, x, taken))
        if strips := [line for line in heading(right.in_line(panel)[-1], right, y, taken) if line.turn < 0]:
            # A grid of facets names its columns along the top, and its rows down the right.
            column = title or joined(heading(top.in_line(panel)[-1], top, x, taken))
            title = ", ".join(filter(None, [column, strips[0].text]))
        under = heading(panel, bottom, x, taken) or common_x
        axes.append(
            Axes(
                x=with_offset(x.scale, x_offset),
                y=with_offset(y.scale, y_offset),
                title=title,
                x_title=joined(under[:1]),
                y_title=joined(heading(panel, left, y, taken) or common_y),
                notes=tuple(line.text for line in under[1:] + inside[panel] if line not in taken),
            )
        )
    return axes
