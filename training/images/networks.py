"""The layout network, which finds panels in an overview, and the detector, which counts markers in a panel."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Convolution(nn.Sequential):
    """A convolution and its batch norm. Once the norm's statistics are fixed it is folded in, which trains faster."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, stride: int = 1, dilation: int = 1) -> None:
        kernel = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2 * dilation, dilation, bias=False)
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


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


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
        self.head = nn.Conv2d(32, 6, 1)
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
        features = self.merge_fine(fine + doubled(middle))
        with torch.autocast("cpu", enabled=False):
            maps = self.head(features.float())
        return functional.pixel_shuffle(maps[:, :4], 2), maps[:, 4:5], maps[:, 5:]


class Layout(nn.Module):
    """From an overview's ink to `masks` and `summary`.

    `masks` holds logits, at a quarter of the side, of lying in a scatterplot's panel, in its core, and under a
    legend. `summary` holds the logit of being a scatterplot and the log of the markers' diameter in the overview.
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
        # Small markers fade as the image shrinks, so faint ink is raised.
        fine = self.fine(ink / (ink.abs() + 0.2))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        pooled = [middle.mean((2, 3), True), coarse.mean((2, 3), True), coarse.amax((2, 3), True) / 4]
        whole = self.whole(torch.cat(pooled, 1))
        middle = self.merge_middle(middle + doubled(coarse + whole))
        return self.merge_fine(fine + doubled(middle)).float(), self.summary(whole).flatten(1).float()
