import numpy as np
import pytest

from plotsignal.monitoring.onset import find_onset
from tests.monitoring.logs import days, log, split, take, with_some


def test_the_loss_needs_no_reference(classifier, rng):
    amounts, labels = log(rng, 200), log(rng, 200, "binary")
    errors = [table["y_true"] - table["y_pred"] for table in (amounts, labels)]
    assert [classifier.classify(table).loss.model_dump() for table in (amounts, labels)] == [
        {"metric": "mean_absolute_error", "value": pytest.approx(np.abs(errors[0]).mean())},
        {"metric": "brier_score", "value": pytest.approx(np.mean(errors[1] ** 2))},
    ]
    assert "loss" not in classifier.classify({"x": amounts["y_pred"], "y": errors[0]}).model_dump()


@pytest.mark.parametrize(
    ("factor", "shift", "direction"),
    [(1.5, 0, "worse"), (0.6, 0, "better"), (-1, 0, "different"), (0.1, -1.9, "different")],
)
def test_the_direction(check, rng, factor, shift, direction):
    def biased(n, factor=1.0, shift=0.0):
        table = log(rng, n)
        return table | {"y_true": table["y_pred"] + factor * (table["y_true"] - table["y_pred"] + 1) + shift}

    answer = check(biased(1000, factor, shift), biased(5000))
    assert answer.direction == direction
    assert answer.loss.ratio == pytest.approx(answer.loss.value / answer.loss.reference)


def test_an_easier_mix_does_not_make_a_worse_model_better(check, rng):
    batch = log(rng, 3000)
    batch = take(batch | {"y_true": 1.4 * batch["y_true"] - 0.4 * batch["y_pred"]}, batch["y_pred"] < 20)
    answer = check(batch, log(rng, 5000))
    assert (answer.direction, answer.loss.ratio < 1) == ("worse", True)


def test_a_null_has_neither_direction_nor_onset(check, rng):
    assert not {"direction", "onset"} & check(*split(days(rng, 91))).model_dump().keys()


def interval(answer):
    return [np.datetime64(end.removesuffix("Z")) for end in (answer.onset.earliest, answer.onset.latest)]


def test_the_interval_holds_the_onset_though_the_errors_wander(check, rng):
    held, widths = [], []
    for _ in range(40):
        batch, reference = split(days(rng, 112, wander=0.3), 28)
        start = batch["time"][30 * rng.integers(3, 22)]
        answer = check(batch | {"y_true": batch["y_true"] + batch["y_pred"] / 7 * (batch["time"] >= start)}, reference)
        if answer.onset:
            low, high = interval(answer)
            held.append(low <= start <= high)
            widths.append((high - low) / np.timedelta64(1, "D"))
    assert len(held) > 30 and np.mean(held) >= 0.9 and np.median(widths) < 3


@pytest.mark.parametrize("fault", ["missing", "stuck", "outliers", "heteroskedastic", "linear", "nonlinear"])
def test_each_fault_has_its_onset_and_none_if_it_was_there_throughout(check, rng, fault):
    batch, reference = split(days(rng, 91, 100, wander=0.1))
    actual, predicted = batch["y_true"], batch["y_pred"]
    broken = {
        "missing": with_some(batch, "y_pred", 0.3, np.nan),
        "stuck": with_some(batch, "y_pred", 0.3, 30.0),
        "outliers": with_some(batch, "y_true", 0.1, 60 * actual),
        "heteroskedastic": batch | {"y_true": 3 * actual - 2 * predicted},
        "linear": batch | {"y_true": actual + predicted * (predicted - 30) / 70},
        "nonlinear": batch | {"y_true": actual + predicted * (np.abs(predicted - 30) < 2)},
    }[fault]
    answer = check({name: np.concatenate([batch[name][:400], broken[name][400:]]) for name in batch}, reference)
    low, high = interval(answer)
    assert low <= batch["time"][400] <= high < low + np.timedelta64(2, "D")
    throughout = check(broken, reference)
    assert throughout.signal and throughout.onset is None


def test_numbers_as_the_time_give_an_onset_in_those_numbers(check, rng):
    batch, reference = log(rng, 500) | {"step": np.arange(500) // 10}, log(rng, 2000)
    batch["y_true"][300:] += 10
    assert check(batch, reference, time="step").onset.model_dump() == {"time": 30, "earliest": 29, "latest": 30}


def test_residuals_over_time_have_the_same_verdict_and_show_the_onset(check, rng):
    batch, reference = split(days(rng, 91))
    assert not check(batch, reference, x="time").signal
    batch["y_true"][90:] += 15
    answer = check(batch, reference, x="time")
    assert (answer.p_value, answer.onset) == (check(batch, reference).p_value, check(batch, reference).onset)
    assert "since 2024-03-28" in answer.picture(format="svg").decode()


def test_the_interval_allows_for_days_that_jump(rng):
    times, held = np.arange(1120) / 40, []
    for _ in range(200):
        onset = find_onset(
            times, np.repeat(0.25 * rng.standard_t(3, 28), 40) + rng.standard_normal(1120) + (times >= 14)
        )
        held.append(onset.earliest < 14 <= onset.latest)
    assert np.mean(held) >= 0.95
