"""Boxes in an image, as rows of (left, top, right, bottom)."""

import numpy as np
from PIL import Image

from plotsignal.arrays import Floats

Region = tuple[int, int, int, int]


def grown(boxes: Floats, margin: float | Floats) -> Floats:
    """`margin` is one number, or one for x and one for y."""
    return boxes + np.resize(margin, 4) * (-1, -1, 1, 1)


def whole_pixels(box: Floats, image: Image.Image) -> Region:
    """The part of the box that lies in the image, and at least one pixel."""
    left, top = (min(max(int(edge), 0), side - 1) for edge, side in zip(box[:2], image.size, strict=True))
    return left, top, min(max(int(box[2]), left + 1), image.width), min(max(int(box[3]), top + 1), image.height)


def bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def distances_outside(points: Floats, boxes: Floats) -> Floats:
    """For each box and point, how far the point lies beyond the box's edge; negative inside."""
    x, y = points.T
    left, top, right, bottom = boxes.T[..., None]
    return np.maximum(np.maximum(left - x, x - right), np.maximum(top - y, y - bottom))


def areas(boxes: Floats) -> Floats:
    return np.maximum(boxes[..., 2] - boxes[..., 0], 0) * np.maximum(boxes[..., 3] - boxes[..., 1], 0)


def shared_areas(box: Floats, boxes: Floats) -> Floats:
    return areas(np.concatenate([np.maximum(box[:2], boxes[:, :2]), np.minimum(box[2:], boxes[:, 2:])], axis=1))


def reading_order(boxes: Floats) -> list[int]:
    """Row by row, from the left. A row is the highest box left, and those that begin above its middle."""
    left, order = sorted(range(len(boxes)), key=lambda index: boxes[index, 1]), []
    while left:
        row = [index for index in left if boxes[index, 1] <= boxes[left[0], [1, 3]].mean()]
        order += sorted(row, key=lambda index: boxes[index, 0])
        left = left[len(row) :]
    return order
