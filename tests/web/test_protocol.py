"""The Open Inference Protocol, with NVIDIA's client at its default settings."""

import base64
import json
import zlib
from contextlib import closing

import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from benchmarks.bodies import as_png
from plotsignal.answers import Answer
from plotsignal.startup import curve, picture

INFER = "/v2/models/plotsignal/infer"
PLOT = curve(200)


@pytest.fixture
def caller(server):
    with closing(triton.InferenceServerClient(f"127.0.0.1:{server.port}")) as client:
        yield client


def inputs(columns, **how):
    tensors = [triton.InferInput(name, list(a.shape), np_to_triton_dtype(a.dtype)) for name, a in columns.items()]
    return [tensor.set_data_from_numpy(array, **how) for tensor, array in zip(tensors, columns.values(), strict=True)]


def rest_answer(client, columns, **options):
    return client.post("/v1/classify", json={name: a.tolist() for name, a in columns.items()} | options).json


def test_health_and_metadata(caller):
    assert caller.is_server_live() and caller.is_server_ready() and caller.is_model_ready("plotsignal")
    assert not caller.is_model_ready("other")
    assert "binary_tensor_data" in caller.get_server_metadata()["extensions"]
    (version,) = caller.get_model_metadata("plotsignal")["versions"]
    assert caller.is_model_ready("plotsignal", version)
    assert not caller.is_model_ready("plotsignal", "7")


@pytest.mark.parametrize("how", [{}, {"binary_data": False}])
def test_the_outputs_are_the_fields_of_the_rest_answer(caller, client, how):
    columns = {"x": PLOT.x, "y": PLOT.y}
    result, answer = caller.infer("plotsignal", inputs(columns, **how), request_id="r1"), rest_answer(client, columns)
    assert result.get_response()["id"] == "r1"
    assert [output["name"] for output in result.get_response()["outputs"]] == list(answer)
    assert result.as_numpy("verdict").tolist() == [b"signal"]
    for name in ("signal", "p_value", "effect_size"):
        assert result.as_numpy(name).tolist() == [answer[name]]
    for name in ("probabilities", "features"):
        assert result.as_numpy(name).tolist() == list(answer[name].values())
    assert json.loads(result.as_numpy("input")[0]) == answer["input"]
    assert result.as_numpy("warnings").shape == (0,)


@pytest.mark.parametrize(
    "columns",
    [
        {"points": np.column_stack([PLOT.x, PLOT.y])},
        {"input-1": np.column_stack([PLOT.x, PLOT.y])},
        {"x": PLOT.x[None], "y": PLOT.y[:, None]},
        {"x": PLOT.x.astype(np.float16), "y": (PLOT.y * 50).astype(np.int8)},
        {"x": np.where(abs(PLOT.x) < 0.5, "inner", "außen").astype(object), "y": PLOT.y},
        {"y_true": PLOT.x > 0, "y_pred": np.linspace(0.01, 0.1, 200, dtype=np.float32)},
    ],
)
def test_shapes_and_types(caller, columns):
    for how in ({}, {"binary_data": False}):
        result = caller.infer("plotsignal", inputs(columns, **how))
        assert result.as_numpy("signal")[0]
        assert json.loads(result.as_numpy("input")[0])["n"] == 200


def test_options_a_reference_and_chosen_outputs(caller):
    old = curve(2000)
    columns = {"fitted": PLOT.x, "residuals": PLOT.y, "reference.fitted": old.x, "reference.residuals": old.y}
    outputs = [triton.InferRequestedOutput("points"), triton.InferRequestedOutput("verdict", binary_data=False)]
    result = caller.infer("plotsignal", inputs(columns), outputs=outputs, parameters={"alpha": 1e-4}, priority=1)
    assert result.as_numpy("verdict").tolist() == ["null"]
    assert result.as_numpy("p_value") is None
    np.testing.assert_array_equal(result.as_numpy("points"), np.column_stack([PLOT.x, PLOT.y]))


def test_the_metadata_describe_a_request_that_works_and_every_field_of_its_answer(caller, client):
    metadata = caller.get_model_metadata("plotsignal")
    assert {output["name"] for output in metadata["outputs"]} >= set(Answer.model_fields)
    required = dict(zip([tensor["name"] for tensor in metadata["inputs"]], (PLOT.x, PLOT.y), strict=True))
    wanted = [triton.InferRequestedOutput(output["name"]) for output in metadata["outputs"]]
    # Constant predictions have no features.
    for columns in (required, {"fitted": np.ones(200), "residuals": PLOT.y}):
        found = caller.infer("plotsignal", inputs(columns), outputs=wanted).get_response()["outputs"]
        for declared, output in zip(metadata["outputs"], found, strict=True):
            assert output["datatype"] == declared["datatype"]
            assert all(size in (-1, real) for size, real in zip(declared["shape"], output["shape"], strict=True))


