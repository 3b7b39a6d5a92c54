"""The null against a reference: the predictions are all there, and at each x they err as on the model's good days."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Bools
from plotsignal.monitoring.comparison import Comparison, by_rank, compare
from plotsignal.monitoring.drift import find_drifts, score_for
from plotsignal.monitoring.excess import SHARE, Outage, predictions
from plotsignal.monitoring.loss import direction_of, loss_ratio
from plotsignal.monitoring.onset import Onset, find_onset, iso_time
from plotsignal.monitoring.outages import find_outages
from plotsignal.monitoring.panels import panel_sampler
from plotsignal.monitoring.periods import FEWEST_PERIODS
from plotsignal.monitoring.rows import change_terms, pool_within_range
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.base import Finding, Null, profile_test
from plotsignal.nulls.level import level_name
from plotsignal.options import Options
from plotsignal.plot import OUTAGES, Direction, Judge, Notice, Pattern, Plot, Response
from plotsignal.residuals.glm import on_response_scale
from plotsignal.residuals.response import refuse_hard_labels, response_of
from plotsignal.simulation.distributions import Distribution
from plotsignal.simulation.errors import Method, Sampler
from plotsignal.stats.effect import Effect
from plotsignal.stats.p_values import sidak
from plotsignal.stats.regions import WORDS, Region, stretches
from plotsignal.stats.scaling import is_constant

#: With fewer points than this only outages are looked for.
FEWEST_COMPARED = 10


def as_compared(plot: Plot, options: Options) -> tuple[Plot, Judge, Response, tuple[Notice, ...]]:
    """As `as_judged`. It is the reference that says what the response is, since the batch may be broken."""
    assert plot.reference is not None
    response, warnings = response_of(plot.reference), []
    # A response and its prediction need no fit to be recognised, which costs as much as the test.
    has_model = options.family or options.link or options.trials or plot.trials is not None or plot.bookkeeping
    may_be_scaled = response == "continuous" and (has_model or "y_true" not in plot.columns)
    if may_be_scaled and options.judge in ("auto", "mean") and len(plot.y):
        scaled = on_response_scale(plot, options)
        if scaled.reference and scaled.reference.y is not plot.reference.y:
            response = response_of(scaled.reference)
            detail = "These are a generalised linear model's residuals. They are judged as response less prediction."
            warnings.append(Notice("glm_residuals", detail))
        # Where only the batch gives back a response, the two tables are compared as they were sent.
        plot = scaled if warnings or scaled.y is plot.y else plot
    assert plot.reference is not None
    if response != "continuous":
        refuse_hard_labels(plot.reference, response, options.judge == "auto")
    response = plot.response or response
    # Given its prediction, a 0/1 response has nothing but a mean.
    judge = options.judge if options.judge != "auto" else "mean" if response == "binary" else "distribution"
    if len(plot.x) > 1 and plot.is_against_fitted and is_constant(plot.x):
        detail = "so only bias is judged" if is_constant(plot.reference.x) else "though the reference's vary"
        warnings.append(Notice("constant_predictions", f"All predictions are equal, {detail}."))
    return plot, judge, response, tuple(warnings)


class Unchanged(Null):
    @cached_property
    def compared(self) -> Comparison:
        return compare(self.plot, self.judge or "distribution", self.response)

    @cached_property
    def outages(self) -> list[Outage]:
        return find_outages(self.compared)

    @cached_property
    def outage(self) -> Outage | None:
        """The first with evidence enough to name a signal. The verdict may rest on what follows from it."""
        found = (
            each for each in self.outages if each.neg_log_p > -math.log(max(SHARE, each.share * self.options.alpha))
        )
        return next(found, None)

    def test(self, models: ModelStore) -> Finding:
        """Where x has moved as a whole, the errors may have gone along with it. They are then as they were at each
        rank of x, if not at each value, and either is no change."""
        compared, finding = self.compared, self.test_in_place(models)
        if finding.pattern in OUTAGES or not (compared.rows_are_exchangeable and compared.has_moved):
            return finding
        at_rank = replace(self, plot=by_rank(compared.plot)).test_in_place(models)
        choose = min if len(self.plot.y) - compared.is_beyond.sum() >= FEWEST_COMPARED else max
        return choose(finding, at_rank, key=lambda each: each.neg_log_p)

    def test_in_place(self, models: ModelStore) -> Finding:
        drift = self.test_drift(models)
        tests = [(max(outage.neg_log_p, 0.0), outage.share) for outage in self.outages]
        neg_log_p = sidak((drift.neg_log_p, 1 - sum(share for _, share in tests)), *tests)
        finding = replace(drift, neg_log_p=neg_log_p)
        if neg_log_p < self.neg_log_alpha:
            return finding
        finding = replace(finding, effect=self.at_least_plain(drift.effect))
        if self.outage is None:
            return finding
        # A stretch within the range is only a part of any wider change.
        is_part = self.outage.pattern == "nonlinear" and drift.neg_log_p >= self.neg_log_alpha
        is_outage = any(evidence + math.log(share) >= self.neg_log_alpha for evidence, share in tests)
        return replace(finding, pattern=drift.pattern if is_part else self.outage.pattern, is_outage=is_outage)

    def test_drift(self, models: ModelStore) -> Finding:
        compared, n = self.compared, len(self.plot.y)
        if compared.rows_are_exchangeable and n - compared.is_beyond.sum() >= min(n, FEWEST_COMPARED) > 1:
            pooled = pool_within_range(compared)
            terms = change_terms(compared, pooled)
            return profile_test(terms.coefficients(), terms, models, is_constant(pooled.x))
        if compared.rows_are_exchangeable or n < 2:
            return Finding.nothing(max(n, 1))
        drifts = list(find_drifts(compared))
        total = sum(drift.weight for drift in drifts)
        neg_log_p = sidak(*((drift.neg_log_p, drift.weight / total) for drift in drifts))
        # One change moves several scores. Of those with nearly the best evidence, the largest names it.
        best = max(drift.neg_log_p for drift in drifts)
        named = max(drifts, key=lambda drift: (drift.neg_log_p >= best / 2, drift.divergence))
        rows = 1 / (1 / n + 1 / len(compared.reference.y))
        return Finding(neg_log_p, Effect(rows * named.divergence - 1, 1, rows), named.pattern)

    def at_least_plain(self, effect: Effect) -> Effect:
        """Ranks make little of a disaster in a few rows. So the effect is at least what the rise in the loss says, as
        the divergence between two Laplace distributions, and at least the square root of the share of an outage's rows.
        """
        ratio = max(loss_ratio(self.compared)[0], 1.0) if len(self.plot.y) else 1.0
        share = min(self.outage.extent, 1 - 1e-9) if self.outage else 0.0
        excess = effect.n * max(
            2 * (ratio - 1 - math.log(ratio)) * (self.judge == "distribution" or bool(self.outage)), -math.log1p(-share)
        )
        return Effect(excess, 1, effect.n) if excess > max(effect.excess, 0) else effect

    def direction(self, pattern: Pattern) -> Direction:
        return "worse" if self.named(pattern) or not len(self.plot.y) else direction_of(self.compared)

    def named(self, pattern: Pattern) -> Outage | None:
        """The outage that gave the pattern its name, if one did."""
        return self.outage if self.outage and self.outage.pattern == pattern != "nonlinear" else None

    def onset(self, pattern: Pattern) -> Onset | None:
        compared = self.compared
        plot, earlier = compared.plot, compared.reference.time
        if plot.time is None:
            return None
        if outage := self.named(pattern):
            if outage.rows is None:
                return None
            extra = plot.incomplete.time if plot.incomplete and len(outage.rows) > len(plot.time) else None
            times = plot.time if extra is None else np.concatenate([plot.time, extra])
            return find_onset(times, outage.rows.astype(np.float64) - outage.usual_share)
        if pattern in ("nonlinear", "clusters"):
            # The change has a shape of its own along x, which the batch itself shows.
            levels, bands = compared.split(compared.level).batch, compared.bands[-len(plot.y) :]
            means = np.bincount(bands, levels, compared.bands.max() + 1) / (
                np.bincount(bands, None, compared.bands.max() + 1) + 30
            )
            scores, before = compared.split(compared.level * means[compared.bands])
        else:
            scores, before = compared.split(score_for(compared, pattern))
        return find_onset(
            plot.time, scores - before.mean(), None if earlier is None else (earlier, before - before.mean())
        )

    def row_warnings(self) -> tuple[Notice, ...]:
        compared, n, warnings = self.compared, len(self.plot.y), []
        # A few rows pass the ends of the range by chance alone.
        if (beyond := int(compared.is_beyond.sum())) > 2 + 4 * n / len(compared.reference.y):
            detail = f"{beyond:,} of {n:,} rows lie beyond the reference's range, and are held against its nearest."
            warnings.append(Notice("beyond_reference", detail))
        if (periods := compared.by_time or compared.by_order) and periods.are_shorter:
            detail = (
                "The reference holds under five periods as long as the batch, so shorter ones stand in for them. "
                "They show less of how it varies. Send a longer reference, or shorter batches."
            )
            warnings.append(Notice("shorter_periods", detail))
        if compared.by_unit and compared.by_unit.count < FEWEST_PERIODS:
            detail = "The reference has under five units, so nothing but a gross change can show. Send more."
            warnings.append(Notice("too_few_units", detail))
        is_unexplained = not compared.periods and n >= FEWEST_COMPARED and self.outage is None
        return (*warnings, *(super().row_warnings() if is_unexplained else ()))

    def simulate(self, method: Method, distribution: Distribution) -> Sampler:
        return panel_sampler(self.plot, self.judge or "distribution", self.response)

    def locate(self, pattern: Pattern) -> list[Region]:
        plot, compared = self.plot, self.compared
        if compared.is_over_time and len(plot.x):
            onset = self.onset(pattern)
            start, label = (onset.time, f"since {iso_time(onset.time)[:10]}") if onset else (plot.x.min(), "throughout")
            return [Region((float(start), float(plot.x.max())), None, label, True)]
        if outage := self.named(pattern):
            return [] if outage.rows is None else self.around(outage.rows[: len(plot.x)], pattern)
        if len(plot.x) - compared.is_beyond.sum() < 3:
            return self.around(compared.is_beyond, "out_of_range")
        pooled = pool_within_range(compared, arrange_groups=False)
        terms, order = change_terms(compared, pooled), np.argsort(pooled.x)
        terms = replace(terms, values=terms.values[:, order], variances=terms.variances[:, order])
        level = {"mean": "mean ", "quantile": f"{self.options.tau:g} quantile "}.get(self.judge or "", "")
        words = [(f"{level}{more} than before", f"{level}{less} than before") for more, less in WORDS]
        return stretches(pooled.x[order], terms, words, plot)

    def around(self, rows: Bools, pattern: Pattern) -> list[Region]:
        """A box around an outage's points, or one on each side where they lie on both."""
        x, y, regions = self.plot.x, self.plot.y, []
        what = {"stuck": "one prediction", "out_of_range": "out of range", "outliers": "gross errors"}.get(pattern)
        side = y > 0 if pattern == "outliers" else x > self.compared.reference.x.max()
        for part in (rows & side, rows & ~side):
            if part.any():
                across, up = ((float(values[part].min()), float(values[part].max())) for values in (x, y))
                regions.append(Region(across, up, f"{what}: {rows_of(int(part.sum()))}", True, np.flatnonzero(part)))
        return regions

    def describe(self, pattern: Pattern) -> str:
        level = level_name(self)
        if pattern == "none":
            return f"No clear change {f'in the {level} ' if level else ''}from the reference"
        if (outage := self.named(pattern)) is None:
            change = {"worse": "for the worse", "better": "for the better"}.get(self.direction(pattern))
            return f"The {f'{level} has' if level else 'residuals have'} changed {change or 'since the reference'}"
        if outage.rows is None:
            return f"The segment has {'all but ' * bool(len(self.plot.x) + self.plot.dropped)}vanished"
        if pattern == "outliers":
            return f"Gross errors in {rows_of(int(outage.rows.sum()))}"
        share = outage.extent
        subject = "All" if share == 1 else f"{min(100 * share, 99):.2g}% of the"
        if pattern == "stuck":
            return f"{subject} predictions are stuck at {predictions(self.plot)[outage.rows][0]:.4g}"
        if pattern == "missing":
            return f"{subject} predictions are missing"
        return f"{subject} rows are out of range, with errors out of line"


def rows_of(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
