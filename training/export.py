"""Writes a trained model as a folder that the service can open."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from plotsignal.networks.store import QUANTISED, Manifest, checksum, open_session, shapes

Arrays = Mapping[str, NDArray[Any]]


def export_network(
    network: torch.nn.Module,
    folder: Path,
    examples: Arrays,
    outputs: Sequence[str],
    free_axes: Sequence[int] = (0,),
) -> None:
    """Write `model.onnx`, and `recorded.npz` with torch's outputs for `examples`, which a test holds it to."""
    folder.mkdir(parents=True, exist_ok=True)
    tensors = tuple(torch.from_numpy(array) for array in examples.values())
    with torch.no_grad():
        results = network.eval()(*tensors)
    results = results if isinstance(results, tuple) else (results,)
    recorded = {**examples, **{name: result.numpy() for name, result in zip(outputs, results, strict=True)}}
    free = {
        name: {axis: f"{name}_{axis}" for axis in free_axes if axis < array.ndim} for name, array in recorded.items()
    }
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one writes source paths into the file.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network,
            tensors,
            folder / "model.onnx",
            input_names=list(examples),
            output_names=list(outputs),
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )
    np.savez_compressed(folder / "recorded.npz", allow_pickle=False, **recorded)


def seal(folder: Path, version: str, labels: Sequence[str] = (), calibration: Arrays | None = None) -> None:
    """Write the calibration, if any, and the manifest for the `model.onnx` in `folder`."""
    files = [name for name in ("model.onnx", QUANTISED) if (folder / name).exists()]
    if calibration is not None:
        np.savez_compressed(folder / "calibration.npz", allow_pickle=False, **calibration)
        files.append("calibration.npz")
    session = open_session(folder / "model.onnx", threads=1, device="cpu")
    manifest = Manifest(
        format_version=1,
        name=folder.name,
        version=version,
        checksums={name: checksum(folder / name) for name in files},
        inputs=shapes(session.get_inputs()),
        outputs=shapes(session.get_outputs()),
        labels=list(labels),
    )
    (folder / "manifest.json").write_text(manifest.model_dump_json(indent=2) + "\n")
    # The card is prose that its author keeps; a folder without one still has to open.
    card = folder / "card.md"
    if not card.exists():
        card.write_text(f"# {folder.name}\n")