@pytest.mark.parametrize("algorithm", ["gzip", "deflate"])
def test_compressed_requests(caller, algorithm):
    tensors = inputs({"x": PLOT.x, "y": PLOT.y})
    assert caller.infer("plotsignal", tensors, request_compression_algorithm=algorithm).as_numpy("signal")[0]


def test_deflate_is_whole_and_within_the_limit(make_client, bodies):
    client, sound = make_client(max_body_bytes=10_000), zlib.compress(bodies["null"])
    for body, status in {sound: 200, sound[:-5]: 400, sound * 2: 400, zlib.compress(bytes(10**6)): 413}.items():
        assert client.post("/v1/classify", data=body, headers={"Content-Encoding": "deflate"}).status_code == status


def test_tritons_own_parameters_are_no_options(client):
    tensors = [{"name": name, "shape": [200], "datatype": "FP64", "data": PLOT.x.tolist()} for name in "xy"]
    body = {"inputs": tensors, "parameters": {"triton_enable_empty_final_response": True}}
    assert client.post(INFER, json=body).status_code == 200


@pytest.mark.parametrize("name", ["image", "input-0"])
def test_an_image(caller, client, name):
    image = picture(PLOT)
    result = caller.infer("plotsignal", inputs({name: np.array([image], dtype=object)}))
    assert result.as_numpy("p_value")[0] == client.post("/v1/classify", data=image).json["p_value"]


def test_an_images_points_in_the_units_of_its_axes(client):
    image = base64.b64encode(as_png(np.array([PLOT.x, PLOT.y]))).decode()
    tensor = {"name": "image", "shape": [1], "datatype": "BYTES", "data": [image]}
    (output,) = client.post(INFER, json={"inputs": [tensor], "outputs": [{"name": "points.data_x"}]}).json["outputs"]
    assert (min(output["data"]), max(output["data"])) == pytest.approx((PLOT.x.min(), PLOT.x.max()), abs=0.05)


def test_errors_reach_the_client(caller):
    with pytest.raises(InferenceServerException, match=r"\[422\] too_few_points: The plot has 3"):
        caller.infer("plotsignal", inputs({"x": PLOT.x[:3], "y": PLOT.y[:3]}))
    with pytest.raises(InferenceServerException, match=r"\[404\] unknown_model"):
        caller.infer("other", inputs({"x": PLOT.x}))
    with pytest.raises(InferenceServerException, match="unknown_option: 'alfa'"):
        caller.infer("plotsignal", inputs({"x": PLOT.x, "y": PLOT.y}), parameters={"alfa": 0.1})


@pytest.mark.parametrize(
    ("tensor", "tail", "status", "words"),
    [
        ({"data": [1, 2]}, b"", 400, "has 2 values and the shape [3]"),
        ({"data": [[1, 2], [3]], "shape": [3, 1]}, b"", 400, "has 2 values"),
        ({"data": [1] * 9, "shape": [3, 3]}, b"", 422, "Send each column"),
        ({"data": [1, 2, 3], "datatype": "FP128"}, b"", 400, "inputs.0.datatype"),
        ({}, b"", 400, "needs an array"),
        ({"data": [1, 2, 3]}, b"\0", 400, "1 bytes follow"),
        ({"parameters": {"binary_data_size": 24}}, bytes(16), 400, "with 16 bytes left"),
        ({"parameters": {"binary_data_size": 80}}, bytes(80), 400, "80 bytes"),
        ({"parameters": {"binary_data_size": 5}, "datatype": "BYTES"}, b"\xff" * 5, 400, "not strings"),
        ({"data": [], "shape": [10**12]}, b"", 413, "too_many_values"),
    ],
)
def test_a_broken_tensor_is_named(client, tensor, tail, status, words):
    head = json.dumps({"inputs": [{"name": "x", "shape": [3], "datatype": "FP64", **tensor}]}).encode()
    response = client.post(INFER, data=head + tail, headers={"Inference-Header-Content-Length": len(head)})
    assert (response.status_code, list(response.json)) == (status, ["error"])
    assert words in response.json["error"]
