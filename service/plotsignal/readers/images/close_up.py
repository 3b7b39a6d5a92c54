"""The layout network's second opinion on a panel: whether it is one plot of markers, and where its legends lie."""

from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.special import expit, logit

from plotsignal.arrays import Floats, Singles
from plotsignal.networks.store import Model
from plotsignal.readers.images.boxes import bounds, grown, whole_pixels
from plotsignal.readers.images.ink import squeezed_ink
from plotsignal.readers.images.overview import Sighting

#: The layout network sees the panel, with this share of it more on each side, squeezed into a square of this side.
MARGIN, SIDE = 0.12, 256
#: A smaller panel shows no more from close by.
LEAST_SIDE_PX = 110
#: In log odds of being another kind of chart: from where a panel is taken for one, and up to where it needs no look.
OTHER_FROM, SURELY_MARKERS = 0.5, -4.0
#: How much of the layout network's doubt is added to the overview's.
DOUBT_WEIGHT = 0.6


def look_closer(image: Image.Image, sighting: Sighting, has_text: bool, model: Model) -> tuple[bool, Floats]:
    """Whether the panel holds a plot of markers, and the boxes of the legends over it, a little generously."""
    box, log_odds = sighting.box, logit(sighting.looks["other"])
    is_plain = log_odds < SURELY_MARKERS and not (sighting.is_covered or has_text)
    if is_plain or log_odds > OTHER_FROM or min(box[2:] - box[:2]) < LEAST_SIDE_PX:
        return log_odds <= OTHER_FROM, np.empty((0, 4))
    region = whole_pixels(grown(box, MARGIN * (box[2:] - box[:2])), image)
    masks, ((belief, _),) = model.run(ink=squeezed_ink(image.crop(region), SIDE)[None])
    covered, doubt = expit(masks[0, 2]), DOUBT_WEIGHT * max(-belief, 0) * (log_odds >= SURELY_MARKERS)
    cell_px = np.tile(np.subtract(region[2:], region[:2]) / len(covered), 2)
    return log_odds + doubt <= OTHER_FROM, grown(patches(covered), 0.2) * cell_px + region[:2] * 2


def joined(image: Image.Image, sightings: list[Sighting], model: Model) -> Sighting | None:
    """The one panel that these are parts of, if the layout network sees only one around them all.

    Without axes, a gap in a sparse cloud can pass for a panel's edge.
    """
    boxes = np.array([sighting.box for sighting in sightings])
    masks, _ = model.run(ink=squeezed_ink(image, SIDE)[None])
    areas, _ = ndimage.label(masks[0, 0] > 0)
    cell_px = np.divide(image.size, len(areas))
    columns, rows = ((boxes[:, :2] + boxes[:, 2:]) / 2 / cell_px).astype(int).clip(0, len(areas) - 1).T
    area, *others = set(areas[rows, columns].tolist())
    if others or not area:
        return None
    down, across = ndimage.find_objects(areas)[area - 1]
    box = np.multiply((across.start, down.start, across.stop, down.stop), np.tile(cell_px, 2))
    return replace(min(sightings, key=lambda sighting: sighting.looks["other"]), box=bounds(np.vstack([boxes, box])))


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
