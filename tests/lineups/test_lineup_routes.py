import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

RNG = np.random.default_rng(0)
X = RNG.uniform(-1, 1, 120).round(3)
NOISE = RNG.normal(size=120).round(2)
CURVE = {"x": X.tolist(), "y": (5 * X**2 + NOISE).round(2).tolist()}
LABELS = ["a" if value > 0 else "b" for value in NOISE]


def lineup(client, body=CURVE, **options):
    response = client.post("/v1/lineup", json={**body, **options})
    assert response.status_code == 200, response.text
    return response


def refusal(client, route, **body):
    response = client.post(f"/v1/lineup{route}", json=body)
    return response.status_code, response.json["code"]


def test_the_data_are_at_the_position(client):
    answer = lineup(client).json
    pairs = [sorted(zip(panel["x"], panel["y"], strict=True)) for panel in answer["panels"]]
    data = sorted(zip(CURVE["x"], CURVE["y"], strict=True))
    assert [k for k, panel in enumerate(pairs, 1) if panel == data] == [answer["position"]]
    assert len(pairs) == 20
    assert pairs == [list(zip(panel["x"], panel["y"], strict=True)) for panel in answer["panels"]]


def test_the_seed_reproduces_a_lineup_whatever_the_row_order(client):
    first = lineup(client).json
    reversed_rows = {name: values[::-1] for name, values in CURVE.items()}
    assert lineup(client, reversed_rows, seed=first["seed"]).json == first
    assert len({lineup(client, seed=seed, size=4).json["position"] for seed in range(20)}) == 4


def test_a_rorschach_lineup_lacks_the_data(client):
    answer = lineup(client, rorschach=True).json
    judged = client.post("/v1/lineup/evaluate", json=answer).json
    assert answer["position"] is None
    assert "p_value" not in judged
    assert min(panel["p_value"] for panel in judged["panels"]) > 1e-4


CHANCES = (X + 1.1) / 2.2
SIGNALS = {
    "scatter": CURVE,
    "residuals": {"fitted": CURVE["x"], "residuals": (NOISE * np.exp(2 * X)).tolist()},
    "bias": {"fitted": CURVE["x"], "residuals": (NOISE + 1).tolist()},
    "0/1": {"y_pred": CHANCES.tolist(), "y_true": (RNG.random(120) > CHANCES).astype(int).tolist()},
    "quantile": {"fitted": CURVE["x"], "residuals": NOISE.tolist(), "judge": "quantile", "tau": 0.9},
    "qq": {"y": np.exp(NOISE).tolist(), "kind": "qq"},
    "qq design": {"x": CURVE["x"], "y": np.exp(NOISE).tolist(), "design": "qq"},
    "labels": {"x": LABELS, "y": NOISE.tolist()},
    "time": {"x": np.arange("2026-01-01", "2026-05-01", dtype="M8[D]").astype(str).tolist(), "y": sorted(NOISE)},
    "colours": {"x": CURVE["x"], "y": NOISE.tolist(), "team": LABELS, "group": "team"},
    "reference": {
        "fitted": CURVE["x"],
        "residuals": (NOISE + 3 * X).tolist(),
        "reference": {"fitted": np.linspace(-1, 1, 300).tolist(), "residuals": RNG.normal(size=300).tolist()},
    },
}


@pytest.mark.parametrize("name", SIGNALS)
def test_a_lineup_can_be_sent_back_and_its_signal_is_found(client, name):
    answer = lineup(client, SIGNALS[name]).json
    judged = client.post("/v1/lineup/evaluate", json=answer).json
    assert (judged["pick"], judged["p_value"]) == (answer["position"], 0.05)
    assert judged["panels"][answer["position"] - 1]["signal"]
    assert lineup(client, SIGNALS[name], format="png").mimetype == "image/png"


def test_each_panel_gets_the_answer_that_it_would_alone(client):
    panels = [CURVE, {"x": CURVE["x"], "y": NOISE.tolist()}, {"x": CURVE["y"], "y": CURVE["x"]}]
    judged = client.post("/v1/lineup/evaluate", json={"panels": panels, "position": 2}).json
    alone = [client.post("/v1/classify", json=panel).json for panel in panels]
    assert [panel["p_value"] for panel in judged["panels"]] == pytest.approx([a["p_value"] for a in alone], rel=1e-3)
    assert [panel["signal"] for panel in judged["panels"]] == [True, False, True]
    assert judged["p_value"] == 1


