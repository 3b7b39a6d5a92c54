"""The markers in one region of an image, read at the scale that suits the detector."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from service.arrays import Floats
from service.images.ink import paper_colour, to_ink
from service.images.peaks import find_peaks
from service.models import Model

#: Shrinking saves time, and costs little while markers keep this diameter.
AMPLE_MARKER_PX = 5.5
#: The diameters that the detector reads well.
SMALLEST_MARKER_PX, LARGEST_MARKER_PX = 3.5, 18
#: Bounds the detector's time and memory, whatever the image's size.
MOST_PIXELS = 2_500_000


@dataclass(frozen=True)
class Markers:
    #: Rows of (x, y) in the image's pixels.
    centres: Floats
    #: The expected count behind each; near 1 or above for a marker beyond doubt.
    mass: Floats
    sizes: Floats
    #: The variance that each adds to the count around it: near 0 where markers stand apart, 1 or more in a blot.
    doubt: Floats
    marker_px: float


def find_markers(image: Image.Image, region: Floats, expected_px: float, model: Model) -> Markers:
    left, top, right, bottom = np.clip(region, 0, image.size * 2).round().astype(int).tolist()
    box = (left, top, max(right, left + 1), max(bottom, top + 1))
    least = int(np.ceil(np.sqrt((box[2] - left) * (box[3] - top) / MOST_PIXELS)))
    factor = max(int(expected_px / AMPLE_MARKER_PX), least)
    markers = detect(image, box, factor, model)
    better = max(int(markers.marker_px / AMPLE_MARKER_PX), least)
    if better != factor and not SMALLEST_MARKER_PX < markers.marker_px / factor < LARGEST_MARKER_PX:
        return detect(image, box, better, model)
    return markers


def detect(image: Image.Image, box: tuple[int, int, int, int], factor: int, model: Model) -> Markers:
    pixels = np.asarray(image.reduce(factor, box) if factor > 1 else image.crop(box))
    log_count, log_size, log_doubt = (maps[0, 0] for maps in model.run(ink=to_ink(pixels, paper_colour(pixels))[None]))
    counts = np.exp(np.clip(log_count, -20, 4))
    weights = counts[::2, ::2] ** 2
    marker_px = float(np.exp(np.vdot(weights, log_size) / weights.sum()))
    peaks = find_peaks(counts, reach=float(np.clip(0.4 * marker_px, 2.2, 8)))
    columns, rows = (peaks[:, :2].T / 2).astype(int)
    sizes, doubt = (np.exp(values[rows, columns].astype(np.float64)) for values in (log_size, log_doubt))
    return Markers(peaks[:, :2] * 2 * factor + box[:2], peaks[:, 2], sizes * factor, doubt, marker_px * factor)
