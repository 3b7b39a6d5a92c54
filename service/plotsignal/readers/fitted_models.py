"""A fitted statsmodels result as a table of its predictions and inputs, with the options that its model declares."""

from typing import Any

import numpy as np

from plotsignal.errors import Unusable

#: From the names of statsmodels' classes, in lower case.
FAMILIES = {
    "gaussian": "gaussian",
    "binomial": "binomial",
    "poisson": "poisson",
    "gamma": "gamma",
    "tweedie": "tweedie",
}
FAMILIES |= {"negativebinomial": "negative_binomial", "logit": "binomial", "probit": "binomial"}
LINKS = {name: name for name in ("identity", "log", "logit", "probit", "cloglog")} | {"inversepower": "inverse"}


def is_fitted_model(data: Any) -> bool:
    return type(data).__module__.startswith("statsmodels.")


def model_table(result: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The columns and the options."""
    model = getattr(result, "model", None)
    if model is None:
        raise Unusable("unsupported_model", f"A {type(result).__name__} is not fitted. Pass the result of its fit().")
    name, is_discrete = type(model).__name__, type(model).__module__.startswith("statsmodels.discrete")
    # The fitted values of a discrete model are on the scale of its link.
    means = np.asarray(result.predict() if is_discrete or not hasattr(result, "fittedvalues") else result.fittedvalues)
    responses = np.asarray(model.endog, np.float64).squeeze()
    if means.ndim != 1 or means.shape != responses.shape:
        raise Unusable(
            "unsupported_model",
            f"A {name} does not predict one number for each row. Send y_true and y_pred instead.",
        )
    inputs = {} if model.exog is None else dict(zip(model.exog_names, np.asarray(model.exog).T, strict=False))
    columns = {
        name: values for name, values in inputs.items() if np.ptp(values) > 0 and name not in ("weights", "trials")
    }
    options: dict[str, Any] = {"y_true": "y_true", "y_pred": "y_pred"}
    columns |= {"y_true": responses, "y_pred": means}

    family = getattr(model, "family", None)
    if name == "QuantReg":
        options |= {"judge": "quantile", "tau": result.q}
    elif name in ("OLS", "WLS"):
        options["family"] = "gaussian"
    elif known := FAMILIES.get(type(family or model).__name__.lower()):
        # A scale that was estimated, or a marginal model, claims no variance.
        is_quasi = known in ("poisson", "binomial") and (
            getattr(result, "scale", 1) != 1 or hasattr(model, "cov_struct")
        )
        is_geometric = getattr(model, "loglike_method", "nb2") != "nb2"
        if not is_geometric:
            options["family"] = f"quasi{known}" if is_quasi else known
        if link := LINKS.get(type(family.link if family else model).__name__.lower()):
            options["link"] = link
        if known == "negative_binomial" and family:
            # These residuals carry the model's own dispersion.
            columns |= {"fitted": columns.pop("y_pred"), "residuals": np.asarray(result.resid_pearson)}
            options = {"fitted": "fitted", "residuals": "residuals", "family": known}
            del columns["y_true"]
        # Only their sum is used, which is the number of parameters.
        columns[".hat"] = np.full(len(means), len(inputs) / len(means))
    # A binomial's variance weights are its trials where the response is a share.
    weights = np.broadcast_to(getattr(model, "weights", 1) if name == "WLS" else 1, means.shape) * np.prod(
        [np.broadcast_to(getattr(model, role, 1), means.shape) for role in ("var_weights", "freq_weights", "n_trials")],
        axis=0,
    )
    if (weights != 1).any():
        columns["(weights)"] = weights * 1.0
    if hasattr(model, "cov_struct"):
        columns["(group)"], options["unit"] = np.unique(model.groups, return_inverse=True)[1], "(group)"
    # A time series model's first predictions are made from nothing.
    first = getattr(result, "loglikelihood_burn", 0)
    return {name: values[first:] for name, values in columns.items()}, options
