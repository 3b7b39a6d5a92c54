"""Builds the Flask application."""

from functools import cache

from flask import Flask, Response

from plotsignal.api import Classifier
from plotsignal.networks.store import ModelStore
from plotsignal.settings import Settings
from plotsignal.startup import open_models
from plotsignal.web import problems
from plotsignal.web.auth import require_token
from plotsignal.web.metrics import Metrics
from plotsignal.web.observer import Observer
from plotsignal.web.openapi import export
from plotsignal.web.routes import classify, docs, lineups, protocol, status

#: A new group of routes joins the application and `openapi.yaml` by being listed here.
GROUPS = (classify.routes, lineups.routes, status.routes, protocol.routes)


def create_app(settings: Settings | None = None, models: ModelStore | None = None) -> Flask:
    settings = settings or Settings()
    app = Flask("plotsignal", static_folder=None)
    app.extensions["plotsignal"] = Classifier(settings, models or open_models(settings, settings.compute_threads))
    app.extensions["metrics"] = metrics = Metrics(settings.max_monitors)
    app.wsgi_app = Observer(app.wsgi_app, metrics, settings.log_requests)  # type: ignore[method-assign]
    problems.register(app)
    if settings.token:
        require_token(app, settings.token.get_secret_value())
    # `//` in a path would get a redirect, as a page.
    app.url_map.merge_slashes = False
    for group in GROUPS:
        app.register_blueprint(group.blueprint)
    app.register_blueprint(docs.blueprint)
    app.add_url_rule("/openapi.yaml", "openapi", lambda: Response(specification(), mimetype="application/yaml"))
    return app


@cache
def specification() -> str:
    return export([operation for group in GROUPS for operation in group.operations])
