"""The profile model. Its inputs are white noise under the null, so it trains on noise and curves alone."""

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from plotsignal.stats.profiles import CHANNELS, HAAR, RANK_SCORES, STRIPS
from training.draws import log_uniform
from training.points import curves
from training.points.distributions import pick, sign
from training.points.examples import Example
from training.points.networks import along, dense

PLACES = (np.arange(STRIPS) + 0.5) / STRIPS


def noise(rng: Generator, channels: int) -> Example:
    profile = np.zeros((CHANNELS, STRIPS), np.float32)
    profile[:channels] = rng.standard_normal((channels, STRIPS))
    return {"profile": profile, "channels": np.array(channels, np.float32)}


def either_noise(rng: Generator, n: int) -> Example:
    return noise(rng, 1 if rng.random() < 0.4 else CHANNELS)


def drift(rng: Generator, n: int) -> Example:
    """Noise, plus a curve along x times a direction among the channels."""
    example = either_noise(rng, n)
    curve = pick(rng, {None: 30, curves.line: 20, curves.monotone: 8, curves.bump: 20, pick(rng, curves.BENT): 22})
    values, freedom = (np.ones(STRIPS), 1.0) if curve is None else curve(rng, PLACES ** np.exp(rng.normal(0, 0.25)))
    if curve is not curves.bump and curve is not None:
        values = values - values.mean() + values.std() * rng.normal(0, 0.7) * (rng.random() < 0.5)
    direction = np.eye(CHANNELS)[0]
    if example["channels"] > 1:
        # A level, a spread, or a few points moved to some quantile, most often a far one.
        moved = RANK_SCORES[:, int(sign(rng) * log_uniform(rng, 1, 60))]
        direction = [direction, np.eye(CHANNELS)[1], moved / np.linalg.norm(moved)][pick(rng, {0: 55, 1: 30, 2: 15})]
        direction = direction + rng.standard_normal(CHANNELS) * [0.1, 0.15, 0.2, 0.2]
    shape = np.outer(direction, values)
    power = (
        (5 + 4.5 * freedom**0.6) * np.exp(rng.normal(0, 0.4)) * (log_uniform(rng, 2, 100) if rng.random() < 0.05 else 1)
    )
    example["profile"] += sign(rng) * np.sqrt(power) * shape / (np.linalg.norm(shape) + 1e-9)
    return example


class ProfileScorer(nn.Module):
    """The log likelihood ratio of a drift against noise."""

    def __init__(self) -> None:
        super().__init__()
        cosines = np.cos(np.pi * np.arange(1, 13)[:, None] * PLACES) * np.sqrt(2 / STRIPS)
        self.basis = nn.Parameter(torch.tensor(np.vstack([HAAR[:1], cosines]), dtype=torch.float32))
        self.local = nn.Sequential(along(CHANNELS, 16, 6, 2), along(16, 32, 4, 2))
        self.head = nn.Sequential(dense(32 * 8 + 2 * 13 * CHANNELS + 1, 64, 32), nn.Linear(32, 8))

    def forward(self, profile: Tensor, channels: Tensor) -> Tensor:
        # Turned so that the residuals' sign cannot matter, and quietened if far louder than any training profile.
        side = 1 - 2 * (profile[:, :1].sum(2, keepdim=True) < 0).float()
        excess = torch.sqrt((profile * profile).sum((1, 2), keepdim=True) / 400).clamp(min=1.0)
        profile = profile * torch.cat([side, side * side] * (CHANNELS // 2), dim=1) / excess
        spectrum = (profile @ self.basis.T).flatten(1)
        local = self.local(profile[:, :, None]).flatten(1)
        features = torch.cat([local, spectrum, spectrum * spectrum / 3, channels[:, None] / 2], dim=1)
        return torch.logsumexp(self.head(features).float(), dim=1) + 50 * (excess[:, 0, 0] - 1)
