"""Several plots in one picture, each under its name and its verdict."""

import math
from collections.abc import Sequence

from plotsignal.render.canvas import GREEN, GREY, INK, RED, Box, Canvas, Text, fitted
from plotsignal.render.chart import draw_chart
from plotsignal.render.options import Design, Format
from plotsignal.render.picture import draw_verdict, p_figure
from plotsignal.result import Result

WIDTH, HEIGHT, TOP = 440, 350, 76


def draw_sheet(parts: Sequence[tuple[str, Result | str]], noun: str, design: Design | None, format: Format) -> bytes:
    """Each part is a name with its result, or with the reason why it has none. `noun` is what the parts are called."""
    columns = max(math.ceil(math.sqrt(len(parts))), 2)
    canvas = Canvas(columns * WIDTH, TOP + math.ceil(len(parts) / columns) * HEIGHT)
    for index, (name, result) in enumerate(parts):
        left, top = index % columns * WIDTH + 16, TOP + index // columns * HEIGHT
        if isinstance(result, str):
            finding, colour = f"Not judged. {result}", GREY
        else:
            finding, colour = f"{result.headline}, {p_figure(result)}", RED if result.signal else GREEN
            draw_chart(canvas, Box(left - 4, top + 42, left + WIDTH - 20, top + HEIGHT - 8), result, design)
        canvas.add(Text(fitted(name, 14, WIDTH - 28), left, top + 18, 14, INK))
        canvas.add(Text(fitted(finding, 12, WIDTH - 28), left, top + 36, 12, colour))
    judged = [result for _, result in parts if isinstance(result, Result)]
    signals = sum(result.signal for result in judged)
    details = f"{len(parts) - len(judged):,} not judged" * (len(parts) > len(judged))
    draw_verdict(canvas, signals > 0, f"A signal in {signals or 'none'} of these {len(judged)} {noun}", details)
    return canvas.encode(format)
