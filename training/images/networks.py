"""The networks that read an image: `panels` finds its panels, `layout` their legends, and `detector` their markers."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from plotsignal.readers.images.overview import LOOKS


class Convolution(nn.Sequential):
    """A convolution and its batch norm. Once the norm's statistics are fixed it is folded in, which trains faster."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> None:
        kernel = nn.Conv2d(inputs, outputs, size, stride, (size - stride + 1) // 2 * dilation, dilation, bias=False)
        super().__init__(kernel, nn.BatchNorm2d(outputs, momentum=0.01))

    def forward(self, features: Tensor) -> Tensor:
        kernel, norm = self
        if self.training:
            return norm(kernel(features))
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        weights, bias = kernel.weight * scale[:, None, None, None], norm.bias - norm.running_mean * scale
        return functional.conv2d(features, weights, bias, kernel.stride, kernel.padding, kernel.dilation)


def layer(inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> nn.Module:
    return nn.Sequential(Convolution(inputs, outputs, size, stride, dilation), nn.ReLU(inplace=True))


class Residual(nn.Module):
    """One or more layers beside a shortcut, one for each dilation."""

    def __init__(self, width: int, *dilations: int) -> None:
        super().__init__()
        inner = [layer(width, width, dilation=dilation) for dilation in dilations[:-1]]
        self.body = nn.Sequential(*inner, Convolution(width, width, dilation=dilations[-1]))

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(self.body(features) + features, inplace=True)


class Head(nn.Conv2d):
    """The last layer. It stays in full precision, in training and in the 8-bit model."""

    def forward(self, features: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            return super().forward(features.float())


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


def raised(ink: Tensor) -> Tensor:
    """Small markers fade as an image shrinks to its overview, so faint ink is raised."""
    return ink / (ink.abs() + 0.2)


class Detector(nn.Module):
    """From ink to three maps, each as a logarithm.

    `count` is the expected number of marker centres in each cell of 2 x 2 pixels, so it adds up where markers
    overlap. `size` is their diameter and `doubt` the variance of the count per marker, in cells of 4 x 4.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 4, 2), layer(16, 32, 3, 2), Residual(32, 1, 1))
        self.middle = nn.Sequential(layer(32, 48, 3, 2), Residual(48, 1))
        self.coarse = nn.Sequential(layer(48, 64, 3, 2), Residual(64, 1, 2), nn.Conv2d(64, 48, 1))
        self.attention = nn.Conv2d(48, 1, 1)
        self.style = nn.Sequential(nn.Conv2d(48, 64, 1), nn.ReLU(), nn.Conv2d(64, 48, 1))
        self.merge_middle = nn.Sequential(Residual(48, 1), nn.Conv2d(48, 32, 1))
        self.merge_fine = Residual(32, 1, 1)
        self.head = Head(32, 6, 1)
        with torch.no_grad():
            self.head.weight *= 0.3
            self.head.bias.copy_(torch.tensor([-5.0] * 4 + [1.8, -1]))

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(ink)
        middle = self.middle(fine)
        # One plot's markers are alike: tell every place what they look like. A weighted mean, unlike a plain one,
        # is the same for a training crop as for a whole panel.
        weights = self.attention(middle).sigmoid()
        style = (middle * weights).sum((2, 3), keepdim=True) / (weights.sum((2, 3), keepdim=True) + 1)
        middle = self.merge_middle(middle + doubled(self.coarse(middle) + self.style(style)))
        maps = self.head(self.merge_fine(fine + doubled(middle)))
        return functional.pixel_shuffle(maps[:, :4], 2), maps[:, 4:5], maps[:, 5:]


class Panels(nn.Module):
    """From an overview's ink to maps at an eighth of its side, which say of each cell:

    `inside`, the logit of lying in a panel; `edges`, the logs of its distances to that panel's four edges; `looks`,
    the logits of what the panel shows; `size`, the log of the markers' diameter; `covered`, the logit of a legend.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 48, 4, 4), layer(48, 32), layer(32, 64, 3, 2), Residual(64, 1))
        self.middle = nn.Sequential(layer(64, 80, 3, 2), Residual(80, 1, 1))
        self.coarse = nn.Sequential(layer(80, 112, 3, 2), Residual(112, 1, 2))
        self.whole = nn.Sequential(nn.Conv2d(112, 112, 1), nn.ReLU())
        self.merge_coarse = nn.Sequential(Residual(112, 3, 1), nn.Conv2d(112, 80, 1))
        self.merge_middle = nn.Sequential(Residual(80, 2, 1), nn.Conv2d(80, 64, 1))
        self.merge_fine = Residual(64, 1, 1)
        self.head = Head(64, 7 + len(LOOKS), 1)

    def forward(self, ink: Tensor) -> tuple[Tensor, ...]:
        fine = self.fine(raised(ink))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        coarse = self.merge_coarse(coarse + self.whole(functional.adaptive_avg_pool2d(coarse, 1)))
        maps = self.head(self.merge_fine(fine + doubled(self.merge_middle(middle + doubled(coarse)))))
        return tuple(maps.split([1, 4, len(LOOKS), 1, 1], dim=1))


class Layout(nn.Module):
    """From the ink of one panel and its surroundings to `masks` and `summary`.

    `masks` holds logits, at a quarter of the side, of lying in a panel of markers, in its core, and under a legend.
    `summary` holds the logit of being a plot of markers and the log of their diameter.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(layer(3, 16, 4, 2), layer(16, 32, 3, 2), layer(32, 48, 3, 2), Residual(48, 1))
        self.middle = nn.Sequential(layer(48, 64, 3, 2), Residual(64, 1))
        self.coarse = nn.Sequential(layer(64, 64, 3, 2), Residual(64, 1, 2))
        self.whole = nn.Sequential(nn.Conv2d(192, 64, 1), nn.ReLU())
        self.summary = nn.Conv2d(64, 2, 1)
        self.merge_middle = nn.Sequential(Residual(64, 1), nn.Conv2d(64, 48, 1))
        self.merge_fine = nn.Sequential(Residual(48, 1), nn.Conv2d(48, 12, 1), nn.PixelShuffle(2))

    def forward(self, ink: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(raised(ink))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        pooled = [middle.mean((2, 3), True), coarse.mean((2, 3), True), coarse.amax((2, 3), True) / 4]
        whole = self.whole(torch.cat(pooled, 1))
        middle = self.merge_middle(middle + doubled(coarse + whole))
        return self.merge_fine(fine + doubled(middle)).float(), self.summary(whole).flatten(1).float()
