import gzip
import io

import numpy as np
import pandas as pd
import pytest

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
    "percent": "x,y\n" + lines(number=lambda v: f"{100 * v:g}%"),
    "excel's sep line": "sep=;\nx;y\n" + lines("{x};{y}"),
    "title": "Results, 2024\n\n" + CLEAN,
    "title with a comma, other names": "Cars, by year\nweight,mpg\n" + lines(),
    "padded title and facts": "Report,,\nRows,8,\n,,\nname,a,b\n" + lines("n{i},{x},{y}"),
    "title, no header": "My points\n" + lines(),
    "comments": "# made by hand\n" * 60 + CLEAN,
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
    "years for names": "country,2019,2020\n" + lines("c{i},{x},{y}"),
    "cp1252 in another column": ("x,y,city\n" + lines("{x},{y},Zürich")).encode("cp1252"),
    "separators in another column": "note,x,y\n" + lines('"a; b, c|d",{x},{y}'),
    "line breaks in another column": "x,y,note\n" + lines('{x},{y},"one\ntwo, three"'),
    "line breaks in the header": '"Weight\n(kg)","Miles per\ngallon"\n' + lines(),
    "inch marks": "x,size,y\n" + lines('{x},{i}" nail,{y}'),
    "a row that starts like zlib": "term,x,y\n" + lines("x^{i},{x},{y}"),
    "a name in brackets": "[kg],[m]\n" + lines(),
}


@pytest.mark.parametrize("name", SAME_POINTS)
def test_gives_the_clean_points(read, name):
    plot = read(SAME_POINTS[name])
    assert plot.x.tolist() == pytest.approx(X, rel=1e-15)
    assert plot.y.tolist() == pytest.approx(Y, rel=1e-15)
    assert (plot.dropped, plot.warnings) == (0, ())
    assert plot.x.flags.writeable and plot.x.flags.c_contiguous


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
        ("x,y\noops,oops\n" + lines(), "not_a_number", "'oops' in row 1"),
        (CLEAN + CLEAN, "not_a_number", "row 9"),
        (CLEAN + '"1,5",2\n', "not_a_number", "'1,5'"),
        ("x,y\n" + lines() * 20 + "1,2,5\n", "ragged_rows", "row 161"),
        ("x,y\n" + "1,5,2,5\n3,5,4,5\n" * 5, "ragged_rows", "decimal commas"),
        ("x,y\n" + "7,2,5\n3,4,5\n" * 5, "ragged_rows", "row 1"),
        ("x,y,note\n" + lines("{x},{y},a") + '1,2,"open\n' + lines("{x},{y},a"), "invalid_csv", "quote"),
        ("x,y,y\n" + lines("{x},{y},{i}"), "ambiguous_columns", "'y', 'y'"),
        ("a,a\n" + lines(), "ambiguous_columns", "'a'"),
        (CLEAN.replace("\n", ""), "single_line", "--data-binary"),
        ("points.csv", "not_a_table", "@"),
        ("", "empty_body", "empty"),
        (b"PK\x03\x04rest", "unsupported_format", "CSV"),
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
