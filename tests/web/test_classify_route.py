import base64
import gzip
import io
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

RNG = np.random.default_rng(2)
X = RNG.uniform(-1, 1, 300)
NOISE = RNG.normal(size=300)
CURVE = X**2 + 0.1 * NOISE


def columns(**named):
    return {name: np.asarray(values).tolist() for name, values in named.items()}


def as_csv(**named):
    rows = zip(*columns(**named).values(), strict=True)
    return "\n".join([",".join(named), *(",".join(map(repr, row)) for row in rows)]).encode()


def assert_problem(response, status, code):
    assert (response.status_code, response.mimetype) == (status, "application/problem+json")
    assert (response.json["status"], response.json["code"]) == (status, code)


def test_the_answer(client, models):
    answer = client.post("/v1/classify", json=columns(x=[*X, np.nan], y=[*CURVE, 1])).json
    assert list(answer) == [
        *("verdict", "signal", "probabilities", "p_value", "effect_size", "pattern"),
        *("features", "input", "model", "warnings"),
    ]
    assert (answer["verdict"], answer["signal"], answer["pattern"]) == ("signal", True, "nonlinear")
    assert sum(answer["probabilities"].values()) == pytest.approx(1)
    assert 0 < answer["p_value"] < 1e-3
    assert answer["features"]["correlation"] == pytest.approx(np.corrcoef(X, CURVE)[0, 1])
    assert answer["input"] == {
        **{"source": "points", "kind": "scatter", "judge": None, "family": None, "link": None},
        **{"n": 300, "dropped": 1, "columns": {"x": "x", "y": "y"}},
    }
    assert answer["model"] == {"version": models["verdict"].manifest.version, "device": "cpu"}


def test_alpha_moves_the_verdict(client):
    body = columns(x=X, y=NOISE)
    p_value = client.post("/v1/classify", json=body).json["p_value"]
    strict = client.post("/v1/classify", json={**body, "alpha": p_value * 0.99, "min_effect": 0}).json
    lenient = client.post(f"/v1/classify?alpha={(1 + p_value) / 2}&min_effect=0", json=body).json
    assert (strict["verdict"], strict["pattern"], lenient["verdict"]) == ("null", "none", "signal")


def test_every_way_of_sending_gives_one_answer(client):
    csv = as_csv(a=X, b=NOISE, c=CURVE)
    route = "/v1/classify?x=a&y=b"
    answers = [
        client.post(route, data=csv),
        client.post(route, data=csv, content_type="application/x-www-form-urlencoded"),
        client.post(route, data=gzip.compress(csv), headers={"Content-Encoding": "gzip"}),
        client.post(route, data={"upload": (io.BytesIO(csv), "cars.csv")}),
        client.post("/v1/classify", data={"file": (io.BytesIO(csv), "cars.csv"), "x": "a", "y": "b"}),
        client.post("/v1/classify", json={**columns(a=X, b=NOISE, c=CURVE), "x": "a", "y": "b"}),
    ]
    assert answers[0].status_code == 200
    assert len({answer.data for answer in answers}) == 1


def test_shifts_scales_and_row_order_do_not_matter(client):
    rng = np.random.default_rng(3)
    for _ in range(10):
        x, y = rng.normal(size=(2, 80)).round(1)
        order = rng.permutation(80)
        first = client.post("/v1/classify", json=columns(x=x, y=y)).json
        second = client.post("/v1/classify", json=columns(x=8 * x[order] - 64, y=y[order] / 4 + 2)).json
        assert second["p_value"] == pytest.approx(first["p_value"], rel=1e-3)


def test_a_reference_as_a_field_or_a_part(client):
    old, new = ({"y_true": X[rows] + CURVE[rows], "y_pred": X[rows]} for rows in (slice(200), slice(200, None)))
    alone = client.post("/v1/classify", json=columns(**new)).json
    as_field = client.post("/v1/classify", json={**columns(**new), "reference": columns(**old)}).json
    parts = {"file": (io.BytesIO(as_csv(**new)), "new.csv"), "reference": (io.BytesIO(as_csv(**old)), "old.csv")}
    assert client.post("/v1/classify", data=parts).json == as_field
    assert alone["p_value"] < 1e-3 < as_field["p_value"]


def test_constant_predictions_are_judged_for_bias(client):
    answer = client.post("/v1/classify", json=columns(y_true=NOISE + 5, y_pred=np.full(300, 4.0))).json
    assert (answer["pattern"], answer["features"]) == ("bias", None)
    assert answer["warnings"]


def test_points_are_included_on_request(client):
    assert client.post("/v1/classify?include=points", json=columns(x=X, y=NOISE)).json["points"] == columns(
        x=X, y=NOISE
    )


def test_scagnostics_start_at_three_points(client):
    answer = client.post("/v1/scagnostics", json=[[0, 0], [1, 1], [2, 4]]).json
    assert (list(answer), answer["features"]["monotonic"]) == (["features", "input"], pytest.approx(1))
    assert_problem(client.post("/v1/scagnostics", json=[[0, 0], [1, 1]]), 422, "too_few_points")


