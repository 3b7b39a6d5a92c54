"""Whole figures at random: single plots, sheets of panels and other pictures, as files come in the wild."""

import io
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from training.draws import chance, log_uniform
from training.images import furniture, others, sheets
from training.images.canvas import Canvas, typefaces
from training.images.figure import Figure, new_figure, outer_legend
from training.images.fits import any_view
from training.images.looks import hue_colour, random_theme
from training.images.scene import Scene, pick


def random_scene(rng: Generator) -> Scene:
    painters = [single_plot, sheets.sheet, sheets.facet_grid, sheets.matrix, other_chart, other_picture]
    return degrade(rng, pick(rng, painters, [46, 21, 10, 5, 14, 4])(rng))


def single_plot(rng: Generator) -> Scene:
    n = int(pick(rng, [log_uniform(rng, 10, 60), log_uniform(rng, 50, 900), log_uniform(rng, 900, 9000)], [18, 73, 9]))
    view = any_view(rng, n)
    canvas, theme, box = new_figure(rng, 280, 820, view=view)
    size = pick(rng, [log_uniform(rng, 3.5, 11), rng.uniform(1.2, 3.5), rng.uniform(11, 20)], [79, 14, 7 * (n < 700)])
    figure = Figure(rng, canvas, theme, size, n > 150, plain=view.look != "scatter" and chance(rng, 0.7))
    if chance(rng, 0.17):
        box = outer_legend(rng, canvas, theme, box, [*figure.series.keys])
    outer, sides = box, pick(rng, [(), (0, 1), (1,), (0,)], [87, 7, 4, 2])
    depth, gap = min(box[2] - box[0], box[3] - box[1]) * rng.uniform(0.12, 0.28), rng.uniform(1, 10)
    box = (box[0], box[1] + depth * (0 in sides), box[2] - depth * (1 in sides), box[3])
    ticks, crossing = (furniture.random_ticks(rng), furniture.random_ticks(rng)), chance(rng, 0.07)
    furniture.axes(rng, canvas, theme, box, ticks, "" if crossing else "xy")
    if crossing:
        furniture.crossing_axes(rng, canvas, theme, box, ticks)
    points = figure.markers(box, view, pick(rng, [0, 0.5, 1.5], [14, 5, 1]))
    rooms = [(box[0], outer[1], box[2], box[1] - gap), (box[2] + gap, box[1], outer[2], box[3])]
    for axis in sides:
        furniture.marginal(rng, canvas, theme, rooms[axis], points[:, axis], axis)
    if chance(rng, 0.25):
        figure.legend(box)
    if chance(rng, 0.05):
        figure.cover(furniture.text_box(rng, canvas, theme, box), 1)
    return figure.scene()


def other_chart(rng: Generator) -> Scene:
    canvas, theme, room = new_figure(rng, 300, 820)
    figure = Figure(rng, canvas, theme, 6 * theme.unit, crowded=False)
    if chance(rng, 0.25):
        room = outer_legend(rng, canvas, theme, room, [(None, colour) for colour in theme.palette[:3]])
    furniture.axes(rng, canvas, theme, room, (furniture.random_ticks(rng), furniture.random_ticks(rng)))
    figure.chart(room, others.random_chart(rng))
    if chance(rng, 0.25):
        figure.legend(room)
    return figure.scene()


def other_picture(rng: Generator) -> Scene:
    theme = random_theme(rng, 1)
    width, height = rng.integers(200, 800, 2).tolist()
    canvas = Canvas(width, height, theme.paper, pick(rng, typefaces()))
    pick(rng, list(others.PICTURES), list(others.PICTURES.values()))(rng, canvas, theme, (0, 0, width, height))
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
    if chance(rng, 0.12):
        scene = screenshot(rng, scene)
    if chance(rng, 0.3):
        smallest = max(0.45, 1.6 / scene.marker_px) if scene.marker_px else 0.45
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
