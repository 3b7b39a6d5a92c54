"""A table whose values are in memory already, as parsed JSON or as the caller's own arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from plotsignal.errors import Unusable
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, CellType
from plotsignal.readers.tables.table import Hints, Stored, Table
from plotsignal.readers.tables.values import to_series, to_stored, type_of
from plotsignal.settings import Limits
from plotsignal.wording import quoted

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Field:
    """One key of a list of records, or one position in a list of rows. It is gathered only if it is used."""

    rows: list[Any]
    key: Any

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: slice) -> list[Any]:
        key, chosen = self.key, self.rows[rows]
        if chosen and isinstance(chosen[0], dict):
            return [record.get(key) for record in chosen]
        return [row[key] for row in chosen]


class ColumnsTable(Table):
    def __init__(self, columns: Sequence[tuple[object, Any]], limits: Limits, hints: Hints) -> None:
        super().__init__([str(name) for name, _ in columns], limits, hints)
        self._columns = [column for _, column in columns]
        rows = len(self._columns[0]) if columns else 0
        for name, column in columns:
            if len(column) != rows:
                raise Unusable(
                    "unequal_lengths",
                    f"Column {quoted(self.names[0])} has {rows:,} values, but {quoted(name)} has "
                    f"{len(column):,}. Give every column one value a row, with null where it is missing.",
                )
        self.check_length(rows)

    def _read(self, positions: Sequence[int]) -> list[Stored]:
        # Records may each bring keys of their own, so a small body can describe a huge, nearly empty table.
        self.check_inflated(8 * self.length() * sum(isinstance(self._columns[at], Field) for at in positions))
        return [to_stored(self._column(position)) for position in positions]

    def _read_exactly(self, position: int) -> "pl.Series":
        return to_series(self._column(position))

    def _sampled_type(self, position: int) -> CellType:
        column = self._columns[position]
        if getattr(getattr(column, "dtype", None), "kind", None) == "M":
            return "time"
        return type_of(getattr(column, "iloc", column)[:SAMPLE_ROWS])

    def _column(self, position: int) -> Any:
        column = self._columns[position]
        return column[:] if isinstance(column, Field) else column
