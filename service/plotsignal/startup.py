"""Opens the models and proves that they answer."""

import io
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import distributions
from multiprocessing import get_context

import numpy as np
from PIL import Image, ImageDraw

from plotsignal.networks.store import Device, ModelError, ModelStore, has_cuda_build
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.settings import Limits, Settings
from plotsignal.verdict import classify


def open_models(settings: Settings, threads: int, every: bool = True) -> ModelStore:
    """The models, on the device of the settings, after one real inference. Raises `ModelError`."""
    device = choose_device(settings)[0] if settings.device == "auto" else settings.device
    models = ModelStore(settings.model_dir, threads, device)
    if every:
        list(models)  # Opens and checks each.
    try:
        classify(curve(300), Options(), Limits(), models)
    except Exception as error:  # A missing cuDNN shows only now, as one of onnxruntime's many errors.
        raise ModelError(f"The models do not run on {models.device}: {error}") from error
    return models


def choose_device(settings: Settings) -> tuple[Device, str]:
    """The device for every worker and, if `auto` found the GPU wanting, why. Raises `ModelError` where `cuda` does."""
    # Where the CPU build has overwritten the GPU's, the attempt fails and says so.
    expects_gpu = has_cuda_build() or any(distributions(name="onnxruntime-gpu"))
    if settings.device == "cpu" or (settings.device == "auto" and not expects_gpu):
        return "cpu", ""
    # In another process, since one that has touched CUDA cannot hand it on through a fork.
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        fault = pool.submit(try_cuda, settings).exception()
    if fault and settings.device == "cuda":
        raise ModelError(f"PLOTSIGNAL_DEVICE is cuda, but there is no working GPU. {fault}")
    return ("cpu", str(fault)) if fault else ("cuda", "")


def try_cuda(settings: Settings) -> None:
    open_models(settings.model_copy(update={"device": "cuda"}), threads=1)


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
