"""Train the detector and the layout network on one stream of images, and write their model folders.

Run it again after an interruption and it goes on from its checkpoint.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator

from plotsignal.settings import BUNDLED
from training.draws import chance
from training.export import export_network, seal
from training.images.generator import degrade, random_scene
from training.images.lessons import DetectorLesson, LayoutLesson, stack
from training.images.scene import Scene, load_scene, pick

SEED = 4
VERSION = "1.0.0"
RENDERED_SHARE = 0.14
#: The layout network takes one step to this many of the detector's.
LAYOUT_EVERY = 4
CHECKPOINT_EVERY = 1000
#: From this share of the steps on, batch norm keeps its statistics, so the networks train as they will run.
SETTLED_FROM = 0.5


class Learner:
    """A network with its optimisers: Muon for the hidden convolutions, which about halves the steps needed."""

    def __init__(self, lesson: DetectorLesson | LayoutLesson) -> None:
        self.lesson = lesson
        self.network = lesson.network.to(memory_format=torch.channels_last)
        parameters = list(self.network.parameters())
        self.kernels = [weights for weights in parameters if weights.ndim == 4 and weights.shape[2] == 3]
        # Muon takes matrices; these share their memory with the kernels.
        self.matrices = [weights.detach().permute(0, 2, 3, 1).view(len(weights), -1) for weights in self.kernels]
        rest = [weights for weights in parameters if all(weights is not kernel for kernel in self.kernels)]
        self.optimisers = [
            torch.optim.Muon(self.matrices, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0.01, fused=True),
        ]
        self.losses: list[float] = []

    def step(self, rng: Generator, step: int, steps: int) -> None:
        is_settled = step >= SETTLED_FROM * steps
        self.network.train(not is_settled)
        ink, *targets = map(stack, zip(*self.lesson.batch(rng, is_settled), strict=True))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = self.network(ink.to(torch.bfloat16, memory_format=torch.channels_last))
        loss = self.lesson.loss(outputs, *targets)
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        for matrix, kernel in zip(self.matrices, self.kernels, strict=True):
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = learning_rate(step, steps)
            optimiser.step()
        self.losses.append(loss.item())

    def export(self, rng: Generator, store: Path) -> None:
        folder, is_detector = store / self.lesson.name, isinstance(self.lesson, DetectorLesson)
        ink = self.lesson.batch(rng, is_settled=False)[0][0][None]
        examples = {"ink": np.ascontiguousarray(ink[..., :64, :64] if is_detector else ink)}
        export_network(self.network, folder, examples, self.lesson.outputs, (0, 2, 3) if is_detector else (0,))
        seal(folder, VERSION)


def scenes(rng: Generator, rendered: Path) -> Iterator[Scene]:
    while True:
        files = sorted(rendered.glob("*.png"))
        for _ in range(CHECKPOINT_EVERY):
            if files and chance(rng, RENDERED_SHARE):
                yield degrade(rng, load_scene(pick(rng, files)))
            else:
                yield random_scene(rng, grids=0.15, other=0.25)


def learning_rate(step: int, steps: int) -> float:
    return 3e-3 * min((step + 1) / 300, 1, (1 - step / steps) / 0.6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=104_000)
    parser.add_argument("--work", type=Path, default=Path(".work/images"), help="holds the checkpoint and `training/`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    detector, layout = learners = [Learner(DetectorLesson()), Learner(LayoutLesson())]
    parts = [part for learner in learners for part in (learner.network, *learner.optimisers)]
    checkpoint, start = arguments.work / "checkpoint.pt", 0
    arguments.work.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        start, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    rng = np.random.default_rng([SEED, start])
    # The first scenes only fill the pools.
    for step, scene in zip(range(start - 300, arguments.steps), scenes(rng, arguments.work / "training"), strict=False):
        for learner in learners:
            learner.lesson.add(rng, scene)
        if step < start:
            continue
        detector.step(rng, step, arguments.steps)
        if step % LAYOUT_EVERY == 0:
            layout.step(rng, step, arguments.steps)
        if (step + 1) % CHECKPOINT_EVERY == 0:
            torch.save((step + 1, [part.state_dict() for part in parts]), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            losses = [f"{learner.lesson.name} {np.mean(learner.losses):.4f}" for learner in learners]
            print(f"step {step + 1}, {time.process_time():.0f} s of CPU:", *losses, flush=True)
            detector.losses, layout.losses = [], []
    for learner in learners:
        learner.export(rng, arguments.store)


if __name__ == "__main__":
    main()
