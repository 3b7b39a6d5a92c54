"""Turns a column of text, or of any other type, into numbers or labels."""

import numpy as np
import polars as pl

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.options import DecimalMark
from plotsignal.readers.tables.spelling import BOOLEANS, CURRENCY, GAP, GROUPED, MINUS, MISSING, PLAIN
from plotsignal.readers.tables.table import SAMPLE_ROWS, Column, Table
from plotsignal.wording import quoted

ANY_MISSING, ANY_BOOLEAN = (f"(?i)^({'|'.join(map(pl.escape_regex, words))})$" for words in (MISSING, BOOLEANS))


def sample(cells: pl.Series) -> list[str]:
    """Some values from all along the column, as text."""
    if cells.dtype.is_nested() or cells.dtype == pl.Binary:
        return ["[...]"]
    if cells.dtype == pl.Duration:
        return ["0"]
    present = cells.drop_nulls()
    return present.gather_every(max(1, len(present) // SAMPLE_ROWS)).cast(pl.String).to_list()


def to_text(cells: pl.Series, name: str, table: Table) -> pl.Series:
    """The cells as trimmed text."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
        raise Unusable("unsupported_column", f"Column {quoted(name)} holds no plain numbers, dates or text.")
    text = cells.cast(pl.String)
    # Dictionary encoding stores a long value once, however many rows repeat it.
    table.check_inflated(int(text.str.len_bytes().cast(pl.Int64).sum()))
    return text.str.strip_chars()


def without_missing(text: pl.Series) -> pl.Series:
    return text.set(text.str.contains(ANY_MISSING).fill_null(False), None)


def refuse_unread(text: pl.Series, values: pl.Series, name: str, table: Table, wanted: str) -> None:
    """Name the first cell that holds something and gave no value."""
    unread = (values.is_null() & text.is_not_null()).arg_true()
    if len(unread):
        others = f", like {len(unread) - 1:,} more" if len(unread) > 1 else ""
        raise Unusable(
            f"not_a_{wanted}",
            f"Column {quoted(name)} holds {quoted(text[unread[0]])} in {table.place(unread[0])}, which is not a "
            f"{wanted}{others}. Correct it, or leave the cell empty to drop the row.",
        )


def as_floats(values: pl.Series) -> Floats:
    return values.cast(pl.Float64).to_numpy(writable=True)


def to_numbers(cells: pl.Series, name: str, table: Table) -> Floats:
    if cells.dtype.is_numeric() or cells.dtype in (pl.Boolean, pl.Null):
        return as_floats(cells)
    if cells.dtype == pl.Duration:
        return as_floats(cells.dt.total_seconds(fractional=True))
    text = without_missing(to_text(cells, name, table))
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() > text.null_count() or (table.decimal or table.usual_decimal()) == "comma":
        if text.str.contains(ANY_BOOLEAN).all():
            return as_floats(text.str.to_lowercase().replace_strict(BOOLEANS, default=None))
        values = formatted_numbers(text, name, table)
    refuse_unread(text, values, name, table, "number")
    return as_floats(values)


def formatted_numbers(text: pl.Series, name: str, table: Table) -> pl.Series:
    """Numbers as a spreadsheet shows them: `1.234,5`, `$1,200`, `(3.50)`, `12%`."""
    bare = text
    percent = text.str.ends_with("%").fill_null(False)
    if text.str.contains(r"[^-+.,\deE]").any():
        bare = (
            text.str.replace_all(MINUS, "-", literal=True)
            .str.replace(rf"\s?{CURRENCY}\s?|\s?%$", "")
            .str.replace(r"^\((.*)\)$", "-$1")
            .str.replace_all(rf"{GAP}(\d{{3}})\b", "$1")
        )
    mark = table.decimal or decimal_mark(bare, name, table)
    values = read_with(bare, mark)
    return values / pl.Series(np.where(percent.to_numpy(), 100.0, 1.0)) if percent.any() else values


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


def decimal_mark(bare: pl.Series, name: str, table: Table) -> DecimalMark:
    """The mark that most cells fit, or the table's usual one where both fit as many."""
    point, comma = (int(bare.str.contains(f"{PLAIN[mark]}|{GROUPED[mark]}").sum()) for mark in PLAIN)
    if point != comma:
        return "point" if point > comma else "comma"
    if usual := table.usual_decimal():
        return usual
    if len(open_rows := bare.str.contains(GROUPED["point"]).fill_null(False).arg_true()):
        raise Unusable(
            "ambiguous_numbers",
            f"Column {quoted(name)} holds {quoted(bare[open_rows[0]])} in {table.place(open_rows[0])}, and nothing "
            "says what its comma is. Add decimal=point if it groups thousands, or decimal=comma if it starts decimals.",
        )
    return "point"


def to_labels(cells: pl.Series, name: str, table: Table) -> Column:
    text = to_text(cells.fill_nan(None) if cells.dtype.is_float() else cells, name, table).replace("", None)
    # macOS writes an accent apart from its letter.
    text = text.str.normalize("NFC")
    # One missing value makes pandas write a column of whole numbers as 7.0, and that is the label 7.
    if text.str.ends_with(".0").all():
        text = text.str.replace(r"^(-?\d+)\.0$", "$1")
    labels = text.drop_nulls().unique().sort()
    return Column(name, as_floats(text.cast(pl.Enum(labels)).to_physical()), "group", tuple(labels))
