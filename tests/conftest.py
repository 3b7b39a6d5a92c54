import json
import os
import shutil
import subprocess
import time
from contextlib import suppress

import pytest

from plotsignal.runtime import configure_libraries

configure_libraries(threads=1)
# The tests are of the defaults.
for name in [name for name in os.environ if name.startswith("PLOTSIGNAL_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def models():
    from plotsignal.networks.store import ModelStore

    return ModelStore()


@pytest.fixture(scope="session")
def make_client(models):
    """Builds an in-process client of an application with the given settings."""
    from plotsignal.settings import Settings
    from plotsignal.web.app import create_app

    return lambda **settings: create_app(Settings(**settings), models).test_client()


@pytest.fixture(scope="session")
def client(make_client):
    return make_client()


@pytest.fixture(scope="session")
def server():
    """Real gunicorn with two workers, shared by the tests that leave it as they found it."""
    from benchmarks.serving import serve

    with serve(workers=2) as running:
        yield running


@pytest.fixture(scope="session")
def program():
    """Finds a program, or skips the test by the program's name. CI installs them all, so there it fails."""

    def find(name):
        if path := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"])):
            return path
        return (pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip)(f"{name} is not installed")

    return find


@pytest.fixture
def background():
    """Starts programs that end with the test."""
    processes = []

    def start(*command, **options):
        processes.append(subprocess.Popen(command, **options))

    yield start
    for process in processes:
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def eventually():
    """Waits until a function's result is true, and returns it. A server that does not listen yet is waited for too."""

    def wait(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(OSError):
                if result := condition():
                    return result
            time.sleep(0.05)
        pytest.fail(f"Still false after {seconds} s.")

    return wait


@pytest.fixture(scope="session")
def bodies():
    """JSON bodies whose verdicts are beyond doubt. In the null one, every x has the same values of y."""
    x = [n // 15 for n in range(225)]
    columns = {"signal": [(value - 7) ** 2 for value in x], "null": [n % 15 for n in range(225)]}
    return {verdict: json.dumps({"x": x, "y": y}).encode() for verdict, y in columns.items()}
