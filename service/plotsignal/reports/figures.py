"""A report's pictures, as data URLs."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from plotsignal.lineups.build import hide
from plotsignal.lineups.schemas import LineupOptions
from plotsignal.plot import Plot
from plotsignal.render.canvas import Box, Canvas
from plotsignal.render.lineup import cut_into_panels, draw_lineup
from plotsignal.render.options import MEDIA_TYPES, Design, Format
from plotsignal.result import Result
from plotsignal.settings import Limits

#: In pixels. A wide picture would be too small to read on a phone, so each is drawn narrow too.
WIDE, NARROW = (800, 400), (370, 290)
#: A lineup of more rows than this shows a random sample of them.
LINEUP_ROWS, LINEUP_SIZE = 1500, 20


class Figure(NamedTuple):
    narrow: str
    wide: str | None
    caption: str


class Lineup(NamedTuple):
    panels: list[str]
    #: Counted from 1.
    position: int
    is_sample: bool


def data_url(content: bytes, format: Format) -> str:
    return f"data:{MEDIA_TYPES[format]};base64,{base64.b64encode(content).decode()}"


def figure(draw: Callable[[Canvas, Box], str], is_small: bool = False, extra_height: int = 0) -> Figure:
    """`draw` fills an area and returns its caption. A small figure is narrow on any screen."""
    urls = []
    for width, height in (NARROW,) if is_small else (NARROW, WIDE):
        canvas = Canvas(width, height + extra_height)
        caption = draw(canvas, Box(0, 0, width, canvas.height))
        urls.append(data_url(canvas.encode("svg"), "svg"))
    return Figure(urls[0], None if is_small else urls[1], caption)


def lineup_of(result: Result, limits: Limits) -> Lineup:
    # A generalised linear model is recognised only from all of its rows, so its panels are thinned afterwards.
    plot = sample(result.given) if result.null.claim.family in (None, "gaussian") else result.given
    shared = result.null.options.model_dump(include=set(LineupOptions.model_fields), exclude_unset=True)
    hidden = hide(plot, LineupOptions(**shared, size=LINEUP_SIZE), limits)
    is_level = hidden.null.judge in ("mean", "quantile") or hidden.null.response == "binary"
    # The eye cannot find the mean of stripes or of a fan without a curve.
    design: Design | None = "points" if is_level and not plot.labels else None
    is_normal = plot.reading is None or plot.reading.distribution in (None, "normal")
    picture = draw_lineup([sample(panel) for panel in hidden.panels], hidden.null, design, "png", is_normal)
    assert hidden.position is not None
    panels = [data_url(panel, "png") for panel in cut_into_panels(picture, LINEUP_SIZE)]
    return Lineup(panels, hidden.position, is_sample=len(result.given.x) > LINEUP_ROWS)


def sample(plot: Plot) -> Plot:
    if len(plot.x) > LINEUP_ROWS:
        plot = plot.take(np.sort(np.random.default_rng(0).choice(len(plot.x), LINEUP_ROWS, replace=False)))
    return replace(plot, reference=sample(plot.reference)) if plot.reference else plot
