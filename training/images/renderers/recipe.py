"""What to draw, in terms that every library understands."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from PIL import Image

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.looks import WHITE, colour_on, phrase
from training.images.scene import Box, pick

SHAPES = {"circle": 10, "open": 4, "square": 1, "triangle": 1, "diamond": 1, "plus": 1, "cross": 1}
EXTRAS = {"fit": 0.25, "zero": 0.3, "legend": 0.35, "rug": 0.07, "note": 0.12, "marginals": 0.1, "grid": 0.5}
CHARTS = {"line": 4, "marked_line": 2, "bar": 3, "histogram": 2, "heat_map": 3, "box": 2, "pie": 1, "area": 1}


@dataclass(frozen=True)
class Recipe:
    #: `scatter`, or one of `CHARTS`.
    chart: str
    x: Floats
    y: Floats
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]
    #: For each point, its facet and its colour.
    panel: np.ndarray
    group: np.ndarray
    width: int
    height: int
    #: Pixels for each of the library's own units; 2 is a retina screen.
    scale: float
    shape: str
    #: The markers' diameter in pixels, roughly.
    size: float
    alpha: float
    colours: list[str]
    extras: list[str]
    #: The title, the axis titles, a note and a name for each group.
    words: list[str]
    #: Picks among the library's own themes and habits.
    seed: int

    @property
    def panels(self) -> int:
        return int(self.panel.max()) + 1

    @property
    def columns(self) -> int:
        return int(np.ceil(np.sqrt(self.panels)))


@dataclass(frozen=True)
class Drawing:
    image: Image.Image
    #: Where the axis limits of each facet fell.
    panels: list[Box]
    covers: list[Box] = field(default_factory=list)
    #: Whether markers under the covers can still be seen.
    see_through: bool = False
    #: Whether the library moved the markers to whole pixels.
    snapped: bool = False


def limits(values: Floats, margin: float) -> tuple[float, float]:
    reach = margin * (np.ptp(values) or 1)
    return float(values.min() - reach), float(values.max() + reach)


def random_recipe(rng: Generator, chart: str, clouds: list[tuple[Floats, Floats]], retina: float) -> Recipe:
    """A look for one cloud in each facet, drawn without regard to what the clouds show."""
    x, y = (np.concatenate(values) * log_uniform(rng, 0.1, 300) for values in zip(*clouds, strict=True))
    x += pick(rng, [0, 4]) * x.std()
    single = len(clouds) == 1
    scale = 2.0 if chance(rng, retina) else rng.uniform(0.8, 1.25)
    sizes = (
        [(640, 480), (480, 480), (700, 432), (560, 400), (700, 500), (800, 450)] if single else [(800, 720), (900, 600)]
    )
    width, height = (int(side * scale) for side in pick(rng, sizes))
    groups = pick(rng, [1, 2, 3], [7, 2, 1])
    usual = pick(rng, ["#000000", "#1f77b4", "#4682b4", "#333333", None], [2, 2, 1, 1, 5])
    colours = ["#{:02x}{:02x}{:02x}".format(*colour_on(rng, WHITE)) for _ in range(groups)]
    return Recipe(
        chart=chart,
        x=x,
        y=y,
        x_limits=limits(x, pick(rng, [0.04, 0.05, 0.12])),
        y_limits=limits(y, pick(rng, [0.04, 0.05, 0.12])),
        panel=np.repeat(np.arange(len(clouds)), [len(cloud[0]) for cloud in clouds]),
        group=rng.integers(groups, size=len(x)),
        width=width,
        height=height,
        scale=scale,
        shape=pick(rng, list(SHAPES), list(SHAPES.values())),
        size=scale * (log_uniform(rng, 3, 11) if single else rng.uniform(2.5, 6)),
        alpha=pick(rng, [1, rng.uniform(0.3, 0.85)]),
        colours=[usual or colours[0], *colours[1:]],
        extras=[
            name for name, share in EXTRAS.items() if chance(rng, share) and (single or name in ("fit", "zero", "grid"))
        ],
        words=[phrase(rng, 5) * chance(rng, 0.6), *(phrase(rng, 3) for _ in range(3))]
        + [f"{phrase(rng, 1)} {letter}" for letter in "abc"[:groups]],
        seed=int(rng.integers(2**31)),
    )


def walk(rng: Generator) -> Floats:
    """The values of a chart that is not a scatterplot."""
    values = rng.normal(size=int(log_uniform(rng, 5, 40))).cumsum()
    return values - values.min() + 1
