"""Draws a lineup's null panels against a reference: batches that the model could have made on its good days."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Ints
from plotsignal.monitoring.comparison import Comparison, compare
from plotsignal.monitoring.pooling import cut_strata
from plotsignal.plot import Judge, Plot, Response

#: Gives the rows of a panel, counted through the reference and then through the batch.
Choice = Callable[[Generator], Ints]


def panel_sampler(plot: Plot, judge: Judge, response: Response) -> Callable[[Generator], Plot]:
    """Each panel's reference is the rest of the rows, so that the data's own panel does not stand out by its grey."""
    reference = plot.reference
    assert reference is not None
    # A lineup's points come sorted by x, and it is the caller's order that can show dependence.
    as_sent = np.arange(len(reference.y)) if reference.rows is None else np.argsort(reference.rows)
    compared = compare(replace(plot, reference=(reference := reference.take(as_sent))), judge, response)
    x, y = np.concatenate([reference.x, plot.x]), np.concatenate([reference.y, plot.y])
    if compared.by_unit:
        choose = whole_units(compared)
    else:
        choose = (
            neighbours(compared)
            if compared.rows_are_exchangeable and not compared.is_over_time
            else run_of_rows(compared)
        )

    def sample(rng: Generator) -> Plot:
        rows = choose(rng)
        across = np.sort(plot.x)[: len(rows)] if compared.is_over_time else x[rows]
        rest = np.ones(len(x), bool)
        rest[rows] = False
        # Over time the reference lies beside the batch, and is the same in every panel.
        earlier = (
            reference
            if compared.is_over_time
            else Plot(x[rest], y[rest], "residual", x_type=plot.x_type, labels=plot.labels)
        )
        return Plot(
            across,
            y[rows][: len(across)],
            "residual",
            x_type=plot.x_type,
            labels=plot.labels,
            columns=plot.columns,
            reference=earlier,
        )

    return sample


def whole_units(compared: Comparison) -> Choice:
    units, earlier = compared.plot.units, compared.reference.units
    assert units is not None and earlier is not None
    unit_of = np.concatenate([earlier, units + earlier.max() + 1])
    in_batch = np.arange(unit_of.max() + 1) > earlier.max()
    return lambda rng: np.flatnonzero(rng.permutation(in_batch)[unit_of])


def run_of_rows(compared: Comparison) -> Choice:
    """As many consecutive rows of the reference as the batch has: another week, as it were."""
    time, n = compared.reference.time, len(compared.reference.y)
    order = np.arange(n) if time is None else np.argsort(time, kind="stable")
    return lambda rng: order[(rng.integers(n) + np.arange(len(compared.plot.y))) % n]


def neighbours(compared: Comparison) -> Choice:
    """Neighbours in x trade places between the two tables. A row beyond the reference's range has none, and any row of
    the reference stands in for it."""
    n, beyond = len(compared.reference.y), int(compared.is_beyond.sum())
    order = np.lexsort((compared.errors, compared.x))
    order = order[compared.bin_sizes[compared.bins[order]] > 0]
    x, in_batch = compared.x[order], order >= n
    strata = np.unique(x if compared.plot.x_type == "group" else cut_strata(x, in_batch, False), return_inverse=True)[1]
    earlier = order[~in_batch]

    def choose(rng: Generator) -> Ints:
        swapped = order[in_batch[np.argsort(strata + rng.random(len(x)))]]
        return np.concatenate([swapped, rng.choice(earlier, beyond, replace=beyond > n)])

    return choose
