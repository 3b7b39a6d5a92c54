"""Draws the recovered points over images, side by side.

python -m benchmarks.images.overlay OUTPUT IMAGE...
"""

import argparse
import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from benchmarks.images.samples import MAX_PIXELS
from plotsignal.networks.store import ModelStore
from plotsignal.readers.images import read_panels
from plotsignal.readers.images.decode import decode

TILE = (640, 480)


def overlay(file: Path, models: ModelStore) -> Image.Image:
    image = decode(file.read_bytes(), MAX_PIXELS)
    tile = ImageOps.contain(image, TILE, Image.Resampling.LANCZOS)
    pen, scale = ImageDraw.Draw(tile), tile.width / image.width
    for plot in read_panels(file.read_bytes(), "scatter", models, MAX_PIXELS):
        for x, y in zip(plot.x * scale, -plot.y * scale, strict=True):
            pen.circle((int(x), int(y)), 1, fill="red")
    return ImageOps.pad(tile, TILE, color="white")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("images", type=Path, nargs="+")
    arguments = parser.parse_args()
    models, columns = ModelStore(), math.ceil(math.sqrt(len(arguments.images)))
    sheet = Image.new("RGB", (TILE[0] * columns, TILE[1] * math.ceil(len(arguments.images) / columns)), "white")
    for index, file in enumerate(arguments.images):
        sheet.paste(overlay(file, models), (index % columns * TILE[0], index // columns * TILE[1]))
    sheet.save(arguments.output, optimize=True)


if __name__ == "__main__":
    main()
