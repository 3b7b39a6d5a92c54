"""Sends awkward numbers to every numerical route, with the kernels' bounds checks on.

    python -m benchmarks.numerics [--seconds 120] [--first-seed 0]

Each seed makes one request. Anything but a whole answer with sound numbers, or a refusal with a code, is a finding.
The routes and their options come from the service's own description, so a new one is covered as it is added.
"""

import argparse
import json
import os
import sys
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

if TYPE_CHECKING:
    from flask import Flask

    from plotsignal.web.routing import Operation

Floats = NDArray[np.float64]
LARGEST = np.finfo(float).max
SIZES = (3, 10, 10, 11, 12, 12, 15, 20, 20, 20, 33, 60, 60, 200, 200, 700, 3000)
COLUMNS: dict[str, Callable[[Generator, int], Any]] = {
    "normal": lambda rng, n: rng.normal(size=n),
    "Cauchy": lambda rng, n: rng.standard_cauchy(n),
    "random walk": lambda rng, n: rng.normal(size=n).cumsum(),
    "shares": lambda rng, n: rng.beta(rng.choice([0.02, 1, 5]), rng.choice([0.02, 1, 5]), n),
    "counts": lambda rng, n: rng.poisson(rng.choice([0.1, 3, 1e6]), n),
    "binary": lambda rng, n: rng.random(n) < rng.choice([0.05, 0.5]),
    "amounts with zeros": lambda rng, n: rng.lognormal(0, 2, n) * (rng.random(n) < 0.5),
    "steps": lambda rng, n: np.arange(n) // rng.choice([1, 2, n // 2]),
    "cycle": lambda rng, n: np.arange(n) % rng.integers(2, 5),
    "constant": lambda rng, n: np.full(n, rng.choice([0, 0.5, 1])),
    "all alike but one": lambda rng, n: np.arange(n) == rng.integers(n),
    "last bits": lambda rng, n: 1 + rng.integers(0, 3, n) * 2.0**-52,
    "every magnitude": lambda rng, n: 10 ** rng.uniform(-320, 308, n),
    "every magnitude and sign": lambda rng, n: 10 ** rng.uniform(-320, 308, n) * rng.choice([-1, 1], n),
    "subnormal": lambda rng, n: rng.integers(-40, 40, n) * 5e-324,
}
SCALES = (5e-324, 1e-310, 1e-200, 1e-160, 1e-40, 1e-20, -1, 1e17, 1e40, 1e160, 1e300, LARGEST)
SPIKES = (0, -0.0, 1, -999, 5e-324, 1e39, 1e200, LARGEST, -LARGEST, np.nan, np.inf)
#: The options that name a column, with the columns that they may name.
NAMED = {
    "x": ("g", "day", "other"),
    "unit": ("g", "day", "other"),
    "time": ("day", "other"),
    "group": ("g",),
    "trials": ("w", "5"),
    "weights": ("w",),
}
SPLITS = ("group_by=g", "group_by=other", "group_by=g,day", "pairs=all", "against=all", "slices=all")
NUMBERS = {"alpha": (1e-300, 0.999), "tau": (1e-9, 0.9), "min_effect": (0, 0.99), "size": (2, 4), "seed": (1,)}
CHANCES = ("p_value", "p_adjusted", "effect_size", "signal", "null", "convex", "monotonic", "outlying")
#: How often each route is drawn. One that is not listed has the weight 1.
WEIGHTS = {"/v1/classify": 20, "/v1/classify/batch": 4, "/v1/lineup": 3, "/v1/plot": 2, "/v1/report": 0.5}


def pick(rng: Generator, choices: Any) -> Any:
    return list(choices)[rng.integers(len(choices))]


def distort(rng: Generator, values: Floats) -> Floats:
    if rng.random() < 0.2:
        values = values * pick(rng, SCALES)
    if rng.random() < 0.07:
        values = values + pick(rng, SCALES)
    if rng.random() < 0.2:
        values = np.where(rng.random(len(values)) < pick(rng, (1 / len(values), 0.3)), pick(rng, SPIKES), values)
    return values


def column(rng: Generator, n: int) -> Floats:
    return np.asarray(pick(rng, COLUMNS.values())(rng, n), float)


def pair(rng: Generator, n: int, as_residuals: bool) -> tuple[Floats, Floats]:
    """Two columns: unrelated, alike, or the predictions and responses of a fit, which opens other paths."""
    x = (family := pick(rng, COLUMNS.values()))(rng, n).astype(float)
    y = family(rng, n).astype(float) if rng.random() < 0.3 else column(rng, n)
    relation = rng.integers(8)
    if relation == 0:
        y = x + pick(rng, (0, 1e-16, 1e-3)) * y
    elif relation < 4:
        if relation == 1 and np.isfinite(slope := np.cov(x, y)[0, 1] / np.var(x, ddof=1)):
            x = y.mean() + slope * (x - x.mean())
        else:
            groups = np.arange(n) % pick(rng, (2, 5))
            x = (np.bincount(groups, y) / np.bincount(groups))[groups]
        y = y - x * as_residuals
    if rng.random() < 0.15:
        scale = pick(rng, SCALES)
        return x * scale, y * scale
    return distort(rng, x), distort(rng, y)


