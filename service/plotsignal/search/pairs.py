"""A batch of one scatterplot for each pair of a table's numeric columns."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import combinations

from plotsignal.errors import Unusable
from plotsignal.plot import Plot
from plotsignal.readers.plots import read_columns
from plotsignal.readers.roles import SPELLINGS
from plotsignal.readers.tables.table import Table
from plotsignal.search.inputs import FEWER_COLUMNS, left_out, load, may_name_rows, names_rows, presorted
from plotsignal.search.items import Batch, Item, check_plots, check_points
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits
from plotsignal.wording import listed


def pair_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    asked = [role for role in SPELLINGS if getattr(options, role) is not None] + ["the reference"] * bool(reference)
    if asked := asked + ["kind"] * (options.kind not in (None, "scatter")):
        raise Unusable(
            "conflicting_options", f"pairs=all makes a scatterplot of every pair of columns. Leave out {asked[0]}."
        )
    unit = {} if options.unit is None else {"unit": table.resolve(options.unit, "unit")}
    types = dict(zip(table.names, table.types(), strict=True))
    numeric = [name for name, found in types.items() if found == "number" and name not in unit.values()]
    # Only a few are identifiers, so a table that is far too wide is refused before any column is read.
    check_plots(pair_count([name for name in numeric if not may_name_rows(name)]), limits, FEWER_COLUMNS)
    load(table, numeric)
    names = [name for name in numeric if not names_rows(table, name)]
    if len(names) < 2:
        raise Unusable(
            "too_few_columns",
            f"pairs=all needs two numeric columns, but has {listed(names)}. The columns are {listed(table.names)}.",
        )
    check_plots(pair_count(names), limits, FEWER_COLUMNS)
    check_points(pair_count(names) * table.length(), options, limits)
    units, numbers = read_columns(table, unit), cache(table.numbers)

    def build(x: str, y: str) -> Plot:
        return presorted(table, {"x": numbers(x), "y": numbers(y)} | units, options, numbers(y))

    items = [Item(f"{y}~{x}", options, partial(build, x, y)) for x, y in combinations(names, 2)]
    return Batch(items, warnings=left_out(table, [*names, *unit.values()]))


def pair_count(names: Sequence[str]) -> int:
    return len(names) * (len(names) - 1) // 2
