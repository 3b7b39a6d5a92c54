"""One panel of markers, with all that was read of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from plotsignal.arrays import Bools, Floats
from plotsignal.readers.images.axes import Axes, Scale
from plotsignal.readers.images.titles import meanings
from plotsignal.stats.scaling import standardised


@dataclass(frozen=True, eq=False)
class Axis:
    """The markers along one axis."""

    pixels: Floats
    scale: Scale | None
    title: str
    #: Which way the values run without a scale: 1 along x, and -1 along y, whose pixels count downwards.
    direction: int

    def drawn(self, pixels: Floats) -> Floats:
        """The axis' own units where it was read, or their logarithms on a log axis; otherwise pixels."""
        if self.scale is None:
            return self.direction * pixels
        return np.log10(self.scale.values(pixels)) if self.scale.is_log else self.scale.values(pixels)

    @cached_property
    def values(self) -> Floats:
        return self.drawn(self.pixels)

    @cached_property
    def pixel(self) -> float:
        """The size of a pixel, in `values`."""
        return float(np.ptp(self.drawn(np.array([0.0, 1.0]))))

    @cached_property
    def says(self) -> frozenset[str]:
        """An axis of residuals holds no predictions, though its title may name them, as `resid(fit)` does."""
        says = meanings(self.title)
        return says - {"predicted"} if "residual" in says else says

    @property
    def is_linear(self) -> bool:
        return self.scale is not None and not self.scale.is_log

    @property
    def data(self) -> Floats:
        return np.full(len(self.pixels), np.nan) if self.scale is None else self.scale.values(self.pixels)


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    title: str
    #: Other text in it or under it.
    notes: tuple[str, ...]
    #: The chance of each of `overview.LOOKS`.
    looks: dict[str, float]
    doubt: Floats
    #: Legends over the markers, in pixels.
    covers: Floats
    marker_px: float

    @classmethod
    def of(
        cls, centres: Floats, axes: Axes, looks: dict[str, float], doubt: Floats, covers: Floats, marker_px: float
    ) -> "Panel":
        x, y = Axis(centres[0], axes.x, axes.x_title, 1), Axis(centres[1], axes.y, axes.y_title, -1)
        return cls(x, y, axes.title, axes.notes, looks, doubt, covers, marker_px)

    @cached_property
    def says(self) -> frozenset[str]:
        return meanings(self.title)

    @property
    def all_says(self) -> frozenset[str]:
        return self.says | self.x.says | self.y.says

    @cached_property
    def correlation(self) -> float:
        return float(standardised(self.x.values) @ standardised(self.y.values)) / len(self.doubt)

    def take(self, markers: Bools) -> "Panel":
        x, y = (replace(axis, pixels=axis.pixels[markers]) for axis in (self.x, self.y))
        return replace(self, x=x, y=y, doubt=self.doubt[markers])
