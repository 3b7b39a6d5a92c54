"""The classical tests, from their usual libraries. Each gives a statistic that grows with the evidence."""

import dcor
import numpy as np
from hyppo.independence import HHG, MGC, Hsic
from scipy import stats
from statsmodels.api import OLS, add_constant
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

from benchmarks.verdict.power import Statistic
from plotsignal.arrays import Floats


def reset_p(x: Floats, y: Floats) -> float:
    """Powers 2 to 4 of x."""
    return float(linear_reset(OLS(y, add_constant(stats.zscore(x))).fit(), 4, "exog", use_f=True).pvalue)


def breusch_pagan_p(x: Floats, y: Floats) -> float:
    """Studentised, on x and its square."""
    powers = np.vander(stats.zscore(x), 3, increasing=True)
    return float(het_breuschpagan(OLS(y, powers[:, :2]).fit().resid, powers)[1])


PEERS: dict[str, Statistic] = {
    "distance correlation": lambda x, y: float(dcor.distance_correlation(x, y)),
    "HSIC": lambda x, y: Hsic().statistic(x[:, None], y[:, None]),
    "Chatterjee's xi": lambda x, y: stats.chatterjeexi(x, y).statistic,
    "Pearson": lambda x, y: abs(stats.pearsonr(x, y).statistic),
    "RESET": lambda x, y: -reset_p(x, y),
    "Breusch-Pagan": lambda x, y: -breusch_pagan_p(x, y),
}
#: Too slow for many draws of many points.
SLOW_PEERS: dict[str, Statistic] = {
    "MGC": lambda x, y: MGC().statistic(x[:, None], y[:, None]),
    "HHG": lambda x, y: HHG().statistic(x[:, None], y[:, None]),
}
