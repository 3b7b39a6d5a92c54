"""Tells the requests that may take much memory, before they do."""

import io
import zlib

from PIL import Image

from plotsignal.readers.documents import Document
from plotsignal.readers.images.decode import READABLE
from plotsignal.readers.tables.formats import FORMATS
from plotsignal.web.admission import LIGHT_BYTES

LIGHT_PIXELS = 2_000_000


def is_heavy_body(data: bytes) -> bool:
    if len(data) > LIGHT_BYTES or not data.startswith(b"\x1f\x8b"):
        return len(data) > LIGHT_BYTES
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        inflater.decompress(data, LIGHT_BYTES)
    except zlib.error:
        return False
    return not inflater.eof or bool(inflater.unused_data)


def is_heavy_document(document: Document) -> bool:
    """A few kilobytes of Parquet, Arrow or PNG can hold as much as the largest body."""
    if document.reference and is_heavy_document(document.reference):
        return True
    if document.format == "image":
        try:
            width, height = Image.open(io.BytesIO(document.content), formats=list(READABLE)).size
        except Exception:  # The decoder will say what is wrong with it.
            return False
        return width * height > LIGHT_PIXELS
    return document.format in FORMATS and FORMATS[document.format].compressed
