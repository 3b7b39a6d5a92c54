import numpy as np
import pandas as pd
import pytest

import plotsignal

FAULTS = {"stuck": 0, "missing": np.nan, "out_of_range": 1.609}


def log(seed, n, factor=1.0, column="distance"):
    """`fare` and `route` go with `distance`. One column is multiplied in a tenth of the rows, before the prediction."""
    rng = np.random.default_rng(seed)
    route = rng.integers(60, size=n)
    distance = 200.0 + 37 * route
    table = pd.DataFrame({"fare": distance / 9 + rng.normal(0, 8, n), "route": [f"r{k // 6}" for k in route]})
    table = table.assign(distance=distance, wind=rng.normal(size=n), y_true=distance / 8 + rng.normal(0, 9, n))
    table.loc[::10, column] *= factor
    return table.assign(y_pred=table.distance.fillna(1200) / 8 + rng.normal(size=n))


REFERENCE = log(0, 8000)


def against(table, reference=REFERENCE):
    return plotsignal.classify_batch(table, reference=reference, against="all").results


@pytest.mark.parametrize("pattern", FAULTS)
def test_the_broken_input_is_first_and_the_only_signal(pattern):
    first, *others = against(log(1, 2000, FAULTS[pattern]))
    assert (first.id, first.signal, first.pattern) == ("distance", True, pattern)
    assert "broken_input" in [note.code for note in first.warnings]
    assert not any(result.signal for result in others)
    assert max(result.input.n for result in others) <= 1810


def test_the_picture_marks_the_rows_that_broke():
    table = log(2, 2000, 0)
    table.loc[1:150:10, "distance"] += 0.5
    result = against(table)[0].result()
    assert result.headline == "'distance' is 0 in 10% of the rows, and their errors differ"
    (region,) = result.regions()
    assert region.points.tolist() == list(range(0, 2000, 10))


def test_missing_values_are_judged_without_a_reference_too():
    first = against(log(3, 2000, np.nan), None)[0]
    assert (first.id, first.pattern) == ("distance", "missing")


def test_an_input_that_broke_and_did_no_harm_is_no_signal():
    results = against(log(4, 2000, 0, "wind"))
    assert not any(result.signal for result in results)
    assert (results[0].id, results[0].warnings[0].code) == ("wind", "unusual_values")
    assert {result.input.n for result in results[1:]} == {1800}


def test_values_that_some_week_of_the_reference_has_are_usual():
    table = log(7, 9100).assign(time=pd.date_range("2024-01-01", periods=9100, freq="864s"))
    table = table.assign(day=table.time.dt.day, y_true=table.y_true + table.index // 700 % 3)
    table.loc[9090:, "wind"] = 99
    results = against(table[8400:], table[:8400])
    assert [note.detail[:6] for result in results for note in result.warnings if note.code == "unusual_values"] == [
        "'wind'"
    ]


def test_harmless_drift_does_not_take_the_blame():
    table = log(5, 2000, 1.609)
    assert against(table.assign(wind=table.wind + 1.5))[0].id == "distance"


def test_bookkeeping_is_no_input():
    table = log(6, 300)[["y_true", "y_pred", "wind"]]
    rng = np.random.default_rng(0)
    extras = {name: rng.uniform(1, 2, 300) for name in (".hat", ".se.fit", ".cooksd", "(weights)", "(offset)")}
    assert {result.id for result in against(table.assign(**extras), None)} == {"wind", "y_pred"}
    simulated = {f"sim_{k}": table.y_pred + rng.normal(0, 9, 300) for k in range(1, 30)}
    assert [result.id for result in against(table.drop(columns="y_pred").assign(**simulated), None)] == ["wind"]
