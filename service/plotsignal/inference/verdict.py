"""From findings to the figures of the answer."""

import math
from collections.abc import Sequence

from plotsignal.inference.case import Case
from plotsignal.inference.evidence import Criteria, Evidence
from plotsignal.inference.examine import Finding, examine
from plotsignal.inference.images import examine_image
from plotsignal.inference.passes import run_together
from plotsignal.networks.calibration import chance_of_structure
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Notice
from plotsignal.stats.effect import Effect

#: The null tables are simulated down to about 1e-4 and extended beyond by their tails, which are not worth quoting
#: past this. It leaves room to adjust for a million comparisons.
LEAST_P = 1e-12


def weigh(cases: Sequence[Case], criteria: Criteria, models: ModelStore) -> list[Evidence]:
    named_from = -math.log(criteria.alpha) - 1e-9
    examinations = [(examine_image if case.plot.reading else examine)(case, models, named_from) for case in cases]
    findings = run_together(examinations)
    return [conclude(case, finding, criteria, models) for case, finding in zip(cases, findings, strict=True)]


def conclude(case: Case, finding: Finding, criteria: Criteria, models: ModelStore) -> Evidence:
    surprise = finding.surprise
    p_value = min(max(math.exp(-surprise), LEAST_P), 1.0)
    effect = at_least_as_seen(finding.effect, p_value)
    # Whole units say no more than a small sample does, however many rows they hold.
    n = min(effect.n, 100) if finding.least_p else effect.n
    probability = chance_of_structure(models["verdict"], surprise, n) * chance_of_reaching(effect, criteria)
    # The probability never flatly contradicts the verdict at the usual alpha.
    if p_value <= Criteria.alpha and effect.bound >= criteria.min_effect:
        probability = max(probability, 0.2)
    else:
        probability = min(probability, 0.8)
    warnings = case.warnings + finding.warnings
    if finding.least_p > criteria.alpha:
        detail = f"So few units cannot give a p-value under {finding.least_p:.2g}, whatever they show. Send more."
        warnings += (Notice("too_few_units", detail),)
    # The networks were trained near the edge of detection. Far beyond it, the effect orders plots better.
    score = surprise if p_value > LEAST_P else -math.log(LEAST_P) + effect.excess / 2
    return Evidence(p_value, score, probability, effect.size, effect.bound, finding.pattern, case.judge, warnings)


def at_least_as_seen(effect: Effect, p_value: float) -> Effect:
    """The network sees what no grid describes well, and no pattern is so surprising with a smaller effect."""
    surprise = -math.log(p_value)
    excess = 2 * surprise - math.log1p(math.pi * surprise) - 1
    return Effect(excess, 1, effect.n) if excess > max(effect.excess, 0) else effect


def chance_of_reaching(effect: Effect, criteria: Criteria) -> float:
    """That a real effect is at least `min_effect`. On the scale of √(2nI) its estimate has about unit error."""
    root_bound, root_least = (
        math.sqrt(-effect.n * math.log1p(-(min(size, 1 - 1e-12) ** 2))) for size in (effect.bound, criteria.min_effect)
    )
    return math.erfc(root_least - root_bound) / 2
