import numpy as np
import pytest

from plotsignal import InputError
from plotsignal.monitoring.periods import Periods
from tests.monitoring.logs import START, codes, days, log, split, take, with_some, without


def shifted(table, by, rows=True):
    """By so many standard deviations."""
    return table | {"y_true": table["y_true"] + by * table["y_pred"] / 8 * rows}


@pytest.mark.parametrize(("count", "batch_days"), [(91, 7), (60, 1), (28, 7), (112, 28)])
def test_ordinary_periods_are_quiet_and_a_fault_is_not(check, alarms, rng, count, batch_days):
    pairs = [split(days(rng, count, memory=0.8), batch_days) for _ in range(60)]
    assert alarms(pairs) <= 0.1
    assert alarms((without(batch, "time"), without(reference, "time")) for batch, reference in pairs) <= 0.14
    assert alarms((shifted(batch, 3.5), reference) for batch, reference in pairs[:10]) >= 0.9
    assert ("shorter_periods" in codes(check(*pairs[0]))) == (count < 5 * batch_days)


def test_those_periods_would_alarm_if_their_rows_were_independent(alarms, rng):
    pairs = (split(days(rng, 91)) for _ in range(20))
    assert (
        alarms((without(batch, "time"), take(without(rest, "time"), rng.permutation(2520))) for batch, rest in pairs)
        > 0.3
    )


def test_a_batch_that_follows_a_wandering_reference_is_allowed_more(alarms, rng):
    assert alarms(split(days(rng, 91, 10, wander=3, memory=0.995)) for _ in range(120)) <= 0.06


def test_there_is_no_floor_under_the_p_value(check, rng):
    batch, reference = split(days(rng, 42))
    p_values = [check(shifted(batch, by), reference).p_value for by in (5, 20, 5000)]
    assert p_values[0] > p_values[1] > p_values[2] < 1e-9


def test_dates_that_tell_nothing_cost_little_power(alarms, rng):
    assert (
        alarms((shifted(batch, 0.3), rest) for batch, rest in (split(days(rng, 91, wander=0)) for _ in range(30))) > 0.6
    )


def test_a_random_split_of_one_span_is_judged_by_its_rows(check, rng):
    table, order = days(rng, 91, wander=1), rng.permutation(2730)
    batch, reference = shifted(take(table, order[:700]), 0.3), take(table, np.sort(order[700:]))
    answer = check(batch, reference)
    assert answer.p_value < 1e-3 and codes(answer) == []


@pytest.mark.parametrize("key", ["y_true", "y_pred", "residual", "size"])
@pytest.mark.parametrize("response", ["amount", "binary"])
def test_sorting_changes_no_verdict(check, rng, key, response):
    def in_order(table):
        errors = table["y_true"] - table["y_pred"]
        return take(table, np.argsort((table | {"residual": -errors, "size": abs(errors)})[key], kind="stable"))

    batch, reference = log(rng, 400, response), log(rng, 3000, response)
    batch["y_pred"] *= 1.02
    assert check(in_order(batch), in_order(reference)).p_value == pytest.approx(check(batch, reference).p_value)


@pytest.mark.parametrize("wander", [0, 0.5])
def test_with_dates_the_order_of_the_rows_has_no_say(check, rng, wander):
    table = days(rng, 91, wander=wander)
    table["time"] = table["time"].astype("datetime64[D]")
    by_response = take(table, np.lexsort((table["y_true"], table["time"])))
    tables = (table, by_response, take(table, rng.permutation(2730)))
    first, *others = (check(*split(each)).p_value for each in tables)
    assert others == pytest.approx([first, first])


def test_a_period_is_as_long_as_the_batch_despite_gaps_and_stray_dates(check, rng):
    table = days(rng, 91)
    is_weekday = np.is_busday(table["time"].astype("datetime64[D]"))
    batch, reference = split(table)
    batch, reference = take(batch, is_weekday[-210:]), take(reference, is_weekday[:-210])
    batch["time"][:2], reference["time"][7] = (START - np.timedelta64(9000, "D"), "NaT"), "NaT"
    answer = check(batch, reference)
    assert np.bincount(answer.result().null.compared.by_time.of_rows + 1).tolist() == [1, 149, *[150] * 11]
    assert (answer.input.n, answer.input.columns["time"]) == (150, "time")


def test_a_fault_in_the_last_days_is_not_lost_in_the_batch(alarms, rng):
    pairs = (split(days(rng, 168, memory=0.5), 28) for _ in range(20))
    assert alarms((shifted(batch, 1.4, np.arange(840) >= 630), reference) for batch, reference in pairs) >= 0.7


