"""Opens the models and proves that they answer."""

import numpy as np

from service.classify import classify
from service.models import ModelStore
from service.options import Options
from service.plot import Plot
from service.settings import Settings

#: A folder that lacks one of these cannot serve.
REQUIRED_MODELS = ("verdict",)


def open_models(settings: Settings, threads: int) -> ModelStore:
    """The models, after real inferences that leave the kernels compiled. Raises `ModelError`."""
    models = ModelStore(settings.model_dir, threads)
    for name in REQUIRED_MODELS:
        models[name]
    x, y = np.random.default_rng(0).normal(size=(2, max(200, settings.min_points)))
    for plot in (Plot(x, y), Plot(x, y, "residual", fitted=x)):
        classify(plot, Options(), settings, models)
    return models
