"""Metrics for Evidently's reports and tests. They need `pip install 'plotsignal[evidently]'`."""

import base64
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from evidently import BinaryClassification, DataDefinition, Dataset, Regression
from evidently.core.metric_types import BoundTest, SingleValue, SingleValueCalculation, SingleValueMetric
from evidently.core.report import Context
from evidently.legacy.renderers.html_widgets import CounterData, counter, plotly_figure
from evidently.tests import eq

from plotsignal.answers import Answer
from plotsignal.api import Classifier
from plotsignal.errors import Unusable
from plotsignal.render.sheet import draw_sheet
from plotsignal.search.schemas import Judged

__all__ = ["ResidualPValue", "ResidualSignal"]

MOST_PICTURES = 2
classifier = Classifier()


class ResidualMetric(SingleValueMetric):
    #: The name of a regression or classification in the data definition.
    task: str = "default"
    #: Options of `plotsignal.classify` or `plotsignal.classify_batch`, such as `alpha` or `group_by`.
    options: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)


class ResidualSignal(ResidualMetric):
    """The number of plots whose verdict is signal: 0 or 1, or more in a batch. Its default test demands 0."""

    def _default_tests(self, context: Context) -> list[BoundTest]:
        return [eq(0).for_metric().bind_single(self.get_fingerprint())]

    _default_tests_with_reference = _default_tests


class ResidualPValue(ResidualMetric):
    """The p-value, or a batch's least adjusted one. The verdict also asks for an effect, so test `ResidualSignal`."""


class SignalCalculation(SingleValueCalculation[ResidualSignal]):
    def display_name(self) -> str:
        return "Signals in the residuals"

    def calculate(self, context: Context, current_data: Dataset, reference_data: Dataset | None) -> SingleValue:
        answers = judge(self.metric, current_data, reference_data)
        result = self.result(sum(answer.signal for answer in answers))
        counters = [
            CounterData.int(self.display_name(), int(result.value)),
            CounterData.int("Plots judged", len(answers)),
        ]
        result.widget = [counter(counters=counters), plotly_figure(title="plotsignal", figure=picture(answers))]
        return result


class PValueCalculation(SingleValueCalculation[ResidualPValue]):
    def display_name(self) -> str:
        return "p-value of the residuals"

    def calculate(self, context: Context, current_data: Dataset, reference_data: Dataset | None) -> SingleValue:
        answers = judge(self.metric, current_data, reference_data)
        return self.result(min(answer.p_adjusted or answer.p_value for answer in answers))


def judge(metric: ResidualMetric, current: Dataset, reference: Dataset | None) -> Sequence[Answer]:
    """One answer, or those of a batch. A batch in which nothing could be judged is an error, and no pass."""
    definition = current.data_definition
    task = definition.get_regression(metric.task) or definition.get_classification(metric.task)
    data, columns = with_columns(current, definition, task)
    earlier = None if reference is None else with_columns(reference, definition, task)[0]
    answer = classifier.classify_any(data, reference=earlier, **columns | metric.options)
    if isinstance(answer, Answer):
        return [answer]
    if not (answers := [entry for entry in answer.results if isinstance(entry, Answer)]):
        raise Unusable("too_few_points", "No plot of the batch could be judged. `classify_batch` gives the reasons.")
    return answers


def with_columns(dataset: Dataset, definition: DataDefinition, task: Any) -> tuple[Any, dict[str, Any]]:
    """The table, and the options that name its columns. Without a task, plotsignal looks for the usual names."""
    table, columns = dataset.as_dataframe(), {"time": definition.timestamp} if definition.timestamp else {}
    if task is None:
        return table, columns
    if isinstance(task, Regression):
        return table, columns | {"y_true": task.target, "y_pred": task.prediction}
    if not task.prediction_probas:
        raise Unusable("hard_labels", "Class labels leave no residuals to look at. Define prediction_probas.")
    if isinstance(task, BinaryClassification):
        outcomes = table[task.target].eq(task.pos_label).astype(float).where(table[task.target].notna())
        columns |= {"y_true": task.target, "y_pred": task.prediction_probas}
        return table.assign(**{task.target: outcomes}), columns
    # Evidently names each column of probabilities after its class.
    table = table.rename(columns={label: f"probability of {label}" for label in task.prediction_probas})
    return table, columns | {"y_true": task.target, "y_pred": "probability of *"}


def picture(answers: Sequence[Answer]) -> go.Figure:
    """Labels are drawn into the PNG, since Evidently writes a widget's text into a script without escaping it."""
    parts = [(str(answer.id), answer.result()) for answer in answers if isinstance(answer, Judged)]
    png = draw_sheet(parts, "plots", None, "png", MOST_PICTURES) if parts else answers[0].picture()
    figure = go.Figure(
        go.Image(source=f"data:image/png;base64,{base64.b64encode(png).decode()}", hoverinfo="skip", zsmooth="fast")
    )
    figure.update_layout(height=520, margin=dict.fromkeys("lrtb", 0), plot_bgcolor="white")
    return figure.update_xaxes(visible=False).update_yaxes(visible=False)
