"""Pictures that are not scatterplots: other charts, photographs and text."""

from collections.abc import Callable

import contourpy
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.canvas import Canvas, Marker, polygon
from training.images.clouds import margin
from training.images.looks import (
    DASHES,
    Theme,
    blend,
    colour_map,
    colour_on,
    hue_colour,
    number_labels,
    phrase,
    random_marker,
)
from training.images.scatter import to_pixels
from training.images.scene import Box, pick

Painter = Callable[[Generator, Canvas, Theme, Box], None]


def bars(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Bar charts and histograms: upright or lying, plain or stacked."""
    order = slice(None, None, pick(rng, [1, -1], [3, 1]))
    start, end, base, far = (box[0], box[2], box[3], box[1]) if order.step == 1 else (box[1], box[3], box[0], box[2])
    count = int(log_uniform(rng, 2, 60))
    heights = rng.uniform(0.05, 1, (count, pick(rng, [1, 2, 3], [6, 1, 1]))).cumsum(axis=1)
    if count > 8 and chance(rng, 0.6):
        heights = (heights + 2) * np.exp(-(np.linspace(-rng.uniform(0, 2.5), 2.5, count)[:, None] ** 2))
    if chance(rng, 0.15):
        base, heights = (base + far) / 2, heights * rng.choice([-1, 1], (count, 1))
    heights = base + (far - base) * 0.94 * heights / np.abs(heights).max()
    pitch, fill = (end - start) / (count + 1), pick(rng, [1, rng.uniform(0.3, 0.9)])
    cycle, edge, labelled = pick(rng, [1, 2, 8], [4, 1, 2]), pick(rng, [None, theme.ink, theme.panel]), chance(rng, 0.2)
    alpha = pick(rng, [1, rng.uniform(0.15, 1)])
    for index, stack in enumerate(heights):
        middle = start + pitch * (index + 1)
        for level, height in enumerate(stack[::-1]):
            corners = np.array([[middle - pitch * fill / 2, base], [middle + pitch * fill / 2, height]])
            bar = tuple(corners[:, order].ravel())
            canvas.box(bar, theme.palette[(index % cycle + level) % 8], alpha)
            if edge:
                canvas.box(bar, edge, 1, theme.unit)
        if labelled and count < 15:
            x, y = [middle, stack[-1] - 10 * order.step][order]
            canvas.text(str(rng.integers(100)), x, y, theme.font_size, theme.ink)


def lines(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Line, step and area charts, with or without a marker at each step."""
    n, count = int(log_uniform(rng, 5, 500)), pick(rng, [1, 2, 3, 6], [4, 2, 2, 1])
    x = np.linspace(0, 1, n)
    forms = [
        lambda: rng.normal(size=n).cumsum() / np.sqrt(n),
        lambda: np.sin(x * rng.uniform(2, 20) + rng.uniform(0, 6)) + rng.normal(size=n) * pick(rng, [0, 0.15]),
        lambda: np.exp(-x * rng.uniform(-2, 6)) * rng.uniform(-1, 1),
        lambda: rng.normal(size=n),
        lambda: np.sort(rng.random(n)) ** log_uniform(rng, 0.15, 2),
    ]
    form = pick(rng, forms, [5, 3, 2, 2, 1.5])
    curves = to_pixels(rng, np.tile(x, count), np.concatenate([form() for _ in range(count)]), box, 0.1)
    marker = random_marker(rng, theme, rng.uniform(4, 9) * theme.unit, False) if n < 60 and chance(rng, 0.45) else None
    filled, stepped, width = chance(rng, 0.15), chance(rng, 0.07), rng.uniform(1, 3) * theme.unit
    for curve, colour in zip(np.split(curves, count), theme.palette, strict=False):
        if filled:
            canvas.area([(curve[0, 0], box[3]), *curve, (curve[-1, 0], box[3])], colour, rng.uniform(0.2, 1))
        path = np.column_stack([curve[:, 0].repeat(2)[1:], curve[:, 1].repeat(2)[:-1]]) if stepped else curve
        canvas.line(path, colour, width, dashes=pick(rng, DASHES[1:3]) if chance(rng, 0.15) else ())
        if marker:
            canvas.markers(curve, marker, [colour])


def smooth_field(rng: Generator, size: tuple[int, int], roughness: float) -> Floats:
    field = np.zeros(size[::-1])
    for octave in range(1, 7 if roughness else 3):
        noise = Image.fromarray(rng.normal(size=(2**octave + 1, 2**octave + 1)).astype(np.float32))
        field += np.asarray(noise.resize(size, Image.Resampling.BICUBIC)) * (roughness or 0.6) ** octave
    return field


def heat_map(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Matrices, filled contours and hexagonal bins."""
    columns = int(log_uniform(rng, 2, 150))
    rows = max(2, int(columns * rng.uniform(0.5, 1.2)))
    values = rng.normal(size=(rows, columns)) if chance(rng, 0.4) else smooth_field(rng, (columns, rows), 0)
    values = np.round(values * 5) if chance(rng, 0.3) else values
    colours = colour_map(rng, values)
    xs, ys = np.linspace(box[0], box[2], columns + 1), np.linspace(box[1], box[3], rows + 1)
    if 8 < columns < 35 and chance(rng, 0.3):
        radius = (xs[1] - xs[0]) / np.sqrt(3)
        for row, column in np.argwhere(values > np.quantile(values, rng.uniform(0, 0.5))):
            centre = (xs[column] + (xs[1] - xs[0]) * (0.5 + row % 2 / 2), ys[0] + radius * (1 + 1.5 * row))
            canvas.area(polygon(6, 0) * radius + centre, tuple(colours[row, column].tolist()))
        return
    canvas.picture(Image.fromarray(colours), box)
    if columns < 25 and chance(rng, 0.4):
        rules = [(x, box[1], x, box[3]) for x in xs] + [(box[0], y, box[2], y) for y in ys]
        canvas.segments(rules, theme.paper, theme.unit * 1.5)
    if columns < 11 and chance(rng, 0.5):
        for (row, column), value in np.ndenumerate(values):
            x, y = xs[column : column + 2].mean(), ys[row : row + 2].mean()
            canvas.text(f"{value:.2f}", x, y, theme.font_size, theme.ink)


def boxes(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Box plots with their outliers, and violins."""
    count, violins, cycle = int(log_uniform(rng, 1, 14)), chance(rng, 0.3), pick(rng, [1, 8])
    half, alpha = (box[2] - box[0]) / count * rng.uniform(0.2, 0.42), pick(rng, [0, 0.5, 1])
    outlier = random_marker(rng, theme, 5 * theme.unit, False)
    for index, x in enumerate(box[0] + (np.arange(count) + 0.5) / count * (box[2] - box[0])):
        levels = box[1] + (box[3] - box[1]) * (rng.uniform(0.1, 0.3) + rng.uniform(0.04, 0.16, 5).cumsum())
        colour = theme.palette[index % cycle]
        if violins:
            ys, widths = np.linspace(levels[0], levels[4], 30), half * np.sin(np.linspace(0, np.pi, 30)) ** 2
            canvas.area(
                np.column_stack([np.r_[x - widths, x + widths[::-1]], np.r_[ys, ys[::-1]]]), colour, max(alpha, 0.4)
            )
            canvas.segments([(x, levels[0], x, levels[4])], theme.ink, theme.unit)
            continue
        canvas.box((x - half, levels[1], x + half, levels[3]), colour, alpha)
        canvas.box((x - half, levels[1], x + half, levels[3]), theme.ink, 1, theme.unit)
        marks = [(x, levels[0], x, levels[1]), (x, levels[3], x, levels[4]), (x - half, levels[2], x + half, levels[2])]
        canvas.segments(marks, theme.ink, 1.3 * theme.unit)
        canvas.markers([(x, y) for y in rng.uniform(box[1], levels[0], rng.integers(1, 7))], outlier, [theme.ink])


def contours(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Level curves of a smooth field or of a few bumps, plain, dashed or labelled."""
    xs, ys = np.linspace(box[0], box[2], 40), np.linspace(box[1], box[3], 40)
    field = smooth_field(rng, (40, 40), 0)
    if chance(rng, 0.5):
        grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 40)] * 2), axis=-1)
        bumps = [(grid - rng.uniform(-0.5, 0.5, 2)) @ rng.normal(size=(2, 2)) * 2.5 for _ in range(rng.integers(1, 4))]
        field = 0.03 * field + sum(np.exp(-(bump**2).sum(axis=-1)) for bump in bumps)
    levels = np.linspace(field.min(), field.max(), rng.integers(6, 24))[1:-1]
    colours: list = colour_map(rng, levels).tolist() if chance(rng, 0.5) else [theme.palette[0]] * len(levels)
    tracer, width = contourpy.contour_generator(xs, ys, field), rng.uniform(0.7, 2) * theme.unit
    labelled, dashes = chance(rng, 0.5), pick(rng, [(), pick(rng, DASHES[1:7])], [3, 1])
    for level, colour in zip(levels, colours, strict=True):
        for curve in map(np.asarray, tracer.lines(level)):
            canvas.line(curve, tuple(colour), width, dashes=dashes if level < 0 else ())
            if labelled:
                x, y = pick(rng, curve)
                canvas.text(f"{level:.2f}", x, y, theme.font_size * 0.8, tuple(colour), angle=rng.uniform(-80, 80))


def densities(rng: Generator, canvas: Canvas, theme: Theme, box: Box, count: int | None = None) -> None:
    """One density, a few that overlap, or the many faint ones of a predictive check."""
    count = count or pick(rng, [1, 2, 3, 30], [4, 2, 2, 1])
    shares, fill = np.linspace(0, 1, 60), pick(rng, [0, rng.uniform(0.15, 0.9)]) * (count < 4)
    centres, widths = rng.uniform(0.25, 0.75, 2), rng.uniform(0.05, 0.2, 2)
    for index in range(count):
        moved = centres + rng.normal(size=2) * (0.02 if count > 3 else 0.12)
        heights = np.exp(-(((shares[:, None] - moved) / widths) ** 2) / 2) @ [1, rng.random()]
        heights *= rng.uniform(0.7, 0.95) / heights.max()
        curve = np.column_stack([box[0] + shares * (box[2] - box[0]), box[3] - heights * (box[3] - box[1])])
        colour = theme.palette[index if count < 4 else 1]
        canvas.area([(box[0], box[3]), *curve, box[2:]], colour, fill)
        canvas.line(curve, colour, 1.3 * theme.unit, 1 if count < 4 else 0.3)


def histogram(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    counts = np.histogram(margin(rng, int(log_uniform(rng, 30, 2000)), 0.1), int(log_uniform(rng, 6, 40)))[0]
    edges = box[0] + np.linspace(0.04, 0.96, len(counts) + 1) * (box[2] - box[0])
    base = box[3] - pick(rng, [0, 0.04]) * (box[3] - box[1])
    alpha, edge = pick(rng, [1, 0, rng.random()], [4, 1, 3]), pick(rng, [theme.ink, theme.panel, theme.palette[0]])
    for left, right, share in zip(edges, edges[1:], counts / counts.max(), strict=False):
        bar = (left, base - share * 0.92 * (base - box[1]), right, base)
        canvas.box(bar, theme.palette[0], alpha)
        canvas.box(bar, edge if alpha > 0.3 else theme.ink, 1, theme.unit)
    if chance(rng, 0.3):
        densities(rng, canvas, theme, box, 1)


def needles(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Cook's distances by row, and autocorrelations."""
    n, signed = int(log_uniform(rng, 15, 300)), chance(rng, 0.35)
    values = np.r_[0, rng.normal(size=n) if signed else rng.normal(size=n) ** 2 * rng.exponential(size=n)]
    (_, base), *tips = to_pixels(rng, np.arange(n + 1.0), values, box, 0)
    canvas.segments([(x, base, x, y) for x, y in tips], theme.palette[0], rng.uniform(0.8, 2.5) * theme.unit)
    if chance(rng, 0.5):
        level = base - 0.2 * (box[3] - box[1])
        canvas.line([(box[0], level), (box[2], level)], theme.palette[6], theme.unit, dashes=pick(rng, DASHES[:5]))
    for x, y in sorted(tips, key=lambda tip: tip[1])[: pick(rng, [0, 3])]:
        canvas.text(str(rng.integers(n)), x, y - theme.font_size / 2, theme.font_size * 0.8, theme.ink)


def arrows(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    count = int(rng.integers(8, 22))
    grid = np.stack(np.meshgrid(np.linspace(box[0], box[2], count), np.linspace(box[1], box[3], count)), -1)
    steps = np.stack([smooth_field(rng, (count, count), 0) for _ in range(2)], -1) * (box[2] - box[0]) / count
    tails, steps = grid.reshape(-1, 2), steps.reshape(-1, 2) * 0.8
    wings = [tails + 0.7 * steps + side * steps[:, ::-1] * [0.15, -0.15] for side in (-1, 1)]
    canvas.segments(np.vstack([np.hstack([end, tails + steps]) for end in (tails, *wings)]), theme.palette[0], 1.2)


def intervals(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """A few estimates with their intervals, upright over coloured bands or lying as in a forest plot."""
    count, order = int(rng.integers(2, 9)), slice(None, None, pick(rng, [1, -1]))
    corner, sides = np.array(box[:2]), np.subtract(box[2:], box[:2])
    for index in range(3 * chance(rng, 0.4)):
        band = (box[0], box[1] + index * sides[1] / 3, box[2], box[1] + (index + 1) * sides[1] / 3)
        canvas.box(band, theme.palette[index + 1], 0.15)
    centres = np.column_stack([(np.arange(count) + 0.5) / count, rng.uniform(0.15, 0.85, count)])
    reach = rng.uniform(0.03, 0.25, (count, 1)) * [0, 1]
    low, centres, high = (corner + (centres + side * reach)[:, order] * sides for side in (-1, 0, 1))
    canvas.segments(np.hstack([low, high]), theme.palette[0], 1.5 * theme.unit)
    canvas.markers(centres, random_marker(rng, theme, 7 * theme.unit, False), [theme.palette[0]])


def words(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """A column's name, or correlations."""
    count = pick(rng, [1, 2, 4], [3, 1, 1])
    size = min(theme.font_size * rng.uniform(1, 2.2), (box[3] - box[1]) / (count + 2))
    for index, y in enumerate(np.linspace(box[1], box[3], count + 2)[1:-1]):
        canvas.text(phrase(rng, 2), (box[0] + box[2]) / 2, y, size, theme.palette[index] if index else theme.ink)


def empty(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    canvas.text(
        phrase(rng, 2) * chance(rng, 0.3), (box[0] + box[2]) / 2, (box[1] + box[3]) / 2, theme.font_size, theme.ink
    )


def pie(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    centre, radius = np.add(box[:2], box[2:]) / 2, min(box[2] - box[0], box[3] - box[1]) * rng.uniform(0.25, 0.45)
    cuts = np.r_[0, np.sort(rng.random(rng.integers(1, 8))), 1] * 2 * np.pi
    for low, high, colour in zip(cuts, cuts[1:], theme.palette, strict=False):
        arc = np.column_stack([np.cos(np.linspace(low, high, 31)), np.sin(np.linspace(low, high, 31))]) * radius
        canvas.area([centre, *(centre + arc)], colour)
        x, y = centre + 1.15 * arc[15]
        canvas.text(phrase(rng, 1), x, y, theme.font_size, theme.ink)
    if chance(rng, 0.3):
        canvas.area(centre + polygon(40, 0) * radius * 0.6, theme.paper)


def page(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Prose, code or a table."""
    size = log_uniform(rng, 8, 30) * theme.unit
    columns = np.linspace(box[0], box[2], pick(rng, [1, int(rng.integers(2, 9))]), endpoint=False) + size
    words, ruled, coloured = int(log_uniform(rng, 2, 30)), chance(rng, 0.4), chance(rng, 0.3)
    for y in np.arange(box[1] + size, box[3] * rng.uniform(0.3, 1.3), size * rng.uniform(1.2, 2.4)):
        cells = number_labels(rng, len(columns)) if len(columns) > 1 else [pick(rng, ["", "• "]) + phrase(rng, words)]
        for x, cell in zip(columns, cells, strict=True):
            canvas.text(cell, x, y, size, pick(rng, theme.palette) if coloured else theme.ink, 0)
        if ruled and len(columns) > 1:
            canvas.line([(box[0], y + 0.7 * size), (box[2], y + 0.7 * size)], blend(theme.ink, theme.paper, 0.7), 1)


def diagram(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """Networks and flow charts."""
    nodes = rng.uniform(box[:2], box[2:], (int(log_uniform(rng, 3, 40)), 2))
    links = np.hstack([np.vstack([nodes, nodes]), nodes[rng.integers(len(nodes), size=2 * len(nodes))]])
    canvas.segments(links, theme.ink, theme.unit, rng.uniform(0.4, 1))
    node = Marker(pick(rng, ["circle", "square"]), log_uniform(rng, 12, 60), 1, 1, 1, theme.ink)
    canvas.markers(nodes, node, [theme.palette[0]])
    for x, y in nodes[: len(nodes) * chance(rng, 0.6)]:
        canvas.text(phrase(rng, 1), x, y, theme.font_size, theme.ink)


def photograph(rng: Generator, canvas: Canvas, theme: Theme, box: Box) -> None:
    """A stand-in with a photograph's statistics: shapes of every size over each other, shaded and grained."""
    hue, saturation = rng.random(), pick(rng, [0, 0.4, 0.9], [1, 3, 2])
    canvas.box(box, colour_on(rng, theme.paper), chance(rng, 0.75))
    for radius in np.sort(box[2] * 0.015 / rng.uniform(0.03, 1, int(log_uniform(rng, 3, 300))))[::-1]:
        shape = polygon(int(rng.integers(3, 14)), rng.random()) * radius * rng.uniform(0.4, 1.6, 2)
        colour = hue_colour(hue + rng.normal() * 0.15, saturation * rng.random(), rng.random())
        canvas.area(shape + rng.uniform(box[:2], box[2:]), colour)
    size = (int(box[2]) // 2, int(box[3]) // 2)
    shapes = np.asarray(canvas.image().resize(size).filter(ImageFilter.BoxBlur(pick(rng, [0, 1, 4]))))
    shade = smooth_field(rng, size, rng.uniform(0.5, 0.95)) * rng.uniform(5, 50)
    grain = rng.normal(size=size[::-1]) * log_uniform(rng, 1, 50)
    canvas.picture(Image.fromarray(np.clip(shapes + (shade + grain)[..., None], 0, 255).astype(np.uint8)), box)


#: Painters with how often each is drawn. Charts go inside axes; pictures fill the image.
CHARTS = {bars: 12, histogram: 14, densities: 9, lines: 30, heat_map: 9, boxes: 9, contours: 8, needles: 6}
CHARTS |= {intervals: 3, arrows: 1, empty: 2}
PICTURES = {page: 10, photograph: 10, pie: 4, diagram: 3, empty: 1}


def random_chart(rng: Generator) -> Painter:
    return pick(rng, list(CHARTS), list(CHARTS.values()))
