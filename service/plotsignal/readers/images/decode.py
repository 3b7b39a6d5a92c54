"""From the bytes of an image file to upright, opaque RGB pixels."""

import io
import math
import re

import numpy as np
from PIL import Image, ImageOps
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from plotsignal import cost
from plotsignal.errors import TooLarge, Unreadable, Unsupported
from plotsignal.readers.images.rasterise import MOST_PIXELS
from plotsignal.readers.images.vector import to_raster

#: `Image.open` would warn or refuse by Pillow's own limit, which belongs to the process, before we could check ours.
OPENERS = {
    opener.format: opener
    for opener in (PngImageFile, JpegImageFile, WebPImageFile, GifImageFile, BmpImageFile, TiffImageFile)
}
RASTER = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WEBP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    # Two letters alone could open a table ("BMI,age"), so the size of the header that follows must fit too.
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
}
VECTOR = {"SVG": rb"(\xef\xbb\xbf)?\s*(<(\?|!--|!DOCTYPE svg).*)?<svg[\s>]", "PDF": rb"%PDF-"}
UNREADABLE = {
    "PostScript": rb"%!PS",
    "HEIF or AVIF": rb"\0...ftyp(hei[cx]|mif1|avi[fs])",
}
SIGNATURES = {name: re.compile(pattern, re.DOTALL) for name, pattern in (RASTER | VECTOR | UNREADABLE).items()}
SIGNATURE_BYTES = 2048
DAMAGE = (OSError, SyntaxError, ValueError, TypeError, EOFError)


def image_format(data: bytes) -> str | None:
    return next((name for name, signature in SIGNATURES.items() if signature.match(data, 0, SIGNATURE_BYTES)), None)


def looks_like_image(data: bytes) -> bool:
    """Whether the bytes open like a picture, of a format that we read or not."""
    return image_format(data) is not None


def count_pixels(data: bytes) -> int:
    """From the header alone, or the most that a PDF or SVG is drawn with. A damaged image counts as none."""
    if (name := image_format(data)) not in RASTER:
        return MOST_PIXELS if name in VECTOR else 0
    try:
        return math.prod(OPENERS[name](io.BytesIO(data)).size)
    except (*DAMAGE, Image.DecompressionBombError):
        return 0


def decode(data: bytes, max_pixels: int) -> Image.Image:
    """The first frame, or all the pages of a PDF, as a viewer would show it."""
    name = image_format(data)
    if name in VECTOR:
        return decode(to_raster(data, name, max_pixels), max_pixels)
    if name not in RASTER:
        raise Unsupported(
            "unsupported_format",
            f"The image is {name or 'of an unknown format'}, which cannot be read. "
            "Export the plot as a PNG; PDF, SVG, JPEG, WebP, GIF, BMP and TIFF work too.",
        )
    try:
        image = OPENERS[name](io.BytesIO(data))
        if image.width * image.height > max_pixels:
            raise TooLarge(
                "image_too_large",
                f"The image has {image.width:,} x {image.height:,} pixels, and the limit is {max_pixels:,}. "
                "Scale it down, or crop it to the plot.",
            )
        cost.expect(pixels=image.width * image.height)
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return to_rgb(image)
    except Image.DecompressionBombError as error:
        raise TooLarge("image_too_large", f"{error} Scale it down, or crop it to the plot.") from error
    except DAMAGE as error:
        raise Unreadable(
            "unreadable_image",
            f"The {name} image of {len(data):,} bytes is cut short or damaged: {error}. "
            "Send the whole file unchanged; with curl, use --data-binary or -F.",
        ) from error


def to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return stretch(image).convert("RGB")
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            backdrop = Image.new("RGB", image.size, "black" if is_light_ink(image) else "white")
            backdrop.paste(image, mask=image)
            return backdrop
    return image if image.mode == "RGB" else image.convert("RGB")


def stretch(image: Image.Image) -> Image.Image:
    """Deep grey as eight bits. Pillow's own conversion clips at 255."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32), posinf=0, neginf=0, copy=True)
    values -= min(values.min(), 0)
    values *= 255 / (values.max() or 1)
    return Image.fromarray(values.round().astype(np.uint8))


def is_light_ink(image: Image.Image) -> bool:
    """Whether a transparent image was drawn for a dark page, and would vanish on a white one."""
    sample = np.asarray(image.resize((128, 128), Image.Resampling.NEAREST), dtype=np.float32)
    opacity = sample[..., 3] / 255
    return bool(opacity.mean() < 0.3 and (sample[..., :3].mean(axis=2) * opacity).sum() > 200 * opacity.sum())
