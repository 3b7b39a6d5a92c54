"""Fixed requests, with the tensors that they feed the networks and the whole answers that they get.

`python -m tests.golden [NAME]...` writes them anew. Do that only for a change that is meant, and read the diff.
"""

import json
import re
from pathlib import Path
from unittest.mock import patch

import numpy as np

from plotsignal.networks.store import Model
from tests.golden.requests import REQUESTS

ANSWERS = Path(__file__).with_name("answers")
STEADY_FOR_IMAGES = ("verdict", "pattern", "warnings", "kind", "judge", "null_method")


def digest(values):
    """A long array as its shape and four fixed projections, which any change of its values moves."""
    values = np.asarray(values, np.float64)
    weights = np.random.default_rng(0).normal(size=(4, values.size))
    return {"shape": list(values.shape), "projections": condensed((weights @ values.ravel()).tolist())}


def condensed(value):
    if isinstance(value, dict):
        return {name: condensed(item) for name, item in value.items()}
    if isinstance(value, list):
        is_long = len(value) > 16 and all(isinstance(item, float) for item in value)
        return digest(value) if is_long else [condensed(item) for item in value]
    return float(f"{value:.7g}") if isinstance(value, float) else value


def observe(client, name):
    """The answer to one request. For a single plot, also each network's first input."""
    path, body = REQUESTS[name]
    tensors, run = {}, Model.run

    def spy(model, **inputs):
        tensors.setdefault(model.manifest.name, {tensor: digest(values) for tensor, values in inputs.items()})
        return run(model, **inputs)

    with patch.object(Model, "run", spy):
        response = client.post(path, data=body if isinstance(body, bytes) else json.dumps(body))
    if response.is_json:
        answer = condensed(response.json)
    else:
        words = re.findall(r">([^<>]*[a-z]{3}[^<>]*)</text>", response.text)
        answer = {"verdict": response.headers.get("X-Verdict"), "words": sorted(words)}
    if isinstance(body, bytes):
        # Some image networks run in 8 bits, which processors round differently. Their own tests have the tolerances.
        tensors = dict(list(tensors.items())[:1])
        answer = {name: value for name, value in answer.items() if name in STEADY_FOR_IMAGES}
    is_single = path.partition("?")[0] == "/v1/classify"
    return {"status": response.status_code, "tensors": tensors if is_single else {}, "answer": answer}
