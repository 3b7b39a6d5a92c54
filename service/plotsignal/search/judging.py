"""Judges the plots of a batch as one family, so that `alpha` is the chance of any false alarm among them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.classify import make_answer, weigh_plots
from plotsignal.errors import InputError, Unusable
from plotsignal.inference.evidence import Evidence
from plotsignal.inference.passes import IN_STEP
from plotsignal.inference.units import ROUNDS
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Notice, Plot
from plotsignal.readers.documents import Document, open_table
from plotsignal.readers.plots import open_reference
from plotsignal.search.columns import against_plots, pair_plots
from plotsignal.search.groups import group_plots
from plotsignal.search.items import Batch, Item
from plotsignal.search.listed import listed_plots
from plotsignal.search.schemas import BatchAnswer, BatchOptions, Judged, Refusal, Refused, Summary
from plotsignal.settings import Limits

SPLITS = {"group_by": group_plots, "pairs": pair_plots, "against": against_plots}
#: Plots are held in memory until they have about this many points together.
POINTS_IN_STEP = 200_000


def classify_batch(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> BatchAnswer:
    batch = read_batch(document, options, limits, models)
    judged: list[tuple[Item, Evidence, Judged]] = []
    refused: list[Refused] = []

    def refuse(item: Item, error: InputError) -> None:
        refused.append(Refused(id=item.id, error=Refusal.of(error)))

    for items, plots in built_in_steps(batch.items, refuse):
        chosen = items[0].options
        if chosen.unit is not None:
            # Units put a floor under a p-value, and the warning of it must mind the level that Holm's first step sets.
            chosen = chosen.model_copy(update={"alpha": chosen.alpha / len(batch.items)})
        weighed = weigh_plots(plots, chosen, limits, models, batch.response)
        for item, plot, evidence in zip(items, plots, weighed, strict=True):
            if isinstance(evidence, InputError):
                refuse(item, evidence)
            else:
                answer = make_answer(plot, evidence, item.options, models)
                judged.append((item, evidence, Judged(id=item.id, **vars(answer))))

    adjusted = holm(np.array([evidence.p_value for _, evidence, _ in judged]))
    for (item, evidence, answer), p_adjusted in zip(judged, adjusted.tolist(), strict=True):
        answer.p_adjusted = p_adjusted
        if answer.signal and not evidence.is_signal(item.options.criteria, p_adjusted):
            answer.verdict, answer.signal, answer.pattern = "null", False, "none"
    judged.sort(key=lambda entry: (entry[2].signal, entry[1].score), reverse=True)
    answers = [answer for _, _, answer in judged]
    signals = sum(answer.signal for answer in answers)
    summary = Summary(signal=signals, null=len(answers) - signals, error=len(refused))
    warnings = [*batch.warnings, *unit_warnings(batch.items)]
    return BatchAnswer(results=[*answers, *refused], summary=summary, warnings=warnings)


def read_batch(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> Batch:
    asked = ["plots"] * (document.format == "plots") + options.splits
    if len(asked) > 1:
        raise Unusable("conflicting_options", f"{' and '.join(asked)} each make a batch of their own. Keep one.")
    if not asked:
        raise Unusable(
            "not_a_batch",
            'The body is a single plot. Send {"plots": [{"id": ..., "x": [...], "y": [...]}, ...]}, or a table with '
            "group_by=COLUMN, pairs=all or against=all.",
        )
    if document.format == "plots":
        return listed_plots(document, options, limits, models)
    table, reference = open_table(document, options, limits), open_reference(document, options, limits)
    return SPLITS[asked[0]](table, reference, options, limits)


def built_in_steps(
    items: Sequence[Item], refuse: Callable[[Item, InputError], None]
) -> Iterator[tuple[list[Item], list[Plot]]]:
    """Runs of plots with the same options: enough to fill the networks' batches, and few enough to hold."""
    step: list[Item] = []
    plots: list[Plot] = []
    points = 0
    for item in items:
        if step and (len(step) == IN_STEP or points > POINTS_IN_STEP or item.options is not step[0].options):
            yield step, plots
            step, plots, points = [], [], 0
        try:
            plot = item.build()
        except InputError as error:
            refuse(item, error)
            continue
        step.append(item)
        plots.append(plot)
        points += len(plot.x) + (len(plot.reference.x) if plot.reference else 0)
    if step:
        yield step, plots


def unit_warnings(items: Sequence[Item]) -> list[Notice]:
    least = len(items) / (sum(ROUNDS) + 1)
    if not any(item.options.unit is not None and item.options.alpha < least for item in items):
        return []
    detail = (
        f"With `unit`, p-values come from {sum(ROUNDS):,} draws, so among {len(items):,} plots none can be adjusted to "
        f"under {least:.2g}, whatever it shows. Raise alpha, or send fewer plots at a time."
    )
    return [Notice("too_many_plots", detail)]


def holm(p_values: Floats) -> Floats:
    """Holm's (1979) adjusted p-values. They hold however the plots depend on each other, as pairs of columns do."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
