"""The inside of a scatterplot's panel: the markers, and all that is drawn among them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import chance, log_uniform
from training.images.canvas import OUTLINES, SPOKES, Canvas, Colour, Marker
from training.images.looks import DASHES, Theme, blend, colour_map, phrase
from training.images.scene import Box, pick

#: How often each extra is drawn.
EXTRAS = {
    "fit": 0.3,
    "band": 0.14,
    "group_fits": 0.06,
    "level": 0.3,
    "limits": 0.08,
    "diagonal": 0.1,
    "contours": 0.04,
    "shading": 0.03,
    "error_bars": 0.05,
    "rug": 0.11,
    "point_labels": 0.16,
    "note": 0.2,
    "paragraphs": 0.02,
    "stems": 0.01,
    "envelope": 0.04,
    "zones": 0.015,
}


@dataclass(frozen=True)
class Series:
    """How the points of a figure are drawn; its panels share this."""

    #: A marker and a colour for each group.
    keys: list[tuple[Marker, Colour]]
    #: `groups` lie on top of each other, `regions` side by side; `scale` colours each point by a number.
    colouring: str
    varied_sizes: bool
    extras: frozenset[str]
    #: Seeds the look of the extras, so that it is the same in every panel.
    seed: int


def random_series(rng: Generator, theme: Theme, marker: Marker, plain: bool) -> Series:
    colouring = "one" if plain else pick(rng, ["one", "groups", "regions", "scale"], [62, 18, 10, 10])
    count = 1 if colouring in ("one", "scale") else int(rng.integers(2, 6))
    mixed = marker.size > 4 and marker.shape in ("circle", *OUTLINES) and chance(rng, 0.25)
    keys = [(other_shape(rng, marker) if mixed and group else marker, theme.palette[group]) for group in range(count)]
    extras = frozenset(name for name, probability in EXTRAS.items() if chance(rng, probability))
    return Series(keys, colouring, marker.size > 5 and chance(rng, 0.05), extras, int(rng.integers(2**31)))


def other_shape(rng: Generator, marker: Marker) -> Marker:
    if chance(rng, 0.25):
        return Marker(pick(rng, list(SPOKES)), marker.size, 0, 1, max(marker.size / 7, 0.8), None)
    return replace(marker, shape=pick(rng, list(OUTLINES)))


def to_pixels(rng: Generator, x: Floats, y: Floats, box: Box, slack: float) -> Floats:
    """Fit the data into the box, leaving up to `slack` of its range empty on each side beyond the usual margin."""
    shares = []
    for values in (x, y):
        low, high = pick(rng, [0.04, 0.05, 0.06, 0.01], [3, 5, 1, 1]) + slack * rng.random(2) ** 2
        shares.append(((values - values.min()) / (np.ptp(values) or 1) + low) / (1 + low + high))
    return np.column_stack([box[0] + shares[0] * (box[2] - box[0]), box[3] - shares[1] * (box[3] - box[1])])


def draw_series(rng: Generator, canvas: Canvas, theme: Theme, series: Series, box: Box, points: Floats) -> Floats:
    """Draw the points with their extras, and give the centres as drawn."""
    if series.keys[0][0].snapped:
        points = np.floor(points) + 0.5
    if series.colouring == "regions":
        centres = points[rng.integers(len(points), size=len(series.keys))]
        noise = rng.normal(size=points.shape) * points.std(axis=0) * 0.4
        groups = np.linalg.norm((points + noise)[:, None] - centres, axis=2).argmin(axis=1)
    else:
        groups = rng.choice(len(series.keys), len(points), p=rng.dirichlet([pick(rng, [20, 0.6])] * len(series.keys)))
    look = np.random.default_rng(series.seed)
    lines_on_top = chance(look, 0.65)
    canvas.clip(box)
    draw_backdrop(look, canvas, theme, series, box, points)
    if not lines_on_top:
        draw_lines(look, canvas, theme, series, box, points, groups)
    scales = rng.lognormal(0, pick(rng, [0.25, 0.45]) * series.varied_sizes, len(points)).clip(0.45, 4)
    if series.colouring == "scale":
        values = pick(look, [points[:, 0], points[:, 1], rng.random(len(points))])
        colours = [tuple(colour) for colour in colour_map(look, values).tolist()]
        canvas.markers(points, series.keys[0][0], colours, scales)
    else:
        for group, (marker, colour) in enumerate(series.keys):
            canvas.markers(points[groups == group], marker, [colour], scales[groups == group])
    if lines_on_top:
        draw_lines(look, canvas, theme, series, box, points, groups)
    draw_notes(look, canvas, theme, series, box, points)
    canvas.clip(None)
    return points


def fitted_curve(look: Generator, points: Floats) -> Floats:
    x, y = points.T
    grid = np.linspace(x.min(), x.max(), 40)
    if chance(look, 0.5):
        centred = x - x.mean()
        return np.column_stack([grid, y.mean() + (grid - x.mean()) * (centred @ y) / (centred @ centred + 1e-9)])
    weights = np.exp(-(((grid[:, None] - x[:400]) / (np.ptp(x) * look.uniform(0.06, 0.25) + 1)) ** 2)) + 1e-30
    return np.column_stack([grid, weights @ y[:400] / weights.sum(axis=1)])


def draw_backdrop(look: Generator, canvas: Canvas, theme: Theme, series: Series, box: Box, points: Floats) -> None:
    left, top, right, bottom = box
    colour = series.keys[0][1]
    if "shading" in series.extras:
        low, high = np.sort(look.uniform(top, bottom, 2))
        canvas.box((left, low, right, high), theme.palette[5], look.uniform(0.06, 0.25))
    if "zones" in series.extras:
        for shade in theme.palette[:3]:
            canvas.area(look.uniform(-1, 2, (4, 2)) * (right - left, bottom - top) + box[:2], shade, 0.2)
    if "error_bars" in series.extras and len(points) < 150:
        bar_colour, cap = pick(look, [colour, theme.ink, theme.palette[5]]), pick(look, [0, 3 * theme.unit])
        reach = look.uniform(0.5, 1.5, len(points)) * look.uniform(8, 28) * theme.unit
        x, y = points.T
        bars = [(x, y - reach, x, y + reach), *((x - cap, end, x + cap, end) for end in (y - reach, y + reach))]
        bars += [(x - reach, y, x + reach, y)] if chance(look, 0.25) else []
        canvas.segments(np.hstack(bars).T, bar_colour, look.uniform(0.6, 1.6) * theme.unit, look.uniform(0.5, 1))
    if "stems" in series.extras and len(points) < 200:
        ends = np.column_stack([points, points[:, 0], np.full(len(points), points[:, 1].mean())])
        canvas.segments(ends, pick(look, [colour, theme.ink]), look.uniform(0.6, 1.4) * theme.unit)
    if "rug" in series.extras:
        length = look.uniform(5, 16) * theme.unit
        ticks = [(x, bottom, x, bottom - length) for x in points[:500, 0]]
        ticks += [(left, y, left + length, y) for y in points[:500, 1]] if chance(look, 0.6) else []
        canvas.segments(
            ticks, pick(look, [colour, theme.ink]), look.uniform(0.5, 1.4) * theme.unit, look.uniform(0.3, 1)
        )


def draw_lines(
    look: Generator, canvas: Canvas, theme: Theme, series: Series, box: Box, points: Floats, groups: np.ndarray
) -> None:
    left, top, right, bottom = box

    def stroke(*curves: Floats | list[tuple[float, float]], dashed: float, colour: Colour | None = None) -> None:
        colour = colour or pick(look, [theme.ink, series.keys[0][1], theme.palette[6], theme.palette[7]])
        width = log_uniform(look, 0.8, pick(look, [3.2, 7], [4, 1])) * theme.unit
        dashes = pick(look, DASHES[1:]) if chance(look, dashed) else ()
        for curve in curves:
            canvas.line(curve, colour, width, dashes=dashes)

    if series.extras & {"fit", "band"}:
        curve = fitted_curve(look, points)
        if "band" in series.extras:
            spread = (1 + 2 * np.linspace(-1, 1, len(curve))[:, None] ** 2) * [
                0,
                (bottom - top) * look.uniform(0.01, 0.07),
            ]
            shade = pick(look, [blend(theme.ink, theme.panel, 0.55), series.keys[0][1], theme.palette[6]])
            canvas.area(np.vstack([curve + spread, (curve - spread)[::-1]]), shade, look.uniform(0.12, 0.45))
        stroke(curve, dashed=0.2)
    if "group_fits" in series.extras:
        for group in np.unique(groups):
            canvas.line(
                fitted_curve(look, points[groups == group]), series.keys[group][1], look.uniform(1.5, 6) * theme.unit
            )
    middle, deviation = points.mean(axis=0), points.std(axis=0)
    if "level" in series.extras:
        stroke([(left, middle[1]), (right, middle[1])], dashed=0.55)
        if chance(look, 0.15):
            stroke([(middle[0], top), (middle[0], bottom)], dashed=0.55)
    if "limits" in series.extras:
        stroke(*([(left, y), (right, y)] for y in middle[1] + deviation[1] * np.array([-2, 2])), dashed=0.8)
    if "diagonal" in series.extras:
        stroke(middle + np.outer([-6, 6], deviation * [1, -1]), dashed=0.5)
    if "envelope" in series.extras:
        steps = np.linspace(-3, 3, 40)[:, None]
        line, spread = middle + steps * deviation * [1, -1], np.exp(steps**2 / 5) * [0, deviation[1]]
        spread *= look.uniform(1.5, 3.5) / np.sqrt(len(points))
        if chance(look, 0.6):
            shade = pick(look, [theme.ink, theme.palette[6]])
            canvas.area(np.vstack([line + spread, (line - spread)[::-1]]), shade, look.uniform(0.1, 0.3))
        if chance(look, 0.6):
            stroke(line + spread, line - spread, dashed=0.6)
    if "cook" in series.extras:
        shares = np.linspace(0.02, 1, 50)
        reach = deviation[1] * look.uniform(1, 3.5) / np.sqrt(shares)
        curves = [np.column_stack([left + shares * (right - left), middle[1] + k * reach]) for k in (-1.4, -1, 1, 1.4)]
        stroke(*curves, dashed=0.9)
    if "contours" in series.extras:
        angles = np.linspace(0, 2 * np.pi, 50)
        ring = np.column_stack([np.cos(angles), np.sin(angles + look.uniform(-0.7, 0.7))]) * deviation
        stroke(*(middle + ring * radius for radius in np.linspace(2.2, 0.5, look.integers(1, 6))), dashed=0.2)


def draw_notes(look: Generator, canvas: Canvas, theme: Theme, series: Series, box: Box, points: Floats) -> None:
    size, colour = theme.font_size * look.uniform(0.7, 1.1), pick(look, [theme.ink, theme.palette[6]], [3, 1])
    if "point_labels" in series.extras:
        draw_labels(look, canvas, series, points, size, pick(look, [colour, series.keys[0][1]]))
    if "paragraphs" in series.extras:
        for y in np.linspace(box[1], box[3], 7)[1::2]:
            shade = pick(look, [theme.ink, (255, 0, 0)])
            for row in (-0.6, 0.6):
                canvas.text(phrase(look, 5), (box[0] + box[2]) / 2, y + row * size, size, shade)
    if "note" in series.extras:
        x, y = look.uniform(box[0], box[2] - 0.3 * (box[2] - box[0])), look.uniform(box[1], box[3])
        for row in range(look.integers(1, 3)):
            canvas.text(phrase(look, 5), x, y + row * size * 1.3, size * 1.1, colour, 0)
        if chance(look, 0.3):
            tip = points[look.integers(len(points))]
            heading = (tip - (x, y)) / (np.hypot(*(tip - (x, y))) + 1e-9) * 7 * theme.unit
            tip, wing = tip - heading, heading[::-1] * [0.4, -0.4]
            canvas.line([(x, y), tip], colour, theme.unit)
            canvas.area([tip, tip - heading + wing, tip - heading - wing], colour)


def draw_labels(look: Generator, canvas: Canvas, series: Series, points: Floats, size: float, colour: Colour) -> None:
    """Row numbers or names at the most extreme points, or at all: beside them, above them or right on them."""
    count = pick(look, [3, look.integers(1, 9), look.integers(8, 30), len(points) * (len(points) < 70)], [4, 3, 2, 1])
    place, worded = pick(look, ["beside", "above", "on", "anywhere"], [5, 2, 1.5, 2]), chance(look, 0.3)
    gap, centre = series.keys[0][0].size / 2 + look.uniform(-1, 0.4 * size), points.mean(axis=0)
    extremity = np.abs((points - centre) / (points.std(axis=0) + 1e-9)) @ [pick(look, [0, 1]), 1]
    for x, y in points[np.argsort(-extremity)[:count]]:
        label = phrase(look, 2) if worded else str(look.integers(max(len(points), 30)))
        side = -1 if x > centre[0] else 1
        if place == "beside":
            canvas.text(label, x + side * gap, y, size, colour, (1 - side) / 2)
        elif place == "anywhere":
            canvas.text(
                label, x + pick(look, [-1, 1]) * gap, y + look.uniform(-1, 1) * size, size, colour, look.random()
            )
        else:
            canvas.text(label, x, y - (place == "above") * (gap + size / 2), size, colour)
