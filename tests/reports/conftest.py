import numpy as np
import pytest

DAY = np.timedelta64(1, "D")


@pytest.fixture(scope="session")
def log():
    """Makes rows of a sound model's log, from day `first` of 2024 on."""

    def make(first, days, seed, rows_a_day=60):
        rng, rows = np.random.default_rng(seed), days * rows_a_day
        distance = rng.uniform(1, 30, rows)
        return {
            "date": (np.datetime64("2024-01-01") + DAY * (first + np.arange(rows) // rows_a_day)).astype(str),
            "depot": rng.choice(["north", "south", "harbour"], rows),
            "van": rng.choice(["diesel", "electric"], rows),
            "distance": distance,
            "y_pred": 10 + 2 * distance,
            "y_true": 10 + 2 * distance + rng.normal(0, 3, rows),
        }

    return make
