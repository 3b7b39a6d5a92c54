"""A picture as a list of marks, in pixels from the top left. `png` and `svg` write the same list.

A matplotlib Axes costs some 10 ms before it shows anything, and a lineup would need twenty.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Floats

INK, GREY, FAINT, GRID, PAPER = "#1f2937", "#667085", "#98a2b3", "#e8ebf0", "#ffffff"
BLUE, NAVY, RED, AMBER, GREEN = "#2f6db5", "#12335f", "#c8371f", "#e8930c", "#1a7f55"
#: Okabe and Ito's colours for the colour-blind, less the yellow; then two more.
GROUP_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222", "#7b52ab", "#8c8c1e")
RAMP = np.array([[226, 237, 248], [158, 200, 230], [74, 146, 201], [32, 86, 160], [14, 34, 84]])


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corners(self) -> Floats:
        left, top, right, bottom = self
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom]])


class Paths(NamedTuple):
    #: Each is rows of (x, y). They are polygons if filled, and lines otherwise.
    paths: Sequence[Floats] | Floats
    stroke: str | None = None
    width: float = 1.0
    fill: str | None = None
    opacity: float = 1.0
    dashed: bool = False


class Dots(NamedTuple):
    centres: Floats
    radius: float
    colour: str
    opacity: float = 1.0


class Raster(NamedTuple):
    #: Rows of RGBA, one for each of the picture's pixels.
    pixels: NDArray[np.uint8]
    left: int
    top: int


class Text(NamedTuple):
    text: str
    #: A point on the baseline.
    x: float
    y: float
    size: float = 12
    colour: str = GREY
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    #: Reads from the bottom up.
    turned: bool = False


Mark = Paths | Dots | Raster | Text


@dataclass
class Canvas:
    width: int
    height: int
    marks: list[Mark] = field(default_factory=list)

    def add(self, *marks: Mark) -> None:
        self.marks.extend(marks)


def line(x: Floats | Sequence[float], y: Floats | Sequence[float]) -> Floats:
    return np.column_stack([x, y])


def ribbon(x: Floats, low: Floats, high: Floats) -> Floats:
    return np.vstack([line(x, low), line(x, high)[::-1]])


def rgb(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), np.float64)


def shades(shares: Floats) -> NDArray[np.uint8]:
    """From pale to dark blue."""
    return np.stack([np.interp(shares, np.linspace(0, 1, len(RAMP)), part) for part in RAMP.T], -1).astype(np.uint8)


def shade(share: float) -> str:
    return "#" + shades(np.array(share)).tobytes().hex()


def text_width(text: str, size: float) -> float:
    """An estimate on the wide side, since an SVG's viewer chooses the font."""
    return size * sum(map(character_width, text))


def character_width(character: str) -> float:
    if character in "MWmw@%" or (not character.isascii() and unicodedata.east_asian_width(character) in "WF"):
        return 1.0
    return 0.34 if character in " .,:;'|!()[]ijlft" else 0.74 if character.isupper() else 0.63


def fitted(text: str, size: float, room: float) -> str:
    """The caller's text as one line of printable characters, cut to fit."""
    text = "".join(character if character.isprintable() else " " for character in text[:200]).strip()
    ends = np.cumsum([size * character_width(character) for character in text])
    return text if not text or ends[-1] <= room else text[: max(int(ends.searchsorted(room - size)), 1)].rstrip() + "…"
