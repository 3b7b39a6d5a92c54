"""Rebuilds model_store/shape, in about three minutes on one core: python -m training.shapes.train"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn

from plotsignal.arrays import Ints, Singles
from plotsignal.networks.shape import PIXELS, draw_shape
from plotsignal.settings import BUNDLED
from training.draws import log_uniform
from training.export import export_network, seal
from training.shapes.simulate import LABELS, standard, varied

SEED = 14
STEPS, BATCH = 7000, 128


def network() -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs, stride in ((2, 16, 2), (16, 32, 2), (32, 32, 1), (32, 48, 2)):
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
    # No pooling: where the ink lies is what tells growth from decay.
    head = [nn.Flatten(), nn.Linear(48 * (PIXELS // 8) ** 2, 64), nn.ReLU(), nn.Linear(64, len(LABELS))]
    return nn.Sequential(*layers, *head)


def draw_batch(size: int, rng: np.random.Generator) -> tuple[Singles, Ints]:
    labels = rng.integers(len(LABELS), size=size)
    pictures = []
    for label in labels:
        # Pictures of more points than this differ little, and mistakes are made on small plots.
        n = log_uniform(rng, 80, 500) if rng.random() < 0.7 else log_uniform(rng, 10, 10_000)
        simulate = standard if rng.random() < 0.5 else varied
        pictures.append(draw_shape(simulate(LABELS[label], round(n), rng)))
    return np.stack(pictures), labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=BUNDLED, help="the folder of models to write into")
    folder = parser.parse_args().store / "shape"
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    rng = np.random.default_rng(SEED)
    model = network().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=STEPS, pct_start=0.1)
    losses = []
    for step in range(1, STEPS + 1):
        pictures, labels = map(torch.from_numpy, draw_batch(BATCH, rng))
        with torch.autocast("cpu", torch.bfloat16):
            scores = model(pictures.contiguous(memory_format=torch.channels_last))
        loss = nn.functional.cross_entropy(scores.float(), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step}: loss {np.mean(losses[-500:]):.4f}", flush=True)

    model = model.to(memory_format=torch.contiguous_format)
    export_network(model, folder, {"picture": draw_batch(4, rng)[0]}, ["scores"])
    seal(folder, "1.0.0", LABELS)


if __name__ == "__main__":
    main()
