"""Opens the models and proves that they answer."""

import io
from importlib.metadata import distributions
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection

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
    # In another process, since one that has touched CUDA cannot hand it on through a fork. A pool would need /dev/shm.
    receiver, sender = Pipe(duplex=False)
    trial = get_context("fork").Process(target=try_cuda, args=[settings, sender])
    trial.start()
    trial.join()
    if not trial.exitcode and not receiver.poll():
        return "cuda", ""
    fault = receiver.recv() if receiver.poll() else f"The attempt ended with the status {trial.exitcode}."
    if settings.device == "cuda":
        raise ModelError(f"PLOTSIGNAL_DEVICE is cuda, but there is no working GPU. {fault}")
    return "cpu", fault


def try_cuda(settings: Settings, faults: Connection) -> None:
    try:
        open_models(settings.model_copy(update={"device": "cuda"}), threads=1)
    except ModelError as error:
        faults.send(str(error)[:2000])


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
