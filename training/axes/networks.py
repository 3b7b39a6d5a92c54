"""The finder, which boxes lines of text, and the reader, which spells them out. Both take ink from 0 to 255."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.axes.wording import ALPHABET


def layer(inputs: int, outputs: int, size: tuple[int, int] = (3, 3), **options: object) -> nn.Module:
    options = {"padding": (size[0] // 2, size[1] // 2)} | options
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, bias=False, **options), nn.BatchNorm2d(outputs), nn.ReLU())


class Finder(nn.Module):
    """From ink to the maps of `join_cells`, as in EAST (Zhou et al. 2017)."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(1, 16, (6, 6), stride=4, padding=1), layer(16, 32, (4, 4), stride=2, padding=1))
        self.coarse = nn.Sequential(
            layer(32, 48, stride=2), layer(48, 48), layer(48, 48, dilation=2, padding=2), nn.Conv2d(48, 32, 1)
        )
        self.merge = nn.Sequential(layer(32, 32), layer(32, 48, (1, 1)))
        self.head = nn.Conv2d(48, 6 * 4, 1)
        with torch.no_grad():
            self.head.bias.copy_(torch.tensor([-3.0, -1, 2, 1.5, 2, 1.5]).repeat_interleave(4))

    def forward(self, ink: Tensor) -> Tensor:
        fine = self.fine(ink)
        features = self.merge(fine + functional.interpolate(self.coarse(fine), scale_factor=2.0))
        return functional.pixel_shuffle(self.head(features), 2)


class Reader(nn.Module):
    """From a strip to logits over the alphabet for every two columns, trained with CTC (Graves et al. 2006)."""

    def __init__(self, width: int = 128) -> None:
        super().__init__()
        self.glyphs = nn.Sequential(
            layer(1, 16, (4, 4), stride=2, padding=1),
            layer(16, 48, (4, 4), stride=2, padding=1),
            layer(48, 64, stride=(2, 1)),
            layer(64, 64),
            layer(64, width, padding=(0, 1)),
        )
        self.context = nn.ModuleList(
            layer(width, width, (1, 3), dilation=(1, reach), padding=(0, reach)) for reach in (1, 2, 3, 1)
        )
        self.head = nn.Conv2d(width, 2 * len(ALPHABET), 1)

    def forward(self, strip: Tensor) -> Tensor:
        features = self.glyphs(strip)
        for block in self.context:
            features = features + block(features)
        return self.head(features).permute(0, 2, 3, 1).reshape(strip.shape[0], -1, len(ALPHABET))
