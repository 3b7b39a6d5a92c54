"""Monitoring, on real logs and with no options: python -m benchmarks.monitoring [weeks] [outages] [onset] ...

Every check goes through `plotsignal.classify`. The logs are those of `benchmarks.logs`.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.spatial import Delaunay

import plotsignal
from benchmarks.logs import HELD_ASIDE, LOGS, TRAILING_WEEKS, log, week_of, weeks
from benchmarks.timing import cpu_time
from benchmarks.verdict.judge import stream

Table = dict[str, np.ndarray]
BATCH, REFERENCE = 2000, 20_000


def columns(rows: pd.DataFrame, *more: str) -> Table:
    return {name: rows[name].to_numpy() for name in ("y_true", "y_pred", *more)}


def with_some(table: Table, column: str, share: float, value: float | np.ndarray, rng: Generator) -> Table:
    """The table with `value` in that share of the rows."""
    rows = rng.permutation(len(table[column])) < round(share * len(table[column]))
    return table | {column: np.where(rows, value, table[column])}


def incidents(batch: Table, reference: Table, rng: Generator) -> Iterator[tuple[str, Table]]:
    actual, mean = batch["y_true"], reference["y_true"].mean()
    error = np.abs(reference["y_true"] - reference["y_pred"]).mean()
    yield "30% at 0", with_some(batch, "y_pred", 0.3, 0.0, rng)
    yield "30% at the mean", with_some(batch, "y_pred", 0.3, mean, rng)
    yield "All at the mean", with_some(batch, "y_pred", 1.0, mean, rng)
    yield "Rise", batch | {"y_true": actual + 3 * error}
    yield "Noise", batch | {"y_true": actual + 3.5 * error * rng.standard_normal(len(actual))}


def is_outside_three_sigma(batch: Table, reference: Table, week: np.ndarray) -> bool:
    """The usual chart: the week's mean absolute error, against those of the reference's weeks."""
    weekly = pd.Series(np.abs(reference["y_true"] - reference["y_pred"])).groupby(week).mean()
    return bool(abs(np.abs(batch["y_true"] - batch["y_pred"]).mean() - weekly.mean()) > 3 * weekly.std())


def print_table(rates: dict[str, dict[str, list[bool]]], first: str) -> None:
    """A row for each key, and then the mean of the rows."""
    table = pd.DataFrame({row: {key: np.mean(found) for key, found in cells.items()} for row, cells in rates.items()}).T
    table.loc["Mean"] = table.mean()
    print(f"\n| {first} | {' | '.join(table.columns)} |\n" + "|---" * (len(table.columns) + 1) + "|")
    for name, row in table.iterrows():
        print(f"| {name} |", *("|" if np.isnan(rate) else f"{rate:.1%} |" for rate in row))
    print(f"{sum(len(found) for cells in rates.values() for found in cells.values()):,} checks", flush=True)


def new_rates() -> dict[str, dict[str, list[bool]]]:
    return defaultdict(lambda: defaultdict(list))


def watch_weeks(names: Sequence[str], draws: int) -> None:
    """Untouched weeks with their dates and without, and the five incidents in up to `draws` weeks of each design."""
    rates, by_incident = new_rates(), new_rates()
    for name in names:
        table, rng, found = log(name), stream("weeks", name), rates[name]
        table["week"] = week_of(table)
        for design in ("interleaved", "trailing"):
            pairs = list(weeks(table, design))
            broken = rng.permutation(len(pairs)) < draws
            for (now, before), is_broken in zip(pairs, broken, strict=True):
                batch, reference, week = columns(now, "time"), columns(before, "time"), before.week.to_numpy()
                found[design.capitalize()].append(plotsignal.classify(batch, reference=reference).signal)
                found["No dates"].append(plotsignal.classify(columns(now), reference=columns(before)).signal)
                found["Three sigma, untouched"].append(is_outside_three_sigma(batch, reference, week))
                for incident, faulty in incidents(batch, reference, rng) if is_broken else ():
                    signal = plotsignal.classify(faulty, reference=reference).signal
                    found["Incidents"].append(signal)
                    by_incident[name][incident].append(signal)
                    found["Three sigma, incidents"].append(is_outside_three_sigma(faulty, reference, week))
    print_table(rates, "Log")
    print_table(by_incident, "Log")


def shuffled(table: pd.DataFrame, rng: Generator, rows: int = BATCH, before: int = REFERENCE) -> list[pd.DataFrame]:
    order = rng.permutation(len(table))
    return [table.iloc[order[:rows]], table.iloc[order[rows : rows + before]]]


def outages(batch: Table, reference: Table, rng: Generator) -> Iterator[tuple[str, Table]]:
    predicted = batch["y_pred"]
    values = {"0": 0.0, "-999": -999.0, "60 times": 60 * predicted, "missing": np.nan, "a default": predicted.mean()}
    for share in (0.05, 0.3):
        for name, value in values.items():
            yield f"{share:.0%} of predictions {name}", with_some(batch, "y_pred", share, value, rng)
    yield "Stuck on the mean", with_some(batch, "y_pred", 1.0, reference["y_true"].mean(), rng)
    yield "1% of labels 60 times", with_some(batch, "y_true", 0.01, 60 * batch["y_true"], rng)


def watch_outages(names: Sequence[str], draws: int) -> None:
    rates, quiet = new_rates(), new_rates()
    for name in names:
        table, rng = log(name), stream("outages", name)
        for draw in range(draws):
            now, before = shuffled(table, rng, min(BATCH, len(table) // 3))
            batch, reference = columns(now), columns(before)
            for outage, faulty in outages(batch, reference, rng):
                rates[outage][name].append(plotsignal.classify(faulty, reference=reference).signal)
            for _ in range(3):
                now, before = shuffled(table, rng, len(now))
                batch, reference = columns(now), columns(before)
                # The reference lacks the highest 3% of the predictions, so the batch goes a little past its range.
                narrower = columns(before[before.y_pred <= before.y_pred.quantile(0.97)])
                for case, pair in {
                    "Untouched": (batch, reference),
                    "80% of labels late": (with_some(batch, "y_true", 0.8, np.nan, rng), reference),
                    "Past the range": (batch, narrower),
                }.items():
                    quiet[name][case].append(plotsignal.classify(pair[0], reference=pair[1]).signal)
            if len(table) >= 200_000 and draw < 5:
                batch, reference = map(columns, shuffled(table, rng, 100_000, 100_000))
                actual, predicted = batch["y_true"], batch["y_pred"]
                is_top = predicted.argsort().argsort() >= 0.995 * len(predicted)
                for outage, faulty in {
                    "1% of 100,000 labels 60 times": with_some(batch, "y_true", 0.01, 60 * actual, rng),
                    "Top 0.5% off by 3 sigma": batch | {"y_true": actual - 3 * (actual - predicted).std() * is_top},
                }.items():
                    rates[outage][name].append(plotsignal.classify(faulty, reference=reference).signal)
    print_table(rates, "Outage")
    print_table(quiet, "Log")


def watch_segments(names: Sequence[str], draws: int) -> None:
    """The flights by carrier, of which there are 16, from 18% of the rows to 0.01%."""
    table, rng, rates = log("flights"), stream("segments"), new_rates()
    trailing = list(weeks(table, "trailing"))
    for draw in range(draws):
        for design, (now, before) in {
            "Shuffled": shuffled(table, rng),
            "Weeks": trailing[draw % len(trailing)],
        }.items():
            more = ("carrier", "time") if design == "Weeks" else ("carrier",)
            victim = now.carrier == rng.choice(["UA", "B6", "EV", "DL", "AA", "MQ", "US", "9E", "WN"])
            for case, batch in {
                "Healthy": now,
                "One vanishes": now[~victim],
                "One predicts 0": now.assign(y_pred=now.y_pred.mask(victim, 0)),
            }.items():
                answer = plotsignal.classify_batch(
                    columns(batch, *more), reference=columns(before, *more), group_by="carrier"
                )
                rates[design][case].append(answer.summary.signal > 0 or answer.has_failed)
    print_table(rates, "By carrier")


def watch_onsets(names: Sequence[str], draws: int) -> None:
    """A shift of one standard deviation begins on a random day of four weeks, after 12 weeks of reference."""
    rates = new_rates()
    for name in names:
        table, rng = log(name), stream("onset", name)
        week, widths = week_of(table), []
        for _ in range(draws):
            first = rng.integers(TRAILING_WEEKS, week.max() - 3)
            now, before = (
                table[(week >= first) & (week < first + 4)],
                table[(week >= first - TRAILING_WEEKS) & (week < first)],
            )
            start = now.time.min().floor("D") + pd.Timedelta(days=int(rng.integers(1, 28)))
            shifted = now.assign(y_true=now.y_true + (before.y_true - before.y_pred).std() * (now.time >= start))
            answer = plotsignal.classify(columns(shifted, "time"), reference=columns(before, "time"))
            rates[name]["Signal"].append(answer.signal)
            if answer.signal:
                rates[name]["Of those, with an onset"].append(answer.onset is not None)
            if answer.onset:
                low, high = (
                    pd.Timestamp(end).tz_localize(None) for end in (answer.onset.earliest, answer.onset.latest)
                )
                rates[name]["Of those, holding the true time"].append(low <= start <= high)
                widths.append((high - low) / pd.Timedelta(days=1))
        print(f"{name}: {len(widths)} intervals, of {np.median(widths or [np.nan]):.1f} days at the median")
    print_table(rates, "Log")


def evidently_check(batch: pd.DataFrame, reference: pd.DataFrame) -> object:
    """Its tests of the mean absolute error and of the mean error."""
    from evidently import DataDefinition, Dataset, Regression, Report
    from evidently.metrics import MAE, MeanError

    definition = DataDefinition(regression=[Regression(target="y_true", prediction="y_pred")])
    tables = (Dataset.from_pandas(table, data_definition=definition) for table in (batch, reference))
    return Report([MAE(), MeanError()], include_tests=True).run(*tables)


def time_checks(names: Sequence[str], draws: int) -> None:
    """CPU time on pandas frames, beside the Delaunay yardstick and, in an environment that has it, Evidently."""
    table, points = log("flights")[["time", "y_true", "y_pred"]], stream("speed").random((1000, 2))
    print("\n| Rows | Dates | ms | Delaunay's ms | Evidently's ms |\n" + "|---" * 5 + "|")
    for scale in (1, 10):
        rows = table.iloc[: scale * (BATCH + REFERENCE)]
        mixed = rows.sample(frac=1, random_state=0).assign(time=rows.time.to_numpy())
        for dates, ordered in {"real": rows, "that tell nothing": mixed, "none": mixed.drop(columns="time")}.items():
            batch, reference = ordered[scale * REFERENCE :], ordered[: scale * REFERENCE]
            works = [partial(plotsignal.classify, batch, reference=reference), partial(Delaunay, points)]
            works += [partial(evidently_check, batch, reference)] if find_spec("evidently") else []
            times = (1000 * np.median([cpu_time(work) for _ in range(draws)]) for work in works)
            print(f"| {len(batch):,} against {len(reference):,} | {dates} |", *(f"{ms:.1f} |" for ms in times))


PARTS = {
    "weeks": watch_weeks,
    "outages": watch_outages,
    "segments": watch_segments,
    "onset": watch_onsets,
    "speed": time_checks,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"of {', '.join(PARTS)}")
    parser.add_argument("--draws", type=int, default=20, help="for each log and case")
    parser.add_argument("--logs", choices=["all", "tuned", "held-aside"], default="all")
    arguments = parser.parse_args()
    names = [name for name in LOGS if arguments.logs in ("all", "held-aside" if name in HELD_ASIDE else "tuned")]
    for part in arguments.parts:
        PARTS[part](names, arguments.draws)


if __name__ == "__main__":
    main()
