"""For each network: how a scene becomes examples, and the loss on a batch of them."""

from collections import deque

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from plotsignal.arrays import Floats, Singles
from plotsignal.readers.images.ink import OVERVIEW_SIDE, Pixels, overview, overview_paper, paper_colour, to_ink
from plotsignal.readers.images.layout import CORE
from training.draws import chance
from training.images.networks import Detector, Layout
from training.images.scene import Box, Scene, pick

#: The side and number of the crops in a batch, and how often. Large ones teach the use of a whole panel's look.
BATCHES = {(160, 8): 4, (224, 4): 4, (320, 2): 2}

#: The ink, and then what the loss compares the outputs with.
Example = tuple[Singles, Singles, Floats]


def stack(arrays: tuple[np.ndarray, ...]) -> Tensor:
    return torch.from_numpy(np.stack(arrays).astype(np.float32, copy=False))


def recoloured(rng: Generator, pixels: Pixels, paper: Singles) -> Singles:
    return to_ink(pixels, paper)[rng.permutation(3) if chance(rng, 0.5) else slice(None)]


def count_map(points: Floats, side: int) -> Singles:
    """Each point's unit mass, shared among the four nearest cells so that its centroid is the point."""
    counts = np.zeros((side + 2, side + 2), np.float32)
    cells = points / 2 + 0.5
    cells = cells[((cells > 0) & (cells < side + 1)).all(axis=1)]
    (column, row), (right, down) = cells.astype(int).T, (cells % 1).T
    for row_step, row_share in enumerate([1 - down, down]):
        for column_step, column_share in enumerate([1 - right, right]):
            np.add.at(counts, (row + row_step, column + column_step), row_share * column_share)
    return counts[None, 1:-1, 1:-1]


def deviance(expected: Tensor, counts: Tensor) -> Tensor:
    """Half the Poisson deviance of each example. The mean minimises it, so overplotted counts stay unbiased."""
    return (expected - counts + counts * ((counts + 1e-6) / (expected + 1e-6)).log()).sum((1, 2, 3))


