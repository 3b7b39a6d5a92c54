"""Judges the plots of a batch as one family, so that `alpha` is the chance of any false alarm among them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from plotsignal.answers import Refusal
from plotsignal.errors import InputError, Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.networks.units import ROUNDS
from plotsignal.nulls.choose import choose_null
from plotsignal.plot import Notice
from plotsignal.readers.documents import Document, open_table
from plotsignal.readers.plots import open_reference
from plotsignal.result import Evidence, Result, evidence_against
from plotsignal.search.columns import against_plots, pair_plots
from plotsignal.search.groups import group_plots
from plotsignal.search.items import Batch, Item
from plotsignal.search.listed import listed_plots
from plotsignal.search.schemas import BatchAnswer, BatchOptions, Judged, Refused, Summary
from plotsignal.settings import Limits
from plotsignal.stats.p_values import holm
from plotsignal.verdict import answer_fields

SPLITS = {"group_by": group_plots, "pairs": pair_plots, "against": against_plots}


def classify_batch(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> BatchAnswer:
    batch = read_batch(document, options, limits, models)
    # Plots are let go as soon as they are judged, since together they may not fit in memory.
    tested: list[tuple[Item, Evidence, dict[str, Any]]] = []
    refused: list[Refused] = []
    for item in batch.items:
        try:
            null = choose_null(plot := item.build(), item.options, limits)
            evidence = evidence_against(null, models, family_size=len(batch.items))
            tested.append((item, evidence, answer_fields(Result(plot, null, evidence), models)))
        except InputError as error:
            refused.append(Refused(id=item.id, error=Refusal.of(error), judged_in=item.judged_in))

    def result(item: Item, evidence: Evidence, p_adjusted: float) -> Result:
        return Result(plot := item.build(), choose_null(plot, item.options, limits), evidence, p_adjusted)

    judged = []
    adjusted = holm(np.array([evidence.p_value for _, evidence, _ in tested])).tolist()
    for (item, evidence, fields), p_adjusted in zip(tested, adjusted, strict=True):
        recall = partial(result, item, evidence, p_adjusted)
        if fields["signal"] != evidence.is_signal(item.options, p_adjusted):
            fields = answer_fields(recall(), models)
        judged.append((evidence.score, Judged(id=item.id, **fields | {"p_adjusted": p_adjusted}).backed_by(recall)))
    answers = [answer for _, answer in sorted(judged, key=lambda pair: (pair[1].signal, pair[0]), reverse=True)]
    signals = sum(answer.signal for answer in answers)
    summary = Summary(signal=signals, null=len(answers) - signals, error=len(refused))
    # Against a reference, units put no floor under a p-value.
    warnings = [*batch.warnings, *(() if document.reference else unit_warnings(batch.items))]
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


def unit_warnings(items: Sequence[Item]) -> list[Notice]:
    least = len(items) / (sum(ROUNDS) + 1)
    if not any(item.options.unit is not None and item.options.alpha < least for item in items):
        return []
    detail = (
        f"With `unit`, p-values come from {sum(ROUNDS):,} draws, so among {len(items):,} plots none can be adjusted to "
        f"under {least:.2g}, whatever it shows. Raise alpha, or send fewer plots at a time."
    )
    return [Notice("too_many_plots", detail)]
