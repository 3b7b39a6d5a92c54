"""For each network: how a scene becomes examples, and the loss on a batch of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotsignal.arrays import Floats, Singles
from plotsignal.readers.images import close_up, overview
from plotsignal.readers.images.boxes import grown, whole_pixels
from plotsignal.readers.images.ink import paper_colour, squeezed_ink, to_ink
from plotsignal.readers.images.markers import AMPLE_MARKER_PX, resampled
from training.draws import chance, log_uniform
from training.images.networks import Detector, Layout, Panels
from training.images.scene import Box, Scene, pick

#: The usual side of the detector's crops, and the pixels of a batch of them.
CROP, BATCH_PIXELS = 192, 300_000
#: The share of a panel's width and height that the layout network marks as its core.
CORE = 0.6

#: The ink, and then what the loss compares the outputs with.
Example = tuple[np.ndarray, ...]


@dataclass(frozen=True)
class Lesson:
    network: type[nn.Module]
    outputs: tuple[str, ...]
    examples: Callable[[Generator, Scene], Iterator[Example]]
    loss: Callable[..., Tensor]
    batch: int
    #: New scenes for each step.
    scenes: int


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


def detector_examples(rng: Generator, scene: Scene, side: int) -> Iterator[Example]:
    """Crops of panels, at about the scale that the service would read them at."""
    if not 0 < scene.marker_px < 30 or not len(scene.panels):
        return
    weights = [0.3 if look == "other" else 1 for look in scene.looks]
    for _ in range(3 if max(weights) == 1 else 1):
        box = np.array(pick(rng, scene.panels, weights))
        margin = scene.marker_px + pick(rng, [rng.uniform(2, 14), 60], [5, 1])
        left, top, right, bottom = region = whole_pixels(grown(box, margin), scene.image)
        factor = scene.marker_px / AMPLE_MARKER_PX * pick(rng, [log_uniform(rng, 0.75, 1.4), 0.5], [12, 1])
        if factor < 1.15:
            factor = 0.5 if scene.marker_px < 3.5 and chance(rng, 0.3) else 1
        points = scene.points[((scene.points > region[:2]) & (scene.points < region[2:])).all(axis=1)]
        centre = pick(rng, points) if len(points) and chance(rng, 0.55) else rng.uniform(region[:2], region[2:])
        if len(scene.covers) and chance(rng, 0.25):
            centre = np.reshape(pick(rng, scene.covers), (2, 2)).mean(axis=0)
        reach = int(side * factor)
        last = np.maximum((left, top), (right - reach, bottom - reach))
        corner = np.clip(centre - reach * rng.uniform(0.15, 0.85, 2), (left, top), last).astype(int)
        crop = whole_pixels(np.r_[corner, np.minimum(corner + reach, (right, bottom))], scene.image)
        pixels = resampled(scene.image, crop, factor)
        ink = to_ink(pixels, paper_colour(np.asarray(scene.image.resize((33, 33), 0, region))))
        ink = np.pad(ink, [(0, 0), (0, side - ink.shape[1]), (0, side - ink.shape[2])])
        points = points[((points > crop[:2]) & (points < crop[2:])).all(axis=1)]
        points = (points - crop[:2]) * pixels.shape[1::-1] / np.subtract(crop[2:], crop[:2])
        yield ink, count_map(points, side // 2), np.log([[[scene.marker_px / factor]]], dtype=np.float32)


def detector_loss(outputs: tuple[Tensor, ...], counts: Tensor, log_sizes: Tensor) -> Tensor:
    log_count, log_size, log_doubt = outputs
    expected = log_count.clamp(max=4).exp()
    # The totals over windows teach it to count where it cannot place.
    placing = deviance(expected, counts) + 0.5 * sum(deviance(totals(expected, k), totals(counts, k)) for k in (4, 16))
    coarse_counts, coarse_expected = (functional.avg_pool2d(cells, 2) * 4 for cells in (counts, expected.detach()))
    sizing = (coarse_counts * (log_size - log_sizes).abs()).sum((1, 2, 3))
    variance = totals(coarse_expected * log_doubt.clamp(max=6).exp(), 8) + 0.05
    doubting = (variance.log() + totals(coarse_expected - coarse_counts, 8) ** 2 / variance).sum((1, 2, 3))
    # Crowded crops would otherwise drown the sparse ones, where each mistake matters most.
    weights = (1 + 256 * counts.mean((1, 2, 3))) ** -0.8
    return (weights * (placing + 0.3 * sizing + 0.03 * doubting)).mean() / 10


def coverage(boxes: list[Box] | Floats, size: tuple[int, int], side: int) -> Floats:
    """The share of each of side x side cells that the boxes cover."""
    ends = np.reshape(boxes, (-1, 2, 2, 1)) / np.reshape(size, (2, 1)) * side
    shares = np.clip(ends - np.arange(side), 0, 1)
    spans = shares[:, 1] - shares[:, 0]
    return np.minimum(spans[:, 1].T @ spans[:, 0], 1)


def log_marker_size(scene: Scene, side: int) -> float:
    return float(np.log((scene.marker_px or 1) * side / np.sqrt(np.prod(scene.image.size))))


def panels_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    """The maps are: inside, four edges, the look, the markers' size, covered; then the weights of the cell."""
    side = overview.SIDE // overview.CELL
    maps = np.zeros((10, side, side), np.float32)
    rows, columns = np.indices((side, side)) + 0.5
    for box, look in zip(scene.panels, scene.looks, strict=True):
        left, top, right, bottom = np.divide(box, scene.image.size * 2) * side
        distances = np.array([columns - left, rows - top, right - columns, bottom - rows])
        inside = distances.min(axis=0) > 0
        maps[0, inside], maps[1:5, inside] = 1, np.log(distances[:, inside] + overview.NEAREST)
        maps[5, inside] = overview.LOOKS.index(look)
        # Each scene counts about the same, however many panels it holds and however small they are.
        maps[8, inside] = 1 / max(inside.sum(), 1) / len(scene.panels)
        maps[9, inside] = look != "other" and scene.marker_px > 0
    maps[6], maps[7] = log_marker_size(scene, overview.SIDE), coverage(list(scene.covers), scene.image.size, side)
    yield squeezed_ink(scene.image, overview.SIDE), maps


