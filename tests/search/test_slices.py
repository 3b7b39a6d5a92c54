import numpy as np
import pandas as pd
import pytest

import plotsignal
from plotsignal.readers.tables.table import Column
from plotsignal.search.bins import binned
from plotsignal.search.scan import bin_codes


def log(seed, n=3000):
    """A sound model whose errors widen with the prediction, and that has always been 3 too low for one carrier."""
    rng = np.random.default_rng(seed)
    km, carrier = rng.uniform(100, 2000, n).round(), rng.choice(["AA", "B6", "DL", "UA", "WN"], n)
    y_pred = 20 + km / 10
    return pd.DataFrame(
        {
            "y_true": y_pred + rng.normal(size=n) * (3 + km / 500) + 3 * (carrier == "WN"),
            "y_pred": y_pred,
            "km": km,
            "carrier": carrier,
            "origin": rng.choice(["EWR", "JFK", "LGA", "SWF"], n),
            "wind": rng.gamma(3, size=n),
            "hour": rng.integers(24, size=n),
        }
    )


REFERENCE = log(0, 12_000)


def shifted(table, rows, by=6):
    return table.assign(y_true=table.y_true + by * rows)


def search(table, reference=REFERENCE, **options):
    return plotsignal.classify_batch(table, reference=reference, slices="all", **options)


def flagged(*arguments, **options):
    return [result.id for result in search(*arguments, **options).results if result.signal]


def test_two_labels_with_their_rows_loss_and_picture():
    table = log(1)
    rows = (table.carrier == "UA") & (table.origin == "EWR")
    table = shifted(table, rows)
    (result,) = search(table).model_dump()["results"]
    assert result["slice"] == [{"column": "carrier", "equals": "UA"}, {"column": "origin", "equals": "EWR"}]
    assert (result["signal"], result["pattern"], result["direction"]) == (True, "bias", "worse")
    assert result["input"]["n"] == rows.sum()
    assert result["loss"]["value"] == pytest.approx((table.y_true - table.y_pred)[rows].abs().mean())
    (answer,) = search(table).results
    assert answer.result().headline == "The residuals have risen here, against the other rows"
    assert answer.picture().startswith(b"\x89PNG")


def test_a_strong_fault_has_exact_bounds_and_leaves_no_sliver():
    table = log(2)
    rows = table.km.between(733, 1191) & (table.wind > 3.37)
    (result,) = search(shifted(table, rows, 60)).results
    km, wind = result.slice
    assert result.pattern == "bias"
    assert (km.column, wind.column) == ("km", "wind")
    assert (table.km.between(km.min, km.max) & table.wind.between(wind.min, wind.max) == rows).all()


def test_a_second_column_must_leave_out_more_than_a_few_rows():
    table = log(2)
    assert flagged(shifted(table, (table.carrier == "AA") & (table.hour < 22), 40)) == ["carrier = AA"]


def test_one_column_is_named_alone_and_a_second_fault_follows():
    table = log(3)
    table.loc[::9, "wind"] = np.nan
    table = shifted(shifted(table, table.wind.isna(), -8), table.hour == 7, 5)
    results = search(table).results
    assert [result.id for result in results] == ["wind is missing", "hour = 7"]
    assert results[0].slice[0].model_dump() == {"column": "wind", "missing": True}


def test_larger_errors_missing_predictions_and_a_new_label():
    table = log(4)
    rows = (table.carrier == "DL") & (table.origin == "JFK")
    noisy = shifted(table, rows, np.random.default_rng(0).normal(0, 12, len(table)))
    for broken, pattern in ((noisy, "heteroskedastic"), (table.assign(y_pred=table.y_pred.mask(rows)), "missing")):
        (result,) = search(broken).results
        assert (result.id, result.pattern) == ("carrier = DL and origin = JFK", pattern)
    renamed = table.assign(carrier=table.carrier.mask(table.index % 15 == 0, "ZZ"))
    assert flagged(shifted(renamed, renamed.carrier == "ZZ")) == ["carrier = ZZ"]
    assert flagged(renamed) == []


def test_the_broken_majority_is_named_and_not_its_mirror_image():
    now, before = (each.assign(app=np.where(each.index % 5 < 3, "new", "old")) for each in (log(5), REFERENCE))
    assert flagged(shifted(now, now.app == "new", 3), before) == ["app = new"]


