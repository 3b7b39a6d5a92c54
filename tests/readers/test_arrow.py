import datetime
import decimal
import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from plotsignal.errors import InputError


def arrow(open_writer):
    def write(table, file):
        with open_writer(file, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(table, max_chunksize=50_000)

    return write


WRITERS = {
    "parquet": lambda table, file: pq.write_table(table, file, compression="zstd"),
    "arrow file": arrow(pa.ipc.new_file),
    "arrow stream": arrow(pa.ipc.new_stream),
    "polars parquet": lambda table, file: pl.from_arrow(table).write_parquet(file),
    "polars file": lambda table, file: pl.from_arrow(table).write_ipc(file, compression="lz4"),
    "polars stream": lambda table, file: pl.from_arrow(table).write_ipc_stream(file),
}

COLUMNS = {
    "embedding": [[1.0, 2.0], [2.0], [3.0], [4.0]],
    "when": [datetime.datetime(1970, 1, 1, hour, tzinfo=datetime.UTC) for hour in range(4)],
    "segment": pa.array(["b", "a", "b", "a"]).dictionary_encode(),
    "price": [decimal.Decimal("1.5")] * 4,
    "target": [True, False, None, True],
    "prediction": pa.array([0.75, 0.25, 0.5, 0.5], pa.float32()),
}


@pytest.fixture(params=WRITERS)
def save(request):
    def save(columns):
        file = io.BytesIO()
        WRITERS[request.param](pa.table(columns), file)
        return file.getvalue()

    return save


def test_typed_columns(read, refusal, save):
    body = save(COLUMNS)
    plot = read(body, unit="segment")
    assert (plot.y.tolist(), plot.units.tolist(), plot.dropped) == ([0.25, -0.25, 0.5], [1, 0, 0], 1)
    assert read(body, x="when").x.tolist() == [0, 3600, 10800]
    assert read(body, x="segment").labels == ("a", "b")
    assert read(body, x="price").x.tolist() == [1.5] * 3
    assert refusal(body, x="embedding").code == "unsupported_column"


def test_limits_hold_for_the_inflated_table(refusal, save):
    zeros = save({"x": np.zeros(100_000), "y": np.zeros(100_000)})
    assert refusal(zeros, limits={"max_points": 99_999}).code == "too_many_points"
    assert refusal(zeros, limits={"max_body_bytes": 10**6}).code == "body_too_large"
    repeated = pa.DictionaryArray.from_arrays([0] * 100, ["a" * 10**5])
    assert refusal(save({"x": repeated, "y": range(100)}), limits={"max_body_bytes": 10**6}).code == "body_too_large"


def test_a_cut_upload_is_refused(read, save):
    body = save(COLUMNS)
    for length in range(8, len(body) - 16, 97):
        with pytest.raises(InputError):
            read(body[:length])


@pytest.mark.parametrize("writer", ["parquet", "arrow stream"])
@pytest.mark.parametrize(("stored", "bits"), [(pa.date32(), 32), (pa.timestamp("us", "Europe/Paris"), 64)])
def test_an_infinite_date_is_missing(read, writer, stored, bits):
    ticks = pa.array(np.array([1, 2, 2 ** (bits - 1) - 1, 3], f"int{bits}"))
    WRITERS[writer](pa.table({"x": ticks.view(stored), "y": [1, 2, 3, 4]}), file := io.BytesIO())
    plot = read(file.getvalue())
    assert (plot.y.tolist(), plot.dropped, plot.x_type) == ([1, 2, 4], 1, "time")


def test_a_type_that_cannot_be_plotted_is_refused_even_without_rows(refusal):
    schema = pa.schema({"x": pa.float64(), "y": pa.float64(), "id": pa.sparse_union([])})
    pa.ipc.new_stream(file := io.BytesIO(), schema).close()
    assert refusal(file.getvalue(), unit="id").code == "unsupported_column"


TICKS = pa.array([1, 2, 3], pa.int64())
RARE_TYPES = {
    "offset zone": TICKS.view(pa.timestamp("us", "+05:30")),
    "offset zone in a struct": pa.StructArray.from_arrays([TICKS.view(pa.timestamp("s", "-03:30"))], ["at"]),
    "wide decimal": pa.array([decimal.Decimal(1)] * 3, pa.decimal256(50, 2)),
    "map": pa.array([[("a", 1)]] * 3, pa.map_(pa.string(), pa.int8())),
    "binary": pa.array([b"\xff"] * 3),
    "uuid": pa.array([b"a" * 16] * 3, pa.uuid()),
    "list view": pa.array([["a"], ["b", "c"], []], pa.list_view(pa.string())),
    "null": pa.nulls(3),
    "time of day": pa.array([1, 2, 3], pa.time32("s")),
    "pandas periods": pa.table(pd.DataFrame({"a": pd.period_range("2020", periods=3, freq="M")}))["a"],
    "pandas intervals": pa.table(pd.DataFrame({"a": pd.interval_range(0, 3)}))["a"],
    "sparse union": pa.UnionArray.from_sparse(pa.array([0, 1, 0], "int8"), [TICKS, pa.array(list("abc"))]),
    "dense union": pa.UnionArray.from_dense(pa.array([0] * 3, "int8"), pa.array([0, 1, 2], "int32"), [TICKS]),
    "interval": pa.array([(1, 2, 3)] * 3, pa.month_day_nano_interval()),
    "run ends": pa.RunEndEncodedArray.from_arrays([3], pa.array(["a long value, out of line"], pa.string_view())),
}
NOT_IN_PARQUET = ("sparse union", "dense union", "interval", "run ends")


@pytest.mark.parametrize(
    ("writer", "name"),
    [
        (writer, name)
        for writer in ("parquet", "arrow file", "arrow stream")
        for name in RARE_TYPES
        if writer != "parquet" or name not in NOT_IN_PARQUET
    ],
)
def test_an_unused_column_never_matters(read, capfd, writer, name):
    shops = pa.array(["a name too long to be inlined", "b", "b"], pa.string_view())
    columns = {"a": [1, 2, 3], "unused": RARE_TYPES[name], "shop": shops, "b": [4.0, 5.0, 7.0]}
    WRITERS[writer](pa.table(columns), file := io.BytesIO())
    plot = read(file.getvalue(), x="a", y="b", unit="shop")
    assert (plot.x.tolist(), plot.y.tolist(), plot.units.tolist()) == ([1, 2, 3], [4, 5, 7], [0, 1, 1])
    if name not in ("offset zone", "pandas periods", "wide decimal"):
        assert read(file.getvalue()).columns == {"x": "a", "y": "b"}
    assert "panicked" not in capfd.readouterr().err


@pytest.mark.parametrize("writer", ["parquet", "arrow file", "arrow stream"])
def test_a_large_unused_column_is_not_inflated(read, writer):
    texts = [str(row) * 10**4 for row in range(100)]
    WRITERS[writer](pa.table({"x": range(100), "y": range(100), "text": texts}), file := io.BytesIO())
    assert len(read(file.getvalue(), limits={"max_body_bytes": 10**6 // 2}).x) == 100


@pytest.mark.parametrize("writer", ["parquet", "arrow file", "arrow stream"])
def test_a_zone_may_be_an_offset(read, writer):
    WRITERS[writer](pa.table({"when": TICKS.view(pa.timestamp("ms", "+05:45")), "v": [1, 2, 4]}), file := io.BytesIO())
    plot = read(file.getvalue())
    assert (plot.x.tolist(), plot.x_type) == ([0.001, 0.002, 0.003], "time")


@pytest.mark.parametrize("stored", [pa.list_(pa.float32()), pa.list_(pa.float64(), 1)])
def test_predictions_may_be_a_column_vector(read, save, stored):
    assert read(save({"y_true": [1, 2], "y_pred": pa.array([[0.5], [3]], stored)})).y.tolist() == [0.5, -1]


def test_text_may_spell_numbers(read, save):
    plot = read(save({"a": ["1.5", "2"], "name": ["p", "q"], "b": ["3", "4"]}))
    assert (plot.x.tolist(), plot.y.tolist()) == ([1.5, 2], [3, 4])


@pytest.mark.parametrize("names", [[("kg", "actual"), ("kg", "predicted")], [("actual", "kg"), ("predicted", "g")]])
def test_either_level_of_a_header_names_a_column(read, names):
    plot = read(pd.DataFrame([[1, 2], [5, 3]], columns=pd.MultiIndex.from_tuples(names)).to_parquet())
    assert (plot.kind, plot.y.tolist()) == ("residual", [-1, 2])


def test_damaged_files_are_read_or_refused(read, save):
    body, rng = save(COLUMNS), np.random.default_rng(0)
    refused = 0
    for _ in range(40):
        damaged = bytearray(body)
        damaged[rng.integers(8, len(body))] = rng.choice([0, 127, 255])
        try:
            read(bytes(damaged), x="when", unit="segment")
        except InputError:
            refused += 1
    assert 0 < refused < 40


def test_a_negative_count_in_a_page_header_is_refused(refusal):
    pq.write_table(pa.table({"x": [1.0] * 7, "y": [2.0] * 7}), file := io.BytesIO(), data_page_version="1.0")
    # The header of a data page opens with its number of values, in zigzag encoding: 14 for 7, and 13 for -7.
    assert b"\x2c\x15\x0e" in (body := file.getvalue())
    assert "negative" in refusal(body.replace(b"\x2c\x15\x0e", b"\x2c\x15\x0d")).detail
