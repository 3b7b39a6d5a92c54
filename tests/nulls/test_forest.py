import numpy as np
import pytest

from benchmarks.shapes import forest_alarms
from plotsignal.networks.forest import forest_signal
from plotsignal.plot import Plot
from tests.scagnostics.degenerate import DEGENERATE, plot_of
from training.shapes.simulate import LABELS, standard, varied


def signal_of(plot, models):
    return forest_signal(plot, models)


def test_finds_the_dependent_shapes(models):
    assert forest_alarms(models, 1000, null=False) >= 0.99


@pytest.mark.parametrize("n", [10, 27, 100, 700])
def test_false_alarms_with_any_margins(models, n):
    assert 0.02 <= forest_alarms(models, 1500, null=True, n=n, labels=LABELS, simulate=varied) <= 0.05


def test_row_order_changes_nothing(models):
    plot = standard("sparse", 2000, np.random.default_rng(0))
    order = np.lexsort((plot.y, plot.x))
    assert signal_of(Plot(plot.x[order], plot.y[order]), models) == signal_of(plot, models)


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_data_gets_a_probability(models, name):
    assert 0 <= signal_of(plot_of(*DEGENERATE[name]), models) <= 1


@pytest.mark.parametrize("name", ["falling line", "two spots", "far outlier", "range overflows", "subnormal"])
def test_dependence_is_found_in_degenerate_data(models, name):
    assert signal_of(plot_of(*DEGENERATE[name]), models) > 0.5
