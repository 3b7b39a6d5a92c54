"""Train one of the image networks on a stream of images, and write its model folder.

The same command gives the same weights on the same processor. With `--start` it goes on from a model folder's.
"""

import argparse
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from plotsignal.settings import BUNDLED
from training.draws import chance
from training.images.export import export, load_weights
from training.images.generator import degrade, random_scene
from training.images.lessons import CROP, LESSONS, Example, Lesson, detector_lesson
from training.images.scene import Scene, load_scene, pick
from training.images.sets import WORK
from training.optimisers import Optimisers

SEED = 4
RENDERED_SHARE = 0.2
#: Batches are drawn from a pool of the latest examples. Some scenes are drawn before the first step.
POOL, FIRST_SCENES = 3000, 300
#: From this share of the steps on, batch norm keeps its statistics, so a network trains as it will run.
SETTLED_FROM = 0.5
#: Ink waits in the pool as whole numbers, in these steps.
INK_LEVELS = 127


class Learner:
    """A network with its optimisers and its pool of examples."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.network = lesson.network().to(memory_format=torch.channels_last)
        self.optimisers = Optimisers(self.network, lambda weights: weights.ndim == 4 and weights.shape[2] == 3)
        self.pool: deque[Example] = deque(maxlen=POOL)

    def add(self, rng: Generator, scene: Scene) -> None:
        for ink, *targets in self.lesson.examples(rng, scene):
            self.pool.append((np.rint(ink * INK_LEVELS).astype(np.int8), *targets))

    def step(self, rng: Generator, rate: float, is_settled: bool) -> float:
        batch = [self.pool[index] for index in rng.integers(len(self.pool), size=self.lesson.batch)]
        batch = [(ink[rng.permutation(3)] if chance(rng, 0.4) else ink, *targets) for ink, *targets in batch]
        ink, *targets = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        self.network.train(not is_settled)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = self.network(ink.to(torch.bfloat16, memory_format=torch.channels_last) / INK_LEVELS)
        loss = self.lesson.loss(outputs, *targets)
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self.optimisers.step(rate)
        return loss.item()


def scenes(rng: Generator, rendered: Path) -> Iterator[Scene]:
    files = sorted(rendered.glob("*.png"))
    while True:
        yield degrade(rng, load_scene(pick(rng, files))) if files and chance(rng, RENDERED_SHARE) else random_scene(rng)


def train(name: str, work: Path, steps: int, rate: float, start: Path | None, crop: int = CROP) -> torch.nn.Module:
    torch.manual_seed(SEED)
    learner = Learner(detector_lesson(crop) if name == "detector" else LESSONS[name])
    rng, losses = np.random.default_rng([SEED, steps]), []
    if start:
        load_weights(learner.network, start / name)
    stream = scenes(rng, work / "training")
    for step in range(steps):
        for scene in islice(stream, learner.lesson.scenes if step else min(FIRST_SCENES, 10 * steps)):
            learner.add(rng, scene)
        share = min((step + 1) / 100, 1, (1 - step / steps) / 0.7)
        losses.append(learner.step(rng, share * rate, start is not None or step >= SETTLED_FROM * steps))
        if (step + 1) % 250 == 0:
            print(f"step {step + 1}, {time.process_time():.0f} s of CPU: {np.mean(losses[-250:]):.4f}", flush=True)
    return learner.network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=LESSONS)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    parser.add_argument("--crop", type=int, default=CROP, help="the side of the detector's crops, a multiple of 16")
    parser.add_argument("--start", type=Path, help="a folder of models")
    parser.add_argument("--work", type=Path, default=WORK, help="holds `training/`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    network = train(arguments.name, arguments.work, arguments.steps, arguments.rate, arguments.start, arguments.crop)
    export(network, arguments.store / arguments.name)


if __name__ == "__main__":
    main()
