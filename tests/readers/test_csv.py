import csv
import gzip
import io

import numpy as np
import pandas as pd
import pytest

from plotsignal.errors import TooLarge
from plotsignal.options import Options
from plotsignal.readers.documents import open_table, read_document
from plotsignal.settings import Limits

X = [1.0, 2.5, 1234.5, -4.25, 0.125, 6.0, 7.5, 18000.0]
Y = [0.5, -1200.0, 3.0, 4.75, 5.5, 0.001, 70.0, 8.25]


def lines(row="{x},{y}", number="{:g}".format, end="\n"):
    return "".join(
        row.format(x=number(x), y=number(y), i=i + 1) + end for i, (x, y) in enumerate(zip(X, Y, strict=True))
    )


def comma(value):
    return f"{value:g}".replace(".", ",")


def german(value):
    return f"{value:,.3f}".translate(str.maketrans(",.", ".,"))


def saved_by_numpy(**options):
    file = io.StringIO()
    np.savetxt(file, np.c_[X, Y], **options)
    return file.getvalue()


CLEAN = "x,y\n" + lines()
SAME_POINTS = {
    "clean": CLEAN,
    "no final line break": CLEAN.rstrip(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "upper case and padding": " X , Y \n" + lines(" {x} , {y} "),
    "all quoted": '"x","y"\n' + lines('"{x}","{y}"'),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": "x;y\n" + lines("{x};{y}", comma),
    "decimal commas, no header": lines("{x};{y}", comma),
    "quoted decimal commas": "x,y\n" + lines('"{x}","{y}"', comma),
    "semicolons with points": CLEAN.replace(",", ";"),
    "thousands": "x,y\n" + lines('"{x}","{y}"', "{:,}".format),
    "german thousands": "x;y\n" + lines("{x};{y}", german),
    "french thousands": "x;y\n" + lines("{x};{y}", lambda v: german(v).replace(".", "\u202f")),
    "accounting": "x\ty\n" + lines("{x}\t{y}", lambda v: f"${v:,}" if v > 0 else f"(${-v:,})"),
    "trailing minus": "a;b\n" + lines("{x};{y}", lambda v: comma(abs(v)) + "-" * (v < 0)),
    "full-width digits": "a,b\n" + lines(number=lambda v: "".join(chr(ord(mark) + 0xFEE0) for mark in f"{v:g}")),
    "a printed frame": pd.DataFrame({"a": X, "b": Y}).to_string(),
    "R write.table with line breaks": '"a" "note" "b"\n' + lines('"{i}" {x} "5\\" or\nso" {y}'),
    "percent": "x,y\n" + lines(number=lambda v: f"{100 * v:g}%"),
    "excel's sep line": "sep=;\nx;y\n" + lines("{x};{y}"),
    "no header": lines(),
    "empty rows": "\n\nx,y\n\n" + lines(end="\n,\n\n"),
    "trailing separators": "x,y\n" + lines("{x},{y},"),
    "pandas index": pd.DataFrame({"a": X, "b": Y}).to_csv(),
    "pandas index, read back": "Unnamed: 0,a,b\n" + lines("{i},{x},{y}"),
    "pandas without names": pd.DataFrame(np.c_[X, Y]).to_csv(),
    "pandas without names or index": pd.DataFrame(np.c_[X, Y]).to_csv(index=False),
    "R write.csv": '"","a","b"\n' + lines('"{i}",{x},{y}'),
    "R write.table": '"a" "b"\n' + lines('"{i}" {x} {y}'),
    "R write.table with tabs": "a\tb\n" + lines("{i}\t{x}\t{y}"),
    "R's X beside x": "X,x,y\n" + lines("{i},{x},{y}"),
    "numpy": saved_by_numpy(),
    "numpy with a header": saved_by_numpy(header="x,y", delimiter=","),
    "aligned with spaces": "       x        y\n" + lines("{x:>8} {y:>9}"),
    "decades for names": "country,1850,1860\n" + lines("c{i},{x},{y}"),
    "years for names": "country,2019,2020\n" + lines("c{i},{x},{y}"),
    "cp1252 in another column": ("x,y,city\n" + lines("{x},{y},Zürich")).encode("cp1252"),
    "separators in another column": "note,x,y\n" + lines('"a; b, c|d",{x},{y}'),
    "line breaks in another column": "x,y,note\n" + lines('{x},{y},"one\ntwo, three"'),
    "line breaks in the header": '"Weight\n(kg)","Miles per\ngallon"\n' + lines(),
    "inch marks": "x,size,y\n" + lines('{x},{i}" nail,{y}'),
    "a row that starts like zlib": "term,x,y\n" + lines("x^{i},{x},{y}"),
    "quotes escaped by a backslash": "note,x,y\n" + lines('"{i}\\", or \\"more\\"",{x},{y}'),
    "a backslash before a closing quote": "path,x,y\n" + lines('"C:\\{i}\\",{x},{y}'),
    "quotes left undoubled": "note,x,y\n" + lines('"she said "no" to it, twice",{x},{y}'),
    "a quoted word first": "note,x,y,more\n" + lines('"Great" product,{x},{y},"a,b"'),
    "a quote that is never closed": "x,y,note\n" + lines("{x},{y},a").replace("a", '"a', 1),
    "inch marks among quoted cells": "size,x,note,y\n" + lines('{i}" nail,{x},"a, b",{y}'),
    "colours first, no header": lines("#ff000{i},{x},{y}"),
    "some colours first, no header": lines("#ff0000,{x},{y}").replace("#ff0000", "blue").replace("blue", "#f00", 3),
    "a column called #": "#,x,y\n" + lines("#{i},{x},{y}"),
    "pandas index, reset": "index,a,b\n" + lines("{i},{x},{y}"),
    "a name in brackets": "[kg],[m]\n" + lines(),
}


@pytest.mark.parametrize("name", SAME_POINTS)
def test_gives_the_clean_points(read, name):
    plot = read(SAME_POINTS[name])
    assert plot.x.tolist() == pytest.approx(X, rel=1e-15)
    assert plot.y.tolist() == pytest.approx(Y, rel=1e-15)
    assert (plot.dropped, plot.warnings) == (0, ())
    assert plot.x.flags.writeable and plot.x.flags.c_contiguous


SKIPPED = {
    "title": ("Results, 2024\n\n" + CLEAN, 1),
    "title with a comma, other names": ("Cars, by year\nweight,mpg\n" + lines(), 1),
    "padded title and facts": ("Report,,\nRows,8,\n,,\nname,a,b\n" + lines("n{i},{x},{y}"), 2),
    "title, no header": ("My points\n" + lines(), 1),
    "comments": ("# made by hand\n" * 60 + CLEAN, 60),
    "a row that is commented out": ("#5.5,6.5\n" + lines(), 1),
    "units": ("x,y\nkg,Minuten\n" + lines(), 1),
    "the header again": (CLEAN.replace("\n6,", "\nx,y\n6,"), 1),
    "a Markdown table": ("| x | y |\n|---|---|\n" + lines("| {x} | {y} |"), 1),
    "a total on top": ("name,x,y\nTotal,1,2\n" + lines("n{i},{x},{y}"), 1),
}


@pytest.mark.parametrize("name", SKIPPED)
def test_skipped_lines_are_counted(read, name):
    body, count = SKIPPED[name]
    plot = read(body)
    assert (plot.x.tolist(), plot.y.tolist(), plot.dropped) == (X, Y, 0)
    assert [(warning.code, warning.detail.split()[0]) for warning in plot.warnings] == [("lines_skipped", str(count))]


@pytest.mark.parametrize(
    ("head", "columns"),
    [
        ("observed,pred\nmin,s", {"y_true": "observed", "y_pred": "pred"}),
        ("time,speed\ns,m/s", {"x": "time", "y": "speed"}),
        ("mass,length\n(tons),(yards)", {"x": "mass", "y": "length"}),
        ("mass,length\nmeasured,measured", {"x": "mass", "y": "length"}),
        ("car,car\nmass,length", {"x": "mass", "y": "length"}),
    ],
)
def test_of_two_rows_of_words_the_names_are_the_header(read, head, columns):
    assert read(f"{head}\n{lines()}").columns == columns


@pytest.mark.parametrize(
    ("rows", "is_header"),
    [
        ([(191, 408), (270, 602), (235, 608)], True),
        ([(1, 512), (2, 498), (3, 505)], True),
        ([(1, 10), (2, 100), (3, 1000)], False),
        ([(4, 0), (1, 7), (0, 1)], False),
    ],
)
def test_a_first_row_of_0_and_1_among_whole_numbers(read, rows, is_header):
    assert len(read("0,1\n" + "".join(f"{x},{y}\n" for x, y in rows)).x) == 4 - is_header


@pytest.mark.parametrize("row", ["{x}\t{y}\t{note}", "{note}\t{x}\t{y}", "{x}\t{note}\t{y}"])
@pytest.mark.parametrize("closing", [51, 52, 90])
def test_two_stray_quotes_swallow_no_rows(read, row, closing):
    notes = {50: '"Great product', closing: 'size 24"'}
    rows = [row.format(x=i, y=i % 7, note=notes.get(i, "ok")) for i in range(100)]
    plot = read("\n".join([row.format(x="x", y="y", note="note"), *rows]))
    assert plot.x.tolist() == list(range(100))
    assert [warning.code for warning in plot.warnings] == ["stray_quotes"]
    assert "line 52" in plot.warnings[0].detail


@pytest.mark.parametrize("dialect", [{}, {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_NONNUMERIC}])
def test_any_text_beside_the_numbers_leaves_them_alone(read, dialect):
    rng = np.random.default_rng(0)
    pieces = ['"', ",", ";", "\n", "\r\n", "\\", " ", "#", "word", "word", "12", "é"]
    for _ in range(60):
        points, order = rng.normal(size=(30, 2)).tolist(), rng.permutation(3)
        rows = [["x", "y", "note"], *([x, y, "a" + "".join(rng.choice(pieces, rng.integers(5)))] for x, y in points)]
        writer = csv.writer(file := io.StringIO(), delimiter=rng.choice(list(",;\t")), **dialect)
        writer.writerows([row[at] for at in order] for row in rows)
        plot = read(file.getvalue())
        assert (np.c_[plot.x, plot.y].tolist(), plot.dropped) == (points, 0), file.getvalue()


SALES = [(f"shop {i}", 1000 + 37 * i % 101 + 0.5, 20.25 + i % 7) for i in range(30)]
_, SUM_X, SUM_Y = (sum(column) if at else 0 for at, column in enumerate(zip(*SALES, strict=True)))


def sales(rows, number=str, labelled=True):
    cells = [("shop", "x", "y"), *((label, number(x), number(y)) for label, x, y in rows)]
    return "".join(";".join(row[not labelled :]) + "\n" for row in cells)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (sales([*SALES, ("Yhteensä", SUM_X, SUM_Y)]), "footer_skipped"),
        (sales([*SALES, ("", SUM_X, SUM_Y)], german), "footer_skipped"),
        (sales([*SALES, ("", round(SUM_X), SUM_Y / 30)], labelled=False), "footer_skipped"),
        (sales([*SALES, ("All", SUM_X / 30, SUM_Y / 30)]), "footer_skipped"),
        (sales([("Company", SUM_X, SUM_Y), *SALES]), "lines_skipped"),
    ],
    ids=["any label", "no label", "no column of labels", "means", "on top"],
)
def test_a_row_of_totals_is_no_point(read, body, code):
    plot = read(body)
    assert (plot.x.tolist(), plot.dropped) == ([x for _, x, _ in SALES], 0)
    assert [warning.code for warning in plot.warnings] == [code]


