"""Whole figures at random: single scatterplots, grids of facets and other pictures, as files come in the wild."""

import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images import furniture, others
from training.images.canvas import Canvas, Colour, Marker, typefaces
from training.images.clouds import any_cloud
from training.images.looks import Theme, blend, contrast, hue_colour, phrase, random_marker, random_theme
from training.images.scatter import draw_series, random_series, to_pixels
from training.images.scene import Box, Scene, pick

#: A marker under a translucent legend counts while it differs from the legend by this many grey levels.
FAINTEST = 7


def random_scene(rng: Generator, grids: float, other: float) -> Scene:
    """`grids` and `other` are the shares of facet grids and of images that are not scatterplots."""
    painter = pick(rng, [single_plot, facet_grid, other_image], [1 - grids - other, grids, other])
    return degrade(rng, painter(rng))


def new_figure(rng: Generator, low: float, high: float, bare: float = 0.05) -> tuple[Canvas, Theme, Box]:
    """A canvas with its titles, and the room left for panels. Its side is between `low` and `high` pixels.

    With probability `bare` it has no frame, grid or ticks.
    """
    side, aspect = log_uniform(rng, low, high), pick(rng, [1, 1.33, log_uniform(rng, 0.65, 2.6)])
    width, height = int(side * aspect**0.5), int(side / aspect**0.5)
    theme = random_theme(rng, float(np.clip(side / 600 * log_uniform(rng, 0.7, 1.5), 0.65, 1.8)))
    if chance(rng, bare):
        theme = replace(theme, panel=theme.paper, grid=None, frame="", tick_length=0, tick_labels=False)
    canvas = Canvas(width, height, theme.paper, pick(rng, typefaces()))
    size = theme.font_size
    left, top, right, bottom = rng.uniform(0.2, pick(rng, [1.5, 4, 7], [4, 4, 1]), 4) * size
    if theme.tick_labels:
        left, bottom = left + 2.8 * size, bottom + 1.8 * size
        if chance(rng, 0.8):
            canvas.text(phrase(rng, 3), left - 2.2 * size, height / 2, size * 1.15, theme.ink, angle=-90)
            canvas.text(phrase(rng, 3), width / 2, height - bottom + 1.2 * size, size * 1.15, theme.ink)
            left, bottom = left + 1.4 * size, bottom + 1.4 * size
    if chance(rng, 0.55):
        x, align = pick(rng, [(left, 0), (width / 2, 0.5)])
        canvas.text(phrase(rng, 6), x, top + 0.7 * size, size * rng.uniform(1.1, 1.6), theme.ink, align)
        top += 2 * size
    return (
        canvas,
        theme,
        (min(left, width * 0.3), min(top, height * 0.25), width - right, max(height - bottom, height * 0.7)),
    )


def outer_legend(
    rng: Generator, canvas: Canvas, theme: Theme, room: Box, keys: list[tuple[Marker | None, Colour]]
) -> Box:
    """Draw a legend or colour bar beside the room, and give what is left."""
    left, top, right, bottom = room
    if chance(rng, 0.2):
        furniture.legend(rng, canvas, theme, (left, top - theme.font_size, right, top), keys, 0)
        return left, top + 3 * theme.font_size, right, bottom
    edge = right - min(rng.uniform(6, 11) * theme.font_size, (right - left) * 0.3)
    if chance(rng, 0.35):
        furniture.colour_bar(rng, canvas, theme, (edge, top, right, bottom))
    else:
        furniture.legend(rng, canvas, theme, (edge + 4, top, right, bottom), keys, pick(rng, [0, 1]))
    return left, top, edge, bottom


