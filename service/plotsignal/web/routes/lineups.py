"""Lineups: making them, judging them, and counting people's judgements."""

from flask import Response
from pydantic import BaseModel

from plotsignal.errors import Unusable
from plotsignal.lineups.schemas import (
    Counts,
    EvaluateOptions,
    EvaluateRequest,
    Evaluation,
    Jury,
    JuryVerdict,
    Lineup,
    LineupOptions,
    LineupRequest,
    Panels,
    Power,
    PowerOptions,
    PowerRequest,
)
from plotsignal.render.options import MEDIA_TYPES
from plotsignal.web.bodies import read_request
from plotsignal.web.plot_bodies import PICTURE, PLOT_BODY
from plotsignal.web.routing import Routes, context

routes = Routes("lineups")

PANELS_BODY = {**PLOT_BODY, "application/json": Panels, "text/csv": {"type": "string"}}
COUNTS_BODY = {"application/json": Counts, "text/csv": {"type": "string"}}


@routes.route("POST", "/v1/lineup", {"application/json": Lineup, **PICTURE}, query=LineupOptions, body=PLOT_BODY)
def lineup() -> BaseModel | Response:
    """Hide a plot among null plots.

    A picture does not give the position away. To learn it, send the same request with `format=json` and the seed from
    the header `X-Lineup-Seed`. Panels of your own, as /v1/lineup/evaluate takes them, are drawn as they are.
    """
    found = context().lineup(*read_request(LineupRequest, context().settings))
    if isinstance(found, Lineup):
        return found
    return Response(found.content, headers={"X-Lineup-Seed": str(found.seed)}, content_type=MEDIA_TYPES[found.format])


@routes.route("POST", "/v1/lineup/evaluate", Evaluation, query=EvaluateOptions, body=PANELS_BODY)
def evaluate_lineup() -> Evaluation:
    """Pick the panel with the most structure, and judge every panel.

    The panels come as a list of tables, as one table with a column that numbers them, or as one image of a grid.
    """
    return context().evaluate_lineup(*read_request(EvaluateRequest, context().settings))


@routes.route("POST", "/v1/lineup/p-value", JuryVerdict, body={"application/json": Jury})
def jury_p_value() -> JuryVerdict:
    """Turn the number of people who found the data into a p-value."""
    document, counts = read_request(Jury, context().settings)
    if document.content is not None:
        raise Unusable("invalid_counts", """Send only single numbers, as in {"evaluations": 11, "detections": 4}.""")
    return context().lineup_p_value(counts)


@routes.route("POST", "/v1/lineup/power", Power, query=PowerOptions, body=COUNTS_BODY)
def design_power() -> Power:
    """Compare plot designs by how often viewers found the data.

    The counts are a table, in any format, with the columns `design`, `lineup`, `evaluations` and `detections`.
    """
    return context().lineup_power(*read_request(PowerRequest, context().settings))
