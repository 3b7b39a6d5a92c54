"""The probes, and what the service runs with."""

from typing import Literal

from flask import Response
from pydantic import BaseModel

from plotsignal.answers import Deployment
from plotsignal.web.metrics import app_metrics
from plotsignal.web.routing import Routes, context

routes = Routes("status")


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@routes.route("GET", "/v1/model", Deployment)
def model() -> Deployment:
    """Show the models' cards, the device in use and the limits."""
    return context().model_info()


@routes.route("GET", "/metrics", {"text/plain": {"type": "string"}})
def metrics() -> Response:
    """Give Prometheus the metrics of all workers."""
    return Response(app_metrics().exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


@routes.route("GET", "/health/live", Health)
def live() -> Health:
    """Say that a worker answers."""
    return Health()


@routes.route("GET", "/health/ready", Health)
def ready() -> Health:
    """Say that the service can classify.

    A worker takes no connection until it has opened the models and run a real inference.
    """
    return Health()
