import numpy as np
import pytest

from plotsignal import InputError
from tests.monitoring.logs import codes, days, log, split, take, with_some

OUTAGES = {
    "zero": ("stuck", lambda table, share: with_some(table, "y_pred", share, 0.0)),
    "placeholder": ("stuck", lambda table, share: with_some(table, "y_pred", share, -999.0)),
    "default": ("stuck", lambda table, share: with_some(table, "y_pred", share, table["y_pred"].mean())),
    "units": ("out_of_range", lambda table, share: with_some(table, "y_pred", share, 60 * table["y_pred"])),
    "nan": ("missing", lambda table, share: with_some(table, "y_pred", share, np.nan)),
    "infinite": ("missing", lambda table, share: with_some(table, "y_pred", share, np.inf)),
}


@pytest.mark.parametrize("response", ["amount", "binary", "count"])
@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_is_named_however_many_rows_it_has(check, rng, outage, response):
    (pattern, broken), batch, reference = OUTAGES[outage], log(rng, 1000, response), log(rng, 5000, response)
    for share in (0.05, 0.99, 1):
        answer = check(broken(batch, share), reference, min_effect=0.9)
        assert (answer.pattern, answer.direction) == (pattern, "worse")
        assert answer.p_value < 1e-6 and answer.input.n + answer.input.dropped == 1000


