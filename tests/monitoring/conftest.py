import numpy as np
import pytest

from plotsignal.api import Classifier


@pytest.fixture
def rng():
    return np.random.default_rng(20270104)


@pytest.fixture(scope="session")
def classifier(models):
    return Classifier(models=models)


@pytest.fixture(scope="session")
def check(classifier):
    return lambda batch, reference, **options: classifier.classify(batch, reference=reference, **options)


@pytest.fixture(scope="session")
def alarms(check):
    return lambda pairs, **options: np.mean([check(*pair, **options).signal for pair in pairs])
