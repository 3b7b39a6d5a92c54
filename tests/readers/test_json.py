import json

import numpy as np
import pandas as pd
import pytest

from plotsignal.readers.tables import json_arrays, json_text
from plotsignal.settings import Limits

X, Y = [1.0, 2.5, 4.0], [3.0, -1.0, 0.5]
FRAME = pd.DataFrame({"x": X, "y": Y})
PAIRS = FRAME.to_numpy().tolist()
RECORDS = FRAME.to_dict("records")

LAYOUTS = {
    "columns": {"x": X, "y": Y},
    "columns under data": {"data": {"x": X, "y": Y}},
    "records": RECORDS,
    "records under points": {"points": RECORDS},
    "pairs": PAIRS,
    "pairs under points": {"points": PAIRS, "alpha": 0.01},
    "rows under a header": [["y", "x"], *zip(Y, X, strict=True)],
    "lines": FRAME.to_json(orient="records", lines=True),
    "lines of pairs, crlf": "\r\n\r\n".join(map(json.dumps, PAIRS)),
    "pandas default": FRAME.to_json(),
    "pandas split": FRAME.to_json(orient="split"),
    "pandas table": FRAME.to_json(orient="table"),
    "pandas index": FRAME.to_json(orient="index"),
    "pandas index, with row names": FRAME.set_axis(list("abc")).to_json(orient="index"),
    "pandas tight": FRAME.to_dict("tight"),
    "pandas table, other names": FRAME.set_axis(["a", "b"], axis=1).to_json(orient="table"),
    "pandas default, with lists": FRAME.assign(tags=[[1, 2], [], None], meta=[{"a": 1}] * 3).to_json(),
    "a column vector": {"x": X, "y": [[y] for y in Y]},
    "column vectors in records": [{"x": [x], "y": [y]} for x, y in PAIRS],
    "a column of inputs": {"inputs": PAIRS, "x": X, "y": Y},
    "a list of options": {"x": X, "y": Y, "include": ["points", "shape"]},
    "a column of objects": {"x": X, "y": Y, "meta": RECORDS},
    "mlflow split": {"dataframe_split": FRAME.to_dict("split")},
    "mlflow records": {"dataframe_records": RECORDS},
    "row names out of order": {"x": dict(zip("abc", X, strict=True)), "y": {"c": 0.5, "b": -1, "a": 3}},
    "numbers as strings": {"x": ["1", "2.5", 4], "y": Y},
    "utf-16": json.dumps({"x": X, "y": Y}).encode("utf-16"),
    "names beside the data": {"a": X, "b": Y, "c": Y, "x": "a", "y": "b", "include": ["points"]},
    "columns called like options": {"x": X, "y": Y, "unit": X, "kind": ["a", "b", "c"], "reference": X},
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(read, name):
    plot = read(LAYOUTS[name])
    assert (plot.x.tolist(), plot.y.tolist(), plot.dropped) == (X, Y, 0)


def test_missing_values_are_dropped_and_counted(read):
    plot = read('{"x": [1, NaN, 3, 1e999, 5, "NA"], "y": [1, 2, null, 4, 5, 6]}')
    assert (plot.x.tolist(), plot.dropped) == ([1, 5], 4)
    assert read([{"x": 1}, *RECORDS]).dropped == 1
    assert read({"x": [10**400, 1], "y": [1, 2]}).dropped == 1


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ({"x": X, "y": [1, True, 3]}, "not_a_number", "'true' in row 2"),
        ({"x": [1, 2, "three"], "y": Y}, "not_a_number", "'three' in row 3"),
        ({"x": X, "y": [1, [2], 3]}, "not_a_number", "row 2"),
        ({"x": X, "y": [1, 2]}, "unequal_lengths", "'y' has 2"),
        ([[1, 2], [3]], "unequal_lengths", "Row 2"),
        ([[1, 2], 3], "invalid_table", "Row 2"),
        ({"columns": "xy", "data": PAIRS}, "invalid_table", "'columns'"),
        ({"x": X, "y": Y, "alhpa": 0.1}, "unknown_option", "'alhpa'"),
        ({"x": X, "y": Y, "alpha": 2}, "invalid_option", "'alpha'"),
        ({"alpha": 0.1}, "no_data", "no table"),
        ({"image": "not base64!"}, "invalid_base64", "base64"),
        ('{"x": [1, 2', "invalid_json", "line 1"),
        ('{"x": 1}\n{"x": 2}\n{"x": }', "invalid_json", "line 3"),
        ("[" * 10**5, "invalid_json", "recursion"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_cause(refusal, body, code, words):
    error = refusal(body)
    assert error.code == code
    assert words in error.detail


def test_values_are_counted_before_parsing(refusal):
    assert refusal("[" + "1," * 200 + "broken", limits={"max_json_values": 100}).code == "too_many_values"


@pytest.mark.parametrize(
    "body",
    [
        [{"x": "1.5", "y": "2.5"}] * 2000,
        dict.fromkeys("xyab", ["1.5"] * 1900),
        dict.fromkeys("xyab", dict.fromkeys(range(1750), 1.5)),
    ],
    ids=["quoted records", "strings", "row names"],
)
def test_strings_and_row_names_count_for_their_memory(read, refusal, body):
    limits = {"max_json_values": 8000, "max_columns": 10}
    assert refusal(body, limits=limits).code == "too_many_values"
    assert len(read([{"x": 1.5, "y": 2.5}] * 2000, limits=limits).x) == 2000


def test_options_may_repeat_but_not_disagree(read, refusal):
    body = {"x": X, "y": Y, "alpha": 0.1}
    assert read(body, alpha="0.10", kind="residual").kind == "residual"
    assert refusal(body, alpha="0.2").code == "conflicting_options"


LONG = np.random.default_rng(0).normal(size=40_000).tolist()


@pytest.mark.parametrize("style", [{}, {"separators": (",", ":")}, {"indent": 1}])
def test_long_columns_read_like_short_ones(read, style):
    old = {"fitted": LONG[::-1], "residuals": LONG, "id": list(range(40_000))}
    ids = [2**60 + row % 2 for row in range(40_000)]
    new = {"fitted": [None, float("nan"), *LONG[2:]], "residuals": [*LONG[:-1], None], "id": ids, "reference": old}
    plot = read(json.dumps(new, **style), unit="id")
    assert (plot.x.tolist(), plot.y.tolist(), plot.dropped) == (LONG[2:-1], LONG[2:-1], 3)
    assert (plot.reference.x.tolist(), plot.units.max()) == (LONG[::-1], 1)
    assert read(json.dumps({"a": LONG, "data": LONG, "b": LONG[::-1]}, **style), unit="b").columns["y"] == "data"


@pytest.mark.parametrize(("cell", "code"), [("true", "not_a_number"), ("", "invalid_json"), ("1 2", "invalid_json")])
def test_faults_in_long_columns_are_found(refusal, cell, code):
    numbers = json.dumps(LONG)[1:-1]
    assert refusal(f'{{"x": [{numbers}, 1, 1], "y": [{numbers},{cell}, 1]}}').code == code


@pytest.mark.parametrize("remark", ["// exported today", "```json"])
def test_a_remark_above_json_is_named(refusal, remark):
    assert "comment or Markdown" in refusal(f'{remark}\n[{{"x": 1, "y": 2}}, {{"x": 2, "y": 3}}]').detail


def test_objects_are_no_labels(refusal):
    assert refusal([{"x": 1, "y": 2, "id": {}}, {"x": 2, "y": 1, "id": [1]}], unit="id").code == "unsupported_column"


SERIES = pd.Series(Y * 4, pd.date_range("2024-03-30", periods=12, tz="Europe/Berlin"), name="sales")
DATED = {
    **{
        f"frame, {orient}": SERIES.to_frame().to_json(orient=orient, date_format="iso")
        for orient in ("columns", "index", "split", "table")
    },
    **{f"series, {orient}": SERIES.to_json(orient=orient, date_format="iso") for orient in ("index", "split", "table")},
    "a column, table": SERIES.rename_axis("when").reset_index().to_json(orient="table"),
    "milliseconds as row names": {"sales": {str(int(day.timestamp() * 1000)): y for day, y in SERIES.items()}},
    "milliseconds as a column": [{"date": int(day.timestamp() * 1000), "sales": y} for day, y in SERIES.items()],
    "csv": SERIES.to_csv(),
    "csv, with row numbers": SERIES.rename_axis("when").reset_index().reset_index().to_csv(),
    "parquet": SERIES.to_frame().to_parquet(),
}


@pytest.mark.parametrize("name", DATED)
def test_a_series_is_plotted_over_its_dates(read, name):
    plot = read(DATED[name])
    assert (plot.x.tolist(), plot.x_type) == ([day.timestamp() for day in SERIES.index], "time")
    assert plot.y.tolist() == SERIES.tolist()
    assert read(DATED[name], x=plot.columns["x"], y=plot.columns["y"]).x_type == "time"


def varied(rng, odd):
    """Records, of which one may be unlike the rest."""
    shops = ["a", "b/é", 'say "c"', None]
    records = [
        {"x": rng.normal(), "id": 2**60 + row % 3, "shop": shops[row % 4], "y": row if row % 9 else None, "on": row < 9}
        for row in range(120)
    ]
    records[70] = odd(records[70])
    return records


@pytest.mark.parametrize(
    "odd",
    [
        lambda record: record,
        lambda record: dict(reversed(record.items())),
        lambda record: {"x": 1},
        lambda record: record | {"more": {"a": [1, 2]}},
        lambda record: record | {"shop": 'd, e}, {"x": 1'},
        lambda record: record | {"x": "1.5", "y": float("nan"), "shop": 7},
    ],
)
@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda records: json.dumps({"alpha": 0.1, "points": records}, indent=2),
        lambda records: json.dumps(records, separators=(",", ":"), ensure_ascii=False),
        lambda records: "".join(json.dumps(record) + "\r\n" for record in records),
    ],
)
def test_long_runs_of_records_read_like_short_ones(read, monkeypatch, odd, write):
    body = write(varied(np.random.default_rng(0), odd))
    queries = [{"unit": "id"}, {"x": "shop", "y": "y"}, {"x": "on", "y": "x"}]
    whole = [read(body, **query) for query in queries]
    monkeypatch.setattr(json_text, "LONG_BYTES", 100)
    monkeypatch.setattr(json_arrays, "PIECE_BYTES", 2000)
    for query, expected in zip(queries, whole, strict=True):
        plot = read(body, **query)
        for field in ("x", "y", "units", "labels", "dropped"):
            np.testing.assert_array_equal(getattr(plot, field), getattr(expected, field))


