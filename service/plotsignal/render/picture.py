"""A result's picture: its verdict above its chart, or above those of an image's panels."""

from plotsignal.render.canvas import GREY, Box, Canvas, Text, fitted
from plotsignal.render.chart import draw_chart
from plotsignal.render.heading import draw_verdict, figures
from plotsignal.render.options import Design, Format
from plotsignal.render.sheet import draw_sheet, panel_name
from plotsignal.result import Result

WIDTH, HEIGHT = 880, 600


def draw_picture(result: Result, asked: Design | None, format: Format) -> bytes:
    if result.panels:
        parts = [(panel_name(number, tile.title), found) for number, (tile, found) in enumerate(result.panels, 1)]
        return draw_sheet(parts, "panels", asked, format)
    canvas = Canvas(WIDTH, HEIGHT)
    caption = draw_chart(canvas, Box(14, 74, WIDTH - 10, HEIGHT - 34), result, asked)
    draw_verdict(canvas, result.signal, result.headline, figures(result))
    canvas.add(Text(fitted(caption, 11, WIDTH - 32), 16, HEIGHT - 14, 11, GREY))
    return canvas.encode(format)
