"""Judges the plots of a batch as one family, so that `alpha` is the chance of any false alarm among them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from plotsignal import cost
from plotsignal.answers import Refusal
from plotsignal.errors import InputError, TooLarge, Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.networks.units import ROUNDS
from plotsignal.nulls.choose import choose_null
from plotsignal.plot import Notice
from plotsignal.readers.documents import Document, open_table
from plotsignal.readers.plots import open_reference
from plotsignal.result import Evidence, Result, evidence_against
from plotsignal.search.against import against_plots
from plotsignal.search.classes import as_top_class, class_plots
from plotsignal.search.groups import group_plots
from plotsignal.search.items import Batch, Item
from plotsignal.search.listed import listed_plots
from plotsignal.search.pairs import pair_plots
from plotsignal.search.schemas import BatchAnswer, BatchOptions, Judged, Refused, Summary
from plotsignal.search.slices import slice_plots
from plotsignal.settings import Limits
from plotsignal.stats.p_values import holm
from plotsignal.verdict import answer_fields, judge
from plotsignal.wording import shortened

SPLITS = {
    "group_by": group_plots,
    "pairs": pair_plots,
    "against": against_plots,
    "slices": slice_plots,
    "y_pred": class_plots,
}
#: The draws for one plot's units can take as long as this many points do. The default limit then admits 250 such plots,
#: which is also the most among which any can be signal at the usual alpha.
POINTS_FOR_UNITS = 200_000


def classify_batch(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> BatchAnswer:
    batch = read_batch(document, options, limits, models)
    # Against a reference, units take no draws and put no floor under a p-value.
    warnings = [*batch.warnings, *(() if document.reference else check_units(batch.items, limits))]

    def result(item: Item, evidence: Evidence | None = None, p_adjusted: float | None = None) -> Result:
        if (plot := item.build()).sheet:
            return replace(judge(plot, item.options, limits, models), p_adjusted=p_adjusted)
        null = choose_null(plot, item.options, limits)
        return Result(plot, null, evidence or evidence_against(null, models, len(batch.items), item.revise), p_adjusted)

    # Plots are let go as soon as they are judged, since together they may not fit in memory.
    tested: list[tuple[Item, Evidence, dict[str, Any]]] = []
    refused: list[Refused] = []
    for item in batch.items:
        try:
            evidence = (first := result(item)).evidence
            if not item.only_signal or evidence.is_signal(item.options, evidence.p_value / (item.share or 1)):
                tested.append((item, evidence, answer_fields(first, models)))
        except InputError as error:
            refused.append(Refused(**identity(item), error=Refusal.of(error), judged_in=item.judged_in))

    judged = []
    adjusted = holm(np.array([evidence.p_value for _, evidence, _ in tested])).tolist()
    for (item, evidence, fields), by_holm in zip(tested, adjusted, strict=True):
        p_adjusted = by_holm if item.share is None else min(evidence.p_value / item.share, 1.0)
        recall = partial(result, item, evidence, p_adjusted)
        if fields["signal"] != evidence.is_signal(item.options, p_adjusted):
            fields = answer_fields(recall(), models)
        fields |= identity(item) | {"p_adjusted": p_adjusted}
        answer = Judged(**fields).backed_by(recall)
        answer.input.columns = {role: shortened(name) for role, name in answer.input.columns.items()}
        judged.append(((answer.signal, item.ranks[answer.signal], evidence.score), answer))
    answers = [answer for _, answer in sorted(judged, key=itemgetter(0), reverse=True)]
    signals = sum(answer.signal for answer in answers)
    summary = Summary(signal=signals, null=len(answers) - signals, error=len(refused))
    return BatchAnswer(results=[*answers, *refused], summary=summary, warnings=warnings)


def identity(item: Item) -> dict[str, Any]:
    return {"id": shortened(item.id) if isinstance(item.id, str) else item.id, "slice": item.slice}


def read_batch(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> Batch:
    asked = ["plots"] * (document.format == "plots") + options.splits
    if len(asked) > 1:
        raise Unusable("conflicting_options", f"{' and '.join(asked)} each make a batch of their own. Keep one.")
    if not asked:
        raise Unusable(
            "not_a_batch",
            'The body is a single plot. Send {"plots": [{"id": ..., "x": [...], "y": [...]}, ...]}, or a table with '
            "group_by=COLUMN, pairs=all, against=all, slices=all or y_pred=PREFIX*.",
        )
    if document.format == "plots":
        return listed_plots(document, options, limits, models)
    table, reference = open_table(document, options, limits), open_reference(document, options, limits)
    notes: tuple[Notice, ...] = ()
    if options.has_classes and asked[0] not in ("y_pred", "pairs"):
        table, reference, options, notes = as_top_class(table, reference, options, limits)
    batch = SPLITS[asked[0]](table, reference, options, limits)
    return replace(batch, warnings=(*notes, *batch.warnings))


def check_units(items: Sequence[Item], limits: Limits) -> list[Notice]:
    """Refuses a batch whose draws of whole units would cost too much, and warns if they are too few for alpha."""
    count, most = sum(item.options.unit is not None for item in items), limits.max_batch_points // POINTS_FOR_UNITS
    if count > max(most, 1):
        raise TooLarge(
            "too_many_plots",
            f"With `unit` and no reference, each plot takes up to {sum(ROUNDS):,} draws. The batch has {count:,} such "
            f"plots, and the limit is {max(most, 1):,}. Send fewer at a time, or raise PLOTSIGNAL_MAX_BATCH_POINTS.",
        )
    cost.expect(points=count * POINTS_FOR_UNITS)
    least = len(items) / (sum(ROUNDS) + 1)
    if not any(item.options.unit is not None and item.options.alpha < least for item in items):
        return []
    detail = (
        f"With `unit`, p-values come from {sum(ROUNDS):,} draws, so among {len(items):,} plots none can be adjusted to "
        f"under {least:.2g}, whatever it shows. Raise alpha, or send fewer plots at a time."
    )
    return [Notice("too_many_plots", detail)]
