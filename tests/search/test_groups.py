import numpy as np
import pandas as pd

from plotsignal import classify_batch

#: Each region has a bias of its own, which only its own reference rows excuse.
BIAS = {"north": 0, "south": 3, "NA": -3}


def log(seed, n, bias=BIAS):
    rng = np.random.default_rng(seed)
    region, predicted = rng.choice(list(bias), n), rng.uniform(10, 20, n)
    actual = predicted + rng.normal(size=n) + [bias[name] for name in region]
    return pd.DataFrame({"region": region, "day": rng.integers(30, size=n), "y_pred": predicted, "y_true": actual})


def test_each_group_meets_its_own_reference(post, assert_as_alone):
    now, before = log(1, 900, BIAS | {"south": 4}), log(2, 3000)
    results = post(now, before, group_by="Region", alpha=0.01)["results"]
    assert [result["id"] for result in results if result["signal"]] == ["south"]
    for result in results:
        assert_as_alone(result, now[now.region == result["id"]], before[before.region == result["id"]])


def test_groups_with_units(by_id, assert_as_alone):
    now, before = log(1, 600), log(2, 2000)
    result = by_id(now, before, group_by="region", unit="day")["north"]
    assert_as_alone(result, now[now.region == "north"], before[before.region == "north"], unit="day")


def test_units_put_a_floor_under_the_p_value_only_without_a_reference(post):
    one_day, before = log(1, 300, BIAS | {"south": 9}).assign(day=99), log(2, 2000)
    answer = post(one_day, before, group_by="region", unit="day", alpha=1e-4)
    assert ([result["id"] for result in answer["results"] if result["signal"]], answer["warnings"]) == (["south"], [])
    assert post(before, group_by="region", unit="day", alpha=1e-4)["warnings"][0]["code"] == "too_many_plots"


def test_a_new_or_small_group_gets_its_own_error(by_id):
    now = pd.concat([log(1, 300), log(3, 50, {"east": 0}), log(4, 3, {"west": 0})])
    results = by_id(now, pd.concat([log(2, 1000), log(5, 50, {"west": 0})]), group_by="region")
    errors = {label: result["error"]["code"] for label, result in results.items() if "error" in result}
    assert (errors, len(results)) == ({"east": "reference_mismatch", "west": "too_few_points"}, 6)


def test_rows_without_a_label_are_a_group_and_blank_rows_are_none(by_id):
    blank = pd.DataFrame({"region": [None] * 3})
    results = by_id(pd.concat([log(1, 40, {"north": 0}), blank, log(2, 20, {"": 0})]), group_by="region")
    counts = {label: (result["input"]["n"], result["input"]["dropped"]) for label, result in results.items()}
    assert counts == {"north": (40, 0), "": (20, 0)}


def test_the_whole_table_decides_the_judge(by_id):
    rng = np.random.default_rng(0)
    shop = np.repeat(["quiet", "usual", "busy"], [30, 300, 30])
    rate = rng.uniform(0.5, 1.5, len(shop)) * np.repeat([0.01, 3, 100], [30, 300, 30])
    counts = pd.DataFrame({"shop": shop, "y_pred": rate, "y_true": rng.poisson(rate) * (shop != "quiet")})
    amounts = counts.assign(y_true=counts.y_true + rng.standard_normal(len(shop)))
    for table, judge in ((counts, "mean"), (amounts, "distribution")):
        assert [result["input"]["judge"] for result in by_id(table, group_by="shop").values()] == [judge] * 3


def test_a_numbered_group_is_no_axis_and_is_one_label_however_written(by_id):
    now = log(1, 100).assign(region=[1, 2] * 50)
    assert set(by_id(now[["region", "day", "y_true"]], group_by="region")) == {"1", "2"}
    assert all("verdict" in result for result in by_id(now, now.astype(float), group_by="region").values())


def test_too_many_groups(post, make_client):
    assert post(log(1, 100), to=make_client(max_batch_plots=2), group_by="region")["code"] == "too_many_plots"


def flagged(answer):
    return {result.id: result.pattern for result in answer.results if getattr(result, "signal", False)}


def test_a_segment_that_dies_or_vanishes_is_signal():
    now, before = log(1, 900), log(2, 3000).sort_values("region")
    for batch, pattern in (
        (now[now.region != "south"], "missing"),
        (now.assign(y_pred=now.y_pred.mask(now.region == "south")), "missing"),
        (now.assign(y_pred=now.y_pred.mask(now.region == "south", 0)), "stuck"),
    ):
        assert flagged(classify_batch(batch, reference=before, group_by="region", alpha=1e-6)) == {"south": pattern}


def test_a_segment_may_be_absent_if_its_share_or_the_reference_s_days_explain_it():
    now, before = log(1, 300), log(2, 3000)
    rare = pd.concat([before, log(3, 15, {"west": 0})])
    assert len(classify_batch(now, reference=rare, group_by="region").results) == 3
    # Eight rows are to be expected, and a new mix may halve a share.
    assert not flagged(classify_batch(now, reference=pd.concat([before, log(3, 80, {"west": 0})]), group_by="region"))
    # One region trades on two days of three.
    dated = before.assign(date=pd.Timestamp("2024-01-01") + pd.to_timedelta(before.day, "D"))
    dated, now = dated[(dated.region != "south") | (dated.day % 3 > 0)], now[now.region != "south"]
    assert not flagged(classify_batch(now.assign(date=pd.Timestamp("2024-01-31")), reference=dated, group_by="region"))


def test_small_segments_are_judged_together_and_fail_no_check():
    shops = {f"shop {number}": 0 for number in range(20)}
    now, before = pd.concat([log(1, 300), log(3, 60, shops)]), pd.concat([log(2, 3000), log(4, 600, shops)])
    answer = classify_batch(now, reference=before, group_by="region")
    assert (answer.summary.null, answer.summary.error > 15, answer.has_failed) == (4, True, False)
    assert {result.judged_in for result in answer.results[4:]} == {"(small groups)"}
    broken = now.assign(y_true=now.y_true + 2 * now.region.isin(shops))
    assert flagged(classify_batch(broken, reference=before, group_by="region")) == {"(small groups)": "bias"}
    assert classify_batch(pd.concat([now, log(5, 50, {"new": 0})]), reference=before, group_by="region").has_failed


def test_a_segment_with_a_few_rows_left_of_many_is_signal():
    now = log(1, 900)
    now = pd.concat([now[now.region != "south"], now[now.region == "south"][:2]])
    assert flagged(classify_batch(now, reference=log(2, 3000), group_by="region")) == {"(small groups)": "missing"}
