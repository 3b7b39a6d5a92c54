import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_args
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from statsmodels.nonparametric.smoothers_lowess import lowess

import plotsignal
from benchmarks.bodies import as_png
from benchmarks.lineups import qq_image
from plotsignal.nulls.choose import choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.render import smooth
from plotsignal.render.canvas import Canvas, Dots
from plotsignal.render.frame import number_ticks
from plotsignal.render.options import Design
from plotsignal.settings import Limits
from plotsignal.stats.scaling import normal_quantiles

RNG = np.random.default_rng(0)
X, E = RNG.uniform(0, 10, 600), RNG.normal(size=600)
DESIGNS = get_args(Design)


def post(client, path, **body):
    return client.post(path, json={name: np.asarray(values).tolist() for name, values in body.items()})


def texts(response):
    assert response.status_code == 200, response.text
    return [node.text for node in ElementTree.fromstring(response.data).iter("{http://www.w3.org/2000/svg}text")]


def test_the_picture_states_the_verdict_of_classify(client):
    for y, word in ((E, "NULL"), (E + X, "SIGNAL")):
        picture, answer = post(client, "/v1/plot?format=svg", x=X, y=y), post(client, "/v1/classify", x=X, y=y).json
        assert word in texts(picture)
        assert ("higher" in texts(picture)) == answer["signal"]
        assert (picture.headers["X-Verdict"], float(picture.headers["X-P-Value"])) == (word.lower(), answer["p_value"])


@pytest.mark.parametrize("route", ["/v1/plot", "/v1/lineup"])
def test_every_design_draws_something_of_its_own(client, route):
    images = [post(client, route, x=X, y=E + X, design=design, format="png").data for design in DESIGNS]
    assert len(set(images)) == len(DESIGNS)
    for image in images:
        red, _, blue = np.asarray(Image.open(io.BytesIO(image)), int).T
        assert np.mean(blue - red > 40) > 0.002


def residuals(y, **more):
    return Plot(X, y, "residual", fitted=X, **more)


INSIDE = (X > 6) & (X < 8)
BEFORE = residuals(RNG.normal(size=600) + np.sin(X) * 2)


@pytest.mark.parametrize(
    ("plot", "options", "pattern", "label"),
    [
        (residuals(E + 2 * INSIDE), Options(), "nonlinear", "higher"),
        (residuals(E * (1 + 4 * INSIDE)), Options(), "heteroskedastic", "wider"),
        (residuals(E * (1 + 3 * (X < 3)) - 2 * INSIDE), Options(judge="mean"), "nonlinear", "mean below 0"),
        (residuals((E - 1.28) + 2 * INSIDE), Options(judge="quantile", tau=0.9), "nonlinear", "0.9 quantile above 0"),
        (residuals(E + np.sin(X) * 2 + 3 * INSIDE, reference=BEFORE), Options(), "nonlinear", "higher than before"),
    ],
)
def test_the_marked_region_is_the_planted_one(plot, options, pattern, label):
    (region,) = [region for region in choose_null(plot, options, Limits()).locate(pattern) if region.label == label]
    assert region.x == pytest.approx((6, 8), abs=0.45)


def test_a_hole_is_boxed():
    kept = (np.abs(X - 5) > 2) | (np.abs(E) > 0.8)
    hole = choose_null(Plot(X[kept], E[kept]), Options(), Limits()).locate("other")[0]
    assert hole.label == "fewer points"
    assert (*hole.x, *hole.y) == pytest.approx((3, 7, -0.8, 0.8), abs=0.7)


def test_the_curve_is_lowess():
    y = np.sin(X) + E
    curve = smooth.loess(X, y, spans=(0.25,))
    np.testing.assert_allclose(curve.y, lowess(y, X, frac=0.25, it=0, xvals=curve.x), atol=0.08)


def test_the_band_holds_a_straight_line_95_times_in_100():
    curves = [smooth.loess(X, X + RNG.normal(size=600) * (1 + X / 5)) for _ in range(100)]
    assert np.mean([(c.low < c.x) & (c.x < c.high) for c in curves]) == pytest.approx(0.95, abs=0.03)


