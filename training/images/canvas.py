"""Lines, boxes, text and markers, drawn with Skia."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
import skia
from numpy.typing import ArrayLike
from PIL import Image

from plotsignal.arrays import Floats
from training.images.scene import Box

Colour = tuple[int, int, int]


def polygon(corners: int, turn: float, inner: float = 1.0) -> Floats:
    angles = (np.arange(corners) / corners + turn) * 2 * np.pi
    radii = np.where(np.arange(corners) % 2, inner, 1.0)
    return np.column_stack([np.sin(angles), -np.cos(angles)]) * radii[:, None]


#: Outlines for a marker of radius 1. Libraries centre a triangle on its box or on its centroid, so both are here.
OUTLINES = {
    "square": polygon(4, 1 / 8) * 1.3,
    "diamond": polygon(4, 0) * 1.25,
    "thin_diamond": polygon(4, 0) * [0.8, 1.35],
    "triangle": polygon(3, 0) * 1.35,
    "triangle_down": polygon(3, 0.5) * 1.35,
    "box_triangle": np.array([[0, -1], [1, 1], [-1, 1.0]]),
    "box_triangle_down": np.array([[0, 1], [1, -1], [-1, -1.0]]),
    "box_triangle_right": np.array([[1, 0], [-1, 1], [-1, -1.0]]),
    "pentagon": polygon(5, 0),
    "hexagon": polygon(6, 0),
    "star": polygon(10, 0, 0.42) * 1.2,
}
#: The ends of the strokes through a marker's centre.
SPOKES = {
    "plus": polygon(4, 0)[:2],
    "cross": polygon(4, 1 / 8)[:2] * 1.3,
    "asterisk": polygon(8, 0)[:4] * 1.15,
    "six_spokes": polygon(6, 0)[:3],
}
#: From Debian's fonts-liberation and fonts-crosextra-carlito. Arial's look-alike is the commonest by far.
SYSTEM_FONTS = (
    *["LiberationSans-Regular.ttf"] * 3,
    "LiberationSans-Bold.ttf",
    "LiberationSerif-Regular.ttf",
    "Carlito-Regular.ttf",
)


@dataclass(frozen=True)
class Marker:
    shape: str
    size: float
    #: The opacity of the face; 0 leaves the marker open.
    face: float
    edge: float
    edge_width: float
    #: None takes the marker's own colour.
    edge_colour: Colour | None
    #: Cairo in R leaves filled shapes jagged, and matplotlib moves markers to whole pixels.
    smooth: bool = True
    snapped: bool = False

    @property
    def diameter(self) -> float:
        return self.size + (self.edge_width if self.edge and self.edge_colour is None else 0)


@cache
def typefaces() -> list[skia.Typeface]:
    bundled = Path(matplotlib.get_data_path(), "fonts", "ttf")
    files = [bundled / name for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "cmr10.ttf", "STIXGeneral.ttf")]
    files += [bundled / name for name in ("DejaVuSansMono.ttf", "STIXGeneralItalic.ttf", "cmss10.ttf")]
    files += [next(Path("/usr/share/fonts").rglob(name)) for name in SYSTEM_FONTS]
    return [skia.Typeface.MakeFromFile(str(file)) for file in files]


def paint(colour: Colour, alpha: float = 1, width: float | None = None, smooth: bool = True) -> skia.Paint:
    """A fill, or with `width` a stroke."""
    result = skia.Paint(Color=skia.Color(*colour, round(255 * alpha)), AntiAlias=smooth)
    if width is not None:
        result.setStyle(skia.Paint.kStroke_Style)
        result.setStrokeWidth(width)
    return result


def path_through(points: ArrayLike, closed: bool = False) -> skia.Path:
    return skia.Path().addPoly([skia.Point(x, y) for x, y in np.asarray(points).tolist()], closed)


class Canvas:
    def __init__(self, width: int, height: int, paper: Colour, typeface: skia.Typeface) -> None:
        self.pixels = np.empty((height, width, 4), np.uint8)
        self.surface = skia.Surface(self.pixels, colorType=skia.kRGBA_8888_ColorType)
        self.skia = self.surface.getCanvas()
        self.skia.clear(skia.Color(*paper))
        self.typeface = typeface
        #: The centres of all markers drawn.
        self.marked: list[list[float]] = []

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels).convert("RGB")

    def clip(self, box: Box | None) -> None:
        """Confine drawing to `box` until the next call."""
        self.skia.restoreToCount(1)
        if box is not None:
            self.skia.save()
            self.skia.clipRect(skia.Rect(*box))

    def box(self, box: Box, colour: Colour, alpha: float = 1, width: float | None = None, corner: float = 0) -> None:
        self.skia.drawRoundRect(skia.Rect(*box).makeSorted(), corner, corner, paint(colour, alpha, width))

    def line(
        self, points: ArrayLike, colour: Colour, width: float, alpha: float = 1, dashes: Sequence[float] = ()
    ) -> None:
        stroke = paint(colour, alpha, width)
        stroke.setStrokeJoin(skia.Paint.kRound_Join)
        if dashes:
            stroke.setPathEffect(skia.DashPathEffect.Make([abs(step) * max(width, 1) for step in dashes], 0))
            stroke.setStrokeCap(skia.Paint.kRound_Cap if dashes[0] < 0 else skia.Paint.kButt_Cap)
        self.skia.drawPath(path_through(points), stroke)

    def segments(self, ends: ArrayLike, colour: Colour, width: float, alpha: float = 1, smooth: bool = True) -> None:
        """One straight line for each row of (x0, y0, x1, y1)."""
        stroke = paint(colour, alpha, width, smooth)
        for row in np.asarray(ends).tolist():
            self.skia.drawLine(*row, stroke)

    def area(self, points: ArrayLike, colour: Colour, alpha: float = 1) -> None:
        self.skia.drawPath(path_through(points, closed=True), paint(colour, alpha))

    def picture(self, image: Image.Image, box: Box) -> None:
        pixels = skia.Image.fromarray(np.array(image.convert("RGBA")), colorType=skia.kRGBA_8888_ColorType)
        self.skia.drawImageRect(pixels, skia.Rect(*box))

    def text_width(self, text: str, size: float) -> float:
        return skia.Font(self.typeface, size).measureText(text)

    def text(
        self, text: str, x: float, y: float, size: float, colour: Colour, align: float = 0.5, angle: float = 0
    ) -> None:
        """`y` is the middle of the line; `align` runs from 0 (starts at `x`) to 1 (ends there)."""
        font = skia.Font(self.typeface, round(size * 2) / 2)
        self.skia.save()
        self.skia.translate(x, y)
        self.skia.rotate(angle)
        self.skia.drawString(text, -align * font.measureText(text), 0.35 * size, font, paint(colour))
        self.skia.restore()

    def markers(
        self, centres: ArrayLike, marker: Marker, colours: Sequence[Colour], scales: Floats | None = None
    ) -> None:
        """One marker at each centre. `colours` holds one colour for all, or one each."""
        outline = marker_path(marker.shape)
        face = paint(colours[0], marker.face, smooth=marker.smooth)
        edge = paint(marker.edge_colour or colours[0], marker.edge, marker.edge_width)
        face_alpha, edge_alpha = face.getAlpha(), edge.getAlpha()
        placed = skia.Path()
        self.marked += (places := np.asarray(centres).tolist())
        for index, (x, y) in enumerate(places):
            radius = marker.size / 2 * (1 if scales is None else scales[index])
            outline.transform(skia.Matrix.MakeAll(radius, 0, x, 0, radius, y, 0, 0, 1), placed)
            if len(colours) > 1:
                face.setARGB(face_alpha, *colours[index])
                edge.setARGB(edge_alpha, *(marker.edge_colour or colours[index]))
            if face_alpha:
                self.skia.drawPath(placed, face)
            if edge_alpha:
                self.skia.drawPath(placed, edge)


@cache
def marker_path(shape: str) -> skia.Path:
    if shape in OUTLINES:
        return path_through(OUTLINES[shape], closed=True)
    path = skia.Path()
    if shape == "circle":
        return path.addCircle(0, 0, 1)
    for x, y in SPOKES[shape].tolist():
        path.moveTo(x, y).lineTo(-x, -y)
    return path
