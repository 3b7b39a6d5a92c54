"""From an image network to its model folder, and back."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from plotsignal.arrays import Singles
from plotsignal.networks.store import QUANTISED
from training.export import export_network, seal
from training.images.generator import random_scene
from training.images.lessons import LESSONS, Lesson
from training.images.networks import Convolution

VERSION = "2.0.0"
#: These run on every image, and get a second model in 8 bits for the CPU.
QUANTISED_MODELS = ("detector", "panels")
#: The root mean square that weights settle at in training.
KERNEL_SIZE = 0.12


def inks(lesson: Lesson) -> Iterator[Singles]:
    rng = np.random.default_rng(0)
    while True:
        yield from (example[0][None] for example in lesson.examples(rng, random_scene(rng)))


class Samples(quantization.CalibrationDataReader):
    def __init__(self, inputs: Iterator[dict[str, Singles]]) -> None:
        self.inputs = inputs

    def get_next(self) -> dict[str, Singles] | None:
        return next(self.inputs, None)


def quantise(folder: Path, inputs: Iterator[dict[str, Singles]]) -> None:
    """Static quantisation. Weights keep to 7 bits, which processors without VNNI multiply without overflow."""
    # A weighted mean over a whole panel sums far more than it does over the crops that set the ranges.
    exact = ("/head", "/attention", "/style")
    nodes = onnx.load(folder / "model.onnx").graph.node
    quantization.quantize_static(
        folder / "model.onnx",
        folder / QUANTISED,
        Samples(inputs),
        quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
        nodes_to_exclude=[node.name for node in nodes if node.name.startswith(exact) or is_exact_sum(node, nodes)],
        per_channel=True,
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
    )


def is_exact_sum(node: onnx.NodeProto, nodes: list[onnx.NodeProto]) -> bool:
    """Whether the node adds a constant to a divisor."""
    return node.op_type == "Add" and any(other.op_type == "Div" and node.output[0] in other.input for other in nodes)


def export(network: nn.Module, folder: Path, samples: int = 100) -> None:
    """The detector's table of null images is kept until `calibrate` writes it anew."""
    lesson, is_detector = LESSONS[folder.name], folder.name == "detector"
    ink = next(inks(lesson))
    examples = {"ink": np.ascontiguousarray(ink[..., :64, :64] if is_detector else ink)}
    export_network(network, folder, examples, lesson.outputs, (0, 2, 3) if is_detector else (0,))
    if folder.name in QUANTISED_MODELS:
        quantise(folder, ({"ink": ink} for ink in islice(inks(lesson), samples)))
    table = folder / "calibration.npz"
    seal(folder, VERSION, calibration=dict(np.load(table)) if table.exists() else None)


def load_weights(network: nn.Module, folder: Path) -> None:
    """From `model.onnx`, where each batch norm is folded into its convolution. Each norm gets its scale back."""
    graph = onnx.load(folder / "model.onnx").graph
    arrays = {array.name: torch.tensor(onnx.numpy_helper.to_array(array)) for array in graph.initializer}
    # The graph's convolutions are in the order in which they run.
    layers: list[nn.Module] = []
    inner = {module[0] for module in network.modules() if isinstance(module, Convolution)}
    own = [part for part in network.modules() if isinstance(part, Convolution | nn.Conv2d) and part not in inner]
    hooks = [part.register_forward_hook(lambda part, *_: layers.append(part)) for part in own]
    with torch.no_grad():
        network.eval()(torch.zeros(1, 3, 64, 64))
        for layer, node in zip(layers, (node for node in graph.node if node.op_type == "Conv"), strict=True):
            weights, bias = (arrays[name] for name in node.input[1:])
            if isinstance(layer, Convolution):
                kernel, layer = layer
                layer.weight.copy_(weights.square().mean((1, 2, 3)).sqrt() / KERNEL_SIZE + 1e-6)
                kernel.weight.copy_(weights / layer.weight[:, None, None, None])
            else:
                layer.weight.copy_(weights)
            layer.bias.copy_(bias)
    for hook in hooks:
        hook.remove()
