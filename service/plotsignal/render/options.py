"""What a caller can ask of a picture."""

from typing import Literal

from pydantic import Field

from plotsignal.options import Options
from plotsignal.plot import Plot
from plotsignal.stats.scaling import normal_quantiles

Design = Literal["points", "scatter", "contour", "heatmap", "hexbin", "qq", "box", "scagnostics"]
Format = Literal["png", "svg"]

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}


class PictureOptions(Options):
    design: Design | None = Field(default=None, description="How the points are drawn. The default suits the plot.")
    format: Format = Field(default="png", description="The picture's format.")


def as_sample(plot: Plot) -> Plot:
    """What `design=qq` makes of a plot of two columns: the Q-Q plot of its y."""
    x = normal_quantiles(plot.y)
    return Plot(x, plot.y, "qq", plot.source, columns=plot.columns, dropped=plot.dropped, warnings=plot.warnings)
