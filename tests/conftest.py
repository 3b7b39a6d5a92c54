import os

import pytest

from service.runtime import configure_libraries

configure_libraries(threads=1)
# The tests are of the defaults.
for name in [name for name in os.environ if name.startswith("PLOTSIGNAL_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def models():
    from service.models import ModelStore

    return ModelStore()


@pytest.fixture(scope="session")
def make_client(models):
    """Builds an in-process client of an application with the given settings."""
    from service.settings import Settings
    from service.web.app import create_app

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
