"""The training loop, over a stream of simulated examples."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from training.points.examples import Example

Batch = dict[str, Tensor]
BATCH = 256


class Pool:
    """The latest examples of a stream. Each is used a few times, as simulating it costs as much as learning it."""

    def __init__(self, simulate: Callable[[int], Example], fresh: int, capacity: int) -> None:
        self.simulate, self.fresh = simulate, fresh
        self.examples = simulate(capacity)
        self.capacity, self.next = capacity, 0

    def batch(self, rng: Generator) -> Batch:
        slots = (self.next + np.arange(self.fresh)) % self.capacity
        self.next += self.fresh
        for name, values in self.simulate(self.fresh).items():
            self.examples[name][slots] = values
        chosen = rng.integers(0, self.capacity, BATCH)
        return {name: torch.from_numpy(values[chosen]) for name, values in self.examples.items()}


def train(network: nn.Module, loss_of: Callable[[], Tensor], steps: int, checkpoint: Path, rate: float = 2e-3) -> None:
    """Take `steps` steps, going on from `checkpoint` if it exists, and leave the averaged weights in `network`."""
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), rate, betas=(0.9, 0.99), weight_decay=0.05, fused=True)
    # Labels near the edge of detection are mostly noise, which averaging the weights removes.
    average = {name: value.detach().clone() for name, value in network.named_parameters()}
    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        average, first = saved["average"], saved["step"]
    checkpoint.parent.mkdir(parents=True, exist_ok=True)

    losses, started = [], time.process_time()
    for step in range(first + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / 150, 1.02 - step / steps)
        with torch.autocast("cpu", torch.bfloat16):
            loss = loss_of()
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        losses.append(loss.item())
        if step % 4 == 0:
            for name, value in network.named_parameters():
                average[name].lerp_(value.detach(), min(1.0, 100 / step))
        if step % 1000 == 0 or step == steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
            torch.save({**state, "average": average, "step": step}, checkpoint)
            print(f"step {step}: loss {np.mean(losses):.4f}, {time.process_time() - started:.0f} s", flush=True)
            losses = []
    network.load_state_dict(average, strict=False)
    network.eval()
