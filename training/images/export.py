"""Write the model folders of the image networks from the weights that `train` saved."""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization

from plotsignal.arrays import Singles
from plotsignal.networks.store import QUANTISED
from plotsignal.settings import BUNDLED
from training.export import export_network, seal
from training.images.generator import random_scene
from training.images.lessons import LESSONS, Lesson
from training.images.sets import WORK

VERSION = "2.0.0"
#: These run on every image, and get a second model in 8 bits for the CPU.
QUANTISED_MODELS = ("detector", "panels")


def inks(lesson: Lesson) -> Iterator[Singles]:
    rng = np.random.default_rng(0)
    while True:
        yield from (example[0][None] for example in lesson.examples(rng, random_scene(rng)))


class Samples(quantization.CalibrationDataReader):
    def __init__(self, lesson: Lesson, count: int) -> None:
        self.inks = islice(inks(lesson), count)

    def get_next(self) -> dict[str, Singles] | None:
        return next(({"ink": ink} for ink in self.inks), None)


def quantise(folder: Path, lesson: Lesson, samples: int) -> None:
    """Static quantisation. Weights keep to 7 bits, which processors without VNNI multiply without overflow."""
    # A weighted mean over a whole panel sums far more than it does over the crops that set the ranges.
    exact = ("/head", "/attention", "/style")
    nodes = onnx.load(folder / "model.onnx").graph.node
    quantization.quantize_static(
        folder / "model.onnx",
        folder / QUANTISED,
        Samples(lesson, samples),
        quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
        nodes_to_exclude=[node.name for node in nodes if node.name.startswith(exact) or is_exact_sum(node, nodes)],
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.05},
    )


def is_exact_sum(node: onnx.NodeProto, nodes: list[onnx.NodeProto]) -> bool:
    """Whether the node adds a constant to a divisor."""
    return node.op_type == "Add" and any(other.op_type == "Div" and node.output[0] in other.input for other in nodes)


def export(work: Path, store: Path, samples: int = 200) -> None:
    weights = torch.load(work / "weights.pt", "cpu")
    for name, lesson in LESSONS.items():
        network, ink = lesson.network(), next(inks(lesson))
        network.load_state_dict(weights[name])
        examples = {"ink": np.ascontiguousarray(ink[..., :64, :64] if name == "detector" else ink)}
        export_network(network, store / name, examples, lesson.outputs, (0, 2, 3) if name == "detector" else (0,))
        if name in QUANTISED_MODELS:
            quantise(store / name, lesson, samples)
        seal(store / name, VERSION)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=WORK, help="holds `weights.pt`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    export(arguments.work, arguments.store)


if __name__ == "__main__":
    main()