def test_statistics_count_only_below_a_total(read):
    assert len(read(sales([*SALES, ("Max", 1000, 20)])).x) == 31
    assert len(read(sales([*SALES, ("Mean", 1050, 23), ("Max", 1100, 26)])).x) == 30


def test_subtotals_are_no_points(read):
    rows = [*SALES[:15], ("North Total", 15000, 300), *SALES[15:], ("South Total", 15000, 300)]
    assert len(read(sales([*rows, ("Grand Total", 30000, 600)])).x) == 30


@pytest.mark.parametrize("last", [(SUM_X, 9999), (3 * SUM_X, 3 * SUM_Y)])
def test_an_outlier_in_the_last_row_is_a_point(read, last):
    assert len(read(sales([*SALES, ("shop 30", *last)])).x) == 31


def test_a_doubling_series_has_no_total(read):
    assert len(read("x,y\n" + "".join(f"{2**i},{3 * 2**i}\n" for i in range(20))).x) == 20


def test_a_windows_1252_column_can_be_named(read):
    body = ("Größe €,Gewicht,Ort\n" + lines("{x},{y},Zürich")).encode("cp1252")
    assert read(body, x="größe €", y="Gewicht").x.tolist() == X


def test_short_rows_under_a_wide_header_are_not_filled_in(read, refusal):
    header = ",".join(["a", "b", *(f"c{at}" for at in range(500))])
    body = f"{header}\n" + "1,2\n3,4\n,\n" * 2000
    limits = {"max_body_bytes": 10**6}
    assert len(read(body, limits=limits).x) == 4000
    table = open_table(read_document(body.encode(), Limits()), Options(), Limits(**limits))
    with pytest.raises(TooLarge):
        table.load(table.names)


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "NaN", "null", "None", "#N/A", "#DIV/0!", ".", "-", "-Inf"])
def test_missing_values_are_dropped_and_counted(read, missing):
    plot = read(f"x,y\n1,{missing}\n\n{missing},2\n" + lines())
    assert (plot.x.tolist(), plot.dropped) == (X, 2)


