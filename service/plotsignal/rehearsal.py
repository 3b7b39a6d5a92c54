"""A request of every sort, made before the server listens, so that no caller waits for a kernel to be compiled.

The tables hold only numbers. Labels and dates would import polars, which a worker needs only once it is sent them.
"""

from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from typing import Any

import numpy as np
from numba.core import event
from PIL import Image, ImageDraw

from plotsignal.api import Classifier
from plotsignal.diagnostics.measures import distance_correlation
from plotsignal.errors import Unusable
from plotsignal.lineups.seeds import inverse_link
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.readers.images.axes import read_axes
from plotsignal.readers.images.stripes import neighbour_angles
from plotsignal.residuals.inversion import gamma_ratios, own_trials
from plotsignal.settings import Settings
from plotsignal.sorting import MIN_ROWS
from plotsignal.startup import curve, open_models, picture
from plotsignal.stats.scaling import spread_of
from plotsignal.verdict import classify

ROWS = 300


class NotCached(BaseException):
    """A kernel was about to be compiled."""


class StopCompiling(event.Listener):
    def on_start(self, started: event.Event) -> None:
        raise NotCached

    def on_end(self, ended: event.Event) -> None:
        pass


def load_kernels(settings: Settings, on_compile: Callable[[], None]) -> None:
    """Rehearse from numba's cache. A child process fills it if need be, since the compiler keeps hundreds of MB."""
    with suppress(NotCached), event.install_listener("numba:compile", StopCompiling()):
        return rehearse(settings)
    on_compile()
    compiler = get_context("fork").Process(target=rehearse, args=[settings])
    compiler.start()
    compiler.join()
    return rehearse(settings)


def rehearse(settings: Settings) -> None:
    # With one thread on the CPU, onnxruntime leaves nothing behind that a fork would break.
    models = open_models(settings.model_copy(update={"device": "cpu"}), threads=1)
    # The default limits, whatever the environment says.
    api = Classifier(Settings.model_construct(), models)
    large, plot, rng = curve(MIN_ROWS), curve(ROWS), np.random.default_rng(0)
    x, y, days = plot.x, plot.y, np.arange(ROWS) // 15
    noise, other = rng.normal(size=(2, ROWS))
    counts = rng.poisson(means := np.exp(x))
    residuals = {"fitted": x, "residuals": y - np.polyval(np.polyfit(x, y, 1), x), "day": days}
    # A model whose errors drift from day to day, and then a batch in which it has gone wrong.
    log = {"y_pred": x, "y_true": x + noise + 2 * np.sin(days), "day": days, "other": other, "w": means}
    broken = log | {"day": days + 20, "y_pred": np.where(days > 10, 0.5, x), "y_true": x + noise + 9 * (days > 10)}
    requests: list[tuple[dict[str, Any], dict[str, Any]]] = [
        ({"x": large.x, "y": large.y}, {}),
        ({"x": x.round(1) * 1e300, "y": y.round(1)}, {}),
        ({"y": y}, {"kind": "qq"}),
        ({"y_pred": (x + 1) / 2, "y_true": 1.0 * (y > 0.3)}, {}),
        ({"fitted": means, "residuals": (counts - means) / np.sqrt(means)}, {}),
        (residuals, {}),
        (residuals, {"judge": "mean", "include": "shape,forest"}),
        (log, {"time": "day"}),
        (residuals, {"reference": residuals}),
        (broken, {"reference": log, "weights": "w"}),
        (broken, {"reference": log, "time": "day"}),
    ]
    for columns, options in requests:
        api.classify(columns, **options)
    api.classify_batch(broken, reference=log, slices="all")
    for labelled in (
        Plot(days.astype(np.float64), y, "residual", x_type="group", labels=tuple(map(str, range(20)))),
        Plot(x, y, "residual", fitted=x, units=days),
    ):
        classify(labelled, Options(), api.settings, models)
    # Kernels that only rare data reach. Asking for all diagnostics would import scipy.sparse.
    distance_correlation(x, y, plot.x_order, plot.y_order)
    gamma_ratios(x)
    inverse_link(x, True)
    neighbour_angles(np.sort(x), y, 2.0)
    own_trials(y, (x + 1) / 2, 0, 10)
    spread_of(np.sort(x))
    # What the networks make of so bare a picture is no reason not to start.
    with suppress(Unusable):
        api.classify(picture(curve(60)))
    read_axes(ticked_panel(), np.array([[50.0, 10, 330, 225]]), models)


def ticked_panel() -> Image.Image:
    image = Image.new("RGB", (360, 280), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((50, 10, 330, 225), outline="black")
    for tick in range(4):
        pen.text((70 + 80 * tick, 238), str(10 * tick), "black", anchor="mm", font_size=12)
        pen.text((36, 200 - 55 * tick), str(10 * tick), "black", anchor="mm", font_size=12)
    return image
