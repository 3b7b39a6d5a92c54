import json
import shutil

import numpy as np
import pytest

from plotsignal.networks.store import Model, ModelError, ModelStore, checksum
from plotsignal.settings import BUNDLED

NAMES = sorted(path.parent.name for path in BUNDLED.glob("*/manifest.json"))


@pytest.mark.parametrize("name", NAMES)
def test_onnx_gives_the_outputs_recorded_at_training(models, name):
    model = models[name]
    with np.load(model.folder / "recorded.npz") as recorded:
        outputs = model.run(**{tensor: recorded[tensor] for tensor in model.manifest.inputs})
        for tensor, output in zip(model.manifest.outputs, outputs, strict=True):
            np.testing.assert_allclose(output, recorded[tensor], rtol=1e-4, atol=1e-4)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "forest", tmp_path / "forest")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_missing_model_is_named(folder):
    store = ModelStore(folder.parent)
    assert store["forest"].manifest.name == "forest"
    with pytest.raises(ModelError, match=r"'shape' is missing.*manifest\.json"):
        store["shape"]


@pytest.mark.parametrize("file", ["manifest.json", "model.onnx", "calibration.npz", "card.md"])
def test_a_missing_file_is_named(folder, file):
    (folder / file).unlink()
    with pytest.raises(ModelError, match=f"Cannot read .*{file}"):
        Model(folder)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("model.onnx", "does not have the checksum"),
        ("calibration.npz", "does not have the checksum"),
        ("manifest.json", "is not a manifest"),
    ],
)
def test_a_truncated_file_is_named(folder, file, message):
    (folder / file).write_bytes((folder / file).read_bytes()[:100])
    with pytest.raises(ModelError, match=f"{file} {message}"):
        Model(folder)


def test_a_sealed_file_that_is_not_onnx(folder):
    (folder / "model.onnx").write_text("version https://git-lfs.github.com/spec/v1")
    edit_manifest(folder, checksums={"model.onnx": checksum(folder / "model.onnx")})
    with pytest.raises(ModelError, match=r"cannot open .*model\.onnx"):
        Model(folder)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "not a manifest of format 1: format_version"),
        ({"name": "shape"}, "holds the model 'shape', not 'forest'"),
        ({"inputs": {"scagnostics": [None, 8]}}, "but the manifest says"),
        ({"checksums": {}}, r"model\.onnx does not have the checksum"),
    ],
)
def test_a_mismatched_manifest(folder, changes, message):
    edit_manifest(folder, **changes)
    with pytest.raises(ModelError, match=message):
        Model(folder)
