"""Scores the answers to diagnostic figures of real model fits, sent with no options.

python -m benchmarks.images.diagnostics FOLDER
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import plotsignal
from benchmarks.images.samples import print_scores
from plotsignal.answers import Answer
from plotsignal.readers.images.boxes import areas, shared_areas

#: The kind that each look should be given.
KINDS = {"other": None, "stripes": "residual"}


def kinds_found(answer: Answer | None, truth: dict[str, Any]) -> Iterator[bool]:
    """For each true panel: whether the answer has a panel there, of the right kind."""
    for box, look in zip(np.array(truth["panels"]), truth["looks"], strict=True):
        if answer is None or answer.panels is None:
            kind: str | None = answer.input.kind if answer else None
        else:
            shared = shared_areas(box, np.array([panel.box for panel in answer.panels]))
            kind = answer.panels[shared.argmax()].kind if shared.max() > 0.6 * areas(box) else "missed"
        yield kind == KINDS.get(look, look)


def scores(file: Path, truth: dict[str, Any]) -> Iterator[tuple[str, float]]:
    try:
        answer = plotsignal.classify(file)
    except plotsignal.InputError:
        answer = None
    is_signal, form = answer is not None and answer.signal, truth["figure"].split("_")[1]
    if form == "contour":
        yield "Contour plots refused", answer is None
    elif truth["family"] != "gaussian":
        yield "False alarms, logistic and Poisson", is_signal
    elif truth["fault"] != "none":
        yield "Clear faults found", is_signal
    elif form != "matrix":
        yield "False alarms, least squares", is_signal
        yield "Sound figures refused", answer is None
    yield from (("Kind of a panel right", is_right) for is_right in kinds_found(answer, truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    truths = {
        file: json.loads(file.with_suffix(".json").read_text()) for file in parser.parse_args().folder.glob("*.png")
    }
    print_scores(
        (name, truth["figure"].split("_")[0], value)
        for file, truth in sorted(truths.items())
        if "figure" in truth
        for name, value in scores(file, truth)
    )


if __name__ == "__main__":
    main()
