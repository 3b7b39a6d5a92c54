"""A table in which some columns have other values, or are left out."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from plotsignal.arrays import Floats
from plotsignal.options import DecimalMark
from plotsignal.readers.tables.spelling import CellType
from plotsignal.readers.tables.table import Hints, Stored, Table

if TYPE_CHECKING:
    import polars as pl


class Overlay(Table):
    def __init__(self, base: Table, columns: Mapping[str, Floats], left_out: Collection[str]) -> None:
        self._base = base
        self._places = [place for place, name in enumerate(base.names) if name in columns or name not in left_out]
        super().__init__([base.names[place] for place in self._places], base.limits, Hints(base.decimal))
        self._cells = {self._position(name): values for name, values in columns.items()}
        self._length, self.warnings = base.length(), base.warnings

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        self._base._load(places := [self._places[position] for position in positions])
        return [self._base._cells[place] for place in places]

    def _read_exactly(self, position: int) -> "pl.Series":
        return self._base._exact_cells(self.names[position])

    def _sampled_type(self, position: int) -> CellType:
        return "missing" if position in self._cells else self._base._sampled_type(self._places[position])

    def usual_decimal(self) -> DecimalMark | None:
        return self._base.usual_decimal()

    def place(self, row: int) -> str:
        return self._base.place(row)
