"""The Python API. The web routes and the command line call it too, so all three give one answer."""

import io
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Unpack, overload

from pydantic import BaseModel

from plotsignal import search, verdict
from plotsignal.answers import Answer, Deployment, Measurement, ModelCard, Picture
from plotsignal.errors import Unreadable, Unusable
from plotsignal.keywords import (
    BatchKeywords,
    Data,
    EvaluateKeywords,
    JuryKeywords,
    Keywords,
    LineupKeywords,
    PictureKeywords,
    PowerKeywords,
    ReportKeywords,
)
from plotsignal.lineups import build, jury, power, reading
from plotsignal.lineups.evaluate import evaluate
from plotsignal.lineups.schemas import (
    EvaluateRequest,
    Evaluation,
    Jury,
    JuryVerdict,
    Lineup,
    LineupOptions,
    LineupRequest,
    Power,
    PowerRequest,
)
from plotsignal.networks.store import ModelStore
from plotsignal.options import Options, Schema, parse_options
from plotsignal.readers.documents import Document, frame_document, json_document, open_table, read_document
from plotsignal.readers.fitted_models import is_fitted_model, model_table
from plotsignal.readers.plots import read_plot
from plotsignal.render.options import Format, PictureOptions, as_sample
from plotsignal.reports.schemas import Report, ReportOptions
from plotsignal.search import BatchAnswer, BatchOptions
from plotsignal.settings import Limits, Settings

__all__ = ["Answer", "BatchAnswer", "Classifier", "Picture", "Report", "Settings"]
__all__ += ["classify", "classify_batch", "draw", "measure", "model_info", "report"]
__all__ += ["evaluate_lineup", "lineup", "lineup_p_value", "lineup_power"]


