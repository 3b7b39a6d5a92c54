"""Batches: alarms among 40 segments of real models.

python -m benchmarks.segments [--trials 50]
"""

import argparse
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from benchmarks.verdict.judge import stream
from benchmarks.verdict.monitoring import BATCH, REFERENCE, Fault, broken, plot_of
from benchmarks.verdict.real_models import Log, logs
from plotsignal.arrays import Floats, Ints
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.readers.documents import Document
from plotsignal.search import BatchOptions, classify_batch
from plotsignal.search.schemas import Judged
from plotsignal.settings import Limits

SEGMENTS = 40
#: A shift and a tilt, each of half a local standard deviation in the mean square.
CLEAR_FAULTS: tuple[Fault, ...] = (
    lambda rng, share: (np.full(len(share), 0.5), 1.0),
    lambda rng, share: (0.5 * np.sqrt(12) * (share - 0.5), 1.0),
)


def segment(log: Log, by_feature: Ints, rng: Generator) -> Plot:
    """A stretch of one input's range, so that segments differ from each other, split at random in two."""
    start = rng.integers(len(by_feature) - BATCH - REFERENCE)
    rows = rng.permutation(by_feature[start : start + BATCH + REFERENCE])
    return plot_of(log, rows[:BATCH], rows[BATCH:])


def table_of(plots: Sequence[Plot]) -> dict[str, Floats]:
    predicted, residuals = np.concatenate([(plot.x, plot.y) for plot in plots], axis=1)
    labels = np.repeat(np.arange(len(plots), dtype=float), [len(plot.x) for plot in plots])
    return {"segment": labels, "fitted": predicted, "residuals": residuals}


def flagged(plots: Sequence[Plot], models: ModelStore) -> list[str]:
    reference = Document("json", table_of([plot.reference for plot in plots if plot.reference]))
    document = Document("json", table_of(plots), reference=reference)
    answer = classify_batch(document, BatchOptions(group_by="segment"), Limits(), models)
    if answer.summary.error:
        raise RuntimeError(f"A segment was not judged: {answer.results[-1]}")
    return [str(result.id) for result in answer.results if isinstance(result, Judged) and result.signal]


def count_alarms(trials: int) -> None:
    print("| Model | Any alarm, all healthy | The bad segment is flagged | And no other |\n" + "|---" * 4 + "|")
    models, rates = ModelStore(), []
    for log in logs():
        rng, outcomes = stream("segments", log.name), []
        by_feature = np.lexsort((rng.random(len(log.feature)), log.feature))
        for trial in range(trials):
            plots = [segment(log, by_feature, rng) for _ in range(SEGMENTS)]
            found = flagged([broken(plots[0], CLEAR_FAULTS[trial % 2], rng), *plots[1:]], models)
            outcomes.append((bool(flagged(plots, models)), "0" in found, found == ["0"]))
        rates.append(np.mean(outcomes, axis=0))
        print(f"| {log.name} |", *(f"{rate:.0%} |" for rate in rates[-1]), flush=True)
    print(f"| All {len(rates) * trials:,} trials |", *(f"{rate:.1%} |" for rate in np.mean(rates, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=50, help="for each model")
    count_alarms(parser.parse_args().trials)


if __name__ == "__main__":
    main()
