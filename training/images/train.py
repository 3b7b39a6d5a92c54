"""Train the three image networks on one stream of images, and save their weights for `export`.

Worker processes draw the images. Their examples wait in pools on the device, from which each step draws its batch.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from training.draws import chance
from training.images.generator import degrade, random_scene
from training.images.lessons import LESSONS, Lesson
from training.images.scene import Scene, load_scene, pick
from training.images.sets import WORK

SEED = 4
STEPS = 36_000
RENDERED_SHARE = 0.12
#: A parcel of this many scenes arrives at one step in this many.
PARCEL_SCENES, PARCEL_EVERY = 24, 4
#: A pool holds the examples of this many batches.
POOL_BATCHES = 600
#: Ink waits as whole numbers, in these steps.
INK_LEVELS = 127


def scenes(rng: Generator, rendered: list[Path]) -> Iterator[Scene]:
    while True:
        is_rendered = rendered and chance(rng, RENDERED_SHARE)
        yield degrade(rng, load_scene(pick(rng, rendered))) if is_rendered else random_scene(rng)


class Parcels(Dataset):
    """For each lesson, the stacked examples of a few scenes. A parcel depends on its number alone."""

    def __init__(self, rendered: Path) -> None:
        self.rendered = sorted(rendered.glob("*.png"))

    def __getitem__(self, number: int) -> dict[str, list[np.ndarray]]:
        rng = np.random.default_rng([SEED, number])
        examples: dict[str, list] = {name: [] for name in LESSONS}
        for _, scene in zip(range(PARCEL_SCENES), scenes(rng, self.rendered), strict=False):
            for name, lesson in LESSONS.items():
                for ink, *targets in lesson.examples(rng, scene):
                    channels = rng.permutation(3) if chance(rng, 0.4) else slice(None)
                    examples[name].append((np.rint(ink * INK_LEVELS).astype(np.int8)[channels], *targets))
        return {name: [np.stack(part) for part in zip(*rows, strict=True)] for name, rows in examples.items() if rows}


def orthogonalised(matrices: Tensor) -> Tensor:
    """The Newton-Schulz iteration of Muon (Jordan et al. 2024), on a stack of wide matrices."""
    x = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)).bfloat16()
    for _ in range(4):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Learner:
    """A network with its pool and its optimisers: Muon for the hidden convolutions, which halves the steps needed.

    On a GPU a step is replayed as a CUDA graph, since launching its kernels would take longer than running them.
    torch's own Muon cannot be captured with a changing learning rate.
    """

    def __init__(self, lesson: Lesson, device: str, batch: int, pool_batches: int) -> None:
        self.lesson, self.device, self.batch, self.capacity = lesson, device, batch, batch * pool_batches
        self.network = lesson.network().to(device, memory_format=torch.channels_last)
        self.rate, self.filled, self.loss = (torch.zeros((), device=device) for _ in range(3))
        self.kernels: dict[torch.Size, list[Tensor]] = {}
        rest = []
        for weights in self.network.parameters():
            is_hidden = weights.ndim == 4 and weights.shape[2] == 3
            (self.kernels.setdefault(weights.shape, []) if is_hidden else rest).append(weights)
        self.momenta = [torch.zeros(len(group), *shape, device=device) for shape, group in self.kernels.items()]
        self.adam = torch.optim.AdamW(rest, self.rate, weight_decay=0.01, capturable=device == "cuda")
        self.pool: list[Tensor] = []
        self.added = self.steps = 0
        self.graph: torch.cuda.CUDAGraph | None = None

    def add(self, parts: list[Tensor]) -> None:
        self.pool = self.pool or [part.new_zeros(self.capacity, *part.shape[1:], device=self.device) for part in parts]
        places = torch.arange(self.added, self.added + len(parts[0]), device=self.device) % self.capacity
        for store, part in zip(self.pool, parts, strict=True):
            store.index_copy_(0, places, part.to(self.device, non_blocking=True))
        self.added += len(places)
        self.filled.fill_(min(self.added, self.capacity))

    def learn(self) -> None:
        chosen = (torch.rand(self.batch, device=self.device) * (self.filled - 0.01)).long()
        ink, *targets = (store[chosen] for store in self.pool)
        with torch.autocast(self.device, torch.bfloat16, cache_enabled=False):
            outputs = self.network(ink.to(torch.bfloat16, memory_format=torch.channels_last) / INK_LEVELS)
        loss = self.lesson.loss(outputs, *targets)
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self.adam.step()
        with torch.no_grad():
            for group, momentum in zip(self.kernels.values(), self.momenta, strict=True):
                gradients = torch.stack([kernel.grad for kernel in group])
                ahead = gradients.lerp(momentum.lerp_(gradients, 0.05), 0.95).flatten(2)
                updates = orthogonalised(ahead).view_as(momentum) * 0.2 * ahead.shape[2] ** 0.5
                for kernel, update in zip(group, updates, strict=True):
                    kernel.sub_(self.rate * (update + 0.05 * kernel))
            self.loss.lerp_(loss, 0.005)

    def step(self, rate: float) -> None:
        self.rate.fill_(rate)
        self.steps += 1
        if self.device == "cuda" and self.steps == 5:
            self.graph = torch.cuda.CUDAGraph()
            self.network.zero_grad()
            with torch.cuda.graph(self.graph, torch.cuda.graph_pool_handle(), torch.cuda.current_stream(), "relaxed"):
                self.learn()
        if self.graph is None:
            self.learn()
        else:
            self.graph.replay()


def learning_rate(step: int, steps: int) -> float:
    return 3e-3 * min((step + 1) / 300, 1, (1 - step / steps) / 0.7)


def train(work: Path, steps: int, jobs: int, shrink: int = 1) -> None:
    """`shrink` divides the batches and the pools, for a trial."""
    torch.manual_seed(SEED)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    on_gpu = torch.backends.cudnn.benchmark = device == "cuda"
    loader = DataLoader(Parcels(work / "training"), None, sampler=count(), num_workers=jobs, pin_memory=on_gpu)
    parcels, start = iter(loader), time.monotonic()
    if on_gpu:
        # A graph cannot be captured on the default stream.
        torch.cuda.set_stream(torch.cuda.Stream())
    learners = {
        name: Learner(lesson, device, lesson.batch // shrink, POOL_BATCHES // shrink)
        for name, lesson in LESSONS.items()
    }
    for step in range(steps):
        for name, parts in next(parcels).items() if step % PARCEL_EVERY == 0 else ():
            learners[name].add(parts)
        for learner in learners.values():
            if learner.added and step % learner.lesson.every == 0:
                learner.step(learning_rate(step, steps))
        if (step + 1) % 1000 == 0 or step + 1 == steps:
            torch.save({name: learner.network.state_dict() for name, learner in learners.items()}, work / "weights.pt")
            losses = [f"{name} {learner.loss.item():.4f}" for name, learner in learners.items()]
            print(f"step {step + 1}, {time.monotonic() - start:.0f} s:", *losses, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--work", type=Path, default=WORK, help="holds `training/`, and gets `weights.pt`")
    parser.add_argument("--jobs", type=int, default=15, help="processes that draw images")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    train(arguments.work, arguments.steps, arguments.jobs)


if __name__ == "__main__":
    main()
