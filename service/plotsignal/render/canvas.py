"""Marks in pixels from the top left, drawn straight on matplotlib's renderers.

An Axes costs about 10 ms before it shows anything, and a lineup would need twenty. Each picture has its own renderer,
so threads share nothing, and no text passes through mathtext.
"""

import bisect
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib import text as mpl_text
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image

from plotsignal.arrays import Floats
from plotsignal.render.options import Format

INK, GREY, FAINT, GRID, PAPER = "#1f2937", "#667085", "#98a2b3", "#e8ebf0", "#ffffff"
BLUE, NAVY, RED, AMBER, GREEN = "#2f6db5", "#12335f", "#c8371f", "#e8930c", "#1a7f55"
#: Okabe and Ito's colours for the colour-blind, less the yellow; then two more.
GROUP_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222", "#7b52ab", "#8c8c1e")
BLUES = LinearSegmentedColormap.from_list("blues", ["#e2edf8", "#9ec8e6", "#4a92c9", "#2056a0", "#0e2254"])
#: Fonts for other scripts, used where installed. The last comes with matplotlib, and has a placeholder for any script.
FALLBACK_FONTS = ["Noto Sans CJK JP", "Droid Sans Fallback", "WenQuanYi Micro Hei", "Noto Sans Devanagari"]
FALLBACK_FONTS += ["Noto Sans Thai", "Arial Unicode MS", "Unifont", "Last Resort High-Efficiency"]
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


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
    def outline(self) -> Floats:
        left, top, right, bottom = self
        return np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])


class Paths(NamedTuple):
    #: Each is rows of (x, y). They are polygons if filled, and lines otherwise.
    paths: Sequence[Floats] | Floats
    stroke: str | None = None
    width: float = 1.0
    fill: str | None = None
    opacity: float = 1.0
    dashed: bool = False

    def draw(self, renderer: RendererBase, flip: Affine2D) -> None:
        if not len(self.paths):
            return
        vertices = np.concatenate(self.paths).round(1)
        codes = np.full(len(vertices), Path.LINETO)
        codes[np.cumsum([0, *map(len, self.paths[:-1])])] = Path.MOVETO
        pen = renderer.new_gc()
        pen.set_linewidth(self.width if self.stroke else 0)
        pen.set_foreground(to_rgba(self.stroke or "black", self.opacity), isRGBA=True)
        pen.set_dashes(0, [5, 4] if self.dashed else None)
        renderer.draw_path(pen, Path(vertices, codes), flip, to_rgba(self.fill, self.opacity) if self.fill else None)


class Dots(NamedTuple):
    centres: Floats
    radius: float
    colour: str
    opacity: float = 1.0

    def draw(self, renderer: RendererBase, flip: Affine2D) -> None:
        """A dot is a tiny stroke with round ends: markers would snap to whole pixels, and are very slow in SVG.

        Strokes of one path do not darken each other where they overlap, so the dots are dealt into several paths.
        """
        pen = renderer.new_gc()
        pen.set_linewidth(2 * self.radius)
        pen.set_capstyle("round")
        pen.set_snap(False)
        pen.set_foreground(to_rgba(self.colour, self.opacity), isRGBA=True)
        strokes = np.rint(2 * self.centres)[:, None] / 2 + [[0, 0], [0.1, 0]]
        for part in (strokes[k::12] for k in range(min(12, len(strokes)))):
            path = Path(part.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(part)))
            path.should_simplify = False
            renderer.draw_path(pen, path, flip)


class Raster(NamedTuple):
    #: Rows of RGBA, one for each of the picture's pixels.
    pixels: NDArray[np.uint8]
    left: int
    top: int

    def draw(self, renderer: RendererBase, flip: Affine2D) -> None:
        pen, (left, bottom) = renderer.new_gc(), flip.transform((self.left, self.top + len(self.pixels)))
        # Without an id of ours, an SVG would get a random one.
        pen.set_gid(f"raster-{self.left}-{self.top}-{self.pixels[..., 3].sum()}")  # type: ignore[arg-type]
        renderer.draw_image(pen, left, bottom, np.ascontiguousarray(self.pixels[::-1]))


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

    def draw(self, renderer: RendererBase, flip: Affine2D) -> None:
        pen, face = renderer.new_gc(), font(self.size, self.bold)
        pen.set_foreground(self.colour)
        share, align = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}[self.anchor]
        shift = share and share * text_width(self.text, self.size, self.bold)
        x, y = (self.x, self.y + shift) if self.turned else (self.x - shift, self.y)
        # An SVG's viewer may choose another font, and aligns the text by this anchor.
        anchor = mpl_text.Text(self.x, self.y, ha=align, rotation_mode="anchor", transform=flip)
        renderer.draw_text(pen, round(x), round(y), self.text, face, 90 * self.turned, False, anchor)


class TextAsTextSVG(RendererSVG):
    """What `svg.fonttype = "none"` does, without a change to the process's rcParams."""

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: FontProperties, *args: Any, **kwargs: Any) -> None:
        (prop := prop.copy()).set_family(["DejaVu Sans", "sans-serif"])
        self._draw_text_as_text(gc, x, y, s, prop, *args, **kwargs)


@dataclass
class Canvas:
    width: int
    height: int
    marks: list[Paths | Dots | Raster | Text] = field(default_factory=list)

    def add(self, *marks: Paths | Dots | Raster | Text) -> None:
        self.marks.extend(marks)

    def encode(self, format: Format) -> bytes:
        renderer: RendererAgg | RendererSVG = (
            RendererAgg(self.width, self.height, dpi=72)  # A point is then a pixel.
            if format == "png"
            else TextAsTextSVG(self.width, self.height, svg := io.StringIO(), metadata=NO_METADATA)
        )
        flip = Affine2D().scale(1, -1).translate(0, self.height)
        for mark in (Paths([Box(0, 0, self.width, self.height).outline], fill=PAPER), *self.marks):
            mark.draw(renderer, flip)
        if isinstance(renderer, RendererSVG):
            renderer.finalize()
            return svg.getvalue().encode()
        image = Image.frombytes("RGB", (self.width, self.height), renderer.buffer_rgba(), "raw", "RGBX")
        image.save(png := io.BytesIO(), "PNG", compress_level=3)
        return png.getvalue()


def line(x: Floats | Sequence[float], y: Floats | Sequence[float]) -> Floats:
    return np.column_stack([x, y])


@cache
def font(size: float, bold: bool) -> FontProperties:
    """Bold is for our own words only, which need no fallback."""
    fallbacks = [] if bold else [name for name in FALLBACK_FONTS if name in fontManager.get_font_names()]
    return FontProperties(family=["DejaVu Sans", *fallbacks], weight="bold" if bold else "normal", size=size)


@lru_cache(4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    return RendererAgg(1, 1, 72).get_text_width_height_descent(text, font(size, bold), False)[0]


def fitted(text: str, size: float, room: float) -> str:
    """The caller's text as one line of printable characters, cut to fit."""
    text = "".join(character if character.isprintable() else " " for character in text[:200]).strip()
    if text_width(text, size) <= room:
        return text
    kept = bisect.bisect(range(2, len(text)), room - size, key=lambda end: text_width(text[:end], size))
    return text[: kept + 1].rstrip() + "…"
