"""Made-up logs of predictions, as dicts of columns."""

import numpy as np

START = np.datetime64("2024-01-01T00:00:00")
DAY = 86400


def log(rng, n, response="amount"):
    predicted = rng.uniform(10, 50, n)
    if response == "binary":
        return {"y_true": (rng.random(n) < predicted / 100) * 1.0, "y_pred": predicted / 100}
    if response == "count":
        return {"y_true": rng.negative_binomial(0.7, 0.7 / (0.7 + predicted / 10)) * 1.0, "y_pred": predicted / 10}
    return {"y_true": predicted + predicted / 10 * rng.standard_t(6, n), "y_pred": predicted}


def days(rng, count, rows=30, wander=0.5, memory=0.7):
    """Each day's errors have a level and a spread of their own, which follow those of the day before."""
    moves = np.zeros((count + 20, 2))
    for day in range(1, len(moves)):
        moves[day] = memory * moves[day - 1] + np.sqrt(1 - memory**2) * rng.standard_normal(2)
    level, spread = np.repeat(wander * moves[20:], rows, axis=0).T
    table, seconds = log(rng, count * rows), np.arange(count * rows) * DAY // rows
    errors = (table["y_true"] - table["y_pred"]) * np.exp(spread / 3) + level * table["y_pred"] / 10
    return table | {"y_true": table["y_pred"] + errors, "time": START + seconds.astype("timedelta64[s]")}


def take(table, rows):
    return {name: values[rows] for name, values in table.items()}


def split(table, batch_days=7):
    """The last days, and those before them."""
    is_late = table["time"] >= (table["time"].max().astype("datetime64[D]") - (batch_days - 1))
    return take(table, is_late), take(table, ~is_late)


def without(table, name):
    return {other: values for other, values in table.items() if other != name}


def with_some(table, column, share, value):
    """Evenly spread over the rows."""
    rows = np.arange(len(table[column])) * 0.6180339887 % 1 < share
    return table | {column: np.where(rows, value, table[column])}


def codes(answer):
    return [warning.code for warning in answer.warnings]
