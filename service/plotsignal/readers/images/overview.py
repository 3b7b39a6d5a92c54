"""Where an image's panels are and what they seem to show, from a small overview of it."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.special import expit, softmax

from plotsignal.arrays import Floats, Ints
from plotsignal.networks.store import Model
from plotsignal.readers.images.boxes import Region, areas, bounds, grown, reading_order, shared_areas, whole_pixels
from plotsignal.readers.images.ink import squeezed_ink

#: The side of the overview, and of a cell of the network's maps, in the overview's pixels.
SIDE, CELL = 256, 8
#: A distance to an edge is given as log(cells + NEAREST), which keeps it finite at the edge.
NEAREST = 0.5
#: `other` is any chart that is not one of markers. `stripes` are the residuals of a response with few values.
LOOKS = ("other", "scatter", "residual", "stripes", "qq", "scale_location", "leverage", "actual_vs_predicted")
#: A box is a panel if this share of its cells vote for it.
LEAST_VOTE = 0.35
#: Panels that fill less of the image than this are looked at again, closer.
SMALL_SHARE = 0.2


@dataclass(frozen=True)
class Sighting:
    """A panel, as the overview shows it."""

    box: Floats
    #: The chance of each of `LOOKS`.
    looks: dict[str, float]
    #: A first guess at the markers' diameter.
    marker_px: float
    #: Whether a legend or a text box seems to lie over it.
    is_covered: bool
    #: The box is seldom out by as much.
    error_px: float


def find_panels(image: Image.Image, model: Model) -> list[Sighting]:
    """In reading order."""
    panels = look(image, (0, 0, *image.size), model)
    if panels and areas(box := bounds(np.array([panel.box for panel in panels]))) < SMALL_SHARE * np.prod(image.size):
        panels = look(image, whole_pixels(grown(box, 0.3 * (box[2:] - box[:2])), image), model)
    return [panels[index] for index in reading_order(np.array([panel.box for panel in panels]))]


def look(image: Image.Image, region: Region, model: Model) -> list[Sighting]:
    ink = squeezed_ink(image if region == (0, 0, *image.size) else image.crop(region), SIDE)
    (inside,), edges, looks, (log_size,), (covered,) = (maps[0] for maps in model.run(ink=ink[None]))
    rows, columns = np.nonzero(inside > 0)
    distances = np.maximum(np.exp(np.minimum(edges[:, rows, columns].T, 6), dtype=np.float64) - NEAREST, 0.01)
    boxes = np.column_stack([columns, rows] * 2) + 0.5 + distances * (-1, -1, 1, 1)
    cell_px = np.subtract(region[2:], region[:2]) * CELL / SIDE
    panels = []
    for box, voters in vote(boxes, distances, expit(inside[rows, columns])):
        cells = rows[voters], columns[voters]
        chances = softmax(looks[:, *cells], axis=0).mean(axis=1)
        marker_px = float(np.exp(log_size[cells].mean()) * np.sqrt(cell_px.prod()) / CELL)
        looks_by_name = dict(zip(LOOKS, chances.tolist(), strict=True))
        box_px = box * np.tile(cell_px, 2) + region[:2] * 2
        panels.append(Sighting(box_px, looks_by_name, marker_px, covered[cells].max() > -1, 0.4 * cell_px.mean()))
    return panels


def vote(boxes: Floats, distances: Floats, beliefs: Floats) -> list[tuple[Floats, Ints]]:
    """Each panel's box and the cells that agree on it, given the box that each cell proposes.

    As in FCOS (Tian et al. 2019), the cell most central to its own box goes first. Each edge is then placed by the
    cells nearest to it.
    """
    near, far = np.minimum(distances[:, :2], distances[:, 2:]), np.maximum(distances[:, :2], distances[:, 2:])
    scores, sizes = beliefs * np.sqrt((near / far).prod(axis=1)), areas(boxes)
    is_free = np.ones(len(boxes), bool)
    found: list[tuple[Floats, Ints]] = []
    while (free := np.flatnonzero(is_free)).size and scores[free].max() > 0.2:
        first = free[scores[free].argmax()]
        shared = shared_areas(boxes[first], boxes[free])
        voters = free[shared >= 0.5 * (sizes[first] + sizes[free] - shared)]
        weights = beliefs[voters, None] / (distances[voters] + 1) ** 3
        box = (weights * boxes[voters]).sum(axis=0) / weights.sum(axis=0)
        is_free[voters] = False
        is_apart = all(shared_areas(box, other[None])[0] < 0.4 * min(areas(box), areas(other)) for other, _ in found)
        if is_apart and beliefs[voters].sum() >= max(LEAST_VOTE * areas(box), 1.5):
            found.append((box, voters))
    return found
