"""Turns a column of text, or of any other type, into numbers, times or labels."""

from dataclasses import dataclass
from functools import partial
from typing import NoReturn, Protocol

import numpy as np
import polars as pl

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.options import DecimalMark
from plotsignal.readers.tables import spelling
from plotsignal.readers.tables.spelling import BOOLEANS, CURRENCY, GAP, GROUPED, MISSING, PLAIN, CellType
from plotsignal.readers.tables.times import iso_seconds, to_seconds
from plotsignal.readers.tables.typed import declared_type
from plotsignal.wording import quoted

ANY_MISSING, ANY_BOOLEAN = (f"(?i)^({'|'.join(map(pl.escape_regex, words))})$" for words in (MISSING, BOOLEANS))


class Source(Protocol):
    """What a column needs of the `Table` that it is from."""

    decimal: DecimalMark | None

    def usual_decimal(self) -> DecimalMark | None: ...
    def place(self, row: int) -> str: ...
    def check_inflated(self, size_bytes: int) -> None: ...


@dataclass(frozen=True)
class Cells:
    series: pl.Series
    name: str
    table: Source

    def type(self) -> CellType:
        """What most values hold, by a sample from all along the column."""
        if self.series.dtype.is_nested():
            return "text"
        if (declared := declared_type(self.series.dtype)) != "missing" and self.series.null_count() < len(self.series):
            return declared
        present = self.series.drop_nulls()
        sample = present.gather_every(max(1, len(present) // spelling.SAMPLE_ROWS)).cast(pl.String)
        return spelling.prevailing(map(spelling.cell_type, sample))

    def numbers(self) -> Floats:
        if self.series.dtype.is_numeric() or self.series.dtype in (pl.Boolean, pl.Null):
            return as_floats(self.series)
        if self.series.dtype == pl.Duration:
            return as_floats(self.series.dt.total_seconds(fractional=True))
        text = without_missing(self._text())
        values = text.cast(pl.Float64, strict=False)
        if values.null_count() > text.null_count() or (self.table.decimal or self.table.usual_decimal()) == "comma":
            if text.str.contains(ANY_BOOLEAN).all():
                return as_floats(text.str.to_lowercase().replace_strict(BOOLEANS, default=None))
            values = self._formatted_numbers(text)
        return self._all_read(text, values, "number")

    def seconds(self) -> Floats:
        if self.series.dtype in (pl.Date, pl.Datetime):
            return as_floats(self.series.cast(pl.Datetime("us")).to_physical()) / 1e6
        if self.series.dtype == pl.String and (seconds := iso_seconds(self.series)) is not None:
            return as_floats(seconds)
        text = without_missing(self._text())
        advice = "and no row says whether the day or the month comes first. Write the dates as YYYY-MM-DD."
        return self._all_read(text, to_seconds(text, partial(self._refuse, "ambiguous_dates", advice, text)), "date")

    def labels(self) -> tuple[Floats, tuple[str, ...]]:
        """For each row an index, and the sorted labels that it is an index of."""
        cells = self._untrimmed()
        spellings = cells.drop_nulls().unique()
        # macOS writes an accent apart from its letter.
        text = spellings.str.strip_chars().replace("", None).str.normalize("NFC")
        # One missing value makes pandas write a column of whole numbers as 7.0, and that is the label 7.
        if text.str.ends_with(".0").all():
            text = text.str.replace(r"^(-?\d+)\.0$", "$1")
        labels = text.drop_nulls().unique().sort()
        if spelling.NESTED in labels:
            self._refuse_type()
        indices = text.cast(pl.Enum(labels)).to_physical().gather(cells.cast(pl.Enum(spellings)).to_physical())
        return as_floats(indices), tuple(labels)

    def _text(self) -> pl.Series:
        return self._untrimmed().str.strip_chars()

    def _untrimmed(self) -> pl.Series:
        if self.series.dtype.is_nested() or self.series.dtype == pl.Duration:
            self._refuse_type()
        text = (self.series.fill_nan(None) if self.series.dtype.is_float() else self.series).cast(pl.String)
        # Dictionary encoding stores a long value once, however many rows repeat it.
        self.table.check_inflated(int(text.str.len_bytes().cast(pl.Int64).sum()))
        return text

    def _refuse_type(self) -> NoReturn:
        raise Unusable("unsupported_column", f"Column {quoted(self.name)} holds no plain numbers, dates or text.")

    def _refuse(self, code: str, why: str, text: pl.Series, row: int) -> NoReturn:
        raise Unusable(code, f"Column {quoted(self.name)} holds {quoted(text[row])} in {self.table.place(row)}, {why}")

    def _all_read(self, text: pl.Series, values: pl.Series, wanted: str) -> Floats:
        """The values, unless a cell holds something and gave none."""
        if len(unread := (values.is_null() & text.is_not_null()).arg_true()):
            others = f", like {len(unread) - 1:,} more" if len(unread) > 1 else ""
            why = f"which is not a {wanted}{others}. Correct it, or leave the cell empty to drop the row."
            self._refuse(f"not_a_{wanted}", why, text, unread[0])
        return as_floats(values)

    def _formatted_numbers(self, text: pl.Series) -> pl.Series:
        """Numbers as a spreadsheet shows them: `1.234,5`, `$1,200`, `(3.50)`, `3.50-`, `12%`."""
        bare = text.str.replace_many(spelling.ASCII_FORMS) if text.str.contains(r"[^ -~]").any() else text
        percent = bare.str.ends_with("%").fill_null(False)
        if bare.str.contains(r"[^-+.,\deE]|-$").any():
            bare = (
                bare.str.replace(rf"\s?{CURRENCY}\s?|\s?%$", "")
                .str.replace(r"^\((.*)\)$|^(.*)-$", "-$1$2")
                .str.replace_all(rf"{GAP}(\d{{3}})\b", "$1")
            )
        values = read_with(bare, self.table.decimal or self._decimal_mark(bare))
        return values / pl.Series(np.where(percent.to_numpy(), 100.0, 1.0)) if percent.any() else values

    def _decimal_mark(self, bare: pl.Series) -> DecimalMark:
        """The mark that most cells fit, or the table's usual one where both fit as many."""
        point, comma = (int(bare.str.contains(f"{PLAIN[mark]}|{GROUPED[mark]}").sum()) for mark in PLAIN)
        if point != comma:
            return "point" if point > comma else "comma"
        usual = self.table.usual_decimal()
        if not usual and len(open_rows := bare.str.contains(GROUPED["point"]).fill_null(False).arg_true()):
            advice = "Add decimal=point if it groups thousands, or decimal=comma if it starts decimals."
            self._refuse("ambiguous_numbers", f"and nothing says what its comma is. {advice}", bare, open_rows[0])
        return usual or "point"


def without_missing(text: pl.Series) -> pl.Series:
    return text.set(text.str.contains(ANY_MISSING).fill_null(False), None)


def as_floats(values: pl.Series) -> Floats:
    return values.cast(pl.Float64).to_numpy(writable=True)


def read_with(bare: pl.Series, mark: DecimalMark) -> pl.Series:
    """The values under one decimal mark, with null where a cell does not fit it."""
    grouping = "," if mark == "point" else "."
    has_groups = bare.str.contains(grouping, literal=True).fill_null(False)
    if has_groups.any():
        misfits = has_groups & ~bare.str.contains(GROUPED[mark]).fill_null(False)
        bare = bare.str.replace_all(grouping, "", literal=True).set(misfits, None)
    if mark == "comma":
        bare = bare.str.replace(",", ".", literal=True)
    return bare.cast(pl.Float64, strict=False)