def test_a_fault_everywhere_is_not_missed():
    table = log(6)
    first = search(table.assign(y_true=table.y_pred + (table.y_true - table.y_pred) * 2)).results[0]
    assert (first.signal, first.slice) == (True, [])


def test_an_old_weakness_needs_no_reference_and_is_excused_by_one():
    table = log(7)
    assert flagged(table, None) == ["carrier = WN"]
    assert flagged(table.sort_values("carrier"), None) == ["carrier = WN"]
    assert flagged(table) == []
    assert flagged(pd.concat([table, log(8).query("carrier == 'WN'")])) == []


def test_without_a_reference_a_slice_may_have_predictions_of_its_own():
    rng = np.random.default_rng(0)
    region = rng.choice(["east", "north", "south", "west"], 2000)
    y_pred = rng.normal(size=2000) + 10 * (region == "west")
    y_true = y_pred + rng.normal(size=2000) * (1 + (region == "west"))
    assert flagged({"y_true": y_true, "y_pred": y_pred, "region": region}, None) == ["region = west"]


def responses(rng, n):
    x = rng.normal(size=n)
    rare, rate = 1 / (1 + np.exp(3.5 - x)), np.exp(x / 2 - 1)
    return {
        "heavy": (x + rng.standard_t(2, n), x),
        "skewed": (x + rng.lognormal(size=n) - np.exp(0.5), x),
        "rare": (rng.binomial(1, rare), rare),
        "counts": (rng.poisson(rate), rate),
    }, x


@pytest.mark.parametrize("has_reference", [False, True])
@pytest.mark.parametrize("kind", ["heavy", "skewed", "rare", "counts"])
def test_sound_models_are_quiet(kind, has_reference):
    def table(rng, n):
        found, x = responses(rng, n)
        inputs = {"x": x, "u": rng.random(n), "shop": rng.integers(25, size=n)}
        return {"y_true": found[kind][0], "y_pred": found[kind][1]} | inputs

    rng = np.random.default_rng(1)
    alarms = sum(bool(flagged(table(rng, 1000), table(rng, 2000) if has_reference else None)) for _ in range(25))
    assert alarms <= 2


def test_the_few_reference_rows_of_a_long_tail_excuse_nothing_and_accuse_nothing():
    def table(rng, n):
        x = rng.normal(size=n)
        mean = np.exp(x + 0.6)
        return {"y_true": rng.poisson(mean * rng.gamma(0.4, 2.5, n)), "y_pred": mean, "x": x, "u": rng.random(n)}

    rng = np.random.default_rng(5)
    found = [flagged(table(rng, 3000), table(rng, 300)) for _ in range(30)]
    assert sum(ids not in ([], ["all rows"]) for ids in found) <= 1