class Classifier:
    """Models and limits, with a method for each route. The package's functions use one with the default settings.

    Each method takes the route's options and `reference` as keywords. Options that are checked already can be its
    second argument.
    """

    def __init__(self, settings: Settings | None = None, models: ModelStore | None = None) -> None:
        self._settings, self._models = settings, models

    @cached_property
    def settings(self) -> Settings:
        return self._settings or Settings()

    @cached_property
    def models(self) -> ModelStore:
        return self._models or ModelStore(
            self.settings.model_dir, 1, "cuda" if self.settings.device == "cuda" else "cpu"
        )

    def classify(self, data: Data, options: Options | None = None, /, **keywords: Unpack[Keywords]) -> Answer:
        """Say whether a plot shows structure."""
        document, options = self.read(Options, data, options, keywords)
        plot = read_plot(document, options, self.settings, self.models)
        return verdict.classify(plot, options, self.settings, self.models)

    def classify_batch(
        self, data: Data, options: BatchOptions | None = None, /, **keywords: Unpack[BatchKeywords]
    ) -> BatchAnswer:
        """Say which of many plots show structure: those listed, or those that an option makes of one table."""
        document, options = self.read(BatchOptions, data, options, keywords)
        return search.classify_batch(document, options, self.settings, self.models)

    def classify_any(
        self, data: Data, options: BatchOptions | None = None, /, **keywords: Unpack[BatchKeywords]
    ) -> Answer | BatchAnswer:
        """`classify_batch` if the data or the options make a batch, and otherwise `classify`."""
        document, options = self.read(BatchOptions, data, options, keywords)
        is_batch = options.splits or document.format == "plots"
        return self.classify_batch(document, options) if is_batch else self.classify(document, options)

    def report(self, data: Data, options: ReportOptions | None = None, /, **keywords: Unpack[ReportKeywords]) -> Report:
        """Explain the verdict on a plot or a batch, in one self-contained HTML page."""
        from plotsignal.reports.build import write_report

        document, options = self.read(ReportOptions, data, options, keywords)

        def search(option: str) -> BatchAnswer:
            return self.classify_batch(document, options.model_copy(update={option: "all", "include": ()}))

        return write_report(self.classify_any(document, options), options, search, self.settings)

    def measure(self, data: Data, options: Options | None = None, /, **keywords: Unpack[Keywords]) -> Measurement:
        """Measure a plot's scagnostics, from three points up."""
        return verdict.measure(read_plot(*self.read(Options, data, options, keywords), self.settings, self.models))

    def draw(
        self, data: Data, options: PictureOptions | None = None, /, **keywords: Unpack[PictureKeywords]
    ) -> Picture:
        """Draw a plot, with its verdict and the regions that caused it."""
        from plotsignal.render.picture import draw_picture

        document, options = self.read(PictureOptions, data, options, keywords)
        plot = read_plot(document, options, self.settings, self.models)
        result = verdict.judge(plot, options, self.settings, self.models)
        if options.design == "qq" and plot.kind != "qq":
            # The picture states the verdict on what it shows.
            plain = Options(alpha=options.alpha, min_effect=options.min_effect)
            result = verdict.judge(as_sample(plot), plain, self.settings, self.models)
        content = draw_picture(result, options.design, options.format)
        return Picture(content, options.format, signal=result.signal, p_value=result.evidence.p_value)

    @overload
    def lineup(self, data: Data, /, *, format: Literal["json"] = ..., **keywords: Unpack[LineupKeywords]) -> Lineup: ...
    @overload
    def lineup(self, data: Data, /, *, format: Format, **keywords: Unpack[LineupKeywords]) -> Picture: ...
    @overload
    def lineup(self, data: Data, options: LineupOptions, /) -> Lineup | Picture: ...
    def lineup(self, data: Data, options: LineupOptions | None = None, /, **keywords: Any) -> Lineup | Picture:
        """Hide a plot among null plots. With `format="png"` or `"svg"`, draw them."""
        document, options = self.read(LineupRequest, data, options, keywords)
        if reading.has_panels(document, tables := getattr(options, "panels", None), options, self.settings):
            panels = reading.read_panels(document, tables, options, self.settings, self.models)
            hidden = build.as_given(panels, options, self.settings)
        else:
            plot = reading.read_grouped(document, options, options.group, self.settings, self.models)
            hidden = build.hide(plot, options, self.settings)
        if options.format == "json":
            return build.as_answer(hidden, self.settings)
        from plotsignal.render.lineup import draw_lineup

        is_normal = options.distribution in (None, "normal") or hidden.null.plot.kind != "qq"
        content = draw_lineup(hidden.panels, hidden.null, options.design, options.format, is_normal)
        return Picture(content, options.format, seed=hidden.seed)

    def evaluate_lineup(
        self, data: Data, options: EvaluateRequest | None = None, /, **keywords: Unpack[EvaluateKeywords]
    ) -> Evaluation:
        """Pick the panel with the most structure, and judge every panel."""
        document, options = self.read(EvaluateRequest, data, options, keywords)
        panels = reading.read_panels(document, options.panels, options, self.settings, self.models)
        return evaluate(panels, options, self.settings, self.models)

    def lineup_p_value(self, counts: Jury | None = None, /, **keywords: Unpack[JuryKeywords]) -> JuryVerdict:
        """Turn the number of `detections` in so many `evaluations` by people into a p-value."""
        return jury.verdict(counts or parse_options(Jury, keywords))

    def lineup_power(
        self, data: Data, options: PowerRequest | None = None, /, **keywords: Unpack[PowerKeywords]
    ) -> Power:
        """Compare plot designs by how often viewers found the data."""
        document, options = self.read(PowerRequest, data, options, keywords)
        if options.counts is not None:
            if document.content is not None:
                raise Unusable("conflicting_options", "The body holds both 'counts' and another table. Keep one.")
            document = json_document(options.counts, self.settings)
        return power.compare(open_table(document, Options(decimal=options.decimal), self.settings), options.confidence)

    def model_info(self) -> Deployment:
        """Show the models' cards, the device in use and the limits."""
        cards = [ModelCard(**model.manifest.model_dump(), card=model.card) for model in self.models]
        limits = Limits(**self.settings.model_dump(include=set(Limits.model_fields)))
        version = self.models["verdict"].manifest.version
        return Deployment(version=version, device=self.models.device, models=cards, limits=limits)

    def read(
        self, schema: type[Schema], data: Data, options: Schema | None, keywords: Mapping[str, Any]
    ) -> tuple[Document, Schema]:
        """The data with its `reference`, and the options of the keywords together with any that the data holds."""
        document = self.document(data)
        given = {name: value for name, value in keywords.items() if value is not None}
        if is_fitted_model(data):
            # What the caller says of a model outranks what it says of itself.
            document = replace(document, fields={k: v for k, v in document.fields.items() if k not in given})
        if "reference" in given:
            before = self.document(reference := given.pop("reference"))
            document = document.with_reference(replace(before, fields={}) if is_fitted_model(reference) else before)
        if options is not None and not given:
            return document, options
        checked = {} if options is None else options.model_dump(exclude_unset=True)
        return replace(document, fields={}), parse_options(schema, checked, given, document.fields)

    def document(self, data: Data) -> Document:
        if isinstance(data, Document):
            return data
        if is_fitted_model(data):
            columns, declared = model_table(data)
            return replace(frame_document(columns, self.settings), fields=declared)
        if isinstance(data, BaseModel):
            return json_document(data.model_dump(), self.settings)
        if isinstance(data, str | os.PathLike):
            try:
                with Path(data).open("rb") as file:
                    return self.document(file)
            except OSError as error:
                raise Unreadable("unreadable_file", f"Cannot read {str(data)!r}: {error.strerror}.") from error
        if isinstance(data, io.BufferedIOBase | io.TextIOBase):
            # One byte over the limit is enough to refuse the file.
            content = data.read(self.settings.max_body_bytes + 1)
            data = content.encode() if isinstance(content, str) else content
        elif callable(getattr(type(data), "savefig", None)):
            data.savefig(image := io.BytesIO(), format="png")
            data = image.getvalue()
        if isinstance(data, bytes | bytearray | memoryview):
            return read_document(bytes(data), self.settings)
        return frame_document(data, self.settings)


_default = Classifier()
classify = _default.classify
classify_batch = _default.classify_batch
measure = _default.measure
draw = _default.draw
report = _default.report
lineup = _default.lineup
evaluate_lineup = _default.evaluate_lineup
lineup_p_value = _default.lineup_p_value
lineup_power = _default.lineup_power
model_info = _default.model_info
