import os

import pytest

from plotsignal.cli.main import main
from plotsignal.runtime import available_cpus, private_folder


@pytest.mark.parametrize(
    ("files", "cpus"),
    [
        ({}, 16),
        ({"cpu.max": "max 100000"}, 16),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 16),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 16),
    ],
)
def test_cpus_follow_the_quota(tmp_path, monkeypatch, files, cpus):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(16)), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    assert available_cpus(tmp_path) == cpus


def test_a_cache_folder_that_others_can_write_is_not_used(tmp_path):
    folder = private_folder(tmp_path)
    assert private_folder(tmp_path) == folder
    folder.chmod(0o777)
    assert private_folder(tmp_path) != folder


def test_a_bad_setting_is_named(monkeypatch, capsys):
    monkeypatch.setenv("PLOTSIGNAL_WORKERS", "many")
    assert main(["serve"]) == 2
    assert "PLOTSIGNAL_WORKERS" in capsys.readouterr().err
