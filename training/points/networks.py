"""The network that scores a picture of ranks, and the layers that the smaller networks share with it."""

from itertools import pairwise

import numpy as np
import torch
from scipy.special import ndtri
from torch import Tensor, nn

from plotsignal.arrays import Floats
from plotsignal.networks.raster import COLUMNS, ROWS
from plotsignal.stats.scaling import node_shares, shares_at

SCORES, WAVES, RAW_WAVES, CYCLES = 8, 28, 12, 28


def pixel_masses(count: int) -> Floats:
    return np.diff(shares_at(np.arange(count + 1) / count))


def basis(count: int, powers: int, waves: int) -> Tensor:
    """Hermite polynomials of the normal score, then cosines of the rank, each with unit variance."""
    shares, masses = node_shares(count), pixel_masses(count)
    rows = np.vstack([
        np.polynomial.hermite_e.hermevander(np.clip(ndtri(shares), -3, 3), powers).T[1:],
        np.cos(np.pi * np.arange(1, waves + 1)[:, None] * shares),
    ])  # fmt: skip
    rows -= (rows @ masses)[:, None]
    return torch.tensor(rows / np.sqrt(rows**2 @ masses)[:, None], dtype=torch.float32)


def block(convolution: nn.Module) -> nn.Sequential:
    return nn.Sequential(convolution, nn.ReLU())


