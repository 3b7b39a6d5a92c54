"""Null tables: the scores that an exported network gives to null plots, at fixed p-values."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from plotsignal.networks.store import open_session
from training.points.examples import Example, simulate

Draw = Callable[[Generator, int], Example]

P_VALUES = np.array([1, 0.99, 0.9, 0.75, 0.5, 0.3, 0.2, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001])
#: Below the last of those, the table follows the tail's slope through this p-value.
FAR_P = 1e-6
SIZES = (10, 12, 15, 20, 28, 40, 60, 100, 180, 350, 800, 2500, 20_000)


def null_scores(network: Path, draw: Draw, n: int, count: int, rng: Generator) -> Floats:
    session = open_session(network, threads=1, device="cpu")
    batches = (simulate(draw, 50, rng, lambda _: n) for _ in range(math.ceil(count / 50)))
    return np.concatenate([session.run(None, batch)[0] for batch in batches]).astype(np.float64)


def knots(scores: Floats) -> Floats:
    """The score at each of `P_VALUES` and at `FAR_P`.

    The tail is taken as exponential, with the scale of its top half percent. A log likelihood ratio's tail has a
    scale of at most 1, and the scale is never taken as less than 0.8, which errs on the side of large p-values.
    """
    quantiles = np.quantile(scores, 1 - P_VALUES)
    top = np.sort(scores)[-max(len(scores) // 200, 20) :]
    scale = max(float(np.mean(top[1:] - top[0])), 0.8)
    return np.append(quantiles, quantiles[-1] + scale * math.log(P_VALUES[-1] / FAR_P))


def table(keys: Sequence[float], rows: Sequence[Floats]) -> dict[str, Floats]:
    scores = np.array(rows) + 1e-6 * np.arange(len(P_VALUES) + 1)
    return {"null_keys": np.array(keys, float), "null_scores": scores, "null_surprises": -np.log([*P_VALUES, FAR_P])}


def exact_table(network: Path, draw: Draw, count: int, rng: Generator) -> dict[str, Floats]:
    """For a null whose distribution depends on n alone."""
    rows = [knots(null_scores(network, draw, n, count if n < 5000 else count // 3, rng)) for n in SIZES]
    return table(np.log(SIZES).tolist(), rows)
