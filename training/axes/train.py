"""Train the text finder and the text reader on one stream of generated pages, and save their weights for `export`."""

import argparse
import time
from collections import deque
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from training.axes.lessons import finder_loss, lesson, reader_loss
from training.axes.networks import Finder, Reader
from training.optimisers import Optimisers

SEED = 14
WORK = Path(".work/axes")
#: Each step takes one new lesson and repeats some of the last ones, since drawing pages is the slower part.
REMEMBERED = 400


class Stage(NamedTuple):
    steps: int
    lessons_a_step: int
    rate: float


#: The second stage goes on from the first one's weights, with batch norm fixed, so the networks train as they will run.
STAGES = {"learn": Stage(4200, 8, 4e-3), "refine": Stage(1500, 2, 6e-4)}


class Lessons(Dataset):
    def __init__(self, stage: int) -> None:
        self.stage = stage

    def __getitem__(self, number: int) -> tuple[np.ndarray, ...]:
        return lesson(np.random.default_rng([SEED, self.stage, number]))


class Learner:
    """Both networks with their optimisers."""

    def __init__(self, device: str) -> None:
        self.device = device
        self.networks = nn.ModuleList([Finder(), Reader()]).to(device, memory_format=torch.channels_last)
        self.optimisers = Optimisers(self.networks, lambda weights: weights[0].numel() > 128)

    def run(self, network: nn.Module, inputs: tuple[Tensor, ...]) -> Tensor:
        with torch.autocast(self.device, torch.bfloat16):
            return network(torch.cat(inputs).to(torch.bfloat16, memory_format=torch.channels_last)).float()

    def step(self, lessons: list[list[Tensor]], rate: float) -> Tensor:
        finder, reader = self.networks
        ink, targets, strips, places, letters = zip(*lessons, strict=True)
        read = reader_loss(self.run(reader, strips), torch.cat(places), torch.cat(letters))
        losses = torch.stack([finder_loss(self.run(finder, ink), torch.cat(targets).float()), read])
        self.networks.zero_grad()
        losses.sum().backward()
        for network in self.networks:
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        self.optimisers.step(rate)
        return losses.detach()


def train(work: Path, name: str, jobs: int) -> None:
    torch.manual_seed(SEED)
    stage, rng, start = STAGES[name], np.random.default_rng(SEED), time.monotonic()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    on_gpu = torch.backends.cudnn.benchmark = device == "cuda"
    stream = DataLoader(Lessons(list(STAGES).index(name)), None, sampler=count(), num_workers=jobs, pin_memory=on_gpu)
    learner, recent, losses = Learner(device), deque[list[Tensor]](maxlen=REMEMBERED), []
    if name == "refine":
        learner.networks.eval().load_state_dict(torch.load(work / "learn.pt", device))
    for step, parts in zip(range(1, stage.steps + 1), stream, strict=False):
        recent.append([part.to(device, non_blocking=True) for part in parts[:3]] + [part.clone() for part in parts[3:]])
        lessons = [recent[-1], *(recent[index] for index in rng.integers(len(recent), size=stage.lessons_a_step - 1))]
        losses.append(learner.step(lessons, stage.rate * min(step / 100, 1, (1 - step / stage.steps) / 0.7)))
        if step % 100 == 0:
            torch.save(learner.networks.state_dict(), work / f"{name}.pt")
            finder, reader = torch.stack(losses[-100:]).mean(0)
            print(
                f"step {step}, {time.monotonic() - start:.0f} s: finder {finder:.3f}, reader {reader:.3f}", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=list(STAGES))
    parser.add_argument("--work", type=Path, default=WORK, help="gets each stage's weights")
    parser.add_argument("--jobs", type=int, default=14, help="processes that draw pages")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    for name in arguments.stages:
        train(arguments.work, name, arguments.jobs)


if __name__ == "__main__":
    main()
