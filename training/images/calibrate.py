"""Write the detector's table of how surprising null images are, by their share of overplotted points.

Run it after retraining the detector, the layout network or a network of the verdict.
"""

import argparse
import io
import json
import math
import pickle
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from model_store import BUNDLED
from service.errors import Unusable
from service.images import read_plot
from service.inference import prepare, weigh
from service.inference.evidence import Criteria
from service.inference.images import repaired
from service.models import ModelStore
from service.plot import Kind, Plot
from training.export import seal
from training.images.clouds import labelled_cloud
from training.images.generator import degrade, single_plot

SEED, GENERATED = 5, 800
GROUP_EDGES = (0.02, 0.25, 0.6)
#: The table goes through these two tail chances, and straight on beyond.
LEVELS = np.array([0.05, 0.01])


def null_images(rendered: Path) -> Iterator[tuple[bytes, Kind]]:
    for file in sorted(rendered.glob("*.png")):
        labels = json.loads(file.with_suffix(".json").read_text())
        if labels["content"] == "null":
            yield file.read_bytes(), labels["kind"]
    rng = np.random.default_rng(SEED)
    kinds: list[Kind] = ["scatter", "residual"]
    for kind in kinds * (GENERATED // 2):
        buffer = io.BytesIO()
        degrade(rng, single_plot(rng, partial(labelled_cloud, content="null", kind=kind))).image.save(buffer, "BMP")
        yield buffer.getvalue(), kind


def null_plots(work: Path, models: ModelStore) -> list[Plot]:
    """Reading takes most of the time, so its results are kept for as long as the two networks stay the same."""
    key = "-".join(models[name].manifest.checksums["model.onnx"][:8] for name in ("layout", "detector"))
    cache = work / f"null-plots-{key}.pickle"
    if not cache.exists():
        plots = []
        for data, kind in null_images(work / "calibration"):
            with suppress(Unusable):
                plots.append(read_plot(data, kind, models, 10**8))
        cache.write_bytes(pickle.dumps([plot for plot in plots if len(plot.x) >= 10]))
    return pickle.loads(cache.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path(".work/images"), help="holds `calibration/`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    models, criteria = ModelStore(arguments.store), Criteria()
    plots = null_plots(arguments.work, models)
    surprises = np.array([weigh([repaired(prepare(plot, criteria))], criteria, models)[0].score for plot in plots])
    overplotted = np.array([plot.reading.overplotted for plot in plots if plot.reading])
    groups, heights = np.digitize(overplotted, GROUP_EDGES), -np.log(np.r_[1, LEVELS])
    keys, rows = [], []
    for group in range(len(GROUP_EDGES) + 1):
        found = surprises[groups == group]
        # Each step is at least nominal: an image is never surer than its points would be.
        steps = np.maximum(np.diff(np.quantile(found, 1 - LEVELS), prepend=0), np.diff(heights))
        keys.append(overplotted[groups == group].mean())
        rows.append(np.r_[0, steps.cumsum()])
        rate = np.mean(found >= -math.log(LEVELS[0]))
        print(f"{len(found)} images, {keys[-1]:.0%} overplotted: {rate:.1%} alarms before; knots {rows[-1].round(2)}")
    table = {"null_keys": np.array(keys), "null_scores": np.array(rows), "null_surprises": heights}
    seal(arguments.store / "detector", models["detector"].manifest.version, calibration=table)


if __name__ == "__main__":
    main()
