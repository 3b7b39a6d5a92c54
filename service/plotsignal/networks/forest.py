"""A second opinion from a random forest on the nine scagnostics, after Loy (2019).

The forest reads the scagnostics of the plot's ranks. Those of the plot itself describe its margins as much as any
dependence: a forest trained on them called over a third of shuffled three-cluster plots signal. Ranks of independent
axes have one distribution for each number of points, so a threshold by size holds for all data.
"""

import numpy as np

from plotsignal.arrays import Singles
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.scagnostics import NAMES, measure
from plotsignal.stats.ranks import rank

#: Larger plots are thinned to this, so that the last threshold serves them all.
MAX_POINTS = 500


def forest_signal(plot: Plot, models: ModelStore) -> float:
    """The forest's probability of signal, with its odds scaled so that one half is the threshold for this size."""
    model = models["forest"]
    vote = min(max(model.run(scagnostics=rank_scagnostics(plot)[None])[0].item(), 0.0), 1.0)
    threshold = float(np.interp(len(plot.x), model.calibration["sizes"], model.calibration["thresholds"]))
    signal, null = vote * (1 - threshold), (1 - vote) * threshold
    return signal / (signal + null)


def rank_scagnostics(plot: Plot) -> Singles:
    """The nine measures of the ranks of at most MAX_POINTS points, taken evenly from left to right."""
    y_ranks = rank(plot).y_ranks
    if len(y_ranks) > MAX_POINTS:
        y_ranks = y_ranks[np.arange(MAX_POINTS) * len(y_ranks) // MAX_POINTS].argsort().argsort()
    found = measure(Plot(np.arange(len(y_ranks), dtype=np.float64), y_ranks.astype(np.float64)))
    return np.array([found[name] for name in NAMES], np.float32)
