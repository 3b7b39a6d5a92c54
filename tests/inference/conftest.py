import numpy as np
import pytest

from plotsignal.inference import prepare, weigh
from plotsignal.inference.evidence import Criteria


@pytest.fixture
def rng():
    return np.random.default_rng(20270102)


@pytest.fixture(scope="session")
def look(models):
    """The evidence of one plot, and its pattern as the answer gives it: "none" unless the verdict is signal."""

    def look(plot, **options):
        criteria = Criteria(**options)
        (evidence,) = weigh([prepare(plot, criteria)], criteria, models)
        return evidence, evidence.pattern if evidence.is_signal(criteria) else "none"

    return look


@pytest.fixture(scope="session")
def verdict(look):
    return lambda plot, **options: look(plot, **options)[1]
