"""Chooses which columns of a table make the plot."""

from collections.abc import Sequence
from typing import NoReturn

from plotsignal.errors import InputError, Unusable
from plotsignal.options import Options
from plotsignal.readers.model_columns import bookkeeping_roles, declared_roles
from plotsignal.readers.tables.names import folded, is_row_names
from plotsignal.readers.tables.table import Table
from plotsignal.wording import listed

#: From each role to the column that fills it.
Roles = dict[str, str]

SPELLINGS = {
    "x": ("x",),
    "y": ("y",),
    "fitted": ("fitted", ".fitted"),
    "residuals": ("residuals", "residual", ".resid", "resid"),
    "y_true": ("y_true", "target", "actual"),
    "y_pred": ("y_pred", "prediction", "predicted"),
}
#: The roles of a column that says when each row happened. A row needs no value in it.
TIME_ROLES = ("time", "dates")
#: The pairs that make a plot, as (along x, along y). An earlier pair outranks a later one.
ERRORS, RESIDUALS, POINTS = PAIRS = (("y_pred", "y_true"), ("fitted", "residuals"), ("x", "y"))

#: Other names for the same, which count only where no pair is found.
LOOSE_SPELLINGS = {
    "y_true": (*SPELLINGS["y_true"], "y", "y_test", "observed", "truth", "label"),
    "y_pred": (*SPELLINGS["y_pred"], *SPELLINGS["fitted"], "y_hat", "yhat", "pred", ".pred"),
}
_KNOWN_NAMES = frozenset().union(*SPELLINGS.values(), *LOOSE_SPELLINGS.values())


def known_names(options: Options) -> frozenset[str]:
    """The names, in lower case, that a header is likely to hold."""
    asked = (getattr(options, role) for role in SPELLINGS)
    return _KNOWN_NAMES.union(folded(name) for name in asked if name)


def choose_roles(table: Table, options: Options, taken: Roles | None = None) -> Roles:
    """The columns to plot. Those that the options name outrank those that the table's own names suggest.

    The `taken` columns have other uses, and are passed over.
    """
    named = {role: table.resolve(name, role) for role in SPELLINGS if (name := getattr(options, role)) is not None}
    pairs = [pair for pair in PAIRS if any(role in named and role != "x" for role in pair)]
    if len(pairs) > 1:
        raise Unusable(
            "conflicting_options",
            f"The options {', '.join(named)} name different plots. "
            "Use x and y, or fitted and residuals, or y_true and y_pred; x may join either of the last two.",
        )
    unit = {} if options.unit is None else {"unit": table.resolve(options.unit, "unit")}
    time = {} if options.time is None else {"time": table.resolve(options.time, "time")}
    model = declared_roles(table, options)
    others = named | unit | time | model | (taken or {})
    if "sim_1" in model and not {*named} - {"x", "y_true"} and not table.find(*LOOSE_SPELLINGS["y_pred"]):
        # The simulations' mean stands in for the predictions.
        for name in [named["y_true"]] if "y_true" in named else table.find(*LOOSE_SPELLINGS["y_true"]):
            return named | {"y_true": name} | unit | time | model
    roles = choose_plot(table, others, pairs or PAIRS, options) | unit | time
    if options.kind not in (None, "residual") or ("y" in roles and options.kind is None):
        return roles
    free = [name for name in table.names if not is_row_names(name)]
    return roles | model | bookkeeping_roles(table, roles | model, options, free) | (time or only_dates(table, roles))


def only_dates(table: Table, roles: Roles) -> Roles:
    """The table's one column of dates, unless it is x. Its role is `dates`, and not `time`, since nobody named it."""
    if len(table.names) <= len(roles) - ("unit" in roles):
        return {}
    try:
        names = [name for name, found in zip(table.names, table.types(), strict=True) if found == "time"]
    except InputError:
        # A column that is not in use may hold anything.
        return {}
    return {"dates": names[0]} if len(names) == 1 and names[0] != roles.get("x") else {}


