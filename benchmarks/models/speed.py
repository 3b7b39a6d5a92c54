"""Times the check of a Poisson fit over HTTP, in Delaunay triangulations: python -m benchmarks.models.speed"""

from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.spatial import Delaunay

from benchmarks.serving import serve
from benchmarks.speed import ratio
from benchmarks.timing import Client


def export(n: int) -> bytes:
    """With the columns of broom's `augment`."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, n)
    fit = sm.GLM(y := rng.poisson(np.exp(1 + 0.4 * x)), sm.add_constant(x), sm.families.Poisson()).fit()
    influence = fit.get_influence()
    columns = {
        "y": y,
        "x": x,
        ".fitted": np.log(fit.mu),
        ".resid": fit.resid_deviance,
        ".hat": influence.hat_matrix_diag,
    }
    columns |= {".sigma": 1 + x / 1000, ".cooksd": influence.cooks_distance[0]}
    columns[".std.resid"] = fit.resid_deviance / np.sqrt(1 - columns[".hat"])
    return str(pd.DataFrame(columns).to_csv(float_format="%.15g")).encode()


def main() -> None:
    yardstick = partial(Delaunay, np.random.default_rng(0).random((1000, 2)))
    with serve(workers=1) as server:
        client = Client(server)
        for n in (200, 5000, 50_000):
            print(f"{n:,} rows: {ratio(partial(client.send, '/v1/classify', export(n)), yardstick, 100_000 // n + 20)}")


if __name__ == "__main__":
    main()
