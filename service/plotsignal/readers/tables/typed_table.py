"""What Parquet and Arrow share."""

import struct
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import accumulate

import polars as pl

from plotsignal.errors import InputError, Unreadable
from plotsignal.readers.tables.spelling import SAMPLE_ROWS, CellType
from plotsignal.readers.tables.table import Stored, Table
from plotsignal.readers.tables.typed import UNREAD, plain

#: What reading a damaged file raises. The sizes are found by following the file's own offsets.
DAMAGE = (struct.error, ValueError, LookupError, AttributeError, TypeError, OverflowError, OSError, RecursionError)


@contextmanager
def reading(form: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise Unreadable(
            f"invalid_{form.lower()}",
            f"The body starts like {form}, but is damaged or cut short ({str(error)[:200].strip()}). "
            "With curl, send it whole with `--data-binary @file`.",
        ) from error


class TypedTable(Table):
    """A file that declares the types of its columns, and may inflate to many times its size."""

    #: `missing` where the values have to be read to tell, and None for a type that cannot be plotted.
    _declared: list[CellType | None]
    _form: str

    @abstractmethod
    def _size_bytes(self, position: int) -> int:
        """What the column takes once it is read. Past the limit, any larger number will do."""

    @abstractmethod
    def _collect(self, positions: Sequence[int], rows: int | None) -> pl.DataFrame:
        """The first rows of these columns, or all of them."""

    def _read(self, positions: Sequence[int], rows: int | None = None) -> list[Stored]:
        columns: dict[int, Stored] = {}
        if wanted := [position for position in positions if self._declared[position]]:
            with reading(self._form):
                for size_bytes in accumulate(map(self._size_bytes, wanted)):
                    self.check_inflated(size_bytes)
                frame = self._collect(wanted, rows)
                if rows is None and len(frame) != self.length():
                    raise ValueError("a column does not have the rows that the file declares")
                columns.update(zip(wanted, map(plain, frame), strict=True))
        return [columns.get(position, UNREAD) for position in positions]

    def _sampled_type(self, position: int) -> CellType:
        declared = self._declared[position]
        return self._first_types.get(position, "text") if declared == "missing" else declared or "text"

    @cached_property
    def _first_types(self) -> dict[int, CellType]:
        """What the first rows of the undeclared columns hold. One that is too large or too odd counts as text."""
        with suppress(InputError), reading(self._form):
            sizes = sorted((self._size_bytes(at), at) for at, found in enumerate(self._declared) if found == "missing")
            totals = accumulate(size_bytes for size_bytes, _ in sizes)
            fitting = sorted(
                at for (_, at), total in zip(sizes, totals, strict=True) if total <= self.limits.max_body_bytes
            )
            return {
                at: self._type_of(at, cells)
                for at, cells in zip(fitting, self._read(fitting, SAMPLE_ROWS), strict=True)
            }
        return {}
