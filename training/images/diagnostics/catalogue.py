"""How many diagnostic figures of each sort are in each set, and of what fits."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from numpy.random import Generator

from training.draws import chance
from training.images.diagnostics.study import ERROR_FAULTS, SHAPE_FAULTS, Study, random_study
from training.images.scene import Scene, pick

#: For training, calibration and evaluation. Plotly and lattice are never trained or calibrated on.
COUNTS = {
    "base_sheet": (200, 120, 120),
    "base_residual": (120, 100, 60),
    "base_spread": (60, 30, 30),
    "base_qq": (100, 80, 60),
    "base_predictions": (30, 40, 40),
    "base_matrix": (40, 10, 10),
    "base_contour": (30, 10, 10),
    "ggplot_residual": (30, 20, 20),
    "ggplot_qq": (30, 20, 20),
    "ggplot_predictions": (10, 20, 20),
    "ggplot_sheet": (30, 10, 20),
    "ggplot_facets": (30, 10, 10),
    "ggally_matrix": (16, 3, 4),
    "ggfortify_sheet": (40, 20, 30),
    "performance_sheet": (24, 10, 20),
    "dharma_sheet": (40, 30, 30),
    "lattice_residual": (0, 0, 20),
    "lattice_qq": (0, 0, 20),
    "python_sheet": (80, 40, 60),
    "python_residual": (40, 30, 30),
    "python_qq": (40, 50, 50),
    "python_predictions": (40, 50, 50),
    "python_matrix": (10, 4, 6),
    "python_contour": (40, 10, 10),
    "plotly_sheet": (0, 0, 40),
    "plotly_qq": (0, 0, 30),
    "plotly_predictions": (0, 0, 30),
}
#: These are also drawn of sound logistic and Poisson fits.
WITH_FAMILIES = ("base_sheet", "base_residual", "ggplot_residual", "ggfortify_sheet", "dharma_sheet")
#: By the last word of a figure's name, the faults that it must show.
FAULTS = {
    "sheet": SHAPE_FAULTS + ERROR_FAULTS,
    "qq": ERROR_FAULTS,
    "residual": SHAPE_FAULTS,
    "predictions": SHAPE_FAULTS,
}


def plan(rng: Generator, figure: str) -> Study:
    form = figure.split("_")[1]
    family = pick(rng, ["gaussian", "binomial", "poisson"], [6, 2, 2]) if figure in WITH_FAMILIES else "gaussian"
    fault = pick(rng, FAULTS[form]) if family == "gaussian" and form in FAULTS and chance(rng, 0.35) else "none"
    sides = pick(rng, [(7, 5), (7, 7), (9, 7)]) if form in ("sheet", "matrix", "facets") else (6.4, 4.8)
    return random_study(rng, figure, family, fault, (9, 9) if figure == "performance_sheet" else sides)


def draw(rng: Generator, figure: str, count: int) -> Iterator[tuple[Scene, dict[str, Any]]]:
    studies = [plan(rng, figure) for _ in range(count)]
    # Only the libraries that are asked for need be installed.
    library = figure.split("_")[0] if figure.startswith(("python", "plotly")) else "r"
    render = getattr(import_module(f"training.images.diagnostics.{library}_figures"), f"with_{library}")
    for study, scene in zip(studies, render(studies), strict=True):
        assert len(scene.panels) == len(scene.looks), f"{figure} drew {len(scene.panels)} panels for {scene.looks}"
        yield scene, {"figure": figure, "family": study.family, "fault": study.fault, "n": len(study.y)}