def test_dots_are_painted_where_they_belong():
    for centre in ([20.0, 10.0], [20.5, 10.5], [31.4, 7.1]):
        canvas = Canvas(40, 20, [Dots(np.array([centre]), 3, "#000000")])
        ink = 255 - np.asarray(Image.open(io.BytesIO(canvas.encode("png"))).convert("L"), float)
        found = [np.average(places + 0.5, weights=ink) for places in np.indices(ink.shape)[::-1]]
        assert found == pytest.approx(centre, abs=0.2)


@pytest.mark.parametrize(
    "name", ["$\\frac{a$", "<script>&</script>", "重さ (kg) 😀", "גובה", "a\x00b\ud7ff", "long " * 999]
)
def test_names_and_labels_stay_plain_text(client, name):
    body = {name: E[:60].tolist(), "x": [name, "b", "c"] * 20, "y": name}
    drawn = texts(client.post("/v1/plot?format=svg", json=body))
    assert sum(text.startswith(name[:20] if name.isprintable() else "a b") for text in drawn) == 2
    assert max(map(len, drawn)) < 100
    assert client.post("/v1/plot", json=body).status_code == 200


def test_ticks_are_round_and_distinct():
    assert [label for _, label in number_ticks(-0.02, 0.93, 5)] == ["0", "0.2", "0.4", "0.6", "0.8"]
    assert [label for _, label in number_ticks(1e9, 1e9 + 2, 2)] == [
        "1.000000000e+09",
        "1.000000001e+09",
        "1.000000002e+09",
    ]


AWKWARD = {
    "ten": (X[:10], E[:10]),
    "two levels": (X.round() > 5, E > 0),
    "a line": (X[:50], X[:50]),
    "one spot and one more": (np.arange(40) > 38, np.arange(40) > 38),
    "huge": ((X[:50] - 5) * 3.5e307, E[:50].clip(-1, 1) * 1.7e308),
    "tiny": (X[:50] * 1e-320, E[:50] * 1e-320),
    "last bits": (1 + X[:50].round() * 2.3e-16, 1e15 + E[:50].round()),
    "far outlier": (np.append(X[:50], 1e30), np.append(E[:50], -1e30)),
    "constant predictions": (np.ones(50), E[:50]),
    "flat on the response's scale": (np.arange(1, 13) * 1e-20, 1 + np.arange(12) % 2 * 2.3e-16),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_points_get_a_picture_if_they_get_a_verdict(client, name):
    x, y = (values * 1.0 for values in AWKWARD[name])
    drawn = 0
    for body in ({"x": x, "y": y}, {"fitted": x, "residuals": y}, {"fitted": x, "residuals": y, "judge": "quantile"}):
        status = post(client, "/v1/classify?include=diagnostics", **body).status_code
        assert status in (200, 422)
        for route in ("plot?", "lineup?size=2&"):
            assert post(client, f"/v1/{route}format=svg", **body).status_code == status, (route, list(body))
            for design in DESIGNS:
                response = post(client, f"/v1/{route}format=svg&design={design}", **body)
                assert response.status_code in (200, 422), (route, design)
                if response.status_code == 200:
                    assert not re.search(r"\b(nan|inf)\b", response.text)
                    drawn += 1
                elif status == 200:
                    assert response.json["code"] == "conflicting_options", (route, design)
        for method in ("parametric", "bootstrap", "distribution"):
            assert post(client, f"/v1/lineup?size=2&null_method={method}", **body).status_code in (200, 422), method
    assert drawn >= 8


def test_the_size_of_an_svg_is_bounded():
    columns = dict(zip("xy", RNG.uniform(size=(2, 200_000)), strict=True))
    for design in DESIGNS:
        assert len(plotsignal.draw(columns, design=design, format="svg").content) < 1_500_000


@pytest.mark.parametrize("format", ["png", "svg"])
def test_threads_draw_what_one_alone_would(format):
    def draw(design):
        return plotsignal.draw({"x": X, "y": E + X}, design=design, format=format).content

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw, DESIGNS * 2)) == [draw(design) for design in DESIGNS] * 2


def test_the_service_starts_without_the_drawing_libraries():
    check = "import sys, plotsignal.web.app; assert not {'matplotlib', 'contourpy', 'scipy.stats'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("is_turned", [False, True])