def test_a_row_with_only_other_values_is_counted(read):
    assert read("name,x,y\na,,\n,,\n" + lines("b,{x},{y}")).dropped == 1


@pytest.mark.parametrize("footer", ["Total,19247.4,-1108", "Source: our survey", "\nMean,2,3\n,,\nExported today,,"])
def test_footers_are_skipped_with_a_warning(read, footer):
    plot = read("name,x,y\n" + lines("n{i},{x},{y}") + footer + "\n")
    assert (plot.x.tolist(), plot.dropped) == (X, 0)
    assert [warning.code for warning in plot.warnings] == ["footer_skipped"]


def test_a_category_called_average_is_data(read):
    assert read("rating,x,y\n" + lines("Average,{x},{y}")).x.tolist() == X


def test_a_late_decimal_follows_whole_numbers(read):
    assert read("x;y\n" + "1;2\n" * 500 + "1,5;2\n").x[-1] == 1.5


def test_the_table_decides_what_a_lone_mark_means(read):
    assert read("x;y\n0,5;1.234\n1,5;987\n").y.tolist() == [1234, 987]
    assert read('x,y\n0.5,"1,234"\n1.5,987\n').y.tolist() == [1234, 987]
    assert read("x;y\n0.5;1.234\n1.5;987\n").y.tolist() == [1.234, 987]


