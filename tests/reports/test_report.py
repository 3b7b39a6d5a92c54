import html
import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import plotsignal
from benchmarks.bodies import as_png
from plotsignal.reports import figures, words

DELIVERIES = Path(__file__).parents[2] / "examples" / "deliveries.csv"


def text(report, part=None):
    """The words of the page, or of the element with this id."""
    page = report.html.partition("<main>")[2]
    if part:
        page = re.search(rf'<section id="{part}">(.*?)</section>', page, re.S)[1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def test_python_http_and_the_command_line_give_one_page(client, tmp_path):
    report = plotsignal.report(DELIVERIES, title="Deliveries")
    assert report.answer.model_dump() == plotsignal.classify(DELIVERIES).model_dump()

    response = client.post("/v1/report?title=Deliveries", data=DELIVERIES.read_bytes())
    assert (response.content_type, response.headers["X-Verdict"]) == ("text/html; charset=utf-8", "signal")
    assert response.text == report.html

    command = [sys.executable, "-m", "plotsignal", "report", DELIVERIES, "--title", "Deliveries", "-o", tmp_path / "r"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(report.headline)
    assert (tmp_path / "r").read_text(encoding="utf-8") == report.html


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["-o", "data.csv"], "overwrite"), (["-o", "no/folder.html"], "Cannot write"), (["--x", "nil"], "'nil'")],
)
def test_the_command_says_what_is_wrong(arguments, complaint, tmp_path, monkeypatch, capsys):
    from plotsignal.cli import report

    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_bytes(DELIVERIES.read_bytes())
    with pytest.raises(SystemExit, match="2"):
        sys.exit(report.main(["data.csv", *arguments], plotsignal.Settings()))
    assert complaint in capsys.readouterr().err
    assert Path("data.csv").read_bytes() == DELIVERIES.read_bytes()


def test_a_model_check_names_the_pattern_the_column_and_the_remedy():
    report = plotsignal.report(DELIVERIES)
    assert text(report).startswith("Signal Model check The model's errors show a pattern")
    assert "A curved trend" in text(report, "what")
    assert "add a curved term" in text(report, "what")
    assert text(report, "where").startswith("Other columns The errors show a pattern along “distance_km”.")


def test_a_healthy_batch_raises_no_alarm_in_any_section(log):
    report = plotsignal.report(log(84, 14, 1), reference=log(0, 84, 0))
    assert (report.signal, report.headline) == (False, "The model is doing about as before")
    assert "No part of the rows stands out" in text(report, "where")
    assert "Signal" not in text(report)


def test_a_fault_is_placed_and_dated_without_asking(log):
    batch = log(84, 14, 1, rows_a_day=200)
    batch["y_true"] += 9 * (
        (batch["depot"] == "south") & (batch["van"] == "electric") & (batch["date"] >= "2024-03-31")
    )
    report = plotsignal.report(batch, reference=log(0, 84, 0))
    assert report.headline == "The model is doing worse than before"
    assert re.match(r"Where In the rows with (?=.*?south)(?=.*?electric)[^.]*\.", text(report, "where"))
    assert re.match(r"Since when Since (about )?31 March 2024", text(report, "when"))


def test_the_input_that_broke_is_named(log):
    batch = log(84, 14, 1)
    broken = np.random.default_rng(2).random(len(batch["distance"])) < 0.1
    batch["distance"][broken], batch["y_pred"][broken] = 0, 10
    assert text(plotsignal.report(batch, reference=log(0, 84, 0)), "where").startswith("Where In the input “distance”")


def test_segments_are_listed_with_those_that_have_no_verdict(log):
    batch = log(84, 7, 1)
    batch["y_true"] += 6 * (batch["depot"] == "north")
    batch["depot"][:3] = "new"
    report = plotsignal.report(batch, reference=log(0, 84, 0), group_by="depot")
    assert report.signal
    assert re.match(r"1 of \d segments shows a change", report.headline)
    rows = re.findall(r'<tr class="(\w+)">\s*<th scope="row"><bdi>depot = (\w+)', report.html)
    assert rows[0] == ("signal", "north")
    assert set(rows[1:]) >= {("null", "south"), ("null", "harbour"), ("error", "new")}


def test_a_batch_without_any_verdict_is_not_called_healthy():
    report = plotsignal.report({"plots": [{"x": [1, 2], "y": [1, 2]}] * 50})
    assert text(report).startswith("Not judged")
    assert "And 40 more" in text(report)


