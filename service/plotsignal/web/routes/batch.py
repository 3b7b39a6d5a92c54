"""The verdicts of many plots."""

from pydantic import BaseModel, ConfigDict, Field, RootModel

from plotsignal.answers import Answer
from plotsignal.search import BatchAnswer, BatchOptions, classify_batch
from plotsignal.web import admission
from plotsignal.web.bodies import read_request
from plotsignal.web.context import context
from plotsignal.web.metrics import note_answers
from plotsignal.web.plot_bodies import EXAMPLE, PLOT_BODY, Columns, PlotObject, Rows
from plotsignal.web.routing import Routes

routes = Routes("batches")


class ListedPlot(PlotObject):
    """A plot, as a single request would send it. Its own options outrank those of the batch."""

    id: str | float | None = Field(None, description="Names the result. It is the position, from 1, if left out.")


class ListedPlots(BaseModel):
    model_config = ConfigDict(extra="allow")

    plots: list[ListedPlot]
    reference: Rows | Columns | None = Field(None, description="For each plot that has no reference of its own.")


class BatchJson(RootModel[ListedPlots | PlotObject | Rows]):
    """A list of plots, or one table to split."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"plots": [{"id": "curve", **EXAMPLE}]}]})


BODY = {kind: schema for kind, schema in PLOT_BODY.items() if kind != "image/png"} | {"application/json": BatchJson}


@routes.route("POST", "/v1/classify/batch", BatchAnswer, query=BatchOptions, body=BODY)
def classify_many() -> BatchAnswer:
    """Say which of many plots show structure.

    The plots are listed, or made of one table by `group_by`, `pairs` or `against`. `alpha` is the chance of any false
    alarm among them. A plot that cannot be judged gets an error of its own.
    """
    settings, models = context()
    document, options = read_request(BatchOptions, settings)
    # A small body can ask for many plots, or hold large images.
    admission.take_turn(heavy=True)
    batch = classify_batch(document, options, settings, models)
    note_answers([result for result in batch.results if isinstance(result, Answer)])
    return batch
