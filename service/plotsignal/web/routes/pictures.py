"""Pictures. Their code is imported on first use, so that a service that draws none does not pay for it."""

from flask import Response

from plotsignal.readers.plots import read_plot
from plotsignal.render.options import MEDIA_TYPES, PictureOptions
from plotsignal.web.bodies import read_request
from plotsignal.web.context import context
from plotsignal.web.plot_bodies import FILE, PLOT_BODY
from plotsignal.web.routing import Content, Routes

routes = Routes("pictures")

PICTURE: Content = dict.fromkeys(MEDIA_TYPES.values(), FILE)


@routes.route("POST", "/v1/plot", PICTURE, query=PictureOptions, body=PLOT_BODY)
def plot() -> Response:
    """Draw a plot, with its verdict and the regions that caused it.

    The headers `X-Verdict` and `X-P-Value` repeat what the picture states.
    """
    from plotsignal.render.picture import draw_picture

    settings, models = context()
    document, options = read_request(PictureOptions, settings)
    picture, is_signal, p_value = draw_picture(
        read_plot(document, options, settings, models), options, settings, models
    )
    headers = {"X-Verdict": "signal" if is_signal else "null", "X-P-Value": repr(p_value)}
    return Response(picture, headers=headers, content_type=MEDIA_TYPES[options.format])
