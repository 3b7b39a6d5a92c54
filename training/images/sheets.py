"""Figures of several panels: facets, diagnostic sheets and scatterplot matrices."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from training.draws import chance, log_uniform
from training.images import furniture, others
from training.images.canvas import Canvas
from training.images.clouds import margin
from training.images.figure import Figure, new_figure, outer_legend
from training.images.fits import HABITS, View, any_view, random_fit, scatter_view, view_of
from training.images.looks import Theme, blend, phrase
from training.images.scene import Box, Scene, pick

#: Panels smaller than this are not drawn.
LEAST_SIDE = 36


def grid_boxes(rng: Generator, canvas: Canvas, theme: Theme, room: Box) -> list[Box]:
    """Draw the axes and titles of a grid of panels, whose last row may be short."""
    shapes = [(4, 5), (5, 4), (1, 2), (2, 2), (rng.integers(1, 6), rng.integers(2, 7)), (2, 1), (1, 3), (3, 1)]
    rows, columns = pick(rng, shapes, [3, 1, 2, 2, 9, 1, 2, 1])
    count = rows * columns - (rng.integers(columns) if rows > 1 and chance(rng, 0.3) else 0)
    size = theme.font_size
    own_axes = theme.tick_labels and chance(rng, 0.5 if count < 7 else 0.2)
    heading = pick(rng, ["strip", "title", "corner", "none"], [9, 5, 3, 3])
    head = size * rng.uniform(1.3, 2.2) * (heading in ("strip", "title"))
    gap = rng.uniform(0 if theme.frame == "lbtr" else 3, 14) * theme.unit
    gap_x, gap_y = gap + own_axes * 3.5 * size, gap + own_axes * 2.2 * size
    width, height = (room[2] - room[0] + gap_x) / columns, (room[3] - room[1] + gap_y) / rows
    if min(width - gap_x, height - gap_y - head) < LEAST_SIDE:
        return grid_boxes(rng, canvas, replace(theme, font_size=size * 0.9), room)
    ticks = (furniture.random_ticks(rng)[::2], furniture.random_ticks(rng)[::2])
    strip, numbered = blend(theme.paper, theme.ink, pick(rng, [0, 0.15, 0.2, 0.3])), chance(rng, 0.4)
    crossed = heading == "strip" and not own_axes and chance(rng, 0.3)
    boxes = []
    for index in range(count):
        row, column = divmod(index, columns)
        left, top = room[0] + column * width, room[1] + row * height + head
        box = (left, top - head * (crossed and row > 0), left + width - gap_x, top + height - gap_y - head)
        labelled = "x" * int(own_axes or index + columns >= count) + "y" * int(own_axes or column == 0)
        furniture.axes(rng, canvas, theme, box, ticks, labelled)
        label = str(index + 1) if numbered else phrase(rng, 2)[: int(width / size * 1.5)]
        if crossed and column == columns - 1:
            canvas.box((box[2], box[1], box[2] + head, box[3]), strip)
            canvas.text(label, box[2] + head / 2, (box[1] + box[3]) / 2, size, theme.ink, angle=90)
        if head and not (crossed and row):
            if heading == "strip":
                canvas.box((left, top - head, box[2], top), strip)
                canvas.box((left, top - head, box[2], top), theme.ink, theme.frame == "lbtr", theme.unit)
            canvas.text(label, (left + box[2]) / 2, top - head / 2, size, theme.ink)
        elif heading == "corner":
            canvas.text(label, left + 0.3 * size, top + 0.8 * size, size, theme.ink, 0)
        boxes.append(box)
    return boxes


def facet_grid(rng: Generator) -> Scene:
    canvas, theme, room = new_figure(rng, 480, 1100, bare=0.12)
    theme = replace(theme, font_size=theme.font_size * rng.uniform(0.65, 1), unit=max(theme.unit * 0.75, 0.7))
    figure = Figure(rng, canvas, theme, log_uniform(rng, 2, 10), crowded=True)
    figure.series = replace(figure.series, extras=figure.series.extras - {"point_labels", "error_bars", "paragraphs"})
    if chance(rng, 0.2):
        room = outer_legend(rng, canvas, theme, room, [*figure.series.keys])
    boxes = grid_boxes(rng, canvas, theme, room)
    n, slack = int(log_uniform(rng, 8, min(3000 / len(boxes), 500))), pick(rng, [0, 0.4, 1.5])
    look = pick(rng, ["scatter", "residual", "qq", "actual_vs_predicted", "other"], [56, 12, 8, 5, 19])
    painter, mixed = others.random_chart(rng), chance(rng, 0.1)
    for box in boxes:
        if look == "other" or (mixed and chance(rng, 0.25)):
            figure.chart(box, painter)
        else:
            view = scatter_view(rng, n) if look == "scatter" else view_of(rng, random_fit(rng, n), look)
            figure.markers(box, view, slack)
    return figure.scene()


def mosaic(rng: Generator, room: Box) -> list[Box]:
    """Cells in rows, of equal size or not, and now and then with another number in each row."""
    shapes = [(2, 2), (1, 2), (2, 1), (3, 2), (2, 3), (1, 3), (3, 3), (1, 4), (3, 1), (4, 2), (3, 4)]
    rows, columns = pick(rng, shapes, [32, 20, 5, 10, 10, 7, 5, 2, 2, 2, 2])
    uneven, ragged, turned = chance(rng, 0.2), chance(rng, 0.2), chance(rng, 0.3)

    def cuts(count: int) -> list[tuple[float, float]]:
        ends = np.r_[0, np.cumsum(rng.uniform(1, 1 + 1.2 * uneven, count))]
        return list(zip(ends[:-1] / ends[-1], ends[1:] / ends[-1], strict=True))

    across = cuts(columns)
    shares = [
        (top, left, bottom, right) if ragged and turned else (left, top, right, bottom)
        for top, bottom in cuts(rows)
        for left, right in (cuts(int(rng.integers(1, columns + 2))) if ragged else across)
    ]
    if len(shares) > 3 and chance(rng, 0.2):
        del shares[pick(rng, [-1, len(shares) // 2], [3, 1]) :]
    return [tuple(row) for row in np.array(shares) * np.tile(np.subtract(room[2:], room[:2]), 2) + room[:2] * 2]


def titled_axes(rng: Generator, figure: Figure, cell: Box, titles: tuple[str, str, str], seed: int) -> Box:
    """Draw a panel's axes and its own titles in `cell`, and give its box. `seed` fixes the sheet's habits."""
    habit, canvas, theme = np.random.default_rng(seed), figure.canvas, figure.theme
    size, spacing = theme.font_size, pick(habit, [habit.uniform(1, 1.3), habit.uniform(1.3, 2.2)])
    has_title, has_subtitle, has_names = chance(habit, 0.85), chance(habit, 0.2), chance(habit, 0.9)
    margins = size * np.array([2.6 + 1.3 * has_names, 0.5 + 1.4 * has_title + has_subtitle, 0.8, 1.7 + 1.3 * has_names])
    sides = np.tile(np.subtract(cell[2:], cell[:2]), 2)
    margins = np.minimum(margins * spacing, sides * [0.33, 0.3, 0.15, 0.36])
    left, top, right, bottom = box = tuple(cell + margins * [1, 1, -1, -1])
    furniture.axes(rng, canvas, theme, box, (furniture.random_ticks(rng), furniture.random_ticks(rng)))
    x, align = pick(habit, [(left, 0), ((left + right) / 2, 0.5)])
    if has_title:
        canvas.text(
            titles[0], x, top - size * (0.9 + 1.2 * has_subtitle), size * habit.uniform(1, 1.4), theme.ink, align
        )
    if has_subtitle:
        canvas.text(phrase(rng, 6)[: int((right - left) / size * 2)], x, top - 0.8 * size, size * 0.9, theme.ink, align)
    if has_names:
        canvas.text(titles[1], (left + right) / 2, cell[3] - 0.8 * size * spacing, size, theme.ink)
        canvas.text(titles[2], cell[0] + 0.7 * size, (top + bottom) / 2, size, theme.ink, angle=-90)
    return box


def sheet(rng: Generator) -> Scene:
    """Panels with axes and titles of their own: one model's diagnostics, or any charts side by side."""
    canvas, theme, room = new_figure(rng, 480, 1100, bare=0, titled_axes=False)
    cells = mosaic(rng, room)
    smallest = min(min(cell[2] - cell[0], cell[3] - cell[1]) for cell in cells)
    if smallest < 2.5 * LEAST_SIDE:
        return sheet(rng)
    theme = replace(theme, font_size=float(np.clip(theme.font_size * rng.uniform(0.6, 1.1), 6, smallest / 12)))
    n = int(log_uniform(rng, 15, 5000 / len(cells)))
    figure = Figure(rng, canvas, theme, log_uniform(rng, 2.5, 11), n > 150, plain=chance(rng, 0.7))
    fit, is_diagnostic, seed = random_fit(rng, n), chance(rng, 0.7), int(rng.integers(2**31))
    looks = [*HABITS] if chance(rng, 0.5) else rng.permutation([*HABITS, "residual"]).tolist()
    other_share = pick(rng, [0, 0.3, 0.6], [5, 4, 1])
    for index, cell in enumerate(cells):
        if chance(rng, other_share):
            titles = (pick(rng, ["Histogram", "Cook's distance", phrase(rng, 3)]), phrase(rng, 2), phrase(rng, 2))
            box = titled_axes(rng, figure, cell, titles, seed)
            figure.chart(box, others.random_chart(rng))
        else:
            view = view_of(rng, fit, looks[index % len(looks)]) if is_diagnostic else any_view(rng, n)
            box = titled_axes(rng, figure, cell, view.titles, seed)
            figure.markers(box, view, pick(rng, [0, 0.4], [3, 1]))
        if chance(rng, 0.08) and min(box[2] - box[0], box[3] - box[1]) > 11 * theme.font_size:
            figure.legend(box)
    return figure.scene()


