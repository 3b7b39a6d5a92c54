"""Which lines of text are a panel's title, and which those of its axes.

`taken` holds the lines that are known to be something else, such as tick labels.
"""

from plotsignal.readers.images.axes.labels import Labels
from plotsignal.readers.images.axes.margins import BOTTOM, SLACK, TOP, Margin, Place, Placed
from plotsignal.readers.images.axes.text import Line

#: A title stands no further than this from its labels or its panel, in heights of a capital.
REACH = 7


def axis_titles(margin: Margin, labels: list[Labels], taken: set[Line]) -> list[list[Line]]:
    """The title of each panel's axis on this side. A grid of facets may have one for all."""
    titles = [heading(panel, margin, own, taken) for panel, own in enumerate(labels)]
    start, end = min(panel.start for panel in margin.panels), max(panel.end for panel in margin.panels)
    edge = max(panel.far for panel in margin.panels)
    central = [
        line
        for place, line in margin.lines
        if 0 < place.near - edge < 2 * REACH * line.size
        and abs(place.middle - (start + end) / 2) < 0.06 * (end - start)
        and line not in taken
    ][:1]
    is_common = len(titles) > 1 and all(title[:1] == central for title in titles if title)
    return [title or central for title in titles] if is_common else titles


def panel_title(panel: int, top: Margin, right: Margin, labels: Labels, taken: set[Line]) -> str:
    """A grid of facets names its columns along the top, and its rows down the right."""
    title, last = joined(heading(panel, top, labels, taken)), right.in_line(panel)[-1]
    strips = [
        line.text
        for line in heading(last, right, labels, taken)[:1]
        if line.turn and line.box[0] - right.panels[last].far < 2 * line.size and len(top.panels) > 1
    ]
    if strips and not title:
        title = joined(heading(top.in_line(panel)[-1], top, labels, taken))
    return ", ".join(filter(None, [title, *strips]))


def heading(panel: int, margin: Margin, labels: Labels, taken: set[Line]) -> list[Line]:
    """The lines that head one side of a panel, from the nearest outwards."""
    own = margin.panels[panel]
    row = [it for it in labels.row if labels.margin is margin and it.line in taken]
    edge = max([own.far - SLACK * own.depth, *(it.place.far for it in row)])
    following = [other.near for other in margin.panels if other.near > edge and other.start < own.middle < other.end]
    limit = min(following, default=edge + own.depth)
    # A title above a panel may start over its axis' labels.
    neighbours = [other.end for other in margin.panels if other.end < own.start + SLACK * own.length]
    start = max([own.start - 0.3 * own.length, *neighbours]) if margin.side == TOP else own.start
    found = [
        it
        for it in margin.lines
        if edge - 0.6 * it.line.size < it.place.near < limit
        and start < it.place.middle < own.end
        and it.line not in taken
        and is_placed_as_title(it, own, margin)
    ]
    if following and margin.side == BOTTOM:
        # The widest gap parts an axis' title from the title of the panel below.
        fars = [max(edge, own.far), *(it.place.far for it in found)]
        gaps = [near - far for near, far in zip([*(it.place.near for it in found), limit], fars, strict=True)]
        found = found[: gaps.index(max(gaps))]
    if not found or found[0].place.near - edge > REACH * found[0].line.size + SLACK * own.depth:
        return []
    # The label of a point may stick out between a panel and its title.
    centred = [it for it in found[:2] if abs(it.place.middle - own.middle) < SLACK * own.length]
    if centred and centred[0].place.near - found[0].place.far < found[0].line.size:
        found = found[found.index(centred[0]) :]
    block = found[:1]
    for it in found[1:]:
        last = block[-1].place
        is_aligned = min(abs(it.place.start - last.start), abs(it.place.middle - last.middle)) < 1.5 * it.line.size
        if is_aligned and it.place.near - last.far < 2.5 * it.line.size:
            block.append(it)
    return [it.line for it in block[:3]]


def is_placed_as_title(it: Placed, panel: Place, margin: Margin) -> bool:
    """Titles are centred on their side or flush with an end of it, unlike a legend or the label of a point."""
    place, slack = it.place, 2 * SLACK * panel.length
    if bool(it.line.turn) != margin.is_vertical:
        return abs(place.middle - panel.middle) < slack / 2 and len(it.line.text) < 20
    is_flush = place.start < panel.start + slack or (margin.side != TOP and abs(place.end - panel.end) < slack)
    return is_flush or abs(place.middle - panel.middle) < slack


def joined(lines: list[Line]) -> str:
    """In reading order, for the sides where that runs inwards."""
    return " ".join(line.text for line in reversed(lines))
