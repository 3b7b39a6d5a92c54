import datetime
import decimal
import io

import numpy as np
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
    "embedding": [[1.0], [2.0], [3.0], [4.0]],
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
