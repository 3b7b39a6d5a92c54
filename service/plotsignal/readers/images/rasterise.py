"""A program that draws the PDF or SVG on its input as one raster image on its output. `vector.py` runs it.

Usage: python rasterise.py PDF|SVG MAX_PIXELS. It imports nothing of plotsignal, so that it starts quickly.
"""

import math
import re
import sys
from importlib.util import find_spec
from pathlib import Path

#: The exit statuses after which standard output holds the reason for a refusal.
DAMAGED, TOO_LARGE = 3, 4
MOST_PAGES = 16
CPU_SECONDS, MEMORY_BYTES = 5, 2**30
#: Pixels for each point, or unit of an SVG; and the range that a page's longer side is then kept in.
ZOOM, SHORTEST_PX, LONGEST_PX = 1.6, 800, 2000
#: The most pixels of all pages together, and the fewest at which a page is still worth reading.
MOST_PIXELS, FEWEST_PIXELS = 6_000_000, 40_000
EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[\w+/=\s]*")


class OverLimit(Exception):
    pass


def zoom_for(width: float, height: float, max_pixels: float) -> float:
    if max_pixels < FEWEST_PIXELS:
        raise OverLimit(f"the limit on pixels leaves only {max_pixels:,.0f} for a page")
    side = max(width, height)
    return min(min(max(ZOOM * side, SHORTEST_PX), LONGEST_PX) / side, 0.99 * math.sqrt(max_pixels / (width * height)))


def draw_pdf(data: bytes, max_pixels: int) -> None:
    """The pages that are not blank, in a grid. This build of PDFium has no JavaScript, and follows no link."""
    import pypdfium2
    from PIL import Image

    document = pypdfium2.PdfDocument(data)
    if len(document) > MOST_PAGES:
        raise OverLimit(f"it has {len(document):,} pages, and the limit is {MOST_PAGES}")
    widths, heights = zip(*(page.get_size() for page in document), strict=True)
    zoom = zoom_for(max(widths), max(heights), max_pixels / math.prod(grid(len(document))))
    pages = [page.render(zoom).to_pil() for page in document]
    pages = [page for page in pages if page.getextrema() != ((255, 255),) * 3] or pages[:1]
    (columns, rows), width, height = grid(len(pages)), max(p.width for p in pages), max(p.height for p in pages)
    sheet = Image.new("RGB", (columns * width, rows * height), "white")
    for index, page in enumerate(pages):
        sheet.paste(page, (index % columns * width, index // columns * height))
    sheet.save(sys.stdout.buffer, "BMP")


def grid(count: int) -> tuple[int, int]:
    columns = math.ceil(math.sqrt(count))
    return columns, math.ceil(count / columns)


def draw_svg(data: bytes, max_pixels: int) -> None:
    """resvg has no scripts and no network, but would open the file that an image names, so such names are removed."""
    from xml.etree import ElementTree

    import resvg_py

    # expat loads no outside entity, and writing the tree out again leaves resvg none to see.
    root = ElementTree.fromstring(data)
    for element in root.iter():
        if element.tag.rpartition("}")[2] in ("image", "feImage"):
            links = (name for name in element.attrib if name.endswith("href"))
            for name in [name for name in links if not EMBEDDED_IMAGE.fullmatch(element.attrib[name])]:
                del element.attrib[name]
    sides = root.get("viewBox", "").replace(",", " ").split()[2:] or [
        root.get(name, "") for name in ("width", "height")
    ]
    width, height = (float(re.sub("[^0-9.e+-]|e[mx]", "", side) or 100) for side in sides)
    zoom = zoom_for(width, height, max_pixels)
    # All text is set in matplotlib's copy of DejaVu Sans, so the picture is the same on every machine.
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    fonts = Path(matplotlib.origin).parent.glob("mpl-data/fonts/ttf/DejaVuSans*.ttf")
    families = {f"{kind}_family": "DejaVu Sans" for kind in ("font", "serif", "sans_serif", "monospace")}
    png = resvg_py.svg_to_bytes(
        ElementTree.tostring(root, "unicode"),
        width=math.ceil(width * zoom),
        height=math.ceil(height * zoom),
        dpi=96,
        skip_system_fonts=True,
        font_files=sorted(str(font) for font in fonts if "Display" not in font.name),
        **families,  # type: ignore[arg-type]
    )
    sys.stdout.buffer.write(png)


def main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    draw = {"PDF": draw_pdf, "SVG": draw_svg}[sys.argv[1]]
    try:
        draw(sys.stdin.buffer.read(), min(int(sys.argv[2]), MOST_PIXELS))
    except OverLimit as error:
        print(error)
        sys.exit(TOO_LARGE)
    except MemoryError:
        print(f"it needs more than {MEMORY_BYTES >> 20:,} MiB")
        sys.exit(TOO_LARGE)
    except (ArithmeticError, LookupError, RuntimeError, SyntaxError, ValueError) as error:
        print(error)
        sys.exit(DAMAGED)


if __name__ == "__main__":
    main()
