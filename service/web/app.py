"""Builds the Flask application."""

from functools import cache

from flask import Flask, Response

from service.models import ModelStore
from service.settings import Settings
from service.startup import open_models
from service.web import problems
from service.web.context import Context
from service.web.openapi import export
from service.web.routes import classify, status

#: A new group of routes joins the application and `openapi.yaml` by being listed here.
GROUPS = (classify.routes, status.routes)


def create_app(settings: Settings | None = None, models: ModelStore | None = None) -> Flask:
    settings = settings or Settings()
    app = Flask("plotsignal", static_folder=None)
    Context(settings, models or open_models(settings, settings.compute_threads)).attach(app)
    problems.register(app)
    for group in GROUPS:
        app.register_blueprint(group.blueprint)
    app.add_url_rule("/openapi.yaml", "openapi", lambda: Response(specification(), mimetype="application/yaml"))
    return app


@cache
def specification() -> str:
    return export([operation for group in GROUPS for operation in group.operations])
