"""Plot images: from the bytes of a picture to the points that it shows."""

from service.images.decode import decode, looks_like_image
from service.models import ModelStore
from service.plot import Kind, Plot

__all__ = ["looks_like_image", "read_panels", "read_plot"]


def read_plot(data: bytes, kind: Kind, models: ModelStore, max_pixels: int) -> Plot:
    """The points of an image of one plot: x in pixels, and y in minus pixels so that it points up."""
    return read_panels(data, kind, models, max_pixels)[0]


def read_panels(data: bytes, kind: Kind, models: ModelStore, max_pixels: int) -> list[Plot]:
    """The points of each panel of a grid, in reading order."""
    decode(data, max_pixels)
    raise NotImplementedError(models["detector"].folder)
