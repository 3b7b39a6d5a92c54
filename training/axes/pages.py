"""Pieces of plots in grey, with every line of text known: frames, ticks, labels, strips, legends and markers."""

import io
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from plotsignal.arrays import Bools, Floats
from training.axes.lettering import letter, random_style
from training.axes.wording import THIN, offset_label, tick_labels, title
from training.draws import chance, log_uniform
from training.images.scene import pick

SIDE = 384
FILTERS = [Image.Resampling[name] for name in ("BILINEAR", "BICUBIC", "LANCZOS", "BOX", "NEAREST")]
#: For each side of a panel (left, top, right, bottom), the way out of it.
OUTWARD = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])

#: A mask with its top left corner and its grey level.
Stamp = tuple[list[int], Image.Image, int]


@dataclass(frozen=True)
class Page:
    image: Image.Image
    texts: list[str]
    boxes: Floats
    is_upright: Bools
    #: The centres of some ticks and markers, which look most like letters.
    decoys: Floats


class Painter:
    """Draws panels in one random theme, and remembers their text."""

    def __init__(self, rng: Generator, side: int, size_px: float) -> None:
        self.rng, self.size_px, self.style = rng, size_px, random_style(rng)
        self.paper = pick(rng, [255, int(rng.integers(200, 256))], [3, 1])
        self.ink = pick(rng, [0, int(rng.integers(90)), int(rng.integers(90, self.paper - 65))], [4, 4, 1.5])
        self.image = Image.new("L", (side, side), self.paper)
        self.pen = ImageDraw.Draw(self.image)
        self.stroke = max(round(size_px * rng.uniform(0.03, 0.12)), 1)
        self.texts: list[str] = []
        self.boxes = np.empty((0, 4))
        self.is_upright: list[bool] = []
        self.decoys = [np.full(2, side / 2)]
        #: Text is drawn last, so that no later panel hides it.
        self.waiting: list[Stamp] = []

    def write(
        self, text: str, at: Floats, toward: Floats, turn: int = 0, scale: float = 1, variant: int = 0, ink: int = -1
    ) -> float:
        """Write beside `at`, on the side `toward`, unless other text is there. Returns how far the text reaches."""
        if np.abs(at - self.image.width / 2).max() > self.image.width / 2 + 2 * self.size_px:
            return self.size_px
        mask, box = letter(self.rng, text, self.style, self.size_px * scale, variant)
        for _ in range(turn % 4):
            box = np.array([box[1], mask.width - box[2], box[3], mask.width - box[0]])
            mask = mask.transpose(Image.Transpose.ROTATE_90)
        sides = box[2:] - box[:2]
        corner = np.round(at + toward * sides / 2 - (box[:2] + box[2:]) / 2).astype(int)
        box = box + np.tile(corner, 2)
        room = self.size_px * np.array([0.42, 0.3])[:: -1 if turn else 1]
        if not ((box[:2] - room < self.boxes[:, 2:]) & (box[2:] + room > self.boxes[:, :2])).all(axis=1).any():
            self.waiting.append((corner.tolist(), mask, self.ink if ink < 0 else ink))
            self.boxes = np.vstack([self.boxes, box])
            # Text that runs downwards is cut out upside down, which the reader learns to leave blank.
            self.texts.append(text.replace(THIN, "") if turn >= 0 else "")
            self.is_upright.append(turn != 0)
        return float(sides @ np.abs(toward))

    def finish(self) -> Image.Image:
        for stamp in self.waiting:
            self.pen.bitmap(*stamp)
        return self.image

    def line(self, start: Floats, end: Floats, level: int, width: int = 0) -> None:
        self.pen.line([*start.tolist(), *end.tolist()], level, width or self.stroke)

    def panel(self, box: Floats) -> None:
        rng, em = self.rng, self.size_px
        fill = pick(rng, [self.paper, 235, int(rng.integers(205, 256))], [5, 2, 2])
        frame = pick(rng, [self.ink, int(rng.integers(220))], [3, 2])
        self.pen.rectangle(box.tolist(), fill, frame if chance(rng, 0.5) else None, self.stroke)
        grid = pick(rng, [-1, 255 if fill < 245 else 230, int(rng.integers(110, 240))], [4, 3.5, 2.5])
        tick = pick(rng, [0, 1, -1], [3, 6, 1]) * em * rng.uniform(0.2, 0.75)
        gap = em * pick(rng, [rng.uniform(0.12, 0.5), rng.uniform(0.3, 1.3)])
        sides = [side for side, share in enumerate([0.9, 0.08, 0.08, 0.9]) if chance(rng, share)]
        is_crossed = chance(rng, 0.16)
        reaches = [
            self.axis(box, side, tick, gap, grid, frame, is_crossed) if side in sides else 0 for side in range(4)
        ]
        self.contents(box, fill)
        for side, reach in enumerate(reaches):
            self.heading(box, side, reach)
        for _ in range(pick(rng, [0, 1, 3], [3, 1, 1])):
            note = pick(rng, [str(rng.integers(1, 1000)), title(rng, 3)])
            self.write(note, rng.uniform(box[:2], box[2:]), np.zeros(2), scale=rng.uniform(0.75, 1.1))
        if is_crossed:
            # Markers lie over the labels of axes that cross inside the panel.
            self.waiting += self.stamps(rng.uniform(box[:2], box[2:], (rng.integers(60), 2)), int(rng.integers(180)))
        if chance(rng, 0.2):
            corner = pick(rng, [rng.uniform(box[:2], box[2:]), np.array([box[2] + 1.5 * em, box[1] + 2 * em])])
            for at in corner + np.outer(range(rng.integers(1, 5)), (0, em * rng.uniform(1.2, 1.9))):
                self.stamp(at[None], int(rng.integers(180)))
                self.write(title(rng, 2), at + np.array([em, 0]), OUTWARD[2])

    def axis(self, box: Floats, side: int, tick: float, gap: float, grid: int, frame: int, is_crossed: bool) -> float:
        """Ticks, grid lines and labels. Returns how far they reach out of the panel."""
        rng, em, outward, along = self.rng, self.size_px, OUTWARD[side], 1 - side % 2
        turn = int(along == 1 and chance(rng, 0.35))
        length = box[along + 2] - box[along]
        spacing = min(em * log_uniform(rng, 1.3 if along and not turn else 2.2, 11), length / 2)
        places = np.arange(box[along] + pick(rng, [0, rng.uniform(0, spacing)]), box[along + 2] + 1, spacing)
        points = np.full((len(places), 2), box[side])
        points[:, along] = places
        across = -outward * (box[3 - along] - box[1 - along])
        for point in points if grid >= 0 else []:
            self.line(point, point + across, grid)
        points += across * is_crossed * rng.uniform(0.1, 0.7)
        self.decoys.append(pick(rng, list(points)) + outward * tick / 2)
        if chance(rng, 0.5):
            self.line(points[0], points[-1], frame)
        for point in np.linspace(points[0], points[-1], 5 * len(points) - 4) if chance(rng, 0.15) else []:
            self.line(point, point + outward * tick * 0.55, frame, 1)
        reach = 0.0
        for point, label in zip(points, tick_labels(rng, len(points))[:: -1 if along else 1], strict=True):
            if tick:
                self.line(point, point + outward * tick, frame)
            reach = max(reach, self.write(label, point + outward * (max(tick, 0) + gap), outward, turn))
        reach += max(tick, 0) + gap
        if chance(rng, 0.15):
            at, toward = (
                (box[:2] - (0, 0.35 * em), (1, -1)) if along else (np.add(box[2:], (0, reach + 0.5 * em)), (-1, 1))
            )
            self.write(offset_label(rng), at, np.array(toward))
        return 0 if is_crossed else reach

    def heading(self, box: Floats, side: int, reach: float) -> None:
        """An axis title, a title of one or two lines, or a facet's strip."""
        rng, em, outward = self.rng, self.size_px, OUTWARD[side]
        at = (box[:2] + box[2:]) / 2
        at[side % 2] = box[side]
        turn = (1, 0, pick(rng, [1, -1]), 0)[side]
        if side in (1, 2) and not reach and chance(rng, 0.25):
            strip, depth = box.copy(), em * rng.uniform(1.3, 2.2)
            strip[(side + 2) % 4], strip[side] = box[side], box[side] + outward.sum() * depth
            fill, ink = pick(
                rng, [(217, 26), (int(rng.integers(170, 256)), 0), (int(rng.integers(190)), 255)], [2, 2, 2]
            )
            self.pen.rectangle(strip.tolist(), fill, self.ink if chance(rng, 0.4) else None)
            self.write(title(rng, 2), at + outward * depth / 2, np.zeros(2), turn, ink=ink)
            reach += depth
        toward = outward.copy()
        if side == 1 and chance(rng, 0.35):
            at[0], toward[0] = box[0], 1
        for _ in range(pick(rng, [0, 1, 2], [9, 1, 0] if side == 2 else [1, 7, 2])):
            scale, variant = rng.uniform(0.9, 1.6 if side == 1 else 1.35), pick(rng, [0, 1, 2], [7, 2.2, 0.8])
            text = title(rng)
            # Mathematics is set in italics.
            variant = 2 if len(text) == 1 and chance(rng, 0.4) else variant
            reach += em * log_uniform(rng, 0.4, 1.8)
            reach += self.write(text, at + outward * reach, toward, turn, scale, variant)

    def contents(self, box: Floats, fill: int) -> None:
        """Markers, curves and bars, none of which is text."""
        rng, sides = self.rng, box[2:] - box[:2]
        for _ in range(rng.integers(1, 3)):
            count = int(log_uniform(rng, 5, 500))
            points = rng.normal(0.5, rng.uniform(0.1, 0.35), (count, 2))
            if chance(rng, 0.3):
                points[:, 1] = 0.5 + rng.uniform(-1, 1) * (points[:, 0] - 0.5) * chance(rng, 0.7)
                points = points[:, :: pick(rng, [1, -1])]
            self.stamp(
                box[:2] + sides * points[(np.abs(points - 0.5) < 0.49).all(axis=1)], int(rng.integers(fill - 30))
            )
        if chance(rng, 0.5):
            heights = (0.5 + rng.normal(0, pick(rng, [0, 0.01, 0.04]), 60).cumsum()).clip(0, 1)
            path, level = box[:2] + sides * np.column_stack([np.linspace(0, 1, 60), heights]), int(rng.integers(180))
            for start in range(0, 59, pick(rng, [1, 2])):
                self.line(path[start], path[start + 1], level)
        if chance(rng, 0.1):
            edges, level = np.linspace(box[0], box[2], rng.integers(4, 30)), int(rng.integers(230))
            for left, right in pairwise(edges):
                self.pen.rectangle([left, box[3] - sides[1] * rng.random() ** 2, right, box[3]], level, self.ink)

    def stamp(self, points: Floats, level: int) -> None:
        for stamp in self.stamps(points, level):
            self.pen.bitmap(*stamp)

    def stamps(self, points: Floats, level: int) -> list[Stamp]:
        rng = self.rng
        side = max(round(self.size_px * pick(rng, [log_uniform(rng, 0.25, 1.0), rng.uniform(0.45, 0.8)])), 3)
        large, alpha = Image.new("L", (4 * side, 4 * side)), pick(rng, [255, int(rng.integers(70, 255))])
        pen, end, width = ImageDraw.Draw(large), 4 * side - 1, int(rng.integers(3, 6)) * self.stroke
        shape, fill = pick(rng, [0, 3, 4, 1, 2], [10, 1, 1, 1, 1]), pick(rng, [alpha, 0])
        if shape == 0:
            pen.ellipse([0, 0, end, end], fill, alpha, width)
        elif shape > 2:
            pen.regular_polygon(
                (end / 2, end / 2, end / 2), shape, pick(rng, [0, 45]) * (shape - 3), fill, alpha, width
            )
        else:
            for stroke in np.array([[(0, 1, 2, 1), (1, 0, 1, 2)], [(0, 0, 2, 2), (0, 2, 2, 0)]][shape - 1]) * end / 2:
                pen.line(stroke.tolist(), alpha, width)
        mask = large.reduce(4)
        self.decoys.extend(points[:2])
        return [(corner, mask, level) for corner in (points - side / 2).astype(int).tolist()]


