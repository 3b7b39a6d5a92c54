"""What the networks see: each pixel's distance from the background, so that light and dark themes look alike."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plotsignal.arrays import Singles

Pixels = NDArray[np.uint8]

#: The detector halves its input four times.
STRIDE = 16


def squeezed_ink(image: Image.Image, side: int) -> Singles:
    """The ink of the whole image, squeezed into a square."""
    pixels = np.asarray(image.resize((side, side), Image.Resampling.BOX, reducing_gap=1.5))
    # The paper is taken from the middle, since a screenshot's surroundings may outweigh the plot.
    middle = slice(side // 4, -side // 4)
    return to_ink(pixels, paper_colour(pixels[middle, middle]))


def paper_colour(pixels: Pixels) -> Singles:
    # An odd step does not fall in with regular grids and dithering.
    step = max(pixels.shape[:2]) // 64 * 2 + 1
    sample = pixels[::step, ::step].reshape(-1, 3)
    return np.sort(sample, axis=0, kind="stable")[len(sample) // 2].astype(np.float32)


def to_ink(pixels: Pixels, paper: Singles) -> Singles:
    """Shape (3, height, width), padded with blank paper to multiples of the stride."""
    height, width = (-(-side // STRIDE) * STRIDE for side in pixels.shape[:2])
    ink = np.zeros((3, height, width), np.float32)
    ink[:, : pixels.shape[0], : pixels.shape[1]] = pixels.transpose(2, 0, 1)
    drawn = ink[:, : pixels.shape[0], : pixels.shape[1]]
    drawn -= paper[:, None, None]
    drawn *= np.float32(-1 / 255 if paper.mean() > 100 else 1 / 255)
    return ink
