"""The textbook tests of a regression. Columns arrive standardised."""

import math

import numpy as np
from scipy.special import chdtrc, fdtrc, log_ndtr, stdtr

from plotsignal.answers import BoxCox, Test
from plotsignal.arrays import Floats, Ints
from plotsignal.stats.least_squares import LeastSquares

#: A share of the variance this small is rounding error, and nothing can be tested against it.
NOTHING = 1e-20
#: Box-Cox tries some hundred powers, so a longer column is thinned evenly along x to this many rows.
MOST_TRANSFORMED = 20_000
CHI_SQUARED_95 = 3.841458820694124


def f_test(name: str, smaller: Floats, larger: Floats, terms: int, df: int) -> Test | None:
    """From the residuals of two nested models."""
    before, after = float(smaller @ smaller), float(larger @ larger)
    if min(terms, df) < 1 or before <= NOTHING * len(smaller):
        return None
    statistic = max(before - after, 0) / terms / (max(after, NOTHING * before) / df)
    return Test(name=name, statistic=statistic, p_value=fdtrc(terms, df, statistic))


def slope(model: LeastSquares, y: Floats, residuals: Floats) -> Test | None:
    """The t test of the line's slope; for groups, the F test of their means."""
    found = f_test("one-way ANOVA F", y, residuals, model.size - 1, len(y) - model.size)
    if found is None or model.x is None:
        return found
    return Test(name="t", statistic=math.copysign(math.sqrt(found.statistic), model.x @ y), p_value=found.p_value)


def reset(model: LeastSquares, residuals: Floats) -> Test | None:
    """Ramsey's test, with the square and the cube."""
    if model.x is None:
        return None
    basis, left = [np.ones(len(residuals)), model.x], residuals
    for _ in range(2):
        column = model.x * basis[-1]
        for earlier in basis:
            column = column - earlier * (earlier @ column / len(column))
        # Two values of x have no square of their own, and three no cube.
        if column.std() < 1e-7:
            break
        basis.append(column / column.std())
        left = left - basis[-1] * (basis[-1] @ left / len(left))
    return f_test("RESET F", residuals, left, len(basis) - 2, len(left) - len(basis))


def breusch_pagan(model: LeastSquares, residuals: Floats) -> Test | None:
    """Koenker's studentised form, which does not assume normal errors."""
    squares = residuals**2
    if model.size == 1 or squares.mean() <= NOTHING or squares.var() <= NOTHING * squares.mean() ** 2:
        return None
    statistic = max(len(squares) * (1 - model.residuals(squares).var() / squares.var()), 0)
    return Test(name="Breusch-Pagan LM", statistic=statistic, p_value=chdtrc(model.size - 1, statistic))


def lack_of_fit(model: LeastSquares, levels: Ints, residuals: Floats) -> Test | None:
    """The line against a mean for each value of x."""
    if model.x is None:
        return None
    full = LeastSquares(groups=levels)
    return f_test("lack-of-fit F", residuals, full.residuals(residuals), full.size - 2, len(levels) - full.size)


def anderson_darling(residuals: Floats) -> Test | None:
    """With the p-values of D'Agostino and Stephens (1986). Unlike Shapiro-Wilk, they hold at any n."""
    n = len(residuals)
    if residuals.var() <= NOTHING:
        return None
    z = np.sort(residuals) / residuals.std(ddof=1)
    statistic = -n - (2 * np.arange(n) + 1) @ (log_ndtr(z) + log_ndtr(-z[::-1])) / n
    # The last parabola turns back up far beyond the range that it was fitted on.
    a = min(statistic * (1 + 0.75 / n + 2.25 / n**2), 13)
    if a < 0.2:
        p_value = 1 - math.exp(-13.436 + 101.14 * a - 223.73 * a**2)
    elif a < 0.34:
        p_value = 1 - math.exp(-8.318 + 42.796 * a - 59.938 * a**2)
    elif a < 0.6:
        p_value = math.exp(0.9177 - 4.279 * a - 1.38 * a**2)
    else:
        p_value = math.exp(1.2937 - 5.709 * a + 0.0186 * a**2)
    return Test(name="Anderson-Darling A²", statistic=statistic, p_value=p_value)


def outliers(model: LeastSquares, residuals: Floats, alpha: float) -> tuple[Ints, Floats, Floats]:
    """The points whose externally studentised residual passes Bonferroni's bound, worst first; their t and p."""
    n, total = len(residuals), float(residuals @ residuals)
    df = n - model.size - 1
    if df < 1 or total <= NOTHING * n:
        return np.empty(0, np.int64), np.empty(0), np.empty(0)
    scaled = residuals / np.sqrt(np.maximum(1 - model.leverages(n), 1e-12))
    t = scaled / np.sqrt(np.maximum(total - scaled**2, NOTHING * total) / df)
    # No smaller t passes at any alpha, and the tail areas are the costly part.
    points = np.flatnonzero(np.abs(t) > 1.6)
    points = points[np.argsort(-np.abs(t[points]), kind="stable")]
    p_values = 2 * n * stdtr(df, -np.abs(t[points]))
    return points[p_values <= alpha], t[points][p_values <= alpha], p_values[p_values <= alpha]


def box_cox(model: LeastSquares, response: Floats, x_order: Ints) -> BoxCox | None:
    """The power from -2 to 2 with the highest profile likelihood, and its 95% interval."""
    rows = x_order[:: math.ceil(len(x_order) / MOST_TRANSFORMED)]
    model, logs = model.take(rows), np.log(response[rows])
    # Over their geometric mean, all powers of the response have the same Jacobian.
    logs -= logs.mean()
    if not 1e-9 < np.ptp(logs) < 150:
        return None

    def deviances(powers: Floats) -> Floats:
        transformed = (np.expm1(power * logs) / power if power else logs for power in powers)
        return len(logs) * np.log([model.residuals(values).var() + 1e-300 for values in transformed])

    coarse = np.arange(-20, 21) / 10
    at_coarse = deviances(coarse)
    fine = (coarse[at_coarse.argmin()] + np.arange(-9, 10) / 100).clip(-2, 2).round(2)
    powers, first = np.unique(np.concatenate([coarse, fine]), return_index=True)
    excess = np.concatenate([at_coarse, deviances(fine)])[first]
    best = excess.argmin()
    # The signed root of the deviance is close to a straight line, so it interpolates well.
    roots = np.maximum.accumulate(np.sign(powers - powers[best]) * np.sqrt(excess - excess[best]))
    low, high = np.interp(np.array([-1, 1]) * math.sqrt(CHI_SQUARED_95), roots, powers).round(2)
    return BoxCox(power=powers[best] + 0.0, interval=(low + 0.0, high + 0.0))
