"""Sound and faulty models, fitted with statsmodels. Each design gives the tables that a user might send of one fit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from numpy.random import Generator
from scipy import signal, special

from plotsignal.arrays import Floats

N = 200
links = sm.families.links

#: Columns by name, for each way to export one fit.
Exports = dict[str, dict[str, Floats]]
Design = Callable[[Generator], Exports]


def predictions(response: Any, mean: Floats) -> Exports:
    return {"predictions": {"y_true": response * 1.0, "y_pred": mean}}


def least_squares(response: Any, design: Floats, weights: Floats | None = None) -> Exports:
    fit = sm.WLS(response, design, 1.0 if weights is None else weights).fit()
    more = {} if weights is None else {"weights": weights}
    return {
        "residuals": {"fitted": fit.fittedvalues, "residuals": fit.resid} | more,
        "predictions": {"y_true": response * 1.0, "y_pred": fit.fittedvalues} | more,
    }


def glm(response: Any, x: Floats, family: Any, **more: Any) -> Exports:
    fit = sm.GLM(response, sm.add_constant(x), family, **more).fit()
    return {
        "residuals": {"fitted": fit.fittedvalues, "residuals": fit.resid_deviance},
        "Pearson": {"fitted": fit.fittedvalues, "residuals": fit.resid_pearson},
    } | predictions(fit.model.endog, fit.fittedvalues)


def inputs(rng: Generator, n: int = N) -> Floats:
    return rng.uniform(-2, 2, n)


def line(errors: str, rng: Generator, n: int = N) -> Exports:
    x = inputs(rng, n)
    weights = (2.3 + x) ** -2 if errors == "weighted" else None
    noise = rng.exponential(size=n) if errors == "exponential" else rng.standard_normal(n)
    return least_squares(1 + 2 * x + noise / np.sqrt(1 if weights is None else weights), sm.add_constant(x), weights)


def factor(levels: int, rng: Generator) -> Exports:
    groups = np.arange(N) % levels
    return least_squares(3 + groups + rng.standard_normal(N), np.eye(levels)[groups])


def binary(link: Any, rng: Generator) -> Exports:
    x = inputs(rng)
    return glm(rng.binomial(1, link.inverse(-0.3 + 0.8 * x)), x, sm.families.Binomial(link))


def trials(most: int, rng: Generator) -> Exports:
    x, sizes = inputs(rng), rng.integers(5, most + 1, N)
    successes = rng.binomial(sizes, special.expit(-0.5 + x))
    return glm(np.column_stack([successes, sizes - successes]), x, sm.families.Binomial())


def poisson(level: float, has_offset: bool, rng: Generator) -> Exports:
    x, exposure = inputs(rng), rng.uniform(0.5, 5, N) if has_offset else np.ones(N)
    return glm(rng.poisson(level * exposure * np.exp(0.4 * x)), x, sm.families.Poisson(), exposure=exposure)


def negative_binomial(level: float, rng: Generator) -> Exports:
    x = inputs(rng)
    counts = rng.poisson(rng.gamma(2, level * np.exp(0.4 * x) / 2))
    alpha = sm.NegativeBinomial(counts, sm.add_constant(x)).fit([np.log(level), 0.4, 0.5], disp=False).params[-1]
    return glm(counts, x, sm.families.NegativeBinomial(alpha=alpha))


def gamma(link: Any, rng: Generator) -> Exports:
    x = inputs(rng)
    return glm(rng.gamma(2, link.inverse(1 + 0.3 * x) / 2), x, sm.families.Gamma(link))


def held_out_counts(rng: Generator) -> Exports:
    means = np.exp(rng.uniform(np.log(2), np.log(200)) + rng.uniform(-0.8, 0.8, N))
    return predictions(rng.poisson(means), means)


def shares(rng: Generator) -> Exports:
    means = special.expit(1.5 * inputs(rng))
    return predictions(rng.binomial(10, rng.beta(4 * means, 4 * (1 - means))) / 10, means)


def amounts(rng: Generator) -> Exports:
    """Tweedie's, with a power of 1.5: a Poisson number of exponential claims."""
    means = np.exp(0.5 + 0.6 * inputs(rng))
    return predictions(rng.gamma(rng.poisson(np.sqrt(means)), np.sqrt(means)), means)


