"""Times each feature in Python, over HTTP and on the command line, at its usual size and at ten times that.

python -m benchmarks.interfaces [WORD...]      only the features whose names hold one of these words
"""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import polars as pl
from scipy.spatial import Delaunay
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

import plotsignal
from benchmarks.bodies import draw, written
from benchmarks.serving import serve
from benchmarks.tables import Row, print_table
from benchmarks.timing import Client, median_seconds

#: The data, and perhaps a reference.
Inputs = list[pl.DataFrame | bytes]
ROUTES = {
    "classify": "/v1/classify",
    "classify_batch": "/v1/classify/batch",
    "draw": "/v1/plot",
    "report": "/v1/report",
}


@dataclass(frozen=True)
class Feature:
    name: str
    size: int
    make: Callable[[int], Inputs]
    function: str = "classify"
    options: dict[str, Any] = field(default_factory=dict)


def least_squares(n: int) -> Inputs:
    x, e = draw("gaussian", n)
    fitted = np.polyval(np.polyfit(x, x + e, 1), x)
    return [pl.DataFrame({".fitted": fitted, ".resid": x + e - fitted})]


def poisson(n: int) -> Inputs:
    import statsmodels.api as sm

    x = draw("uniform", n)[0]
    counts = np.random.default_rng(n).poisson(np.exp(1 + x))
    fit = sm.GLM(counts, sm.add_constant(x), sm.families.Poisson()).fit()
    return [pl.DataFrame({".fitted": np.log(fit.mu), ".resid": fit.resid_deviance})]


def simulated(n: int) -> Inputs:
    rng = np.random.default_rng(n)
    mean = rng.gamma(4, size=n)
    draws = rng.negative_binomial(5, 5 / (5 + mean), (101, n))
    return [pl.DataFrame({"y_pred": mean, "y_true": draws[0]} | {f"sim_{k}": draws[k] for k in range(1, 101)})]


def log(n: int, is_dated: bool = True, inputs: int = 0, classes: int = 0) -> Inputs:
    """A week in which one of five regions goes wrong on the fourth day, and the ten weeks before it."""
    rng, rows = np.random.default_rng(n), 11 * n
    x, region, seconds = (
        rng.normal(size=(rows, max(inputs, 2))),
        rng.integers(5, size=rows),
        np.arange(rows) * 604_800 // n,
    )
    predicted = 20 + 3 * x[:, 0] + x[:, 1]
    actual = predicted + rng.normal(size=rows) + 2 * (region == 0) * (np.arange(rows) > 10.5 * n)
    table: dict[str, Any] = {"y_true": actual, "y_pred": predicted}
    if classes:
        chances = rng.dirichlet(np.ones(classes), rows)
        labels = (chances.cumsum(axis=1) < rng.random((rows, 1))).sum(axis=1)
        table = {"y_true": labels} | {f"p_{k}": chances[:, k] for k in range(classes)}
    if is_dated:
        table["time"] = (np.datetime64("2024-01-01") + seconds.astype("timedelta64[s]")).astype("datetime64[us]")
    if inputs:
        table |= {"region": np.array(list("ABCDE"))[region]} | {f"input_{k}": x[:, k] for k in range(inputs - 1)}
    whole = pl.DataFrame(table)
    return [whole[10 * n :], whole[: 10 * n]]


def figure(n: int, panels: int = 1, format: str = "png") -> Inputs:
    from matplotlib.figure import Figure

    page = Figure(layout="constrained")
    for seed, axes in enumerate(page.subplots(panels, panels, squeeze=False).flat):
        axes.scatter(*draw("gaussian", n, seed), s=10)
        axes.set(xlabel="Fitted values", ylabel="Residuals")
    return [written(lambda file: page.savefig(file, format=format))]


def workbook(n: int) -> Inputs:
    return [written(pl.DataFrame(draw("gaussian", n).T, ["x", "y"], orient="row").write_excel)]


WIDE = partial(log, inputs=10)
FEATURES = (
    Feature("Least-squares residuals", 1000, least_squares),
    Feature("A Poisson fit", 5000, poisson),
    Feature("100 simulated responses", 1000, simulated),
    Feature("A reference", 2000, partial(log, is_dated=False)),
    Feature("A reference, with dates and onset", 2000, log),
    Feature("Five segments, with dates", 2000, WIDE, "classify_batch", {"group_by": "region"}),
    Feature("`against=all`, ten inputs", 2000, WIDE, "classify_batch", {"against": "all"}),
    Feature("`slices=all`, ten inputs", 2000, WIDE, "classify_batch", {"slices": "all"}),
    Feature("Five classes", 2000, partial(log, classes=5), "classify_batch", {"y_pred": "p_*"}),
    Feature("A picture against a reference", 2000, log, "draw"),
    Feature("A report of a fit", 1000, least_squares, "report"),
    Feature("A report of a week, ten inputs", 2000, WIDE, "report"),
    Feature("An Excel workbook", 1000, workbook),
    Feature("A PNG", 200, figure),
    Feature("A PNG of four panels", 200, partial(figure, panels=2)),
    Feature("A PDF", 200, partial(figure, format="pdf")),
    Feature("An SVG", 200, partial(figure, format="svg")),
)


def seconds(feature: Feature, size: int, client: Client, folder: Path) -> list[float]:
    """Python is given frames; the server and the command line are given the same tables as Parquet."""
    inputs = feature.make(size)
    files = dict(
        zip(
            ("file", "reference"),
            (i if isinstance(i, bytes) else written(i.write_parquet) for i in inputs),
            strict=False,
        )
    )
    call = partial(getattr(plotsignal, feature.function), inputs[0], reference=(*inputs, None)[1], **feature.options)
    boundary, body = encode_multipart({name: FileStorage(io.BytesIO(data), name) for name, data in files.items()})
    headers = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    request = partial(client.send, f"{ROUTES[feature.function]}?{urlencode(feature.options)}", body, headers)
    found = median_seconds([call, request], 5)
    if feature.function == "draw":
        return found
    for name, data in files.items():
        (folder / name).write_bytes(data)
    command = [
        sys.executable,
        "-m",
        "plotsignal",
        *(["report", "-o", "page.html"] if feature.function == "report" else ["classify"]),
    ]
    command += [
        "file",
        *["--reference=reference"] * (len(files) > 1),
        *(f"--{k}={v}" for k, v in feature.options.items()),
    ]

    def run() -> None:
        if (done := subprocess.run(command, cwd=folder, capture_output=True)).returncode > 1:
            raise RuntimeError(done.stderr.decode())

    return found + median_seconds([run], 1)


def rows(client: Client, folder: Path, words: list[str]) -> Iterator[Row]:
    yield "Feature", "Rows or markers", "Python, ms", "HTTP, ms", "Command line, ms"
    for feature in FEATURES:
        if not words or any(word in feature.name for word in words):
            usual, tenfold = (seconds(feature, size, client, folder) for size in (feature.size, 10 * feature.size))
            cells = [
                f"{a * 1e3:,.{int(a < 0.01)}f}; {b * 1e3:,.{int(b < 0.01)}f}"
                for a, b in zip(usual, tenfold, strict=True)
            ]
            yield feature.name, f"{feature.size:,}; {10 * feature.size:,}", *(*cells, "")[:3]


if __name__ == "__main__":
    with serve() as server, tempfile.TemporaryDirectory() as folder:
        print_table(rows(Client(server), Path(folder), sys.argv[1:]))
    print(f"Delaunay: {median_seconds([partial(Delaunay, draw('uniform', 1000).T)], 51)[0] * 1e3:.1f} ms")
