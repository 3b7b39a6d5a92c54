"""The verdict and the figures above a picture."""

import numpy as np

from plotsignal.render.canvas import GREEN, INK, PAPER, RED, Box, Canvas, Paths, Text, fitted
from plotsignal.result import Result


def draw_verdict(canvas: Canvas, is_signal: bool, headline: str, details: str) -> None:
    canvas.add(
        Paths([Box(16, 18, 100, 44).outline], fill=RED if is_signal else GREEN),
        Text("SIGNAL" if is_signal else "NULL", 58, 36, 14, PAPER, "middle", bold=True),
        Text(fitted(headline, 17, canvas.width - 124), 112, 37, 17, INK),
        Text(fitted(details, 12, canvas.width - 124), 112, 58),
    )


def p_text(p_value: float) -> str:
    return "< 0.00001" if p_value < 1e-5 else np.format_float_positional(p_value, 2, fractional=False, trim="-")


def p_figure(result: Result) -> str:
    p = p_text(result.p_adjusted or result.evidence.p_value)
    return "adjusted " * (result.p_adjusted is not None) + (f"p {p}" if "<" in p else f"p = {p}")


def figures(result: Result) -> str:
    plot = result.given
    parts = [p_figure(result), f"effect size {result.evidence.effect_size:.2f}", f"{len(plot.x):,} points"]
    parts += [f"{plot.dropped:,} dropped"] if plot.dropped else []
    return "  ·  ".join(parts + [f"warning: {notice.code.replace('_', ' ')}" for notice in result.warnings])
