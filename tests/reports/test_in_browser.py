"""The page as its reader meets it: in Chromium, offline."""

import base64
import re

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

import plotsignal

HOSTILE = ["<script>alert(1)</script>", '"><img src=//x.invalid>', "{{ 7 * 7 }} $\\frac{a$", "\u202eab" + "W" * 300]


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def saved(log, tmp_path_factory):
    """A report on segments, all of whose names are awkward."""
    before, batch = log(0, 56, 0), log(56, 14, 1)
    batch["y_true"] += 7 * (batch["date"] > "2024-03-02")
    for table in (before, batch):
        table[HOSTILE[0]] = table.pop("y_true")
        table["depot"] = np.resize(HOSTILE, len(table["depot"]))
    report = plotsignal.report(batch, reference=before, y_true=HOSTILE[0], group_by="depot", title="</title><b>&amp;")
    report.save(path := tmp_path_factory.mktemp("report") / "report.html")
    return path


def opened(browser, path, width=1100):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    page.faults = []
    page.on("request", lambda request: request.url.startswith(("data:", path.as_uri())) or page.faults.append(request))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: page.faults.append(fault))
    page.goto(path.as_uri())
    return page


def test_names_stay_text_and_nothing_is_fetched(browser, saved):
    page = opened(browser, saved)
    assert page.title().startswith("</title><b>&amp;: ")
    assert set(page.locator("tbody th").all_inner_texts()) == {
        f"depot = {name}" for name in (*HOSTILE[:3], "ab" + "W" * 76 + "…")
    }
    assert page.locator("script, img:not([src^='data:'])").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.faults == []


@pytest.mark.parametrize("width", [320, 390, 700, 1400])
def test_it_fits_the_screen_and_its_pictures_can_be_read(browser, saved, width):
    page = opened(browser, saved, width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    pictures = page.locator("figure img").evaluate_all("images => images.map(image => [image.currentSrc, image.width])")
    assert len(pictures) == 5
    for source, shown in pictures:
        drawn = float(re.search(rb'viewBox="0 0 (\d+)', base64.b64decode(source.partition(",")[2]))[1])
        assert 12 * shown / drawn >= 8, "the ticks' labels are under 8 pixels"


def test_the_lineup_keeps_its_answer_until_asked(browser, tmp_path):
    x, e = np.random.default_rng(0).normal(size=(2, 100))
    data = {"x": x, "y": x + e}
    plotsignal.report(data).save(tmp_path / "report.html")
    page, position = opened(browser, tmp_path / "report.html"), plotsignal.lineup(data).position
    panels, answer = page.locator(".panels label"), page.locator("details p")

    def looks():
        return panels.evaluate_all("labels => labels.map(label => getComputedStyle(label).outline)")

    assert len(set(looks())) == 1
    panels.nth(position % 20).click()
    assert "are in plot" not in page.locator("#lineup").inner_text()
    page.locator("summary").click()
    expect(answer).to_contain_text(f"in plot {position}. You picked a simulated plot", use_inner_text=True)
    assert looks().count(looks()[position - 1]) == 1
    panels.nth(position - 1).click()
    expect(answer).to_contain_text(f"in plot {position}. You found them", use_inner_text=True)


def test_it_prints_on_a_few_pages_with_the_answer_upside_down(browser, saved):
    page = opened(browser, saved)
    page.emulate_media(media="print")
    expect(page.locator("details")).to_be_hidden()
    expect(page.locator(".printed-answer")).to_be_visible()
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 5


def test_a_notebook_shows_it_in_a_frame_whose_links_stay_inside(browser):
    x = np.arange(30)
    page = browser.new_page()
    page.set_content(plotsignal.report({"x": x, "y": x**2})._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_text("try the lineup").click()
    expect(frame.locator(".panels")).to_be_in_viewport()
