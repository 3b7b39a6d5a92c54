"""Awkward numbers through every numerical route. `make test` turns the kernels' bounds checks on."""

import os

import numpy as np
import pytest

from benchmarks import numerics
from plotsignal.errors import InputError
from plotsignal.nulls.base import Finding
from plotsignal.nulls.independent import Independent
from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.scagnostics import graphs
from plotsignal.scagnostics.triangulation import turn
from plotsignal.stats.effect import Effect
from plotsignal.stats.profiles import STRIPS, Terms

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


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", [102977, 104721, 105383, 110598])
def test_rare_requests_that_overflow(app, seed):
    assert numerics.check(app, seed) in (200, 422)


def test_nan_is_refused_wherever_it_would_pass_for_no_evidence(models):
    steps = np.arange(20.0)
    for attempt in (
        lambda: Finding(np.nan, Effect(0, 1, 20), "other"),
        lambda: Finding(1.0, Effect(np.nan, 1, 20), "other"),
        lambda: Independent(Plot(steps, np.where(steps, steps, np.inf)), Options()),
        lambda: models["forest"].run(scagnostics=np.full((1, 9), np.nan, np.float32)),
    ):
        with pytest.raises(InputError, match="orders of magnitude"):
            attempt()


def test_subnormal_variances_give_strips_in_range():
    strips = Terms(np.ones((1, 60)), np.full((1, 60), 1e-310), exact=True, n=60).strips()
    assert (strips[0], strips[-1]) == (0, STRIPS - 1)


def test_one_spot_has_graphs_without_edges():
    found = graphs(Plot(np.ones(12), np.ones(12)))
    assert (found.counts.tolist(), len(found.tree), len(found.hull)) == ([12], 0, 0)
