"""Runs plots through the product's own code."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator

from plotsignal import verdict
from plotsignal.arrays import Floats
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.result import Evidence
from plotsignal.settings import Limits

DEFAULTS, LIMITS = Options(), Limits()


def stream(*names: object) -> Generator:
    """Random numbers of their own for each figure. Training seeds its streams another way."""
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def residual_plot(fitted: Floats, residuals: Floats, **more: object) -> Plot:
    return Plot(fitted, residuals, "residual", fitted=fitted, **more)  # type: ignore[arg-type]


def judge(plots: Iterable[Plot], models: ModelStore, options: Options = DEFAULTS) -> list[Evidence]:
    """Plots with a constant axis, which small samples of few levels can have, are left out: they get a 422."""
    usable = (plot for plot in plots if np.ptp(plot.x) > 0 and np.ptp(plot.y) > 0)
    return [verdict.judge(plot, options, LIMITS, models).evidence for plot in usable]


def p_values(plots: Iterable[Plot], models: ModelStore, options: Options = DEFAULTS) -> Floats:
    return np.array([evidence.p_value for evidence in judge(plots, models, options)])