def single_plot(rng: Generator, cloud: Callable[[Generator, int], tuple[Floats, Floats]] = any_cloud) -> Scene:
    canvas, theme, box = new_figure(rng, 280, 820)
    n = int(pick(rng, [log_uniform(rng, 10, 60), log_uniform(rng, 50, 900), log_uniform(rng, 900, 6000)], [18, 73, 9]))
    size = pick(rng, [log_uniform(rng, 3.5, 11), rng.uniform(1.2, 3.5), rng.uniform(11, 22)], [77, 14, 9 * (n < 700)])
    series = random_series(rng, theme, random_marker(rng, theme, size, n > 150))
    keys: list[tuple[Marker | None, Colour]] = [*series.keys, *[(None, theme.palette[6])] * chance(rng, 0.3)]
    if chance(rng, 0.2):
        box = outer_legend(rng, canvas, theme, box, keys)
    outer, sides = box, pick(rng, [(), (0, 1), (1,), (0,)], [84, 10, 4, 2])
    depth, gap = min(box[2] - box[0], box[3] - box[1]) * rng.uniform(0.12, 0.25), rng.uniform(1, 14)
    box = (box[0], box[1] + depth * (0 in sides), box[2] - depth * (1 in sides), box[3])
    furniture.axes(rng, canvas, theme, box, (furniture.random_ticks(rng), furniture.random_ticks(rng)))
    points = to_pixels(rng, *cloud(rng, n), box, pick(rng, [0, 0.5], [3, 1]))
    points = draw_series(rng, canvas, theme, series, box, points)
    rooms = [(box[0], outer[1], box[2], box[1] - gap), (box[2] + gap, box[1], outer[2], box[3])]
    for axis in sides:
        furniture.marginal(rng, canvas, theme, rooms[axis], points[:, axis], axis)
    covers = []
    marker, colour = series.keys[0]
    if chance(rng, 0.3):
        opacity = pick(rng, [0, 0.8, 1], [2, 4, 4])
        covers.append((furniture.legend(rng, canvas, theme, box, keys, opacity), opacity))
    if chance(rng, 0.05):
        covers.append((furniture.text_box(rng, canvas, theme, box), 1))
    for cover, opacity in covers:
        if (1 - opacity) * max(marker.face, marker.edge / 2) * contrast(colour, theme.panel) < FAINTEST:
            points = points[~((points > cover[:2]) & (points < cover[2:])).all(axis=1)]
    return Scene(canvas.image(), points, marker.diameter, [box], [cover for cover, _ in covers])


def grid_boxes(rng: Generator, canvas: Canvas, theme: Theme, room: Box) -> list[Box]:
    """Draw the axes and titles of a grid of panels, whose last row may be short."""
    rows, columns = pick(
        rng, [(4, 5), (5, 4), (1, 2), (2, 2), (rng.integers(1, 6), rng.integers(2, 7)), (2, 1)], [5, 2, 2, 1, 9, 1]
    )
    count = rows * columns - (rng.integers(columns) if rows > 1 and chance(rng, 0.3) else 0)
    size = theme.font_size
    own_axes = theme.tick_labels and chance(rng, 0.6 if count < 7 else 0.12)
    heading = pick(rng, ["strip", "title", "corner", "none"], [9, 5, 3, 3])
    head = size * rng.uniform(1.3, 2) * (heading in ("strip", "title"))
    gap = rng.uniform(0 if theme.frame == "lbtr" else 3, 14) * theme.unit
    gap_x, gap_y = gap + own_axes * 3.5 * size, gap + own_axes * 2.2 * size
    width, height = (room[2] - room[0] + gap_x) / columns, (room[3] - room[1] + gap_y) / rows
    if min(width - gap_x, height - gap_y - head) < 45:
        return grid_boxes(rng, canvas, replace(theme, font_size=size * 0.9), room)
    ticks = (furniture.random_ticks(rng)[::2], furniture.random_ticks(rng)[::2])
    strip, numbered = blend(theme.paper, theme.ink, pick(rng, [0, 0.15, 0.2, 0.3])), chance(rng, 0.6)
    boxes = []
    for index in range(count):
        left, top = room[0] + index % columns * width, room[1] + index // columns * height + head
        box = (left, top, left + width - gap_x, top + height - gap_y - head)
        labelled = "x" * int(own_axes or index + columns >= count) + "y" * int(own_axes or index % columns == 0)
        furniture.axes(rng, canvas, theme, box, ticks, labelled)
        label = str(index + 1) if numbered else phrase(rng, 1)
        if heading == "strip":
            canvas.box((left, top - head, box[2], top), strip)
            canvas.box((left, top - head, box[2], top), theme.ink, theme.frame == "lbtr", theme.unit)
        if head:
            canvas.text(label, (left + box[2]) / 2, top - head / 2, size, theme.ink)
        elif heading == "corner":
            canvas.text(label, left + 0.3 * size, top + 0.8 * size, size, theme.ink, 0)
        boxes.append(box)
    return boxes


