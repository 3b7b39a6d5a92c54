"""The verdicts, features and pictures of plots."""

from flask import Response

from plotsignal.answers import Answer, Measurement
from plotsignal.options import Options
from plotsignal.render.options import MEDIA_TYPES, PictureOptions
from plotsignal.reports.schemas import ReportOptions
from plotsignal.search import BatchAnswer, BatchOptions
from plotsignal.web.bodies import read_request
from plotsignal.web.metrics import note_answers
from plotsignal.web.plot_bodies import BATCH_BODY, PICTURE, PLOT_BODY
from plotsignal.web.routing import Routes, context

routes = Routes("plots")


@routes.route("POST", "/v1/classify", Answer, query=Options, body=PLOT_BODY)
def classify() -> Answer:
    """Say whether a plot shows structure.

    The plot comes as a table of points or predictions, or as an image. No content type is needed.
    """
    answer = context().classify(*read_request(Options, context().settings))
    note_answers([answer])
    return answer


@routes.route("POST", "/v1/scagnostics", Measurement, query=Options, body=PLOT_BODY)
def scagnostics() -> Measurement:
    """Measure a plot's scagnostics, from three points up."""
    return context().measure(*read_request(Options, context().settings))


@routes.route("POST", "/v1/classify/batch", BatchAnswer, query=BatchOptions, body=BATCH_BODY)
def classify_many() -> BatchAnswer:
    """Say which of many plots show structure.

    The plots are listed, or made of one table by `group_by`, `pairs` or `against`. `alpha` is the chance of any false
    alarm among them. A plot that cannot be judged gets an error of its own.
    """
    batch = context().classify_batch(*read_request(BatchOptions, context().settings))
    note_answers([result for result in batch.results if isinstance(result, Answer)])
    return batch


@routes.route("POST", "/v1/plot", PICTURE, query=PictureOptions, body=PLOT_BODY)
def plot() -> Response:
    """Draw a plot, with its verdict and the regions that caused it.

    The headers `X-Verdict` and `X-P-Value` repeat what the picture states.
    """
    picture = context().draw(*read_request(PictureOptions, context().settings))
    headers = {"X-Verdict": "signal" if picture.signal else "null", "X-P-Value": repr(picture.p_value)}
    return Response(picture.content, headers=headers, content_type=MEDIA_TYPES[picture.format])


@routes.route(
    "POST", "/v1/report", {"text/html": {"type": "string"}}, query=ReportOptions, body={**PLOT_BODY, **BATCH_BODY}
)
def report() -> Response:
    """Explain a verdict in one self-contained HTML page.

    It takes the bodies and options of `/v1/classify` and of its batches. The header `X-Verdict` repeats the verdict.
    """
    page = context().report(*read_request(ReportOptions, context().settings))
    return Response(page.html, headers={"X-Verdict": "signal" if page.signal else "null"}, mimetype="text/html")