@pytest.mark.parametrize(
    "options", [{}, {"judge": "mean"}, {"judge": "quantile", "tau": 0.9}, {"unit": "day"}, {"x": "time"}]
)
def test_outages_count_under_every_judge_and_unit(check, rng, options):
    table = days(rng, 91)
    batch, reference = split(table | {"day": np.arange(len(table["time"])) // 30})
    for pattern, broken in OUTAGES.values():
        answer = check(broken(batch, 0.3), reference, **options)
        assert (answer.pattern, answer.p_value < 1e-3) == (pattern, True)
    assert check(with_some(batch, "y_true", 0.02, 60 * batch["y_true"]), reference, **options).pattern == "outliers"


def test_more_rows_do_not_turn_gross_errors_into_too_small_an_effect(check, rng):
    batch, reference = log(rng, 100_000), log(rng, 20_000)
    answer = check(with_some(batch, "y_true", 0.01, 60 * batch["y_true"]), reference)
    assert (answer.pattern, answer.effect_size > 0.9, answer.loss.ratio > 5) == ("outliers", True, True)
    answer = check(batch | {"y_true": batch["y_true"] - 6.5 * (batch["y_pred"] > 49.8)}, reference)
    assert answer.signal


def test_one_error_counts_by_how_far_it_is_beyond_the_reference(check, rng):
    batch, reference = log(rng, 300), log(rng, 3000)
    largest = np.abs(reference["y_true"] / reference["y_pred"] - 1).max()
    for factor, pattern in ((2, "none"), (1000, "outliers")):
        batch["y_true"][0] = batch["y_pred"][0] * (1 + factor * largest)
        assert check(batch, reference).pattern == pattern


def test_a_small_stretch_counts_if_it_is_far_off_and_only_then(check, alarms, rng):
    def off(batch, rows, by):
        return batch | {"y_true": batch["y_true"] + by * batch["y_pred"] / 8 * rows}

    pairs = [(log(rng, 20_000), log(rng, 20_000)) for _ in range(8)]
    tops = ((off(batch, batch["y_pred"] > 49.7, 1.0), reference) for batch, reference in pairs)
    assert alarms(tops, min_effect=0.5) >= 0.5
    batch, reference = log(rng, 100_000), log(rng, 100_000)
    assert not check(off(batch, abs(batch["y_pred"] - 30) < 1, 0.25), reference).signal


def test_errors_beyond_the_range_may_be_a_little_off(check, rng):
    batch = log(rng, 4000)
    is_beyond = batch["y_pred"] > 48
    moved = {"y_true": batch["y_true"] + 6 * is_beyond, "y_pred": batch["y_pred"] + 2 * is_beyond}
    assert not check(moved, reference := log(rng, 40_000)).signal
    assert check(moved | {"y_true": moved["y_true"] + 8 * is_beyond}, reference).pattern == "out_of_range"


def test_bounded_errors_do_not_make_one_a_little_past_them_gross(check, rng):
    batch, reference = ({"fitted": rng.random(n), "residuals": rng.uniform(-1, 1, n)} for n in (300, 3000))
    batch["residuals"][0] = 2
    assert not check(batch, reference).signal


def test_a_wild_value_in_the_reference_hides_nothing(check, rng):
    batch, reference = split(days(rng, 91))
    reference["y_true"][100] = -1e9
    assert not check(batch, reference).signal
    assert check(batch | {"y_true": batch["y_true"] + 0.4 * batch["y_pred"]}, reference).pattern == "bias"
    assert check(with_some(batch, "y_true", 0.03, 60 * batch["y_true"]), reference).pattern == "outliers"


def test_the_first_event_of_a_rare_response_is_no_gross_error(alarms, rng):
    def rare(n, events):
        return {"y_true": (np.arange(n) < events) * 1.0, "y_pred": rng.uniform(1e-4, 1e-3, n)}

    assert alarms((rare(1000, 1), rare(1000, 0)) for _ in range(5)) == 0


def test_a_wider_spread_is_not_gross_errors(check, rng):
    batch, reference = log(rng, 2000), log(rng, 10_000)
    wider = batch | {"y_true": 3 * batch["y_true"] - 2 * batch["y_pred"]}
    assert (check(wider, reference).pattern, check(wider, reference, judge="mean").pattern) == (
        "heteroskedastic",
        "none",
    )


def rounded(table, step):
    """As a tree would predict, with the same errors."""
    shift = np.round(table["y_pred"] / step) * step - table["y_pred"]
    return table | {"y_true": table["y_true"] + shift, "y_pred": np.round(table["y_pred"] / step) * step}


def new_mix(rng):
    batch = rounded(log(rng, 6000), 4)
    return take(batch, rng.random(6000) < np.where(batch["y_pred"] == 32, 0.7, 0.3)), rounded(log(rng, 8000), 4)


def few_inputs(rng):
    batch = rounded(log(rng, 20_000), 0.25)
    return take(batch, batch["y_pred"] % 4 == 0), rounded(log(rng, 8000), 0.25)


def past_the_trees(rng):
    batch = log(rng, 1000)
    errors, predicted = batch["y_true"] - batch["y_pred"], np.where(batch["y_pred"] > 47, 51, batch["y_pred"])
    return {"y_true": predicted + errors, "y_pred": predicted}, log(rng, 4000)


def new_input(rng):
    batch = log(rng, 3000)
    is_new = np.abs(batch["y_pred"] - 30) < 0.3
    return batch | {"y_pred": np.where(is_new, 30, batch["y_pred"])}, log(rng, 6000)


def past_the_range(rng):
    batch = log(rng, 2000)
    return {name: 1.1 * values for name, values in batch.items()}, log(rng, 4000)


def moved_with_its_errors(rng):
    def uneven(n):
        table = log(rng, n)
        return table | {"y_true": table["y_true"] + 3 * np.sin(table["y_pred"])}

    return {name: values + 3 for name, values in uneven(2000).items()}, uneven(4000)


def late_labels(rng):
    return with_some(log(rng, 1000), "y_true", 0.8, np.nan), log(rng, 4000)


def as_often_missing(rng):
    return tuple(with_some(log(rng, 4000), "y_pred", share, np.nan) for share in (0.135, 0.1))


@pytest.mark.parametrize(
    "case",
    [
        new_mix,
        few_inputs,
        past_the_trees,
        new_input,
        past_the_range,
        moved_with_its_errors,
        late_labels,
        as_often_missing,
    ],
)
def test_what_is_no_outage_stays_quiet(alarms, rng, case):
    assert alarms(case(rng) for _ in range(20)) <= 0.2


def test_a_batch_that_is_all_beyond_the_range_is_still_compared(check, rng):
    batch = {name: values + 100 for name, values in log(rng, 1000).items()}
    reference = log(rng, 4000)
    assert not check(batch, reference).signal
    assert check(batch | {"y_true": batch["y_true"] + 1}, reference).pattern == "bias"


def test_a_pile_on_a_new_value_is_not_excused_by_piles_on_old_ones(check, rng):
    table = days(rng, 91)
    is_capped = rng.random(2730) < np.repeat(rng.choice([0.01, 0.2], 13), 210)
    shift = (50 - table["y_pred"]) * is_capped
    batch, reference = split(
        table | {"y_true": table["y_true"] + shift, "y_pred": np.where(is_capped, 50, table["y_pred"])}
    )
    errors, broken = batch["y_true"] - batch["y_pred"], with_some(batch, "y_pred", 0.1, 30.0)
    assert check(broken | {"y_true": broken["y_pred"] + errors}, reference).pattern == "stuck"


def test_predictions_count_before_their_labels_arrive(check, rng):
    batch = log(rng, 1000)
    batch["y_true"][200:], batch["y_pred"][500:] = np.nan, 0
    assert check(batch, log(rng, 4000)).pattern == "stuck"
    with pytest.raises(InputError, match="has 0 points"):
        check(with_some(batch, "y_true", 1, np.nan), log(rng, 4000))


def with_orders(rng, table, at_once):
    """Each week has one order of up to a third of its rows, with one prediction, at one time or at many."""
    for start in range(0, len(table["time"]), 210):
        size = rng.integers(20, 70)
        rows = start + (rng.integers(140) + np.arange(size) if at_once else rng.permutation(210)[:size])
        shift = table["y_pred"][rows[0]] - table["y_pred"][rows]
        table["y_true"][rows] += shift
        table["y_pred"][rows] = table["y_pred"][rows[0]]
        table["time"][rows] = table["time"][rows[0]] if at_once else table["time"][rows]
    return split(table)


def test_piles_are_held_against_those_of_healthy_weeks(check, alarms, rng):
    assert alarms(with_orders(rng, days(rng, 91), False) for _ in range(20)) <= 0.15
    batch, reference = with_orders(rng, days(rng, 91), False)
    assert check(with_some(batch, "y_pred", 0.1, 0.0), reference).result().headline.endswith("stuck at 0")
    batch, reference = with_orders(rng, days(rng, 91), True)
    assert check(with_some(batch, "y_pred", 0.2, 30.0), reference).pattern == "stuck"


def test_a_leak_of_the_labels_is_a_verdict_and_no_error(check, rng):
    batch = log(rng, 500)
    answer = check(batch | {"y_true": batch["y_pred"]}, log(rng, 2000))
    assert (answer.signal, answer.loss.ratio, answer.features, codes(answer)) == (True, 0, None, [])


@pytest.mark.parametrize(
    ("outage", "words"),
    [("zero", "stuck at 0"), ("units", "out of range: 150 rows"), ("nan", "30% of the predictions are missing")],
)
def test_the_picture_names_the_outage(check, rng, outage, words):
    answer = check(OUTAGES[outage][1](log(rng, 500), 0.3), log(rng, 2000))
    assert words in answer.picture(format="svg").decode()
