"""Chooses the null that suits a case, and finds how surprising the plot is under it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from service.arrays import Floats, Singles
from service.inference import groups, terms, units
from service.inference.alignment import draw_aligned, standardised
from service.inference.bias import bias_z, mean_z
from service.inference.calibration import either, surprise_of_score, surprise_of_z
from service.inference.case import Case, is_constant
from service.inference.dependent_rows import dependence_warnings
from service.inference.effect import Effect, dependence
from service.inference.evidence import Pattern
from service.inference.normality import departure, qq_inputs, standard_sample
from service.inference.passes import Examination, Pass
from service.inference.pattern import name_pattern
from service.inference.profiles import STRIPS, Terms, describe, network_inputs
from service.inference.ranks import Ranks, break_ties, rank
from service.inference.raster import draw_ranks, log_size, rescaled
from service.models import Model, ModelStore
from service.plot import Notice, Plot

#: Under this t statistic of its slope, a plot's line was removed by least squares; under the second, it may have been
#: removed roughly, as in studentised or ridge residuals.
FITTED_T, NEARLY_FITTED_T = 0.05, 0.6
#: The share of false alarms that held-out residuals spend on bias.
BIAS_SHARE = 0.25
#: A table of ties that shuffling would give this often is drawn several times. There are too few such tables for
#: the luck of one draw to even out.
COMMON_TABLE, DRAWS = math.log(5e-4), 6


@dataclass(frozen=True)
class Finding:
    #: -log p
    surprise: float
    effect: Effect
    pattern: Pattern
    warnings: tuple[Notice, ...] = ()
    #: The least p-value that the units allow.
    least_p: float = 0.0


def examine(case: Case, models: ModelStore, named_from: float) -> Examination[Finding]:
    """Naming a pattern takes a network of its own, so it is done only from the surprise `named_from` up."""
    plot = case.plot
    if plot.kind == "qq":
        sample = standard_sample(plot.y[plot.y_order])
        surprise = yield from consult(models["qq"], qq_inputs(sample))
        return Finding(surprise, departure(sample), "non_normal")

    if plot.reference:
        ranks, finding = rank(plot), (yield from examine_change(case, plot.reference, models["profile"]))
    else:
        if plot.x_type == "group":
            plot = replace(plot, x=groups.arranged(plot.x, plot.y, plot.y_order))
        ranks = rank(plot)
        if case.judge in ("mean", "quantile"):
            finding = yield from examine_level(case, ranks, models["profile"])
        else:
            finding = yield from examine_distribution(replace(case, plot=plot), ranks, models, named_from)
    if plot.x_type == "group" and finding.pattern in ("linear", "nonlinear"):
        # The groups' order means nothing; what is left is that they sit at different levels.
        finding = replace(finding, pattern="clusters")
    return replace(finding, warnings=dependence_warnings(case, ranks))


def consult(model: Model, inputs: dict[str, Singles]) -> Examination[float]:
    (score,) = yield Pass(model, {name: values[None] for name, values in inputs.items()})
    return surprise_of_score(model, float(score), float(inputs["log_n"]))


def examine_distribution(case: Case, ranks: Ranks, models: ModelStore, named_from: float) -> Examination[Finding]:
    """Independence; and for residuals, that zero lies between their mean and their median."""
    plot, n = case.plot, len(ranks.rows)
    x, y = rescaled(plot.x[ranks.rows]), rescaled(plot.y[ranks.rows])
    unit_of = None if plot.units is None else units.numbered(plot.units[ranks.rows])
    # Pixels have no zero, and least squares leaves a mean of exactly zero: neither spends false alarms on bias.
    has_level = plot.kind == "residual" and plot.source == "points" and abs(mean_z(y, 0.0)) > FITTED_T
    bias = min(bias_z(y), math.inf if unit_of is None else bias_z(y, unit_of)) if has_level else 0.0
    if is_constant(x):
        return Finding(surprise_of_z(bias), Effect(bias**2 - 1, 1, n), "bias")
    if plot.kind == "residual" and plot.x_type == "group" and groups.are_fitted(plot.x, plot.y):
        finding = yield from examine_terms(case, groups.spread_terms(plot.x[ranks.rows], y), ranks, models["profile"])
        return replace(finding, pattern="heteroskedastic")

    has_line = plot.kind == "residual" and plot.x_type != "group"
    slope = abs(standardised(x) @ standardised(y)) / math.sqrt(n) if has_line else math.inf
    surprise, least_p = math.inf, 0.0
    # Where it is in doubt whether a line was fitted, both networks must agree: each is valid for its own case.
    if slope < NEARLY_FITTED_T:
        surprise = yield from consult(models["residual"], {**draw_aligned(x, y, ranks), "log_n": log_size(n)})
    if slope > FITTED_T or has_level:
        surprise = min(surprise, (yield from consult(models["verdict"], draw_independence(plot, ranks))))
    if unit_of is not None:
        scores = terms.rank_terms(ranks)
        of_units, least_p = yield from units.flip_units(
            models["profile"], scores.values, scores.strips(), unit_of, ranks.seed
        )
        surprise = min(surprise, of_units)

    shape = dependence(ranks.y_ranks)
    is_bias = has_level and (bias**2 - 1 > shape.excess or surprise < 3) and surprise_of_z(bias) > min(surprise, 3)
    if has_level:
        surprise = either((surprise, 1 - BIAS_SHARE), (surprise_of_z(bias), BIAS_SHARE))
    pattern: Pattern = "bias" if is_bias else "other"
    if not is_bias and surprise >= named_from:
        pattern = yield from name_pattern(models["pattern"], x, y, ranks.y_ranks, shape)
    return Finding(surprise, shape.plus(bias**2), pattern, least_p=least_p)


def draw_independence(plot: Plot, ranks: Ranks) -> dict[str, Singles]:
    picture = draw_ranks(ranks.y_ranks)
    if ranks.log_chance > COMMON_TABLE:
        picture = np.mean([draw_ranks(rank(plot, draw).y_ranks) for draw in range(DRAWS)], axis=0)
    return {"picture": picture, "log_n": log_size(len(ranks.rows))}


def examine_level(case: Case, ranks: Ranks, model: Model) -> Examination[Finding]:
    """That the mean, or a quantile, is zero all along x."""
    level = (terms.mean_terms if case.judge == "mean" else terms.quantile_terms)(case, ranks.rows)
    return (yield from examine_terms(case, level, ranks, model))


def examine_terms(case: Case, level: Terms, ranks: Ranks, model: Model) -> Examination[Finding]:
    coefficients = level.coefficients()
    if not level.exact:
        coefficients[0, 0] = mean_z(level.values[0], level.variances.sum())
    finding = yield from read_profile(coefficients, level, model, is_constant(case.plot.x))
    if case.plot.units is None:
        return finding
    of_units = yield from units.flip_units(model, level.values, level.strips(), case.plot.units[ranks.rows], ranks.seed)
    return by_units(finding, *of_units)


def examine_change(case: Case, reference: Plot, model: Model) -> Examination[Finding]:
    """That at each x the residuals are as in the reference."""
    plot = case.plot
    x, y = np.concatenate([reference.x, plot.x]), np.concatenate([reference.y, plot.y])
    # Stable, so that identical points are taken reference first, whatever the order of the rows.
    y_order = np.argsort(y, kind="stable")
    if plot.x_type == "group":
        x = groups.arranged(x, y, y_order)
    ranks = Ranks(*break_ties(x, y, np.argsort(x), y_order, 0))
    in_batch = ranks.rows >= len(reference.x)
    scores, strata = terms.pooled_scores(case, x[ranks.rows], y[ranks.rows], ranks.y_ranks)
    change = terms.change_terms(case, scores, strata, in_batch)
    finding = yield from read_profile(change.coefficients(), change, model, is_constant(x))
    if plot.units is None or reference.units is None:
        return finding
    unit_of = np.concatenate([reference.units, plot.units])[ranks.rows]
    strips = np.arange(len(x)) * STRIPS // len(x)
    return by_units(finding, *(yield from units.swap_units(model, scores, strips, unit_of, in_batch, ranks.seed)))


def read_profile(coefficients: Floats, profile: Terms, model: Model, level_only: bool) -> Examination[Finding]:
    if level_only:
        z = float(coefficients[0, 0])
        return Finding(surprise_of_z(z), Effect(z * z - 1, 1, profile.n), "bias")
    (score,) = yield Pass(model, network_inputs(coefficients[None]))
    return Finding(surprise_of_score(model, float(score), len(coefficients)), *describe(coefficients, profile))


def by_units(finding: Finding, surprise: float, least_p: float) -> Finding:
    """Dependence between rows is never a reason to be surer than independence would make us."""
    return replace(finding, surprise=min(finding.surprise, surprise), least_p=least_p)
