"""The searches on real logs: python -m benchmarks.search [PART ...] [--draws 40] [--logs NAME ...]

`slices` and `speed` also run the package sliceline, on the same tables.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

import plotsignal
from benchmarks import logs
from benchmarks.tables import Row, print_table
from benchmarks.verdict.judge import stream
from plotsignal.arrays import Bools

BATCH, REFERENCE = 4000, 20000
#: The logs with a continuous response or large counts, and with inputs enough to choose from.
SLICED = ("flights", "weather", "electricity", "hotel", "ridership", "calls", "pollution")
BLAMED = (
    "flights",
    "weather",
    "electricity",
    "hotel",
    "temperature",
    "ridership",
    "late_flights",
    "pollution",
    "stops",
)
#: An input matters if breaking it in every row raises the mean squared error this many times.
MATTERS = 1.2
UNITS = (1.609, 0.3048, 2.54, 60, 1000, 0.01)
#: Its weight for a slice's error against its size. Of 0.6 (its default), 0.8, 0.9, 0.95 and 0.99, this was right most.
SLICELINE_ALPHA = 0.99


def inputs_of(log: pd.DataFrame) -> list[str]:
    return list(log.columns[3:])


def shuffled(log: pd.DataFrame, rng: Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A batch and a reference of rows drawn at random, which keep their dates."""
    rows, size = rng.choice(len(log), min(len(log), BATCH + REFERENCE), replace=False), min(BATCH, len(log) * 2 // 3)
    return log.iloc[rows[:size]].reset_index(drop=True), log.iloc[rows[size:]]


def condition(column: pd.Series, rng: Generator) -> Bools:
    """The label of a random row, or an interval between random quantiles."""
    if column.dtype.kind not in "fi" or column.nunique() <= 7:
        return (column == column.iloc[rng.integers(len(column))]).to_numpy()
    width = rng.uniform(0.08, 0.6)
    start = rng.choice([0, 1 - width, rng.uniform(0, 1 - width)])
    return column.between(*column.quantile([start, start + width])).to_numpy()


def with_slice(batch: pd.DataFrame, reference: pd.DataFrame, rng: Generator) -> tuple[pd.DataFrame, set[str], Bools]:
    """4% to 6% of the rows, which take both columns to describe, are off by the standard deviation of the residuals."""
    for _ in range(3000):
        names = rng.choice(inputs_of(batch), 2, replace=False).tolist()
        first, second = (condition(batch[name], rng) for name in names)
        rows = first & second
        if 0.04 <= rows.mean() <= 0.06 and min(first.sum(), second.sum()) >= 1.5 * rows.sum():
            shift = rng.choice([-1, 1]) * (reference.y_true - reference.y_pred).std()
            return batch.assign(y_true=batch.y_true + shift * rows), set(names), rows
    raise RuntimeError("No two columns make a slice of that size.")


def rows_of(batch: pd.DataFrame, conditions: Sequence[Any]) -> Bools:
    rows = np.ones(len(batch), bool)
    for each in conditions:
        column = batch[each.column]
        if each.missing:
            rows &= column.isna()
        else:
            rows &= column.between(each.min, each.max) if each.equals is None else column == each.equals
    return rows


def sliceline(batch: pd.DataFrame, reference: pd.DataFrame | None = None) -> tuple[set[str], Bools]:
    """Its best slice of up to two columns by squared error, with numbers cut at their quintiles.

    It takes no reference. To help it, residuals are standardised by the reference's at the same prediction, if given.
    """
    from sliceline import Slicefinder

    def codes(column: pd.Series) -> np.ndarray:
        is_measured = column.dtype.kind in "fi" and column.nunique() > 7
        return pd.factorize(pd.qcut(column, 5, labels=False, duplicates="drop") if is_measured else column)[0]

    names, errors = inputs_of(batch), (batch.y_true - batch.y_pred).to_numpy()
    if reference is not None:
        edges = np.unique(reference.y_pred.quantile(np.arange(16) / 16, interpolation="lower"))[1:]
        before = (reference.y_true - reference.y_pred).groupby(edges.searchsorted(reference.y_pred, "right"))
        bands = edges.searchsorted(batch.y_pred, "right")
        errors = (errors - before.mean().to_numpy()[bands]) / before.std().to_numpy()[bands]
    table = np.column_stack([codes(batch[name]) for name in names])
    finder = Slicefinder(alpha=SLICELINE_ALPHA, k=1, max_l=2, min_sup=len(batch) // 100, verbose=False)
    if not len(finder.fit(table, errors**2).top_slices_):
        return set(), np.zeros(len(batch), bool)
    best = {k: value for k, value in enumerate(finder.top_slices_[0]) if value is not None}
    return {names[k] for k in best}, np.all([table[:, k] == value for k, value in best.items()], axis=0)


def timed(task: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[Any, float]:
    start = time.process_time()
    return task(*arguments, **keywords), time.process_time() - start


def overlap(a: Bools, b: Bools) -> float:
    return (a & b).sum() / (a | b).sum()


def our_slice(batch: pd.DataFrame, reference: pd.DataFrame) -> tuple[set[str], Bools]:
    first: Any = plotsignal.classify_batch(batch, reference=reference, slices="all").results[0]
    return {each.column for each in first.slice if first.signal}, rows_of(batch, first.slice) & first.signal


def slices(draws: int, names: Sequence[str]) -> Iterator[Row]:
    yield "Named first; overlap; median time", "`slices=all`", "sliceline", "sliceline, with help"
    finders = (our_slice, lambda batch, _: sliceline(batch), sliceline)
    everything = []

    def row(name: str, found: Sequence[Sequence[tuple[float, ...]]]) -> Row:
        cells = zip(np.mean(found, axis=0), np.median(found, axis=0), strict=True)
        return name, *(f"{mean[0]:.0%}; {mean[1]:.2f}; {median[2] * 1000:.0f} ms" for mean, median in cells)

    for name in (name for name in SLICED if name in names):
        log, rng, found = logs.log(name), stream("slices", name), []
        for _ in range(draws):
            batch, reference = shuffled(log, rng)
            batch, columns, rows = with_slice(batch, reference, rng)
            answers = [timed(finder, batch, reference) for finder in finders]
            found.append([(named == columns, overlap(rows, theirs), seconds) for (named, theirs), seconds in answers])
        everything += found
        yield row(name, found)
    yield row(f"All {len(everything)} draws", everything)


def dated_slices(draws: int, names: Sequence[str]) -> Iterator[Row]:
    yield "A slice of one week, against the 12 before", "Rows a week", "Named first"
    for name in (name for name in ("flights", "weather", "electricity", "hotel", "calls") if name in names):
        rng, found, sizes = stream("dated slices", name), [], []
        for batch, reference in list(logs.weeks(logs.log(name), "trailing"))[:draws]:
            with suppress(RuntimeError):
                batch, columns, _ = with_slice(batch, reference, rng)
                found.append(our_slice(batch, reference)[0] == columns)
                sizes.append(len(batch))
        yield name, f"{np.median(sizes):,.0f}", f"{np.mean(found):.0%} of {len(found)}"


def inputs(draws: int, names: Sequence[str]) -> Iterator[Row]:
    """A numeric input breaks in a tenth of the rows, and the model predicts from what it is given."""
    yield (
        "Log",
        "Zeroed",
        "Missing",
        "In other units",
        "Signal",
        "Another column is signal",
        "First, of inputs that matter little",
    )
    everything = []

    def row(name: str, found: Sequence[Sequence[object]]) -> Row:
        table = pd.DataFrame(found, columns=["fault", "matters", "first", "signal", "other"])
        main, minor = table[table.matters], table[~table.matters]
        shares = [*(main["first"][main.fault == fault] for fault in range(3)), main.signal, main.other, minor["first"]]
        return name, *(f"{share.mean():.0%} of {len(share)}" if len(share) else "" for share in shares)

    for name in (name for name in BLAMED if name in names):
        (log, predict), rng, found = logs.fitted(name), stream("inputs", name), []
        numeric = [each for each in inputs_of(log) if log[each].dtype.kind in "fi" and log[each].nunique() > 7]
        for draw in range(draws):
            batch, reference = shuffled(log, rng)
            column, fault, rows = str(rng.choice(numeric)), draw % 3, rng.random(len(batch)) < 0.1
            broken = batch.assign(**{column: batch[column] * (0, np.nan, rng.choice(UNITS))[fault]})
            broken["y_pred"] = predict(broken)
            losses = [((each.y_true - each.y_pred) ** 2).mean() for each in (broken, batch)]
            answer = plotsignal.classify_batch(
                pd.concat([batch[~rows], broken[rows]]).sort_index(), reference=reference, against="all"
            )
            flagged = {result.id for result in answer.results if getattr(result, "signal", False)}
            is_first = answer.results[0].id == column
            found.append(
                (fault, losses[0] >= MATTERS * losses[1], is_first, column in flagged, bool(flagged - {column}))
            )
        everything += found
        yield row(name, found)
    yield row("All", everything)


def healthy(draws: int, names: Sequence[str], search: str = "slices") -> Iterator[Row]:
    yield f"Any signal of `{search}=all`", "Shuffled rows", "Interleaved weeks", "Trailing weeks"
    everything: list[list[bool]] = [[], [], []]
    options: dict[str, Any] = {search: "all"}

    def row(name: str, found: Sequence[Sequence[bool]]) -> Row:
        return name, *(f"{np.mean(each):.1%} of {len(each)}" if each else "" for each in found)

    for name in names:
        log, rng = logs.log(name), stream("healthy", name)
        dated = [list(logs.weeks(log, design)) for design in ("interleaved", "trailing")]
        designs = [
            (shuffled(log, rng) for _ in range(draws)),
            *(each[:: len(each) // (draws + 1) + 1] for each in dated),
        ]
        found = [
            [
                plotsignal.classify_batch(batch, reference=reference, **options).summary.signal > 0
                for batch, reference in design
            ]
            for design in designs
        ]
        everything = [before + new for before, new in zip(everything, found, strict=True)]
        yield row(name, found)
    yield row("All", everything)


def wide_table(rows: int, rng: Generator, labels: int, is_broken: bool = False) -> pd.DataFrame:
    """20 inputs, of which some are text."""
    words = np.array([f"label {k}" for k in range(12)])
    columns = {f"x{k}": words[rng.integers(12, size=rows)] if k < labels else rng.normal(size=rows) for k in range(20)}
    y_pred = columns["x18"] + columns["x19"]
    y_true = y_pred + rng.normal(size=rows) + is_broken * (columns["x16"] > 0.6) * (columns["x17"] < -0.9)
    return pd.DataFrame({"time": pd.Timestamp("2024-01-01"), "y_true": y_true, "y_pred": y_pred} | columns)


def speed(draws: int, names: Sequence[str]) -> Iterator[Row]:
    """In process. A plain check is `classify` of the same two tables."""
    yield "20 inputs, against as many rows", "Plain check", "Search", "In plain checks", "sliceline"
    rng = stream("speed")
    cases = [(4000, 5, True), (100_000, 0, False), (100_000, 0, True), (100_000, 5, True), (1_000_000, 0, True)]
    for rows, labels, is_broken in cases:
        batch, reference = wide_table(rows, rng, labels, is_broken), wide_table(rows, rng, labels)
        tables = [table.drop(columns="time") for table in (batch, reference)]
        classifier = plotsignal.Classifier(plotsignal.Settings(max_body_bytes=2**30))
        rounds = [
            (
                timed(classifier.classify, tables[0], reference=tables[1])[1],
                timed(classifier.classify_batch, tables[0], reference=tables[1], slices="all")[1],
            )
            for _ in range(3 if rows > 100_000 else 7)
        ]
        plain, search = map(statistics.median, zip(*rounds, strict=True))
        theirs = f"{min(timed(sliceline, batch)[1] for _ in range(2)) * 1000:,.0f} ms" if rows <= 100_000 else "not run"
        name = f"{rows:,} rows, {labels} inputs of text, {'a faulty slice' if is_broken else 'healthy'}"
        yield name, f"{plain * 1000:,.0f} ms", f"{search * 1000:,.0f} ms", f"{search / plain:.1f}", theirs


def healthy_inputs(draws: int, names: Sequence[str]) -> Iterator[Row]:
    return healthy(draws, names, "against")


def main() -> None:
    parts = {each.__name__: each for each in (slices, dated_slices, inputs, healthy, healthy_inputs, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--draws", type=int, default=40, help="for each log")
    parser.add_argument("--logs", nargs="+", default=list(logs.LOGS), choices=logs.LOGS)
    arguments = parser.parse_args()
    for part in arguments.parts or parts:
        print_table(parts[part](arguments.draws, arguments.logs))


if __name__ == "__main__":
    main()