def weeks(rng, first, count, wobble):
    """Each carrier is off by an amount of its own in each week."""
    parts = []
    for week in range(first, first + count):
        part = log(rng.integers(2**31), 700)
        levels = dict(zip(sorted(set(part.carrier)), rng.normal(0, wobble, 5), strict=True))
        part["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(week * 7 + np.sort(rng.random(700)) * 7, "D")
        parts.append(shifted(part, part.carrier.map(levels), 1))
    return pd.concat(parts)


def test_slices_may_vary_as_they_do_between_the_weeks_of_the_reference():
    rng = np.random.default_rng(2)
    before, batches = weeks(rng, 0, 10, 4), [weeks(rng, 10, 1, 4) for _ in range(12)]
    assert sum(bool(flagged(batch, before)) for batch in batches) <= 1
    undated = before.drop(columns="time").sample(frac=1, random_state=0)
    assert sum(bool(flagged(batch.drop(columns="time"), undated)) for batch in batches) >= 9
    assert flagged(shifted(batches[0], batches[0].origin == "SWF", 15), before) == ["origin = SWF"]


def test_a_storm_is_no_alarm_where_most_weeks_have_one_somewhere():
    rng = np.random.default_rng(6)
    table = weeks(rng, 0, 18, 0)
    week = (table.time - table.time.min().floor("D")).dt.days // 7
    table = shifted(table, (table.hour == week + 3).to_numpy(), 25)
    assert sum(bool(flagged(table[week == k], table[week < 12])) for k in range(12, 18)) <= 1


def test_a_constant_shift_is_named_whole_where_the_errors_vary_tenfold():
    def table(seed, n):
        part, rng = log(seed, n), np.random.default_rng(seed)
        is_small = (part.carrier == "UA") & (part.hour < 12)
        y_pred = part.y_pred + 300 * ~is_small
        y_true = y_pred + rng.normal(size=n) * np.where(is_small, 0.4, 4)
        return part.assign(y_pred=y_pred, y_true=y_true, plane=np.where(is_small, "small", "large"))

    now = table(1, 4000)
    now = shifted(now, (now.carrier == "UA") & (now.origin == "EWR"), 5)
    assert flagged(now, table(0, 8000))[0] == "carrier = UA and origin = EWR"


def test_an_input_is_told_from_its_near_twin():
    def table(seed, n):
        part = log(seed, n)
        return part.assign(gust=part.wind + np.random.default_rng(seed).normal(0, 0.03, n))

    before, named = table(0, 6000), []
    for seed in range(1, 9):
        now = table(seed, 3000)
        rows = now.wind.between(1.5 + seed / 13, 2.7 + seed / 17) & (now.carrier == "AA")
        named.append({each.column for each in search(shifted(now, rows, 40), before).results[0].slice})
    assert named == [{"carrier", "wind"}] * 8


def test_rows_that_err_together_are_no_slice():
    rng, alarms = np.random.default_rng(3), np.zeros(3)
    for _ in range(10):
        day = np.arange(1500) // 15
        y_pred, heat = rng.normal(size=1500), rng.normal(size=100)[day]
        y_true = y_pred + rng.normal(size=100)[day] + rng.normal(size=1500)
        table = pd.DataFrame({"y_true": y_true, "y_pred": y_pred, "heat": heat})
        mixed = table.assign(day=day).sample(frac=1, random_state=0)
        alarms += [
            bool(found)
            for found in (
                flagged(table, None),
                flagged(mixed, None, unit="day"),
                flagged(mixed.drop(columns="day"), None),
            )
        ]
    assert alarms[0] <= 1 and alarms[1] <= 1 and alarms[2] >= 8


def test_a_wide_table_still_finds_a_pair():
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.random((4000, 60))).add_prefix("x").assign(y_pred=rng.normal(size=4000))
    table["y_true"] = table.y_pred + rng.normal(size=4000) + 1.5 * ((table.x51 > 0.75) & (table.x58 < 0.25))
    assert [each.column for each in search(table, None).results[0].slice] == ["x51", "x58"]


def test_columns_that_cannot_be_used(post):
    table = log(9, 1000).assign(order_id=range(1000), extra=1.5, note="same")
    answer = post(
        shifted(table, table.origin == "JFK"), REFERENCE[:1500].assign(note="same", wind="calm"), slices="all"
    )
    assert answer["results"][0]["id"] == "origin = JFK"
    assert [note["code"] for note in answer["warnings"]] == ["columns_skipped", "reference_mismatch", "unknown_column"]
    assert post(table[["y_true", "y_pred"]], slices="all")["code"] == "too_few_columns"
    assert post(table, slices="all", against="all")["code"] == "conflicting_options"
    (result,) = post(table[["y_true", "y_pred", "extra"]], slices="all")["results"]
    assert (result["id"], result["slice"]) == ("all rows", [])


@pytest.mark.parametrize("seed", range(20))
def test_bins_agree_with_numpy_and_spend_no_more_than_their_alpha(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([*rng.normal(size=rng.integers(1, 300)), 0, 0, np.nan, 1e308, -1e308], 600)
    edges = np.unique(rng.normal(size=rng.integers(128)))
    expected = np.where(np.isnan(values), len(edges) + 1, np.searchsorted(edges, values, "right"))
    assert (bin_codes(values, edges) == expected).all()
    column = binned(Column("x", values), int(rng.integers(10, 601)))
    assert np.exp(-column.fine.costs).sum() <= 1 + 1e-9
    for coarse, fine in enumerate(column.finer):
        assert (column.coarse.rows_in(coarse) == column.fine.rows_in(fine)).all()
