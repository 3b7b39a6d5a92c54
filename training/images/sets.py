"""Draw a set of images with real libraries: a PNG, and a JSON file of the truth, for each.

A set holds plots of all sorts, from `renderers`, and the diagnostic figures of model fits, from `diagnostics`.
"""

import argparse
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from training.images.diagnostics import catalogue as diagnostics
from training.images.generator import degrade
from training.images.renderers import catalogue as renderers
from training.images.scene import save_scene

SETS = ("training", "calibration", "evaluation")
WORK = Path(".work/images")
BATCH = 40


def draw_batch(folder: Path, source: str, indices: range) -> None:
    files = [folder / f"{source}-{index:03}.png" for index in indices]
    if files[-1].exists():
        return
    rng = np.random.default_rng([SETS.index(folder.name), zlib.crc32(source.encode()), indices.start])
    is_training = folder.name == "training"
    if source in diagnostics.COUNTS:
        drawn = diagnostics.draw(rng, source, len(files))
    else:
        drawn = renderers.draw(rng, source, len(files), is_training)
    for file, (scene, labels) in zip(files, drawn, strict=True):
        # Training damages each image anew whenever it is used.
        save_scene(file, scene if is_training else degrade(rng, scene), labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("only", nargs="*", help="draw only the sources whose names begin with one of these")
    parser.add_argument("--work", type=Path, default=WORK)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    folder, column = arguments.work / arguments.set, SETS.index(arguments.set)
    folder.mkdir(parents=True, exist_ok=True)
    batches = [
        (source, range(counts[column])[start : start + BATCH])
        for source, counts in (diagnostics.COUNTS | renderers.COUNTS).items()
        if source.startswith(tuple(arguments.only or [""]))
        for start in range(0, counts[column], BATCH)
    ]
    with ProcessPoolExecutor(arguments.jobs) as pool:
        list(pool.map(partial(draw_batch, folder), *zip(*batches, strict=True)))


if __name__ == "__main__":
    main()
