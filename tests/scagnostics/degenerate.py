"""Data of the kinds that crash or hang scagnostics programs."""

import numpy as np

from plotsignal.plot import Plot

X, NOISE = np.random.default_rng(0).normal(size=(2, 200))
Y = X + NOISE
STEPS = np.arange(200.0)
DEGENERATE = {
    "three points": ([0, 1, 2], [0, 1, 2]),
    "rising line": (STEPS, 2 * STEPS),
    "falling line": (STEPS, -STEPS),
    "two spots": (STEPS % 2, STEPS % 2),
    "two spots, one rare": (STEPS == 7, STEPS == 7),
    "two of three points alike": ([0, 0, 1], [1, 1, 0]),
    "four spots": (STEPS % 2, STEPS // 100),
    "lattice": (STEPS % 20, STEPS // 20),
    "far outlier": (np.append(X, 1e12), np.append(Y, -1e12)),
    "far outlier in x alone": (np.append(X, 1e12), np.append(Y, 0)),
    "far outlier beside a column": (np.append(0 * X, 1e12), np.append(Y, 1e12)),
    "ever farther outliers": (1000.0 ** np.arange(100), 1000.0 ** np.arange(100)),
    "zeros of both signs": (np.round(X), np.round(Y)),
    "mirrored values": (np.sign(X), np.sign(Y) * 3),
    "all negative": (X - 100, Y - 100),
    "last bit": (1 + (X > 0) * 2.0**-52, 1 + (Y > 0) * 2.0**-52),
    "huge": (X * 1e300, Y * 1e300),
    "range overflows": (np.tanh(X * 9) * np.finfo(float).max, np.tanh(Y) * 1.7e308),
    "subnormal": (np.round(X * 9) * 5e-324, Y * 1e-310),
    "subnormal beside huge": (np.append(X * 1e-310, 1e308), np.append(Y * 1e-310, 1e308)),
}


def plot_of(x, y):
    return Plot(np.array(x, float), np.array(y, float))
