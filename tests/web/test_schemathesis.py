import subprocess
import sys

from benchmarks.serving import CHECKOUT


def test_schemathesis_finds_nothing(server, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "--config-file", CHECKOUT / "schemathesis.toml", "run"]
    options = ["--url", server.url, "--max-examples", "10", "--seed", "1", "--no-color"]
    run = subprocess.run([*command, CHECKOUT / "openapi.yaml", *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Fuzzing" in run.stdout
