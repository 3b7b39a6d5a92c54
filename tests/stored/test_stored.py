"""What users saved with release 1.0.0 still opens. That release wrote the files here: never write them anew."""

import json
from pathlib import Path

import pytest

from tests.golden.requests import image


def saved(name):
    return [json.loads(line) for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", saved("seeds.jsonl"), ids=lambda case: case["name"])
def test_a_saved_seed_gives_its_position(client, case):
    for seed, position in case["positions"]:
        assert client.post(f"/v1/lineup?seed={seed}&{case['query']}", json=case["body"]).json["position"] == position


@pytest.mark.parametrize(("drawn", "seed", "position"), [(1, 3100500315, 16), (2, 4272171227, 11), (3, 1230234621, 20)])
def test_the_seed_that_an_image_was_given_outlasts_the_detector(client, drawn, seed, position):
    assert client.post(f"/v1/lineup?seed={seed}", data=image(drawn)).json["position"] == position


@pytest.mark.parametrize("lineup", saved("lineups.jsonl"))
def test_a_saved_lineup_is_judged_whole(client, lineup):
    answer = client.post("/v1/lineup/evaluate", json=lineup).json
    assert sorted(answer["ranking"]) == [1, 2, 3]
    assert answer["p_value"] == pytest.approx((answer["ranking"].index(lineup["position"]) + 1) / 3)
    for judged, panel in zip(answer["panels"], lineup["panels"], strict=True):
        assert (judged["input"]["n"], judged["input"]["kind"]) == (len(panel["x"]), lineup["kind"])
