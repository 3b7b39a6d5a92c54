"""The choice of device. Only the parity test needs a GPU."""

import numpy as np
import onnx
import pytest

from benchmarks.serving import serve
from plotsignal.networks.store import CPU_ONLY, ModelError, ModelStore
from plotsignal.options import Options
from plotsignal.settings import BUNDLED, Limits, Settings
from plotsignal.startup import choose_device, curve, open_models
from plotsignal.verdict import classify

#: Operators for which onnxruntime's CUDA provider has a float kernel at opset 17. Check a new one against its
#: docs/OperatorKernels.md before adding it. Constants become initialisers, and need no kernel.
CUDA_OPERATORS = {
    *("Abs", "Add", "Cast", "Clip", "Concat", "Constant", "Conv", "Cos", "DepthToSpace", "Div", "Exp", "Expand"),
    *("Flatten", "Gather", "Gemm", "Greater", "Less", "Log", "MatMul", "Max", "MaxPool", "Min", "Mul", "Neg", "Pad"),
    *("Pow", "ReduceLogSumExp", "ReduceMax", "ReduceMean", "ReduceSum", "Relu", "Reshape", "Resize", "Shape"),
    *("Sigmoid", "Slice", "Softmax", "Sqrt", "Squeeze", "Sub", "Tanh", "Transpose", "Unsqueeze", "Where"),
    *("GlobalAveragePool", "Split"),
}
NETWORKS = sorted(path.parent.name for path in BUNDLED.glob("*/model.onnx") if path.parent.name not in CPU_ONLY)


@pytest.fixture(scope="module")
def device():
    return open_models(Settings(), threads=1).device


@pytest.mark.parametrize("name", NETWORKS)
def test_the_networks_use_only_operators_that_cuda_has(name):
    network = onnx.load(BUNDLED / name / "model.onnx")
    assert [(opset.domain, opset.version) for opset in network.opset_import] == [("", 17)]
    assert {node.op_type for node in network.graph.node} <= CUDA_OPERATORS


def test_cuda_without_a_gpu_stops_the_start_with_the_reason(device):
    if device == "cuda":
        pytest.skip("this machine has a GPU")
    with pytest.raises(RuntimeError, match=r"no working GPU\. .*onnxruntime") as caught, serve(device="cuda"):
        pass
    assert "Traceback" not in str(caught.value)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_session_that_quietly_lands_on_the_cpu_is_noticed(device, monkeypatch):
    """The GPU build offers CUDA on any machine, and then gives a CPU session without an error."""
    if device == "cuda":
        pytest.skip("this machine has a GPU")
    monkeypatch.setattr("plotsignal.networks.store.load_cuda", lambda: None)
    monkeypatch.setattr("plotsignal.startup.has_cuda_build", lambda: True)
    with pytest.raises(ModelError):
        ModelStore(device="cuda")["verdict"]
    assert open_models(Settings(device="auto"), threads=1).device == "cpu"
    assert choose_device(Settings(device="cpu")) == ("cpu", "")


def test_the_gpu_gives_the_answers_of_the_cpu(device, models):
    if device != "cuda":
        pytest.skip("CUDA is not present")
    gpu = ModelStore(device="cuda")
    for name in NETWORKS:
        with np.load(BUNDLED / name / "recorded.npz") as recorded:
            inputs = {tensor: recorded[tensor] for tensor in gpu[name].manifest.inputs}
        for found, expected in zip(gpu[name].run(**inputs), models[name].run(**inputs), strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-3, atol=1e-3)
    for n in (10, 30, 300, 10_000):
        found, expected = (classify(curve(n), Options(), Limits(), store) for store in (gpu, models))
        assert (found.model.device, found.verdict) == ("cuda", expected.verdict)
        assert found.p_value == pytest.approx(expected.p_value, rel=0.01)
