"""Runs plots through the product's own code."""

import zlib
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from plotsignal.inference import prepare, weigh
from plotsignal.inference.evidence import Criteria, Evidence
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot

DEFAULTS = Criteria()


def stream(*names: object) -> Generator:
    """Random numbers of their own for each figure. Training seeds its streams another way."""
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def residual_plot(fitted: Floats, residuals: Floats, **more: object) -> Plot:
    return Plot(fitted, residuals, "residual", fitted=fitted, **more)  # type: ignore[arg-type]


def judge(plots: Iterable[Plot], models: ModelStore, criteria: Criteria = DEFAULTS) -> list[Evidence]:
    """Plots with a constant axis, which small samples of few levels can have, are left out: they get a 422."""
    usable, found = (plot for plot in plots if np.ptp(plot.x) > 0 and np.ptp(plot.y) > 0), []
    while chunk := list(islice(usable, 32)):
        found += weigh([prepare(plot, criteria) for plot in chunk], criteria, models)
    return found


def p_values(plots: Iterable[Plot], models: ModelStore, criteria: Criteria = DEFAULTS) -> Floats:
    return np.array([evidence.p_value for evidence in judge(plots, models, criteria)])
