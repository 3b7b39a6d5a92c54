"""Which lines of text are an axis' tick labels, and which its multiplier or offset."""

from dataclasses import replace
from statistics import median
from typing import NamedTuple

from plotsignal.readers.images.axes.margins import BOTTOM, LEFT, RIGHT, SLACK, Margin, Place, Placed
from plotsignal.readers.images.axes.numbers import MULTIPLIER, find_offset, is_number, split_labels, to_offset
from plotsignal.readers.images.axes.scales import SURE, Scale, Tick, fit_scale
from plotsignal.readers.images.axes.text import Line

MOST_TICKS = 60
#: How far labels may stand from their panel, in heights of a capital.
REACH = 4.5


class Labels(NamedTuple):
    margin: Margin
    row: list[Placed]
    #: As the labels alone give it, without their offset.
    scale: Scale | None


def find_labels(panel: int, usual: Margin, opposite: Margin, inside: list[Line]) -> Labels:
    """A panel's own labels, or those that it shares with the panels in line with it."""
    labels = beside(panel, usual)
    if labels.scale:
        return labels
    # Spreadsheets draw their axes through zero, with the labels among the markers.
    crossing = max(rows(usual.placed([line for line in inside if is_number(line.text)]), usual), key=len, default=[])
    if len(crossing) > 2 and (scale := to_scale(crossing, usual.panels[panel], usual)):
        return Labels(usual, crossing, scale)
    return labels if labels.row else beside(panel, opposite)


def beside(panel: int, margin: Margin) -> Labels:
    own, is_usual = margin.panels[panel], margin.side in (LEFT, BOTTOM)
    facing = [
        it
        for it in margin.lines
        if it.place.near + it.line.size > own.far - SLACK * own.depth
        and abs(it.place.middle - own.middle) < (0.5 + SLACK) * own.length + 2
    ]
    edges = [margin.panels[other] for other in margin.in_line(panel)]
    nearby: list[list[Placed]] = []
    for row in rows(facing, margin):
        near, size = median(it.place.near for it in row), median(it.line.size for it in row)
        # On the right, the labels of a colour bar stand not much further off.
        reach = (REACH * size + SLACK * own.depth) * (0.45 if margin.side == RIGHT and not row[0].line.turn else 1)
        within = [it for it in row if abs(it.place.middle - own.middle) < own.length / 2 + size / 3]
        if near - own.far < reach:
            # A lone number that is nearer to the next panel is that panel's title.
            is_next_title = len(edges) > 1 and edges[1].near - row[0].place.far < near - own.far
            clear = [it for it in within if it.line.sureness > 0.5 and not MULTIPLIER.match(it.line.text)]
            if len(clear) > 1 or count_numbers(within) > 1 or (count_numbers(clear) and not is_next_title):
                nearby.append(row)
        elif nearby:
            # Even labels that make no scale show that those further out are another axis'.
            break
        elif count_numbers(within) > 1:
            # Shared labels may stand by a panel that we were not told of, such as a histogram in a scatterplot matrix.
            is_behind = is_usual and near - edges[-1].far < own.depth * (0.25 if len(margin.panels) == 1 else 1.5)
            if is_behind or any(-size < near - edge.far < reach for edge in edges):
                nearby.append(row)
    nearby.sort(key=count_numbers, reverse=True)
    for row in nearby:
        if (row is nearby[0] or count_numbers(row) > 2) and (scale := to_scale(row, own, margin)):
            return Labels(margin, row, scale)
    return Labels(margin, nearby[0] if nearby else [], None)


def count_numbers(row: list[Placed]) -> int:
    return sum(is_number(label) for it in row for label, _ in split_labels(it.line.text))


def rows(lines: list[Placed], margin: Margin) -> list[list[Placed]]:
    """Lines that stand level with each other, or flush on a vertical axis, from the innermost row outwards."""

    def is_aligned(one: Placed, other: Placed) -> bool:
        near, far = one.place.near - other.place.near, one.place.far - other.place.far
        apart = min(abs(near), abs(far), abs(near + far) / 2) if margin.is_vertical else abs(near + far) / 2
        return apart < 0.55 * one.line.size

    found = []
    while lines:
        # The longest row first, so that a stray line cannot take a part of it.
        found.append(max(([it for it in lines if is_aligned(seed, it)] for seed in lines[:5]), key=len))
        lines = [it for it in lines if it not in found[-1]]
    return sorted(found, key=lambda row: row[len(row) // 2].place.near)


def to_scale(row: list[Placed], panel: Place, margin: Margin) -> Scale | None:
    size = median(it.line.size for it in row)
    ticks = []
    for place, line in row:
        # At the ends of an axis stand the neighbours' labels, and those that were moved in to be flush with it.
        is_inside = panel.start + size / 2 < place.start and place.end < panel.end - size / 2
        parts = split_labels(line.text) if bool(line.turn) == margin.is_vertical else [(line.text, 0.5)]
        for label, share in parts:
            pixel = place.middle + (share - 0.5) * place.length * (-1 if line.turn > 0 else 1)
            ticks.append(Tick(pixel, label, line.sureness ** (1 / len(parts)), is_inside))
    return fit_scale(sorted(ticks), panel.length, size, margin.is_vertical) if 1 < len(ticks) <= MOST_TICKS else None


def offset_notes(panel: int, labels: Labels, taken: set[Line]) -> list[Line]:
    """What may be the labels' multiplier or offset: above a vertical axis, or under the end of a level one."""
    margin, row, scale = labels
    if not scale:
        return []
    own, size = margin.panels[panel], median(it.line.size for it in row)
    near, far = median(it.place.near for it in row), median(it.place.far for it in row)
    slack = 2.5 * size + SLACK * own.length
    notes = []
    for place, line in margin.lines:
        if margin.is_vertical:
            is_there = -slack < place.middle - own.start < slack / 2 and -3 * size < place.far - near < 2 * size
        else:
            is_there = abs(place.end - own.end) < slack + size and -size < place.near - far < 2.5 * size
        if is_there and line not in taken and find_offset(line.text, line.sureness > SURE):
            notes.append(line)
    return notes


def with_offset(scale: Scale | None, notes: list[Line]) -> Scale | None:
    """A note that cannot be read for sure leaves the values unknown."""
    for note in notes:
        offset = to_offset(find_offset(note.text, True)) if note.sureness > SURE else None
        if not scale or not offset or scale.is_log:
            return None
        scale = replace(scale, intercept=scale.intercept * offset[0] + offset[1], slope=scale.slope * offset[0])
    return scale
