import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from plotsignal.networks.store import Model, ModelError, ModelStore, checksum, open_session
from plotsignal.settings import BUNDLED, Settings
from plotsignal.web.app import create_app

NAMES = sorted(path.parent.name for path in BUNDLED.glob("*/manifest.json"))


@pytest.mark.parametrize("name", NAMES)
def test_onnx_gives_the_outputs_recorded_at_training(models, name):
    model = models[name]
    with np.load(model.folder / "recorded.npz") as recorded:
        inputs = {tensor: recorded[tensor] for tensor in model.manifest.inputs}
        outputs = open_session(model.folder / "model.onnx", 1, "cpu").run(None, inputs)
        for tensor, output in zip(model.manifest.outputs, outputs, strict=True):
            np.testing.assert_allclose(output, recorded[tensor], rtol=1e-4, atol=1e-4)
        # The CPU runs the network in 8 bits, where there is one.
        for exact, output in zip(outputs, model.run(**inputs), strict=True):
            assert np.abs(output - exact).mean() <= 0.1 * exact.std() + 0.05


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "forest", tmp_path / "forest")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_folder_of_format_1_replaces_only_the_models_that_it_holds(folder, make_client, bodies):
    edit_manifest(folder, format_version=1, version="ours")
    store = ModelStore(folder.parent)
    assert {model.manifest.name: model.folder for model in store} == {
        name: folder if name == "forest" else BUNDLED / name for name in NAMES
    }
    client = create_app(Settings(model_dir=folder.parent)).test_client()
    assert client.get("/v1/model").json["models"][NAMES.index("forest")]["version"] == "ours"
    answers = [app.post("/v1/classify?include=forest", data=bodies["signal"]).json for app in (client, make_client())]
    assert answers[0] == answers[1]


def test_a_folder_without_models_is_refused(tmp_path):
    with pytest.raises(ModelError, match="holds no model"):
        ModelStore(tmp_path / "misspelt")


def test_a_model_is_opened_on_first_use_but_the_server_opens_all(folder):
    (folder.parent / "shape").mkdir()
    store = ModelStore(folder.parent)
    assert store["forest"] is store["forest"]
    for use in (lambda: store["shape"], lambda: create_app(Settings(model_dir=folder.parent))):
        with pytest.raises(ModelError, match=r"Cannot read .*shape/manifest\.json"):
            use()


def test_telemetry_is_off_while_onnxruntime_is_imported_and_the_environment_is_left_alone():
    program = """
import os, sys
seen = []
def audit(event, arguments):
    if event == "import" and arguments[0].endswith("onnxruntime_pybind11_state"):
        seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
        if seen[-1] != "1":
            os._exit(3)
sys.addaudithook(audit)
before = dict(os.environ)
import plotsignal.networks.store
assert seen and dict(os.environ) == before
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)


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
