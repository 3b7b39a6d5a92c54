"""Reads the response back out of the residuals that only a fit itself gives out: Pearson's, deviance and the like."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from plotsignal.arrays import Floats, Ints
from plotsignal.plot import FamilyName, LinkName, Plot
from plotsignal.residuals import inversion
from plotsignal.residuals.equations import (
    CLEARLY,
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

#: Rows on which a reading is tried before all are read.
SAMPLED_ROWS = 24
#: The families of `inversion.best_reading`, by its code for what is unknown.
COUNTED: tuple[FamilyName, ...] = ("binomial", "poisson", "binomial", "negative_binomial")
SCALES: tuple[LinkName, ...] = ("identity", "log", "logit", "probit", "cloglog")
#: Rows times the numbers of trials that are tried for each.
MOST_TRIALS_TRIED = 20_000_000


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
        # A small residual leaves few counts to try, however large the mean is, and the largest rules out the most.
        telling = [np.abs(np.abs(residuals) - 0.01).argmin(), residuals.argmax()]
        rows = np.append(self.plot.x_order[:: len(residuals) // SAMPLED_ROWS + 1], telling)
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
        plot, weights, observed = self.plot, self.weights, self.plot.bookkeeping.get("response")
        residuals = plot.y if plot.weights is None else plot.y / np.sqrt(weights)
        level, slope = standardised_sums(weights * residuals, self.fitted)
        is_pearson = abs(level) < SOLVED and residuals.min() > -1
        # Deviance residuals have a mean of about -1/3 of their mean square.
        if not (is_pearson or abs(weights @ (residuals + residuals**2 / 3)) < 0.25 * (weights @ residuals**2)):
            return None
        ratios = residuals if is_pearson else inversion.gamma_ratios(residuals)
        if not (miss := abs(standardised_sums(weights * ratios, self.fitted)[0])) < SOLVED:
            return None
        fits = [fit for fit in self.gamma_fits(ratios) if fit.responses.min() > 0]
        if confirmed := [fit for fit in fits if observed is not None and np.allclose(fit.responses, observed, 1e-3, 0)]:
            return with_excess(min(confirmed, key=gap_of))
        # Pearson residuals against η solve the equations of least squares too.
        of_least_squares = max(abs(level), abs(slope), LEAST_GAP) if self.family is None else np.inf
        least = min(map(gap_of, fits), default=np.inf)
        if least < min(SOLVED, of_least_squares / CLEARLY):
            return with_excess(next(fit for fit in fits if gap_of(fit) < 2 * least))
        # An offset spoils the second equation. The first must then hold more exactly, and explain a mean that matters.
        has_offset = not is_pearson and abs(level) > 0.25 and miss < SOLVED / 4
        return with_excess(fits[0]) if fits and (has_offset or self.family) else None

    def gamma_fits(self, ratios: Floats) -> list[Fit]:
        """The likelier first: the log link's η and the inverse link's mean solve one equation, and R gives η."""
        links = (self.link,) if self.link else FAMILIES["gamma"].links
        linked, plain = (
            [(link, LINKS[link].mean(self.fitted)) for link in links],
            [(link, self.fitted) for link in links],
        )
        return [
            Fit("gamma", link, means, means * (1 + ratios), self.weights, claims_family=True, is_own=True)
            for link, means in (linked + plain if self.plot.columns.get("fitted") == ".fitted" else plain + linked)
        ]

    def of_observed(self) -> Fit | None:
        """Residuals of any other type, beside a response that lies on their side of the mean in every row."""
        observed, residuals = self.plot.bookkeeping.get("response"), self.plot.y
        if observed is None or max(map(abs, standardised_sums(self.weights * residuals, self.fitted))) < SOLVED:
            return None
        if np.isin(observed, (0, 1)).all():
            # A 0/1 response's deviance residual gives its mean under any link, and that must rise with η.
            means = np.abs(observed + np.expm1(-(residuals**2) / 2))
            is_rising = np.diff(means[np.argsort(self.fitted)]).min() > -1e-4 and 0 < means.min() <= means.max() < 1
            return Fit("binomial", None, means, observed, self.weights, is_own=True) if is_rising else None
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


def means_on(scale: LinkName, fitted: Floats) -> Floats:
    means = LINKS[scale].mean(fitted)
    return means if scale in ("identity", "log") else np.minimum(np.maximum(means, EDGE), 1 - EDGE)
