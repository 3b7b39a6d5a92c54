"""Where an image's scatterplots and legends are, from a small overview of it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit

from plotsignal.arrays import Floats, Singles
from plotsignal.networks.store import Model
from plotsignal.readers.images.ink import OVERVIEW_SIDE, overview, overview_paper, to_ink

#: The share of a panel's width and height that the network marks as its core. Cores stay apart where panels touch.
CORE = 0.6
#: A place in the grid whose core is this much fainter than the clearest holds no panel.
FAINTEST_CORE = 0.2
SMALL_SHARE = 0.25

Region = tuple[int, int, int, int]


@dataclass(frozen=True)
class Layout:
    """Boxes are rows of (left, top, right, bottom), in the image's pixels."""

    #: The chance that the image holds a scatterplot.
    belief: float
    #: In reading order.
    panels: Floats
    #: Legends and text boxes that lie over a panel.
    covers: Floats
    #: A first guess at the markers' diameter.
    marker_px: float
    #: The side of a cell of the masks. The boxes are seldom out by as much.
    cell_px: float


def find_layout(image: Image.Image, model: Model) -> Layout:
    layout = look(image, (0, 0, image.width, image.height), model)
    box = bounds(layout.panels)
    sides = box[2:] - box[:2]
    if layout.belief < 0.1 or sides.prod() > SMALL_SHARE * image.width * image.height:
        return layout
    # A plot in a corner of a screenshot was seen too coarsely: look again at its surroundings alone.
    return look(image, whole_pixels(box + 0.3 * np.concatenate([-sides, sides]), image), model)


def look(image: Image.Image, region: Region, model: Model) -> Layout:
    pixels = overview(image if region == (0, 0, *image.size) else image.crop(region))
    logits, ((belief, log_size),) = model.run(ink=to_ink(pixels, overview_paper(pixels))[None])
    inside, core, covered = expit(logits[0])
    cores = grid_of(core)
    if len(cores) > 1:
        centres = np.tile(cores[:, :2] + cores[:, 2:], 2) / 2
        panels = centres + (cores - centres) / CORE
    else:
        # The mask of a lone panel shows its edges better than its core does.
        weights = inside**2
        (left, right), (top, bottom) = span(weights.sum(axis=1) @ inside), span(inside @ weights.sum(axis=0))
        panels = np.array([[left, top, right, bottom]])
    sides = np.subtract(region[2:], region[:2])
    cell, corner = np.tile(sides / len(core), 2), region[:2] * 2
    marker_px = float(np.exp(log_size) * np.sqrt(sides.prod()) / OVERVIEW_SIDE)
    covers = patches(covered) * cell + corner
    return Layout(float(expit(belief)), panels * cell + corner, covers, marker_px, float(cell.mean()))


def span(profile: Singles) -> tuple[float, float]:
    """Where a plateau starts and ends, in cells, with its soft edges giving the fractions."""
    heights = np.pad(profile / max(profile.max(), 1e-30), 1)
    first, last = np.flatnonzero(heights >= heights.max() / 2)[[0, -1]]
    return float(first - heights[first - 1 : first + 1].sum()), float(last - 1 + heights[last : last + 2].sum())


def patches(mask: Singles) -> Floats:
    """The box of each connected patch that the network is sure of somewhere, in cells."""
    boxes = []
    padded = np.pad(mask, 1)
    for rows, columns in ndimage.find_objects(ndimage.label(padded > 0.4)[0]):
        if padded[rows, columns].size >= 4 and padded[rows, columns].max() > 0.9:
            left, right = span(padded[rows, columns.start - 1 : columns.stop + 1].max(axis=0))
            top, bottom = span(padded[rows.start - 1 : rows.stop + 1, columns].max(axis=1))
            boxes.append(np.add((left, top, right, bottom), (columns.start - 2, rows.start - 2) * 2))
    return np.array(boxes, dtype=np.float64).reshape(-1, 4)


def whole_pixels(box: Floats, image: Image.Image) -> Region:
    """The part of the box that lies in the image, and at least one pixel."""
    left, top = np.clip(box[:2], 0, np.subtract(image.size, 1)).astype(int).tolist()
    right, bottom = np.clip(box[2:], (left + 1, top + 1), image.size).astype(int).tolist()
    return left, top, right, bottom


def bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def grid_of(core: Singles) -> Floats:
    """The panels' cores in reading order, in cells.

    Facets stand in rows and columns, which show in the mask's two profiles even where single cores are faint or run
    together, as those of frameless panels do.
    """
    columns, rows = plateaus(core.sum(axis=1) @ core), plateaus(core @ core.sum(axis=0))
    boxes = np.array([(left, top, right, bottom) for top, bottom in rows for left, right in columns]).reshape(-1, 4)
    cells = boxes.round().clip(0, len(core) - 1).astype(int)
    beliefs = np.array([core[top : bottom + 1, left : right + 1].mean() for left, top, right, bottom in cells])
    return boxes[beliefs >= FAINTEST_CORE * beliefs.max(initial=0)]


def plateaus(profile: Singles) -> Floats:
    """Where the profile is over half as high as its surroundings, as rows of (start, end). Slivers are left out."""
    heights = np.pad(profile / np.maximum(ndimage.maximum_filter1d(profile, 15), 0.3 * profile.max() + 1e-9), 1)
    runs = ndimage.find_objects(ndimage.label(heights > 0.5)[0])
    spans = np.reshape([np.add(span(heights[run.start - 1 : run.stop + 1]), run.start - 2) for (run,) in runs], (-1, 2))
    widths = spans[:, 1] - spans[:, 0]
    return spans[widths >= 0.45 * np.median(widths)] if runs else spans


def distances_outside(points: Floats, boxes: Floats) -> Floats:
    """For each box and point, how far the point lies beyond the box's edge; negative inside."""
    x, y = points.T
    left, top, right, bottom = boxes.T[..., None]
    return np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