def along(inputs: int, outputs: int, width: int, stride: int = 1) -> nn.Sequential:
    """A convolution along x. It is two-dimensional in form, since those kernels are the fast ones."""
    return block(nn.Conv2d(inputs, outputs, (1, width), (1, stride), (0, (width - stride + 1) // 2)))


def dense(*sizes: int) -> nn.Sequential:
    return nn.Sequential(*(block(nn.Linear(a, b)) for a, b in pairwise(sizes)))


def size_code(log_n: Tensor) -> Tensor:
    """Beyond some thousands of points the picture's noise no longer changes."""
    size = (log_n.clamp(max=8.3)[:, None] - 5) / 1.5
    return torch.cat([size, torch.exp(-size - 1)], dim=1)


def squashed(values: Tensor) -> Tensor:
    return values / torch.sqrt(1 + values.abs())


def mirrored(values: Tensor, axis: int, flip: Tensor, negate: bool = False) -> Tensor:
    """`values`, with the rows where `flip` is 1 reversed along `axis`."""
    flip = flip.reshape(-1, *[1] * (values.dim() - 1))
    return values * (1 - flip) + values.flip(axis) * (-flip if negate else flip)


class Margins(nn.Module):
    """Reads the margins, and the picture in the data's own distances."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("x_mass", torch.tensor(pixel_masses(COLUMNS), dtype=torch.float32))
        self.register_buffer("y_mass", torch.tensor(pixel_masses(ROWS), dtype=torch.float32))
        self.register_buffer("paces", torch.arange(1, RAW_WAVES + 1)[:, None] * torch.pi)

    @staticmethod
    def unit(rows: Tensor, mass: Tensor) -> Tensor:
        rows = rows - (rows * mass).sum(-1, keepdim=True)
        return rows / torch.sqrt((rows * rows * mass).sum(-1, keepdim=True) + 1e-3)

    def forward(self, x_margin: Tensor, y_margin: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores of y; curves of x; and x itself with its spacing, as channels along x."""
        y = y_margin[:, None]
        scores = self.unit(torch.cat([y, y * y], dim=1), self.y_mass)
        x = x_margin[:, None]
        t = (x - x[..., :1]) / (x[..., -1:] - x[..., :1] + 1e-6)
        line = self.unit(x, self.x_mass)
        bends = torch.cat([t * t, (t - 0.5) ** 2 * (t - 0.5), torch.cos(self.paces * t)], dim=1) * 3
        bends = bends - line * (bends * line * self.x_mass).sum(-1, keepdim=True)
        gaps = torch.cat([t[..., 1:], t[..., -1:]], -1) - torch.cat([t[..., :1], t[..., :-1]], -1)
        return (
            scores,
            torch.cat([line, self.unit(bends, self.x_mass)], 1),
            torch.cat([4 * t - 2, 4 * gaps.abs().sqrt()], 1),
        )


class Scorer(nn.Module):
    """The log likelihood ratio of structure against the null.

    Three branches read the picture: convolutions over it, for shapes; convolutions along x over scores of y, for
    curves and changes of spread; and the energy at each frequency, which is what the ideal test of a smooth
    random pattern would add up. With `margins` the network also knows the data's own distances.
    """

    def __init__(self, margins: bool) -> None:
        super().__init__()
        masses = np.outer(pixel_masses(ROWS), pixel_masses(COLUMNS))
        self.register_buffer("gain", torch.tensor(1.5 / np.sqrt(masses + 1e-4), dtype=torch.float32))
        self.register_buffer("column_gain", torch.tensor((pixel_masses(COLUMNS) + 4e-3) ** -0.5, dtype=torch.float32))
        self.y_basis = nn.Parameter(basis(ROWS, 4, SCORES - 4))
        self.x_basis = nn.Parameter(basis(COLUMNS, 4, WAVES))
        self.register_buffer("x_trends", basis(COLUMNS, 2, 0))
        self.register_buffer("y_trends", basis(ROWS, 2, 0))
        phases = 2 * np.pi * np.arange(2, 2 + CYCLES)[:, None] / 2 * node_shares(COLUMNS)
        self.waves = nn.Parameter(torch.tensor(np.vstack([np.cos(phases), np.sin(phases)]), dtype=torch.float32))
        self.bands = nn.Parameter(0.55 * torch.eye(CYCLES) + 0.12 * (torch.ones(CYCLES, CYCLES).tril(1).triu(-1)))
        self.trends = nn.Parameter(0.42 * torch.eye(4, 8))
        self.margins = Margins() if margins else None
        scores, curves = SCORES + 2 * margins, 4 + WAVES + (RAW_WAVES + 3) * margins

        self.stem = nn.Conv2d(1, 16, (4, 8), (2, 4), (1, 2))
        self.places = nn.Parameter(torch.zeros(16, 16, 16))
        self.shapes = nn.Sequential(
            nn.ReLU(),
            block(nn.Conv2d(16, 32, 4, 2, 1)),
            block(nn.Conv2d(32, 32, 3, 1, 1)),
            block(nn.Conv2d(32, 32, 4, 2, 1)),
        )
        self.fine = along(scores + 2 * margins, 32, 8, 2)
        self.coarse = nn.Sequential(along(32, 48, 6, 2), along(48, 48, 5), along(48, 32, 4, 2))
        self.context = dense(2 + (ROWS + COLUMNS) * margins, 48, 32)
        self.energies = dense(scores * curves + scores * 10 + 15 * scores * margins, 96)
        self.head = nn.Sequential(dense(32 * 16 + 32 * 8 + 32 + 96 + 32 + 1, 128, 96), nn.Linear(96, 8 + CYCLES))
        self.head[1].bias.data[:] = torch.tensor([-2.0] * 8 + [-7.0] * CYCLES)

    def upright(self, picture: Tensor, margins: tuple[Tensor, ...]) -> tuple[Tensor, tuple[Tensor, ...]]:
        """One of the four mirror images, chosen by the picture itself, so that an axis's direction cannot matter."""
        trends = self.y_trends @ picture @ self.x_trends.T
        up = trends[:, 0, 1] < 0
        # Residuals have no slope to go by, so there the spread decides.
        across = trends[:, 1, 0] < 0 if margins else trends[:, 0, 0] * trends[:, 0, 1] < 0
        margins = tuple(mirrored(m, 1, flip.float(), True) for m, flip in zip(margins, (across, up), strict=False))
        return mirrored(mirrored(picture, 1, up.float()), 2, across.float()), margins

    def forward(self, picture: Tensor, log_n: Tensor, *margins: Tensor) -> Tensor:
        picture, margins = self.upright(picture, margins)
        image = picture * self.gain
        # A huge sample can be a thousand times louder than any training plot, so the excess is set aside.
        excess = torch.sqrt((image * image).mean((1, 2)))[:, None, None].clamp(min=2.0) / 2
        image, picture = image / excess, picture / excess
        context = size_code(log_n)

        profiles = self.y_basis @ picture
        if self.margins is None:
            spectrum = profiles @ self.x_basis.T
            signed, strips = spectrum[:, :, :10], profiles * self.column_gain
        else:
            scores, curves, spacing = self.margins(*margins)
            profiles = torch.cat([profiles, scores @ picture], dim=1)
            spectrum = torch.cat([profiles @ curves.transpose(1, 2), profiles @ self.x_basis.T], dim=2)
            signed, strips = spectrum[:, :, :25], torch.cat([profiles * self.column_gain, spacing], dim=1)
            context = torch.cat([context, *map(squashed, margins)], dim=1)

        power = spectrum * spectrum
        fine = self.fine(strips[:, :, None].contiguous(memory_format=torch.channels_last))
        features = [
            self.shapes(self.stem(image[:, None]) + self.places).flatten(1),
            self.coarse(fine).flatten(1),
            (fine * fine).mean((2, 3)),
            self.energies(torch.cat([(power / (3 + spectrum.abs() / 4)).flatten(1), signed.flatten(1)], dim=1)),
            self.context(context),
            excess[:, 0].log(),
        ]
        # The likelihood ratio of a mixture of patterns is a sum of theirs. Those of the plainest patterns are known
        # in form: for a wave it is the periodogram, and for a trend the square of one correlation.
        waves = (profiles[:, 0] @ self.waves.T) ** 2
        known = [power[:, :2, :2].flatten(1) @ self.trends, (waves[:, :CYCLES] + waves[:, CYCLES:]) @ self.bands]
        parts = self.head(torch.cat(features, dim=1)).float() + torch.cat(known, dim=1)
        return torch.logsumexp(parts, dim=1) + 10 * (excess[:, 0, 0] - 1)
