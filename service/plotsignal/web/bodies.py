"""From an HTTP request to a document and its options."""

import io
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from flask import request
from werkzeug.formparser import MultiPartParser

from plotsignal.cost import LIGHT_BYTES
from plotsignal.errors import InputError, Unreadable, Unsupported, Unusable
from plotsignal.options import Schema, parse_options
from plotsignal.readers.documents import Document, check_size, inflate, read_document
from plotsignal.settings import Limits
from plotsignal.web import admission
from plotsignal.web.exchange import current
from plotsignal.web.metrics import note_monitor
from plotsignal.wording import listed, quoted

CHUNK_BYTES = 2**20
MAX_PARTS = 100
#: A key of the WSGI environment, set once the body has been read to its end.
BODY_READ = "plotsignal.body_read"
#: The multipart parts that hold data. Any other is an option.
DATA_PARTS = ("file", "reference")


class Stalled(InputError):
    status = 408


def read_request(schema: type[Schema], limits: Limits) -> tuple[Document, Schema]:
    """The body, and the options from the query and the body together."""
    query = read_query()
    data = read_body(limits)
    if not request.environ.get("CONTENT_TYPE", "").lower().startswith("multipart/"):
        document = read_document(data, limits)
        return check_monitor(document), read_options(schema, query, document.fields)
    files, form = read_parts(data)
    del data
    document = read_document(files["file"], limits)
    if "reference" in files:
        document = document.with_reference(read_document(files["reference"], limits))
    return check_monitor(document), read_options(schema, query, form, document.fields)


def read_query() -> dict[str, str]:
    if not request.query_string:
        return {}
    query = single_values(request.args.items(multi=True))
    note_monitor(query)
    return query


def read_options(schema: type[Schema], *sources: Mapping[str, Any]) -> Schema:
    for source in sources:
        note_monitor(source)
    return parse_options(schema, *sources)


def check_monitor(document: Document) -> Document:
    """Refuse a monitor label that no metric would show."""
    listed_plots = document.content if document.format == "plots" else ()
    if any(isinstance(plot, dict) and isinstance(plot.get("monitor"), str) for plot in listed_plots):
        raise Unusable("invalid_option", "A batch is one check, with one monitor. Give it in the query, not in a plot.")
    return document


def single_values(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in pairs:
        if name == "include" and name in values:
            values[name] += f",{value}"
        elif values.setdefault(name, value) != value:
            raise Unusable("conflicting_options", f"The option {quoted(name)} is given twice. Keep one.")
    if "reference" in values:
        raise Unusable(
            "invalid_option",
            "The reference is a table. Send it as a field of the JSON body, or with `-F file=@new -F reference=@old`.",
        )
    return values


def read_body(limits: Limits) -> bytes:
    """The whole body, whatever its stated type: curl calls everything a form. Returns when it is the request's turn.

    Werkzeug's own limit is not used, since it cuts a chunked body short without a word.
    """
    environ = request.environ
    declared = request.content_length
    check_size(declared or 0, limits)
    # The server ends a chunked stream itself, and says so.
    remaining = declared if declared is not None else limits.max_body_bytes + 1
    if declared is None and not environ.get("wsgi.input_terminated"):
        remaining = 0
    body = io.BytesIO()
    admission.hold(0, declared or 0)
    try:
        while remaining and (chunk := environ["wsgi.input"].read(min(remaining, CHUNK_BYTES))):
            remaining -= body.write(chunk)
            admission.hold(body.tell(), declared or 0)
    except TimeoutError as error:
        raise Stalled("stalled_upload", "The body stopped arriving, or came too slowly. Send it again.") from error
    except Exception as error:  # WSGI leaves it to each server what a broken stream raises.
        raise Unreadable(
            "incomplete_body", f"The upload broke off after {body.tell():,} bytes. Send it again."
        ) from error
    check_size(body.tell(), limits)
    if declared and remaining:
        raise Unreadable("incomplete_body", f"Only {body.tell():,} of {declared:,} bytes arrived. Send it again.")
    environ[BODY_READ] = True
    current.get().body_bytes = body.tell()
    data = body.getvalue()
    admission.take_turn(heavy=len(data) > LIGHT_BYTES)

    encoding = environ.get("HTTP_CONTENT_ENCODING", "identity").lower()
    if encoding in ("gzip", "x-gzip"):
        data = inflate(data, limits)
    elif encoding == "deflate":
        data = inflate_zlib(data, limits)
    elif encoding != "identity":
        raise Unsupported(
            "unsupported_encoding", f"The Content-Encoding is {quoted(encoding)}. Use gzip, deflate or none."
        )
    return data


def inflate_zlib(data: bytes, limits: Limits) -> bytes:
    """HTTP's `deflate` is the zlib format (RFC 9110). It is fed in pieces, since each can grow a thousandfold."""
    inflater, inflated = zlib.decompressobj(), io.BytesIO()
    try:
        for start in range(0, len(data), 1024):
            inflated.write(inflater.decompress(data[start : start + 1024]))
            check_size(inflated.tell(), limits, " once inflated")
            if inflater.unused_data:
                raise zlib.error("bytes follow its end")
        if not inflater.eof:
            raise zlib.error("it is cut short")
    except zlib.error as error:
        raise Unreadable("invalid_gzip", f"The body cannot be inflated: {error}. Send it again.") from error
    return inflated.getvalue()


class FormParser(MultiPartParser):
    def get_part_charset(self, headers: object) -> str:
        """Latin-1 keeps every byte of a table or image that came as a text field."""
        return "latin-1"


def read_parts(data: bytes) -> tuple[dict[str, bytes], dict[str, str]]:
    """The data parts and the options of a multipart body. All stays in memory: the file system may be read-only."""
    parser = FormParser(lambda *_, **__: io.BytesIO(), buffer_size=CHUNK_BYTES, max_form_parts=MAX_PARTS)
    try:
        if not (boundary := request.mimetype_params.get("boundary")):
            raise ValueError("its Content-Type names no boundary")
        form, uploads = parser.parse(io.BytesIO(data), boundary.encode(), len(data))
    except ValueError as error:
        raise Unreadable(
            "invalid_multipart", f"The form cannot be read: {error}. Let the client set the Content-Type itself."
        ) from error
    if "file" not in form and len(others := [name for name in uploads if name != "reference"]) == 1:
        uploads.setlist("file", uploads.poplist(others[0]))
    parts = [(name or "", upload.stream.getvalue()) for name, upload in uploads.items(multi=True)]  # type: ignore[attr-defined]
    parts += [(name or "", text.encode("latin-1")) for name, text in form.items(multi=True)]
    names = [name for name, _ in parts]
    if names.count("file") != 1 or names.count("reference") > 1:
        raise Unreadable(
            "invalid_multipart",
            f"The form's parts are {listed(names)}. Send one called 'file', as in `-F file=@data.csv`, "
            "and at most one called 'reference'.",
        )
    options = ((name, content.decode(errors="replace")) for name, content in parts if name not in DATA_PARTS)
    return {name: content for name, content in parts if name in DATA_PARTS}, single_values(options)
