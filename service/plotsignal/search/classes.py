"""Classifiers with several classes: `y_true` holds labels, and `y_pred=PREFIX*` names each class's probabilities."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.plot import Notice, Plot
from plotsignal.readers.plots import in_reference, tables_plot
from plotsignal.readers.roles import LOOSE_SPELLINGS, SPELLINGS, refuse
from plotsignal.readers.tables.overlay import Overlay
from plotsignal.readers.tables.table import Table
from plotsignal.search.inputs import load
from plotsignal.search.items import Batch, Item, check_plots, check_points
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits
from plotsignal.wording import listed, quoted

#: What may stand between a prefix and a label.
SEPARATORS = " _.-"


@dataclass(frozen=True, eq=False)
class Classes:
    """One table's labels and probabilities."""

    table: Table
    y_true: str
    #: From each class's label to its column of probabilities.
    columns: dict[str, str]
    #: Each row's class, as a position in `columns`. It is -1 for a label that has no column, and NaN for none.
    actual: Floats
    warnings: tuple[Notice, ...]

    def probabilities(self, label: str) -> Floats:
        return self.table.numbers(self.columns[label]).values

    def binary(self, is_event: Floats, probabilities: Floats, label: str) -> Table:
        """The table with a 0/1 response, and with these probabilities in place of all the classes'."""
        columns = {self.y_true: np.where(np.isnan(self.actual), np.nan, is_event), self.columns[label]: probabilities}
        return Overlay(self.table, columns, set(self.columns.values()))

    def of_class(self, label: str) -> Table:
        """One class against the rest."""
        return self.binary(self.actual == list(self.columns).index(label), self.probabilities(label), label)

    def of_top_class(self, label: str) -> Table:
        """Whether the likeliest class was right, and its probability, which goes in the column of `label`."""
        probabilities = np.array([self.probabilities(each) for each in self.columns])
        return self.binary(self.actual == probabilities.argmax(axis=0), probabilities.max(axis=0), label)


def read_classes(table: Table, options: BatchOptions, limits: Limits) -> Classes:
    assert options.y_pred is not None
    prefix = options.y_pred[:-1]
    if options.y_true is not None:
        y_true = table.resolve(options.y_true, "y_true")
    elif len(found := table.find(*SPELLINGS["y_true"]) or table.find(*LOOSE_SPELLINGS["y_true"], "class")) == 1:
        (y_true,) = found
    else:
        refuse(table, "No column is clearly y_true")
    names = [name for name in table.names if name.casefold().startswith(prefix.casefold()) and name != y_true]
    check_plots(len(names), limits, "Send fewer classes")
    check_points(len(names) * table.length(), options, limits)
    load(table, names)
    # The predicted label often shares the prefix, as in `.pred_class`.
    names = [name for name in names if table.type(name) in ("number", "missing") and name[len(prefix) :]]
    columns = {class_label(name[len(prefix) :]): name for name in names}
    if len(columns) < max(len(names), 2):
        raise Unusable(
            "unknown_column",
            f"y_pred={quoted(options.y_pred)} needs one numeric column for each of two classes or more, but finds "
            f"{listed(names)} among {listed(table.names)}.",
        )
    for name in names:
        if (np.abs((values := table.numbers(name).values)[np.isfinite(values)] - 0.5) > 0.501).any():
            raise Unusable(
                "not_probabilities",
                f"Column {quoted(name)} has values outside 0 to 1. Send each class's probabilities (predict_proba), "
                "under a prefix that no other numeric column has.",
            )

    response = table.labels(y_true)
    positions = {label.casefold(): k for k, label in enumerate(columns)} | {label: k for k, label in enumerate(columns)}
    known = [positions.get(label, positions.get(label.casefold(), -1)) for label in map(class_label, response.labels)]
    unknown = [label for label, position in zip(response.labels, known, strict=True) if position < 0]
    if 2 * len(unknown) > len(known):
        raise Unusable(
            "unknown_classes",
            f"Column {quoted(y_true)} holds {listed(unknown)}, but the probabilities are of {listed(list(columns))}. "
            f"Name each column of probabilities {quoted(prefix)} and then its class's label.",
        )
    detail = f"No column has the probabilities of {listed(unknown)}. Those rows are of none of the classes."
    actual = np.array([*known, np.nan])[np.nan_to_num(response.values, nan=-1).astype(np.int64)]
    return Classes(table, y_true, columns, actual, (Notice("unknown_classes", detail),) if unknown else ())


def class_label(text: str) -> str:
    """Without a separator before it, and with 1.0 as 1."""
    text = text[1:] if len(text) > 1 and text[0] in SEPARATORS and not (text[0] == "-" and text[1].isdigit()) else text
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdigit() else text


def read_both(
    table: Table, reference: Table | None, options: BatchOptions, limits: Limits
) -> tuple[Classes, Classes | None]:
    now = read_classes(table, options, limits)
    if reference is None:
        return now, None
    with in_reference():
        before = read_classes(reference, options, limits)
    if now.columns.keys() != before.columns.keys():
        raise Unusable(
            "reference_mismatch",
            f"The table has probabilities for {listed(list(now.columns))}, but the reference for "
            f"{listed(list(before.columns))}. Send the same classes in both.",
        )
    return now, before


def naming(options: BatchOptions, classes: Classes, label: str) -> BatchOptions:
    return options.model_copy(update={"y_true": classes.y_true, "y_pred": classes.columns[label]})


def class_plots(table: Table, reference: Table | None, options: BatchOptions, limits: Limits) -> Batch:
    now, before = read_both(table, reference, options, limits)
    check_points(len(now.columns) * (table.length() + (reference.length() if reference else 0)), options, limits)

    def build(label: str) -> Plot:
        earlier = before.of_class(label) if before else None
        plot = tables_plot(now.of_class(label), earlier, naming(options, now, label))
        return replace(plot, response="binary")

    return Batch([Item(label, options, partial(build, label)) for label in now.columns], now.warnings)


def as_top_class(
    table: Table, reference: Table | None, options: BatchOptions, limits: Limits
) -> tuple[Table, Table | None, BatchOptions, tuple[Notice, ...]]:
    """For a search over groups, columns or slices, which needs one residual a row: that of the confidence."""
    now, before = read_both(table, reference, options, limits)
    label = next(iter(now.columns))
    detail = "Each row is judged by whether its likeliest class was right, against that class's probability."
    warnings = (*now.warnings, Notice("top_class", detail))
    return (
        now.of_top_class(label),
        before.of_top_class(label) if before else None,
        naming(options, now, label),
        warnings,
    )
