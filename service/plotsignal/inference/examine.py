"""Chooses the null that suits a case, and finds how surprising the plot is under it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from plotsignal.arrays import Floats, Singles
from plotsignal.inference import terms, units
from plotsignal.inference.case import Case, is_constant
from plotsignal.inference.dependent_rows import dependence_warnings
from plotsignal.inference.evidence import Pattern
from plotsignal.inference.passes import Examination, Pass
from plotsignal.networks.alignment import draw_aligned, standardised
from plotsignal.networks.calibration import either, surprise_of_score, surprise_of_z
from plotsignal.networks.normality import departure, qq_inputs, standard_sample
from plotsignal.networks.pattern import name_pattern
from plotsignal.networks.raster import draw_ranks, log_size, rescaled
from plotsignal.networks.store import Model, ModelStore
from plotsignal.plot import Notice, Plot
from plotsignal.stats import groups
from plotsignal.stats.bias import bias_z, mean_z
from plotsignal.stats.effect import Effect, dependence
from plotsignal.stats.pooling import pool
from plotsignal.stats.profiles import STRIPS, Terms, describe, network_inputs
from plotsignal.stats.ranks import Ranks, rank

#: Under this t statistic of its slope, a plot's line was removed by least squares; under the second, it may have been
#: removed roughly, as in studentised or ridge residuals.
FITTED_T, NEARLY_FITTED_T = 0.05, 0.6
#: The share of false alarms that held-out residuals spend on bias.
BIAS_SHARE = 0.25
#: A table of ties that shuffling would give this often is drawn several times. There are too few such tables for
#: the luck of one draw to even out.
COMMON_TABLE, DRAWS = math.log(5e-4), 6
#: With more groups than this, the picture is too coarse to hold all that their levels say.
MANY_GROUPS = 8
CERTAIN = -math.log(0.001)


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
    has_level = plot.kind == "residual" and plot.source == "points" and abs(mean_z(y, 0.0, False)) > FITTED_T
    bias = min(bias_z(y), math.inf if unit_of is None else bias_z(y, unit_of)) if has_level else 0.0
    if is_constant(x):
        return Finding(surprise_of_z(bias), Effect(bias**2 - 1, 1, n), "bias")
    if plot.kind == "residual" and plot.x_type == "group" and groups.are_fitted(plot.x, plot.y):
        finding = yield from examine_terms(case, groups.spread_terms(plot.x[ranks.rows], y), ranks, models["profile"])
        return replace(finding, pattern="heteroskedastic")

    finding = yield from examine_shape(plot, ranks, x, y, has_level, models)
    if unit_of is not None:
        scores = terms.rank_terms(ranks)
        of_units = yield from units.flip_units(models["profile"], scores.values, scores.strips(), unit_of, ranks.seed)
        finding = by_units(finding, *of_units)
    shape = finding.effect
    if has_level:
        # Where both are certain the larger effect names the pattern, and otherwise the stronger evidence.
        of_bias = surprise_of_z(bias)
        is_bias = bias**2 - 1 > shape.excess if min(of_bias, finding.surprise) > CERTAIN else of_bias > finding.surprise
        surprise = either((finding.surprise, 1 - BIAS_SHARE), (of_bias, BIAS_SHARE))
        finding = replace(finding, surprise=surprise, effect=shape.plus(bias**2))
        if is_bias:
            return replace(finding, pattern="bias")
    if finding.surprise < named_from:
        return finding
    return replace(finding, pattern=(yield from name_pattern(models["pattern"], x, y, ranks.y_ranks, shape)))


def examine_shape(
    plot: Plot, ranks: Ranks, x: Floats, y: Floats, has_level: bool, models: ModelStore
) -> Examination[Finding]:
    """Whether y depends on x, as the networks see it. `x` and `y` are rescaled, and run from left to right."""
    has_line = plot.kind == "residual" and plot.x_type != "group"
    slope = abs(standardised(x) @ standardised(y)) / math.sqrt(len(x)) if has_line else math.inf
    surprise, effect = math.inf, dependence(ranks.y_ranks)
    # Where it is in doubt whether a line was fitted, both networks must agree: each is valid for its own case.
    if slope < NEARLY_FITTED_T:
        surprise = yield from consult(models["residual"], {**draw_aligned(x, y, ranks), "log_n": log_size(len(x))})
    if slope > FITTED_T or has_level:
        surprise = min(surprise, (yield from consult(models["verdict"], draw_independence(plot, ranks))))
    if plot.x_type == "group" and plot.x.max() >= MANY_GROUPS:
        of_levels, in_levels = groups.differ_in_level(plot.x[ranks.rows], ranks.y_ranks)
        surprise = either((surprise, 0.5), (of_levels, 0.5))
        effect = in_levels if of_levels > CERTAIN and in_levels.excess > effect.excess else effect
    return Finding(surprise, effect, "other")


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
        coefficients[0, 0] = mean_z(level.values[0], level.variances.sum(), True)
    finding = yield from read_profile(coefficients, level, model, is_constant(case.plot.x))
    if case.plot.units is None:
        return finding
    of_units = yield from units.flip_units(model, level.values, level.strips(), case.plot.units[ranks.rows], ranks.seed)
    return by_units(finding, *of_units)


def examine_change(case: Case, reference: Plot, model: Model) -> Examination[Finding]:
    """That at each x the residuals are as in the reference."""
    plot = case.plot
    x, y = np.concatenate([reference.x, plot.x]), np.concatenate([reference.y, plot.y])
    if plot.x_type == "group":
        x = groups.arranged(x, y, np.argsort(y))
    pooled = pool(x, y, len(reference.x), plot.x_type == "group")
    ranks, scores = pooled.ranks, terms.pooled_scores(case, pooled)
    change = terms.change_terms(case, scores, pooled)
    finding = yield from read_profile(change.coefficients(), change, model, is_constant(x))
    if plot.units is None or reference.units is None:
        return finding
    unit_of = np.concatenate([reference.units, plot.units])[ranks.rows]
    strips = np.arange(len(x)) * STRIPS // len(x)
    of_units = yield from units.swap_units(model, scores, strips, unit_of, pooled.in_batch, ranks.seed)
    return by_units(finding, *of_units)


def read_profile(coefficients: Floats, profile: Terms, model: Model, level_only: bool) -> Examination[Finding]:
    if level_only:
        z = float(coefficients[0, 0])
        return Finding(surprise_of_z(z), Effect(z * z - 1, 1, profile.n), "bias")
    (score,) = yield Pass(model, network_inputs(coefficients[None]))
    return Finding(surprise_of_score(model, float(score), len(coefficients)), *describe(coefficients, profile))


def by_units(finding: Finding, surprise: float, least_p: float) -> Finding:
    """Dependence between rows is never a reason to be surer than independence would make us."""
    return replace(finding, surprise=min(finding.surprise, surprise), least_p=least_p)
