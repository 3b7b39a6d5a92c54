"""The tensors of the Open Inference Protocol, in JSON or in its binary extension, as a document."""

import struct
from math import prod
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, SkipValidation, StrictInt, ValidationError

from plotsignal.errors import TooLarge, Unreadable, Unusable
from plotsignal.readers.documents import Document, decode_base64, to_utf8
from plotsignal.readers.tables.json_table import Values
from plotsignal.readers.tables.json_text import parse_json
from plotsignal.readers.tables.table import check_width
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

HEADER_LENGTH = "Inference-Header-Content-Length"
DTYPES = {
    "BOOL": "?",
    **{f"UINT{8 * size}": f"<u{size}" for size in (1, 2, 4, 8)},
    **{f"INT{8 * size}": f"<i{size}" for size in (1, 2, 4, 8)},
    **{f"FP{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}
#: Inputs called `reference.NAME` are the columns of the reference.
REFERENCE = "reference."
LENGTH_PREFIX = struct.Struct("<I")

Datatype = Literal[
    "BOOL", "UINT8", "UINT16", "UINT32", "UINT64", "INT8", "INT16", "INT32", "INT64", "FP16", "FP32", "FP64", "BYTES"
]
Size = Annotated[StrictInt, Field(ge=0)]
Parameters = dict[str, Any]


class InputTensor(BaseModel):
    name: str = Field(description="A column's name, `reference.` and a column's name, `points`, or `image`.")
    shape: list[Size] = Field(max_length=8)
    datatype: Datatype
    parameters: Parameters | None = None
    data: SkipValidation[list[Any] | None] = Field(default=None, description="Left out of a binary tensor.")


class RequestedOutput(BaseModel):
    name: str
    parameters: Parameters | None = None


class InferenceRequest(BaseModel):
    id: str | None = None
    parameters: Parameters | None = Field(default=None, description="The options of `/v1/classify`.")
    inputs: list[InputTensor] = Field(min_length=1, fail_fast=True)
    outputs: list[RequestedOutput] | None = Field(default=None, max_length=100)

    model_config = {
        "json_schema_extra": {
            "examples": [
                {
                    "inputs": [
                        {"name": "x", "shape": [12], "datatype": "FP64", "data": list(range(12))},
                        {"name": "y", "shape": [12], "datatype": "FP64", "data": [x * x for x in range(12)]},
                    ]
                }
            ]
        }
    }


def read_tensors(body: bytes, header_length: str | None, limits: Limits) -> tuple[InferenceRequest, Document]:
    """`header_length` is the HTTP header that says where the JSON ends and the binary tensors begin."""
    header_length = header_length or str(len(body))
    if not header_length.isdecimal() or len(header_length) > 18 or (end := int(header_length)) > len(body):
        raise invalid(f"{HEADER_LENGTH} is {quoted(header_length)}, but the body has {len(body):,} bytes")
    request = parse_request(body[:end], limits)
    if (count := sum(prod(tensor.shape) for tensor in request.inputs)) > limits.max_json_values:
        raise TooLarge(
            "too_many_values",
            f"The tensors' shapes hold {quoted(count)} values, and the limit is {limits.max_json_values:,}. "
            "Send only the columns to plot, or raise PLOTSIGNAL_MAX_JSON_VALUES.",
        )
    name_lone_input(request.inputs)
    rest, values = memoryview(body)[end:], {}
    for tensor in request.inputs:
        if tensor.name in values:
            raise invalid(f"two inputs are called {quoted(tensor.name)}")
        size = (tensor.parameters or {}).get("binary_data_size")
        if size is None:
            values[tensor.name] = json_values(tensor)
        elif type(size) is int and 0 <= size <= len(rest):
            values[tensor.name], rest = binary_values(tensor, rest[:size]), rest[size:]
        else:
            raise invalid(f"{quoted(tensor.name)} has binary_data_size {quoted(size)}, with {len(rest):,} bytes left")
        if len(values[tensor.name]) != prod(tensor.shape):
            raise invalid(f"{quoted(tensor.name)} has {len(values[tensor.name]):,} values and the shape {tensor.shape}")
    if len(rest):
        raise invalid(f"{len(rest):,} bytes follow the last tensor")
    return request, to_document(request.inputs, values)


def name_lone_input(tensors: list[InputTensor]) -> None:
    """Clients call a bare array `input-1` or the like. Alone, two columns are the points and one string is an image."""
    own = [tensor for tensor in tensors if not tensor.name.startswith(REFERENCE)]
    if len(own) == 1:
        sizes = [size for size in own[0].shape if size != 1]
        if len(sizes) == 2 and sizes[1] == 2:
            own[0].name = "points"
        elif not sizes and own[0].datatype == "BYTES":
            own[0].name = "image"


def parse_request(text: bytes, limits: Limits) -> InferenceRequest:
    value = parse_json(to_utf8(text, limits), limits)
    if isinstance(value, dict) and isinstance(value.get("inputs"), list):
        check_width(len(value["inputs"]), limits)
    try:
        return InferenceRequest.model_validate(value)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
        raise invalid(f"{quoted('.'.join(map(str, fault['loc'])) or 'body')}: {fault['msg']}") from error


def json_values(tensor: InputTensor) -> Values:
    """The protocol allows both flat and nested data."""
    data = tensor.data
    if not isinstance(data, list | np.ndarray):
        raise invalid(f"{quoted(tensor.name)} needs an array as its data, or a binary_data_size")
    for _ in tensor.shape[1:]:
        if len(data) and all(isinstance(row, list) and len(row) == len(data[0]) for row in data):
            data = [value for row in data for value in row]
    return data


def binary_values(tensor: InputTensor, data: memoryview) -> Values:
    if tensor.datatype == "BYTES":
        strings = split_strings(tensor, data)
        return strings if tensor.name == "image" else [text.decode(errors="backslashreplace") for text in strings]
    dtype = np.dtype(DTYPES[tensor.datatype])
    if len(data) != prod(tensor.shape) * dtype.itemsize:
        raise invalid(f"{quoted(tensor.name)} has {len(data):,} bytes, which is not {tensor.shape} {tensor.datatype}")
    array = np.frombuffer(data, dtype)
    with np.errstate(invalid="ignore"):
        floats = array.astype(np.float64)
    # Booleans are labels rather than numbers, and floats would merge long identifiers.
    return array.tolist() if dtype.kind == "b" or (dtype.kind != "f" and (np.abs(floats) >= 2**53).any()) else floats


def split_strings(tensor: InputTensor, data: memoryview) -> list[bytes]:
    strings, start = [], 0
    for _ in range(prod(tensor.shape)):
        if start + LENGTH_PREFIX.size > len(data):
            break
        (length,) = LENGTH_PREFIX.unpack_from(data, start)
        start += LENGTH_PREFIX.size + length
        strings.append(bytes(data[start - length : start]))
    if start != len(data):
        raise invalid(f"the bytes of {quoted(tensor.name)} are not strings of its shape, each after its length")
    return strings


def to_document(tensors: list[InputTensor], values: dict[str, Values]) -> Document:
    if "image" in values:
        if len(values) > 1 or len(values["image"]) != 1 or not isinstance(image := values["image"][0], str | bytes):
            raise Unusable("invalid_tensor", "Send 'image' as the only input: BYTES, of shape [1], holding the file.")
        return Document("image", decode_base64(image) if isinstance(image, str) else image)
    columns: dict[str, Values] = {}
    reference: dict[str, Values] = {}
    for tensor in tensors:
        table = reference if tensor.name.startswith(REFERENCE) else columns
        new = to_columns(tensor.name.removeprefix(REFERENCE), tensor.shape, values[tensor.name])
        if twice := sorted(new.keys() & table.keys()):
            raise invalid(f"{listed(twice)} came both in 'points' and as an input")
        table.update(new)
    if not columns:
        raise Unusable("no_data", "Every input belongs to the reference. Send the columns to judge as well.")
    return Document("json", columns, reference=Document("json", reference) if reference else None)


def to_columns(name: str, shape: list[int], values: Values) -> dict[str, Values]:
    """Sizes of 1 are ignored, since batching clients wrap a column as [1, n] or [n, 1]."""
    sizes = [size for size in shape if size != 1]
    if name == "points" and len(sizes) == 2 and sizes[1] == 2:
        return {"x": values[0::2].copy(), "y": values[1::2].copy()}
    if len(sizes) > 1:
        raise Unusable(
            "invalid_tensor",
            f"{quoted(name)} has the shape {shape}. Send each column as an input of shape [n], or 'points' as [n, 2].",
        )
    return {name: values}


def invalid(reason: str) -> Unreadable:
    return Unreadable("invalid_tensor", f"The inference request cannot be read: {reason}.")
