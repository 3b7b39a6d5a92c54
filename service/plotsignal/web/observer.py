"""Gives every request an id, a line in the log and its place in the metrics."""

import re
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from plotsignal.web import admission, logs
from plotsignal.web.exchange import Exchange, current
from plotsignal.web.metrics import Metrics

#: An id from a proxy is kept if it looks like one.
REQUEST_ID = re.compile(r"[A-Za-z0-9_.:=-]{1,100}")
#: What Kubernetes and load balancers ask every few seconds. These need no token.
PROBES = re.compile(r"(/v2)?/health/(live|ready)|/v2/models/[^/]+(/versions/[^/]+)?/ready")


class Observer:
    """WSGI middleware, which costs less than Flask's hooks and sees what they would miss."""

    def __init__(self, app: WSGIApplication, metrics: Metrics, log_requests: bool) -> None:
        self.app = app
        self.metrics = metrics
        self.log_requests = log_requests

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        exchange = Exchange()
        if REQUEST_ID.fullmatch(given := environ.get("HTTP_X_REQUEST_ID", "")):
            exchange.request_id = given

        def start(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            exchange.status = int(status[:3])
            admission.end_turn(next((int(value) for name, value in headers if name == "Content-Length"), 0))
            return start_response(status, [*headers, ("X-Request-Id", exchange.request_id)], exc_info)

        reset = current.set(exchange)
        try:
            return self.app(environ, start)
        finally:
            current.reset(reset)
            path = environ["PATH_INFO"]
            # Probes and scrapes would drown the rest.
            if exchange.status != 200 or not (path == "/metrics" or PROBES.fullmatch(path)):
                self.report(exchange)

    def report(self, exchange: Exchange) -> None:
        seconds = time.perf_counter() - exchange.started
        self.metrics.record(exchange, seconds)
        if self.log_requests:
            logs.request(exchange, seconds)
