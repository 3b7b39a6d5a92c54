"""The columns beside a residual plot's own that say more about its model: weights, trials, simulations, and what R's
broom writes with `augment`.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from plotsignal import cost
from plotsignal.arrays import Floats
from plotsignal.errors import Unusable
from plotsignal.options import MOST_TRIALS, Options
from plotsignal.readers.tables.table import Table
from plotsignal.wording import quoted

SIMULATION = re.compile(r"sim_\d+")
#: Roles that never drop a row, and that the answer does not list. A column that is merely called `weights` or `trials`
#: is only a hint, which the fit may overrule.
BOOKKEEPING = {"leverage": ".hat", "studentised": ".std.resid", "weights?": "weights", "trials?": "trials"}


def declared_roles(table: Table, options: Options) -> dict[str, str]:
    """The columns that the options name or that only a model's export has. They are never an axis."""
    roles = {name: name for name in table.names if SIMULATION.fullmatch(name)}
    for role in ("weights", "trials"):
        if isinstance(name := getattr(options, role), str):
            roles[role] = table.resolve(name, role)
    if options.weights is None and options.trials is None and (found := table.find("(weights)")):
        roles["weights"] = found[0]
    if options.trials is None and len(pair := [name for name in table.names if name.startswith("cbind(")]) == 2:
        roles |= {"successes": pair[0], "failures": pair[1]}
    return roles


def bookkeeping_roles(table: Table, roles: Mapping[str, str], options: Options, free: list[str]) -> dict[str, str]:
    """`free` are the table's columns other than its row names."""
    if len(table.names) <= len(roles):
        return {}
    found = {role: name for role, name in BOOKKEEPING.items() if name in table.names}
    if {"weights", "trials", "successes"} & roles.keys() or options.trials is not None:
        found = {role: name for role, name in found.items() if not role.endswith("?")}
    if roles.get("fitted") == ".fitted" and (first := next(name for name in free if name != ".rownames"))[0] != ".":
        # `augment` starts with the response.
        found["response"] = first
    table.load(found.values())
    return {role: name for role, name in found.items() if name != roles.get("x") and table.type(name) == "number"}


def is_bookkeeping(role: str) -> bool:
    return role in BOOKKEEPING or role == "response"


def is_reported(role: str) -> bool:
    return not (is_bookkeeping(role) or SIMULATION.fullmatch(role) or role in ("successes", "failures"))


def are_trials(values: Floats) -> bool:
    return bool(((values == np.rint(values)) & (values <= MOST_TRIALS)).all())


def counted(role: str, name: str, values: Floats) -> Floats:
    """Weights or trials, with NaN for the rows that have none and so are dropped."""
    known = values[np.isfinite(values)]
    if (known < 0).any() or (role == "trials" and not are_trials(known)):
        rule = f"whole numbers from 0 to {MOST_TRIALS:,}" if role == "trials" else "numbers of at least 0"
        raise Unusable("invalid_weights", f"The {role} in column {quoted(name)} must be {rule}.")
    return np.where(values > 0, values, np.nan)


def simulations_of(values: Mapping[str, Floats]) -> Floats | None:
    columns = [column for role, column in values.items() if SIMULATION.fullmatch(role)]
    if not columns:
        return None
    cost.expect(points=len(columns) * len(columns[0]))
    return np.column_stack(columns)


def model_fields(values: Mapping[str, Floats]) -> dict[str, Any]:
    """Those of a `Plot`, from each role's values."""
    weights, trials = values.get("weights"), values.get("trials")
    if "successes" in values:
        trials = np.maximum(values["successes"] / 2 + values["failures"] / 2, 0.5).clip(max=MOST_TRIALS / 2) * 2
    kept = {role.rstrip("?"): column for role, column in values.items() if is_bookkeeping(role)}
    if "trials" in kept and not are_trials(kept["trials"]):
        del kept["trials"]
    if "leverage" in kept and (kept["leverage"] > 1.001).any():
        # broom.mixed writes such values for a binomial model with trials.
        del kept["leverage"]
    return {
        "weights": None if weights is None or (weights == 1).all() else weights,
        "trials": trials,
        "bookkeeping": kept,
    }