def choose_plot(table: Table, named: Roles, pairs: Sequence[tuple[str, str]], options: Options) -> Roles:
    def matches(role: str) -> list[str]:
        if role in named:
            return [named[role]]
        return [name for name in table.find(*SPELLINGS[role]) if role not in POINTS or name not in named.values()]

    def fill(*roles: str) -> Roles:
        for role in roles:
            if len(matches(role)) > 1:
                refuse(table, f"{listed(matches(role))} could each be {role}")
        return {role: matches(role)[0] for role in sorted(roles, key=list(SPELLINGS).index)}

    against = ("x",) if "x" in named else ()
    for pair in pairs:
        if all(map(matches, pair)):
            return fill(*(pair[1:] if options.kind == "qq" and pair != ERRORS else {*pair, *against}))
        # Residuals need no predictions to go against another column, or into a Q-Q plot.
        if pair == RESIDUALS and matches("residuals") and "fitted" not in named:
            if options.kind == "qq":
                return fill("residuals")
            if against or (matches("x") and not (POINTS in pairs and matches("y"))):
                return fill("x", "residuals")
    if POINTS not in pairs:
        refuse(table, f"No column is clearly {' or '.join(role for role in pairs[0] if not matches(role))}")
    if ERRORS in pairs and options.kind != "scatter" and (loose := loosely_named(table, named)):
        return loose | (fill(*against) if options.kind != "qq" else {})
    if options.kind == "qq":
        return fill("y") if matches("y") else {"y": by_type(table, named, 1)[0]}
    if matches("y") or matches("x"):
        roles = fill("y" if matches("y") else "x")
        (other,) = by_type(table, named | roles, 1)
        return {"x": roles.get("x", other), "y": roles.get("y", other)}
    x, y = by_type(table, named, 2)
    x, y = (y, x) if x in matches("residuals") else (x, y)
    return {"x": x, "y": y}


def loosely_named(table: Table, taken: Roles) -> Roles | None:
    """The only response and the only prediction, by `LOOSE_SPELLINGS`."""
    found = {
        role: [name for name in table.find(*names) if name not in taken.values()]
        for role, names in LOOSE_SPELLINGS.items()
    }
    # Telling a column's type reads it, which is wasted unless both roles have a candidate.
    if not all(found.values()):
        return None
    found = {role: [name for name in names if table.type(name) != "text"] for role, names in found.items()}
    return {role: names[0] for role, names in found.items()} if set(map(len, found.values())) == {1} else None


def by_type(table: Table, taken: Roles, wanted: int) -> list[str]:
    """The only numeric columns that are left. The only column of times may stand in for x."""
    free = [
        (name, found)
        for name, found in zip(table.names, table.types(), strict=True)
        if name not in taken.values() and not is_row_names(name)
    ]
    chosen = [name for name, found in free if found == "number"]
    times = [name for name, found in free if found == "time"]
    # pandas' `reset_index` gives row numbers a name. They are plotted only for want of another column.
    if len(chosen) + (len(times) == 1 and len(chosen) == wanted) > wanted:
        chosen = [name for name in chosen if name not in ("index", "level_0")]
    if len(chosen) == wanted - 1 and len(times) == 1 and (wanted == 2 or "y" in taken):
        return times + chosen
    if len(chosen) != wanted:
        beside = f" other than {listed(list(taken.values()))}" if taken else ""
        empty = [name for name, found in free if found == "missing"]
        cause = f", and there are no values in {listed(empty)}" if empty else ""
        refuse(table, f"The numeric columns{beside} are {listed(chosen)}{cause}")
    return chosen


def refuse(table: Table, reason: str) -> NoReturn:
    raise Unusable(
        "ambiguous_columns",
        f"It is not clear what to plot. {reason}. The table's columns are {listed(table.names)}. "
        "Name them with x and y, fitted and residuals, or y_true and y_pred, as in ?x=NAME&y=NAME.",
    )