def matrix(rng: Generator) -> Scene:
    """Every pair of columns, with names, histograms or densities on the diagonal."""
    canvas, theme, room = new_figure(rng, 520, 1200, bare=0, titled_axes=False)
    theme = replace(theme, font_size=theme.font_size * rng.uniform(0.5, 0.9), unit=max(theme.unit * 0.7, 0.7))
    left, top, right, bottom = np.add(room, np.array([4, 2, -1, -3]) * theme.font_size)
    count = min(int(log_uniform(rng, 2.5, 12)), int(min(right - left, bottom - top) / (LEAST_SIDE + 10)))
    n = int(log_uniform(rng, 20, min(9000 / count**2, 700)))
    figure = Figure(rng, canvas, theme, log_uniform(rng, 2, 9 if count < 6 else 6), crowded=True)
    figure.series = replace(figure.series, extras=figure.series.extras & {"fit", "band", "contours", "group_fits"})
    if chance(rng, 0.2) and right - left > count * 70:
        right = outer_legend(rng, canvas, theme, (left, top, right, bottom), [*figure.series.keys], beside=True)[2]
    common = rng.normal(size=n)
    columns = [margin(rng, n, 0.3) + chance(rng, 0.55) * rng.normal() * 1.5 * common for _ in range(count)]
    gap = rng.uniform(0 if theme.frame == "lbtr" else 3, 10) * theme.unit
    width, height = (right - left + gap) / count, (bottom - top + gap) / count
    diagonal = pick(rng, [others.histogram, others.densities, others.words])
    upper = pick(rng, ["markers", None, others.words, others.contours], [11, 3, 5, 1])
    ticks, strips = (furniture.random_ticks(rng)[::2], furniture.random_ticks(rng)[::2]), chance(rng, 0.3)
    for row, column in np.ndindex(count, count):
        content: Any = diagonal if row == column else upper if column > row else "markers"
        if content is None:
            continue
        x, y = left + column * width, top + row * height
        box = (x, y, x + width - gap, y + height - gap)
        furniture.axes(rng, canvas, theme, box, ticks, "x" * (row == count - 1) + "y" * (column == 0))
        if strips and row == 0:
            canvas.box((x, y - 1.8 * theme.font_size, box[2], y), blend(theme.paper, theme.ink, 0.15))
            canvas.text(phrase(rng, 1), x + width / 2, y - 0.9 * theme.font_size, theme.font_size, theme.ink)
        if content == "markers":
            figure.markers(box, View("scatter", columns[column], columns[row], ("", "", "")), 0)
        else:
            figure.chart(box, content)
    return figure.scene()