STEPS = np.arange(100.0)
AWKWARD = {
    "perfect line": (STEPS, 2 * STEPS),
    "two spots": (STEPS % 2, STEPS % 2),
    "four spots": (STEPS % 2, STEPS // 50),
    "lattice": (STEPS % 10, STEPS // 10),
    "far outlier": (np.append(X, 1e15), np.append(NOISE, -1e15)),
    "negative": (X - 5, NOISE - 50),
    "last bit": (1 + np.finfo(float).eps * (STEPS % 2), 1 + np.finfo(float).eps * (STEPS % 3)),
    "huge": (1e300 * X, 1e300 * NOISE),
    "largest": (1.7e308 * X, 1.7e308 * np.tanh(NOISE)),
    "tiny": (1e-310 * X, 1e-310 * NOISE),
}


@pytest.mark.parametrize("kind", ["scatter", "residual"])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_get_finite_answers(client, name, kind):
    x, y = AWKWARD[name]
    response = client.post(f"/v1/classify?kind={kind}", json=columns(x=x, y=y))
    assert response.status_code == 200, response.json
    answer = response.json
    numbers = [
        answer["p_value"],
        answer["effect_size"],
        *answer["probabilities"].values(),
        *answer["features"].values(),
    ]
    assert all(number is not None and -1 <= number <= 1 for number in numbers), answer


GOOD = json.dumps(columns(x=X, y=NOISE))


@pytest.mark.parametrize(
    ("query", "body", "status", "code"),
    [
        ("", json.dumps(columns(x=X[:9], y=NOISE[:9])), 422, "too_few_points"),
        ("", "x,y\n", 422, "too_few_points"),
        ("", "[]", 422, "too_few_points"),
        ("", json.dumps(columns(x=X, y=0 * X)), 422, "constant_axis"),
        ("", json.dumps(columns(x=0 * X, y=X)), 422, "constant_axis"),
        ("", json.dumps(columns(y_true=X, y_pred=X)), 422, "constant_axis"),
        ("", json.dumps(columns(x=X, y=X[1:])), 422, "unequal_lengths"),
        ("", "", 400, "empty_body"),
        ("", "%!PS-Adobe-3.0", 415, "unsupported_format"),
        ("colour=red", GOOD, 422, "unknown_option"),
        ("alpha=nan", GOOD, 422, "invalid_option"),
        ("include=everything", GOOD, 422, "invalid_option"),
        ("alpha=0.1&alpha=0.2", GOOD, 422, "conflicting_options"),
        ("judge=mean", GOOD, 422, "conflicting_options"),
        ("kind=residual&tau=0.9", GOOD, 422, "conflicting_options"),
        ("x=a", json.dumps({"image": base64.b64encode(b"GIF89a").decode()}), 422, "conflicting_options"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(client, query, body, status, code):
    assert_problem(client.post(f"/v1/classify?{query}", data=body), status, code)


def test_errors_of_http_are_problems_too(client):
    assert_problem(client.get("/v1/nothing"), 404, "not_found")
    assert_problem(client.get("/v1/classify"), 405, "method_not_allowed")
    assert_problem(
        client.post("/v1/classify", data=GOOD, headers={"Content-Encoding": "br"}), 415, "unsupported_encoding"
    )
    for content_type in ("multipart/form-data", "multipart/form-data; boundary=b"):
        assert_problem(client.post("/v1/classify", data=GOOD, content_type=content_type), 400, "invalid_multipart")


def test_limits_are_settings(make_client):
    client = make_client(max_points=299)
    assert_problem(client.post("/v1/classify", data=GOOD), 413, "too_many_points")
    assert client.get("/v1/model").json["limits"]["max_points"] == 299


def test_slips_of_the_hand_never_give_a_500(client):
    rng = np.random.default_rng(4)
    bodies = [as_csv(x=X[:14].round(2), y=NOISE[:14].round(2)), json.dumps(columns(x=range(14), y=range(14))).encode()]
    slips = [b"", *(bytes([byte]) for byte in b'",;\t\n\r []{}:.-#e\xe9'), b"null", b"2024-01-01"]
    for attempt in range(400):
        body = bytearray(bodies[attempt % 2])
        for place in rng.integers(len(body), size=rng.integers(1, 4)):
            body[place : place + rng.integers(3)] = slips[rng.integers(len(slips))]
        assert client.post("/v1/scagnostics", data=bytes(body)).status_code < 500, body


def test_second_opinions_are_included_on_request(client):
    answer = client.post("/v1/classify?include=shape&include=forest", json=columns(x=X, y=X**2 + 0.04 * NOISE)).json
    assert answer["shape"]["label"] == "quadratic"
    assert sum(answer["shape"]["probabilities"].values()) == pytest.approx(1, abs=1e-4)
    assert answer["forest"]["signal"] > 0.5 > answer["forest"]["null"]


def test_an_image_by_each_way_of_sending(client):
    centres = np.c_[320 + 250 * X[:80], 400 - 280 * CURVE[:80]]
    picture = Image.new("RGB", (640, 480), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((50, 20, 600, 455), outline="black")
    for centre in centres:
        pen.circle(tuple(centre), 3, fill="navy")
    file = io.BytesIO()
    picture.save(file, "PNG")
    png, route = file.getvalue(), "/v1/classify?include=points"

    answer = client.post(route, data=png).json
    assert (answer["verdict"], answer["input"]["source"]) == ("signal", "image")
    found = np.c_[answer["points"]["x"], answer["points"]["y"]]
    assert np.median(np.linalg.norm(found[:, None] - centres, axis=2).min(axis=1)) < 2
    assert client.post(route, data={"file": (io.BytesIO(png), "plot.png")}).json == answer
    for prefix in ("", "data:image/png;base64,"):
        assert client.post(route, json={"image": prefix + base64.b64encode(png).decode()}).json == answer
