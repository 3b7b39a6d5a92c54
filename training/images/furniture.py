"""What surrounds the data or lies over it: axes, legends, colour bars, marginal plots and window chrome."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from PIL import Image

from plotsignal.arrays import Floats
from training.draws import chance
from training.images.canvas import Canvas, Colour, Marker
from training.images.looks import DASHES, Theme, blend, colour_map, colour_on, number_labels, phrase
from training.images.scene import Box, pick


def random_ticks(rng: Generator) -> Floats:
    """Shares of an axis."""
    step = 1 / rng.uniform(2.5, 9)
    return np.arange(rng.uniform(0, step), 1, step)


def axes(
    rng: Generator, canvas: Canvas, theme: Theme, box: Box, ticks: tuple[Floats, Floats], labelled: str = "xy"
) -> None:
    left, top, right, bottom = box
    canvas.box(box, theme.panel)

    def place(values: Floats) -> Floats:
        return np.floor(values) + 0.5 if theme.crisp else values

    xs, ys = place(left + ticks[0] * (right - left)), place(bottom - ticks[1] * (bottom - top))
    if theme.grid is not None:
        grids = [(xs, ys, 1.0)]
        if theme.minor_grid:
            grids.append((place((xs[1:] + xs[:-1]) / 2), place((ys[1:] + ys[:-1]) / 2), 0.5))
        for columns, rows, weight in grids:
            lines = [[(x, top), (x, bottom)] for x in columns if "x" in theme.grid_axes]
            lines += [[(left, y), (right, y)] for y in rows if "y" in theme.grid_axes]
            for line in lines:
                canvas.line(line, theme.grid, theme.grid_width * weight, dashes=theme.grid_dashes)
    x0, y0, x1, y1 = place(np.array(box))
    sides = {"l": (x0, y0, x0, y1), "b": (x0, y1, x1, y1), "t": (x0, y0, x1, y0), "r": (x1, y0, x1, y1)}
    if theme.frame == "short":
        marks = [(xs[0], y1, xs[-1], y1), (x0, ys[0], x0, ys[-1])]
    else:
        marks = [sides[side] for side in theme.frame]
    length = theme.tick_length
    marks += [(x, y1, x, y1 + length) for x in xs if "x" in labelled]
    marks += [(x0, y, x0 - length, y) for y in ys if "y" in labelled]
    if length < 0 and theme.frame == "lbtr":
        marks += [(x, y0, x, y0 - length) for x in xs] + [(x1, y, x1 + length, y) for y in ys]
    canvas.segments(marks, theme.ink, theme.frame_width)
    if not theme.tick_labels:
        return
    gap = max(length, 0) + theme.font_size * rng.uniform(0.2, 0.7)
    if "x" in labelled:
        angle = pick(rng, [0, -45], [15, 1])
        for x, label in zip(xs, number_labels(rng, len(xs)), strict=True):
            canvas.text(
                label, x, bottom + gap + theme.font_size / 2, theme.font_size, theme.ink, 0.5 - angle / 90, angle
            )
    if "y" in labelled:
        align, angle, gap = pick(rng, [(1, 0, gap), (0.5, -90, gap + theme.font_size / 2)], [4, 1])
        for y, label in zip(ys, number_labels(rng, len(ys)), strict=True):
            canvas.text(label, left - gap, y, theme.font_size, theme.ink, align, angle)


def crossing_axes(rng: Generator, canvas: Canvas, theme: Theme, box: Box, ticks: tuple[Floats, Floats]) -> None:
    """Axes through the data's zero, with their labels among the markers, as spreadsheets draw them."""
    left, top, right, bottom = box
    xs, ys, size = left + ticks[0] * (right - left), bottom - ticks[1] * (bottom - top), theme.font_size
    x0, y0 = pick(rng, [left, pick(rng, xs)]), ys[len(ys) // 2]
    canvas.segments([(left, y0, right, y0), (x0, top, x0, bottom)], theme.ink, theme.unit)
    for x, label in zip(xs, number_labels(rng, len(xs)), strict=True):
        canvas.text(label, x, y0 + size, size, theme.ink)
    for y, label in zip(ys, number_labels(rng, len(ys)), strict=True):
        canvas.text(label, x0 - size / 2, y, size, theme.ink, 1)


def legend(
    rng: Generator,
    canvas: Canvas,
    theme: Theme,
    room: Box,
    keys: Sequence[tuple[Marker | None, Colour]],
    opacity: float,
) -> Box:
    """Draw a legend somewhere in `room`, and give its box. A key without a marker is a line."""
    size = theme.font_size * rng.uniform(0.8, 1.1)
    labels = [phrase(rng, 2) for _ in keys]
    title = phrase(rng, 1) if chance(rng, 0.4) else ""
    pitch, key_width, pad = size * rng.uniform(1.15, 1.9), size * rng.uniform(1.2, 3), size * rng.uniform(0.2, 0.7)
    item_width = key_width + max(canvas.text_width(label, size) for label in [*labels, title])
    across = room[3] - room[1] < 4 * pitch or (item_width * len(keys) < room[2] - room[0] and chance(rng, 0.1))
    slots = len(keys) + bool(title)
    width, height = item_width * (slots if across else 1) + 2 * pad, pitch * (1 if across else slots) + 2 * pad
    inset = rng.uniform(0, 12) * theme.unit
    left = room[0] + inset + max(room[2] - room[0] - width - 2 * inset, 0) * pick(rng, [0, 1, rng.random()], [3, 5, 1])
    top = room[1] + inset + max(room[3] - room[1] - height - 2 * inset, 0) * pick(rng, [0, 1, rng.random()], [5, 3, 1])
    box = (left, top, left + width, top + height)
    corner = pick(rng, [0, 3 * theme.unit])
    canvas.box(box, pick(rng, [theme.panel, theme.paper]), opacity, corner=corner)
    if opacity and chance(rng, 0.7):
        canvas.box(box, blend(theme.ink, theme.panel, pick(rng, [0, 0.8])), 1, theme.unit, corner)
    canvas.text(title, left + pad, top + pad + pitch / 2, size, theme.ink, 0)
    tiles, struck, repeats = chance(rng, 0.2), chance(rng, 0.12), pick(rng, [[0], [-0.3, 0, 0.3]], [15, 1])
    for slot, ((marker, colour), label) in enumerate(zip(keys, labels, strict=True), start=bool(title)):
        x = left + pad + key_width * 0.42 + slot * item_width * across
        y = top + pad + pitch * (0.5 + slot * (not across))
        if tiles:
            canvas.box(
                (x - pitch / 2, y - pitch / 2, x + pitch / 2, y + pitch / 2), blend(theme.panel, theme.ink, 0.06)
            )
        if marker is None or struck:
            ends = [(x - key_width * 0.38, y), (x + key_width * 0.38, y)]
            canvas.line(ends, colour, 1.8 * theme.unit, dashes=pick(rng, DASHES[:3]))
        if marker is not None:
            canvas.markers([(x + shift * key_width, y) for shift in repeats], marker, [colour])
        canvas.text(label, x + key_width * 0.58, y, size, theme.ink, 0)
    return box


def text_box(rng: Generator, canvas: Canvas, theme: Theme, room: Box) -> Box:
    text, size = phrase(rng, 4), theme.font_size
    width = canvas.text_width(text, size) + size
    left = rng.uniform(room[0], max(room[0], room[2] - width))
    top = rng.uniform(room[1], max(room[1], room[3] - 2 * size))
    box = (left, top, left + width, top + 1.8 * size)
    canvas.box(box, blend(theme.panel, theme.palette[3], pick(rng, [0, 0.2])), corner=3)
    canvas.box(box, theme.ink, rng.uniform(0.2, 1), theme.unit, 3)
    canvas.text(text, left + width / 2, top + 0.9 * size, size, theme.ink)
    return box


def colour_bar(rng: Generator, canvas: Canvas, theme: Theme, room: Box) -> None:
    trim = (room[3] - room[1]) * pick(rng, [0, 0.3])
    left = room[0] + (room[2] - room[0]) * 0.2
    box = (left, room[1] + trim, left + rng.uniform(10, 26) * theme.unit, room[3] - trim)
    canvas.picture(Image.fromarray(colour_map(rng, np.linspace(1, 0, 64)[:, None])), box)
    if chance(rng, 0.5):
        canvas.box(box, theme.ink, 1, theme.unit)
    for y, label in zip(np.linspace(box[3], box[1], 5), number_labels(rng, 5), strict=True):
        canvas.text(label, box[2] + 5, y, theme.font_size, theme.ink, 0)


def marginal(rng: Generator, canvas: Canvas, theme: Theme, room: Box, values: Floats, axis: int) -> None:
    """A histogram or density of one pixel coordinate, above the panel (axis 0) or to its right."""
    if chance(rng, 0.5):
        axes(
            rng, canvas, theme, room, (random_ticks(rng)[:3], random_ticks(rng)), "" if chance(rng, 0.6) else "yx"[axis]
        )
    counts, edges = np.histogram(values, int(rng.integers(8, 40)))
    base, far = (room[3], room[1]) if axis == 0 else (room[0], room[2])
    heights = base + (far - base) * 0.95 * counts / counts.max()
    order = slice(None, None, 1 if axis == 0 else -1)
    colour, alpha = pick(rng, theme.palette[:2]), rng.uniform(0.3, 1)
    if chance(rng, 0.25):
        curve = np.column_stack([edges, np.convolve(heights - base, [0.5, 0.5]) + base])
        canvas.area(np.vstack([(edges[0], base), curve, (edges[-1], base)])[:, order], colour, alpha)
        return
    edge = pick(rng, [theme.ink, theme.panel, colour])
    for low, high, height in zip(edges, edges[1:], heights, strict=False):
        bar = (low, base, high, height) if axis == 0 else (base, low, height, high)
        canvas.box(bar, colour, alpha)
        canvas.box(bar, edge, 1, theme.unit)


def window(rng: Generator, canvas: Canvas, ground: Colour, content: Box) -> None:
    """A title bar, buttons, a side menu and lines of text around `content`, as in a screenshot."""
    height, width = canvas.pixels.shape[:2]
    ink = colour_on(rng, ground)
    bar = min(content[1], rng.uniform(22, 40))
    canvas.box((0, 0, width, bar), blend(ground, ink, rng.uniform(0.05, 0.4)))
    button = Marker(pick(rng, ["circle", "square"], [4, 1]), rng.uniform(8, 14), 1, 0, 0, None)
    start = pick(rng, [14, width - 60])
    canvas.markers(
        [(start + 20 * i, bar / 2) for i in range(3)], button, [(255, 95, 86), (255, 189, 46), (39, 201, 63)]
    )
    canvas.text(phrase(rng, 4), width / 2, bar / 2, 12, ink)
    for y in np.arange(bar + 14, height, rng.uniform(16, 30)):
        if chance(rng, 0.6):
            canvas.text(pick(rng, ["", "• ", ">>> "]) + phrase(rng, 12), 8, y, 12, ink, 0)
