"""The token, and what the log may hold."""

import json

import pytest

from plotsignal.web.app import GROUPS

OPEN = {"/health/live", "/health/ready", "/v2/health/live", "/v2/health/ready", "/v2/models/plotsignal/ready"}


def test_only_the_probes_answer_without_the_token(make_client):
    client = make_client(token="s3cret")
    routes = [(operation.method, operation.path) for group in GROUPS for operation in group.operations]
    for method, route in [*routes, ("GET", "/docs"), ("GET", "/openapi.yaml"), ("GET", "/absent")]:
        path = route.replace("<name>", "plotsignal").replace("<version>", "1")
        response = client.open(path, method=method)
        if path.replace("/versions/1", "") in OPEN:
            assert response.status_code == 200
        else:
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


@pytest.mark.parametrize(
    ("header", "status"),
    [("Bearer s3cret", 200), ("bearer s3cret", 200), ("Bearer s3cre", 401), ("Basic s3cret", 401), ("Bearer é", 401)],
)
def test_the_token_must_match(make_client, header, status):
    # A secret made from a file ends in a line break.
    assert make_client(token="s3cret\n").get("/v1/model", headers={"Authorization": header}).status_code == status


def test_the_log_is_json_with_ids_and_without_data(server):
    server.send("/v1/classify?x=SECRET&monitor=SECRET", b"SECRET,y\nSECRET,1\n", **{"X-Request-Id": "from-the-proxy"})
    server.send("/SECRET", **{"X-Request-Id": 'SECRET "}'})
    server.send("/v2/models/SECRET")
    server.send("/v1/classify?" + "SECRET" * 1000)
    text = server.log.read_text()
    assert "SECRET" not in text
    (line,) = [line for line in map(json.loads, text.splitlines()) if line.get("request_id") == "from-the-proxy"]
    assert (line["route"], line["status"], line["body_bytes"]) == ("/v1/classify", 422, 18)


def test_a_fault_is_logged_by_its_place_and_not_its_message(client, bodies, monkeypatch, capsys):
    monkeypatch.setattr("plotsignal.verdict.classify", lambda *arguments: float("SECRET"))
    response = client.post("/v1/classify", data=bodies["null"])
    log = capsys.readouterr().err
    fault = json.loads(log.splitlines()[0])
    assert (response.status_code, fault["exception"]) == (500, "ValueError")
    assert fault["request_id"] == response.headers["X-Request-Id"]
    assert any(frame.startswith("plotsignal.web.routes.classify:") for frame in fault["stack"])
    assert "SECRET" not in log + response.text