def facet_grid(rng: Generator) -> Scene:
    canvas, theme, room = new_figure(rng, 480, 1100, bare=0.15)
    theme = replace(theme, font_size=theme.font_size * 0.75, unit=max(theme.unit * 0.75, 0.7))
    marker = random_marker(rng, theme, log_uniform(rng, 2, 9), True)
    series = random_series(rng, theme, marker)
    series = replace(series, extras=series.extras - {"note", "point_labels", "error_bars"})
    if chance(rng, 0.12):
        room = outer_legend(rng, canvas, theme, room, [*series.keys])
    boxes = grid_boxes(rng, canvas, theme, room)
    if chance(rng, 0.15):
        # Other charts beside the scatterplots, as on the diagonal of a scatterplot matrix.
        painter = pick(rng, [others.bars, others.lines, others.boxes], [5, 3, 1])
        for _ in range(max(len(boxes) // 4, 1)):
            painter(rng, canvas, theme, boxes.pop(rng.integers(len(boxes))))
    n, slack = int(log_uniform(rng, 15, 320)), pick(rng, [0, 0.3, 0.6])
    points = [
        draw_series(rng, canvas, theme, series, box, to_pixels(rng, *any_cloud(rng, n), box, slack)) for box in boxes
    ]
    return Scene(canvas.image(), np.vstack(points), marker.diameter, boxes)


def other_image(rng: Generator) -> Scene:
    if chance(rng, 0.25):
        theme = random_theme(rng, 1)
        width, height = rng.integers(200, 800, 2).tolist()
        canvas = Canvas(width, height, theme.paper, pick(rng, typefaces()))
        pick(rng, list(others.PICTURES), list(others.PICTURES.values()))(rng, canvas, theme, (0, 0, width, height))
        return Scene(canvas.image())
    canvas, theme, room = new_figure(rng, 300, 820)
    painter = pick(rng, list(others.CHARTS), list(others.CHARTS.values()))
    keys: list[tuple[Marker | None, Colour]] = [(None, colour) for colour in theme.palette[: rng.integers(1, 4)]]
    if chance(rng, 0.25):
        room = outer_legend(rng, canvas, theme, room, keys)
    if min(room[2] - room[0], room[3] - room[1]) > 300 and chance(rng, 0.15):
        boxes = grid_boxes(rng, canvas, theme, room)
    else:
        boxes = [room]
        furniture.axes(rng, canvas, theme, room, (furniture.random_ticks(rng), furniture.random_ticks(rng)))
    for box in boxes:
        canvas.clip(box)
        painter(rng, canvas, theme, box)
    if chance(rng, 0.25):
        furniture.legend(rng, canvas, theme, boxes[-1], keys, pick(rng, [0, 0.8, 1]))
    return Scene(canvas.image())


def screenshot(rng: Generator, scene: Scene) -> Scene:
    """The figure inside a window or on a page."""
    reach = np.array(scene.image.size * 2) * pick(rng, [0.08, 0.35, 0.6], [4, 4, 1])
    left, top, right, bottom = (rng.random(4) * reach + [0, 24, 0, 0]).astype(int).tolist()
    ground = hue_colour(rng.random(), rng.uniform(0, 0.15), pick(rng, [1, 0.94, 0.8, 0.15]))
    width, height = scene.image.size
    canvas = Canvas(left + width + right, top + height + bottom, ground, pick(rng, typefaces()))
    if chance(rng, 0.8):
        furniture.window(rng, canvas, ground, (left, top, left + width, top + height))
    image = canvas.image()
    image.paste(scene.image, (left, top))
    return scene.moved(image, np.ones(2), (left, top))


def degrade(rng: Generator, scene: Scene) -> Scene:
    """What happens to a figure on its way to us: screenshots, rescaling, lossy formats and palettes."""
    if chance(rng, 0.15):
        scene = screenshot(rng, scene)
    if chance(rng, 0.3):
        smallest = max(0.45, 1.6 / scene.marker_px) if scene.panels else 0.45
        largest = 2 if 0 < scene.marker_px < 4 and max(scene.image.size) < 600 else 1.3
        filters = Image.Resampling
        resample = pick(rng, [filters.BILINEAR, filters.BICUBIC, filters.LANCZOS, filters.BOX], [4, 3, 2, 2])
        scene = scene.resized(log_uniform(rng, min(smallest, 1), largest), resample)
    image = scene.image
    damage = pick(rng, ["none", "JPEG", "WEBP", "palette", "dither", "blur"], [62, 25, 5, 5, 1.5, 1.5])
    if damage in ("JPEG", "WEBP"):
        file = io.BytesIO()
        image.save(file, damage, quality=int(rng.integers(40, 95)), method=0)
        image = Image.open(file)
    elif damage == "palette":
        image = image.quantize(pick(rng, [32, 64, 256]), Image.Quantize.FASTOCTREE)
    elif damage == "dither" and scene.marker_px > 4:
        image = image.convert("P")
    elif damage == "blur" and scene.marker_px > 4:
        image = image.filter(ImageFilter.SMOOTH)
    return replace(scene, image=image.convert("RGB"))
