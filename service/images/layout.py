"""Where an image's scatterplots and legends are, from a small overview of it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit

from service.arrays import Floats, Singles
from service.images.ink import OVERVIEW_SIDE, overview, paper_colour, to_ink
from service.models import Model

#: The share of a panel's width and height that the network marks as its core. Cores stay apart where panels touch.
CORE = 0.6
#: A core this much smaller than the largest is an inset or a slip.
SMALLEST_CORE = 0.2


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


def find_layout(image: Image.Image, model: Model) -> Layout:
    pixels = overview(image)
    logits, ((belief, log_size),) = model.run(ink=to_ink(pixels, paper_colour(pixels))[None])
    inside, core, covered = expit(logits[0])
    cell = np.tile(image.size, 2) / len(core)
    cores = patches(core, 0.5)
    areas = (cores[:, 2:] - cores[:, :2]).prod(axis=1)
    cores = cores[areas >= SMALLEST_CORE * areas.max(initial=0)]
    centres = np.tile(cores[:, :2] + cores[:, 2:], 2) / 2
    panels = centres + (cores - centres) / CORE
    if len(panels) < 2:
        # The mask of a lone panel shows its edges better than its core does.
        boxes = np.vstack([panels, patches(inside, 0.4, least_cells=40)])
        panels = bounds(boxes)[None] if len(boxes) else np.array([[0, 0, len(core), len(core)]])
    marker_px = float(np.exp(log_size) * np.sqrt(image.width * image.height) / OVERVIEW_SIDE)
    return Layout(float(expit(belief)), reading_order(panels) * cell, patches(covered, 0.4) * cell, marker_px)


def patches(mask: Singles, threshold: float, least_cells: int = 4) -> Floats:
    """The box of each connected patch, in cells, with the soft edges giving the fractions."""
    boxes = []
    padded = np.pad(mask, 1)
    for rows, columns in ndimage.find_objects(ndimage.label(padded > threshold)[0]):
        if padded[rows, columns].size >= least_cells:
            across = padded[rows, columns.start - 1 : columns.stop + 1].max(axis=0)
            down = padded[rows.start - 1 : rows.stop + 1, columns].max(axis=1)
            starts = columns.start - across[:2].sum(), rows.start - down[:2].sum()
            boxes.append((*starts, columns.stop - 2 + across[-2:].sum(), rows.stop - 2 + down[-2:].sum()))
    return np.array(boxes, dtype=np.float64).reshape(-1, 4)


def bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def reading_order(boxes: Floats) -> Floats:
    boxes = boxes[np.argsort(boxes[:, 1] + boxes[:, 3])]
    middles, heights = (boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, 3] - boxes[:, 1]
    rows = np.cumsum(np.diff(middles, prepend=middles[0]) > heights / 2)
    return boxes[np.lexsort((boxes[:, 0], rows))]


def distances_outside(points: Floats, boxes: Floats) -> Floats:
    """For each box and point, how far the point lies beyond the box's edge; negative inside."""
    x, y = points.T
    left, top, right, bottom = boxes.T[..., None]
    return np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))
