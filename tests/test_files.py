import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from plotsignal.cli import files
from plotsignal.settings import Settings
from plotsignal.startup import curve, picture

DELIVERIES = Path(__file__).parents[1] / "examples" / "deliveries.csv"
COMMAND = [sys.executable, "-m", "plotsignal", "classify"]


@pytest.fixture
def run(capsys, monkeypatch, models):
    monkeypatch.setattr(files, "ModelStore", lambda *arguments: models)

    def run(*arguments, stdin=b"", **settings):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return files.main(list(map(str, arguments)), Settings(**settings)), *capsys.readouterr()

    return run


def test_the_table_and_the_status_follow_the_verdict(run):
    status, out, err = run(DELIVERIES)
    heading, row = (line.split() for line in out.splitlines())
    assert heading == ["file", "plot", "verdict", "pattern", "p", "effect", "points"]
    assert (status, row[-6:-4], row[-1], err) == (1, ["residuals~predicted", "signal"], "300", "")
    assert run("--x", "stops", DELIVERIES)[0] == run(DELIVERIES, "--min-effect=0.9")[0] == 0


@pytest.mark.parametrize(
    ("route", "options"),
    [
        ("classify", {"x": "zone", "judge": "mean", "include": "shape,points"}),
        ("classify/batch", {"group_by": "zone"}),
        ("classify/batch", {"against": "all"}),
    ],
)
def test_json_is_the_services_answer(run, client, route, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    _, out, _ = run("--json", *flags, "-", stdin=DELIVERIES.read_bytes())
    assert json.loads(out) == client.post(f"/v1/{route}", query_string=options, data=DELIVERIES.read_bytes()).json


def test_an_image(run, client):
    image = picture(curve(60))
    answer, served = json.loads(run("--json", "-", stdin=image)[1]), client.post("/v1/classify", data=image).json
    assert answer == served or answer["error"]["code"] == served["code"]


def test_a_reference_excuses_what_it_shows_too(run):
    assert run(DELIVERIES, "--reference", DELIVERIES)[0] == 0
    assert run(DELIVERIES, "--reference", "absent.csv")[0] == 2


def test_a_bad_file_spoils_no_other_and_outranks_a_signal(run):
    status, out, err = run("--json", "--progress", "absent.csv", DELIVERIES)
    bad, good = map(json.loads, out.splitlines())
    assert (status, bad["file"], bad["error"]["code"], good["signal"]) == (2, "absent.csv", "unreadable_file", True)
    assert "[2/2]" in err


def test_a_file_over_the_limit_is_refused_and_not_cut(run):
    status, _, err = run(DELIVERIES, max_body_bytes=5000)
    assert (status, "over 5,000 bytes" in err) == (2, True)


def test_users_text_cannot_drive_the_terminal(run):
    label = "a\x1b[2J\x9b\n\u202eb"
    body = json.dumps({"plots": [{"id": label, "x": [1], "y": [1]}]}).encode()
    status, out, err = run("-", f"{label}.csv", "--progress", stdin=body)
    assert status == 2
    assert r"a\x1b[2J\x9b\n\u202eb  error" in out
    assert all(line.isprintable() for line in (out + err).split("\n"))
    assert run("-", "--json", stdin=body)[1].isascii()


def test_a_bad_option_is_an_error(run):
    assert run(DELIVERIES, "--alpha", "2")[0] == 2
    with pytest.raises(SystemExit) as stop:
        run(DELIVERIES, "--alhpa", "0.1")
    assert stop.value.code == 2


def test_a_closed_pipe_is_an_error_and_a_quiet_one():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, DELIVERIES], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")


def test_a_crash_is_no_signal():
    script = "import plotsignal.cli.main as cli; cli.classify = lambda *_: 1 / 0; exit(cli.main(['classify']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=DELIVERIES.parents[1])
    assert (done.returncode, b"ZeroDivisionError" in done.stderr) == (2, True)
