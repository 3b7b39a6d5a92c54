import json

import numpy as np
import pandas as pd

import plotsignal


def log(seed, n):
    rng = np.random.default_rng(seed)
    y_pred = rng.normal(size=n)
    inputs = {"van": rng.choice(["small", "large"], n), "depot": rng.choice(["N", "S", "W"], n)}
    inputs |= {"km": rng.lognormal(3, 1, n), "shop": rng.integers(1000, 1040, n)}
    return pd.DataFrame({"y_pred": y_pred, "y_true": y_pred + rng.normal(size=n)} | inputs)


def test_several_columns_make_a_group_of_each_combination(post, assert_as_alone):
    now, before = log(1, 1200), log(2, 3000)
    rows, earlier = ((each.van == "large") & (each.depot == "S") for each in (now, before))
    now["y_true"] += rows
    now.loc[(now.van == "small") & (now.depot == "N"), "depot"] = before.loc[::5, "depot"] = None
    results = post(now, before, group_by="van, depot", alpha=0.01)["results"]
    found = {result["id"]: result for result in results}
    assert found["van = large, depot = S"]["signal"]
    assert not found["van = small, depot is missing"]["signal"]
    assert_as_alone(found["van = large, depot = S"], now[rows], before[earlier & before.depot.notna()])
    assert len(plotsignal.classify_batch(log(3, 600), group_by=["van", "depot"]).results) == 6


def test_a_name_with_a_comma_is_one_column(by_id):
    assert set(by_id(log(1, 200).rename(columns={"van": "van,depot"}), group_by="van,depot")) == {"small", "large"}


def test_numbers_are_cut_where_the_reference_says(by_id):
    before, now = log(2, 3000), log(1, 1200)
    results = by_id(now, before, group_by="km")
    assert len(results) == 8
    assert set(by_id(log(3, 900), before, group_by="km")) == set(results)
    for label, result in results.items():
        assert result["input"]["n"] == len(now.query(label))


def test_codes_stay_labels(by_id):
    assert len(by_id(log(1, 2000), group_by="shop")) == 40
    assert len(by_id(log(1, 4000).assign(shop=np.arange(4000) % 120 * 17), group_by="shop")) == 8
    assert len(by_id(log(1, 300), group_by="shop")) == 8
    assert len(by_id(log(1, 300).rename(columns={"shop": "shop_id"}), group_by="shop_id")) == 40


def test_long_names_and_labels_are_not_repeated_in_full(post):
    table = log(1, 400)
    body = {
        "g": ["g" * 1000 + str(row % 20) for row in range(400)],
        "n" * 50_000: list(table.km),
        "y": list(table.y_true),
    }
    answer = post(body, group_by="g")
    assert len({result["id"] for result in answer["results"]}) == 20
    assert len(json.dumps(answer)) < 50_000


def test_the_draws_of_units_count_against_the_limit(post, make_client):
    table, client = log(1, 300), make_client(max_batch_points=400_000)
    assert post(table, to=client, group_by="depot", unit="shop")["code"] == "too_many_plots"
    assert post(table, to=client, group_by="van", unit="shop")["summary"]["error"] == 0
