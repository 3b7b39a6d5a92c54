"""The training code runs, and can go on from the bundled weights."""

import numpy as np
import pytest

from plotsignal.networks.store import Model, open_session
from plotsignal.settings import BUNDLED

pytest.importorskip("torch")
pytest.importorskip("skia")


@pytest.mark.parametrize("name", ["detector", "panels", "layout"])
def test_a_step_that_changes_nothing_gives_the_bundled_network_again(tmp_path, name):
    from training.images.export import export
    from training.images.train import train

    export(train(name, tmp_path, steps=1, rate=0, start=BUNDLED), tmp_path / name, samples=1)
    assert Model(tmp_path / name).manifest.outputs == Model(BUNDLED / name).manifest.outputs
    with np.load(tmp_path / name / "recorded.npz") as recorded:
        outputs = open_session(BUNDLED / name / "model.onnx", 1, "cpu").run(None, {"ink": recorded["ink"]})
        for tensor, output in zip(Model(BUNDLED / name).manifest.outputs, outputs, strict=True):
            np.testing.assert_allclose(output, recorded[tensor], atol=5e-3)
