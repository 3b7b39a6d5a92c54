"""Model folders: an ONNX file with its manifest, calibration and card, checked and then opened."""

import hashlib
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from plotsignal.errors import beyond_floats
from plotsignal.settings import BUNDLED

# onnxruntime reports telemetry to Microsoft unless this is set. It reads the variable once, while it is imported.
callers_value, os.environ["ORT_DISABLE_TELEMETRY"] = os.environ.get("ORT_DISABLE_TELEMETRY"), "1"
import onnxruntime  # noqa: E402

del os.environ["ORT_DISABLE_TELEMETRY"]
os.environ.update({} if callers_value is None else {"ORT_DISABLE_TELEMETRY": callers_value})

Shape = list[int | None]
Device = Literal["cpu", "cuda"]

CUDA = "CUDAExecutionProvider"
#: CUDA has no kernel for a tree ensemble.
CPU_ONLY = ("forest",)
#: A model may come with a second network in 8 bits, which the CPU runs in its place.
QUANTISED = "model.int8.onnx"


class ModelError(Exception):
    """A model that is missing, corrupt, or not the one that the code expects."""


class Manifest(BaseModel):
    """`manifest.json`: whatever changes on retraining."""

    format_version: Literal[1]
    name: str
    version: str
    #: The SHA-256 of each file that the answers depend on.
    checksums: dict[str, str]
    #: Tensor shapes, with null where the size is free.
    inputs: dict[str, Shape]
    outputs: dict[str, Shape]
    labels: list[str] = []


class Model:
    """One opened model folder. Open it after forking: a session's threads do not survive a fork."""

    def __init__(self, folder: Path, threads: int = 1, device: Device = "cpu") -> None:
        self.folder = folder
        try:
            self.manifest = Manifest.model_validate_json((folder / "manifest.json").read_bytes())
            self.card = (folder / "card.md").read_text(encoding="utf-8")
            for name in {"model.onnx", *self.manifest.checksums}:
                if checksum(folder / name) != self.manifest.checksums.get(name):
                    raise ModelError(f"{folder / name} does not have the checksum in its manifest.")
        except OSError as error:
            raise ModelError(f"Cannot read {error.filename}: {error.strerror}.") from error
        except ValidationError as error:
            fault = error.errors()[0]
            raise ModelError(
                f"{folder / 'manifest.json'} is not a manifest of format 1: "
                f"{'.'.join(map(str, fault['loc']))} {fault['msg']}."
            ) from error
        if self.manifest.name != folder.name:
            raise ModelError(f"{folder} holds the model '{self.manifest.name}', not '{folder.name}'.")
        is_quantised = device == "cpu" and QUANTISED in self.manifest.checksums
        self._session = open_session(folder / (QUANTISED if is_quantised else "model.onnx"), threads, device)
        if (found := shapes(self._session.get_inputs())) != self.manifest.inputs:
            raise ModelError(f"{folder}: the network takes {found}, but the manifest says {self.manifest.inputs}.")

    @cached_property
    def calibration(self) -> dict[str, NDArray[Any]]:
        if "calibration.npz" not in self.manifest.checksums:
            raise ModelError(f"{self.folder} has no calibration.")
        with np.load(self.folder / "calibration.npz") as arrays:
            return dict(arrays)

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """The outputs, in the manifest's order."""
        # A network can turn NaN into an ordinary score.
        if not all(np.isfinite(tensor).all() for tensor in inputs.values()):
            raise beyond_floats()
        return self._session.run(None, inputs)


class ModelStore:
    """The models by name, each opened on first use. `folder` replaces those that it holds; the rest are bundled."""

    def __init__(self, folder: Path = BUNDLED, threads: int = 1, device: Device = "cpu") -> None:
        self.threads, self.device = threads, device
        if device == "cuda":
            load_cuda()
        if not (own := [path.parent.name for path in folder.glob("*/manifest.json")]):
            raise ModelError(f"{folder} holds no model: there is no {folder / 'NAME' / 'manifest.json'}.")
        names = sorted({*own, *(path.parent.name for path in BUNDLED.glob("*/manifest.json"))})
        self._folders = {name: (folder if (folder / name).exists() else BUNDLED) / name for name in names}
        self._opened: dict[str, Model] = {}

    def __getitem__(self, name: str) -> Model:
        if name not in self._opened:
            device = "cpu" if name in CPU_ONLY else self.device
            self._opened[name] = Model(self._folders.get(name, BUNDLED / name), self.threads, device)
        return self._opened[name]

    def __iter__(self) -> Iterator[Model]:
        return (self[name] for name in self._folders)


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def shapes(tensors: list[onnxruntime.NodeArg]) -> dict[str, Shape]:
    return {t.name: [size if isinstance(size, int) else None for size in t.shape] for t in tensors}


def has_cuda_build() -> bool:
    """Whether this is the GPU build of onnxruntime, which says nothing of there being a GPU."""
    return CUDA in onnxruntime.get_available_providers()


def load_cuda() -> None:
    if not has_cuda_build():
        raise ModelError(
            "This onnxruntime is built without CUDA. Uninstall both onnxruntime and onnxruntime-gpu, "
            "which overwrite each other, and install 'onnxruntime-gpu[cuda,cudnn]'."
        )
    onnxruntime.preload_dlls()


def open_session(path: Path, threads: int, device: Device) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The default pool follows the host's cores, not the container's quota, and spins while idle.
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # TF32 would move the scores away from the CPU's, on which they were calibrated. Images come in every size, and by
    # default cuDNN times all its algorithms for each new one.
    cuda = [(CUDA, {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"})] if device == "cuda" else []
    try:
        # With the fallback, a session that fails on the GPU is silently rebuilt on the CPU, even in mid-run.
        session = onnxruntime.InferenceSession(path, options, [*cuda, "CPUExecutionProvider"], enable_fallback=0)
    except Exception as error:  # onnxruntime's errors share no narrower base class
        raise ModelError(f"onnxruntime cannot open {path}: {error}") from error
    if cuda and CUDA not in session.get_providers():
        raise ModelError("onnxruntime could not load CUDA. It needs a GPU and its driver, CUDA 13 and cuDNN 9.")
    return session