def random_page(rng: Generator) -> Page:
    """A square of `SIDE` pixels out of a sheet of panels, as it looks after a resizing or a lossy format."""
    size_px = pick(rng, [log_uniform(rng, 6.2, 11), log_uniform(rng, 9, 18), log_uniform(rng, 15, 38)], [3, 5.5, 1.5])
    zoom = min(log_uniform(rng, 0.55, 1.6), size_px / 7) if chance(rng, 0.45) else 1
    side, em = round(SIDE / zoom), size_px / zoom
    painter = Painter(rng, side, em)
    panel, margin = em * rng.uniform(7, 26, 2), em * rng.uniform(4, 10, 2)
    # A corner of one panel, where two axes meet, is always on the page.
    pitch = panel + margin
    origin = (rng.uniform(0.2, 0.8, 2) * side - (0, panel[1])) % pitch - pitch
    for top in np.arange(origin[1], side + 2 * em, pitch[1]):
        for left in np.arange(origin[0], side + 3 * em, pitch[0]):
            if left + panel[0] > 0 and top + panel[1] > -3 * em:
                painter.panel(np.array([left, top, left + panel[0], top + panel[1]]).round())
    image = painter.finish().resize((SIDE, SIDE), pick(rng, FILTERS, [3, 3, 3, 3, size_px > 10]))
    if chance(rng, 0.2):
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.025, 0.075) * size_px))
    if chance(rng, 0.25):
        image.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(30, 92)))
        image = Image.open(file)
    if chance(rng, 0.04):
        image = ImageOps.invert(image)
    boxes, decoys = painter.boxes * SIDE / side, np.array(painter.decoys) * SIDE / side
    return Page(image, painter.texts, boxes, np.array(painter.is_upright, dtype=bool), decoys)
