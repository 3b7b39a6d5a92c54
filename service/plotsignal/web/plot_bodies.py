"""Describes, for OpenAPI, the bodies that hold a plot. `plotsignal.readers` reads them, faster than a schema could."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from plotsignal.render.options import MEDIA_TYPES
from plotsignal.web.routing import Content

Cell = float | str | bool | None
Rows = list[dict[str, Cell] | list[Cell]]
Columns = dict[str, list[Cell]]

EXAMPLE_X = list(range(-10, 11))
EXAMPLE: dict[str, Any] = {"x": EXAMPLE_X, "y": [x * x for x in EXAMPLE_X]}


class PlotObject(BaseModel):
    """Columns as arrays under their names, or rows under `points`, or an image. Options may stand beside them.

    A bare array of rows is read too. It is left out of this schema, since client generators cannot use such a union.
    """

    model_config = ConfigDict(extra="allow", json_schema_extra={"examples": [EXAMPLE]})

    points: Rows | Columns | None = Field(None, description="The rows, as records or as [x, y] pairs.")
    image: str | None = Field(None, description="A plot image in base64, bare or as a data URL.")
    reference: Rows | Columns | None = Field(None, description="The model's good days, with the same columns.")


FILE = {"type": "string", "format": "binary"}

PLOT_BODY: Content = {
    "application/json": PlotObject,
    "text/csv": {"type": "string", "examples": ["x,y\n" + "".join(f"{x},{x * x}\n" for x in EXAMPLE_X)]},
    "multipart/form-data": {"type": "object", "required": ["file"], "properties": {"file": FILE, "reference": FILE}},
    "image/png": FILE,
    "application/octet-stream": FILE
    | {"description": "Any table or image, gzipped or not. The bytes tell the format."},
}
PICTURE: Content = dict.fromkeys(MEDIA_TYPES.values(), FILE)


class ListedPlot(PlotObject):
    """A plot, as a single request would send it. Its own options outrank those of the batch."""

    id: str | float | None = Field(None, description="Names the result. It is the position, from 1, if left out.")


class BatchJson(PlotObject):
    """A list of plots under `plots`, or one table to split. `reference` serves each plot that has none of its own."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"plots": [{"id": "curve", **EXAMPLE}]}]})

    plots: list[ListedPlot] | None = None


BATCH_BODY = {kind: schema for kind, schema in PLOT_BODY.items() if kind != "image/png"} | {
    "application/json": BatchJson
}
