"""The markers in one region of an image, read at the scale that suits the detector."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from plotsignal.arrays import Bools, Floats, Ints, kernel
from plotsignal.networks.store import Model
from plotsignal.readers.images.boxes import Region
from plotsignal.readers.images.ink import Pixels, paper_colour, to_ink
from plotsignal.readers.images.peaks import find_peaks

#: Shrinking saves time, and costs little while markers keep this diameter.
AMPLE_MARKER_PX = 6.0
#: Resampling blurs and takes time too, which less shrinking than this does not repay.
LEAST_SHRINKAGE = 1.2
#: The diameters that the detector reads well.
SMALLEST_MARKER_PX, LARGEST_MARKER_PX = 3.5, 8
#: Bounds the detector's time and memory, whatever the image's size.
MOST_PIXELS = 2_500_000
#: Tiny markers in a region of up to this many pixels are read at twice the size.
THUMBNAIL_PIXELS = 60_000


@dataclass(frozen=True)
class Markers:
    #: Rows of (x, y) in the image's pixels.
    centres: Floats
    #: The expected count behind each; near 1 or above for a marker beyond doubt.
    mass: Floats
    #: The variance that each adds to the count around it: near 0 where markers stand apart, 1 or more in a blot.
    doubt: Floats
    marker_px: float

    @property
    def is_clear(self) -> Bools:
        return (self.mass > 0.8) & (self.doubt < 0.3)

    @property
    def are_invented(self) -> bool:
        """Whether they are specks of doubt along lines or letters. Real markers stand clear, or else pile up."""
        return bool(len(self.mass) < 100 and self.is_clear.mean() < 0.1 and np.median(self.mass) < 1.02)

    @property
    def is_stray(self) -> Bools:
        """Standing alone, and less convincing than the others that do: most likely a letter or part of a line.

        A stray in an empty corner misleads a test far more than a lost marker does.
        """
        x, y = np.ascontiguousarray(self.centres.T)
        alone = stand_alone(x, y, np.argsort(x), 1.5 * self.marker_px)
        if not alone.any():
            return alone
        usual_mass, usual_doubt = min(np.median(self.mass[alone]), 1), np.median(self.doubt[alone])
        return alone & ((self.mass < 0.68 * usual_mass) | (self.doubt > max(1.5, 4 * usual_doubt)))


def find_markers(image: Image.Image, region: Region, expected_px: float, most_pixels: float, model: Model) -> Markers:
    area = (region[2] - region[0]) * (region[3] - region[1])

    def shrinkage(marker_px: float) -> float:
        if marker_px < SMALLEST_MARKER_PX and area <= THUMBNAIL_PIXELS:
            return 0.5
        wanted = marker_px / AMPLE_MARKER_PX
        return max(wanted if wanted >= LEAST_SHRINKAGE else 1.0, math.sqrt(area / most_pixels))

    factor = shrinkage(expected_px)
    markers = detect(image, region, factor, model)
    better = shrinkage(markers.marker_px)
    if better != factor and not SMALLEST_MARKER_PX < markers.marker_px / factor < LARGEST_MARKER_PX:
        return detect(image, region, better, model)
    return markers


def resampled(image: Image.Image, region: Region, factor: float) -> Pixels:
    width, height = np.maximum(np.subtract(region[2:], region[:2]) / factor, 1).astype(int).tolist()
    resample = Image.Resampling.HAMMING if factor > 1 else Image.Resampling.BICUBIC
    return np.asarray(
        image.crop(region) if factor == 1 else image.resize((width, height), resample, region, reducing_gap=1.5)
    )


def detect(image: Image.Image, region: Region, factor: float, model: Model) -> Markers:
    pixels, sides = resampled(image, region, factor), np.subtract(region[2:], region[:2])
    height, width, _ = pixels.shape
    log_count, log_size, log_doubt = (maps[0, 0] for maps in model.run(ink=to_ink(pixels, paper_colour(pixels))[None]))
    counts = np.exp(np.clip(log_count, -20, 4))
    weights = counts[::2, ::2] ** 2
    marker_px = float(np.exp(np.vdot(weights, log_size) / weights.sum()))
    peaks = find_peaks(counts, reach=float(np.clip(0.4 * marker_px, 2.2, 8)))
    columns, rows = (peaks[:, :2].T / 2).astype(int)
    doubt = np.exp(log_doubt[rows, columns].astype(np.float64))
    return Markers(peaks[:, :2] * 2 * sides / (width, height) + region[:2], peaks[:, 2], doubt, marker_px * factor)


@kernel
def stand_alone(x: Floats, y: Floats, x_order: Ints, reach: float) -> Bools:
    alone = np.ones(len(x), np.bool_)
    for rank, point in enumerate(x_order):
        for step in (-1, 1):
            other = rank + step
            while alone[point] and 0 <= other < len(x) and abs(x[x_order[other]] - x[point]) < reach:
                alone[point] = math.hypot(x[x_order[other]] - x[point], y[x_order[other]] - y[point]) >= reach
                other += step
    return alone
