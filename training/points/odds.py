"""Fits the probability of structure, given the p-value and n, on the calibration mix."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from scipy.optimize import minimize
from scipy.special import expit

from plotsignal.arrays import Floats
from plotsignal.networks.calibration import odds_terms
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.choose import choose_null
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.result import at_least_as_seen, chance_of_reaching
from plotsignal.settings import Limits
from plotsignal.stats.effect import dependence
from plotsignal.stats.ranks import rank
from training.points.signals import draw_signal

SIZES = (10, 30, 100, 300, 1000, 3000)
POPULATION = 12_000


def populations(rng: Generator) -> Iterator[tuple[Floats, Floats]]:
    """Large samples of the training families, with measured effect sizes uniform on 0.1 to 0.6."""
    while True:
        seed, wanted = rng.integers(2**62), rng.uniform(0.1, 0.6)
        asked = wanted
        for _ in range(4):
            x, y = draw_signal(np.random.default_rng(seed), POPULATION, lambda _, asked=asked: asked)  # type: ignore[misc]
            size = dependence(rank(Plot(x, y)).y_ranks).size
            if abs(size / wanted - 1) < 0.08:
                yield x, y
                break
            asked = min(asked * wanted / max(size, wanted / 2), 0.99)


def calibration_mix(
    rng: Generator, sizes: tuple[int, ...], count: int, repeats: int = 1
) -> Iterator[tuple[Plot, bool]]:
    """Pairs of plots, one with structure and one with its y shuffled, from each of `count` populations."""
    for _, (x, y) in zip(range(count), populations(rng), strict=False):
        for n in sizes * repeats:
            rows = rng.choice(len(x), n, replace=False)
            if np.ptp(x[rows]) > 0 and np.ptp(y[rows]) > 0:
                yield Plot(x[rows], y[rows]), True
                yield Plot(x[rows], rng.permutation(y[rows])), False


def fit_odds(models: ModelStore, count: int, rng: Generator) -> dict[str, Floats]:
    options, rows = Options(), []
    for plot, signal in calibration_mix(rng, SIZES, count, repeats=3):
        finding = choose_null(plot, options, Limits()).test(models)
        neg_log_p = min(finding.neg_log_p, 25)
        reach = chance_of_reaching(at_least_as_seen(finding.effect, np.exp(-neg_log_p)), options.min_effect)
        rows.append((len(plot.x), signal, reach, *odds_terms(neg_log_p)))
    table = np.array(rows)
    return {"odds_keys": np.log(SIZES), "odds_weights": np.array([fit(table[table[:, 0] == n, 1:]) for n in SIZES])}


def fit(rows: Floats) -> Floats:
    """By maximum likelihood, with slopes that keep the probability rising with the evidence."""
    signal, reach, terms = rows[:, 0], rows[:, 1], rows[:, 2:]

    def loss(weights: Floats) -> float:
        chances = np.clip(expit(terms @ weights) * reach, 1e-6, 1 - 1e-6)
        return -float(np.mean(signal * np.log(chances) + (1 - signal) * np.log1p(-chances)))

    return minimize(loss, [-1.0, 0.1, 0.5], bounds=[(None, None), (0, None), (0.2, None)]).x
