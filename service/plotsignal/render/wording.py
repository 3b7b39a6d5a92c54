"""What a picture says."""

from plotsignal.inference.case import Case
from plotsignal.inference.evidence import Criteria, Evidence
from plotsignal.plot import Plot

FINDINGS = {
    "linear": "A straight-line trend",
    "nonlinear": "A curved trend",
    "heteroskedastic": "The spread changes along x",
    "clusters": "The points fall into clusters",
    "bias": "The residuals sit off zero",
    "non_normal": "The sample is not normal",
    "other": "The distribution changes along x",
}
FOR_GROUPS = {
    "clusters": "The groups sit at different levels",
    "heteroskedastic": "The groups differ in spread",
    "other": "The groups differ in shape",
}


def headline(case: Case, evidence: Evidence, is_signal: bool, criteria: Criteria) -> str:
    plot = case.plot
    subject = {"mean": "mean residual", "quantile": f"residuals' {case.tau:.3g} quantile"}.get(case.judge or "")
    if not is_signal:
        if evidence.p_value <= criteria.alpha:
            return "Any structure is too weak to matter"
        if plot.reference:
            return f"No clear change {f'in the {subject} ' if subject else ''}from the reference"
        if subject:
            return f"The {subject} stays near zero"
        return "No clear departure from normal" if plot.kind == "qq" else "No more structure than chance would give"
    if plot.reference:
        return f"The {f'{subject} has' if subject else 'residuals have'} changed since the reference"
    if subject:
        return f"The {subject} departs from zero"
    return (FINDINGS | FOR_GROUPS if plot.x_type == "group" else FINDINGS)[evidence.pattern]


def figures(plot: Plot, evidence: Evidence) -> str:
    p_value = (
        "p < 0.00001"
        if evidence.p_value < 1e-5
        else f"p = {float(f'{evidence.p_value:.2g}'):f}".rstrip("0").rstrip(".")
    )
    parts = [p_value, f"effect size {evidence.effect_size:.2f}", f"{len(plot.x):,} points"]
    parts += [f"{plot.dropped:,} dropped"] if plot.dropped else []
    parts += [f"warning: {notice.code.replace('_', ' ')}" for notice in (*plot.warnings, *evidence.warnings)]
    return "  ·  ".join(parts)


def axis_titles(plot: Plot) -> tuple[str, str]:
    names = plot.columns
    if plot.source == "image":
        return "x, as read from the image", "y, as read from the image"
    y = f"{names['y_true']} - {names['y_pred']}" if "y_true" in names else names.get("residuals", names.get("y", "y"))
    if plot.kind == "qq":
        return "normal quantile", y
    return next((names[role] for role in ("x", "y_pred", "fitted") if role in names), "x"), y
