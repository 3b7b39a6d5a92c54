"""Draws the panels, the recovered points and the verdicts over images, side by side.

python -m benchmarks.images.overlay OUTPUT IMAGE...
"""

import argparse
import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

import plotsignal
from benchmarks.images.samples import MAX_PIXELS
from plotsignal.answers import Answer
from plotsignal.readers.images.decode import decode

TILE = (640, 480)


def overlay(file: Path) -> Image.Image:
    image = decode(file.read_bytes(), MAX_PIXELS)
    tile = ImageOps.contain(image, TILE, Image.Resampling.LANCZOS)
    pen, scale = ImageDraw.Draw(tile), tile.width / image.width
    try:
        answer = plotsignal.classify(file, include="points")
    except plotsignal.InputError as error:
        pen.text((4, 4), error.code, "red", font_size=20)
        return ImageOps.pad(tile, TILE, color="white")
    for panel in [*answer.panels] if answer.panels else (answer,):
        box = [side * scale for side in getattr(panel, "box", (4, 4, 4, 4))]
        pen.rectangle(box, outline="limegreen")
        if isinstance(panel, Answer) and panel.points:
            for x, y in zip(panel.points.x, panel.points.y, strict=True):
                pen.circle((int(x * scale), int(y * scale)), 1, fill="red")
            label, colour = f"{panel.input.kind}, p = {panel.p_value:.2g}", "red" if panel.signal else "green"
            pen.text((box[0], box[1]), label, colour, font_size=14, stroke_width=2, stroke_fill="white")
    return ImageOps.pad(tile, TILE, color="white")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("images", type=Path, nargs="+")
    arguments = parser.parse_args()
    columns = math.ceil(math.sqrt(len(arguments.images)))
    sheet = Image.new("RGB", (TILE[0] * columns, TILE[1] * math.ceil(len(arguments.images) / columns)), "white")
    for index, file in enumerate(arguments.images):
        sheet.paste(overlay(file), (index % columns * TILE[0], index // columns * TILE[1]))
    sheet.save(arguments.output, optimize=True)


if __name__ == "__main__":
    main()
