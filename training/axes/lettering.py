"""Lines of text as masks, in many fonts and as different rasterisers draw them."""
# ruff: noqa: RUF001

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from training.axes.wording import SUPERSCRIPTS, THIN
from training.draws import chance
from training.images.scene import pick

#: Debian's fonts-* packages put their files under these.
FONT_FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/wine/fonts"))
#: Each family's weight, and the names of its regular, bold and italic files. Twins of Arial, Helvetica, Calibri, Times
#: and Cambria stand in for those.
FAMILIES = {
    "DejaVuSans DejaVuSans-Bold DejaVuSans-Oblique": 16,
    "LiberationSans-Regular LiberationSans-Bold LiberationSans-Italic": 16,
    "NimbusSans-Regular NimbusSans-Bold NimbusSans-Italic": 8,
    "FreeSans FreeSansBold FreeSansOblique": 3,
    "Carlito-Regular Carlito-Bold Carlito-Italic": 6,
    "OpenSans-Regular OpenSans-Semibold OpenSans-Italic": 5,
    "OpenSans-Light OpenSans-Bold OpenSans-CondBold": 1,
    "tahoma tahomabd tahoma": 3,
    "Roboto-Regular Roboto-Bold Roboto-Light": 2,
    "RobotoCondensed-Regular RobotoCondensed-Bold RobotoCondensed-Light": 1,
    "Inter-Regular Inter-SemiBold Inter-Light": 2,
    "Lato-Regular Lato-Bold Lato-Italic": 2,
    "PTS55F PTS75F PTN57F": 1,
    "Cantarell-Regular Cantarell-Bold Oxygen-Sans": 1,
    "LiberationSansNarrow-Regular LiberationSansNarrow-Bold DejaVuSansCondensed": 2,
    "URWGothic-Book URWGothic-Demi URWGothic-BookOblique": 1,
    "LiberationSerif-Regular LiberationSerif-Bold LiberationSerif-Italic": 4,
    "NimbusRoman-Regular NimbusRoman-Bold NimbusRoman-Italic": 2,
    "DejaVuSerif DejaVuSerif-Bold DejaVuSerif-Italic": 2,
    "cmunrm cmunbx cmunti": 3,
    "cmunss cmunsx cmunsi": 1,
    "Caladea-Regular Caladea-Bold Caladea-Italic": 1,
    "P052-Roman P052-Bold P052-Italic": 1,
    "C059-Roman PTF55F URWBookman-Light": 1,
    "DejaVuSansMono DejaVuSansMono-Bold FiraCode-Regular": 1,
    "LiberationMono-Regular NimbusMonoPS-Bold cmuntt": 1,
    "ComicNeue-Regular ComicNeue-Bold Humor-Sans": 0.5,
}
LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789-")


@cache
def font_files() -> dict[str, Path]:
    return {file.stem: file for folder in FONT_FOLDERS for file in folder.rglob("*.[ot]tf")}


@lru_cache(1500)
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_files()[name], size, layout_engine=ImageFont.Layout.BASIC)


@cache
def has_glyph(name: str, letter: str) -> bool:
    return bytes(font(name, 20).getmask(letter)) != bytes(font(name, 20).getmask("\uffff")) or letter == " "


@lru_cache(300_000)
def glyph(name: str, size: int, letter: str, is_jagged: bool) -> tuple[np.ndarray, int, int, float]:
    """The mask, its left and top from the pen's place on the baseline, and the pen's advance."""
    face, mode = font(name if has_glyph(name, letter) else "DejaVuSans", size), "1" if is_jagged else "L"
    left, top, right, bottom = map(int, face.getbbox(letter, mode, anchor="ls"))
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    pen = ImageDraw.Draw(mask)
    pen.fontmode = mode
    pen.text((-left, -top), letter, 255, face, anchor="ls")
    return np.asarray(mask), left, top, face.getlength(letter, mode)


@dataclass(frozen=True)
class Style:
    family: list[str]
    #: 1 keeps the font's hinting; more draws larger and shrinks, which gives the soft text of unhinted renderers.
    oversampling: int
    is_jagged: bool
    minus: str
    #: Space added after each letter, in ems.
    tracking: float
    stretch: float
    #: Maps a mask's levels, to make strokes look thinner or heavier.
    curve: np.ndarray
    #: The size and the rise of superscripts, in ems.
    superscript: tuple[float, float]


def random_style(rng: Generator) -> Style:
    oversampling = pick(rng, [1, 2, 3], [4, 3, 3])
    return Style(
        family=pick(rng, list(FAMILIES), list(FAMILIES.values())).split(),
        oversampling=oversampling,
        is_jagged=oversampling == 1 and chance(rng, 0.2),
        minus=pick(rng, "-−–", [5, 5, 0.5]),
        tracking=pick(rng, [0, rng.uniform(-0.04, 0.06)]),
        stretch=rng.uniform(0.85, 1.15) if oversampling > 1 and chance(rng, 0.4) else 1,
        curve=(255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.1, 0.25))).astype(np.uint8),
        superscript=(rng.uniform(0.62, 0.82), rng.uniform(0.33, 0.55)),
    )


def letter(rng: Generator, text: str, style: Style, size_px: float, variant: int) -> tuple[Image.Image, np.ndarray]:
    """A mask of the text, and the line's box in it."""
    name, fine = style.family[variant], style.oversampling
    size = max(round(size_px * fine), 9 if style.is_jagged else 6)
    canvas = np.zeros((round(2.2 * size), round(size * (1.4 * len(text) + 2))), np.uint8)
    baseline, pen = round(1.5 * size) + int(rng.integers(fine)), size / 2 + int(rng.integers(fine))
    capitals = -glyph(name, size, "H", style.is_jagged)[2]
    # Now and then a title ends in a subscript, which is read as plain letters.
    start, lowered = pen, len(text) - rng.integers(1, 5) if text.isalpha() and chance(rng, 0.04) else len(text)
    for index, character in enumerate(text):
        if character == THIN:
            pen += size * style.superscript[1] / 2 - size / 12
            continue
        small, rise = style.superscript if character in SUPERSCRIPTS else (1, 0)
        small, rise = (0.72, -0.2) if index >= max(lowered, 1) else (small, rise)
        shown = character.translate(LOWERED).replace("-", style.minus)
        mask, left, top, advance = glyph(name, max(round(size * small), 6), shown, style.is_jagged)
        x, y = max(round(pen) + left, 0), max(baseline - round(rise * size) + top, 0)
        place = canvas[y : y + len(mask), x : x + mask.shape[1]]
        np.maximum(place, mask[: len(place), : place.shape[1]], out=place)
        pen += advance + size * style.tracking + (rng.uniform(-0.4, 0.4) if fine == 1 and style.tracking else 0)
    if text[0] == "√":
        bar = baseline - round(capitals * rng.uniform(1.15, 1.45))
        canvas[bar : bar + max(fine, size // 16), round(start + 0.55 * size) : round(pen)] = 255
    inked = np.flatnonzero(canvas.any(axis=0))
    first, last = inked[[0, -1]] if len(inked) else (start, pen)
    image = Image.fromarray(canvas[: len(canvas) // fine * fine, : (int(last) // fine + 2) * fine])
    small_image = image.resize(
        (max(round(image.width * style.stretch / fine), 1), image.height // fine), Image.Resampling.BOX
    )
    box = np.array([first, baseline - capitals, last + 1, baseline]) * np.tile(
        np.divide(small_image.size, image.size), 2
    )
    return Image.fromarray(style.curve[np.asarray(small_image)]), box
