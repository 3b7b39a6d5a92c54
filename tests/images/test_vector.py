import base64
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from plotsignal.errors import TooLarge, Unreadable
from plotsignal.readers.images import looks_like_image, vector
from plotsignal.readers.images.axes import read_axes
from plotsignal.readers.images.decode import decode

LIMIT = 40_000_000
RED, WHITE = (255, 0, 0), (255, 255, 255)
SQUARE = '<rect width="100" height="100" fill="red"/>'


def svg(content="", size='width="100" height="100"', prolog=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{prolog}<svg {spaces} {size}>{content}</svg>".encode()


def pdf(*colours):
    with PdfPages(file := io.BytesIO()) as pages:
        for colour in colours:
            pages.savefig(Figure((4, 3), facecolor=colour))
    return file.getvalue()


def colours(data):
    return {colour for _, colour in decode(data, 100_000).getcolors(100_000)}


@pytest.fixture
def server():
    """A loopback server that notes the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}", asked
        listener.shutdown()


@pytest.mark.parametrize(("format", "fonts"), [("pdf", "path"), ("svg", "path"), ("svg", "none")])
def test_a_vector_plot_gives_its_axes(format, fonts, models):
    figure = Figure()
    axes = figure.add_subplot(xlim=(0, 50), ylim=(-3, 3), xlabel="Fitted values", ylabel="Residuals")
    with matplotlib.rc_context({"svg.fonttype": fonts}):
        figure.savefig(file := io.BytesIO(), format=format)
    image = decode(file.getvalue(), LIMIT)
    left, bottom, right, top = axes.get_position().extents
    box = np.array([left, 1 - top, right, 1 - bottom]) * np.tile(image.size, 2)
    (read,) = read_axes(image, box[None], models)
    assert (read.x_title, read.y_title) == ("Fitted values", "Residuals")
    assert read.x.values(box[[0, 2]]) == pytest.approx([0, 50], abs=0.3)
    assert read.y.values(box[[3, 1]]) == pytest.approx([-3, 3], abs=0.05)


def test_every_page_but_the_blank_ones_is_on_the_sheet_in_reading_order():
    sheet = decode(pdf("white", "red", "lime", "blue"), LIMIT)
    corners = [(x * sheet.width // 4, y * sheet.height // 4) for y in (1, 3) for x in (1, 3)]
    assert [sheet.getpixel(corner) for corner in corners] == [RED, (0, 255, 0), (0, 0, 255), WHITE]


@pytest.mark.parametrize(
    "size", ['viewBox="0,0,100,100"', 'width="75pt" height="75pt"', 'width="100%" height="100%" viewBox="0 0 100 100"']
)
def test_an_svg_is_drawn_large_enough_to_read_however_it_gives_its_size(size):
    image = decode(svg(SQUARE, size, '\ufeff<?xml version="1.0"?>\n<!DOCTYPE svg>\n<!-- a plot -->\n'), LIMIT)
    assert image.size == (800, 800)
    assert image.getpixel((790, 790)) == RED


@pytest.mark.parametrize("data", [svg(size='width="900000" height="600000"'), pdf("red", "red", "red")])
def test_the_limit_on_pixels_holds(data):
    image = decode(data, 200_000)
    assert 150_000 < image.width * image.height <= 200_000


def test_a_long_document_is_refused_and_not_cut_short():
    with pytest.raises(TooLarge, match="17 pages"):
        decode(pdf(*["red"] * 17), LIMIT)


def test_a_drawing_that_takes_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr(vector, "WALL_SECONDS", 0.5)
    with pytest.raises(TooLarge, match="seconds"):
        decode(svg('<circle cx="50" cy="50" r="50" opacity="0.5"/>' * 50_000), LIMIT)


@pytest.mark.parametrize("data", [b"%PDF-1.4\n", pdf("red")[:300], svg(SQUARE)[:-9], svg(size='width="0" height="0"')])
def test_a_damaged_file_is_named(data):
    with pytest.raises(Unreadable, match="cannot be drawn"):
        decode(data, LIMIT)


def test_a_web_page_with_a_drawing_in_it_is_no_image():
    assert not looks_like_image(b"<!DOCTYPE html><html><body>" + svg())


def test_an_svg_shows_the_images_in_it_and_opens_no_file(tmp_path):
    Image.new("RGB", (9, 9), RED).save(png := tmp_path / "red.png")
    (other := tmp_path / "red.svg").write_bytes(svg(SQUARE.replace("<rect", '<rect id="square"')))
    image = '<image width="100" height="100" {}="{}"/>'.format
    assert RED in colours(svg(image("href", f"data:image/png;base64,{base64.b64encode(png.read_bytes()).decode()}")))
    nested = base64.b64encode(svg(image("href", png))).decode()
    links = [
        *(image(name, target) for name in ("href", "xlink:href") for target in (png, png.as_uri(), other)),
        image("href", f"data:image/svg+xml;base64,{nested}"),
        image("href", f"data:image/png;base64,{nested}"),
        f'<use href="{other}#square"/>',
        f'<filter id="f"><feImage href="{png}"/></filter><rect width="100" height="100" filter="url(#f)"/>',
    ]
    assert colours(svg("".join(links))) == {WHITE}
    with pytest.raises(Unreadable, match="entity"):
        colours(svg("&other;", prolog=f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>'))


def test_an_svg_fetches_nothing_and_runs_no_script(server):
    url, asked = server
    content = f"""<style>@import url({url}/style);</style><image href="{url}/image" width="9" height="9"/>
        <use href="{url}/use#a"/>
        <script>fetch("{url}/script"); document.rootElement.innerHTML = '<![CDATA[{SQUARE}]]>'</script>"""
    assert colours(svg(content, prolog=f'<!DOCTYPE svg SYSTEM "{url}/dtd">')) == {WHITE}
    assert not asked


def test_a_pdf_opens_no_file_fetches_nothing_and_runs_no_script(server, tmp_path):
    url, asked = server
    paint = "1 0 0 rg 0 0 100 100 re f"
    (file := tmp_path / "paint").write_text(paint)

    def document(stream):
        return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/JS(app.launchURL("{url}/script"))
  /Next<</S/URI/URI({url}/link)>>>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 100 100]/Contents 4 0 R>> endobj
4 0 obj {stream}\nendstream endobj
trailer <</Root 1 0 R>>""".encode()

    assert RED in colours(document(f"<</Length {len(paint)}>> stream\n{paint}"))
    for source in (f"({file})", f"<</FS/URL/F({url}/stream)>>"):
        assert colours(document(f"<</Length 0/F{source}>> stream")) == {WHITE}
    assert not asked
