"""Trains a scorer to tell structure from its null."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from torch import Tensor, nn

from training.points.examples import Example, simulate
from training.points.loop import Pool, train

Draw = Callable[[Generator, int], Example]


def train_scorer(scorer: nn.Module, null: Draw, signal: Draw, steps: int, rng: Generator, checkpoint: Path) -> None:
    def labelled(rng: Generator, n: int) -> Example:
        label = rng.random() < 0.5
        return {**(signal if label else null)(rng, n), "label": np.array(label, np.float32)}

    pool = Pool(lambda count: simulate(labelled, count, rng), fresh=176, capacity=min(40_000, 10 * steps))

    def loss() -> Tensor:
        *inputs, labels = pool.batch(rng).values()
        scores = scorer(*inputs)
        # Nulls count double, which centres the loss on the scores where verdicts are decided.
        return nn.functional.binary_cross_entropy_with_logits(scores - np.log(2), labels, 2 - labels)

    train(scorer, loss, steps, checkpoint)
