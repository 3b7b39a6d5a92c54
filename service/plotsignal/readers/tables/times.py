"""Turns a column of dates or timestamps into seconds since 1970. A time with no zone is taken as UTC."""

import re
from collections.abc import Callable
from typing import NoReturn

import polars as pl

#: A date in any spelling, then perhaps a clock time, the half of the day and a zone.
PARTS = (
    r"(?i)^(?<date>.+?)(,?[T ](?<h>[01]?\d|2[0-4]):(?<m>[0-5]\d)(:(?<s>[0-6]\d([.,]\d+)?))?\s?(?<half>[ap]m)?"
    r"\s?(Z|UTC|GMT)?((?<sign>[-+])(?<zone_h>\d\d):?(?<zone_m>\d\d)?)?)?$"
)
ISO = re.compile(
    r"\d{4}-\d\d-\d\d((?P<gap>[T ])\d\d:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<zone>Z| UTC|[-+][\d:]+)?)?"
)
QUARTERS = {"Q1": "-01", "Q2": "-04", "Q3": "-07", "Q4": "-10"}
#: Spellings with one reading, once their punctuation has become hyphens.
CLEAR = ("%Y-%m-%d", "%d-%B-%Y", "%B-%d-%Y")


def to_seconds(text: pl.Series, refuse_ambiguous: Callable[[int], NoReturn]) -> pl.Series:
    """Null where a cell is no date. `refuse_ambiguous` gets a row whose day and month cannot be told apart."""
    if (seconds := iso_seconds(text)) is not None:
        return seconds
    parts = text.str.extract_groups(PARTS).struct.unnest()
    return days(parts["date"], refuse_ambiguous) * 86400.0 + clock_seconds(parts)


def iso_seconds(text: pl.Series) -> pl.Series | None:
    """The quick way, for a column in one ISO 8601 spelling. Left to find the spelling, polars takes 7 times as long."""
    first = ISO.fullmatch(str(text.first(ignore_nulls=True)))
    if not first:
        return None
    fraction = {0: "", 4: "%.3f", 7: "%.6f", 10: "%.9f"}.get(len(first["fraction"] or ""), "%.f")
    zone = first["zone"] or ""
    form = (
        "%Y-%m-%d" + (f"{first['gap']}%H:%M" if first["gap"] else "") + (":%S" + fraction if first["seconds"] else "")
    )
    # %Y would take the 24 of 24-01-05 for a year.
    lengths = text.str.len_bytes()
    if lengths.min() != lengths.max():
        return None
    try:
        times = text.str.to_datetime(form + ("%#z" if zone[:1] in ("+", "-") else zone), time_unit="us", cache=False)
    except pl.exceptions.PolarsError:
        return None
    return times.to_physical() / 1e6


def days(dates: pl.Series, refuse_ambiguous: Callable[[int], NoReturn]) -> pl.Series:
    """Days since 1970. The whole column decides between day first and month first."""
    dashed = (
        dates.str.replace_many(QUARTERS, ascii_case_insensitive=True)
        .str.replace_all(r"[-/., ]+", "-")
        .str.replace(r"^(\d{4}-\d\d)$", "${1}-01")
        .str.replace(r"^(\d\d?-\w+)-([0-6]\d)$", "${1}-20${2}")
        .str.replace(r"^(\d\d?-\w+)-([7-9]\d)$", "${1}-19${2}")
    )
    year_first = dashed.str.contains(r"^\d{4}").fill_null(False)

    def read(*formats: str) -> pl.Series:
        # %Y would take the 5 of 5-1-24 for a year.
        readings = (
            dashed.set(year_first != form.startswith("%Y"), None).str.to_date(form, strict=False) for form in formats
        )
        return pl.select(pl.coalesce(*map(pl.lit, readings))).to_series().dt.epoch("d")

    day_first, month_first = read(*CLEAR, "%d-%m-%Y"), read(*CLEAR, "%m-%d-%Y")
    if day_first.null_count() != month_first.null_count():
        return min(day_first, month_first, key=pl.Series.null_count)
    differing = (day_first != month_first).fill_null(False).arg_true()
    # Where dates are written with dots, the day comes first.
    if len(differing) and "." not in dates[differing[0]]:
        refuse_ambiguous(differing[0])
    return day_first


def clock_seconds(parts: pl.DataFrame) -> pl.Series:
    def number(part: str) -> pl.Expr:
        return pl.col(part).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("h")).otherwise(number("h") % 12 + 12 * (half == "pm"))
    zone = (number("zone_h") * 60 + number("zone_m")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    return parts.select((hour * 60 + number("m") - zone) * 60 + number("s")).to_series()