@pytest.mark.parametrize("lines", [False, True])
def test_long_records_become_arrays(lines):
    text = pd.DataFrame({"x": LONG, "y": LONG}).to_json(orient="records", lines=lines).encode()
    assert isinstance(json_text.parse_json(text, Limits())["y"], np.ndarray)


@pytest.mark.parametrize("fault", ['{"x": 1, 2}', '{"x": 1, "y": }', '{"x": 1, "y": 2} 5', '{"x": 1 "y": 2}', ""])
def test_faults_in_long_records_are_found(refusal, fault):
    records = json.dumps([{"x": value, "y": value} for value in LONG[:8000]])[1:-1]
    assert refusal(f"[{records}, {fault}, {records}]").code == "invalid_json"


@pytest.mark.parametrize("body", [{"x": LONG, "y": LONG}, [{"x": value, "y": value} for value in LONG]])
def test_long_arrays_count_against_the_limit(refusal, body):
    assert refusal(body, limits={"max_json_values": 70_000}).code == "too_many_values"


@pytest.mark.parametrize("style", [{}, {"separators": (",", ":")}, {"indent": 1}])
def test_long_rows_read_like_short_ones(read, refusal, style):
    rows = [[value, None if row == 7 else row] for row, value in enumerate(LONG)]
    plot = read(json.dumps({"columns": ["y", "x"], "data": rows}, **style))
    assert (plot.y.tolist(), plot.x[-1], plot.dropped) == (LONG[:7] + LONG[8:], len(LONG) - 1, 1)
    for odd in ([1], [1, 2, 3], []):
        assert refusal(json.dumps([*rows, odd, *rows], **style)).code == "unequal_lengths"
