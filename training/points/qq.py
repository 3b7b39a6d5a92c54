"""The Q-Q model: samples that are not normal, and the network that scores them."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from plotsignal.arrays import Floats
from plotsignal.networks.normality import NODES, qq_inputs, standard_sample
from training.draws import log_uniform
from training.points.distributions import pick
from training.points.examples import Example
from training.points.networks import along, dense, mirrored, size_code, squashed


def skewed(rng: Generator, n: int, effect: float) -> Floats:
    skewness = 2.3 * effect
    if rng.random() < 0.5:
        return rng.standard_gamma(4 / skewness**2, n)
    return np.exp(skewness / 3 * rng.standard_normal(n))


def heavy(rng: Generator, n: int, effect: float) -> Floats:
    if rng.random() < 0.6:
        return rng.standard_t(1 + 1.1 / effect, n)
    power = 2 / (1 + 3 * effect)
    return rng.choice([-1, 1], n) * rng.standard_gamma(1 / power, n) ** (1 / power)


def light(rng: Generator, n: int, effect: float) -> Floats:
    shape = max(0.75 / effect - 0.4, 0.3)
    return rng.beta(shape, shape * np.exp(rng.normal(0, 0.15)), n)


def contaminated(rng: Generator, n: int, effect: float) -> Floats:
    share = log_uniform(rng, min(2 / n, 0.1), 0.25)
    size = 1 + 1.5 * np.sqrt(effect / np.sqrt(share))
    wild = rng.normal(0, size, n) if rng.random() < 0.7 else rng.normal(1.5 * size, 1, n)
    return np.where(rng.random(n) < share, wild, rng.standard_normal(n))


def two_humps(rng: Generator, n: int, effect: float) -> Floats:
    share = np.clip(rng.normal(0.5, 0.1), 0.15, 0.85)
    return rng.standard_normal(n) + (rng.random(n) < share) * (1.2 + 4.5 * effect + 4 * effect**4)


def wavy(rng: Generator, n: int, effect: float) -> Floats:
    values, pace = rng.standard_normal(n), log_uniform(rng, 2, 12)
    return values + 2 * effect / pace * np.sin(pace * values + rng.uniform(0, 2 * np.pi))


def cut_off(rng: Generator, n: int, effect: float) -> Floats:
    values = np.sort(rng.standard_normal(int(n * (1 + 1.5 * effect**2)) + 1))
    return values[:n] if rng.random() < 0.6 else np.minimum(rng.choice(values, n), values[n - 1])


FAMILIES = {skewed: 25, heavy: 25, light: 18, contaminated: 14, two_humps: 13, wavy: 3, cut_off: 2}


def of_sample(values: Floats) -> Example:
    return qq_inputs(standard_sample(np.sort(values)))


def normal_sample(rng: Generator, n: int) -> Example:
    return of_sample(rng.standard_normal(n))


def other_sample(rng: Generator, n: int) -> Example:
    power = 9 * np.exp(rng.normal(0, 0.7)) * (log_uniform(rng, 2, 300) if rng.random() < 0.06 else 1)
    return of_sample(pick(rng, FAMILIES)(rng, n, float(np.sqrt(-np.expm1(-power / (n + 20))))))


class QQScorer(nn.Module):
    """The log likelihood ratio of another distribution against the normal."""

    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(along(2, 16, 6, 2), along(16, 32, 4, 2), along(32, 16, 4, 2))
        self.head = nn.Sequential(dense(16 * NODES // 8 + NODES + 6, 96, 48), nn.Linear(48, 8))

    def forward(self, gaps: Tensor, moments: Tensor, log_n: Tensor) -> Tensor:
        excess = torch.sqrt((gaps * gaps).mean(1, keepdim=True) / 16).clamp(min=1.0)
        gaps = mirrored(gaps, 1, (moments[:, 0] < 0).float(), negate=True) / excess
        moments = squashed(torch.cat([moments[:, :1].abs(), moments[:, 1:]], dim=1).clamp(-50, 50))
        local = self.local(torch.stack([gaps, gaps.abs()], dim=1)[:, :, None]).flatten(1)
        features = torch.cat([local, gaps, moments, moments.abs(), size_code(log_n)], dim=1)
        return torch.logsumexp(self.head(features).float(), dim=1) + 20 * (excess[:, 0] - 1)
