"""The optimisers of the networks that read images: Muon, which about halves the steps needed, and AdamW."""

from collections.abc import Callable

import torch
from torch import Tensor, nn


class Optimisers:
    """Muon for the kernels of the hidden convolutions, which must be in channels-last order, and AdamW for the rest."""

    def __init__(self, network: nn.Module, is_hidden: Callable[[Tensor], bool]) -> None:
        self.kernels = [weights for weights in network.parameters() if is_hidden(weights)]
        # Muon takes matrices; these share their memory with the kernels.
        self.matrices = [weights.detach().permute(0, 2, 3, 1).view(len(weights), -1) for weights in self.kernels]
        rest = [weights for weights in network.parameters() if not is_hidden(weights)]
        self.optimisers = [
            torch.optim.Muon(self.matrices, weight_decay=0.05, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, weight_decay=0.01, fused=True),
        ]

    def step(self, rate: float) -> None:
        for matrix, kernel in zip(self.matrices, self.kernels, strict=True):
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
