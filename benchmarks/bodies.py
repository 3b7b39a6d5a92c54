"""Points of several shapes, and the bodies that carry them."""

import gzip
import io
import json
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from benchmarks.lineup_nulls import fitted_by_least_squares
from plotsignal.arrays import Floats

SHAPES = ("gaussian", "uniform", "clusters", "line", "heavy tails", "ties")
RESIDUALS = ("fitted", "residuals")
INFER = "/v2/models/plotsignal/infer"


def draw(shape: str, n: int, seed: int = 0) -> Floats:
    rng = np.random.default_rng([n, seed])
    normal = rng.normal(size=(2, n))
    match shape:
        case "uniform":
            return rng.random((2, n))
        case "clusters":
            return normal + np.array([[0, 10, 5], [0, 0, 9]]).take(rng.integers(3, size=n), axis=1)
        case "line":
            return rng.random(n) + 0.02 * normal
        case "heavy tails":
            return rng.standard_t(2, (2, n))
        case "ties":
            return np.round(3 * normal)
    return normal


def least_squares(points: Floats) -> Floats:
    """Fitted values and residuals."""
    plot = fitted_by_least_squares(points[0], points[0] + points[1])
    return np.array([plot.x, plot.y])


def as_columns(points: Floats, names: Sequence[str] = ("x", "y")) -> dict[str, list[float]]:
    return dict(zip(names, points.tolist(), strict=True))


def as_json(points: Floats, names: Sequence[str] = ("x", "y")) -> bytes:
    return json.dumps(as_columns(points, names)).encode()


def as_frame(points: Floats) -> pl.DataFrame:
    return pl.DataFrame({"x": points[0], "y": points[1]})


def as_csv(points: Floats) -> bytes:
    return written(as_frame(points).write_csv)


def as_tensors(points: Floats) -> tuple[bytes, dict[str, str]]:
    """The body and the header, in the binary form that tritonclient sends."""
    tensor = {"shape": [points.shape[1]], "datatype": "FP64", "parameters": {"binary_data_size": points[0].nbytes}}
    head = json.dumps(
        {"inputs": [{"name": name, **tensor} for name in "xy"], "parameters": {"binary_data_output": True}}
    )
    return head.encode() + points.tobytes(), {"Inference-Header-Content-Length": str(len(head))}


def as_png(points: Floats, dpi: float = 100) -> bytes:
    """matplotlib's scatterplot, on default axes."""
    from matplotlib.figure import Figure

    figure = Figure(dpi=dpi)
    figure.subplots().scatter(*points)
    return written(lambda file: figure.savefig(file, format="png"))


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    write(file := io.BytesIO())
    return file.getvalue()


FORMATS: dict[str, Callable[[Floats], bytes]] = {
    "JSON columns": as_json,
    "JSON pairs": lambda points: json.dumps(points.T.tolist()).encode(),
    "JSON records": lambda points: written(as_frame(points).write_json),
    "JSON Lines": lambda points: written(as_frame(points).write_ndjson),
    "CSV": as_csv,
    "CSV, gzipped": lambda points: gzip.compress(as_csv(points), 1),
    "CSV, decimal commas": lambda points: as_frame(points).write_csv(separator=";", decimal_comma=True).encode(),
    "Parquet": lambda points: written(as_frame(points).write_parquet),
    "Arrow": lambda points: written(as_frame(points).write_ipc),
}
