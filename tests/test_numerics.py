"""Awkward numbers through every numerical route. `make test` turns the kernels' bounds checks on."""

import os

import numpy as np
import pytest

from benchmarks import numerics
from plotsignal.scagnostics.triangulation import turn

BLOCK = 250


@pytest.fixture(scope="module")
def app():
    return numerics.raising_app()


@pytest.mark.skipif(not {"NUMBA_BOUNDSCHECK", "REQUIRE_PROGRAMS"} & set(os.environ), reason="not run by `make test`")
def test_bounds_are_checked():
    with pytest.raises(IndexError):
        turn(np.zeros((2, 2), np.int64), 0, 1, 2)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("first", range(0, 8 * BLOCK, BLOCK))
def test_every_request_gets_sound_numbers_or_a_refusal(app, first):
    statuses = []
    for seed in range(first, first + BLOCK):
        try:
            statuses.append(numerics.check(app, seed))
        except Exception as error:
            error.add_note(f"python -m benchmarks.numerics --first-seed {seed} --seconds 1")
            raise
    assert statuses.count(200) > BLOCK / 3
