"""The Python API gives the service's answers."""

import json
import pickle
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import plotsignal
from benchmarks.serving import CHECKOUT
from plotsignal import keywords
from plotsignal.lineups import schemas
from plotsignal.options import Options
from plotsignal.render.options import PictureOptions
from plotsignal.reports.schemas import ReportOptions
from tests.golden.requests import REQUESTS, image, scatter

DELIVERIES = CHECKOUT / "examples/deliveries.csv"
FUNCTIONS = {
    "/v1/classify": "classify",
    "/v1/classify/batch": "classify_batch",
    "/v1/scagnostics": "measure",
    "/v1/plot": "draw",
    "/v1/lineup": "lineup",
    "/v1/lineup/evaluate": "evaluate_lineup",
    "/v1/lineup/power": "lineup_power",
}


@pytest.mark.parametrize("name", [name for name, (path, _) in REQUESTS.items() if path.partition("?")[0] in FUNCTIONS])
def test_each_function_answers_as_its_route_does(client, name):
    path, body = REQUESTS[name]
    response = client.post(path, data=body if isinstance(body, bytes) else json.dumps(body))
    function = getattr(plotsignal, FUNCTIONS[response.request.path])
    try:
        found = function(body, **response.request.args)
    except plotsignal.InputError as error:
        assert (error.code, error.detail) == (response.json["code"], response.json["detail"])
    else:
        assert found.model_dump(mode="json") == response.json if response.is_json else found.content == response.data


@pytest.mark.parametrize(
    "read",
    [str, lambda path: path.read_bytes(), pd.read_csv, pl.read_csv, lambda path: pl.read_csv(path).to_arrow()],
)
def test_every_form_of_a_table_gives_one_answer(client, read):
    expected = client.post("/v1/classify", data=DELIVERIES.read_bytes()).json
    assert plotsignal.classify(read(DELIVERIES)).model_dump() == expected


def test_the_reference_may_be_of_another_form():
    table = pd.read_csv(DELIVERIES)
    late = table.assign(actual=table.actual + 5)
    assert plotsignal.classify(late, reference=DELIVERIES).pattern == "bias"
    assert not plotsignal.classify(table, reference=DELIVERIES).signal


def test_kind_counts():
    assert plotsignal.classify(scatter(1), kind="residual").input.judge == "distribution"
    assert plotsignal.classify(image(1), kind="residual").input.kind == "residual"


def test_a_figure_is_read_as_an_image():
    figure, points = Figure(), scatter(1)
    figure.subplots().scatter(points["x"], [4 * x * x + y / 4 for x, y in zip(*points.values(), strict=True)], s=12)
    answer = plotsignal.classify(figure)
    assert (answer.input.source, answer.pattern) == ("image", "nonlinear")


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [
        ("no-such-file.csv", {}, "unreadable_file"),
        (DELIVERIES, {"alfa": 0.1}, "unknown_option"),
        (DELIVERIES, {"alpha": 2}, "invalid_option"),
        (DELIVERIES, {"min_effect": False}, "invalid_option"),
        (scatter(1) | {"alpha": 0.1}, {"alpha": 0.2}, "conflicting_options"),
        (None, {}, "invalid_table"),
    ],
)
def test_bad_input_raises_the_apis_error(data, options, code):
    with pytest.raises(plotsignal.InputError) as raised:
        plotsignal.classify(data, **options)
    assert pickle.loads(pickle.dumps(raised.value)).code == code


def test_answers_compare_and_pickle_by_their_fields():
    answer = plotsignal.classify(DELIVERIES)
    assert pickle.loads(pickle.dumps(answer)) == answer == plotsignal.classify(DELIVERIES)


def test_a_notebook_gets_pictures():
    drawn = plotsignal.draw(DELIVERIES)
    assert plotsignal.classify(DELIVERIES)._repr_png_() == drawn._repr_mimebundle_()["image/png"] == drawn.content
    worst = plotsignal.classify_batch(DELIVERIES, against="all").results[0]
    assert "distance_km" in worst.picture(format="svg").decode()


def test_a_lineup_goes_back_as_it_came():
    lineup = plotsignal.lineup(DELIVERIES, seed=1)
    assert plotsignal.evaluate_lineup(lineup).pick == lineup.position
    assert plotsignal.lineup_p_value(evaluations=2, detections=2).p_value == pytest.approx(1 / 400)


def test_the_package_leaves_the_callers_process_alone(tmp_path):
    """A user's own service.py is no obstacle either."""
    (tmp_path / "service.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "plot.png").write_bytes(image(1))
    script = f"""
import gc, os, sys, warnings
import matplotlib, numpy, PIL.Image
def state():
    libraries = PIL.Image.MAX_IMAGE_PIXELS, numpy.geterr(), numpy.random.get_state()[1][0], repr(matplotlib.rcParams)
    return libraries, dict(os.environ), gc.get_threshold(), sys.getrecursionlimit()
before = state()
import plotsignal
assert state() == before and "onnxruntime" not in sys.modules
plotsignal.classify("plot.png").picture(), plotsignal.classify({str(DELIVERIES)!r})
after = state()
assert after[0] == before[0] and after[2:] == before[2:]
assert "ORT_DISABLE_TELEMETRY" not in after[1].keys() - before[1].keys()
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("typed", "schema", "hidden"),
    [
        (keywords.Keywords, Options, {"monitor"}),
        (keywords.ReportKeywords, ReportOptions, {"monitor"}),
        (keywords.PictureKeywords, PictureOptions, {"monitor"}),
        (keywords.LineupKeywords, schemas.LineupOptions, {"monitor", "format"}),
        (keywords.EvaluateKeywords, schemas.EvaluateOptions, {"monitor", "seed", "null_method"}),
        (keywords.JuryKeywords, schemas.Jury, set()),
        (keywords.PowerKeywords, schemas.PowerOptions, set()),
    ],
)
def test_each_option_is_a_typed_keyword(typed, schema, hidden):
    assert typed.__annotations__.keys() - {"reference"} == schema.model_fields.keys() - hidden
