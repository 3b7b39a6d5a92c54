import numpy as np
import pandas as pd
import pytest

LABELS = ["bird", "cat", "dog", "fish"]


def log(seed, n=2000, labels=LABELS):
    rng = np.random.default_rng(seed)
    probabilities = rng.dirichlet(np.ones(4), n)
    actual = (rng.random((n, 1)) > probabilities.cumsum(axis=1)).sum(axis=1)
    table = pd.DataFrame(probabilities.round(3), columns=[f"p_{label}" for label in labels])
    return table.assign(y_true=np.array(labels)[actual], camera=rng.choice(["a", "b", "c"], n), p_class="cat")


def test_each_class_is_judged_against_the_rest(by_id, assert_as_alone):
    table = log(1)
    results = by_id(table, y_pred="p_*")
    assert sorted(results) == LABELS
    for label, result in results.items():
        assert not result["signal"]
        assert_as_alone(result, table.assign(y_true=(table.y_true == label) * 1), y_pred=f"p_{label}")


@pytest.mark.parametrize("labels", [LABELS, [0, 1, 2, 3]])
@pytest.mark.parametrize("has_reference", [False, True])
def test_two_swapped_classes_are_the_signals(post, labels, has_reference):
    a, b = (f"p_{label}" for label in labels[1:3])
    table, before = log(2, labels=labels).rename(columns={a: b, b: a}), log(3, 5000, labels) if has_reference else None
    results = post(table, before, y_pred="p*", alpha=0.01)["results"]
    assert {result["id"] for result in results if result["signal"]} == set(map(str, labels[1:3]))


def test_searches_judge_the_likeliest_class(post):
    table = log(4, 4000)
    table["y_true"] = table.y_true.where(table.camera != "b", "fish")
    for search, expected in (
        ({"slices": "all"}, "camera = b"),
        ({"group_by": "camera"}, "b"),
        ({"against": "all"}, "camera"),
    ):
        answer = post(table, log(5, 6000), y_pred="p_*", **search)
        assert (answer["results"][0]["id"], answer["results"][0]["signal"]) == (expected, True)
        assert answer["warnings"][0]["code"] == "top_class"


def test_labels_and_columns_that_do_not_fit(post):
    table = log(6, 300)
    assert post(table, y_pred="q_*")["code"] == "unknown_column"
    assert post(table.assign(p_cat=table.p_cat * 9), y_pred="p_*")["code"] == "not_probabilities"
    assert post(table.assign(y_true=np.arange(300) % 4), y_pred="p_*")["code"] == "unknown_classes"
    assert post(table, table.drop(columns="p_dog"), y_pred="p_*")["code"] == "reference_mismatch"
    table.loc[:4, "y_true"], table.loc[5:7, "y_true"] = "newt", None
    answer = post(table, y_pred="p_*")
    assert answer["warnings"][0]["code"] == "unknown_classes"
    assert {(result["input"]["n"], result["input"]["dropped"]) for result in answer["results"]} == {(297, 3)}
