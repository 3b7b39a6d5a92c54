import base64

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from plotsignal.startup import curve, picture
from plotsignal.stats.p_values import holm


def plot(seed, slope=0.0, n=200, names=("x", "y"), **fields):
    x, noise = np.random.default_rng(seed).normal(size=(2, n))
    return dict(zip(names, [x.tolist(), (slope * x + noise).tolist()], strict=True)) | fields


def test_results_are_ranked_and_a_bad_plot_spoils_no_other(post, assert_as_alone):
    plots = [
        plot(1, id="noise"),
        {"id": "short", "x": [1, 2], "y": [1, 2]},
        plot(2, 2, id="strong"),
        7,
        plot(3, 20, id=0),
        plot(4, id="typo", alhpa=0.1),
    ]
    answer = post({"plots": plots})
    results = answer["results"]
    assert [result["id"] for result in results[:3]] == [0, "strong", "noise"]
    errors = {result["id"]: result["error"]["code"] for result in results[3:]}
    assert errors == {"short": "too_few_points", 4: "invalid_table", "typo": "unknown_option"}
    assert answer["summary"] == {"signal": 2, "null": 1, "error": 3}
    assert_as_alone(results[2], plot(1))
    # Holm counts the three that were judged.
    assert results[0]["p_adjusted"] == pytest.approx(3 * results[0]["p_value"], abs=0)


def test_the_verdict_uses_the_adjusted_p_value(post):
    body = {"plots": [plot(seed) for seed in range(100)], "min_effect": 0, "alpha": 0.05}
    lucky = [result for result in post(body)["results"] if result["p_value"] <= 0.05 < result["p_adjusted"]]
    assert lucky
    assert {(result["verdict"], result["signal"], result["pattern"]) for result in lucky} == {("null", False, "none")}


@pytest.mark.parametrize("seed", range(5))
def test_holm_agrees_with_statsmodels(seed):
    p_values = np.random.default_rng(seed).uniform(size=30).round(1) ** 4
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_a_plots_options_and_reference_outrank_the_batchs(by_id):
    names = ("fitted", "residuals")
    plots = [
        plot(1, 2, names=names, id="shared"),
        plot(1, 2, names=names, id="own", judge="distribution", reference=plot(2, 0, 1000, names)),
    ]
    results = by_id({"plots": plots, "reference": plot(2, 2, 1000, names)}, judge="mean")
    assert [(results[name]["input"]["judge"], results[name]["signal"]) for name in ("shared", "own")] == [
        ("mean", False),
        ("distribution", True),
    ]


def test_an_image_is_a_plot(by_id, client):
    image = picture(curve(60))
    results = by_id({"plots": [{"image": base64.b64encode(data).decode()} for data in (image, image[:40])]})
    alone = client.post("/v1/classify", data=image).json
    assert (results[1].get("input"), results[1].get("error", {}).get("code")) == (alone.get("input"), alone.get("code"))
    assert results[2]["error"]["code"] == "unreadable_image"


def test_an_empty_batch(post):
    assert post({"plots": []}) == {"results": [], "summary": {"signal": 0, "null": 0, "error": 0}, "warnings": []}


def test_what_is_no_batch_is_refused(post):
    assert post(plot(1))["code"] == "not_a_batch"
    assert post({"plots": [plot(1)]}, pairs="all")["code"] == "conflicting_options"
    assert post({"plots": [plot(1)], **plot(2)})["code"] == "conflicting_options"
    assert "/v1/classify/batch" in post({"plots": [plot(1)]}, route="/v1/classify")["detail"]


def test_limits(post, make_client):
    small = make_client(max_batch_plots=3, max_batch_points=500)
    assert post({"plots": [plot(1, n=10)] * 4}, to=small)["code"] == "too_many_plots"
    assert post({"plots": [plot(1)] * 3}, to=small)["code"] == "too_many_points"
    # A shared reference is worked through once for each plot.
    assert post({"plots": [plot(1, n=10)] * 3, "reference": plot(2)}, to=small)["code"] == "too_many_points"
