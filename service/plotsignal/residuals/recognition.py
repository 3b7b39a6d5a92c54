"""Recognises a model from its export: its family, its link, and the response behind each residual.

Counts are recognised by being whole numbers, and all else by its estimating equations. `family` and `link` narrow the
search to what the caller declares.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.errors import Unusable
from plotsignal.options import Options
from plotsignal.plot import FamilyName, LinkName, Plot
from plotsignal.residuals import inversion
from plotsignal.residuals.equations import (
    LEAST_GAP,
    SOLVED,
    gap_of,
    standardised_sums,
    with_excess,
    with_link,
    with_solving_excess,
)
from plotsignal.residuals.families import EDGE, FAMILIES, LINKS, QUASI
from plotsignal.residuals.fit import Fit
from plotsignal.residuals.inversion import DEVIANCE, PEARSON, RESPONSE
from plotsignal.residuals.response import is_whole

#: Rows on which a reading is tried before all are read.
SAMPLED_ROWS = 24
#: The families of `inversion.best_reading`, by its code for what is unknown.
COUNTED: tuple[FamilyName, ...] = ("binomial", "poisson", "binomial", "negative_binomial")
SCALES: tuple[LinkName, ...] = ("identity", "log", "logit", "probit", "cloglog")
#: Rows times the numbers of trials that are tried for each.
MOST_TRIALS_TRIED = 20_000_000
#: Where least squares nearly solves its equations too, the better fit must come this many times closer.
CLEARLY = 10


def recognise(plot: Plot, options: Options) -> tuple[Plot, Fit | None]:
    """The plot with the weights and trials that count, and its fit, if of a known model.

    Columns that are merely called `weights` or `trials` count unless the fit shows that they did not. Raises `Unusable`
    if the data cannot be of a declared model.
    """
    fitted = plot.fitted
    assert fitted is not None
    if isinstance(options.trials, int):
        plot = replace(plot, trials=np.full(len(plot.y), float(options.trials)))
    hints = {role: values for role in ("weights", "trials") if (values := plot.bookkeeping.get(role)) is not None}
    hints = {role: values for role, values in hints.items() if (values > 0).all() and np.isfinite(values).all()}
    is_declared = options.family is not None or options.trials is not None
    if hints and (is_declared or max(map(abs, standardised_sums(plot.y, fitted))) > SOLVED / 100):
        with suppress(Unusable):
            hinted = replace(plot, **hints)  # type: ignore[arg-type]
            return hinted, fit_of(hinted, options, is_declared)
    try:
        return plot, fit_of(plot, options, is_declared)
    except Unusable:
        if is_declared or options.link:
            raise
        # R's two columns of counts, beside the residuals of some other model of them.
        return plot, None


def fit_of(plot: Plot, options: Options, is_declared: bool) -> Fit | None:
    assert plot.fitted is not None
    family = options.family or (None if plot.trials is None else "binomial")
    export, fit = Export(plot, plot.fitted, family, options.link), None
    with np.errstate(all="ignore"):
        is_plain = "y_true" in plot.columns or is_whole(plot.fitted + plot.y, plot.y, 0.5)
        if not is_plain and family != "gaussian":
            fit = (
                export.of_counts(plot.y) or export.of_studentised_counts() or export.of_gamma() or export.of_observed()
            )
        fit = fit or (export.as_declared(is_declared) if family or options.link else export.of_predictions())
    # A 0/1 response has no other distribution than its family's.
    is_binary = fit and fit.family == "binomial" and (fit.weights == 1).all() and np.isin(fit.responses, (0, 1)).all()
    return replace(fit, claims_family=True) if fit and is_binary else fit


@cache
def readings_for(family: FamilyName | None, link: LinkName | None, knows_trials: bool) -> Ints:
    """The rows that `inversion.best_reading` tries. Fitted values are the means, or else on the scale of the link."""
    return np.array(
        [
            (SCALES.index(scale), form, kind)
            for kind, name in enumerate(COUNTED)
            if family in (None, name, QUASI.get(name)) and not (knows_trials and kind == 2)
            for scale in SCALES
            if scale == "identity"
            or (scale in FAMILIES[name].links[: None if kind < 2 else 3] and link in (None, scale))
            for form in (RESPONSE, PEARSON, DEVIANCE)
            # A response less its mean says nothing of the family, and none of a negative binomial's k.
            if form != RESPONSE or (scale != "identity" and kind < 3)
        ],
        np.int64,
    ).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Export:
    """The columns of a plot, and the ways in which they might have come from a model."""

    plot: Plot
    fitted: Floats
    family: FamilyName | None
    link: LinkName | None

    @cached_property
    def weights(self) -> Floats:
        plot = self.plot
        return (
            plot.trials if plot.trials is not None else np.ones(len(plot.y)) if plot.weights is None else plot.weights
        )

    def of_counts(self, residuals: Floats) -> Fit | None:
        """Pearson, deviance or response residuals of a binomial, Poisson or negative binomial fit."""
        plot, ones = self.plot, np.ones(len(residuals))
        may_repeat = plot.weights is not None and plot.trials is None and np.ptp(plot.weights) > 0
        # Weights that stand for repeated or sampled rows leave the response whole, and claim no variance.
        if may_repeat and (fit := self.counted(residuals / np.sqrt(self.weights), ones)):
            return replace(fit, weights=fit.weights * self.weights, claims_family=False)
        fit = self.counted(residuals, self.weights)
        if fit is None and plot.weights is None and self.family in (None, "binomial"):
            return self.of_working_residuals(residuals)
        return fit

    def counted(self, residuals: Floats, sizes: Floats) -> Fit | None:
        rows = self.plot.x_order[:: len(residuals) // SAMPLED_ROWS + 1]
        readings = readings_for(self.family, self.link, self.plot.trials is not None or self.plot.weights is not None)
        some, floor = self.fitted[rows], 0.6 * min(float(np.abs(residuals[rows]).max()), 1.0)
        means = np.array([means_on(scale, some) for scale in SCALES])
        index, trials, excess = inversion.best_reading(residuals[rows], means, sizes[rows], readings, floor)
        if index < 0:
            return None
        scale, form, kind = SCALES[readings[index, 0]], int(readings[index, 1]), readings[index, 2]
        family, means = COUNTED[kind], means_on(scale, self.fitted)
        if trials > 1:
            sizes = np.full(len(means), trials)
        for own_trials in (trials == 0, True)[: 1 + (kind == 2)]:
            if own_trials:
                most = min(max(MOST_TRIALS_TRIED // len(means), 10), 1000)
                if not len(sizes := inversion.own_trials(residuals, means, form, most)):
                    return None
            counts, miss = inversion.counts_behind(residuals, means, sizes, family == "binomial", excess, form, floor)
            if miss < np.inf:
                link = self.link or (None if scale == "identity" else scale)
                fit = Fit(family, link, means, counts / sizes, sizes, excess, claims_family=True, is_own=True)
                return self.as_dispersed(with_link(fit), form)
        return None

    def as_dispersed(self, fit: Fit, form: int) -> Fit:
        """The family whose variance the fit claims, where its residuals leave that open."""
        assert fit.family is not None
        if form == RESPONSE and fit.family == "poisson" and self.family is None and gap_of(fit) > SOLVED:
            other = with_solving_excess(with_excess(replace(fit, family="negative_binomial")))
            return other if gap_of(other) < SOLVED else replace(fit, family=None, claims_family=False)
        is_quasi = self.family == QUASI.get(fit.family)
        if self.family in (None, "binomial") and {"leverage", "studentised"} <= (kept := self.plot.bookkeeping).keys():
            # R divides a residual by √(φ(1 - h)), and φ is 1 unless the model estimates it.
            low, high = np.nanquantile((self.plot.y / kept["studentised"]) ** 2 / (1 - kept["leverage"]), [0.25, 0.75])
            is_quasi = high < 1.001 * low and abs(low - 1) > 0.01
        return replace(fit, family=QUASI[fit.family], claims_family=False) if is_quasi and fit.family in QUASI else fit

    def of_working_residuals(self, residuals: Floats) -> Fit | None:
        """Those of a logistic fit, which R keeps as `fit$residuals`. All are at least 1 in size."""
        if abs(residuals[0]) < 0.99 or np.abs(residuals).min() < 0.99:
            return None
        for scale in ("logit", "identity"):
            means, responses = means_on(scale, self.fitted), (residuals > 0).astype(np.float64)
            if np.allclose((responses - means) / (means * (1 - means)), residuals, inversion.ROOM):
                return Fit("binomial", "logit", means, responses, self.weights, claims_family=True, is_own=True)
        return None

    def of_studentised_counts(self) -> Fit | None:
        leverages = self.plot.bookkeeping.get("leverage")
        return None if leverages is None else self.of_counts(self.plot.y * np.sqrt(1 - leverages))

    def of_gamma(self) -> Fit | None:
        """Deviance or Pearson residuals of a gamma fit. Whatever its link, Σw(y/μ - 1) is zero."""
        if self.family not in (None, "gamma"):
            return None
        plot, weights, fits = self.plot, self.weights, []
        residuals, observed = (
            plot.y if plot.weights is None else plot.y / np.sqrt(weights),
            plot.bookkeeping.get("response"),
        )
        level, slope = standardised_sums(weights * residuals, self.fitted)
        of_least_squares = max(abs(level), abs(slope), LEAST_GAP) if self.family is None else np.inf
        forms = [residuals] if abs(level) < SOLVED and residuals.min() > -1 else []
        if level < 0 and of_least_squares > SOLVED / 100:
            # The deviance residuals of a gamma fit have a mean of about -1/3 of their mean square.
            is_near = abs(weights @ (residuals + residuals**2 / 3)) < 0.25 * (weights @ residuals**2)
            forms += [inversion.gamma_ratios(residuals)] if is_near else []
        for ratios in forms:
            if abs(standardised_sums(weights * ratios, self.fitted)[0]) > SOLVED:
                continue
            for link in (self.link,) if self.link else FAMILIES["gamma"].links:
                for means in (LINKS[link].mean(self.fitted), self.fitted):
                    fit = Fit("gamma", link, means, means * (1 + ratios), weights, claims_family=True, is_own=True)
                    is_confirmed = observed is not None and np.allclose(fit.responses, observed, 1e-3, 0)
                    # Pearson residuals against η solve the equations of least squares too.
                    if fit.responses.min() > 0 and (is_confirmed or CLEARLY * gap_of(fit) < of_least_squares):
                        # The log link's η and the inverse link's mean solve the same equations. R gives η.
                        is_unusual = (means is self.fitted) == (plot.columns.get("fitted") == ".fitted")
                        fits.append((not is_confirmed, gap_of(fit) * (1 + is_unusual), fit))
        if not fits:
            return None
        is_unconfirmed, gap, fit = min(fits, key=lambda found: found[:2])
        return with_excess(fit) if gap < SOLVED or not is_unconfirmed or self.family else None

    def of_observed(self) -> Fit | None:
        """Residuals of any other type, beside a response that lies on their side of the mean in every row."""
        observed, residuals = self.plot.bookkeeping.get("response"), self.plot.y
        if observed is None or max(map(abs, standardised_sums(self.weights * residuals, self.fitted))) < SOLVED:
            return None
        for link in (self.link,) if self.link else ("log", "logit", "inverse"):
            means, room = LINKS[link].mean(self.fitted), 1e-3 * residuals.std()
            # A model of the transformed response has residuals on that side too.
            is_transformed = np.allclose(LINKS[link].linear(observed) - self.fitted, residuals, 0, room)
            agrees = ((observed - means) * residuals > 0) | (np.abs(residuals) < room)
            if agrees.all() and np.isfinite(means.sum()) and not is_transformed:
                if np.allclose(observed - means, residuals, 0, room):
                    return None
                return Fit(self.family, link, means, observed, self.weights, is_own=True)
        return None

    def of_predictions(self) -> Fit | None:
        """A response and its mean, in the family whose equations they solve."""
        plot, weights = self.plot, self.weights
        responses, fits = self.fitted + plot.y, []
        least_squares = Fit("gaussian", "identity", self.fitted, responses, weights)
        sums = standardised_sums(weights * plot.y, self.fitted)
        gap = max(abs(sums[0]), abs(sums[1]), LEAST_GAP)
        if (
            plot.weights is not None
            and max(map(abs, standardised_sums(weights**0.5 * plot.y, self.fitted))) < gap / 100
        ):
            # The residuals have been weighted already.
            return replace(least_squares, responses=self.fitted + plot.y / weights**0.5)
        responses = np.rint(responses) if (is_counted := is_whole(responses, plot.y, 1.0)) else responses
        low, high = responses.min(), responses.max()
        if low > -1e-9 and (is_counted or gap > LEAST_GAP) and plot.reference is None:
            names: list[FamilyName] = ["binomial"] if high < 1 + 1e-9 else []
            names += ["poisson"] if is_counted or plot.weights is not None else []
            names += ["gamma"] if low > 0 else []
            fits = [fit for name in names for fit in self.candidates(name, responses)]
            if is_counted and high > 1 and self.fitted.min() > 0 and min(map(gap_of, fits), default=1) > LEAST_GAP:
                fit = Fit("negative_binomial", "log", self.fitted, responses, weights)
                fits.append(with_solving_excess(with_excess(fit)))
        best, fit = min(
            ((gap_of(fit), fit) for fit in fits), key=lambda found: found[0], default=(np.inf, least_squares)
        )
        if is_counted and "y_true" in plot.columns and SOLVED / 4 < gap < best:
            # Any count model's errors may sum to zero, which leaves only one equation to tell by.
            return None
        if gap < SOLVED and gap * CLEARLY < best:
            return least_squares
        if best < SOLVED and best * CLEARLY < gap:
            return fit
        if gap >= SOLVED:
            return fit if best < SOLVED else None
        # A mean for each group solves every family's equations. R gives out plain residuals for least squares alone.
        if is_counted and high == 1:
            return fit
        return None if is_counted and "y_true" in plot.columns else least_squares

    def candidates(self, family: FamilyName, responses: Floats) -> list[Fit]:
        """Predictions that the family does not allow as means may be on the scale of the link."""
        table, is_difference = FAMILIES[family], "y_true" in self.plot.columns
        links = table.links[: 3 if table.bounds[1] == 1 else 2 if family == "gamma" else 1]
        if table.allows(self.fitted):
            means = table.inside(self.fitted)
            return [Fit(family, link, means, responses, self.weights) for link in links]
        return [
            Fit(family, link, means_on(link, self.fitted), responses, self.weights) for link in links * is_difference
        ]

    def as_declared(self, claims_family: bool) -> Fit:
        """A response and its prediction, in the declared family or on the scale of the declared link."""
        plot, table, weights = self.plot, FAMILIES[self.family or "gaussian"], self.weights
        responses, fitted = self.fitted + plot.y, self.fitted
        scaled = [(fitted, responses)]
        if self.link or not table.allows(fitted):
            means = LINKS[self.link or table.links[0]].mean(fitted)
            scaled.append((means, responses if "y_true" in plot.columns else means + plot.y))
        if plot.trials is not None:
            # Either column may count successes, or give their share.
            scaled = [(means / a, values / b) for means, values in scaled for a in (1, weights) for b in (weights, 1)]
        slack = 1e-3 * min(float(np.abs(plot.y).max()), 1.0)
        scaled = [
            (means, values)
            for means, values in scaled
            if table.allows(means)
            and table.bounds[0] - slack <= values.min()
            and values.max() <= table.bounds[1] + slack
        ]
        fits = [
            Fit(self.family, self.link, table.inside(means), np.clip(values, *table.bounds), weights)
            for means, values in scaled
        ]
        if table.support == "positive":
            fits = [fit for fit in fits if fit.responses.min() > 0]
        elif table.support and claims_family:
            whole = [fit for fit in fits if is_whole(fit.responses * weights, plot.y, 1.0)]
            # Other weights than trials and exposures leave no distribution to hold the counts to.
            claims_family = bool(whole) or plot.weights is None
            claims_family &= plot.weights is None or not any(is_whole(fit.responses, plot.y, 1.0) for fit in whole)
            fits = whole if claims_family else fits
        if not fits:
            raise Unusable("outside_family", self.refusal())
        fit = min(fits, key=lambda fit: abs(np.mean(fit.responses - fit.means)) / np.abs(fit.responses).mean())
        fit = replace(fit, claims_family=claims_family and table.support is not None)
        fit = with_excess(fit) if self.family in ("gamma", "negative_binomial") else fit
        return with_link(fit) if self.family else fit

    def refusal(self) -> str:
        table = FAMILIES[self.family or "gaussian"]
        needs = {"counts": "whole counts", "positive": "a positive response", None: "a response within its range"}
        advice = "Name the number of trials with trials, or use" if self.family == "binomial" else "Use"
        return (
            f"A {table.title} model has {needs[table.support]} and means that it allows, but these columns give none "
            f"as response, Pearson or deviance residuals. {advice} another family or link, or send the response and "
            "its predicted mean as y_true and y_pred."
        )


def means_on(scale: LinkName, fitted: Floats) -> Floats:
    means = LINKS[scale].mean(fitted)
    return means if scale in ("identity", "log") else np.minimum(np.maximum(means, EDGE), 1 - EDGE)
