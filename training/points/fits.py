"""Least-squares residuals of sound models: the null of the residual network."""

import numpy as np
from numpy.random import Generator

from plotsignal.arrays import Floats
from training.draws import log_uniform
from training.points import distributions
from training.points.distributions import Distribution, pick

#: Awkward distributions come up far more often than in life, since the null has to hold for each of them.
ERRORS: dict[Distribution, float] = {
    distributions.normal: 36,
    distributions.student: 15,
    distributions.lognormal: 18,
    distributions.uniform: 9,
    distributions.gamma: 8,
    distributions.laplace: 3,
    distributions.contaminated: 5,
    distributions.beta: 4,
    distributions.bimodal: 2,
}


def least_squares(predictors: Floats, response: Floats) -> tuple[Floats, Floats]:
    """Fitted values and residuals, for predictors in rows, with an intercept."""
    centred = predictors - predictors.mean(axis=1, keepdims=True)
    gram = centred @ centred.T + 1e-10 * np.eye(len(centred))
    # Summed row by row, so that equal predictors give exactly equal fitted values.
    fitted = (np.linalg.solve(gram, centred @ response)[:, None] * centred).sum(axis=0) + response.mean()
    return fitted, response - fitted


def draw_sound_fit(rng: Generator, n: int) -> tuple[Floats, Floats]:
    count = 1 if rng.random() < 0.6 else min(int(rng.integers(2, 9)), n // 2)
    margin, errors = pick(rng, distributions.MARGINS), pick(rng, ERRORS)
    predictors = np.stack([margin(rng, n) for _ in range(count)])
    slopes = rng.standard_normal(count) if rng.random() < 0.5 else np.ones(count)
    fitted, residuals = least_squares(predictors, log_uniform(rng, 0.3, 3) * slopes @ predictors + errors(rng, n))
    if rng.random() < 0.04:
        residuals = np.round(residuals / residuals.std() * log_uniform(rng, 1.5, 30))
    return fitted, residuals
