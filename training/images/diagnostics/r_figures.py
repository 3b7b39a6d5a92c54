"""Base R, lattice, ggplot2 and the packages built on them, through `figures.R`."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from training.images.diagnostics.study import Study
from training.images.scene import Scene, load_scene


def with_r(studies: list[Study]) -> Iterator[Scene]:
    with TemporaryDirectory() as folder:
        rows = [asdict(study) for study in studies]
        Path(folder, "studies.json").write_text(json.dumps(rows, default=np.ndarray.tolist))
        subprocess.run(
            ["Rscript", Path(__file__).with_name("figures.R"), folder], check=True, stdout=subprocess.DEVNULL
        )
        for index in range(len(studies)):
            yield load_scene(Path(folder, f"{index}.png"))
