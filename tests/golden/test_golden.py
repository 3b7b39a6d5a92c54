import json

import pytest

from tests.golden import ANSWERS, REQUESTS, observe


def approximately(value, name=""):
    """Processors differ in the last bits of a network's output. A p-value, however small, is held to its own size."""
    if isinstance(value, dict):
        return {key: approximately(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item, name) for item in value]
    if isinstance(value, float):
        return pytest.approx(value, rel=2e-3, abs=0 if name.startswith("p_") else 1e-4)
    return value


@pytest.mark.parametrize("name", REQUESTS)
def test_the_answer_is_as_recorded(client, name):
    recorded = json.loads((ANSWERS / f"{name}.json").read_text(encoding="utf-8"))
    assert observe(client, name) == approximately(recorded), f"If that is meant: python -m tests.golden {name}"


def test_every_record_has_its_request():
    assert {path.stem for path in ANSWERS.iterdir()} == set(REQUESTS)
