"""From pages to each network's inputs and targets, and its loss."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from plotsignal.arrays import Floats
from plotsignal.readers.images.axes.lines import CELL, STRIP_HEIGHT, Ink, to_strip
from training.axes.pages import SIDE, Page, random_page
from training.axes.wording import ALPHABET
from training.images.scene import pick

PAGES = 6
#: The reader's lines are packed into this many strips of this width.
STRIPS, STRIP_WIDTH = 20, 512
MOST_LINES, MOST_LETTERS = 192, 48
CODES = {letter: code for code, letter in enumerate(ALPHABET)}


def finder_targets(page: Page) -> np.ndarray:
    """The finder's six maps, and a seventh with the weight of each cell's line."""
    maps = np.zeros((7, SIDE // CELL, SIDE // CELL), np.float16)
    centres = np.arange(SIDE // CELL) + 0.5
    for (left, top, right, bottom), is_upright in zip(page.boxes / CELL, page.is_upright, strict=True):
        capitals = right - left if is_upright else bottom - top
        x, y = (
            (max((end - start) / 2 - 0.2 * capitals, 0.65) - np.abs(centres - (start + end) / 2)) * 2 + 0.5
            for start, end in ((left, right), (top, bottom))
        )
        columns, rows = np.flatnonzero(x > 0), np.flatnonzero(y > 0)[:, None]
        if columns.size and rows.size:
            place = maps[:, rows[0, 0] : rows[-1, 0] + 1, columns[0] : columns[-1] + 1]
            across, down = centres[columns], centres[rows]
            place[0], place[1] = np.minimum(x[columns], y[rows]).clip(0, 1), is_upright
            for side, distance in enumerate((across - left, down - top, right - across, bottom - down)):
                place[2 + side] = np.minimum(distance, capitals + 2)
            # A lone digit counts for nearly as much as a long title.
            place[6] = 8 / place[0].size ** 0.75
    return maps


def finder_loss(maps: Tensor, targets: Tensor) -> Tensor:
    text, weights = targets[:, 0], targets[:, 6]
    found = functional.binary_cross_entropy_with_logits(maps[:, 0], text, 1 + 1.5 * weights, reduction="sum")
    turned = functional.binary_cross_entropy_with_logits(maps[:, 1], targets[:, 1], weights, reduction="sum")
    errors = functional.smooth_l1_loss(maps[:, 2:], targets[:, 2:6], reduction="none", beta=0.1).sum(1)
    return (found + turned + (errors * weights * text).sum()) / weights.sum()


def cut_lines(rng: Generator, page: Page, ink: Ink) -> Iterator[tuple[Ink, str]]:
    """Each whole line, boxed as loosely as the finder may box it. Decoys, and lines on their side, read as blank."""
    sides = page.boxes[:, 2:] - page.boxes[:, :2]
    capitals = np.where(page.is_upright, sides[:, 0], sides[:, 1])[:, None]
    spread = (capitals + 3) * np.where(page.is_upright[:, None], [0.055, 0.13] * 2, [0.13, 0.055] * 2)
    boxes = page.boxes + spread * rng.normal(size=page.boxes.shape).clip(-2.4, 2.4)
    is_whole = ((page.boxes > -0.5) & (page.boxes < SIDE + 0.5)).all(axis=1) & (boxes[:, 2:] > boxes[:, :2] + 1).all(1)
    is_turned = (sides.max(axis=1) < 1.7 * sides.min(axis=1)) & (rng.random(len(sides)) < 0.12)
    texts = [page.texts[index] * (not is_turned[index]) for index in np.flatnonzero(is_whole)]
    blank = decoy_boxes(rng, page, float(np.median(capitals)) if len(capitals) else 8)
    is_upright = np.append((page.is_upright ^ is_turned)[is_whole], rng.random(len(blank)) < 0.3)
    strip, starts = to_strip(ink, np.vstack([boxes[is_whole], blank]), is_upright)
    return zip(np.split(strip, starts[1:-1], axis=1), texts + [""] * len(blank), strict=False)


def decoy_boxes(rng: Generator, page: Page, size: float) -> Floats:
    centres = rng.permutation(page.decoys[(np.abs(page.decoys - SIDE / 2) < SIDE / 2).all(axis=1)])
    reach = size / 2 * rng.uniform((0.4, 0.7), (pick(rng, [1.5, 4]), 1.1), centres.shape)
    boxes = np.hstack([centres - reach, centres + reach])
    is_near = (boxes[:, None, :2] < page.boxes[:, 2:]) & (boxes[:, None, 2:] > page.boxes[:, :2])
    return boxes[~np.any(is_near.all(axis=2), axis=1)][:2]


def lesson(rng: Generator) -> tuple[np.ndarray, ...]:
    """Ink and targets for the finder; strips for the reader, with each line's (strip, start, length) and letters."""
    pages = [random_page(rng) for _ in range(PAGES)]
    inks = 255 - np.stack([np.asarray(page.image) for page in pages])
    lines = [line for page, ink in zip(pages, inks, strict=True) for line in cut_lines(rng, page, ink)]
    strips, used = np.zeros((STRIPS, STRIP_HEIGHT, STRIP_WIDTH), np.uint8), np.zeros(STRIPS, int)
    places, letters = np.zeros((MOST_LINES, 3), np.int64), np.zeros((MOST_LINES, MOST_LETTERS), np.int64)
    for number, index in enumerate(rng.permutation(len(lines))[:MOST_LINES]):
        (patch, text), row = lines[index], used.argmin()
        if used[row] + patch.shape[1] <= STRIP_WIDTH and len(text) <= MOST_LETTERS:
            strips[row, :, used[row] : used[row] + patch.shape[1]] = patch
            places[number] = row, used[row] // 2, patch.shape[1] // 2
            letters[number, : len(text)] = [CODES[letter] for letter in text]
            used[row] += patch.shape[1]
    return inks[:, None], np.stack([finder_targets(page) for page in pages]), strips[:, None], places, letters


def reader_loss(logits: Tensor, places: Tensor, letters: Tensor) -> Tensor:
    """`places` and `letters` stay on the CPU, where CTC wants the lengths."""
    rows = places[:, 0] + torch.arange(len(places)) // MOST_LINES * STRIPS
    is_used = places[:, 2] > 0
    firsts, lengths, letters = (rows * logits.shape[1] + places[:, 1])[is_used], places[is_used, 2], letters[is_used]
    frames = firsts.to(logits.device) + torch.arange(int(lengths.max()), device=logits.device)[:, None]
    scores = logits.log_softmax(2).flatten(0, 1)
    scores = scores.index_select(0, frames.flatten() % len(scores)).unflatten(0, frames.shape)
    counts = (letters > 0).sum(1)
    losses = functional.ctc_loss(
        scores, letters.to(logits.device), lengths, counts, reduction="none", zero_infinity=True
    )
    return (losses / (counts + 1).sqrt().to(logits.device)).mean()
