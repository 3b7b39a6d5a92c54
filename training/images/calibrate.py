"""Write the detector's table of how surprising null images are, by their share of overplotted points.

Run it after retraining the detector, or any network that comes before or after it.
"""

import argparse
import json
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.nulls.choose import choose_null
from plotsignal.nulls.image import FromImage
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.readers.images import read_plot
from plotsignal.settings import BUNDLED, Limits
from training.export import seal
from training.images.sets import WORK

#: The table goes through these two tail chances, and straight on beyond.
LEVELS = (0.05, 0.01)
#: Images with less overplotting than this read as well as their points.
NEGLIGIBLE = 0.02


def null_plots(folder: Path, models: ModelStore) -> Iterator[Plot]:
    for file in sorted(folder.glob("*.png")):
        labels = json.loads(file.with_suffix(".json").read_text())
        if labels.get("content") == "null":
            with suppress(Unusable):
                if len((plot := read_plot(file.read_bytes(), labels["kind"], models, 10**8)).x) >= 10:
                    yield plot


def stretch(surprises: Floats, overplotted: Floats, level: float) -> float:
    """The least a for which a threshold of (1 + a x overplotted) times the nominal one keeps to `level`."""
    needed = (surprises / -math.log(level) - 1) / overplotted
    return max(float(np.quantile(needed, 1 - level)), 0.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=WORK, help="holds `calibration/`")
    parser.add_argument("--store", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    models, options = ModelStore(arguments.store), Options()
    plots = list(null_plots(arguments.work / "calibration", models))
    nulls = [choose_null(plot, options, Limits()) for plot in plots]
    surprises = np.array(
        [null.on(null.repaired()).test(models).neg_log_p for null in nulls if isinstance(null, FromImage)]
    )
    overplotted = np.array([plot.reading.overplotted for plot in plots if plot.reading])
    crowded = overplotted > NEGLIGIBLE
    # Reading errors have a long tail, so the rarer level is never stretched less than the commoner.
    stretches = np.maximum.accumulate([0, *(stretch(surprises[crowded], overplotted[crowded], p) for p in LEVELS)])
    print(f"{crowded.sum()} of {len(plots)} null images are overplotted. Their stretches are {stretches[1:].round(2)}.")
    heights = -np.log([1, *LEVELS])
    rows = np.array([heights, heights * (1 + stretches)])
    table = {"null_keys": np.array([0.0, 1.0]), "null_scores": rows, "null_surprises": heights}
    seal(arguments.store / "detector", models["detector"].manifest.version, calibration=table)


if __name__ == "__main__":
    main()
