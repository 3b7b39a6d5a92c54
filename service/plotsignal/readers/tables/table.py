"""A table of any format, whose columns are parsed only when asked for."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np

from plotsignal import cost
from plotsignal.arrays import Bools, Floats, Ints
from plotsignal.errors import TooLarge, Unusable
from plotsignal.options import DecimalMark
from plotsignal.plot import Notice
from plotsignal.readers.tables.names import DATE_INDEX, aliases, folded, is_row_names
from plotsignal.readers.tables.spelling import CellType
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

if TYPE_CHECKING:
    import polars as pl

    from plotsignal.readers.tables.cells import Cells

#: A column as its format delivers it: plain numbers, or anything else.
Stored: TypeAlias = "Floats | pl.Series"


class Hints(NamedTuple):
    """What the options say about how to read a table."""

    decimal: DecimalMark | None = None
    #: Names, in lower case, that mark a row as the header.
    known_names: Collection[str] = ()
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """One column as floats, with NaN where a value is missing."""

    name: str
    values: Floats
    #: `time` is in seconds since 1970. With `group`, the values index `labels`, which are sorted.
    type: Literal["number", "time", "group"] = "number"
    labels: tuple[str, ...] = ()
    #: The table's rows that the values are from, unless they are all of them.
    rows: Ints | None = None

    def take(self, rows: Ints | Bools) -> "Column":
        chosen = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64, copy=False)
        return replace(self, values=self.values[chosen], rows=chosen if self.rows is None else self.rows[chosen])

    @cached_property
    def order(self) -> Ints:
        return np.argsort(self.values)


class Table(ABC):
    """Named columns of equal length. A format supplies their cells; what the cells mean is decided here, once."""

    def __init__(self, names: Sequence[str], limits: Limits, hints: Hints) -> None:
        check_width(len(names), limits)
        self.names = list(names)
        self.limits = limits
        self.decimal = hints.decimal
        self.warnings: tuple[Notice, ...] = ()
        self._length: int | None = None
        self._cells: dict[int, Stored] = {}
        self._read_types: dict[int, CellType] = {}
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._folded: dict[str, list[str]] = {}
        for name in self.names:
            for alias in aliases(name):
                self._folded.setdefault(alias, []).append(name)

    @abstractmethod
    def _read(self, positions: Sequence[int]) -> list[Stored]:
        """The cells of these columns, in one pass over the data."""

    def _read_exactly(self, position: int) -> "pl.Series":
        """A column that `_read` gives as floats, read again without them: they would merge long identifiers."""
        raise NotImplementedError

    def _sampled_type(self, position: int) -> CellType:
        """What the first rows say of a column, where that is cheaper than reading it."""
        return "missing"

    def usual_decimal(self) -> DecimalMark | None:
        """The decimal mark that the rest of the table suggests, for a column such as `1,234` that leaves it open."""
        return None

    def place(self, row: int) -> str:
        """Names the row at this index for a message."""
        return f"row {row + 1}"

    def name_date_index(self) -> None:
        """Row names are passed over, but an index of dates is the table's column of dates, and needs a name."""
        for position in {0, len(self.names) - 1} if self.names and not self.find(DATE_INDEX) else ():
            old = self.names[position]
            if is_row_names(old) and self.names.count(old) == 1 and self._is_dates(position):
                self.names[position], self._positions[DATE_INDEX] = DATE_INDEX, position
                self._folded[DATE_INDEX] = self._folded[folded(old)] = [DATE_INDEX]
                return

    def find(self, *spellings: str) -> list[str]:
        """The names that match, in any letter case. A name that matches exactly outranks the others."""
        alike = [name for spelling in spellings for name in self._folded.get(folded(spelling), ())]
        return [name for name in alike if name in spellings] or alike

    def resolve(self, name: str, option: str) -> str:
        """The table's own spelling of the column that the caller named in `option`."""
        found = self.find(name)
        if not found:
            raise Unusable(
                "unknown_column",
                f"The option {option} names the column {quoted(name)}, but the columns are {listed(self.names)}.",
            )
        if len(found) > 1:
            raise Unusable("ambiguous_columns", f"{option}={quoted(name)} fits {listed(found)}. Rename all but one.")
        return found[0]

    def load(self, names: Iterable[str]) -> None:
        """Read these columns together. Without it, each column costs a pass of its own."""
        self._load(map(self._position, names))

    def types(self) -> list[CellType]:
        """What each column mostly holds."""
        return self._types

    def numbers(self, name: str) -> Column:
        """The column as numbers, with booleans as 0 and 1. Any other text is refused, by row."""
        return Column(name, self._numbers_at(self._position(name)))

    def labels(self, name: str) -> Column:
        """The column as labels, whatever it holds. Only an empty cell is missing: `NA` may be a region."""
        codes, labels = self._parser(name, self._exact_cells(name)).labels()
        return Column(name, codes, "group", labels)

    def is_distinct(self, name: str) -> bool:
        """Whether no two rows have the same value in this column."""
        present = self._exact_cells(name).drop_nulls()
        return len(present) > 2 and present.n_unique() == len(present)

    def axis(self, name: str) -> Column:
        """The column as what it mostly holds: numbers, times or labels."""
        if isinstance(cells := self._cells_of(name), np.ndarray) or (found := self.type(name)) in ("number", "missing"):
            return self.numbers(name)
        return Column(name, self._parser(name, cells).seconds(), "time") if found == "time" else self.labels(name)

    def type(self, name: str) -> CellType:
        return self._type_at(self._position(name))

    def length(self) -> int:
        if self._length is None:
            self._load([0])
        return self._length or 0

    def check_length(self, rows: int) -> None:
        """Each format calls this as soon as it knows its number of rows."""
        self._length = rows
        if rows > self.limits.max_points:
            raise TooLarge(
                "too_many_points",
                f"The table has more than {self.limits.max_points:,} rows. "
                "Send a random sample, or raise PLOTSIGNAL_MAX_POINTS.",
            )
        cost.expect(points=rows)

    def check_inflated(self, size_bytes: int) -> None:
        if size_bytes > self.limits.max_body_bytes:
            raise TooLarge(
                "body_too_large",
                f"The columns to read inflate to {size_bytes:,} bytes, over {self.limits.max_body_bytes:,}. "
                "Send or name fewer columns, or raise PLOTSIGNAL_MAX_BODY_BYTES.",
            )
        cost.expect(size_bytes=size_bytes)

    def _position(self, name: str) -> int:
        if self._folded[folded(name)].count(name) > 1:
            raise Unusable("ambiguous_columns", f"Several columns are called {quoted(name)}. Rename all but one.")
        return self._positions[name]

    def _load(self, positions: Iterable[int]) -> None:
        if wanted := sorted(set(positions) - self._cells.keys()):
            self._cells.update(zip(wanted, self._read(wanted), strict=True))

    def _cells_of(self, name: str) -> Stored:
        self._load([position := self._position(name)])
        return self._cells[position]

    def _numbers_at(self, position: int) -> Floats:
        self._load([position])
        cells = self._cells[position]
        return cells if isinstance(cells, np.ndarray) else self._parser(self.names[position], cells).numbers()

    def _is_dates(self, position: int) -> bool:
        sampled = self._sampled_type(position)
        return (self._type_at(position) if sampled == "missing" else sampled) == "time"

    @cached_property
    def _types(self) -> list[CellType]:
        types = [self._sampled_type(position) for position in range(len(self.names))]
        unknown = [position for position, found in enumerate(types) if found == "missing"]
        # Columns that are too large to read are not needed to tell what the others are.
        with suppress(TooLarge):
            self._load(unknown)
            for position in unknown:
                types[position] = self._type_at(position)
        return types

    def _type_at(self, position: int) -> CellType:
        if position not in self._read_types:
            self._load([position])
            self._read_types[position] = self._type_of(position, self._cells[position])
        return self._read_types[position]

    def _type_of(self, position: int, cells: Stored) -> CellType:
        if isinstance(cells, np.ndarray):
            return "missing" if np.isnan(cells[:1]).all() and np.isnan(cells).all() else "number"
        return self._parser(self.names[position], cells).type()

    def _parser(self, name: str, cells: "pl.Series") -> "Cells":
        from plotsignal.readers.tables.cells import Cells  # Here, since plain numbers need no polars.

        return Cells(cells, name, self)

    def _exact_cells(self, name: str) -> "pl.Series":
        cells = self._cells_of(name)
        return self._read_exactly(self._position(name)) if isinstance(cells, np.ndarray) else cells


def check_width(columns: int, limits: Limits) -> None:
    if columns > limits.max_columns:
        raise TooLarge(
            "too_many_columns",
            f"The table has more than {limits.max_columns:,} columns. "
            "Send only those to plot, with one point a row, or raise PLOTSIGNAL_MAX_COLUMNS.",
        )
