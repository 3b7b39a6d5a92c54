import io

import numpy as np
import pytest
from PIL import Image

from plotsignal.errors import TooLarge, Unreadable, Unsupported
from plotsignal.readers.images import looks_like_image
from plotsignal.readers.images.decode import count_pixels, decode

FORMATS = ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF"]
#: White, with a grey block at the top left.
GREY = np.full((32, 48), 255, np.uint8)
GREY[:16, :16] = 102


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def assert_shows(data, expected):
    image = decode(data, 10_000)
    assert image.mode == "RGB"
    assert np.abs(np.asarray(image, float) - expected[..., None]).mean() < 2


@pytest.mark.parametrize(
    ("format", "mode"),
    [(format, "RGB") for format in FORMATS]
    + [("PNG", mode) for mode in ("P", "L", "LA", "RGBA")]
    + [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("BMP", "P")],
)
def test_formats_and_modes_give_the_same_pixels(format, mode):
    data = saved(Image.fromarray(GREY).convert(mode), format)
    assert looks_like_image(data)
    assert_shows(data, GREY)


@pytest.mark.parametrize(
    ("format", "values"),
    [("PNG", GREY.astype(np.uint16) * 257), ("TIFF", GREY.astype(np.uint16) * 16), ("TIFF", GREY.astype("f") / 255)],
)
def test_deep_grey_is_scaled_and_not_clipped(format, values):
    assert_shows(saved(Image.fromarray(values), format), GREY)


@pytest.mark.parametrize(("ink", "page"), [(0, 255), (255, 0)])
@pytest.mark.parametrize("format", ["PNG", "GIF"])
def test_transparency_gets_a_page_on_which_the_ink_shows(format, ink, page):
    drawn = GREY < 255
    pixels = np.dstack([np.full_like(GREY, ink)] * 3 + [drawn.astype(np.uint8) * 255])
    assert_shows(saved(Image.fromarray(pixels), format), np.where(drawn, ink, page))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation_is_applied(format):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert_shows(saved(Image.fromarray(np.rot90(GREY)), format, exif=exif), GREY)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("kept", [20, 2000])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_truncated_file_is_unreadable(format, kept):
    noise = np.random.default_rng(0).integers(256, size=(90, 90, 3), dtype=np.uint8)
    with pytest.raises(Unreadable, match="cut short"):
        decode(saved(Image.fromarray(noise), format)[:kept], 10_000)


def test_the_size_is_refused_before_any_pixel_is_read():
    header = saved(Image.new("1", (20_000, 10_000)))[:200]
    with pytest.raises(TooLarge, match="20,000 x 10,000"):
        decode(header, 40_000_000)
    assert count_pixels(header) == 200_000_000


def test_pillows_own_size_guard_stays_on():
    with pytest.raises(Image.DecompressionBombError):
        Image.open(io.BytesIO(saved(Image.new("1", (20_000, 10_000)))))


@pytest.mark.parametrize(
    "data",
    [
        b"%!PS-Adobe-3.0",
        b"\0\0\0\x18ftypheic",
    ],
)
def test_other_picture_formats_are_told_to_export_a_png(data):
    assert looks_like_image(data)
    with pytest.raises(Unsupported, match="PNG"):
        decode(data, 10_000)


@pytest.mark.parametrize("data", [b"", b"BMI,age\n21.5,30\n24.1,41\n", b"II,III\n1,2\n", b'{"note": "<svg >"}'])
def test_tables_are_not_images(data):
    assert not looks_like_image(data)
