"""Tells what a body is from its bytes, and parts its data from the options that came with them."""

import base64
import codecs
import gzip
import io
import json
import pkgutil
import re
import zlib
from dataclasses import dataclass, field, replace
from typing import Any

from plotsignal import cost
from plotsignal.errors import TooLarge, Unreadable, Unsupported, Unusable
from plotsignal.options import Options
from plotsignal.readers.images import looks_like_image
from plotsignal.readers.roles import known_names
from plotsignal.readers.tables.formats import FORMATS
from plotsignal.readers.tables.frame_table import is_frame
from plotsignal.readers.tables.json_table import is_nested, split_object
from plotsignal.readers.tables.json_text import looks_like_json, parse_json
from plotsignal.readers.tables.table import Hints, Table
from plotsignal.readers.tables.values import is_array, is_container
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

#: What people send by mistake, and what to send instead.
REFUSED = {
    (b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "compressed with bzip2, xz or zstd. Use gzip, or no compression",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html"): "XML or HTML. Export the plot as an image, or send the points",
}
CHUNK_BYTES = 2**20
#: `surrogateescape` decodes a byte that is not UTF-8 to U+DC00 plus its value.
UNDECODED = re.compile("[\udc80-\udcff]")
WINDOWS_1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}


@dataclass(frozen=True)
class Document:
    """A body whose format is known. Its table is opened once the options are."""

    #: `image`, `plots`, or one of the `FORMATS` of tables.
    format: str
    #: The bytes, the frame, or the JSON value of the table or plots. None where a JSON object holds nothing but fields.
    content: Any
    #: What stood beside the data in a JSON object.
    fields: dict[str, Any] = field(default_factory=dict)
    reference: "Document | None" = None

    def with_reference(self, reference: "Document") -> "Document":
        if self.reference:
            raise Unusable("conflicting_options", "There are two references. Keep one.")
        return replace(self, reference=reference)


def read_document(data: bytes, limits: Limits) -> Document:
    check_size(len(data), limits)
    if data.startswith(b"\x1f\x8b"):
        data = inflate(data, limits)
    for name, table_format in FORMATS.items():
        if data.startswith(table_format.signatures):
            return Document(name, data)
    if looks_like_image(data):
        return Document("image", data)
    for signatures, advice in REFUSED.items():
        if data.startswith(signatures):
            raise Unsupported("unsupported_format", f"The body is {advice}.")
    text = to_utf8(data, limits)
    if not text or text.isspace():
        raise Unreadable(
            "empty_body", "The body is empty. Send a table or a plot image: `--data-binary @file` in curl."
        )
    return json_document(parse_json(text, limits), limits) if looks_like_json(text) else Document("csv", text)


def frame_document(data: Any, limits: Limits) -> Document:
    """The document of a Python object: a data frame, an array, or what a JSON body may hold, with arrays for lists."""
    if is_frame(data):
        return Document("frame", data)
    if fields := getattr(getattr(data, "dtype", None), "names", None):
        return Document("json", {name: data[name] for name in fields})
    return json_document(data, limits)


def json_document(value: Any, limits: Limits) -> Document:
    """The document in a parsed JSON value, such as a body or one plot of a batch."""
    if isinstance(value, list) or is_array(value):
        return Document("json", value)
    if not isinstance(value, dict):
        raise Unusable("invalid_table", f"A table must be a JSON object or array, but {quoted(value)} arrived.")
    body = dict(value)
    reference = None
    if "reference" in body and is_reference(body["reference"]):
        given = body.pop("reference")
        reference = None if given is None else frame_document(given, limits)
    held: dict[str, Any] = {}
    if isinstance(body.get("image"), str):
        held["image"] = decode_base64(body.pop("image"))
    if isinstance(plots := body.get("plots"), list) and (not plots or {dict, list} & set(map(type, plots))):
        held["plots"] = body.pop("plots")
    table, fields = split_object(body)
    if table is not None or not held:
        held["json"] = table
    if len(held) > 1:
        found = " and ".join("a table" if name == "json" else f"'{name}'" for name in held)
        raise Unusable("conflicting_options", f"The body holds {found}. Keep one.")
    return Document(*held.popitem(), fields, reference)


def is_reference(value: object) -> bool:
    """A plain array under this name is a column."""
    return is_nested(value) or isinstance(value, dict) or not is_container(value)


def open_table(document: Document, options: Options, limits: Limits) -> Table:
    if document.format == "image":
        raise Unusable("table_required", "An image arrived where only a table will do. Send the points themselves.")
    if document.format == "plots":
        raise Unusable("table_required", "A list of plots arrived in place of one. Send it to /v1/classify/batch.")
    if document.content is None:
        raise Unusable(
            "no_data",
            f"The JSON object holds no table; its fields are {listed(list(document.fields))}. "
            'Send columns, as in {"x": [...], "y": [...]}, or rows under "points".',
        )
    reader = pkgutil.resolve_name(f"plotsignal.readers.tables.{FORMATS[document.format].reader}")
    table = reader(document.content, limits, Hints(options.decimal, known_names(options), options.sheet))
    table.name_date_index()
    return table


def check_size(size_bytes: int, limits: Limits, state: str = "") -> None:
    if size_bytes > limits.max_body_bytes:
        raise TooLarge(
            "body_too_large",
            f"The body is over {limits.max_body_bytes:,} bytes{state}. "
            "Send only the columns to plot, or a random sample of the rows, or raise PLOTSIGNAL_MAX_BODY_BYTES.",
        )
    cost.expect(size_bytes=size_bytes)


def inflate(data: bytes, limits: Limits) -> bytes:
    inflated = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                inflated.write(chunk)
                check_size(inflated.tell(), limits, " once inflated")
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(
            "invalid_gzip", f"The body cannot be inflated: {error}. With curl, send it with `--data-binary @file`."
        ) from error
    return inflated.getvalue()


def to_utf8(data: bytes, limits: Limits) -> bytes:
    """Bytes that are not UTF-8 are read as Windows-1252, in which labels of any other code page stay apart too."""
    encoding = json.detect_encoding(data)
    if encoding != "utf-8" or not data.isascii():
        # In chunks, since one emoji makes Python hold a whole string at four bytes a character.
        chunks = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
        text = io.BytesIO()
        for chunk in codecs.iterdecode(chunks, encoding, "surrogateescape" if "8" in encoding else "backslashreplace"):
            text.write((chunk.translate(WINDOWS_1252) if UNDECODED.search(chunk) else chunk).encode())
            check_size(text.tell(), limits, " as UTF-8")
        data = text.getvalue()
    if len(re.findall(rb"[\x00-\x08]", data[:1024])) > 4:
        raise Unsupported(
            "unsupported_format",
            "The body is binary, in no format that is read here. Send JSON, CSV, Excel, Parquet, Arrow or an image.",
        )
    return data


def decode_base64(text: str) -> bytes:
    payload = text.partition(",")[2] if text.startswith("data:") else text
    try:
        return base64.b64decode("".join(payload.split()), validate=True)
    except ValueError as error:
        raise Unreadable(
            "invalid_base64", f"'image' must be the file's bytes in base64, but {quoted(text)} is not: {error}."
        ) from error
