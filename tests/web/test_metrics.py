import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.serving import serve


def samples(text, name, label):
    """From each value of a label to the sum of its series."""
    totals = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            if sample.name == f"plotsignal_{name}":
                totals[sample.labels[label]] = totals.get(sample.labels[label], 0) + sample.value
    return totals


def test_a_monitor_shows_its_latest_answer_and_counts_every_outcome(make_client, bodies):
    client, monitor = make_client(), 'eu "west"\n} 1'
    client.post("/v1/classify", query_string={"monitor": monitor}, data=bodies["null"])
    answer = client.post("/v1/classify", json=json.loads(bodies["signal"]) | {"monitor": monitor}).json
    client.post("/v1/classify", query_string={"monitor": monitor}, data=b"{")
    client.post("/v1/classify", json={"x": [1], "y": [1], "monitor": monitor, "alpha": 7})
    client.post("/v1/scagnostics", query_string={"monitor": monitor}, data=bodies["null"])
    text = client.get("/metrics").text
    assert samples(text, "monitor_checks_total", "verdict") == {"signal": 1, "null": 1, "error": 2}
    assert samples(text, "monitor_effect_size", "monitor") == {monitor: answer["effect_size"]}
    assert samples(text, "monitor_signal_probability", "monitor") == {monitor: answer["probabilities"]["signal"]}
    assert samples(text, "requests_total", "status") == {"200": 3, "400": 1, "422": 1}


def test_a_batch_is_one_check_and_many_verdicts(make_client, bodies):
    client = make_client()
    plots = [json.loads(bodies[verdict]) for verdict in ("null", "signal", "null")]
    strongest = client.post("/v1/classify/batch?monitor=m", json={"plots": plots}).json["results"][0]
    client.post("/v1/classify/batch?monitor=m", json={"plots": [{"x": [1], "y": [1]}]})
    assert client.post("/v1/classify/batch", json={"plots": [plots[0] | {"monitor": "own"}]}).status_code == 422
    text = client.get("/metrics").text
    assert samples(text, "verdicts_total", "verdict") == {"signal": 1, "null": 2}
    assert samples(text, "monitor_checks_total", "verdict") == {"signal": 1, "null": 0, "error": 1}
    assert samples(text, "monitor_effect_size", "monitor") == {"m": strongest["effect_size"]}


def test_paths_that_callers_invent_make_no_series(make_client):
    client = make_client()
    for path in ("/a", "/b", "/v2/models/c", "/v2/models/d"):
        client.get(path)
    assert samples(client.get("/metrics").text, "requests_total", "route") == {"none": 2, "/v2/models/<name>": 2}


def test_counts_and_the_cap_hold_across_workers(bodies):
    with serve(workers=2, max_monitors=5) as server, ThreadPoolExecutor(8) as pool:

        def check(number):
            return json.loads(server.send(f"/v1/classify?monitor=m{number % 10}", bodies["signal"])[1])

        def workers_used():
            return {json.loads(line)["pid"] for line in server.log.read_text().splitlines() if "request_id" in line}

        answers = []
        while len(workers_used()) < 2:
            assert len(answers) < 5000
            answers += pool.map(check, range(100))
        text = server.send("/metrics")[1].decode()
    assert samples(text, "verdicts_total", "verdict")["signal"] == len(answers)
    assert samples(text, "request_duration_seconds_count", "route") == {"/v1/classify": len(answers)}
    assert list(samples(text, "monitor_checks_total", "monitor").values()) == [len(answers) / 10] * 5
    warned = [answer for answer in answers if any(w["code"] == "too_many_monitors" for w in answer["warnings"])]
    assert len(warned) == len(answers) / 2
    assert f"plotsignal_monitor_dropped_total {len(warned)}.0" in text


def test_a_segment_that_is_better_hides_none_that_is_worse_or_gone(make_client):
    rng, client = np.random.default_rng(0), make_client()

    def table(**spreads):
        fitted = rng.random(1000 * len(spreads))
        errors = np.repeat(list(spreads.values()), 1000) * rng.standard_normal(len(fitted))
        return {"shop": np.repeat(list(spreads), 1000).tolist(), "fitted": fitted.tolist(), "resid": errors.tolist()}

    def check(**spreads):
        client.post(
            "/v1/classify/batch?group_by=shop&monitor=m", json=table(**spreads) | {"reference": table(a=1, b=1)}
        )
        text = client.get("/metrics").text
        counts = samples(text, "monitor_signals_total", "direction")
        has_outage = bool(samples(text, "monitor_last_outage_timestamp_seconds", "monitor"))
        return counts["better"], counts["worse"], has_outage, samples(text, "monitor_loss_ratio", "monitor")["m"]

    assert check(a=0.2, b=1) == (1, 0, False, pytest.approx(0.2, abs=0.03))
    assert check(a=0.2, b=1.25) == (1, 1, False, pytest.approx(1.25, abs=0.12))
    assert check(a=0.2)[:3] == (1, 2, True)
