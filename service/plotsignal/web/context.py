"""What the routes of one application share."""

from flask import current_app

from plotsignal.api import Classifier


def context() -> Classifier:
    return current_app.extensions["plotsignal"]
