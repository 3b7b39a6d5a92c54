"""Point clouds that are no function of x, blurred or diluted until they have the effect size asked for."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import log_uniform
from training.points.distributions import pick

Cloud = Callable[[Generator, int], Floats]

PILOT, CELLS, REACH = 1500, 32, 3.2
BLURS = np.array([0.02, 0.08, 0.14, 0.2, 0.27, 0.35, 0.45, 0.55, 0.67, 0.8, 0.92, 0.999])


def transitions() -> Floats:
    """For each blur b, the chance that √(1 - b²)·v + b·e lands in each cell."""
    centres = (np.arange(CELLS) + 0.5) / CELLS * 2 * REACH - REACH
    blur = BLURS[:, None, None]
    chances = np.exp(-0.5 * ((centres[:, None] - np.sqrt(1 - blur**2) * centres) / blur) ** 2)
    return chances / chances.sum(axis=1, keepdims=True)


TRANSITIONS = transitions()


def turned(rng: Generator, points: Floats) -> Floats:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) @ points


def clusters(rng: Generator, n: int) -> Floats:
    count = int(log_uniform(rng, 2, 8))
    centres = rng.standard_normal((2, 1))
    while centres.shape[1] < count:
        centre = rng.normal(0, 1.2, (2, 1))
        if np.hypot(*(centres - centre)).min() > 1:
            centres = np.hstack([centres, centre])
    member = np.searchsorted(np.cumsum(rng.dirichlet(np.full(count, 5.0)))[:-1], rng.random(n))
    sizes = rng.uniform(0.6, 1.3, (2, count)) * rng.uniform(0.08, 0.25)
    return centres[:, member] + sizes[:, member] * rng.standard_normal((2, n))


def rings(rng: Generator, n: int) -> Floats:
    angles = rng.uniform(0, 2 * np.pi, n) if rng.random() < 0.6 else rng.vonmises(0, 0.6, n)
    radii = 1 - (rng.random() < 0.3) * rng.uniform(0.4, 0.9) * (rng.random(n) < 0.4)
    points = radii * np.array([np.cos(angles), np.sin(angles) * (1 if rng.random() < 0.7 else rng.uniform(0.5, 1))])
    return turned(rng, points)


def lattice(rng: Generator, n: int) -> Floats:
    """The dark squares of a chess board."""
    across, up = rng.integers(2, 7, 2)
    points = rng.random((2, 3 * n + 50)) * [[across], [up]]
    return points[:, points.astype(int).sum(axis=0) % 2 == 0][:, :n]


def holes(rng: Generator, n: int) -> Floats:
    points = rng.uniform(-1.7, 1.7, (2, 5 * n + 50)) if rng.random() < 0.6 else rng.standard_normal((2, 5 * n + 50))
    power = log_uniform(rng, 1.5, 6)
    for _ in range(rng.integers(1, 3)):
        points = points[:, (np.abs(points - rng.uniform(-1, 1, (2, 1))) ** power).sum(axis=0) > 0.8**power]
    return points[:, :n]


def strokes(rng: Generator, n: int) -> Floats:
    """A few straight strokes anywhere."""
    count = rng.integers(2, 6)
    ends = rng.uniform(-1, 1, (2, 2, count))[:, :, rng.integers(0, count, n)]
    return ends[0] + (ends[1] - ends[0]) * rng.random(n)


CLOUDS: dict[Cloud, float] = {clusters: 5, rings: 4, lattice: 1, holes: 1.5, strokes: 1.5}


def information(tables: Floats) -> Floats:
    """The mutual information of each table of shares."""
    product = tables.sum(axis=-1, keepdims=True) * tables.sum(axis=-2, keepdims=True)
    return (tables * np.log((tables + 1e-12) / (product + 1e-12))).sum(axis=(-1, -2))


def weakened(rng: Generator, cloud: Cloud, n: int, effect: float) -> tuple[Floats, Floats]:
    """`n` points of the cloud, with about that effect size if the cloud has so much to give."""
    points = cloud(rng, max(n, PILOT))
    points = (points - points.mean(axis=1, keepdims=True)) / points.std(axis=1, keepdims=True)
    column, row = np.clip((points + REACH) / (2 * REACH) * CELLS, 0, CELLS - 1).astype(int)
    table = np.bincount(row * CELLS + column, minlength=CELLS**2).reshape(CELLS, CELLS) / len(row)
    x, y = points[:, :n]

    way = pick(rng, {"both": 4.5, "y": 4, "dilute": 1.5})
    if way == "dilute":
        product = np.outer(table.sum(axis=1), table.sum(axis=0))
        tables = TRANSITIONS[1] @ (table + BLURS[:, None, None] * (product - table)) @ TRANSITIONS[1].T
    else:
        tables = TRANSITIONS @ table @ (TRANSITIONS.transpose(0, 2, 1) if way == "both" else TRANSITIONS[2].T)
    effects = np.sqrt(-np.expm1(-2 * np.maximum(information(tables), 0)))
    blur = float(np.interp(-effect, -effects, BLURS))

    if way == "dilute":
        y = np.where(rng.random(n) < blur, rng.choice(points[1], n), y)
    x_blur, y_blur = {"both": (blur, blur), "y": (0.01, blur), "dilute": (BLURS[1], BLURS[1])}[way]
    return (
        np.sqrt(1 - x_blur**2) * x + x_blur * rng.standard_normal(n),
        np.sqrt(1 - y_blur**2) * y + y_blur * rng.standard_normal(n),
    )
