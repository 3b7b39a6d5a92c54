"""Prometheus metrics. Under gunicorn each worker writes its own files in one folder, and a scrape adds them up."""

import fcntl
import hashlib
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_args

from flask import current_app
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from plotsignal.answers import Answer
from plotsignal.options import MAX_MONITOR_LENGTH
from plotsignal.plot import OUTAGES, Direction, Notice
from plotsignal.web.exchange import Exchange, current

BUCKETS_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
OUTCOMES = ("signal", "null", "error")
#: One check is enough to page for an outage, at this p-value or less.
OUTAGE_P = 1e-4
JUDGING_ROUTES = ("/v1/classify", "/v2/")


class Monitors:
    """The monitor labels that have series. They cannot be removed, so their number is capped, over all workers."""

    def __init__(self, limit: int, folder: Path | None) -> None:
        self.limit = limit
        self.file = folder / "monitors" if folder else None
        self._known: set[str] = set()

    def accept(self, monitor: str) -> bool:
        key = hashlib.sha256(monitor.encode()).hexdigest()
        if key not in self._known and len(self._known) < self.limit:
            if self.file is None:
                self._known.add(key)
            else:
                # On a full disk the label counts as one too many.
                with suppress(OSError):
                    self._claim(key, self.file)
        return key in self._known

    def _claim(self, key: str, path: Path) -> None:
        with path.open("a+") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            self._known.update(file.read().split())
            if key not in self._known and len(self._known) < self.limit:
                print(key, file=file, flush=True)
                self._known.add(key)


class Metrics:
    def __init__(self, max_monitors: int) -> None:
        self.folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
        self.monitors = Monitors(max_monitors, Path(self.folder) if self.folder else None)
        self.registry = registry = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"plotsignal_{name}", meaning, labels, registry=registry)

        def latest(name: str, meaning: str) -> Gauge:
            name = f"plotsignal_monitor_{name}"
            return Gauge(name, meaning, ["monitor"], registry=registry, multiprocess_mode="mostrecent")

        durations = Histogram(
            "plotsignal_request_duration_seconds",
            "Time to answer, with the upload and the queue.",
            ["route"],
            buckets=BUCKETS_SECONDS,
            registry=registry,
        )
        # Looking a series up by its labels costs more than counting in it.
        self._duration = cache(durations.labels)
        self._requests = cache(counter("requests", "Requests answered.", "route", "status").labels)
        self._verdicts = cache(counter("verdicts", "Plots judged.", "verdict").labels)
        self._checks = counter("monitor_checks", "Requests with a monitor label, by outcome.", "monitor", "verdict")
        self._signals = counter("monitor_signals", "Signals against a reference, by direction.", "monitor", "direction")
        self._dropped = counter("monitor_dropped", "Checks left out because there are too many monitor labels.")
        self._probability = latest("signal_probability", "The signal probability of the latest check.")
        self._effect_size = latest("effect_size", "The effect size of the latest check.")
        self._loss_ratio = latest("loss_ratio", "The loss over the reference's, in the latest check that had both.")
        self._outage = latest("last_outage_timestamp_seconds", "When a check last found an outage beyond doubt.")
        self._checked = latest("last_check_timestamp_seconds", "When the latest verdict was given.")
        for verdict in ("signal", "null"):
            self._verdicts(verdict)

    def count_verdicts(self, answers: Sequence[Answer]) -> None:
        for answer in answers:
            self._verdicts(answer.verdict).inc()

    def record(self, exchange: Exchange, seconds: float) -> None:
        self._requests(exchange.route, exchange.status).inc()
        # Refusals are quick, and would make an overloaded service look fast.
        if exchange.status == 200:
            self._duration(exchange.route).observe(seconds)
        if exchange.monitor is not None:
            self._record_check(exchange.monitor, exchange.answer if exchange.status == 200 else None)

    def _record_check(self, monitor: str, answer: Answer | None) -> None:
        if not self.monitors.accept(monitor):
            self._dropped.inc()
            return
        # All the series start together, so that Prometheus sees the first step of each.
        for outcome in OUTCOMES:
            self._checks.labels(monitor, outcome).inc(outcome == (answer.verdict if answer else "error"))
        for direction in get_args(Direction):
            self._signals.labels(monitor, direction).inc(answer is not None and answer.direction == direction)
        if answer:
            now = time.time()
            if answer.loss and answer.loss.ratio is not None:
                self._loss_ratio.labels(monitor).set(answer.loss.ratio)
            if is_outage(answer):
                self._outage.labels(monitor).set(now)
            self._probability.labels(monitor).set(answer.probabilities.signal)
            self._effect_size.labels(monitor).set(answer.effect_size)
            self._checked.labels(monitor).set(now)

    def exposition(self) -> bytes:
        if not self.folder:
            return generate_latest(self.registry)
        registry = CollectorRegistry()
        MultiProcessCollector(registry, self.folder)
        return generate_latest(registry)


def note_monitor(options: Mapping[str, Any]) -> None:
    """Called before the options are checked, so that a check which fails is counted under its label too."""
    monitor = options.get("monitor")
    if isinstance(monitor, str) and 0 < len(monitor) <= MAX_MONITOR_LENGTH:
        exchange = current.get()
        if exchange.route.startswith(JUDGING_ROUTES):
            exchange.monitor = monitor


def note_answers(answers: Sequence[Answer]) -> None:
    """Count a request's verdicts. For its monitor a batch is one check, for which its gravest result stands."""
    exchange, metrics = current.get(), app_metrics()
    metrics.count_verdicts(answers)
    if exchange.monitor is None or not answers:
        return
    exchange.answer = max(answers, key=gravity)
    if not metrics.monitors.accept(exchange.monitor):
        detail = (
            f"The service already has {metrics.monitors.limit:,} monitor labels, so this check is in no metric and "
            "can raise no alert. Reuse a label, or raise PLOTSIGNAL_MAX_MONITORS."
        )
        exchange.answer.warnings.append(Notice("too_many_monitors", detail))


def is_outage(answer: Answer) -> bool:
    return answer.pattern in OUTAGES and (answer.p_adjusted or answer.p_value) <= OUTAGE_P


def gravity(answer: Answer) -> tuple[float, ...]:
    """So that a segment which has got better hides none that has got worse, nor a drift an outage."""
    direction = {"worse": 1, "better": -1}.get(answer.direction or "", 0)
    return answer.signal, is_outage(answer), direction, -answer.p_value, answer.effect_size


def app_metrics() -> Metrics:
    return current_app.extensions["metrics"]
