import json
import subprocess
from dataclasses import replace
from urllib.parse import quote

import yaml

from benchmarks.serving import CHECKOUT, free_port

FOLDER = CHECKOUT / "deploy" / "prometheus"


def test_the_rules_pass_their_own_tests(program):
    subprocess.run([program("promtool"), "test", "rules", *FOLDER.glob("*_test.yml")], check=True)


def test_the_metrics_follow_the_conventions(program, server, bodies):
    server.send("/v1/classify?monitor=lint", bodies["null"])
    subprocess.run([program("promtool"), "check", "metrics"], input=server.send("/metrics")[1], check=True)


def test_prometheus_fires_the_alert_when_the_data_turn_bad(program, background, eventually, server, bodies, tmp_path):
    config = yaml.safe_load((FOLDER / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["rule_files"] = [str(FOLDER / name) for name in config["rule_files"]]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{server.port}"]}]
    (tmp_path / "config.yml").write_text(yaml.dump(config))
    prometheus = replace(server, port=free_port())
    flags = {"config.file": "config.yml", "storage.tsdb.path": "data", "web.listen-address": prometheus.url[7:]}
    background(program("prometheus"), *(f"--{flag}={value}" for flag, value in flags.items()), cwd=tmp_path)

    def query(expression):
        status, answer = prometheus.send(f"/api/v1/query?query={quote(expression)}")
        return json.loads(answer)["data"]["result"] if status == 200 else []

    def check(monitor, verdicts):
        for verdict in verdicts:
            assert json.loads(server.send(f"/v1/classify?monitor={monitor}", bodies[verdict])[1])["verdict"] == verdict

    def firing():
        return [alert["metric"]["monitor"] for alert in query('ALERTS{alertstate="firing", monitor=~"steady|drifts"}')]

    check("steady", ["null", "signal", "null", "null"])
    check("drifts", ["null", "null"])
    eventually(lambda: query('monitor_verdict:plotsignal_monitor_checks:increase4h{monitor="drifts"} == 2'))
    assert not firing()
    check("drifts", ["signal"] * 3)
    assert eventually(firing) == ["drifts"]
    assert query('ALERTS{alertname="PlotsignalSignal", monitor="drifts"}')
