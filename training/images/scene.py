"""An image with the truth about it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from PIL import Image

from plotsignal.arrays import Floats
from plotsignal.readers.images.decode import decode

#: Left, top, right, bottom, in pixels.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Scene:
    """Without panels, the image is no chart."""

    image: Image.Image
    #: Centres of the markers that are not under a cover, with pixel centres at +0.5.
    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    #: 0 where the markers are not known.
    marker_px: float = 0.0
    panels: Sequence[Box] = ()
    #: Legends and text boxes that lie over a panel.
    covers: Sequence[Box] = ()
    #: What each panel shows: one of `LOOKS`.
    looks: Sequence[str] = ()

    def resized(self, factor: float, resample: Image.Resampling) -> "Scene":
        size = np.maximum(np.round(np.multiply(self.image.size, factor)), 8)
        return self.moved(self.image.resize((int(size[0]), int(size[1])), resample), size / self.image.size, (0, 0))

    def moved(self, image: Image.Image, scale: Floats, shift: tuple[float, float]) -> "Scene":
        """The truth for `image`, which holds this scene's pixels scaled and then shifted."""

        def move(boxes: Sequence[Box]) -> list[Box]:
            return [tuple((np.reshape(box, (2, 2)) * scale + shift).ravel()) for box in boxes]

        return replace(
            self,
            image=image,
            points=self.points * scale + shift,
            marker_px=self.marker_px * float(scale.mean()),
            panels=move(self.panels),
            covers=move(self.covers),
        )


def load_scene(file: Path) -> Scene:
    """A rendered image, with the truth from the JSON file beside it."""
    truth = json.loads(file.with_suffix(".json").read_text())
    points = np.reshape(truth["points"], (-1, 2))
    image = decode(file.read_bytes(), 10**8)
    return Scene(image, points, truth["marker_px"], truth["panels"], truth.get("covers", []), truth["looks"])


def save_scene(file: Path, scene: Scene, labels: dict[str, Any]) -> None:
    """The image is written last, so a set that was interrupted can be taken up again."""
    truth = {name: value for name, value in vars(scene).items() if name != "image"} | {"points": scene.points.round(2)}
    file.with_suffix(".json").write_text(json.dumps(truth | labels, default=np.ndarray.tolist))
    scene.image.save(file.with_suffix(".part"), "PNG", compress_level=3)
    file.with_suffix(".part").replace(file)


def pick(rng: Generator, items: Sequence[Any] | np.ndarray, weights: Sequence[float] | None = None) -> Any:
    if weights is None:
        return items[int(rng.integers(len(items)))]
    bounds = np.cumsum(weights)
    return items[int(np.searchsorted(bounds, rng.random() * bounds[-1]))]