def panels_loss(outputs: tuple[Tensor, ...], maps: Tensor) -> Tensor:
    inside, edges, looks, size, covered = outputs
    weights, has_markers = maps[:, 8], maps[:, 9]
    finding = functional.binary_cross_entropy_with_logits(inside[:, 0], maps[:, 0])
    covering = functional.binary_cross_entropy_with_logits(covered[:, 0], maps[:, 7])
    # An edge is placed by the cells near it.
    placing = ((edges - maps[:, 1:5]).abs() * (0.4 + 3 * (-maps[:, 1:5]).exp())).mean(1)
    naming = functional.cross_entropy(looks, maps[:, 5].long(), reduction="none")
    chances = looks.log_softmax(1)
    sorting = -torch.where(maps[:, 5] == 0, chances[:, 0], chances[:, 1:].logsumexp(1))
    by_cell = 3 * placing + 0.4 * naming + 1.5 * sorting + has_markers * (size[:, 0] - maps[:, 6]).abs()
    return 3 * finding + 10 * covering + (weights * by_cell).sum((1, 2)).mean()


def layout_examples(rng: Generator, scene: Scene) -> Iterator[Example]:
    if not len(scene.panels) or not chance(rng, 0.9 if len(scene.covers) else 0.1):
        return
    box = np.array(pick(rng, scene.panels))
    region = whole_pixels(grown(box, rng.uniform(0, 2 * close_up.MARGIN) * (box[2:] - box[:2])), scene.image)
    scene = scene.moved(scene.image.crop(region), np.ones(2), (-region[0], -region[1]))
    boxes = np.reshape(
        [box for box, look in zip(scene.panels, scene.looks, strict=True) if look != "other"], (-1, 2, 2)
    )
    centres = boxes.mean(axis=1, keepdims=True)
    areas = (boxes, centres + CORE * (boxes - centres), list(scene.covers))
    masks = np.array([coverage(area, scene.image.size, close_up.SIDE // 4) for area in areas], np.float32)
    summary = np.array([masks[0].mean() > 0.3, log_marker_size(scene, close_up.SIDE)], np.float32)
    yield squeezed_ink(scene.image, close_up.SIDE), masks, summary


def layout_loss(outputs: tuple[Tensor, ...], masks: Tensor, summaries: Tensor) -> Tensor:
    has_markers, log_size = summaries.T
    inside, core, covered = functional.binary_cross_entropy_with_logits(outputs[0], masks, reduction="none").mean(
        (0, 2, 3)
    )
    naming = functional.binary_cross_entropy_with_logits(outputs[1][:, 0], has_markers)
    return (
        inside + core + 20 * covered + 0.2 * naming + 0.1 * (has_markers * (outputs[1][:, 1] - log_size).abs()).mean()
    )


def detector_lesson(side: int = CROP) -> Lesson:
    """Small crops teach fastest. Large ones must follow, or blank paper sways the summary of the markers' look."""
    examples, batch = partial(detector_examples, side=side), max(round(BATCH_PIXELS / side**2), 2)
    return Lesson(Detector, ("count", "size", "doubt"), examples, detector_loss, batch, 1)


LESSONS = {
    "detector": detector_lesson(),
    "panels": Lesson(Panels, ("inside", "edges", "looks", "size", "covered"), panels_examples, panels_loss, 16, 3),
    "layout": Lesson(Layout, ("masks", "summary"), layout_examples, layout_loss, 16, 8),
}