def test_an_image_of_a_qq_plot_is_judged_on_its_straightness(client, is_turned):
    straight = normal_quantiles(E[:80]) + 0.03 * E[80:160]
    for sample, verdict in ((straight, "null"), (np.exp(0.7 * straight), "signal")):
        image = qq_image(sample, is_turned)
        assert client.post("/v1/classify?kind=qq", data=image).json["verdict"] == verdict
        assert client.post("/v1/plot?kind=qq", data=image).headers["X-Verdict"] == verdict


def test_the_nulls_of_a_residual_image_lie_where_its_points_do(client):
    panels = client.post("/v1/lineup?kind=residual", data=as_png(np.array([X[:80], E[:80]]))).json["panels"]
    assert np.ptp([np.mean(panel["y"]) for panel in panels]) < 0.1 * np.std(panels[0]["y"])


def outage(name):
    """A batch with this fault in a tenth of its rows, and its reference."""
    y_true, y_pred, broken = 20 + X + E, 20 + X, np.arange(600) % 10 == 0
    faults = {"stuck": -999, "out of range": 60 * y_pred, "missing": np.nan}
    batch = {"y_true": y_true, "y_pred": np.where(broken, faults.get(name, y_pred), y_pred)}
    batch["y_true"] = y_true * np.where(broken & (name == "gross"), 60, 1)
    earlier = np.random.default_rng(1).uniform(20, 30, 3000)
    return batch, {"y_pred": earlier, "y_true": earlier + np.random.default_rng(2).normal(size=3000)}


@pytest.mark.parametrize(
    ("name", "label"),
    [("stuck", "one prediction"), ("out of range", "out of range"), ("gross", "gross errors"), ("missing", "missing")],
)
def test_an_outage_is_named_and_red_and_leaves_room_for_the_other_rows(name, label):
    batch, reference = outage(name)
    assert f">{label}: " in plotsignal.draw(batch, reference=reference, format="svg").content.decode()
    red, green, blue = np.asarray(Image.open(io.BytesIO(plotsignal.draw(batch, reference=reference).content)), int).T
    assert ((red - green > 80) & (green < 120))[:, 90:].sum() > 100
    across, down = np.nonzero(blue - red > 40)
    assert np.ptp(across) > 300
    assert np.ptp(down) > 150


@pytest.mark.parametrize("left", [0, 1, 2])
@pytest.mark.parametrize("design", [None, *DESIGNS])
def test_a_batch_with_next_to_no_predictions_is_drawn_or_refused(left, design):
    batch, reference = outage("missing")
    batch["y_pred"][1 + left :] = np.nan
    try:
        drawn = plotsignal.draw(batch, reference=reference, format="svg", design=design).content.decode()
        assert f"missing: {600 - left} of 600 rows" in drawn
    except plotsignal.InputError:
        assert design not in (None, "points", "scatter")


@pytest.mark.parametrize("n", [10, 12, 13, 24])
def test_a_few_points_have_room_for_a_box(n):
    assert choose_null(Plot(X[:n], X[:n] ** 2), Options(), Limits()).locate("other")


def test_the_curve_does_not_join_the_means_of_a_few_values():
    x = np.repeat(np.arange(20.0), 30)
    assert smooth.loess(x, 0.1 * E + (x == 10)).y.max() < 0.5


def test_quantile_residuals_get_their_limits():
    mean = np.exp(X / 5)
    counts = {"y_pred": mean, "y_true": np.random.default_rng(0).poisson(mean)}
    drawn = [plotsignal.draw(counts, family=family, format="svg").content.decode() for family in ("poisson", None)]
    assert ["within ±2" in svg for svg in drawn] == [True, False]


def test_an_images_panels_are_drawn_in_their_axes_units():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    plain, logarithmic = figure.subplots(1, 2)
    plain.scatter(500 + 50 * X[:100], E[:100], s=14)
    logarithmic.scatter(10 ** (X[:100] / 2.5), X[:100] + E[:100], s=14)
    logarithmic.set_xscale("log")
    drawn = re.findall(r">([^<>]+)</text>", plotsignal.draw(figure, format="svg").content.decode())
    assert {"A signal in 1 of 2 panels", "Panel 1", "Panel 2", "600", "800", "10", "100", "1,000"} <= set(drawn)
