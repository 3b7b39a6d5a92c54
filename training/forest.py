"""Rebuilds model_store/forest, in about a minute on one core: python -m training.forest"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import RandomForestRegressor

from plotsignal.arrays import Singles
from plotsignal.networks.forest import MAX_POINTS, rank_scagnostics
from plotsignal.plot import Plot
from plotsignal.scagnostics import NAMES
from plotsignal.settings import BUNDLED
from training.draws import log_uniform
from training.export import seal
from training.shapes.simulate import DEPENDENT, standard, varied

SEED = 9
PLOTS_A_CLASS = 50_000
#: Every small size, where the null changes fastest, and then steps of about a sixth.
SIZES = np.append(np.arange(10, 20), np.geomspace(20, MAX_POINTS, 22).round()).astype(int)
NULLS_A_SIZE = 5000
#: Below the promised 5%, to cover the thresholds' sampling error and the sizes between them.
FALSE_ALARMS = 0.035


def table_of(plots: Iterable[Plot]) -> Singles:
    return np.stack([rank_scagnostics(plot) for plot in plots])


def draw_signal(n: int, rng: np.random.Generator) -> Plot:
    simulate = standard if rng.random() < 0.5 else varied
    return simulate(DEPENDENT[rng.integers(len(DEPENDENT))], n, rng)


def draw_null(n: int, rng: np.random.Generator) -> Plot:
    """In ranks, this is every plot of independent axes."""
    return Plot(rng.random(n), rng.random(n))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=BUNDLED, help="the folder of models to write into")
    folder = parser.parse_args().store / "forest"
    rng = np.random.default_rng(SEED)
    sizes = [min(round(log_uniform(rng, 10, 1.2 * MAX_POINTS)), MAX_POINTS) for _ in range(PLOTS_A_CLASS)]
    table = table_of(draw(n, rng) for draw in (draw_null, draw_signal) for n in sizes)
    # Regression on 0 and 1 grows the trees that a classifier would, and has a single output.
    forest = RandomForestRegressor(40, max_leaf_nodes=200, min_samples_leaf=20, max_features=4, random_state=SEED)
    forest.fit(table, np.repeat([0, 1], PLOTS_A_CLASS))
    thresholds = [
        np.quantile(forest.predict(table_of(draw_null(n, rng) for _ in range(NULLS_A_SIZE))), 1 - FALSE_ALARMS)
        for n in SIZES
    ]

    folder.mkdir(parents=True, exist_ok=True)
    exported = convert_sklearn(
        forest,
        "forest",
        initial_types=[("scagnostics", FloatTensorType([None, len(NAMES)]))],
        final_types=[("signal", FloatTensorType([None, 1]))],
        target_opset={"": 17, "ai.onnx.ml": 3},
    )
    (folder / "model.onnx").write_bytes(exported.SerializeToString())
    examples = rng.choice(table, 200)
    np.savez_compressed(folder / "recorded.npz", scagnostics=examples, signal=forest.predict(examples)[:, None])
    seal(folder, "1.0.0", calibration={"sizes": SIZES, "thresholds": np.array(thresholds)})


if __name__ == "__main__":
    main()
