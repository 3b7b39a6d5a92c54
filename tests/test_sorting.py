import numpy as np
import pytest

from benchmarks.numerics import COLUMNS, distort
from plotsignal.sorting import MIN_ROWS, argsort


@pytest.mark.parametrize("family", COLUMNS)
def test_the_order_is_numpys_for_awkward_columns(family):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        n = rng.choice([MIN_ROWS, MIN_ROWS + 1, 10_000])
        # Some rows are of the family, and the rest so distinct that the packed sort is chosen.
        with np.errstate(all="ignore"):
            filler = rng.choice([1e-300, 1e-13, 1]) * rng.normal(size=n) + rng.choice([0, 1, -1e9])
            values = distort(rng, np.where(rng.random(n) < rng.choice([0.1, 0.5, 1]), COLUMNS[family](rng, n), filler))
        values = np.nan_to_num(values)
        order = argsort(values)
        np.testing.assert_array_equal(values[order], np.sort(values))
        np.testing.assert_array_equal(np.sort(order), np.arange(n))


def test_many_values_that_share_their_leading_bits():
    values = np.append(1 + np.random.default_rng(0).permutation(50_000) * 2.0**-52, [-1e300, 1e300])
    np.testing.assert_array_equal(argsort(values), np.argsort(values))
