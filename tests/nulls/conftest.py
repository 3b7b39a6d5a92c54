from dataclasses import replace

import numpy as np
import pytest

from plotsignal.options import Options
from plotsignal.settings import Limits
from plotsignal.verdict import judge


@pytest.fixture
def rng():
    return np.random.default_rng(20270102)


@pytest.fixture(scope="session")
def look(models):
    """The evidence of one plot, and its pattern as the answer gives it: "none" unless the verdict is signal."""

    def look(plot, **options):
        result = judge(plot, Options(**options), Limits(), models)
        return replace(result.evidence, warnings=result.warnings), result.pattern

    return look


@pytest.fixture(scope="session")
def verdict(look):
    return lambda plot, **options: look(plot, **options)[1]
