"""Lineups: making them, judging them, and counting people's judgements."""

from typing import Any

from flask import Response
from pydantic import BaseModel

from plotsignal.errors import Unusable
from plotsignal.lineups import build, jury, power, reading
from plotsignal.lineups.evaluate import evaluate
from plotsignal.lineups.schemas import (
    Counts,
    EvaluateOptions,
    Evaluation,
    Jury,
    JuryVerdict,
    Lineup,
    LineupOptions,
    Panels,
    Power,
    PowerOptions,
)
from plotsignal.options import Options
from plotsignal.readers.documents import json_document, open_table
from plotsignal.render.options import MEDIA_TYPES
from plotsignal.web.admission import take_turn
from plotsignal.web.bodies import read_request
from plotsignal.web.context import context
from plotsignal.web.plot_bodies import PLOT_BODY
from plotsignal.web.routes.pictures import PICTURE
from plotsignal.web.routing import Routes

routes = Routes("lineups")

LIGHT_POINTS = 50_000
PANELS_BODY = {**PLOT_BODY, "application/json": Panels, "text/csv": {"type": "string"}}
COUNTS_BODY = {"application/json": Counts, "text/csv": {"type": "string"}}


class EvaluateRequest(EvaluateOptions):
    #: Left to the table readers, which are faster than a schema and know more layouts.
    panels: Any = None


class PowerRequest(PowerOptions):
    counts: Any = None


@routes.route("POST", "/v1/lineup", {"application/json": Lineup, **PICTURE}, query=LineupOptions, body=PLOT_BODY)
def lineup() -> BaseModel | Response:
    """Hide a plot among null plots.

    A picture does not give the position away. To learn it, send the same request with `format=json` and the seed from
    the header `X-Lineup-Seed`.
    """
    settings, models = context()
    document, options = read_request(LineupOptions, settings)
    plot = reading.read_grouped(document, options, options.group, settings, models)
    # A small body can make a large lineup.
    take_turn(heavy=options.size * build.points_in(plot) > LIGHT_POINTS)
    hidden = build.hide(plot, options, settings)
    if options.format == "json":
        return build.as_answer(hidden, settings)
    from plotsignal.render.lineup import draw_lineup

    is_normal = options.distribution in (None, "normal") or hidden.case.plot.kind != "qq"
    picture = draw_lineup(hidden.panels, hidden.case, options.design, options.format, is_normal)
    return Response(picture, headers={"X-Lineup-Seed": str(hidden.seed)}, content_type=MEDIA_TYPES[options.format])


@routes.route("POST", "/v1/lineup/evaluate", Evaluation, query=EvaluateOptions, body=PANELS_BODY)
def evaluate_lineup() -> Evaluation:
    """Pick the panel with the most structure, and judge every panel.

    The panels come as a list of tables, as one table with a column that numbers them, or as one image of a grid.
    """
    settings, models = context()
    document, options = read_request(EvaluateRequest, settings)
    panels = reading.read_panels(document, options.panels, options, settings, models)
    take_turn(heavy=sum(map(build.points_in, panels)) > LIGHT_POINTS)
    return evaluate(panels, options, settings, models)


@routes.route("POST", "/v1/lineup/p-value", JuryVerdict, body={"application/json": Jury})
def jury_p_value() -> JuryVerdict:
    """Turn the number of people who found the data into a p-value."""
    document, counts = read_request(Jury, context().settings)
    if document.content is not None:
        raise Unusable("invalid_counts", """Send only single numbers, as in {"evaluations": 11, "detections": 4}.""")
    return jury.verdict(counts)


@routes.route("POST", "/v1/lineup/power", Power, query=PowerOptions, body=COUNTS_BODY)
def design_power() -> Power:
    """Compare plot designs by how often viewers found the data.

    The counts are a table, in any format, with the columns `design`, `lineup`, `evaluations` and `detections`.
    """
    settings = context().settings
    document, options = read_request(PowerRequest, settings)
    if options.counts is not None:
        if document.content is not None:
            raise Unusable("conflicting_options", "The body holds both 'counts' and another table. Keep one.")
        document = json_document(options.counts, settings)
    return power.compare(open_table(document, Options(decimal=options.decimal), settings), options.confidence)
