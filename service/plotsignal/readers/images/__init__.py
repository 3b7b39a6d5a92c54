"""Plot images: from the bytes of a picture to the points that it shows."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from plotsignal.arrays import Bools
from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Kind, Notice, Plot, Reading
from plotsignal.readers.images.decode import decode, looks_like_image
from plotsignal.readers.images.layout import Layout, bounds, distances_outside, find_layout, whole_pixels
from plotsignal.readers.images.markers import Markers, find_markers
from plotsignal.readers.images.ties import restore_ties

__all__ = ["looks_like_image", "read_panels", "read_plot"]

LEAST_BELIEF = 0.3
FEWEST_MARKERS = 3
#: From this share of estimated points on, the caller is told.
NOTABLE_OVERPLOTTING = 0.25


def read_plot(data: bytes, kind: Kind, models: ModelStore, max_pixels: int) -> Plot:
    """The points of an image of one plot: x in pixels, and y in minus pixels so that it points up."""
    plots = read_panels(data, kind, models, max_pixels)
    if len(plots) > 1:
        raise Unusable(
            "multiple_panels",
            f"The image holds {len(plots)} panels. Crop it to one, or send it to /v1/lineup/evaluate to judge each.",
        )
    return plots[0]


def read_panels(data: bytes, kind: Kind, models: ModelStore, max_pixels: int) -> list[Plot]:
    """The points of each panel of a grid, in reading order."""
    image = decode(data, max_pixels)
    layout = find_layout(image, models["layout"])
    if layout.belief < LEAST_BELIEF:
        raise not_a_scatterplot(image, "it looks like another kind of chart or picture")
    margin = layout.cell_px + layout.marker_px
    region = whole_pixels(bounds(layout.panels) + margin * np.array([-1, -1, 1, 1]), image)
    markers = find_markers(image, region, layout.marker_px, models["detector"])
    outside = distances_outside(markers.centres, layout.panels)
    # The boxes are estimates, so a marker just outside one counts, if it is beyond doubt.
    accepted = (outside.min(axis=0) < markers.is_clear * layout.cell_px) & ~markers.is_stray
    owners = np.where(accepted, outside.argmin(axis=0), -1)
    members = [owners == panel for panel in range(len(layout.panels))]
    plots = [to_plot(markers, chosen, layout, kind) for chosen in members if chosen.sum() >= FEWEST_MARKERS]
    if not plots:
        raise not_a_scatterplot(image, "no markers were found in it")
    return plots


def to_plot(markers: Markers, chosen: Bools, layout: Layout, kind: Kind) -> Plot:
    centres = markers.centres[chosen]
    x, y = (restore_ties(values, markers.marker_px) for values in centres.T.copy())
    # A marker half under a legend's edge is as good as hidden.
    covers = layout.covers + (markers.marker_px / 2 + layout.cell_px / 5) * np.array([-1, -1, 1, 1])
    covers = covers[((covers[:, :2] < centres.max(axis=0)) & (covers[:, 2:] > centres.min(axis=0))).all(axis=1)]
    reading = Reading(markers.doubt[chosen], covers[:, [0, 3, 2, 1]] * (1, -1, 1, -1))
    return Plot(x, -y, kind, source="image", reading=reading, warnings=tuple(notices(reading)))


def notices(reading: Reading) -> Iterator[Notice]:
    if reading.overplotted >= NOTABLE_OVERPLOTTING:
        yield Notice(
            "overplotted",
            f"About {reading.overplotted:.0%} of the points overlap too much to be told apart, and are estimated from "
            "the ink. Weak structure may be missed; send the points, or draw smaller markers.",
        )
    if len(reading.covers):
        yield Notice("covered", "A legend or text box lies over the plot. The area under it is not judged.")


def not_a_scatterplot(image: Image.Image, reason: str) -> Unusable:
    return Unusable(
        "not_a_scatterplot",
        f"The image of {image.width} x {image.height} pixels does not show a scatterplot: {reason}. "
        "Send a plot with one marker for each observation, cropped to that plot, or send the points themselves.",
    )
