"""The verdict and the features of one plot."""

from plotsignal import classify as road
from plotsignal.answers import Answer, Measurement
from plotsignal.options import Options
from plotsignal.readers.plots import read_plot
from plotsignal.web.bodies import read_request
from plotsignal.web.context import context
from plotsignal.web.metrics import note_answers
from plotsignal.web.plot_bodies import PLOT_BODY
from plotsignal.web.routing import Routes

routes = Routes("plots")


@routes.route("POST", "/v1/classify", Answer, query=Options, body=PLOT_BODY)
def classify() -> Answer:
    """Say whether a plot shows structure.

    The plot comes as a table of points or predictions, or as an image. No content type is needed.
    """
    settings, models = context()
    document, options = read_request(Options, settings)
    plot = read_plot(document, options, settings, models)
    # Parsed records take many times the memory of their points.
    del document
    answer = road.classify(plot, options, settings, models)
    note_answers([answer])
    return answer


@routes.route("POST", "/v1/scagnostics", Measurement, query=Options, body=PLOT_BODY)
def scagnostics() -> Measurement:
    """Measure a plot's scagnostics, from three points up."""
    settings, models = context()
    document, options = read_request(Options, settings)
    return road.measure(read_plot(document, options, settings, models))
