"""Which lines of text are a panel's title, and which those of its axes."""

from plotsignal.readers.images.axes.labels import Labels
from plotsignal.readers.images.axes.margins import SLACK, TOP, Margin, Placed
from plotsignal.readers.images.axes.text import Line

#: A title stands no further than this from its labels or its panel, in heights of a capital.
REACH = 7


def heading(panel: int, margin: Margin, labels: Labels, taken: set[Line]) -> list[Line]:
    """The lines that head one side of a panel, from the nearest outwards. `taken` holds every axis' labels."""
    own = margin.panels[panel]
    row = labels.row if labels.margin is margin and labels.row and labels.row[0].line in taken else []
    edge = max([own.far - SLACK * own.depth, *(it.place.far for it in row)])
    following = [other.near for other in margin.panels if other.near > edge and other.start < own.middle < other.end]
    limit = min(following, default=edge + own.depth)
    # A title above the first column may start at the figure's edge.
    is_first = margin.side == TOP and own.start < min(other.end for other in margin.panels)
    found = [
        it
        for it in margin.lines
        if edge - 0.6 * it.line.size < it.place.near < limit
        and own.start - 0.2 * own.length * is_first < it.place.middle < own.end
    ]
    limit = min([limit, *(it.place.near for it in found if it.line in taken and following and it not in row)])
    found = [it for it in found if it.line not in taken and it.place.near < limit and runs_along(it, margin, panel)]
    if following:
        # Between two panels, the widest gap parts the text of one from that of the other.
        fars = [max(edge, own.far), *(it.place.far for it in found)]
        gaps = [near - far for near, far in zip([*(it.place.near for it in found), limit], fars, strict=True)]
        found = found[: gaps.index(max(gaps))]
    if not found or found[0].place.near - edge > REACH * found[0].line.size + SLACK * own.depth:
        return []
    block = found[:1]
    for place, line in found[1:]:
        last = block[-1].place
        is_aligned = min(abs(place.start - last.start), abs(place.middle - last.middle)) < 1.5 * line.size
        if is_aligned and place.near - last.far < 2.5 * line.size:
            block.append(Placed(place, line))
    return [it.line for it in block[:3]]


def runs_along(it: Placed, margin: Margin, panel: int) -> bool:
    """Whether a line runs along the side, or is a level title at the middle of a vertical one."""
    own = margin.panels[panel]
    is_central = abs(it.place.middle - own.middle) < 0.05 * own.length
    return bool(it.line.turn) == margin.is_vertical or (is_central and len(it.line.text) < 20)


def common_heading(margin: Margin, taken: set[Line]) -> list[Line]:
    """The one title that a grid of facets has on this side."""
    start, end = min(panel.start for panel in margin.panels), max(panel.end for panel in margin.panels)
    edge = max(panel.far for panel in margin.panels)
    return [
        line
        for place, line in margin.lines
        if 0 < place.near - edge < 2 * REACH * line.size
        and abs(place.middle - (start + end) / 2) < 0.06 * (end - start)
        and line not in taken
    ][:1]


def joined(lines: list[Line]) -> str:
    """In reading order, for the sides where that runs inwards."""
    return " ".join(line.text for line in reversed(lines))