def test_a_new_mix_and_late_labels_are_quiet_with_dates(alarms, rng):
    pairs = [split(days(rng, 91, 100, wander=0.15)) for _ in range(30)]
    assert alarms((take(batch, batch["y_pred"] > 35), reference) for batch, reference in pairs) <= 0.1
    assert alarms((with_some(batch, "y_true", 0.95, np.nan), reference) for batch, reference in pairs) <= 0.1


def test_which_column_is_the_time(check, classifier, rng):
    batch, reference = (table | {"when": np.datetime_as_string(table["time"])} for table in split(days(rng, 91)))
    assert "time" not in check(batch, reference).input.columns
    named = check(batch, reference, time="when")
    assert named.p_value == check(without(batch, "when"), without(reference, "when")).p_value
    assert check(without(batch, "when"), log(rng, 900)).input.columns["time"] == "time"
    assert "time" not in classifier.classify(without(batch, "when"), x="y_pred", y="y_true").input.columns
    with pytest.raises(InputError, match="neither dates nor numbers"):
        check(batch | {"when": ["soon"] * 210}, reference, time="when")


def test_dates_that_nobody_named_are_no_reason_to_refuse(check, rng):
    answer = check(log(rng, 40) | {"day": ["01/02/2024", "03/04/2024"] * 20}, log(rng, 400))
    assert "dates_ignored" in codes(answer)


def test_weights_count(check, alarms, rng):
    def weighed(n, weights):
        predicted, weights = rng.uniform(10, 50, n), rng.choice(weights, n)
        return {"y_true": predicted + rng.standard_normal(n) / np.sqrt(weights), "y_pred": predicted, "w": weights}

    pairs = [(weighed(400, [1.0, 1, 1, 9]), weighed(2000, [1.0, 9, 9, 9])) for _ in range(60)]
    assert alarms(pairs, weights="w") <= 0.15 and alarms(pairs[:5]) == 1
    batch = pairs[0][0]
    expected = np.average(np.abs(batch["y_true"] - batch["y_pred"]), weights=batch["w"])
    assert check(*pairs[0], weights="w").loss.value == pytest.approx(expected)


def test_a_count_model_is_judged_on_more_than_its_mean(check, rng):
    batch, reference = log(rng, 500, "count"), log(rng, 5000, "count")
    answer = check(batch | {"y_true": rng.poisson(batch["y_pred"]) * 1.0}, reference)
    assert (answer.input.judge, answer.direction) == ("distribution", "better")


def test_a_lineup_s_panels_are_other_periods(classifier, rng):
    batch, reference = split(days(rng, 91, wander=2))
    lineup = classifier.lineup(batch, reference=reference, seed=1, format="json")
    assert np.std([np.mean(panel.y) for panel in lineup.panels]) > 2


def test_a_batch_may_be_far_larger_than_its_reference(alarms, rng):
    def counts(n):
        means = np.exp(rng.standard_normal(n) / 2 - 1)
        return {"y_true": rng.poisson(means) * 1.0, "y_pred": means}

    def curved(n):
        means = np.exp(rng.standard_normal(n) / 2 - 1)
        return {"y_true": means + np.sin(9 * means) + rng.normal(0, 0.05, n), "y_pred": means}

    for table in (counts, curved):
        assert alarms((table(5000), table(500)) for _ in range(30)) <= 0.2


def test_rows_are_not_taken_for_independent_where_the_predictions_have_seasons(check, rng):
    def periods_used(season):
        """Five cities a day, whose errors show nothing."""
        dates = days(rng, 91, 5)["time"].astype("datetime64[D]")
        predicted = np.repeat(season * np.sin(np.arange(91) / 58), 5) + np.tile([-20, -10, 0, 10, 20], 91)
        predicted += rng.standard_normal(455)
        table = {"y_true": predicted + rng.standard_normal(455), "y_pred": predicted, "time": dates}
        return len(check(*split(table)).result().null.compared.varying_periods)

    assert np.mean([periods_used(0) for _ in range(20)]) < 0.5
    assert min(periods_used(3) for _ in range(20)) == 1


def test_periods_with_long_tails_keep_the_false_alarm_rate(rng):
    periods = Periods("time", np.arange(12), np.zeros(0, int), np.arange(13.0), np.ones(1), 1.0)
    draws = rng.standard_t(3, (4000, 13))
    assert np.mean([periods.neg_log_p(means[12:], means[:12]) > -np.log(0.015) for means in draws]) < 0.024


def test_a_batch_that_nearly_fills_a_week_is_held_against_weeks(check, rng):
    batch, reference = split(days(rng, 91))
    assert check(take(batch, slice(10, 190)), reference).result().null.compared.by_time.count == 12
