"""The start of the real server: cut short, without room, and from kernels compiled beforehand."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks.serving import CHECKOUT, free_port, serve
from plotsignal import runtime
from plotsignal.settings import Settings
from plotsignal.web.server import CUDA_WORKERS, on_device

PLOTSIGNAL = [sys.executable, "-m", "plotsignal"]


@pytest.mark.parametrize("moment", ["at once", "The networks run on", "Listening at", "Booting worker"])
def test_sigterm_at_any_moment_of_the_start_is_handled(moment):
    """Process 1 ignores a signal without a handler. Any other process dies of it, with a negative status."""
    *launcher, _ = json.loads(re.findall(r"(?m)^ENTRYPOINT (.*)", (CHECKOUT / "Dockerfile").read_text())[0])
    command = [*launcher, *PLOTSIGNAL, "serve", "--workers", "2", "--port", str(free_port())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        if moment == "at once":
            while not Path(f"/proc/{process.pid}/cmdline").read_text().startswith(sys.executable):
                time.sleep(0.001)
        else:
            assert any(moment in line for line in process.stderr)
        process.terminate()
        try:
            # A worker that lost the signal would be waited for until the 45 s of grace ran out.
            assert process.wait(30) in (0, 128 + signal.SIGTERM)
        finally:
            process.kill()


@pytest.fixture
def with_shm(program):
    """The command, with a /dev/shm of its own and of the given size."""
    private = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"]).returncode:
        pytest.skip("this system allows no private mounts")
    mount = 'mount -t tmpfs -o size="$0" shm /dev/shm && exec "$@"'
    return lambda size: [*private, "sh", "-c", mount, size, *PLOTSIGNAL]


def test_a_full_shm_is_passed_over_or_named(with_shm, bodies, monkeypatch):
    with serve(with_shm("4k")) as server:
        assert server.send("/v1/classify", bodies["null"])[0] == 200
    monkeypatch.setenv("TMPDIR", "/dev/shm")
    run = subprocess.run([*with_shm("4k"), "serve"], capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert run.stderr.startswith("plotsignal: Neither /dev/shm nor")


def test_a_shm_that_fills_later_kills_no_worker_and_a_new_one_says_why_it_cannot_start(with_shm, bodies):
    with serve(with_shm("20m")) as server:
        assert server.send("/v1/classify?monitor=first", bodies["null"])[0] == 200
        with pytest.raises(OSError, match="No space"):
            Path(f"/proc/{server.process.pid}/root/dev/shm/filler").write_bytes(bytes(21 * 2**20))
        (worker,) = server.worker_pids()
        for monitor in range(200):
            assert server.send(f"/v1/classify?monitor={monitor:0100}", bodies["null"])[0] == 200
        assert server.worker_pids() == [worker]
        os.kill(worker, signal.SIGKILL)
        assert server.process.wait(60) != 0
        assert "cannot write its metrics in /dev/shm: No space left" in server.log.read_text()


def test_a_gpu_gets_few_workers_unless_more_are_asked_for(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(64)))
    monkeypatch.setattr(runtime.available_cpus, "__defaults__", (Path("no quota"),))
    assert on_device(Settings(), "cuda").workers == CUDA_WORKERS
    assert on_device(Settings(), "cpu").workers == 64
    monkeypatch.setenv("PLOTSIGNAL_WORKERS", "8")
    assert on_device(Settings(), "cuda").workers == 8


def test_precompiled_kernels_are_read_from_a_folder_that_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "prefix").mkdir()
    (tmp_path / "example.py").write_text("from plotsignal.arrays import kernel\n@kernel\ndef twice(x): return 2 * x\n")
    opening = f"""
import pathlib, plotsignal.runtime as runtime
runtime.PRECOMPILED = pathlib.Path("prefix").absolute()
runtime.scratch_folder = lambda: pathlib.Path({str(tmp_path)!r})
"""
    closing = "\nfrom example import twice; twice(1); print(sum(twice.stats.cache_hits.values()))"
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT / "service"))

    def hits(step):
        return int(subprocess.check_output([sys.executable, "-c", opening + step + closing], cwd=tmp_path))

    assert hits("runtime.cache_kernels_in(runtime.PRECOMPILED, portable=True)") == 0
    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "prefix").rglob("*")}
    assert hits("runtime.configure_libraries(1)") == 1
    assert written == {path: path.stat().st_mtime_ns for path in (tmp_path / "prefix").rglob("*")}
