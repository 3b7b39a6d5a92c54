"""statsmodels, SciPy, scikit-learn, seaborn and pandas."""

from collections.abc import Callable, Iterator
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
import seaborn
import statsmodels.api as sm
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from numpy.random import Generator
from PIL import Image
from scipy import stats
from sklearn.metrics import PredictionErrorDisplay

from training.draws import chance
from training.images.diagnostics.study import Study
from training.images.fits import ACTUAL, FITTED
from training.images.scene import Scene, pick

STYLES = {"default": 10, "ggplot": 2, "seaborn-v0_8": 3, "seaborn-v0_8-whitegrid": 3, "bmh": 1, "dark_background": 1}
NAMES = ["age", "weight", "income", "dose", "price"]


def residual(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    how = pick(rng, ["scatter", "seaborn", "sklearn"])
    if how == "sklearn":
        PredictionErrorDisplay.from_predictions(fit.model.endog, fit.fittedvalues, ax=axes, subsample=None)
        return "residual"
    if how == "seaborn":
        seaborn.residplot(x=fit.fittedvalues, y=fit.resid, lowess=chance(rng, 0.5), ax=axes, line_kws={"color": "red"})
    else:
        axes.scatter(fit.fittedvalues, fit.resid, **look)
        axes.axhline(0, color=pick(rng, ["r", "k", "grey"]), linestyle=pick(rng, ["-", "--", ":"]))
    axes.set(
        title=pick(rng, ["Residuals vs Fitted", "Residual plot", ""]), xlabel=pick(rng, FITTED), ylabel="Residuals"
    )
    label_extremes(rng, axes, fit.fittedvalues, fit.resid)
    return "residual"


def label_extremes(rng: Generator, axes: Axes, x: np.ndarray, y: np.ndarray) -> None:
    for row in np.argsort(-np.abs(y))[: pick(rng, [0, 3], [2, 1])]:
        axes.annotate(str(row), (x[row], y[row]))


def qq(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    if chance(rng, 0.4):
        stats.probplot(fit.resid, plot=axes)
    else:
        line = pick(rng, ["45", "s", "q", "r", None])
        sm.qqplot(fit.resid, line=line, fit=line == "45", ax=axes, alpha=look["alpha"])
        axes.set_title(pick(rng, ["Normal Q-Q", "QQ plot of residuals", ""]))
    return "qq"


def scale_location(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    y = np.sqrt(np.abs(fit.get_influence().resid_studentized_internal))
    seaborn.regplot(x=fit.fittedvalues, y=y, lowess=True, ax=axes, scatter_kws=look, line_kws={"color": "red"})
    axes.set(title="Scale-Location", xlabel="Fitted values", ylabel=r"$\sqrt{|\mathrm{Standardized\ Residuals}|}$")
    label_extremes(rng, axes, fit.fittedvalues, y)
    return "scale_location"


def leverage(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    influence = fit.get_influence()
    x, y = influence.hat_matrix_diag, influence.resid_studentized_internal
    seaborn.regplot(x=x, y=y, lowess=True, ax=axes, scatter_kws=look, line_kws={"color": "red"})
    axes.set(title="Residuals vs Leverage", xlabel="Leverage", ylabel="Standardized Residuals", ylim=axes.get_ylim())
    grid = np.linspace(1e-3, x.max(), 50)
    axes.plot(grid, np.sqrt(0.5 * len(fit.params) * (1 - grid) / grid), "r--", label="Cook's distance")
    label_extremes(rng, axes, x, y)
    return "leverage"


def predictions(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    actual = fit.model.endog
    if chance(rng, 0.3):
        PredictionErrorDisplay.from_predictions(
            actual, fit.fittedvalues, kind="actual_vs_predicted", ax=axes, subsample=None
        )
        return "actual_vs_predicted"
    predicted_title = pick(
        rng, ["Predicted", "Predicted price", "Fitted values", "Predictions", "y_pred", r"$\hat{y}$"]
    )
    actual_title = {"y_pred": "y_test", r"$\hat{y}$": "$y$"}.get(predicted_title) or pick(rng, ACTUAL)
    (x, x_title), (y, y_title) = [(fit.fittedvalues, predicted_title), (actual, actual_title)][:: pick(rng, [1, -1])]
    axes.scatter(x, y, **look)
    if chance(rng, 0.8):
        axes.plot(*[[actual.min(), actual.max()]] * 2, pick(rng, ["k--", "r", "r--"]), lw=pick(rng, [1, 2, 4]))
    axes.set(xlabel=x_title, ylabel=y_title, title=pick(rng, ["Actual vs Predicted", "Linear regression", ""]))
    return "actual_vs_predicted"


def histogram(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    seaborn.histplot(fit.resid, kde=chance(rng, 0.5), ax=axes)
    axes.set(title="Histogram of residuals", xlabel="Residuals")
    return "other"


def contours(rng: Generator, axes: Axes, fit: Any, look: dict[str, Any]) -> str:
    x, y = np.meshgrid(*[np.linspace(-2, 2, 40)] * 2)
    a, b, c = rng.uniform(0.5, 2, 3)
    lines = axes.contour(x, y, np.sin(a * x) * np.cos(b * y) + c * x * y / 4, int(rng.integers(5, 20)))
    if chance(rng, 0.6):
        axes.clabel(lines)
    return "other"


Panel = Callable[[Generator, Axes, Any, dict[str, Any]], str]
#: For each figure, the panels that it may hold.
PANELS: dict[str, list[list[Panel]]] = {
    "python_sheet": [
        [residual, qq, scale_location, leverage],
        [residual, qq, scale_location, leverage],
        [residual, qq, histogram, predictions],
        [residual, qq],
        [residual, histogram, qq],
    ],
    "python_residual": [[residual], [predictions, residual]],
    "python_qq": [[qq]],
    "python_predictions": [[predictions]],
    "python_contour": [[contours]],
}


def matrix(rng: Generator, study: Study) -> tuple[Figure, dict[Axes, str]]:
    table = pd.DataFrame(np.column_stack([study.x, study.y])[:300], columns=NAMES[: study.x.shape[1] + 1])
    if chance(rng, 0.5):
        grid = pd.plotting.scatter_matrix(table, diagonal=pick(rng, ["hist", "kde"]))
    else:
        grid = seaborn.pairplot(table, corner=chance(rng, 0.3), diag_kind=pick(rng, ["hist", "kde"])).axes
    looks = {axes: "other" if row == column else "scatter" for (row, column), axes in np.ndenumerate(grid) if axes}
    return grid[-1, 0].figure, looks


def diagnostics(rng: Generator, study: Study) -> tuple[Figure, dict[Axes, str]]:
    fit, panels = sm.OLS(study.y, sm.add_constant(study.x)).fit(), pick(rng, PANELS[study.figure])
    look = {"s": pick(rng, [36, 36, 20, 10]), "alpha": pick(rng, [1, 0.5, 0.7])}
    look |= pick(rng, [{}, {"edgecolors": "k"}, {"facecolors": "none", "edgecolors": "C0"}], [4, 1, 1])
    shape = (2, 2) if len(panels) == 4 else (1, len(panels))
    figure, grid = pyplot.subplots(*shape, squeeze=False, layout="tight")
    if shape[1] > shape[0]:
        figure.set_size_inches(figure.get_size_inches() * [shape[1] ** 0.5, 0.7])
    return figure, {axes: panel(rng, axes, fit, look) for axes, panel in zip(grid.flat, panels, strict=True)}


def with_python(studies: list[Study]) -> Iterator[Scene]:
    pyplot.switch_backend("agg")
    for study in studies:
        rng = np.random.default_rng(study.seed)
        size = {"figure.figsize": (study.width / study.dpi, study.height / study.dpi), "figure.dpi": study.dpi}
        with matplotlib.style.context([pick(rng, list(STYLES), list(STYLES.values())), size]):
            figure, looks = (matrix if study.figure == "python_matrix" else diagnostics)(rng, study)
            figure.canvas.draw()
        yield located(figure, looks)
        pyplot.close(figure)


def located(figure: Figure, looks: dict[Axes, str]) -> Scene:
    canvas = figure.canvas
    assert isinstance(canvas, FigureCanvasAgg)
    image = Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB")
    series = [(np.empty((0, 2)), 0.0)]
    for axes in looks:
        for dots in axes.collections:
            if isinstance(dots, PathCollection):
                width = np.ptp(np.asarray(dots.get_paths()[0].vertices)[:, 0]) * dots.get_sizes()[0] ** 0.5
                series.append((axes.transData.transform(dots.get_offsets()), width + 0.5))
        lines = [line for line in axes.lines if line.get_marker() == "o"]
        series += [(axes.transData.transform(line.get_xydata()), line.get_markersize() + 1) for line in lines]
    points = np.vstack([centres for centres, _ in series]) * (1, -1) + (0, image.height)
    boxes = [np.array(axes.bbox.extents)[[0, 3, 2, 1]] * (1, -1, 1, -1) + (0, image.height) * 2 for axes in looks]
    marker_px = np.mean([size for _, size in series[1:]] or [6]) * figure.dpi / 72
    # Agg moves markers to whole pixels.
    return Scene(image, np.floor(points + 0.5) + 0.5, float(marker_px), boxes, [], list(looks.values()))