def totals(cells: Tensor, side: int) -> Tensor:
    return functional.avg_pool2d(cells, side, side // 2, divisor_override=1)


class DetectorLesson:
    name = "detector"
    outputs = ("count", "size", "doubt")

    def __init__(self) -> None:
        self.network = Detector()
        self.pool: deque[tuple[Pixels, Singles, Scene]] = deque(maxlen=500)

    def add(self, rng: Generator, scene: Scene) -> None:
        # A line through markers is a scatterplot up close: telling them apart is the layout network's job.
        if not scene.panels or scene.marker_px > 26:
            return
        pixels = np.asarray(scene.image)
        left, top, right, bottom = np.maximum(pick(rng, scene.panels), 0).astype(int)
        self.pool.append((pixels, paper_colour(pixels[top:bottom, left:right]), scene))

    def batch(self, rng: Generator, is_settled: bool) -> list[Example]:
        # Batch norm needs many crops to a batch, until its statistics are settled.
        side, count = pick(rng, list(BATCHES), list(BATCHES.values())) if is_settled else next(iter(BATCHES))
        return [self.crop(rng, side) for _ in range(count)]

    def crop(self, rng: Generator, side: int) -> Example:
        pixels, paper, scene = self.pool[rng.integers(len(self.pool))]
        box = np.reshape(pick(rng, scene.panels), (2, 2))
        if scene.covers and chance(rng, 0.25):
            centre = np.reshape(pick(rng, scene.covers), (2, 2)).mean(axis=0)
        elif len(scene.points) and chance(rng, 0.6):
            centre = scene.points[rng.integers(len(scene.points))]
        else:
            centre = np.clip(rng.uniform(*(1.2 * box - 0.2 * box[::-1])), *box)
        corner = centre - side * rng.uniform(0.15, 0.85, 2)
        beyond = pick(rng, [20, 70], [3, 1])
        corner = np.minimum(np.maximum(corner, box[0] - beyond), box[1] + beyond - side)
        left, top = np.clip(corner, 0, np.maximum(np.subtract(scene.image.size, side), 0)).astype(int)
        ink = recoloured(rng, pixels[top : top + side, left : left + side], paper)
        if ink.shape[1:] != (side, side):
            ink = np.pad(ink, [(0, 0), (0, side - ink.shape[1]), (0, side - ink.shape[2])])
        return ink, count_map(scene.points - (left, top), side // 2), np.log([[[scene.marker_px]]])

    def loss(self, outputs: tuple[Tensor, ...], counts: Tensor, log_sizes: Tensor) -> Tensor:
        log_count, log_size, log_doubt = outputs
        expected = log_count.clamp(max=4).exp()
        # The totals over windows teach it to count where it cannot place.
        placing = deviance(expected, counts) + 0.5 * deviance(totals(expected, 4), totals(counts, 4))
        coarse_counts, coarse_expected = (functional.avg_pool2d(cells, 2) * 4 for cells in (counts, expected.detach()))
        sizing = (coarse_counts * (log_size - log_sizes).abs()).sum((1, 2, 3))
        variance = totals(coarse_expected * log_doubt.clamp(max=6).exp(), 8) + 0.05
        doubting = (variance.log() + totals(coarse_expected - coarse_counts, 8) ** 2 / variance).sum((1, 2, 3))
        # Crowded crops would otherwise drown the sparse ones, where each mistake matters most.
        weights = (1 + 256 * counts.mean((1, 2, 3))) ** -0.8
        return (weights * (placing + 0.3 * sizing + 0.03 * doubting)).sum() / 80


def coverage(boxes: list[Box] | Floats, size: tuple[int, int]) -> Floats:
    """The share of each cell of the layout's masks that the boxes cover."""
    side = OVERVIEW_SIDE // 4
    ends = np.reshape(boxes, (-1, 2, 2, 1)) / np.reshape(size, (2, 1)) * side
    shares = np.clip(ends - np.arange(side), 0, 1)
    spans = shares[:, 1] - shares[:, 0]
    return np.minimum(spans[:, 1].T @ spans[:, 0], 1)


class LayoutLesson:
    name = "layout"
    outputs = ("masks", "summary")

    def __init__(self) -> None:
        self.network = Layout()
        self.pool: deque[tuple[Pixels, Singles, Singles, Floats]] = deque(maxlen=3000)

    def add(self, rng: Generator, scene: Scene) -> None:
        pixels, size = overview(scene.image), scene.image.size
        panels = np.reshape(scene.panels, (-1, 2, 2))
        centres = panels.mean(axis=1, keepdims=True)
        masks = [coverage(boxes, size) for boxes in (panels, centres + CORE * (panels - centres), list(scene.covers))]
        log_size = np.log((scene.marker_px or 1) * OVERVIEW_SIDE / np.sqrt(np.prod(size)))
        summary = np.array([bool(scene.panels), log_size])
        self.pool.append((pixels, overview_paper(pixels), np.array(masks, np.float32), summary))

    def batch(self, rng: Generator, is_settled: bool) -> list[Example]:
        chosen = (self.pool[index] for index in rng.integers(len(self.pool), size=16))
        return [(recoloured(rng, pixels, paper), masks, summary) for pixels, paper, masks, summary in chosen]

    def loss(self, outputs: tuple[Tensor, ...], masks: Tensor, summaries: Tensor) -> Tensor:
        is_scatter, log_size = summaries.T
        by_mask = functional.binary_cross_entropy_with_logits(outputs[0], masks, reduction="none").mean((2, 3))
        masking = (by_mask @ torch.tensor([3.0, 3.0, 10.0]) * (0.2 + 0.8 * is_scatter)).mean()
        naming = functional.binary_cross_entropy_with_logits(outputs[1][:, 0], is_scatter)
        return masking + 0.7 * naming + 0.3 * (is_scatter * (outputs[1][:, 1] - log_size).abs()).mean()
