"""Forward passes, gathered from many plots so that each network runs on batches.

An examination is a generator. It yields a `Pass` whenever it needs a network, is sent the outputs, and returns
its result; so it reads top to bottom whether it runs alone or beside a thousand others.
"""

from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from plotsignal.arrays import Singles
from plotsignal.networks.store import Model

#: Larger batches are no faster on a CPU, and onnxruntime keeps the memory of the largest that it has seen.
BATCH_ROWS = 32
#: Examinations in step at one time. Each holds its own arrays until it ends.
IN_STEP = 64

Result = TypeVar("Result")


class Pass(NamedTuple):
    model: Model
    #: Tensors with a leading axis of rows, usually one.
    inputs: dict[str, Singles]


Examination = Generator[Pass, Singles, Result]


def run_together(examinations: Sequence[Examination[Result]]) -> list[Result]:
    results: dict[int, Result] = {}
    for first in range(0, len(examinations), IN_STEP):
        replies: dict[int, Singles | None] = dict.fromkeys(range(first, min(first + IN_STEP, len(examinations))))
        while replies:
            waiting: dict[Model, dict[int, dict[str, Singles]]] = defaultdict(dict)
            for index, reply in replies.items():
                try:
                    asked = next(examinations[index]) if reply is None else examinations[index].send(reply)
                    waiting[asked.model][index] = asked.inputs
                except StopIteration as end:
                    results[index] = end.value
            replies = {}
            for model, inputs in waiting.items():
                replies.update(zip(inputs, run_batched(model, list(inputs.values())), strict=True))
    return [results[index] for index in range(len(examinations))]


def run_batched(model: Model, requests: list[dict[str, Singles]]) -> list[Singles]:
    counts = [len(next(iter(inputs.values()))) for inputs in requests]
    if counts == [1]:
        return model.run(**requests[0])
    stacked = {name: np.concatenate([inputs[name] for inputs in requests]) for name in requests[0]}
    outputs = [
        model.run(**{name: rows[first : first + BATCH_ROWS] for name, rows in stacked.items()})[0]
        for first in range(0, sum(counts), BATCH_ROWS)
    ]
    return np.split(np.concatenate(outputs), np.cumsum(counts[:-1]))
