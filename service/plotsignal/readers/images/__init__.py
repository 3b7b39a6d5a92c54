"""Plot images: from the bytes of a picture to the plots that its panels show."""

from collections import Counter
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy.special import logit

from plotsignal.errors import Unusable
from plotsignal.networks.store import ModelStore
from plotsignal.plot import Kind, Plot, Shows, Tile
from plotsignal.readers.images.axes import Axes, read_axes
from plotsignal.readers.images.boxes import areas, distances_outside, grown, shared_areas, whole_pixels
from plotsignal.readers.images.close_up import OTHER_FROM, SURELY_MARKERS, joined, look_closer
from plotsignal.readers.images.decode import decode, looks_like_image
from plotsignal.readers.images.kinds import recognise
from plotsignal.readers.images.markers import MOST_PIXELS, find_markers
from plotsignal.readers.images.overview import LOOKS, Sighting, find_panels
from plotsignal.readers.images.panel import Panel
from plotsignal.readers.images.plots import claims_normality, to_plot
from plotsignal.readers.images.ties import restore_ties
from plotsignal.readers.images.titles import meanings

__all__ = ["looks_like_image", "only_plot", "read_panels", "read_plot", "read_sheet"]

FEWEST_MARKERS, LEAST_SIDE_PX = 3, 32
#: One panel is seldom mistaken for more than this many.
MOST_PARTS = 4


def read_plot(data: bytes, kind: Kind | None, models: ModelStore, max_pixels: int) -> Plot:
    """The first plot of an image. If there are several panels, its `sheet` lists them all."""
    tiles = read_sheet(data, kind, models, max_pixels)
    plot = next(tile.plot for tile in tiles if tile.plot)
    return replace(plot, sheet=tuple(tiles)) if len(tiles) > 1 or tiles[0].refusal else plot


def only_plot(plot: Plot) -> Plot:
    """For the routes that take one plot."""
    if (count := sum(tile.plot is not None for tile in plot.sheet)) > 1:
        detail = f"The image holds {count} plots. Crop it to one, or send it to /v1/classify, which answers for each."
        raise Unusable("multiple_panels", detail)
    return plot


def read_panels(data: bytes, kind: Kind | None, models: ModelStore, max_pixels: int) -> list[Plot]:
    """The plots of a lineup, which are all of one kind: unless it is given, the commonest."""
    tiles = read_sheet(data, kind, models, max_pixels, alike=True)
    return [tile.plot for tile in tiles if tile.plot]


def read_sheet(data: bytes, kind: Kind | None, models: ModelStore, max_pixels: int, alike: bool = False) -> list[Tile]:
    """Every panel of an image, in reading order. At least one of them has a plot."""
    image = decode(data, max_pixels)
    sightings = find_panels(image, models["panels"]) if min(image.size) >= LEAST_SIDE_PX else []
    if all(logit(sighting.looks["other"]) > OTHER_FROM for sighting in sightings):
        raise not_a_scatterplot(image, "it looks like another kind of chart or picture")
    if alike:
        # One panel that was passed over would shift the numbers of all that follow.
        looks = {look: float(np.median([sighting.looks[look] for sighting in sightings])) for look in LOOKS}
        sightings = [replace(sighting, looks=looks) for sighting in sightings]
    boxes = np.array([sighting.box for sighting in sightings])
    axes = read_axes(image, boxes, models)
    is_bare = not any(text.x or text.y for text in axes) and sum(bool(text.title) for text in axes) <= 1
    overlap = any((shared_areas(box, boxes) > 0.05 * areas(box)).sum() > 1 for box in boxes)
    if (is_bare or overlap) and len(axes) <= MOST_PARTS and (whole := joined(image, sightings, models["layout"])):
        sightings, boxes = [whole], whole.box[None]
        axes = read_axes(image, boxes, models)
    found = [read_panel(image, sightings, index, axes[index], models) for index in range(len(boxes))]
    if not (panels := [panel for panel in found if panel]):
        raise not_a_scatterplot(image, "it holds no markers, or lines join them")
    shown: list[Shows] = [kind or recognise(panel) for panel in panels]
    shown = [Counter(shown).most_common(1)[0][0]] * len(shown) if alike else shown
    is_normal = claims_normality(panels, shown) or kind == "qq"
    plots = {panel: to_plot(panel, shows, is_normal) for panel, shows in zip(panels, shown, strict=True)}
    return [
        Tile(tuple(box), text.title, plots[panel] if panel else None, refusal(panel, plots[panel] if panel else None))
        for box, text, panel in zip(boxes.round(1).tolist(), axes, found, strict=True)
    ]


