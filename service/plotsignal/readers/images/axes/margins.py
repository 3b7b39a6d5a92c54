"""A figure's text as seen from one side of its panels, so that one piece of code serves all four sides."""

from typing import NamedTuple

from plotsignal.readers.images.axes.text import Box, Line

LEFT, TOP, RIGHT, BOTTOM = range(4)
#: A panel's box may be out by this share of its sides.
SLACK = 0.04


class Place(NamedTuple):
    """A box as seen from one side: `start` to `end` along that side, and `near` to `far` outwards."""

    start: float
    end: float
    near: float
    far: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def depth(self) -> float:
        return self.far - self.near


class Placed(NamedTuple):
    place: Place
    line: Line


class Margin:
    """One side of every panel. Panels are named by their index."""

    def __init__(self, side: int, panels: list[Box], outside: list[Line]) -> None:
        self.side, self.is_vertical = side, side in (LEFT, RIGHT)
        self.panels = [self.place(panel) for panel in panels]
        #: The lines that are in no panel, from the innermost outwards.
        self.lines = self.placed(outside)

    def place(self, box: Box) -> Place:
        start, near, end, far = (box[1], box[0], box[3], box[2]) if self.is_vertical else box
        return Place(start, end, near, far) if self.side >= RIGHT else Place(start, end, -far, -near)

    def placed(self, lines: list[Line]) -> list[Placed]:
        return sorted((Placed(self.place(line.box), line) for line in lines), key=lambda it: it.place.near)

    def in_line(self, panel: int) -> list[int]:
        """The panels of the same column or row, from this one outwards."""
        own = self.panels[panel]
        found = [
            index
            for index, other in enumerate(self.panels)
            if other.far >= own.far and abs(other.start - own.start) + abs(other.end - own.end) < 0.3 * own.length
        ]
        return sorted(found, key=lambda index: self.panels[index].far)


def is_within(box: Box, panel: Box) -> bool:
    """Whether the box's centre lies in the panel, by more than the panel's box may be out."""
    left, top, right, bottom = panel
    return abs(box[0] + box[2] - left - right) < (1 - SLACK) * (right - left) and abs(
        box[1] + box[3] - top - bottom
    ) < (1 - SLACK) * (bottom - top)