def one_decimal(rng: Generator) -> Exports:
    means = rng.uniform(10, 100, 3000).round(1)
    return predictions((means + rng.normal(0, rng.uniform(0.1, 0.2), 3000)).round(1), means)


def autoregressive(rng: Generator, correlation: float, n: int) -> Floats:
    return signal.lfilter([np.sqrt(1 - correlation**2)], [1, -correlation], rng.standard_normal(n + 100))[100:]


def forecast(correlation: float, rng: Generator) -> Exports:
    means = 20 + 3 * autoregressive(rng, 0.9, 500)
    return predictions(means + autoregressive(rng, correlation, 500), means)


def count_fault(fault: str, rng: Generator) -> Exports:
    x = inputs(rng)
    means = np.exp(1 + 0.4 * x)
    counts = {
        "overdispersed": lambda: rng.poisson(rng.gamma(10, means / 10)),
        "extra zeros": lambda: rng.poisson(means) * (rng.random(N) > 0.07),
        "curve": lambda: rng.poisson(means * np.exp(-0.11 * x**2)),
        "underdispersed": lambda: rng.binomial(np.ceil(3 * means).astype(int), means / np.ceil(3 * means)),
    }[fault]()
    exports = glm(counts, x, sm.families.Poisson())
    return {name: exports[name] for name in ("residuals", "Pearson")}


def whole_fan(rng: Generator) -> Exports:
    x = rng.uniform(0, 1, N)
    return least_squares(rng.poisson(1 + 14 * x), sm.add_constant(x))


def gross_errors(count: int, n: int, rng: Generator) -> Exports:
    x, errors = inputs(rng, n), rng.standard_normal(n)
    errors[rng.choice(n, count, replace=False)] = 20 * rng.choice([-1, 1], count)
    return least_squares(x + errors, sm.add_constant(x)) | predictions(x + errors, x)


SOUND: dict[str, Design] = {
    "least squares": partial(line, "normal"),
    "weighted": partial(line, "weighted"),
    "one factor": partial(factor, 5),
    "intercept only": partial(factor, 1),
    "exponential errors": partial(line, "exponential", n=250),
    "logit": partial(binary, links.Logit()),
    "probit": partial(binary, links.Probit()),
    "cloglog": partial(binary, links.CLogLog()),
    "5 trials": partial(trials, 5),
    "5 to 30 trials": partial(trials, 30),
    "Poisson near 4": partial(poisson, 4, False),
    "Poisson near 40": partial(poisson, 40, False),
    "Poisson with an offset": partial(poisson, 1.6, True),
    "negative binomial near 5": partial(negative_binomial, 5),
    "negative binomial near 55": partial(negative_binomial, 55),
    "gamma, log": partial(gamma, links.Log()),
    "gamma, inverse": partial(gamma, links.InversePower()),
    "held-out counts, 2 to 200": held_out_counts,
    "shares piled at 0 and 1": shares,
    "Tweedie amounts": amounts,
    "one decimal": one_decimal,
    **{f"forecast, errors of {value}": partial(forecast, value) for value in (0.3, 0.6, 0.9)},
}
FAULTY: dict[str, Design] = {
    **{
        f"fault: {name}": partial(count_fault, name)
        for name in ("overdispersed", "extra zeros", "curve", "underdispersed")
    },
    "fault: fan in whole numbers": whole_fan,
    "fault: one gross error in 200": partial(gross_errors, 1, 200),
    "fault: ten gross errors in 1,000": partial(gross_errors, 10, 1000),
}