def read_panel(
    image: Image.Image, sightings: list[Sighting], index: int, axes: Axes, models: ModelStore
) -> Panel | None:
    """None for another kind of chart."""
    sighting, boxes = sightings[index], np.array([sighting.box for sighting in sightings])
    has_markers, covers = look_closer(image, sighting, bool(axes.notes), models["layout"])
    # A solid Q-Q curve is easily taken for a line.
    if not has_markers and not ("qq" in meanings(axes.title) and sighting.looks["other"] < 0.95):
        return None
    region = whole_pixels(grown(sighting.box, sighting.error_px + sighting.marker_px), image)
    most_pixels = MOST_PIXELS * areas(sighting.box) / areas(boxes).sum()
    markers = find_markers(image, region, sighting.marker_px, most_pixels, models["detector"])
    outside = distances_outside(markers.centres, boxes)
    # The boxes are estimates, so a marker just outside one counts, if it is beyond doubt.
    reach = sighting.error_px * np.where(markers.is_clear, 2, 0.5)
    is_own = (outside[index] < reach) & (outside.argmin(axis=0) == index) & ~markers.is_stray
    centres = markers.centres[is_own]
    if len(centres) < FEWEST_MARKERS:
        return None
    if markers.are_invented and logit(sighting.looks["other"]) > SURELY_MARKERS:
        return None
    # A marker half under a legend's edge is as good as hidden.
    covers = grown(covers, markers.marker_px / 2)
    covers = covers[((covers[:, :2] < centres.max(axis=0)) & (covers[:, 2:] > centres.min(axis=0))).all(axis=1)]
    tied = np.array([restore_ties(values, markers.marker_px) for values in centres.T.copy()])
    return Panel.of(tied, axes, sighting.looks, markers.doubt[is_own], covers, markers.marker_px)


def refusal(panel: Panel | None, plot: Plot | None) -> Unusable | None:
    """Why a panel is not to be judged."""
    if panel is None or plot is None or plot.reading is None:
        return Unusable("not_a_scatterplot", "The panel holds another kind of chart, or no markers.")
    shows, reading = plot.reading.shows, plot.reading
    if shows == "qq" and reading.distribution is None:
        detail = "This Q-Q plot has had its line taken out, and its axes cannot be read. Draw it with its line."
        return Unusable("unreadable_axes", detail)
    if reading.is_discrete and shows in ("qq", "scale_location", "leverage") and reading.distribution != "uniform":
        return Unusable(
            "no_normality_claimed",
            "These are the residuals of a model that claims no normality, such as a logistic or Poisson fit, and a "
            "sound one gives this panel a pattern too. Send the residuals against the predictions, or the model's "
            f"table. To judge the panel as it is, add kind={plot.kind}.",
        )
    if shows == "leverage" and "cook" in panel.x.says | panel.y.says:
        return Unusable("by_construction", "Cook's distance grows with leverage in every model.")
    return None


def not_a_scatterplot(image: Image.Image, reason: str) -> Unusable:
    return Unusable(
        "not_a_scatterplot",
        f"The image of {image.width} x {image.height} pixels does not show a scatterplot: {reason}. "
        "Send a plot with one marker for each observation, or send the points themselves.",
    )
