"""The legends and text boxes that lie over a panel, from a closer look at it."""

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit

from plotsignal.arrays import Floats, Singles
from plotsignal.networks.store import Model
from plotsignal.readers.images.boxes import grown, whole_pixels
from plotsignal.readers.images.ink import squeezed_ink

#: The layout network sees the panel, with this share of it more on each side, squeezed into a square of this side.
MARGIN, SIDE = 0.12, 256


def find_covers(image: Image.Image, panel: Floats, model: Model) -> Floats:
    """Their boxes, a little generously."""
    region = whole_pixels(grown(panel, MARGIN * (panel[2:] - panel[:2])), image)
    masks, _ = model.run(ink=squeezed_ink(image.crop(region), SIDE)[None])
    covered = expit(masks[0, 2])
    return (
        grown(patches(covered), 0.2) * np.tile(np.subtract(region[2:], region[:2]) / len(covered), 2) + region[:2] * 2
    )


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
