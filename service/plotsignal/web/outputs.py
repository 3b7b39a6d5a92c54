"""An answer as the output tensors of the Open Inference Protocol."""

from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

import numpy as np
from flask import Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from plotsignal.answers import Answer, extra
from plotsignal.errors import Unusable
from plotsignal.web.routing import json_response
from plotsignal.web.tensors import DTYPES, HEADER_LENGTH, LENGTH_PREFIX, Datatype, InferenceRequest, Parameters
from plotsignal.wording import quoted

MODEL_NAME = "plotsignal"


class OutputTensor(BaseModel):
    name: str
    shape: list[int]
    datatype: Datatype
    parameters: Parameters | None = extra("The `binary_data_size` of a binary tensor.")
    data: list[Any] | None = extra("Left out of a binary tensor.")


class InferenceResponse(BaseModel):
    model_name: str = MODEL_NAME
    model_version: str
    id: str | None = extra("The id of the request.")
    outputs: list[OutputTensor] = Field(description="Named like the fields of the answer of `/v1/classify`.")


class Output(NamedTuple):
    datatype: Datatype
    shape: list[int]
    #: From the answer's field to the flat data.
    flatten: Callable[[Any], list[Any]]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else to_json(value).decode()


def numbers(record: BaseModel) -> list[float]:
    return list(vars(record).values())


def output_for(annotation: Any) -> Output:
    """A number or a boolean is a tensor of its type, a word is itself, and a record is JSON."""
    types = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    # A field that can be null is an empty tensor then, so its size varies.
    shape = [-1 if NoneType in types else 1]
    if get_origin(types[0]) is list:
        return Output("BYTES", [-1], lambda values: [*map(as_text, values)])
    if datatype := NUMBER_TYPES.get(types[0]):
        return Output(datatype, shape, lambda value: [value])
    return Output("BYTES", shape, lambda value: [as_text(value)])


NUMBER_TYPES: dict[type, Datatype] = {bool: "BOOL", int: "INT64", float: "FP64"}
#: Every field of the answer. The records that hold only numbers are tensors of numbers.
OUTPUTS = {name: output_for(field.annotation) for name, field in Answer.model_fields.items()} | {
    "probabilities": Output("FP64", [2], numbers),
    "features": Output("FP64", [-1], numbers),
    "forest": Output("FP64", [-1], numbers),
    "points": Output("FP64", [-1, 2], lambda points: np.column_stack([points.x, points.y]).ravel().tolist()),
    "points.data_x": Output("FP64", [-1], list),
    "points.data_y": Output("FP64", [-1], list),
}


def value_of(answer: Answer, name: str) -> Any:
    field, _, inner = name.partition(".")
    value = getattr(answer, field)
    return getattr(value, inner, None) if inner and value else value


def check_outputs(request: InferenceRequest) -> list[str]:
    names = [output.name for output in request.outputs or ()]
    for name in names:
        if name not in OUTPUTS:
            raise Unusable("unknown_output", f"{quoted(name)} is not an output. The outputs are {', '.join(OUTPUTS)}.")
    return names


def respond(request: InferenceRequest, answer: Answer) -> Response:
    """The outputs that were asked for, or else all that the answer has. One that it lacks is empty."""
    by_default = (request.parameters or {}).get("binary_data_output", False)
    binary = {out.name: (out.parameters or {}).get("binary_data", by_default) for out in request.outputs or ()} or {
        name: by_default for name in OUTPUTS if name == "features" or value_of(answer, name) is not None
    }
    tensors, blobs = [], []
    for name, is_binary in binary.items():
        datatype, shape, flatten = OUTPUTS[name]
        data = [] if (value := value_of(answer, name)) is None else flatten(value)
        shape = [len(data) // 2, 2] if len(shape) == 2 else [len(data)]
        if is_binary:
            blobs.append(to_bytes(data, datatype))
            size = {"binary_data_size": len(blobs[-1])}
            tensors.append(OutputTensor(name=name, shape=shape, datatype=datatype, parameters=size))
        else:
            tensors.append(OutputTensor(name=name, shape=shape, datatype=datatype, data=data))
    head = InferenceResponse(model_version=answer.model.version, id=request.id, outputs=tensors)
    if not blobs:
        return json_response(head)
    text = head.model_dump_json().encode()
    headers = {HEADER_LENGTH: str(len(text))}
    return Response(b"".join([text, *blobs]), headers=headers, content_type="application/octet-stream")


def to_bytes(data: list[Any], datatype: Datatype) -> bytes:
    if datatype == "BYTES":
        return b"".join(LENGTH_PREFIX.pack(len(text)) + text for text in map(str.encode, data))
    return np.array(data, DTYPES[datatype]).tobytes()
