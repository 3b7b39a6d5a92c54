"""A batch whose plots are listed under `plots`, each like the body of a single request."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from plotsignal.errors import InputError
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options, validate
from plotsignal.plot import Plot
from plotsignal.readers.documents import Document, json_document, open_table
from plotsignal.readers.images.decode import count_pixels
from plotsignal.readers.plots import open_reference, read_plot, tables_plot
from plotsignal.readers.tables.table import Table
from plotsignal.search.items import Batch, Item, check_plots, check_points
from plotsignal.search.schemas import BatchOptions
from plotsignal.settings import Limits

#: At this rate the default limit admits a full batch of images of the usual size.
PIXELS_A_POINT = 10


def listed_plots(document: Document, options: BatchOptions, limits: Limits, models: ModelStore) -> Batch:
    check_plots(len(document.content), limits, "Send them in several batches")
    common = options.model_dump(include=set(Options.model_fields), exclude_unset=True)
    defaults = validate(Options, common)
    shared = open_reference(document, options, limits)

    def open_plot(body: Any) -> tuple[Callable[[], Plot], Options, int]:
        """How to build the plot, its options, and its number of points."""
        own = json_document(body, limits)
        chosen = validate(Options, common | own.fields) if own.fields else defaults
        if own.format == "image":
            own = replace(own, reference=own.reference or document.reference)
            points = min(count_pixels(own.content), limits.max_pixels) // PIXELS_A_POINT
            return partial(read_plot, own, chosen, limits, models), chosen, points
        table, reference = open_table(own, chosen, limits), open_reference(own, chosen, limits) or shared
        return partial(tables_plot, table, reference, chosen), chosen, rows_of(table) + rows_of(reference)

    items, points = [], 0
    for position, body in enumerate(document.content, 1):
        # An array called `id` is a column.
        named = isinstance(body, dict) and not isinstance(body.get("id", []), list | dict)
        label = body.pop("id") if named else None
        try:
            build, chosen, size = open_plot(body)
        except InputError as error:
            build, chosen, size = partial(refuse, error), defaults, 0
        check_points(points := points + size, chosen, limits)
        items.append(Item(position if label is None else label, chosen, build))
    return Batch(items)


def rows_of(table: Table | None) -> int:
    return 0 if table is None else table.length()


def refuse(error: InputError) -> Plot:
    raise error
