"""A client that openapi-python-client generates from the service's description, against the real server."""

import importlib
import io
import json
import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def generated(client, tmp_path_factory):
    """Imports a module of the generated package."""
    folder = tmp_path_factory.mktemp("generated")
    (folder / "openapi.yaml").write_text(client.get("/openapi.yaml").text)
    # Its hooks only format the code.
    (folder / "config.yaml").write_text("post_hooks: []")
    flags = ["--path", "openapi.yaml", "--config", "config.yaml", "--meta", "none", "--output-path", "generated"]
    command = [sys.executable, "-m", "openapi_python_client", "generate", *flags]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    # It has no code for CSV or PNG as such, and sends them as octet-stream. Anything else that it drops is our fault.
    reasons = re.findall(r"(?m)^(?:WARNING|Unable to).*\n+(.*)", run.stdout + run.stderr)
    assert [
        reason for reason in reasons if not re.match("Unsupported content type|Cannot parse response", reason)
    ] == []
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield lambda name: importlib.import_module(f"generated.{name}")


@pytest.fixture
def call(generated, server):
    with generated("client").Client(
        server.url, raise_on_unexpected_status=True, httpx_args={"trust_env": False}
    ) as api:
        yield lambda operation, **arguments: generated(f"api.{operation}").sync(client=api, **arguments)


def test_classify_with_each_kind_of_body(generated, call, client, bodies):
    models, file = generated("models"), generated("types").File
    columns, expected = json.loads(bodies["signal"]), client.post("/v1/classify", data=bodies["signal"]).json
    for body in (
        models.PlotObject.from_dict(columns),
        models.PlotObject(points=[list(point) for point in zip(*columns.values(), strict=True)]),
        file(io.BytesIO(bodies["signal"])),
        models.ClassifyFilesBody(file=file(io.BytesIO(bodies["signal"]), "plot.json")),
    ):
        answer = call("plots.classify", body=body)
        assert (answer.signal, answer.p_value) == (True, expected["p_value"])


def test_options_in_the_query_or_the_body_and_a_problem(generated, call, bodies):
    models, columns = generated("models"), json.loads(bodies["signal"])
    body = models.PlotObject.from_dict(columns | {"alpha": 0.01})
    answer = call("plots.classify", body=body, include=[models.ClassifyIncludeItem.POINTS])
    assert answer.points.x == columns["x"]
    assert call("plots.classify", body=body, alpha=0.2).code == "conflicting_options"


def test_the_other_routes(generated, call, bodies):
    models, columns = generated("models"), json.loads(bodies["signal"])
    plot = models.PlotObject.from_dict(columns)
    batch = call("plots.classify_many", body=models.BatchJson.from_dict({"plots": [columns, {"x": [1], "y": [1]}]}))
    assert (batch.results[0].signal, batch.results[1].error.code) == (True, "too_few_points")
    assert call("plots.scagnostics", body=plot).features.stringy > 0.9
    lineup = call("lineups.lineup", body=plot, size=4, seed=1)
    panels = models.Panels.from_dict({"panels": [panel.to_dict() for panel in lineup.panels]})
    assert call("lineups.evaluate_lineup", body=panels).pick == lineup.position
    assert call("lineups.jury_p_value", body=models.Jury(evaluations=11, detections=9)).p_value < 0.01
    assert call("status.model").device in ("cpu", "cuda")
