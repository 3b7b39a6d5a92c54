import io
from dataclasses import dataclass

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image


@dataclass
class Drawn:
    image: Image.Image
    #: For each panel, the markers' centres in pixels.
    centres: list

    def file(self, format="PNG", **options):
        file = io.BytesIO()
        self.image.save(file, format, **options)
        return file.getvalue()


@pytest.fixture(scope="session")
def draw():
    """Draws with matplotlib: `paint` gets the figure, and the markers of its scatterplots are then located."""

    def draw(paint, size=(6.4, 4.8), dpi=100, **options):
        figure = Figure(size, dpi)
        paint(figure)
        file = io.BytesIO()
        figure.savefig(file, format="png", **options)
        image = Image.open(file)
        centres = [
            axes.transData.transform(axes.collections[0].get_offsets()) * (1, -1) + (0, image.height)
            for axes in figure.axes
            if axes.collections
        ]
        return Drawn(image, [np.asarray(points) for points in centres])

    return draw
