"""Plotly's subplots, which no network is trained on."""

from collections.abc import Iterator

import numpy as np
from plotly import graph_objects, subplots
from scipy import stats

from training.images.diagnostics.study import Study
from training.images.renderers.browser import TEMPLATES, in_browser
from training.images.scene import Scene, pick

LOOKS = {
    "plotly_sheet": ["residual", "qq", "scale_location", "other"],
    "plotly_qq": ["qq"],
    "plotly_predictions": ["actual_vs_predicted"],
}


def with_plotly(studies: list[Study]) -> Iterator[Scene]:
    """The scenes hold no points."""
    drawings = in_browser([(figure(study), study.dpi / 96) for study in studies])
    for study, drawing in zip(studies, drawings, strict=True):
        yield Scene(drawing.image, marker_px=6 * study.dpi / 96, panels=drawing.panels, looks=LOOKS[study.figure])


def figure(study: Study) -> graph_objects.Figure:
    rng, looks = np.random.default_rng(study.seed), LOOKS[study.figure]
    design = np.column_stack([np.ones(len(study.y)), study.x])
    fitted = design @ np.linalg.lstsq(design, study.y)[0]
    residuals = study.y - fitted
    spread = np.sqrt(np.abs(residuals / residuals.std()))
    panels = {
        "residual": (fitted, residuals, "Residuals vs fitted", "Prediction", "Residual"),
        "qq": (*stats.probplot(residuals, fit=False), "Q-Q plot", "Theoretical quantiles", "Sample quantiles"),
        "scale_location": (fitted, spread, "Scale-location", "Prediction", "sqrt(|residual|)"),
        "actual_vs_predicted": (study.y, fitted, "Model fit", "ground truth", "prediction"),
        "other": (residuals, None, "Distribution", "Residual", "count"),
    }
    side = round(len(looks) ** 0.5)
    result = subplots.make_subplots(
        side, side, subplot_titles=[panels[look][2] for look in looks], vertical_spacing=0.2
    )
    for index, look in enumerate(looks):
        (x, y, _, x_title, y_title), place = panels[look], {"row": index // side + 1, "col": index % side + 1}
        trace = {"type": "histogram", "x": x} if y is None else {"type": "scatter", "x": x, "y": y, "mode": "markers"}
        result.add_trace(trace, **place).update_xaxes(title=x_title, **place).update_yaxes(title=y_title, **place)
        if look in ("qq", "actual_vs_predicted"):
            ends = np.array([x.min(), x.max()])
            result.add_scatter(x=ends, y=ends * (residuals.std() if look == "qq" else 1), mode="lines", **place)
    size = {"width": study.width * 96 // study.dpi, "height": study.height * 96 // study.dpi}
    return result.update_layout(template=pick(rng, TEMPLATES), showlegend=False, **size)
