"""What a slice or a group asks of one column, as data and in words."""

from datetime import UTC, datetime, timedelta

import numpy as np

from plotsignal.readers.tables.table import Column
from plotsignal.search.schemas import Condition
from plotsignal.wording import shortened

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def condition_of(column: Column) -> Condition:
    """The narrowest condition that all of these rows meet. They are all missing, of one label, or in one interval."""
    name, low, high = shortened(column.name), column.values.min(), column.values.max()
    if np.isnan(low):
        return Condition(column=name, missing=True)
    if low == high:
        return Condition(column=name, equals=value_of(column, low))
    return Condition(column=name, min=value_of(column, low), max=value_of(column, high))


def value_of(column: Column, value: float) -> str | int | float:
    if column.type == "group":
        return shortened(column.labels[int(value)])
    if column.type == "time":
        return (EPOCH + timedelta(seconds=value)).isoformat()
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)


def in_words(condition: Condition) -> str:
    def word(value: object) -> str:
        return f"{value:.6g}" if isinstance(value, float) else str(value)

    if condition.missing:
        return f"{condition.column} is missing"
    if condition.equals is not None:
        return f"{condition.column} = {word(condition.equals)}"
    return f"{condition.column} from {word(condition.min)} to {word(condition.max)}"
