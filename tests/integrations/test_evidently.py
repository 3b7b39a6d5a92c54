"""With the real package, which `make test-evidently` installs beside the project's own environment."""

import warnings

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import plotsignal

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    evidently = pytest.importorskip("evidently", reason="run `make test-evidently`")
    from evidently.core.report import Snapshot
    from evidently.tests import gt

    from plotsignal.integrations.evidently import ResidualPValue, ResidualSignal

HOSTILE = "</script><script>document.title = 'ran'</script>"
PRICES = evidently.DataDefinition(regression=[evidently.Regression(target="price", prediction="guess")])


def prices(rows, seed, shift=0.0):
    rng = np.random.default_rng(seed)
    guess, shop = rng.uniform(1, 9, rows), rng.choice(["a", "b", HOSTILE], rows)
    return pd.DataFrame(
        {"guess": guess, "price": guess + rng.normal(size=rows) + shift * (shop == HOSTILE), "shop": shop}
    )


def run(metrics, definition, *tables):
    datasets = [evidently.Dataset.from_pandas(table, data_definition=definition) for table in tables]
    return evidently.Report(metrics, include_tests=True).run(*datasets)


def outcome(snapshot):
    found = snapshot.dict()
    return [metric["value"] for metric in found["metrics"]], [test["status"].value for test in found["tests"]]


@pytest.mark.parametrize(("shift", "signals", "status"), [(0, 0, "SUCCESS"), (2, 1, "FAIL")])
@pytest.mark.parametrize("reference", [[], [prices(3000, 0)]], ids=["alone", "with a reference"])
def test_the_metrics_and_the_default_test_follow_classify(shift, signals, status, reference):
    batch = prices(600, 1, shift)
    answer = plotsignal.classify(batch, reference=next(iter(reference), None), y_true="price", y_pred="guess")
    snapshot = run([ResidualSignal(), ResidualPValue()], PRICES, batch, *reference)
    assert outcome(snapshot) == ([signals, answer.p_value], [status])


def test_a_test_of_the_callers_own_is_run_and_a_snapshot_loads_again():
    snapshot = run([ResidualPValue(tests=[gt(0.001)])], PRICES, prices(600, 1, 2))
    assert outcome(snapshot)[1] == ["FAIL"]
    assert Snapshot.loads(snapshot.dumps()).dict()["metrics"] == snapshot.dict()["metrics"]


def test_the_timestamp_is_the_time():
    # Days differ from each other, which only the right one of two columns of dates reveals.
    rng, days = np.random.default_rng(2), np.arange(3000) // 100
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    table = prices(3000, 2).assign(at=dates, shipped=rng.permutation(dates))
    table["price"] += np.append(rng.normal(0, 0.8, 29), 0.8)[days]
    batch, reference = (table[rows].sample(frac=1, random_state=0) for rows in (days == 29, days < 29))
    for timestamp, signals in (("at", 0), (None, 1)):
        definition = evidently.DataDefinition(timestamp=timestamp, regression=PRICES.regression)
        assert outcome(run([ResidualSignal()], definition, batch, reference))[0] == [signals]


@pytest.mark.parametrize(("positive", "signals"), [("late", 0), ("on time", 1)])
def test_a_classifier_is_judged_on_its_positive_label(positive, signals):
    rng = np.random.default_rng(3)
    chance = rng.uniform(0.05, 0.6, 800)
    table = pd.DataFrame({"chance": chance, "arrival": np.where(rng.random(800) < chance, "late", "on time")})
    task = evidently.BinaryClassification(target="arrival", prediction_probas="chance", pos_label=positive)
    assert outcome(run([ResidualSignal()], evidently.DataDefinition(classification=[task]), table))[0] == [signals]


@pytest.mark.parametrize(("columns", "signals"), [("abc", 0), ("bac", 2)])
def test_each_class_of_several_is_a_plot(columns, signals):
    rng = np.random.default_rng(4)
    chances = rng.dirichlet([1, 1, 1], 900)
    table = pd.DataFrame(chances, columns=list(columns)).assign(label=[rng.choice(list("abc"), p=p) for p in chances])
    task = evidently.MulticlassClassification(target="label", prediction_probas=list("abc"))
    assert outcome(run([ResidualSignal()], evidently.DataDefinition(classification=[task]), table))[0] == [signals]


def test_the_page_shows_the_segments_and_runs_no_label(tmp_path, program):
    snapshot = run([ResidualSignal(options={"group_by": "shop"})], PRICES, prices(900, 1, 2), prices(3000, 0))
    assert outcome(snapshot) == ([1], ["FAIL"])
    snapshot.save_html(str(tmp_path / "page.html"))
    assert HOSTILE not in (tmp_path / "page.html").read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page(offline=True)
        page.goto((tmp_path / "page.html").as_uri())
        expect(page.get_by_text("Signals in the residuals").first).to_be_visible()
        expect(page.locator(".imagelayer image, g.im image").first).to_be_visible()
