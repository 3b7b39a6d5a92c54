"""The pixel work on lines of text: boxes from the finder's maps, and the strip of cut-outs that the reader sees.

A line's box runs from its first glyph to its last, and from its baseline to the top of its capitals and digits.
"""

import numpy as np
from numpy.typing import NDArray

from plotsignal.arrays import Bools, Floats, Ints, Singles, kernel

Ink = NDArray[np.uint8]

#: The side of a cell of the finder's maps, in pixels.
CELL = 4
#: The strip's height, and that of the capitals in it.
STRIP_HEIGHT = 24
CAPITALS = 13
#: How far a cut-out reaches beyond each end of its line, in heights of a capital.
OVERHANG = 0.6
#: Blank columns after each cut-out. Cut-outs also start at multiples of this.
GAP = 4
#: The level of a cut-out's paper. Gaps are 0.
PAPER = 32


@kernel
def join_cells(maps: Singles) -> Floats:
    """Rows of (left, top, right, bottom, logit of being upright, logit of being text), one for each line.

    Each cell of `maps` holds the logits of lying in a line and of that line being upright, then its distances to the
    line's four sides, in cells. Neighbours belong together if their boxes overlap, which parts lines that touch.
    """
    _, height, width = maps.shape
    is_free = maps[0] > -0.5
    cells = np.empty((is_free.sum(), 2), np.int64)
    lines = np.empty((len(cells), 6))
    count = 0
    for first in np.argwhere(is_free):
        if not is_free[first[0], first[1]]:
            continue
        is_free[first[0], first[1]] = False
        cells[0], done, size = first, 0, 1
        while done < size:
            row, column = cells[done]
            done += 1
            for side, (right, down) in enumerate(((-1, 0), (0, -1), (1, 0), (0, 1))):
                y, x = row + down, column + right
                is_next = 0 <= y < height and 0 <= x < width and is_free[y, x]
                if is_next and maps[2 + side, row, column] + maps[2 + (side + 2) % 4, y, x] > 1.4:
                    is_free[y, x] = False
                    cells[size, 0], cells[size, 1] = y, x
                    size += 1
        measure_line(maps, cells[:size], lines[count])
        count += 1
    return lines[:count]


@kernel
def measure_line(maps: Singles, cells: Ints, line: Floats) -> None:
    """Each side is placed by the cells nearest to it."""
    line[4], line[5] = 0, -np.inf
    for row, column in cells:
        line[4] += maps[1, row, column] / len(cells)
        line[5] = max(line[5], maps[0, row, column])
    for side in range(4):
        places, outward = cells[:, 1 - side % 2], 1 if side > 1 else -1
        outermost = places.max() if side > 1 else places.min()
        total = weights = 0.0
        for index, (row, column) in enumerate(cells):
            if abs(places[index] - outermost) <= 1:
                weight = (1 + np.exp(-maps[0, row, column])) ** -2
                total += weight * (places[index] + 0.5 + outward * maps[2 + side, row, column])
                weights += weight
        line[side] = CELL * total / weights


def to_strip(ink: Ink, boxes: Floats, is_upright: Bools) -> tuple[Ink, Ints]:
    """The lines side by side, level and at one size and contrast, and the columns where each starts and the last ends.

    Upright lines are read upwards, or downwards if their box has its corners swapped.
    """
    sides = np.abs(boxes[:, 2:] - boxes[:, :2])
    lengths, capitals = np.where(is_upright, sides.T[::-1], sides.T)
    widths = np.ceil((lengths / capitals + 2 * OVERHANG) * CAPITALS / GAP).astype(np.int64) * GAP
    starts = np.concatenate([[0], np.cumsum(widths + GAP)])
    strip = np.zeros((STRIP_HEIGHT, starts[-1]), np.uint8)
    cut_out(ink, boxes, is_upright, starts, strip)
    return strip, starts


@kernel
def cut_out(ink: Ink, boxes: Floats, is_upright: Bools, starts: Ints, strip: Ink) -> None:
    for line, (left, top, right, bottom) in enumerate(boxes):
        patch = strip[:, starts[line] : starts[line + 1] - GAP]
        x, y = (left + right) / 2, (top + bottom) / 2
        if is_upright[line]:
            resample(ink.T, y, x, (left - right) / CAPITALS, (right - left) / CAPITALS, patch)
        else:
            resample(ink, x, y, (bottom - top) / CAPITALS, (bottom - top) / CAPITALS, patch)
        stretch_contrast(patch)


@kernel
def resample(ink: Ink, x: float, y: float, step_x: float, step_y: float, patch: Ink) -> None:
    """Fill the patch from around (x, y) by bilinear interpolation, with several samples a pixel where it shrinks."""
    height, width = patch.shape
    samples = int(abs(step_x) + 0.7) or 1
    columns = x - 0.5 + step_x * ((np.arange(width * samples) + 0.5) / samples - width / 2)
    columns = np.clip(columns, 0, ink.shape[1] - 1.001)
    lefts = columns.astype(np.int64)
    columns -= lefts
    first, last = lefts.min(), lefts.max() + 2
    blend = np.empty(last - first, np.float32)
    for row in range(height):
        blend[:] = 0
        for sample in range(samples):
            place = min(max(y - 0.5 + step_y * (row + (sample + 0.5) / samples - height / 2), 0), ink.shape[0] - 1.001)
            above, share = int(place), place - int(place)
            for column in range(first, last):
                blend[column - first] += (1 - share) * ink[above, column] + share * ink[above + 1, column]
        for column in range(width):
            total = 0.0
            for at in range(column * samples, (column + 1) * samples):
                total += (1 - columns[at]) * blend[lefts[at] - first] + columns[at] * blend[lefts[at] + 1 - first]
            patch[row, column] = total / samples**2 + 0.5


@kernel
def stretch_contrast(patch: Ink) -> None:
    """Take the median level to `PAPER` and the text's to 255, be it darker or lighter."""
    counts = np.zeros(256, np.int64)
    for level in patch.flat:
        counts[level] += 1
    paper = np.searchsorted(np.cumsum(counts), patch.size // 2)
    body = patch[(STRIP_HEIGHT - CAPITALS) // 2 + 2 : (STRIP_HEIGHT + CAPITALS) // 2, GAP:-GAP]
    contrast = max(body.max() - paper, 16) if body.mean() >= paper else min(body.min() - paper, -16)
    levels = np.clip(PAPER + (np.arange(256) - paper) * ((255 - PAPER) / contrast), 0, 255).astype(np.uint8)
    for row in patch:
        for column, level in enumerate(row):
            row[column] = levels[level]
