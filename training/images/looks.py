"""Random themes, colours, markers and words."""

import colorsys
from dataclasses import dataclass

import matplotlib
import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.canvas import OUTLINES, SPOKES, Colour, Marker
from training.images.scene import pick

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
VOCABULARY = """
Residuals Fitted values predicted observed group Count score x y log(price) Theoretical Quantiles Sample model
of vs. to on Location Good Too low control dose (mg) Time [s] % of total Temperature °C 0.05 R² = 0.80 n = 100
p < 0.001 train test A B C O o Series1 outliers 2008 income, + * - : Index error No. cohort
Cook's distance KS test: p= Deviation n.s.
significant Dispersion Outlier Threshold: Corr: 0.871*** -0.08 Toyota Corolla Fiat 128 Merc 280C Oslo Congo Ohio
Leverage Density Frequency Sepal.Width body_mass_g Age Weight slope best fit identity RMSE 0.5 1 80 90 609 (a) Year
"""
WORDS = VOCABULARY.split()
#: Negative lengths ask for round ends, which makes dots that look like small markers.
DASHES = ((), (4, 2), (3.7, 1.6), (1, 1.65), (1, 3), (6, 2, 1, 2), (4, 4), (-0.01, 2.5), (-3, 4))


@dataclass(frozen=True)
class Theme:
    #: How many pixels stand for one at the usual resolution.
    unit: float
    paper: Colour
    panel: Colour
    ink: Colour
    font_size: float
    palette: list[Colour]
    grid: Colour | None
    grid_width: float
    grid_dashes: tuple[float, ...]
    #: Which of x and y have grid lines, and whether there are finer ones between.
    grid_axes: str
    minor_grid: bool
    #: Which of the left, bottom, top and right sides are drawn. `short` is two axes that end at their last ticks.
    frame: str
    frame_width: float
    #: Negative ticks point into the panel.
    tick_length: float
    tick_labels: bool
    crisp: bool


def blend(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def hue_colour(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def contrast(first: Colour, second: Colour) -> float:
    """Mostly of brightness, since JPEG keeps little of a small marker's hue."""
    difference = np.subtract(first, second)
    return float(0.7 * abs(difference @ [0.3, 0.59, 0.11]) + 0.3 * np.abs(difference).max())


def colour_on(rng: Generator, ground: Colour) -> Colour:
    while True:
        grey = chance(rng, 0.25)
        value = pick(rng, [0, 1, rng.random()]) if grey else rng.uniform(0.4, 1)
        colour = hue_colour(rng.random(), 0 if grey else min(rng.uniform(0.3, 1.15), 1), value)
        if contrast(colour, ground) > 55:
            return colour


def colour_map(rng: Generator, values: Floats) -> np.ndarray:
    name = pick(rng, ["viridis", "plasma", "coolwarm", "Blues", "jet", "RdBu", "magma", "Greys", "YlOrRd", "Spectral"])
    shares = (values - values.min()) / (np.ptp(values) or 1)
    return matplotlib.colormaps[name](0.25 + 0.75 * shares if name in ("Blues", "Greys") else shares, bytes=True)[
        ..., :3
    ]


def random_theme(rng: Generator, unit: float) -> Theme:
    if dark := chance(rng, 0.1):
        paper = hue_colour(rng.random(), rng.uniform(0, 0.5), pick(rng, [0, rng.uniform(0.05, 0.28)]))
        panel = pick(rng, [paper, blend(paper, WHITE, rng.uniform(0.03, 0.15))])
    else:
        tint = hue_colour(rng.random(), pick(rng, [0, rng.uniform(0, 0.12)]), rng.uniform(0.88, 0.99))
        paper, panel = pick(
            rng,
            [(WHITE, WHITE), (WHITE, tint), (tint, tint), (tint, WHITE), (WHITE, (127, 127, 127))],
            [50, 32, 8, 6, 4],
        )
    ink = blend(WHITE if dark else BLACK, paper, pick(rng, [0, rng.uniform(0, 0.5)]))
    grid = paper if paper != panel and chance(rng, 0.8) else blend(panel, ink, log_uniform(rng, 0.05, 0.6))
    return Theme(
        unit=unit,
        paper=paper,
        panel=panel,
        ink=ink,
        font_size=rng.uniform(8.5, 15) * unit,
        palette=[ink if not index and chance(rng, 0.3) else colour_on(rng, panel) for index in range(8)],
        grid=grid if chance(rng, 0.65) else None,
        grid_width=rng.uniform(0.6, 1.6) * unit,
        grid_dashes=pick(rng, DASHES[1:7]) if chance(rng, 0.2) else (),
        grid_axes=pick(rng, ["xy", "y", "x"], [16, 3, 1]),
        minor_grid=chance(rng, 0.35),
        frame=pick(rng, ["lbtr", "lb", "b", "", "short"], [10, 4, 1, 7, 1.5]),
        frame_width=pick(rng, [1.05, log_uniform(rng, 0.3, 1.8)]) * unit,
        tick_length=pick(rng, [0, 1, -1], [3, 6, 1.5]) * rng.uniform(2.5, 7) * unit,
        tick_labels=chance(rng, 0.9),
        crisp=chance(rng, 0.6),
    )


def random_marker(rng: Generator, theme: Theme, size: float, crowded: bool) -> Marker:
    shape = (
        pick(rng, ["circle", pick(rng, list(OUTLINES)), pick(rng, list(SPOKES))], [70, 19, 11])
        if size > 2.8
        else "circle"
    )
    alpha = rng.uniform(0.12 if crowded and size > 3 else 0.3, 0.9) if chance(rng, 0.5) else 1.0
    width = min(rng.uniform(0.6, 1.9) * theme.unit, size / 3.2)
    snapped = chance(rng, 0.25)
    form = pick(rng, ["plain", "same_edge", "pale_edge", "dark_edge", "open", "pale_face"], [26, 20, 12, 8, 30, 4])
    if shape in SPOKES or (form == "open" and size > 3):
        return Marker(shape, size, 0, max(alpha, 0.4), max(width, 0.7), None, snapped=snapped)
    if form == "plain" or size < 3:
        return Marker(shape, size, max(alpha, 1.2 / size), 0, 0, None, chance(rng, 0.75), snapped)
    if form == "pale_face":
        return Marker(shape, size, alpha * 0.4, 1, width, None, snapped=snapped)
    edge_colour = {"same_edge": None, "pale_edge": pick(rng, [WHITE, theme.panel]), "dark_edge": theme.ink}[form]
    width *= 0.6 if edge_colour else 1
    return Marker(shape, size, alpha, pick(rng, [alpha, 1], [4, 1]), width, edge_colour, snapped=snapped)


def phrase(rng: Generator, most_words: int) -> str:
    return " ".join(pick(rng, WORDS) for _ in range(rng.integers(1, most_words + 1)))


def number_labels(rng: Generator, count: int) -> list[str]:
    step = pick(rng, [1, 2, 2.5, 5]) * 10.0 ** rng.integers(-2, 4)
    form = pick(rng, ["{:g}", "{:.1f}", "{:.2f}", "{:.0f}%"], [12, 4, 2, 1]) if step < 100 else "{:.0f}"
    return [form.format(step * index) for index in np.arange(count) - rng.integers(count)]
