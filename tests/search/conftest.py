import io

import pandas as pd
import pytest


@pytest.fixture
def post(client):
    """Sends a frame as CSV, with a reference if there is one, or else a JSON value."""

    def post(body, reference=None, to=client, route="/v1/classify/batch", **query):
        if not isinstance(body, pd.DataFrame):
            return to.post(route, json=body, query_string=query).json
        frames = {"file": body} | ({} if reference is None else {"reference": reference})
        parts = {name: (io.BytesIO(frame.to_csv(index=False).encode()), name) for name, frame in frames.items()}
        return to.post(route, data=parts, query_string=query).json

    return post


@pytest.fixture
def by_id(post):
    return lambda *arguments, **query: {result["id"]: result for result in post(*arguments, **query)["results"]}


@pytest.fixture
def assert_as_alone(post):
    """Checks a batch's result against the answer that its plot gets in a request of its own."""

    def check(result, body, reference=None, **query):
        alone = post(body, reference, route="/v1/classify", **query)
        assert result["input"] == alone["input"]
        assert result["features"] == pytest.approx(alone["features"])
        assert result["p_value"] == pytest.approx(alone["p_value"], rel=1e-3)

    return check
