"""The p-value of a lineup that people have looked at."""

import math
import sys

from plotsignal.errors import Unusable
from plotsignal.lineups.schemas import Jury, JuryVerdict


def verdict(jury: Jury) -> JuryVerdict:
    """P(X ≥ detections). A fractional count lies proportionally between its neighbours, as in Li and others (2024)."""
    if jury.detections > jury.evaluations:
        raise Unusable(
            "invalid_counts",
            f"There are {jury.detections:g} detections in only {jury.evaluations} evaluations. Check the counts.",
        )
    below, share = math.floor(jury.detections), jury.detections % 1
    p_value = (1 - share) * at_least(below, jury) + (share * at_least(below + 1, jury) if share else 0)
    return JuryVerdict(
        p_value=min(max(p_value, sys.float_info.min), 1.0),
        method="binomial" if jury.dirichlet_alpha is None else "beta-binomial",
    )


def at_least(count: int, jury: Jury) -> float:
    """Viewers of one lineup share its panels, some of which catch the eye by chance (VanderPlas and others 2021)."""
    from scipy.stats import betabinom, binom  # Slow to import, and no other request needs it.

    viewers, alpha = jury.evaluations, jury.dirichlet_alpha
    if alpha is None:
        return float(binom.sf(count - 1, viewers, 1 / jury.size))
    # The tail is summed, since `sf` takes it from 1 and so loses small values.
    return float(betabinom.pmf(range(count, viewers + 1), viewers, alpha, (jury.size - 1) * alpha).sum())
