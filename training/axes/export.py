"""Write the model folders of the text finder and the text reader from the weights that `train` saved."""

import argparse
from pathlib import Path

import numpy as np
import torch

from plotsignal.settings import BUNDLED
from training.axes.lessons import lesson
from training.axes.networks import Finder, Reader
from training.axes.train import WORK
from training.axes.wording import ALPHABET
from training.export import export_network, seal
from training.images.export import quantise

VERSION = "1.0.0"


def export(work: Path, store: Path) -> None:
    finder, reader = networks = torch.nn.ModuleList([Finder(), Reader()])
    networks.load_state_dict(torch.load(work / "refine.pt", "cpu"))
    inks, _, strips, *_ = zip(*(lesson(np.random.default_rng(seed)) for seed in range(4)), strict=True)
    for name, network, (given, returned), batches, free_axes, labels in [
        ("text_finder", finder, ("ink", "maps"), inks, (0, 2, 3), []),
        ("text_reader", reader, ("strip", "logits"), strips, (0, 3), ALPHABET),
    ]:
        example = batches[0][:1, :, :64, :64].astype(np.float32)
        export_network(network, store / name, {given: example}, [returned], free_axes)
        quantise(store / name, ({given: batch.astype(np.float32)} for batch in batches))
        seal(store / name, VERSION, labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=WORK, help="holds `refine.pt`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    export(arguments.work, arguments.store)


if __name__ == "__main__":
    main()
