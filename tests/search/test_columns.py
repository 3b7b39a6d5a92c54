import numpy as np
import pandas as pd
import pytest

N = 300


def deliveries(seed, missed=1.0):
    rng = np.random.default_rng(seed)
    km, stops = rng.uniform(0, 10, N), rng.integers(5, size=N)
    predicted = 20 + 3 * stops + rng.normal(size=N)
    return pd.DataFrame(
        {
            "Unnamed: 0": range(N),
            "order_id": rng.permutation(N),
            "ticket": [f"t{row}" for row in range(N)],
            "at": pd.date_range(f"202{seed}-01-01", periods=N, freq="h"),
            "van": rng.choice(["small", "large", "NA"], N),
            "km": km,
            "stops": stops,
            "predicted": predicted,
            "actual": predicted + missed * np.sin(km * np.pi / 2.5) + rng.normal(size=N),
        }
    )


def test_pairs_of_numeric_columns_are_as_alone(post, assert_as_alone):
    table = deliveries(1)
    table.loc[::7, "km"], table.loc[::11, "stops"] = np.nan, None
    answer = post(table, pairs="all")
    names = ["km", "stops", "predicted", "actual"]
    assert {result["id"] for result in answer["results"]} == {
        f"{y}~{x}" for k, y in enumerate(names) for x in names[:k]
    }
    assert "'order_id', 'ticket', 'at', 'van'" in answer["warnings"][0]["detail"]
    for result in answer["results"]:
        y, x = result["id"].split("~")
        assert_as_alone(result, table, x=x, y=y)


def test_a_bad_column_spoils_only_its_pairs(post):
    table = deliveries(1).astype({"km": object})
    table.loc[200, "km"] = "far"
    assert {result["id"] for result in post(table, pairs="all")["results"] if "error" in result} == {
        *("stops~km", "predicted~km", "actual~km")
    }


def test_against_finds_the_missed_input(post, assert_as_alone):
    table = deliveries(1)
    table.loc[::7, "stops"] = None
    results = post(table, against="all", alpha=0.01)["results"]
    assert {result["id"] for result in results} == {"at", "van", "km", "stops", "predicted"}
    assert [result["id"] for result in results if result["signal"]] == ["km"]
    for result in results:
        assert_as_alone(result, table, **({} if result["id"] == "predicted" else {"x": result["id"]}))


def test_the_response_is_left_out_under_any_name(by_id):
    table = deliveries(1)[["km", "predicted", "actual"]]
    residuals = table.actual - table.predicted
    assert set(by_id(table.assign(error=-residuals.round(2)), against="all")) == {"km", "predicted"}
    broom = {"minutes": table.actual, "km": table.km, ".fitted": table.predicted, ".resid": residuals}
    assert set(by_id(pd.DataFrame(broom | {".std.resid": residuals / 2}), against="all")) == {"km", ".fitted"}
    assert set(by_id(pd.DataFrame({"residuals": residuals, "km": table.km}), against="all")) == {"km"}


def test_against_with_a_reference(by_id, assert_as_alone):
    now, before = deliveries(2), deliveries(1, missed=0).drop(columns="stops")
    results = by_id(now, before, against="all")
    assert set(results) == {"van", "km", "stops", "predicted"}
    assert (results["km"]["signal"], results["stops"]["error"]["code"]) == (True, "unknown_column")
    assert_as_alone(results["van"], now, before, x="van")


@pytest.mark.parametrize(
    "query", [{"pairs": "all", "x": "km"}, {"pairs": "all", "kind": "qq"}, {"against": "all", "x": "km"}]
)
def test_options_that_contradict_the_search(post, query):
    assert post(deliveries(1), **query)["code"] == "conflicting_options"


@pytest.mark.parametrize("search", ["pairs", "against"])
def test_limits(post, make_client, search):
    for limit, code in (({"max_batch_plots": 2}, "too_many_plots"), ({"max_batch_points": 2 * N}, "too_many_points")):
        assert post(deliveries(1), to=make_client(**limit), **{search: "all"})["code"] == code
