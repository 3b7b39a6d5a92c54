"""The network that reads a profile: standardised sums of terms along x."""

import numpy as np

from plotsignal.arrays import Floats, Singles
from plotsignal.networks.store import Model
from plotsignal.stats.profiles import CHANNELS, HAAR, STRIPS

#: Larger batches are no faster on a CPU, and onnxruntime keeps the memory of the largest that it has seen.
BATCH_ROWS = 32


def profile_scores(model: Model, coefficients: Floats) -> Singles:
    """The score of each of a stack of Haar coefficients, which have one channel or all."""
    scores = []
    for first in range(0, len(coefficients), BATCH_ROWS):
        batch = coefficients[first : first + BATCH_ROWS]
        profile = np.zeros((len(batch), CHANNELS, STRIPS), np.float32)
        profile[:, : batch.shape[1]] = batch @ HAAR
        scores += model.run(profile=profile, channels=np.full(len(batch), batch.shape[1], np.float32))
    return np.concatenate(scores)
