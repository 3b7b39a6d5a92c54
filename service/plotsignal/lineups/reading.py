"""Reads what the lineup routes take: a plot with its groups, or many panels."""

from dataclasses import replace

from plotsignal.errors import InputError, TooLarge, Unusable
from plotsignal.lineups.build import check_total
from plotsignal.lineups.schemas import MOST_PANELS, EvaluateOptions, LineupOptions
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Groups, Plot
from plotsignal.readers import images
from plotsignal.readers.documents import Document, json_document, open_table
from plotsignal.readers.plots import build_plot, complete_rows, present_groups, read_columns, read_plot, with_reference
from plotsignal.readers.roles import choose_roles
from plotsignal.readers.tables.table import Column, Table
from plotsignal.settings import Limits
from plotsignal.wording import listed

#: nullabor's name first.
PANEL_COLUMNS = (".sample", "panel")

PanelOptions = EvaluateOptions | LineupOptions


def read_grouped(document: Document, options: Options, group: str | None, limits: Limits, models: ModelStore) -> Plot:
    if group is None:
        return images.only_plot(read_plot(document, options, limits, models))
    if document.reference:
        raise Unusable("conflicting_options", "group cannot go with a reference. Leave one out.")
    table = open_table(document, options, limits)
    return grouped_plot(columns_of(table, options, {"group": table.resolve(group, "group")}), options)


def columns_of(table: Table, options: Options, labelled: dict[str, str]) -> dict[str, Column]:
    """The plot's columns, and the `labelled` ones, which are never mistaken for an axis."""
    columns = read_columns(table, choose_roles(table, options, labelled))
    return columns | {role: table.labels(name) for role, name in labelled.items()}


def grouped_plot(columns: dict[str, Column], options: Options) -> Plot:
    plot = build_plot(columns, options.kind)
    if "group" not in columns:
        return plot
    codes, labels = present_groups(columns["group"], columns["group"].values[complete_rows(columns)])
    if len(labels) == 1:
        raise Unusable("constant_axis", f"Every point is in the group {listed(labels)}. Choose a column that varies.")
    return replace(plot, groups=Groups(codes, labels))


def has_panels(document: Document, tables: object, options: LineupOptions, limits: Limits) -> bool:
    """Whether the caller has sent panels, and not one plot."""
    if tables is not None or options.panel or (isinstance(document.content, dict) and "panels" in document.content):
        return True
    if document.format == "image" or document.content is None:
        return False
    taken = {options.group, options.unit, options.x, options.y}
    return bool(set(open_table(document, options, limits).find(*PANEL_COLUMNS)) - taken)


def read_panels(
    document: Document, tables: object, options: PanelOptions, limits: Limits, models: ModelStore
) -> list[Plot]:
    """From the list `tables`, or else from an image or from one table with a column that names the panels."""
    if isinstance(document.content, dict) and "panels" in document.content:
        # An array that holds no tables has been taken for a column.
        tables, document = document.content["panels"], replace(document, content=None)
    if tables is not None:
        if document.content is not None:
            raise Unusable("conflicting_options", "The body holds both 'panels' and other data. Keep one.")
        panels = read_listed(tables, document.reference, options, limits, models)
    elif document.format == "image":
        panels = images.read_panels(document.content, options.kind, models, limits.max_pixels)
    else:
        panels = read_stacked(document, options, limits, models)
    if len(panels) < 2:
        raise Unusable(
            "too_few_panels", f"A lineup has at least 2 panels, but {len(panels)} arrived. Send one to /v1/classify."
        )
    return panels


def read_listed(
    tables: object, reference: Document | None, options: PanelOptions, limits: Limits, models: ModelStore
) -> list[Plot]:
    if not isinstance(tables, list):
        raise Unusable("invalid_table", """'panels' must be an array of tables: [{"x": [...], "y": [...]}, ...].""")
    check_count(len(tables))
    panels: list[Plot] = []
    points = 0
    # Panels that are images share the limit on pixels.
    limits = limits.model_copy(update={"max_pixels": limits.max_pixels // max(len(tables), 1)})
    # A lineup's own JSON calls its groups `group`.
    is_grouped = bool(tables) and all(isinstance(table, dict) and "group" in table for table in tables)
    for number, table in enumerate(tables, 1):
        try:
            document = json_document(table, limits)
            if document.fields:
                raise Unusable(
                    "unknown_option", f"{listed(list(document.fields))} is no column. Put options beside 'panels'."
                )
            document = document.with_reference(reference) if reference else document
            panel = read_grouped(document, options, options.group or ("group" if is_grouped else None), limits, models)
        except InputError as error:
            raise error.within(f"panel {number}") from error
        panels.append(panel)
        check_total(points := points + panel.size, limits)
    return panels


def read_stacked(document: Document, options: PanelOptions, limits: Limits, models: ModelStore) -> list[Plot]:
    table = open_table(document, options, limits)
    if not (name := options.panel or next(iter(table.find(*PANEL_COLUMNS)), None)):
        raise Unusable(
            "ambiguous_columns",
            f"No column tells the panels apart; the columns are {listed(table.names)}. "
            """Name one with panel=NAME, or send {"panels": [...]}, or an image.""",
        )
    labelled = {"panel": name} | ({"group": options.group} if options.group else {})
    columns = columns_of(table, options, {role: table.resolve(name, role) for role, name in labelled.items()})
    owners = columns.pop("panel")
    check_count(len(owners.labels))
    # Labels are sorted as text, which would put panel 10 before panel 2.
    numbered = all(label.removesuffix(".0").isdecimal() for label in owners.labels)
    order = sorted(range(len(owners.labels)), key=lambda k: len(owners.labels[k]) * numbered)
    panels = [
        grouped_plot({role: column.take(owners.values == k) for role, column in columns.items()}, options)
        for k in order
    ]
    if document.reference is None:
        return panels
    reference = read_plot(document.reference, options, limits, models)
    check_total(len(panels) * len(reference.x), limits)
    return [with_reference(panel, reference) for panel in panels]


def check_count(panels: int) -> None:
    if panels > MOST_PANELS:
        raise TooLarge(
            "too_many_panels",
            f"A lineup has at most {MOST_PANELS} panels, but {panels:,} arrived. Send them to /v1/classify/batch.",
        )
