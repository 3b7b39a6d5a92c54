"""The lines of text around an image's panels: one network finds them, and another reads them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from plotsignal.arrays import Bools, Floats
from plotsignal.networks.store import Model, ModelStore
from plotsignal.readers.images.axes.lines import Ink, join_cells, to_strip
from plotsignal.readers.images.axes.spelling import spell

#: The finder first sees the image shrunk until a panel's side is about this.
PANEL_PX = 450
#: It looks again if the capitals then turn out smaller or larger than it knows them.
FEWEST_CAPITAL_PX, USUAL_CAPITAL_PX, MOST_CAPITAL_PX = 5.0, 9, 24
#: These bound the time and memory for a page full of text.
MOST_PIXELS, MOST_LINES, LONGEST_LINE = 4_000_000, 1200, 90
#: The finder halves its input four times.
STRIDE = 16


Box = tuple[float, float, float, float]


class Line(NamedTuple):
    text: str
    #: Left, top, right and bottom, from the baseline to the top of the capitals.
    box: Box
    #: The quarter turns from level: 1 reads upwards and -1 downwards.
    turn: int
    #: The height of the capitals, in pixels.
    size: float
    #: The reader's probability for exactly this text.
    sureness: float


def read_text(image: Image.Image, panels: Floats, models: ModelStore) -> list[Line]:
    side = float(np.median(np.sqrt((panels[:, 2:] - panels[:, :2]).prod(axis=1))))
    margin = 0.4 * side + 60
    corner = np.maximum(panels[:, :2].min(axis=0) - margin, 0).astype(int)
    far_corner = np.minimum(panels[:, 2:].max(axis=0) + margin, image.size).astype(int)
    grey = image.convert("L").crop((*corner.tolist(), *far_corner.tolist()))
    ink = to_ink(grey, panels[0] - np.tile(corner, 2))
    boxes, is_upright = find_lines(ink, side / PANEL_PX, models["text_finder"])
    if not len(boxes):
        return []
    readings = read_lines(ink, boxes, is_upright, models["text_reader"])
    turns = is_upright.astype(int)
    # The reader leaves text blank that it sees the wrong way up: a lone digit whose direction the finder mistook, or
    # a strip that runs down the right of a facet.
    is_short = sizes(boxes, ~is_upright) < 1.7 * sizes(boxes, is_upright)
    retries = [
        (index, turn)
        for index, (text, sureness) in enumerate(readings)
        for turn in ((0, 1, -1) if is_short[index] else (-1,) * turns[index])
        if turn != turns[index] and (not text or sureness < 0.5)
    ]
    if retries:
        retried, others = np.transpose(retries)
        flipped = np.where(others[:, None] < 0, np.roll(boxes[retried], 2, axis=1), boxes[retried])
        again = read_lines(ink, flipped, others != 0, models["text_reader"])
        for (index, turn), (text, sureness) in zip(retries, again, strict=True):
            if text and sureness > (readings[index][1] if readings[index][0] else 0.2):
                readings[index], turns[index] = (text, sureness), turn
    is_upright = turns != 0
    found = zip(
        readings, (boxes + np.tile(corner, 2)).tolist(), turns.tolist(), sizes(boxes, is_upright).tolist(), strict=True
    )
    return [Line(text, tuple(box), turn, size, sureness) for (text, sureness), box, turn, size in found if text]


def to_ink(grey: Image.Image, panel: Floats) -> Ink:
    """Levels that rise from the paper, be it light or dark. A screenshot's surroundings do not count."""
    levels = np.array(grey)
    left, top, right, bottom = panel.clip(0).astype(int)
    return np.invert(levels, out=levels) if levels[top : bottom + 1 : 7, left : right + 1 : 7].mean() > 100 else levels


def sizes(boxes: Floats, is_upright: Bools) -> Floats:
    return np.where(is_upright, boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def find_lines(ink: Ink, shrinking: float, finder: Model) -> tuple[Floats, Bools]:
    least = 0.5 if 4 * ink.size <= MOST_PIXELS else np.ceil(np.sqrt(ink.size / MOST_PIXELS))
    first = max(round(shrinking), 1, least)
    boxes, is_upright = look(ink, first, finder)
    # Tick labels are the smallest text, and most of it.
    size = np.median(sizes(boxes, is_upright)) / first if len(boxes) > 3 else 0
    if size > MOST_CAPITAL_PX:
        return look(ink, round(first * size / USUAL_CAPITAL_PX), finder)
    if size < FEWEST_CAPITAL_PX + 1.5 * (first > 1) and (finer := max(first // 2, least)) < first:
        return look(ink, finer, finder)
    return boxes, is_upright


def look(ink: Ink, shrinking: float, finder: Model) -> tuple[Floats, Bools]:
    """The lines that the finder sees in the ink, shrunk by a whole factor or doubled."""
    if shrinking > 1:
        ink = np.asarray(Image.fromarray(ink).reduce(int(shrinking)))
    elif shrinking < 1:
        ink = np.asarray(Image.fromarray(ink).resize((2 * ink.shape[1], 2 * len(ink)), Image.Resampling.BICUBIC))
    padded = np.pad(ink, [(0, -side % STRIDE) for side in ink.shape], "edge")
    (maps,) = finder.run(ink=padded.astype(np.float32)[None, None])
    lines = join_cells(maps[0])
    boxes, is_upright = lines[:, :4], lines[:, 4] > 0
    lengths, capitals = sizes(boxes, ~is_upright), sizes(boxes, is_upright)
    is_text = (lines[:, 5] > 0) & (capitals > 2) & (lengths > 0) & (lengths < LONGEST_LINE * capitals)
    kept = np.flatnonzero(is_text)[np.argsort(-lines[is_text, 5])[:MOST_LINES]]
    return mended(boxes[kept] * shrinking, is_upright[kept])


def mended(boxes: Floats, is_upright: Bools) -> tuple[Floats, Bools]:
    """A line that was found in two overlapping pieces, as one."""
    overlaps = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(boxes[:, None, :2], boxes[:, :2])
    is_piece = (overlaps.min(axis=2) > 0.6 * sizes(boxes, is_upright)) & (is_upright[:, None] == is_upright)
    is_kept = np.ones(len(boxes), bool)
    for first, second in np.argwhere(np.triu(is_piece, 1))[::-1]:
        along = int(is_upright[first])
        boxes[first, along] = boxes[[first, second], along].min()
        boxes[first, along + 2] = boxes[[first, second], along + 2].max()
        is_kept[second] = False
    return boxes[is_kept], is_upright[is_kept]


def read_lines(ink: Ink, boxes: Floats, is_upright: Bools, reader: Model) -> list[tuple[str, float]]:
    strip, starts = to_strip(ink, boxes, is_upright)
    (logits,) = reader.run(strip=strip.astype(np.float32)[None, None])
    alphabet = reader.manifest.labels
    frames = (starts * logits.shape[1] // strip.shape[1]).tolist()
    spelt = (spell(logits[0, start:end]) for start, end in pairwise(frames))
    return [("".join([alphabet[code] for code in codes.tolist()]).strip(), sureness) for codes, sureness in spelt]
