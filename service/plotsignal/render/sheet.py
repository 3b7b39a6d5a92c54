"""Several plots in one picture, each under its name and its verdict."""

import math
import textwrap
from collections.abc import Sequence

from plotsignal.errors import InputError
from plotsignal.render.canvas import GREEN, GREY, INK, RED, Box, Canvas, Text, fitted
from plotsignal.render.chart import draw_chart
from plotsignal.render.heading import draw_verdict, p_figure
from plotsignal.render.options import Design, Format
from plotsignal.result import Result

WIDTH, HEIGHT, TOP = 440, 350, 76
#: Of more plots than this, those with a signal are drawn first.
MOST_DRAWN = 20
#: A name, with the plot's result or the reason why it has none.
Named = tuple[str, Result | InputError]


def panel_name(number: int, title: str | None) -> str:
    return f"Panel {number} ({title})" if title else f"Panel {number}"


def draw_sheet(
    parts: Sequence[Named], noun: str, design: Design | None, format: Format, most: int = MOST_DRAWN
) -> bytes:
    """`noun` is what the plots are called. A Q-Q plot keeps its own design."""
    judged = [result for _, result in parts if isinstance(result, Result)]
    signals = sum(result.signal for result in judged)
    notes = [f"{len(parts) - len(judged):,} not judged"] * (len(parts) > len(judged))
    if len(parts) > most:
        notes.append(f"{most} of {len(parts):,} drawn")
        parts = sorted(parts, key=lambda part: not (isinstance(part[1], Result) and part[1].signal))[:most]
    columns = 3 if len(parts) == 3 else max(math.ceil(math.sqrt(len(parts))), 2)
    canvas = Canvas(columns * WIDTH, TOP + math.ceil(len(parts) / columns) * HEIGHT)
    draw_verdict(canvas, signals > 0, f"A signal in {signals or 'none'} of {len(judged):,} {noun}", "  ·  ".join(notes))
    for index, (name, result) in enumerate(parts):
        left, top = index % columns * WIDTH + 16, TOP + index // columns * HEIGHT
        if isinstance(result, Result):
            lines, colour = [f"{result.headline}, {p_figure(result)}"], RED if result.signal else GREEN
            area = Box(left - 4, top + 42, left + WIDTH - 20, top + HEIGHT - 8)
            draw_chart(canvas, area, result, None if result.given.kind == "qq" else design)
        else:
            lines, colour = textwrap.wrap(f"Not judged. {result.detail}", 58, max_lines=8), GREY
        canvas.add(Text(fitted(name, 14, WIDTH - 28), left, top + 18, 14, INK))
        canvas.add(
            *(Text(fitted(text, 12, WIDTH - 28), left, top + 36 + 17 * k, 12, colour) for k, text in enumerate(lines))
        )
    return canvas.encode(format)
