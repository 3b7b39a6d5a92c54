"""The verdict on points that were read from an image."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from plotsignal.inference.case import Case
from plotsignal.inference.examine import CERTAIN, Finding, examine
from plotsignal.inference.passes import Examination
from plotsignal.networks.calibration import surprise_of_score
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Plot
from plotsignal.readers.images.censoring import without_artefacts
from plotsignal.stats.effect import dependence
from plotsignal.stats.ranks import rank

#: The t statistic of the slope that lost and stray markers may give to least-squares residuals.
MISREAD_T = 1.2


def examine_image(case: Case, models: ModelStore, named_from: float) -> Examination[Finding]:
    """What slips through the repairs is allowed for by the detector's table of how surprising null images are."""
    assert case.plot.reading is not None
    finding = yield from examine(repaired(case), models, named_from)
    if case.plot.kind == "qq":
        return finding
    surprise = surprise_of_score(models["detector"], finding.surprise, case.plot.reading.overplotted)
    if surprise > CERTAIN and case.judge in (None, "distribution"):
        # Redrawing dilutes the structure. Once that is beyond doubt, its strength is better read from all the ink.
        seen = dependence(rank(case.plot).y_ranks)
        finding = replace(finding, effect=max(finding.effect, seen, key=lambda effect: effect.size))
    return replace(finding, surprise=surprise)


def repaired(case: Case) -> Case:
    seen = case.plot
    assert seen.reading is not None
    if seen.kind == "qq":
        return replace(case, plot=along_the_curve(seen))
    plot = without_artefacts(seen, seen.reading)
    if case.judge in ("mean", "quantile"):
        # Pixels have no zero, so only a level that changes along x can count.
        plot = replace(plot, y=plot.y - (plot.y.mean() if case.judge == "mean" else np.quantile(plot.y, case.tau)))
    elif seen.kind == "residual" and is_fitted(seen):
        plot = replace(plot, y=plot.y - slope(plot) * plot.x)
    return replace(case, plot=plot)


def slope(plot: Plot) -> float:
    centred = plot.x - plot.x.mean()
    return float(centred @ plot.y / (centred @ centred or 1))


def is_fitted(plot: Plot) -> bool:
    """Whether least squares seems to have removed the line. Reading and redrawing tilt it a little again."""
    t = abs(slope(plot)) * plot.x.std() / plot.y.std() * math.sqrt(len(plot.x))
    # Rows of ties are not residuals from a line, and a tilt would put each row in order.
    return t < MISREAD_T and len(np.unique(plot.y)) > len(plot.y) / 2


def along_the_curve(plot: Plot) -> Plot:
    """The sample that a Q-Q plot's curve stands for. It is normal if the curve is straight, however many of the
    markers in its crowded middle were missed."""
    n, x, y = len(plot.x), plot.x[plot.x_order], plot.y[plot.y_order]
    scores = ndtri((np.arange(n) + 0.5) / n)
    places = np.interp(scores, scores[[0, -1]], x[[0, -1]])
    return replace(plot, x=places, y=np.interp(places, x, y), reading=None)
