"""Opens the models and proves that they answer."""

import io
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from service import images
from service.classify import classify
from service.errors import Unusable
from service.inputs.plots import normal_quantiles
from service.models import ModelStore
from service.options import Options
from service.plot import Plot
from service.settings import Limits, Settings

#: A folder that lacks one of these cannot serve.
REQUIRED_MODELS = ("verdict", "residual", "profile", "qq", "pattern", "shape", "forest", "layout", "detector")


def open_models(settings: Settings, threads: int) -> ModelStore:
    """The models, after one real inference. Raises `ModelError`."""
    models = ModelStore(settings.model_dir, threads)
    for name in REQUIRED_MODELS:
        models[name]
    classify(curve(300), Options(), Limits(), models)
    return models


def rehearse(models: ModelStore) -> None:
    """Judge a plot of every sort. Kernels are compiled on first use, and no caller should have to wait for that."""
    limits = Limits()
    scatter = curve(300)
    x, y = scatter.x, scatter.y
    residual = Plot(x, y - y.mean(), "residual", fitted=x)
    chances = (x + 1) / 2
    groups = np.arange(len(x)) % 20
    plots = [
        curve(20_000),
        Plot(x.round(1), y.round(1)),
        Plot(normal_quantiles(y), y, "qq"),
        Plot(groups.astype(np.float64), y, "residual", x_type="group", labels=tuple(map(str, range(20)))),
        Plot(chances, (y > 0.3) - chances, "residual", fitted=chances),
        residual,
        replace(residual, y=y),
        replace(residual, units=groups),
        replace(residual, reference=residual),
    ]
    for plot in plots:
        classify(plot, Options(), limits, models)
    classify(residual, Options(judge="mean", include=("shape", "forest", "diagnostics")), limits, models)
    # What the detector makes of so bare a picture is no reason not to start.
    with suppress(Unusable):
        classify(images.read_plot(picture(curve(60)), "scatter", models, limits.max_pixels), Options(), limits, models)


def curve(n: int) -> Plot:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, n)
    return Plot(x, x**2 + rng.normal(0, 0.1, n))


def picture(plot: Plot) -> bytes:
    image = Image.new("RGB", (320, 240), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((20, 10, 300, 225), outline="black")
    for x, y in zip(plot.x, plot.y, strict=True):
        pen.circle((160 + 130 * x, 180 - 130 * y), 2, fill="black")
    file = io.BytesIO()
    image.save(file, "BMP")
    return file.getvalue()
