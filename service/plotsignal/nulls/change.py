"""The null against a reference: at each x, the residuals are like those of the model's good days."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats, Ints, kernel
from plotsignal.errors import Unusable
from plotsignal.networks import units
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null, profile_test
from plotsignal.nulls.level import level_name
from plotsignal.plot import Notice, Pattern, Plot
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.pooling import Pooled, cut_strata, pool
from plotsignal.stats.profiles import RANK_SCORES, STRIPS, Terms, events
from plotsignal.stats.regions import WORDS, Region, stretches
from plotsignal.stats.scaling import is_constant, rescaled

#: Pooled points are ranked within blocks of whole strata, wide enough to resolve the tails.
BLOCK = 256
FEWEST_COMPARED = 10


class Unchanged(Null):
    @property
    def reference(self) -> Plot:
        assert self.plot.reference is not None
        return self.plot.reference

    def test(self, models: ModelStore) -> Finding:
        pooled = pool(self.plot, self.reference)
        scores = self.scores(pooled)
        terms = self.terms(scores, pooled)
        finding = profile_test(terms.coefficients(), terms, models, is_constant(pooled.x))
        if self.plot.units is None or self.reference.units is None:
            return finding
        unit_of = np.concatenate([self.reference.units, self.plot.units])[pooled.ranks.rows]
        strips, seed = np.arange(len(unit_of)) * STRIPS // len(unit_of), pooled.ranks.seed
        return finding.by_units(*units.swap_units(models["profile"], scores, strips, unit_of, pooled.in_batch, seed))

    def scores(self, pooled: Pooled) -> Floats:
        """What is compared between batch and reference, less its mean in the stratum.

        Nothing here looks at which table a point is from, so under the null a stratum's points stay exchangeable.
        """
        y, strata, sizes = pooled.y, pooled.strata, np.bincount(pooled.strata)
        blocks = units.numbered((np.cumsum(sizes) - sizes // 2 - 1) * max(len(y) // BLOCK, 1) // len(y))[strata]
        if self.judge == "distribution":
            shares = shares_in_blocks(pooled.ranks.y_ranks, blocks)
            scores = RANK_SCORES[:, (shares * RANK_SCORES.shape[1]).astype(np.int64)]
        else:
            scores = (np.sign(y) if self.judge == "quantile" else rescaled(y))[None]
        scores = scores - means_by(strata, scores)
        if self.judge == "mean":
            squares = scores**2
            scores = scores / np.sqrt(means_by(blocks, squares) + 0.1 * squares.mean() + 1e-300)
            scores -= means_by(strata, scores)
        return np.ascontiguousarray(scores)

    def terms(self, scores: Floats, pooled: Pooled) -> Terms:
        """The covariance of the scores with being in the batch, and its variance under shuffles within strata."""
        strata, in_batch = pooled.strata, pooled.in_batch
        sizes = np.bincount(strata)[strata]
        share = means_by(strata, in_batch[None].astype(np.float64))[0]
        mixing = share * (1 - share) * sizes / np.maximum(sizes - 1, 1)
        n = float(mixing.sum())
        if self.response == "binary" and self.plot.fitted is not None:
            n *= events(np.clip(self.plot.fitted, 0, 1)) / len(self.plot.fitted)
        # An unchanged mean leaves the spread free to change, unless the response is 0/1.
        exact = self.judge != "mean" or self.response == "binary"
        return Terms((in_batch - share) * scores, mixing * scores**2, exact, max(n, 1.0))

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        """Neighbours in x, or whole units, trade places between the two tables. So each panel has its own reference."""
        plot, reference = self.plot, self.reference
        x, y = np.concatenate([plot.x, reference.x]), np.concatenate([plot.y, reference.y])
        order = np.lexsort((y, x))
        x, y, in_batch = x[order], y[order], order < len(plot.x)
        strata = np.unique(x if plot.x_type == "group" else cut_strata(x, in_batch, False), return_inverse=True)[1]
        unit_of = None
        if plot.units is not None and reference.units is not None:
            unit_of = np.concatenate([plot.units, reference.units + plot.units.max() + 1])[order]

        def sample(rng: Generator) -> Plot:
            if unit_of is None:
                chosen = in_batch[np.argsort(strata + rng.random(len(x)))]
            else:
                chosen = rng.permutation(np.bincount(unit_of, in_batch) > 0)[unit_of]
            rest = replace(reference, x=x[~chosen], y=y[~chosen], fitted=None, units=None)
            return replace(plot, x=x[chosen], y=y[chosen], fitted=None, units=None, reference=rest)

        return sample

    def locate(self, pattern: Pattern) -> list[Region]:
        pooled = pool(self.plot, self.reference, arrange_groups=False)
        terms, order = self.terms(self.scores(pooled), pooled), np.argsort(pooled.x)
        terms = replace(terms, values=terms.values[:, order], variances=terms.variances[:, order])
        level = {"mean": "mean ", "quantile": f"{self.options.tau:g} quantile "}.get(self.judge or "", "")
        words = [(f"{level}{more} than before", f"{level}{less} than before") for more, less in WORDS]
        return stretches(pooled.x[order], terms, words, self.plot)

    def describe(self, pattern: Pattern) -> str:
        level = level_name(self)
        if pattern == "none":
            return f"No clear change {f'in the {level} ' if level else ''}from the reference"
        return f"The {f'{level} has' if level else 'residuals have'} changed since the reference"


def within_reference(plot: Plot, reference: Plot) -> tuple[Plot, tuple[Notice, ...]]:
    """The rows that the reference has something to say about, and a warning of any others."""
    if plot.x_type == "group":
        inside = np.isin(plot.x, reference.x)
    else:
        inside = (plot.x >= reference.x.min()) & (plot.x <= reference.x.max())
    count, total = int(inside.sum()), len(inside)
    if count == total:
        return plot, ()
    if count < FEWEST_COMPARED:
        raise Unusable(
            "beyond_reference",
            f"Only {count} of {total:,} rows lie within the reference's range of x, so there is too little to "
            "compare. Send a reference that covers these predictions, or judge the rows without one.",
        )
    detail = f"{total - count:,} of {total:,} rows lie beyond the reference's range and are not judged."
    return plot.take(np.flatnonzero(inside)), (Notice("beyond_reference", detail),)


def means_by(labels: Ints, rows: Floats) -> Floats:
    """Each value replaced by the mean, in its row, of those with the same label."""
    sizes = np.bincount(labels)
    return np.stack([(np.bincount(labels, row) / sizes)[labels] for row in rows])


@kernel
def shares_in_blocks(y_ranks: Ints, blocks: Ints) -> Floats:
    """The quantile of each point's y within its block."""
    ascending, sizes = np.empty(len(blocks), np.int64), np.zeros(blocks[-1] + 1)
    for k in range(len(blocks)):
        ascending[y_ranks[k]] = k
        sizes[blocks[k]] += 1
    shares, seen = np.empty(len(blocks)), np.zeros(len(sizes))
    for point in ascending:
        block = blocks[point]
        shares[point] = (seen[block] + 0.5) / sizes[block]
        seen[block] += 1
    return shares