def test_an_open_comma_needs_the_option(read, refusal):
    body = 'x,y\n1,"1,234"\n2,987\n'
    assert refusal(body).code == "ambiguous_numbers"
    assert read(body, decimal="point").y[0] == 1234
    assert read(body, decimal="comma").y[0] == 1.234


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        (CLEAN + "9,oops\n" + lines(), "not_a_number", "'oops' in row 9 (line 10)"),
        ("x,y\noops,1\n" + lines(), "not_a_number", "'oops' in row 1"),
        ("a,b\noops,1\n" + lines(), "not_a_number", "'oops' in row 1"),
        ('x,y,note\n1,2,"a\nb"\n\n3,oops,c\n' + lines("{x},{y},a"), "not_a_number", "row 2 (line 5)"),
        (CLEAN + '"1,5",2\n', "not_a_number", "'1,5'"),
        ("x,y\n" + lines() * 20 + "1,2,5\n", "ragged_rows", "row 161"),
        ("x,y\n" + "1,5,2,5\n3,5,4,5\n" * 5, "ragged_rows", "decimal commas"),
        ("x,y\n" + "7,2,5\n3,4,5\n" * 5, "ragged_rows", "row 1"),
        ("x,y,note\n" + lines("{x},{y},a") + '1,2,"cut, short\n' + lines("{x},{y},a"), "ragged_rows", "line 10"),
        ("x,y,y\n" + lines("{x},{y},{i}"), "ambiguous_columns", "'y', 'y'"),
        ("a,a\n" + lines(), "ambiguous_columns", "'a'"),
        (CLEAN.replace("\n", ""), "single_line", "--data-binary"),
        ("points.csv", "not_a_table", "@"),
        ("", "empty_body", "empty"),
        (b"PK\x03\x04rest", "invalid_workbook", "CSV"),
        (np.random.default_rng(0).bytes(5000), "unsupported_format", "binary"),
        (gzip.compress(CLEAN.encode())[:-9], "invalid_gzip", "inflated"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals_name_the_cause(refusal, body, code, words):
    error = refusal(body)
    assert error.code == code
    assert words in error.detail


def test_limits(refusal, read):
    assert len(read(CLEAN, limits={"max_points": 8}).x) == 8
    assert refusal(CLEAN, limits={"max_points": 7}).code == "too_many_points"
    assert refusal("a,b,c,d\n1,2,3,4\n", limits={"max_columns": 3}).code == "too_many_columns"
    assert refusal(gzip.compress(b"1,2\n" * 10**5), limits={"max_body_bytes": 10**4}).code == "body_too_large"


DAYS = pd.to_datetime(["2024-01-05", "2024-02-13", "2023-12-01"])
MOMENTS = DAYS + pd.to_timedelta(["0h30m", "12h05m", "17h00m"])


@pytest.mark.parametrize(
    ("times", "form"),
    [(DAYS, form) for form in ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%d-%b-%y", "%B %d, %Y"]]
    + [(MOMENTS, form) for form in ["%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%m/%d/%Y %I:%M %p", "%F %T.%f UTC"]],
)
def test_dates_are_time(read, times, form):
    plot = read("x,y\n" + "".join(f'"{time.strftime(form)}",1\n' for time in times) + "NA,2\n")
    assert (plot.x_type, plot.dropped) == ("time", 1)
    assert plot.x.tolist() == [time.timestamp() for time in times]


def test_a_quarter_is_its_first_day(read):
    assert read("x,y\n1970Q1,1\n1970 Q2,2\n1970-q3,3\n").x.tolist() == [0, 90 * 86400, 181 * 86400]


def test_a_column_without_values_is_named(refusal):
    assert "no values in 'speed'" in refusal("mass,speed\n1,\n2,\n").detail


def test_zones_and_mixed_precision(read):
    plot = read("x,y\n1970-01-02,1\n1970-01-02T02:00+02:00,2\n1970-01-01 23:00:00.5-0100,3\n")
    assert plot.x.tolist() == [86400, 86400, 86400.5]


def test_dates_that_cannot_be_read(refusal):
    assert refusal("x,y\n01/02/2024,1\n01/03/2024,2\n").code == "ambiguous_dates"
    assert "'2024-02-30' in row 2" in refusal("x,y\n2024-02-01,1\n2024-02-30,2\n").detail


def test_floats_survive_exactly(read):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(500, 2)) * 10.0 ** rng.integers(-300, 300, (500, 2)), columns=["x", "y"])
    for options in ({}, {"sep": ";", "decimal": ","}):
        assert read(frame.to_csv(**options)).y.tolist() == frame.y.tolist()
