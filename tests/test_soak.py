import numpy as np

from benchmarks.soak import MAX_SLOPES, STAGES, growth


def test_a_leak_is_told_from_wandering_and_from_a_cache_that_fills_once():
    requests = np.linspace(0, 100_000, STAGES)
    sizes = 2e8 + np.random.default_rng(0).normal(0, 3e5, STAGES) + 2e7 * (requests > 80_000)
    assert growth(requests, sizes)[1] < MAX_SLOPES["allocated"] < growth(requests, sizes + 100 * requests)[1]