def table(rng: Generator, names: tuple[str, str], more: set[str], start: str = "2024-01-01") -> dict[str, Any]:
    n = pick(rng, SIZES)
    days = np.datetime64(start) + np.sort(rng.integers(0, pick(rng, (1, 3, 200)), n))
    extras = {
        "g": np.char.add("g", rng.integers(0, pick(rng, (1, 2, 5, n)), n).astype(str)),
        "day": days.astype(str),
        "other": distort(rng, column(rng, n)),
        "w": distort(rng, rng.integers(1, 9, n).astype(float)),
    }
    columns = dict(zip(names, pair(rng, n, names[1] == "residuals"), strict=True))
    if "sim" in more:
        columns |= {f"sim_{k + 1}": distort(rng, rng.permutation(columns[names[1]])) for k in range(pick(rng, (1, 20)))}
    return {name: values.tolist() for name, values in (columns | {k: extras[k] for k in extras if k in more}).items()}


@cache
def choices(operation: "Operation") -> dict[str, Any]:
    """Values for each option of the route, except those that split a batch."""
    from plotsignal.web.openapi import parameters

    found = {}
    for parameter in parameters(operation):
        name, schema = parameter["name"], parameter["schema"]
        listed = schema.get("items", schema).get("enum") or (["true"] if schema.get("type") == "boolean" else None)
        if (values := NAMED.get(name) or NUMBERS.get(name) or listed) and name not in (
            "decimal",
            "slices",
            "pairs",
            "against",
        ):
            found[name] = values
    return found


@cache
def operations() -> list["Operation"]:
    from plotsignal.web.app import GROUPS

    posts = [operation for group in GROUPS for operation in group.operations if operation.method == "POST"]
    return [operation for operation in posts if "multipart/form-data" in operation.body]


def make_request(seed: int) -> tuple["Operation", str, dict[str, Any]]:
    rng = np.random.default_rng(seed)
    weights = np.array([WEIGHTS.get(operation.path, 1) for operation in operations()])
    operation = operations()[rng.choice(len(weights), p=weights / weights.sum())]
    chances = {"design": 0.8, "include": 0.4, "size": 0.9, "seed": 1, "family": 0.2}
    options = {
        name: pick(rng, values) for name, values in choices(operation).items() if rng.random() < chances.get(name, 0.07)
    }
    query = [f"{name}={value}" for name, value in options.items()]
    more = {
        *map(str, options.values()),
        *(name for name, chance in (("day", 0.2), ("sim", 0.04)) if rng.random() < chance),
    }
    if operation.path.endswith("batch"):
        query.append(pick(rng, SPLITS))
        more |= {"g", "day", "other"}
    names = pick(rng, [("x", "y"), ("fitted", "residuals"), ("y_pred", "y_true"), ("y_pred", "y_true")])
    with np.errstate(all="ignore"):
        body = table(rng, names, more)
        if operation.path.endswith("evaluate"):
            body = {"panels": [body, table(rng, names, more), table(rng, names, more)]}
        elif rng.random() < 0.25:
            start, n = pick(rng, ("2023-06-01", "2024-01-01")), len(body[names[0]])
            reference = table(rng, names, more, start)
            if rng.random() < 0.5:
                # Like the batch, or it would be refused or stand out at once.
                rows = np.sort(rng.integers(0, n, len(reference[names[0]])))
                reference |= {name: distort(rng, np.take(body[name], rows)).tolist() for name in names}
            body["reference"] = reference
    return operation, "&".join(query), body


def fields(value: Any) -> Iterator[tuple[object, Any]]:
    for name, inner in (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    ):
        yield name, inner
        yield from fields(inner)


def check(app: "Flask", seed: int) -> int:
    """The status of the seed's request. Raises whatever the service would have answered with a 500."""
    operation, query, body = make_request(seed)
    response = app.test_client().post(f"{operation.path}?{query}", data=json.dumps(body))
    if response.status_code != 200:
        assert response.status_code in (413, 422), f"status {response.status_code}"
    elif response.is_json:
        # A number that is not finite is written as null, which a field of floats does not take.
        operation.answer["application/json"].model_validate_json(response.data)  # type: ignore[union-attr]
        for name, value in fields(response.json):
            assert name not in CHANCES or not isinstance(value, float) or 0 <= value <= 1 + 1e-9, f"{name} out of range"
    else:
        assert 0 <= float(response.headers.get("X-P-Value", 0)) <= 1, "X-P-Value out of range"
    return response.status_code


def raising_app() -> "Flask":
    """The application, without the handler that turns a fault into a 500."""
    from plotsignal.settings import Settings
    from plotsignal.web.app import create_app

    app = create_app(Settings(log_requests=False))
    del app.error_handler_spec[None][None][Exception]
    app.testing = True
    return app


def check_bounds() -> None:
    """Call before numba is imported. Its cache does not tell checked kernels from others, so these have their own."""
    os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(Path(__file__).parents[1] / ".work" / "checked"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    check_bounds()
    app, statuses, findings = raising_app(), Counter[int](), dict[str, list[int]]()
    warnings.simplefilter("ignore", RuntimeWarning)
    seed, end = arguments.first_seed, time.process_time() + arguments.seconds
    while time.process_time() < end:
        try:
            statuses[check(app, seed)] += 1
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "plotsignal/" in frame.filename]
            place = "".join(f"{frame.filename.partition('plotsignal/')[2]}:{frame.lineno}" for frame in frames[-1:])
            words = "".join(letter for letter in " ".join(str(error).split())[:90] if not letter.isdigit())
            findings.setdefault(f"{place} {type(error).__name__}: {words}", []).append(seed)
        seed += 1
    print(f"{seed - arguments.first_seed:,} requests: {dict(statuses)}, {len(findings)} kinds of finding")
    for finding, seeds in sorted(findings.items()):
        print(f"{finding}\n    {len(seeds)} seeds, such as {seeds[:4]}")
    return int(bool(findings))


if __name__ == "__main__":
    sys.exit(main())