RNG = np.random.default_rng(0)
X, E = RNG.uniform(0, 10, 120), RNG.normal(size=120)
KINDS = {
    "scatter": ({"x": X, "y": X + E}, {}, "“y” depends on “x”"),
    "no link": ({"x": X, "y": E}, {}, "No clear link between “x” and “y”"),
    "labels": ({"x": np.where(X > 5, "a", "b"), "y": X + E}, {}, "“y” depends on “x”"),
    "dates": ({"x": (np.datetime64("2024-01-01") + np.arange(120)).astype(str), "y": np.sort(X) + E}, {}, "depends"),
    "qq": ({"y": np.exp(E)}, {"kind": "qq"}, "The sample is not normal"),
    "constant": ({"fitted": 0 * X, "residuals": E + 2}, {}, "show a pattern"),
    "huge": ({"fitted": X * 1e307, "residuals": (X + E) * 1e307}, {}, "show a pattern"),
    "pairs": ({"a": X, "b": X + E, "c": RNG.normal(size=120)}, {"pairs": "all"}, "1 of 3 pairs of columns"),
    "image": (as_png(np.array([X, X + E])), {}, "depends on"),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_plot_has_a_page_with_a_lineup(name):
    data, options, headline = KINDS[name]
    report = plotsignal.report(data, **options)
    assert headline in report.headline
    assert report.html.count('type="radio"') == 20
    assert not re.search(r"\b(nan|inf|None)\b", text(report))


def test_the_size_of_a_page_is_bounded():
    x, y = np.random.default_rng(1).normal(size=(2, 100_000))
    report = plotsignal.report({"y_pred": x[:50_000], "y_true": y[:50_000]}, reference={"y_pred": x, "y_true": x + y})
    assert len(report.html) < 2_000_000
    assert "a random sample" in text(report, "lineup")


def test_numbers_are_written_as_people_do():
    assert [words.number(v) for v in (0.0, 0.012345, 12.345, 12345.6, -1e30)] == [
        "0",
        "0.0123",
        "12.3",
        "12,346",
        "-1e+30",
    ]
    assert words.span((1000.01, 1000.04)) == "from 1000.01 to 1000.04"
    assert words.listed(list("abcde")) == "a, b, c and 2 more"


@pytest.mark.parametrize(
    ("days", "rows_a_day", "as_numbers", "period"),
    [(1, 60, False, "day"), (14, 60, False, "day"), (140, 10, False, "week"), (14, 60, True, "step of 1")],
)
def test_the_timeline_has_periods_that_suit_the_batch(log, days, rows_a_day, as_numbers, period):
    before, batch = log(0, 84, 0), log(84, days, 1, rows_a_day)
    for table in (before, batch) if as_numbers else ():
        table["date"] = table["date"].astype("datetime64[D]").astype(int)
    assert f"A mark for each {period};" in text(plotsignal.report(batch, reference=before, time="date"), "when")


def test_predictions_that_go_missing_are_dated_and_get_no_lineup(log):
    batch = log(84, 14, 1)
    batch["y_pred"][batch["date"] >= "2024-04-01"] = np.nan
    report = plotsignal.report(batch, reference=log(0, 84, 0))
    assert "50% of the predictions are missing" in text(report, "what")
    assert re.match(r"Since when Since (about )?1 April 2024", text(report, "when"))
    assert 'id="lineup"' not in report.html


def test_a_small_slice_is_shown_without_changing_the_verdict(log):
    batch = log(84, 14, 1, rows_a_day=300)
    is_hit = (batch["depot"] == "south") & (batch["van"] == "electric")
    # The other vans of that depot err the other way, so that the whole looks as it did.
    batch["y_true"] += 1.2 * is_hit - 1.2 * ((batch["depot"] == "south") & ~is_hit)
    report = plotsignal.report(batch, reference=log(0, 84, 0))
    assert not report.signal
    assert text(report).startswith("Look closer")
    assert "south" in text(report, "where")


def test_a_large_sound_count_model_does_not_stand_out_of_its_lineup(monkeypatch):
    import statsmodels.api as sm

    rng, drawn = np.random.default_rng(5), []
    x = rng.uniform(-1, 1, 4000)
    fit = sm.GLM(rng.poisson(np.exp(x)), sm.add_constant(x), sm.families.Poisson()).fit()
    draw_lineup = figures.draw_lineup
    monkeypatch.setattr(figures, "draw_lineup", lambda *a, **k: drawn.extend(a[0]) or draw_lineup(*a, **k))
    report = plotsignal.report({"fitted": np.log(fit.mu), "residuals": fit.resid_deviance})
    assert "simulated from the model" in text(report, "lineup")
    assert [len(panel.x) for panel in drawn] == [figures.LINEUP_ROWS] * 20
    # Each panel has the stripes of a whole-number response.
    assert all(np.allclose(panel.x + panel.y, np.rint(panel.x + panel.y), atol=1e-4) for panel in drawn)


def test_a_sheet_shows_each_panel():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4))
    for axes, y in zip(figure.subplots(1, 2), (E, (X - 5) ** 2 + E), strict=True):
        axes.scatter(X, y, s=14)
    figure.savefig(file := io.BytesIO())
    report = plotsignal.report(file.getvalue())
    assert report.headline == "1 of 2 panels shows a pattern"
    assert "Panel 2" in text(report, "what")


@pytest.mark.parametrize(
    ("shift", "headline"), [(0, "No part of the rows stands out"), (6, "Part of the rows stands out")]
)
def test_a_search_of_slices_leads_with_the_worst(log, shift, headline):
    batch = log(0, 14, 1)
    batch["y_true"] += shift * ((batch["depot"] == "north") & (batch["van"] == "diesel"))
    report = plotsignal.report(batch, slices="all")
    assert (report.signal, report.headline) == (bool(shift), headline)
    assert f"These figures are for {report.answer.results[0].id}." in text(report)