def test_very_strong_panels_are_ordered_by_their_score(client):
    x, e = RNG.normal(size=(2, 2000))
    weaker, stronger = ({"x": x.tolist(), "y": (x + noise * e).tolist()} for noise in (1.5, 0.5))
    for panels in ([weaker, stronger], [stronger, weaker]):
        judged = client.post("/v1/lineup/evaluate", json={"panels": panels}).json
        assert judged["panels"][0]["p_value"] == judged["panels"][1]["p_value"]
        assert panels[judged["pick"] - 1] is stronger


def test_nullabors_table_is_read_in_numeric_order(client):
    answer = lineup(client, size=12).json
    rows = [f"{a},{b},{k}" for k, p in enumerate(answer["panels"], 1) for a, b in zip(p["x"], p["y"], strict=True)]
    judged = client.post("/v1/lineup/evaluate", data="\n".join(["wt,mpg,.sample", *rows[::-1]])).json
    assert judged == {**judged, "pick": answer["position"]}
    listed = client.post("/v1/lineup/evaluate", json=answer).json
    assert judged["ranking"] == listed["ranking"]


def test_our_own_picture_gives_the_position(client):
    picture = lineup(client, format="png")
    position = lineup(client, seed=int(picture.headers["X-Lineup-Seed"])).json["position"]
    judged = client.post("/v1/lineup/evaluate", data=picture.data).json
    assert (len(judged["panels"]), judged["pick"]) == (20, position)


def test_a_picture_holds_nothing_but_the_panels(client):
    assert Image.open(io.BytesIO(lineup(client, format="png").data)).info == {}
    svg = ElementTree.fromstring(lineup(client, format="svg").data)
    assert {node.tag.partition("}")[2] for node in svg} == {"defs", "path", "text"}
    assert [node.text for node in svg.findall("{*}text")] == [str(number) for number in range(1, 21)]
    dots = [node for node in svg.findall("{*}path") if "linecap: round" in node.get("style")]
    assert len({node.get("style") for node in dots}) == 1
    assert sum(node.get("d").count("M") for node in dots) == 20 * len(CURVE["x"])


@pytest.mark.parametrize(
    ("route", "body", "expected"),
    [
        ("", {**CURVE, "null_method": "rotate"}, (422, "conflicting_options")),
        ("", {**SIGNALS["bias"], "null_method": "rotate"}, (422, "conflicting_options")),
        ("", {**SIGNALS["0/1"], "null_method": "permute"}, (422, "conflicting_options")),
        ("", {**CURVE, "distribution": "lognormal"}, (422, "outside_distribution")),
        ("", {**CURVE, "size": 1}, (422, "invalid_option")),
        ("", {**SIGNALS["colours"], "design": "hexbin", "format": "png"}, (422, "conflicting_options")),
        ("/evaluate", {"panels": [CURVE]}, (422, "too_few_panels")),
        ("/evaluate", {"panels": []}, (422, "too_few_panels")),
        ("/evaluate", {"panels": [CURVE, CURVE], "position": 3}, (422, "invalid_option")),
        ("/evaluate", {"panels": [CURVE, {"x": [1, 2], "y": [1, 2]}]}, (422, "too_few_points")),
        ("/evaluate", {"panels": [CURVE, 7]}, (422, "invalid_table")),
        ("/evaluate", {"panels": [CURVE, {**CURVE, "kind": "residual"}]}, (422, "unknown_option")),
        ("", {"x": ["a", "b" * 20_000] * 60, "y": CURVE["y"], "size": 100}, (413, "body_too_large")),
        ("/evaluate", {"panels": [{}] * 101}, (413, "too_many_panels")),
        ("/evaluate", CURVE, (422, "ambiguous_columns")),
    ],
)
def test_refusals(client, route, body, expected):
    assert refusal(client, route, **body) == expected


def test_the_limit_on_points_counts_all_panels(make_client):
    client = make_client(max_points=1000)
    assert refusal(client, "", **CURVE) == (413, "too_many_points")
    assert refusal(client, "/evaluate", panels=[CURVE] * 9) == (413, "too_many_points")


def test_no_negative_zero_marks_a_null(client):
    assert "-0.0," not in json.dumps(lineup(client, {"y": NOISE.round().tolist(), "kind": "qq"}).json)
