"""The Open Inference Protocol over REST, as KServe, Seldon and Triton clients speak it."""

import re
from typing import Any, get_args

from flask import Response, request
from pydantic import BaseModel

from plotsignal.errors import InputError
from plotsignal.options import Extra, Options
from plotsignal.web.bodies import read_body, read_options, read_query
from plotsignal.web.metrics import note_answers
from plotsignal.web.openapi import INFO
from plotsignal.web.outputs import MODEL_NAME, OUTPUTS, InferenceResponse, check_outputs, respond
from plotsignal.web.plot_bodies import FILE
from plotsignal.web.routing import Routes, context
from plotsignal.web.tensors import HEADER_LENGTH, Datatype, InferenceRequest, read_tensors
from plotsignal.wording import quoted

routes = Routes("protocol")

MODEL = "/v2/models/<name>"
VERSION = f"{MODEL}/versions/<version>"
#: What clients put among the parameters for their own servers. Any other name must be an option.
RESERVED = re.compile(r"binary_data_output|content_type|headers|priority|timeout|sequence_(id|start|end)|triton_.*")
BINARY = FILE | {"description": f"The JSON, then the binary tensors. `{HEADER_LENGTH}` gives the JSON's length."}
INFERENCE: dict[str, Any] = {
    "answer": {"application/json": InferenceResponse, "application/octet-stream": BINARY},
    "body": {"application/json": InferenceRequest, "application/octet-stream": BINARY},
}


class UnknownModel(InputError):
    status = 404


class ServerMetadata(BaseModel):
    name: str
    version: str
    extensions: list[str]


class TensorMetadata(BaseModel):
    name: str
    datatype: Datatype
    shape: list[int]


class ModelMetadata(BaseModel):
    name: str
    versions: list[str]
    platform: str
    inputs: list[TensorMetadata]
    outputs: list[TensorMetadata]


class Live(BaseModel):
    live: bool = True


class Ready(BaseModel):
    ready: bool = True


class ModelReady(Ready):
    name: str


@routes.route("GET", "/v2", ServerMetadata)
def server_metadata() -> ServerMetadata:
    """Name the server and the extensions that it speaks."""
    return ServerMetadata(name=MODEL_NAME, version=str(INFO["version"]), extensions=["binary_tensor_data"])


@routes.route("GET", "/v2/health/live", Live)
def server_live() -> Live:
    """Say that a worker answers."""
    return Live()


@routes.route("GET", "/v2/health/ready", Ready)
def server_ready() -> Ready:
    """Say that the service can classify."""
    return Ready()


@routes.route("GET", MODEL, ModelMetadata)
@routes.route("GET", VERSION, ModelMetadata, name="version_metadata")
def model_metadata(name: str, version: str | None = None) -> ModelMetadata:
    """List the model's tensors.

    The inputs are the least that make a plot. Any other columns, or an image, may take their place.
    """
    return ModelMetadata(
        name=name,
        versions=[check_model(name, version)],
        platform="onnx_onnxv1",
        inputs=[TensorMetadata(name=axis, datatype="FP64", shape=[-1]) for axis in "xy"],
        outputs=[TensorMetadata(name=key, datatype=out.datatype, shape=out.shape) for key, out in OUTPUTS.items()],
    )


@routes.route("GET", f"{MODEL}/ready", ModelReady)
@routes.route("GET", f"{VERSION}/ready", ModelReady, name="version_ready")
def model_ready(name: str, version: str | None = None) -> ModelReady:
    """Say that the model is ready."""
    check_model(name, version)
    return ModelReady(name=name)


@routes.route("POST", f"{MODEL}/infer", **INFERENCE)
@routes.route("POST", f"{VERSION}/infer", **INFERENCE, name="version_infer")
def infer(name: str, version: str | None = None) -> Response:
    """Say whether a plot shows structure, from tensors and as tensors."""
    settings = context().settings
    check_model(name, version)
    query = read_query()
    inference, document = read_tensors(read_body(settings), request.headers.get(HEADER_LENGTH), settings)
    parameters = {key: value for key, value in (inference.parameters or {}).items() if not RESERVED.fullmatch(key)}
    options = read_options(Options, query, parameters)
    # Asking for the output `shape` is asking for `include=shape`.
    if extras := sorted({output.partition(".")[0] for output in check_outputs(inference)} & set(get_args(Extra))):
        options = options.model_copy(update={"include": (*options.include, *extras)})
    answer = context().classify(document, options)
    note_answers([answer])
    return respond(inference, answer)


def check_model(name: str, version: str | None) -> str:
    """The version served. Triton's callers number their versions, so `1` is that one too."""
    served = context().models["verdict"].manifest.version
    if name != MODEL_NAME:
        raise UnknownModel("unknown_model", f"There is no model {quoted(name)}. The model is '{MODEL_NAME}'.")
    if version not in (None, "1", served):
        raise UnknownModel("unknown_model", f"There is no version {quoted(version)}. The version is '{served}'.")
    return served
