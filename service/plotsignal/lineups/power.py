"""Compares plot designs by how often viewers find the data in them (Hofmann and others 2012).

The lineups are the sample, and not the viewers: a hundred looks at one easy lineup say little about the next. So
variances come from how the lineups' detection rates differ, and a lineup that was shown in both of two designs
cancels its own difficulty. No interval is narrower than the viewers' own chance allows.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import betaincinv, ndtri, stdtr, stdtrit

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import TooLarge, Unusable
from plotsignal.lineups.schemas import MOST_VIEWERS, DesignPower, Difference, Power
from plotsignal.plot import Notice
from plotsignal.readers.tables.table import Table
from plotsignal.wording import listed, quoted

COLUMNS = ("design", "lineup", "evaluations", "detections")
MOST_DESIGNS = 50
MOST_LINEUPS = 100_000


@dataclass(frozen=True)
class Results:
    """One design's lineups."""

    design: str
    lineups: Ints
    evaluations: Floats
    rates: Floats

    @property
    def power(self) -> float:
        return float(self.rates.mean())

    @property
    def influences(self) -> Floats:
        """Each lineup's part in the error of `power`. Their squares sum to its variance."""
        return (self.rates - self.power) / math.sqrt(max(len(self.rates) * (len(self.rates) - 1), 1))

    @property
    def viewers(self) -> float:
        """The number of independent viewers that would be as precise, were all lineups alike."""
        return len(self.rates) ** 2 / float((1 / self.evaluations).sum())

    @property
    def least_variance(self) -> float:
        """Binomial within each lineup, with one success and one failure added in all (Agresti and Caffo 2000)."""
        rates = (self.rates * self.viewers + 1) / (self.viewers + 2)
        return float((rates * (1 - rates) / self.evaluations).mean()) / len(rates)


def compare(table: Table, confidence: float) -> Power:
    designs = sorted(read_results(table), key=lambda results: -results.power)
    tail = (1 - confidence) / 2
    warnings = []
    if alone := [results.design for results in designs if len(results.rates) == 1]:
        detail = f"Only one lineup was shown in {listed(alone)}, so the intervals speak of that lineup alone."
        warnings.append(Notice("single_lineup", detail))
    return Power(
        designs=[power_of(results, tail) for results in designs],
        differences=[difference(*pair, tail) for pair in combinations(designs, 2)],
        warnings=warnings,
    )


def power_of(results: Results, tail: float) -> DesignPower:
    """Clopper and Pearson's interval at the effective number of viewers (Korn and Graubard 1998)."""
    power, count, viewers = results.power, len(results.rates), results.viewers
    if count > 1:
        variance = float(results.influences @ results.influences)
        if variance > 0:
            viewers = min(viewers, power * (1 - power) / variance)
        viewers *= (ndtri(tail) / stdtrit(count - 1, tail)) ** 2
    hits, misses = power * viewers, (1 - power) * viewers
    return DesignPower(
        design=results.design,
        power=power,
        interval=(
            betaincinv(hits, misses + 1, tail) if hits else 0,
            betaincinv(hits + 1, misses, 1 - tail) if misses else 1,
        ),
        lineups=count,
        evaluations=int(results.evaluations.sum()),
    )


def difference(first: Results, second: Results, tail: float) -> Difference:
    """A paired t interval where all lineups are shared, Welch's variance where none is, and in between otherwise."""
    lineups, owners = np.unique(np.concatenate([first.lineups, second.lineups]), return_inverse=True)
    influences = np.bincount(owners, np.concatenate([first.influences, -second.influences]))
    error = math.sqrt(max(float(influences @ influences), first.least_variance + second.least_variance))
    df = min(len(results.rates) - 1 or math.inf for results in (first, second))
    gap, reach = first.power - second.power, -stdtrit(df, tail) * error
    return Difference(
        designs=(first.design, second.design),
        difference=gap,
        interval=(max(gap - reach, -1), min(gap + reach, 1)),
        p_value=2 * stdtr(df, -abs(gap) / error),
        shared_lineups=len(owners) - len(lineups),
    )


def read_results(table: Table) -> list[Results]:
    """Rows of one design and lineup add up, so a row may also be a single viewer."""
    if missing := [name for name in COLUMNS if len(table.find(name)) != 1]:
        raise Unusable(
            "unknown_column",
            f"The counts need one column each of {listed(COLUMNS)}, but {listed(table.names)} lack {listed(missing)}.",
        )
    design, lineup = (table.labels(table.find(name)[0]) for name in COLUMNS[:2])
    evaluations, detections = (table.numbers(table.find(name)[0]).values for name in COLUMNS[2:])
    columns = np.array([design.values, lineup.values, evaluations, detections])
    used = ~np.isnan(columns).all(axis=0)
    is_valid = (detections >= 0) & (detections <= evaluations) & (evaluations <= MOST_VIEWERS)
    is_valid &= (evaluations == np.rint(evaluations)) & ~np.isnan(columns[:2]).any(axis=0)
    if (faults := used & ~is_valid).any():
        raise Unusable(
            "invalid_counts",
            f"The counts cannot be read at {table.place(int(faults.argmax()))}: {quoted(float(detections[faults][0]))} "
            f"detections in {quoted(float(evaluations[faults][0]))} evaluations. Each row needs a design, a lineup, "
            f"a whole number of evaluations up to {MOST_VIEWERS:,}, and from none to that many detections.",
        )
    if len(design.labels) > MOST_DESIGNS or len(lineup.labels) > MOST_LINEUPS:
        raise TooLarge("too_many_designs", f"Send at most {MOST_DESIGNS} designs and {MOST_LINEUPS:,} lineups.")
    found = []
    for index, name in enumerate(design.labels):
        if (rows := (design.values == index) & (evaluations > 0)).any():
            lineups, owners = np.unique(lineup.values[rows].astype(np.int64), return_inverse=True)
            seen = np.bincount(owners, evaluations[rows]).astype(np.float64)
            found.append(Results(name, lineups, seen, np.bincount(owners, detections[rows]) / seen))
    if not found:
        raise Unusable("invalid_counts", "The counts hold no evaluations. Send a row for each design and lineup.")
    return found
