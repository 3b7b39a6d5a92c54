import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from plotsignal.errors import InputError
from plotsignal.options import Options
from plotsignal.readers.documents import frame_document
from plotsignal.readers.plots import read_plot
from plotsignal.settings import Limits

FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2024-03-30", periods=4, tz="Europe/Paris"),
        "y_true": pd.array([1, None, 3, 7], "Int64"),
        "y_pred": [0.5, 1.5, 2.0, 4.25],
        "shop": pd.Categorical(["b", "a", "b", "a"]),
        "note": pd.array(["x", "x", None, "x"], "string"),
        "open": [True, False, True, False],
        "id": [2**60, 2**60, 2**60 + 1, 2**60],
        "tags": [[1], [2, 3], [], [4]],
    }
)
FORMS = {
    "pandas": FRAME,
    "pandas with a date index": FRAME.set_index("day"),
    "pandas on Arrow": FRAME.drop(columns="tags").convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.from_arrow(pa.table(FRAME)),
    "arrow": pa.table(FRAME),
    "series": dict(FRAME.items()),
    "arrays": {name: column.to_numpy(na_value=np.nan) for name, column in FRAME.items()},
    "lists": pa.table(FRAME).to_pydict(),
    "records": FRAME.to_dict("records"),
}


def plot_of(data, **options):
    return read_plot(frame_document(data, Limits()), Options(**options), Limits(), models=None)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("options", [{}, {"x": "day"}, {"x": "shop"}, {"x": "open"}, {"unit": "id"}, {"unit": "note"}])
def test_reads_like_the_saved_table(read, form, options):
    FRAME.to_parquet(file := io.BytesIO())
    plot, saved = plot_of(FORMS[form], **options), read(file.getvalue(), **options)
    for field in ("x", "y", "units", "x_type", "labels", "dropped"):
        np.testing.assert_array_equal(getattr(plot, field), getattr(saved, field))


def test_an_unnamed_index_counts_only_if_it_holds_dates():
    series = pd.Series([1.0, 2.0], pd.to_datetime(["1970-01-02", "1970-01-03"]), name="sales")
    assert plot_of(series).x.tolist() == [86400, 172800]
    assert plot_of(pd.DataFrame([[1, 2], [3, 4]], index=[7, 9])).columns == {"x": "0", "y": "1"}


def test_arrays():
    assert plot_of({"y_true": range(3), "y_pred": np.ones((3, 1), np.float32)}).y.tolist() == [-1, 0, 1]
    assert plot_of(np.array([[1, 2], [3, 4]])).y.tolist() == [2, 4]


def test_a_masked_value_is_missing():
    plot = plot_of({"x": np.ma.array([1, 2, 3], mask=[0, 1, 0]), "y": [4, 5, 6]})
    assert (plot.x.tolist(), plot.dropped) == ([1, 3], 1)


@pytest.mark.parametrize(
    "days",
    [
        pd.date_range("1970-01-02 05:30", periods=2, tz="+05:30"),
        pd.period_range("1970-01-02", periods=2, freq="D"),
        pd.Categorical(pd.date_range("1970-01-02", periods=2)),
        pd.date_range("1970-01-02", periods=2).date,
    ],
    ids=["offset", "periods", "categories", "objects"],
)
def test_dates_of_any_type(days):
    frame = pd.DataFrame({"when": days, "v": [1, 2]})
    assert plot_of(frame).x.tolist() == plot_of(frame.set_index("when")).x.tolist() == [86400, 172800]


def test_an_unused_arrow_union_does_no_harm():
    union = pa.UnionArray.from_sparse(pa.array([0, 0], "int8"), [pa.array(["a", "b"])])
    assert plot_of(pa.table({"a": [1, 2], "union": union, "b": [3, 4]})).y.tolist() == [3, 4]


@pytest.mark.parametrize("data", [3.5, np.array(3.5), None])
def test_what_is_no_table_is_refused(data):
    with pytest.raises(InputError, match="table"):
        plot_of(data)
