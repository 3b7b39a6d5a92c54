import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import polars as pl
import pytest

ROWS = [[f"shop {i % 3}", 10 + i / 7, 3 * i % 11] for i in range(12)]
TABLE = [["shop", "actual", "predicted"], *ROWS]
RESIDUALS = [actual - predicted for _, actual, predicted in ROWS]


def workbook(cells=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for place, value in dict(cells).items():
        sheet[place] = value
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_sheet_is_read_as_its_csv_is(read):
    report = [[], ["Deliveries; May"], [], *TABLE, ["shop 0", "#DIV/0!", 1], ["Total", 130, 60]]
    plot = read(workbook(report=[[None, *row] for row in report]))
    assert (plot.y.tolist(), plot.dropped) == (pytest.approx(RESIDUALS, rel=1e-14), 1)
    assert [warning.code for warning in plot.warnings] == ["lines_skipped", "footer_skipped"]


def test_a_fault_is_named_by_the_row_of_the_sheet(refusal):
    rows = [[], [], *TABLE, ["two\nlines", 1, 2], ["shop 0", "oops", 1], *ROWS]
    assert "(line 17)" in refusal(workbook(data=rows)).detail


def test_the_sheet_with_the_table_is_chosen(read, refusal):
    body = workbook(notes=[["Made in", 2024]], other=[[i, i] for i in range(20)], Data=TABLE)
    plot = read(body)
    assert (plot.kind, [warning.code for warning in plot.warnings]) == ("residual", ["sheets_skipped"])
    assert (len(read(body, sheet="OTHER").x), read(body, sheet="Data").warnings) == (20, ())
    assert "'notes', 'other', 'Data'" in refusal(body, sheet="absent").detail


def test_pandas_index_of_merged_labels_and_dates(read):
    days = pd.date_range("2024-01-01", periods=6, freq="12h")
    frame = pd.DataFrame({"v": range(12)}, pd.MultiIndex.from_product([["a", "b"], days], names=["shop", "day"]))
    frame.to_excel(file := io.BytesIO())
    plot = read(file.getvalue(), unit="shop")
    assert plot.x.tolist() == [day.replace(tzinfo=datetime.UTC).timestamp() for day in days] * 2
    assert plot.units.tolist() == [0] * 6 + [1] * 6


def test_totals_that_were_never_calculated(read):
    pl.DataFrame(ROWS, TABLE[0], orient="row").write_excel(file := io.BytesIO(), column_totals=True)
    plot = read(file.getvalue())
    assert (len(plot.x), [warning.code for warning in plot.warnings]) == (12, ["footer_skipped"])


def test_opendocument(read):
    pd.DataFrame(ROWS, columns=TABLE[0]).to_excel(file := io.BytesIO(), engine="odf")
    assert read(file.getvalue()).y.tolist() == pytest.approx(RESIDUALS, rel=1e-14)


def test_small_workbooks_cannot_take_much_memory(refusal):
    far = refusal(workbook({"XFD1048576": 1}, data=TABLE))
    assert (far.code, "far from the table" in far.detail) == ("body_too_large", True)
    assert refusal(workbook(data=ROWS * 100), limits={"max_body_bytes": 10**5}).code == "body_too_large"


def test_other_archives_are_refused(refusal):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("points.csv", "x,y\n1,2\n")
    assert refusal(file.getvalue()).code == "invalid_workbook"
    assert refusal(b"\xd0\xcf\x11\xe0" + bytes(600)).code == "invalid_workbook"
    assert refusal(workbook(data=[])).code == "empty_body"
