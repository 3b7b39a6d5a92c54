"""What the routes of one application share."""

from typing import NamedTuple

from flask import Flask, current_app

from plotsignal.networks.store import ModelStore
from plotsignal.settings import Settings


class Context(NamedTuple):
    settings: Settings
    models: ModelStore

    def attach(self, app: Flask) -> None:
        app.extensions["plotsignal"] = self


def context() -> Context:
    return current_app.extensions["plotsignal"]
