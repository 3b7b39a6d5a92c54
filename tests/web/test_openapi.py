from pathlib import Path

import yaml
from openapi_spec_validator import validate

FILE = Path(__file__).parents[2] / "openapi.yaml"


def test_the_file_is_current(client):
    assert client.get("/openapi.yaml").text == FILE.read_text(), "Run `make openapi`."


def test_the_file_is_valid():
    validate(yaml.safe_load(FILE.read_text()))
