"""A figure in the making: its canvas, and the truth about what has been drawn on it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images import furniture
from training.images.canvas import Canvas, Colour, Marker, typefaces
from training.images.fits import View
from training.images.looks import Theme, contrast, phrase, random_marker, random_theme
from training.images.others import Painter
from training.images.scatter import draw_series, random_series, to_pixels
from training.images.scene import Box, Scene, pick

#: A marker under a translucent legend counts while it differs from the legend by this many grey levels.
FAINTEST = 7


class Figure:
    def __init__(
        self, rng: Generator, canvas: Canvas, theme: Theme, marker_px: float, crowded: bool, plain: bool = False
    ) -> None:
        self.rng, self.canvas, self.theme = rng, canvas, theme
        self.marker = random_marker(rng, theme, marker_px, crowded)
        self.series = random_series(rng, theme, self.marker, plain)
        self.points = np.empty((0, 2))
        self.panels: list[Box] = []
        self.looks: list[str] = []
        self.covers: list[Box] = []

    def markers(self, box: Box, view: View, slack: float) -> Floats:
        series = self.series if view.extras is None else replace(self.series, extras=view.extras)
        points = to_pixels(self.rng, view.x, view.y, box, slack)
        points = draw_series(self.rng, self.canvas, self.theme, series, box, points)
        self.add(box, view.look, points)
        return points

    def chart(self, box: Box, painter: Painter) -> None:
        """A chart that is no scatterplot. Its markers, if it has any, are still markers to the detector."""
        self.canvas.clip(box)
        self.canvas.marked.clear()
        painter(self.rng, self.canvas, self.theme, box)
        self.canvas.clip(None)
        self.add(box, "other", np.reshape(self.canvas.marked, (-1, 2)))

    def add(self, box: Box, look: str, points: Floats) -> None:
        self.panels.append(box)
        self.looks.append(look)
        self.points = np.vstack([self.points, points])

    def legend(self, box: Box) -> None:
        keys = [*self.series.keys, *[(None, self.theme.palette[6])] * chance(self.rng, 0.3)]
        opacity = pick(self.rng, [0, 0.8, 1], [2, 4, 4])
        self.cover(furniture.legend(self.rng, self.canvas, self.theme, box, keys, opacity), opacity)

    def cover(self, box: Box, opacity: float) -> None:
        self.covers.append(box)
        marker, colour = self.series.keys[0]
        if (1 - opacity) * max(marker.face, marker.edge / 2) * contrast(colour, self.theme.panel) < FAINTEST:
            self.points = self.points[~((self.points > box[:2]) & (self.points < box[2:])).all(axis=1)]

    def scene(self) -> Scene:
        return Scene(self.canvas.image(), self.points, self.marker.diameter, self.panels, self.covers, self.looks)


def new_figure(
    rng: Generator, low: float, high: float, bare: float = 0.05, titled_axes: bool = True, view: View | None = None
) -> tuple[Canvas, Theme, Box]:
    """A canvas with its titles, and the room left for panels. Its side is between `low` and `high` pixels.

    With probability `bare` it has no frame, grid or ticks.
    """
    side, aspect = log_uniform(rng, low, high), pick(rng, [1, 1.36, log_uniform(rng, 0.6, 3)])
    width, height = int(side * aspect**0.5), int(side / aspect**0.5)
    theme = random_theme(rng, float(np.clip(side / 600 * log_uniform(rng, 0.65, 1.8), 0.65, 2)))
    if chance(rng, bare):
        theme = replace(theme, panel=theme.paper, grid=None, frame="", tick_length=0, tick_labels=False)
    canvas = Canvas(width, height, theme.paper, pick(rng, typefaces()))
    size = theme.font_size
    title, x_title, y_title = view.titles if view else (phrase(rng, 6), phrase(rng, 3), phrase(rng, 3))
    left, top, right, bottom = rng.uniform(0.2, pick(rng, [1.5, 4, 7], [4, 4, 1]) if titled_axes else 1.5, 4) * size
    if titled_axes and chance(rng, 0.05):
        # A square panel in a wide figure.
        left, right = np.add((left, right), max(width - height, 0) / 2)
    if theme.tick_labels and titled_axes:
        left, bottom = left + 2.8 * size, bottom + 1.8 * size
        if chance(rng, 0.85):
            gap = pick(rng, [0, rng.uniform(0, 1.5)]) * size
            canvas.text(y_title, left - 2.2 * size, height / 2, size * 1.15, theme.ink, angle=-90)
            canvas.text(x_title, width / 2, height - bottom + 1.2 * size, size * 1.15, theme.ink)
            if chance(rng, 0.15):
                canvas.text(phrase(rng, 6), width / 2, height - bottom + 2.6 * size, size, theme.ink)
            left, bottom = left + 1.4 * size + gap, bottom + 1.4 * size + gap
    if chance(rng, 0.6 if titled_axes else 0.25):
        x, align = pick(rng, [(left, 0), (width / 2, 0.5)])
        canvas.text(title, x, top + 0.7 * size, size * rng.uniform(1.1, 1.6), theme.ink, align)
        top += 2 * size
    room = min(left, width * 0.35), min(top, height * 0.27), max(width - right, width * 0.7)
    return canvas, theme, (*room, max(height - bottom, height * 0.58))


def outer_legend(
    rng: Generator,
    canvas: Canvas,
    theme: Theme,
    room: Box,
    keys: list[tuple[Marker | None, Colour]],
    beside: bool = False,
) -> Box:
    """Draw a legend or colour bar beside the room, or above it, and give what is left."""
    left, top, right, bottom = room
    if not beside and bottom - top > 12 * theme.font_size and chance(rng, 0.2):
        furniture.legend(rng, canvas, theme, (left, top - theme.font_size, right, top), keys, 0)
        return left, top + 3 * theme.font_size, right, bottom
    edge = right - min(rng.uniform(6, 11) * theme.font_size, (right - left) * 0.3)
    if chance(rng, 0.35):
        furniture.colour_bar(rng, canvas, theme, (edge, top, right, bottom))
    else:
        furniture.legend(rng, canvas, theme, (edge + 4, top, right, bottom), keys, pick(rng, [0, 1]))
    return left, top, edge, bottom
