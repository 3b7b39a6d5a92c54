"""The only file that touches gunicorn's internals. They move in patch releases, so pyproject.toml pins the version.

gunicorn's threaded worker gives a thread to a connection that has sent nothing, reads without a deadline, queues
without a bound, and blocks its loop while it closes a connection. In this subclass the loop collects each request's
headers, refuses what there is no room for, and keeps threads in reserve for the probes.
"""

import logging
import socket
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from gunicorn import glogging
from gunicorn.http.errors import LimitRequestHeaders, ParseException
from gunicorn.http.unreader import SocketUnreader
from gunicorn.workers.gthread import TConn, ThreadWorker

from plotsignal.web import logs
from plotsignal.web.admission import Admission, Busy, Ticket
from plotsignal.web.bodies import BODY_READ
from plotsignal.web.connections import END_OF_HEAD, MAX_HEAD_BYTES, Watchlist, fault_in_head, receive
from plotsignal.web.exchange import Exchange
from plotsignal.web.problems import raw_problem

#: These pass however busy the worker is. Their answers are quick and small.
EXEMPT = (b"GET /health/", b"GET /v2/health/", b"GET /v2/models/plotsignal/ready ", b"GET /metrics ")
#: An upload that is slower than this, on average, has stalled.
MIN_BYTES_PER_SECOND = 10_000
SEND_SECONDS = 60


class Logger(glogging.Logger):
    """Writes gunicorn's messages, Python's warnings and the libraries' records as lines of JSON."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers[0].setFormatter(logs.Formatter())
        logging.basicConfig(handlers=self.error_log.handlers, force=True)
        logging.captureWarnings(True)


class TimedReader(SocketUnreader):
    """Reads a body against a deadline that arriving bytes extend, so that a trickle times out as a stall does."""

    max_seconds = seconds_left = 0.0

    def chunk(self, size_hint: int | None = None) -> bytes:
        if self.seconds_left <= 0:
            raise TimeoutError
        start = time.monotonic()
        self.sock.settimeout(self.seconds_left)
        try:
            data = super().chunk(size_hint)
        finally:
            self.sock.settimeout(SEND_SECONDS)
        earned = len(data) / MIN_BYTES_PER_SECOND - (time.monotonic() - start)
        self.seconds_left = min(self.max_seconds, self.seconds_left + earned)
        return data


class Worker(ThreadWorker):
    """The methods from `handle_request` down run in the threads, and those above it in the event loop."""

    def load_wsgi(self) -> None:
        super().load_wsgi()
        self.flask: Any = self.wsgi  # type: ignore[has-type]
        self.wsgi = self.call_flask
        self.admission = Admission(self.app.settings)
        self.admitted: set[TConn] = set()
        self.watched = Watchlist(self.poller, self.app.settings.upload_seconds, self.count_closed)

    def count_closed(self) -> None:
        self.nr_conns -= 1

    def murder_pending(self) -> None:
        """gunicorn calls this on every turn of its loop."""
        self.watched.close_overdue()

    def set_accept_enabled(self, enabled: bool) -> None:
        """A stopping worker closes the port at once. New callers would wait on it, only to be cut off."""
        super().set_accept_enabled(enabled)
        if not self.alive and not enabled:
            for listener in self.sockets:
                for _ in range(self.cfg.backlog):
                    self.accept(listener)
                listener.close()
            self.sockets: list[Any] = []

    def enqueue_req(self, conn: TConn) -> None:
        """Called whenever a connection may have more of a request's head. Only a whole head gets a thread."""
        if not conn.initialized:
            conn.init()
            conn.parser.unreader = TimedReader(conn.sock)
            conn.sock.setblocking(False)
        head = conn.parser.unreader.take_buffered()
        if (arrived := b"" if END_OF_HEAD in head else receive(conn.sock, MAX_HEAD_BYTES)) is None:
            self.watched.close(conn.sock)
            return
        conn.parser.unreader.unread(head := head + arrived)
        if END_OF_HEAD not in head:
            if fault := fault_in_head(head):
                self.refuse(conn, head, fault[0], "invalid_http", fault[1])
            else:
                self.watched.add(conn.sock, lambda _: self.enqueue_req(conn))
        elif (exempt := head.startswith(EXEMPT)) or len(self.admitted) < self.app.settings.max_requests:
            self.watched.remove(conn.sock)
            if not exempt:
                self.admitted.add(conn)
            super().enqueue_req(conn)
        else:
            self.refuse(conn, head, 503, "busy", Busy("its queue is full").detail)

    def refuse(self, conn: TConn, head: bytes, status: int, code: str, detail: str) -> None:
        """Without parsing or a thread, so that refusing costs a fraction of answering."""
        self.send_problem(conn.sock, status, code, detail, protocol=head.partition(b" ")[2].startswith(b"/v2"))
        self.watched.linger(conn.sock)

    def send_problem(self, client: socket.socket, status: int, code: str, detail: str, protocol: bool = False) -> None:
        exchange = Exchange(status=status, code=code)
        self.flask.wsgi_app.report(exchange)
        with suppress(OSError):
            client.send(raw_problem(status, code, detail, protocol, exchange.request_id))

    def finish_request(self, conn: TConn, future: Future[bool]) -> None:
        self.admitted.discard(conn)
        conn.sock.setblocking(False)
        # A panic in a Rust library is no `Exception`, so neither Flask nor gunicorn catches it.
        if error := future.exception():
            self.handle_error(None, conn.sock, None, error)
        if not error and future.result():
            super().finish_request(conn, future)
        else:
            self.watched.linger(conn.sock)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        conn.sock.settimeout(SEND_SECONDS)
        conn.parser.unreader.seconds_left = conn.parser.unreader.max_seconds = self.app.settings.upload_seconds
        # Writing times out when the caller does not read its answer.
        with Ticket(self.admission), suppress(TimeoutError):
            return super().handle_request(req, conn)
        return False

    def call_flask(self, environ: dict[str, Any], start_response: Any) -> Any:
        """An answer that comes before its body is read closes the connection. The loop discards the rest."""
        response = self.flask(environ, start_response)
        has_body = environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ
        if has_body and BODY_READ not in environ:
            start_response.__self__.force_close()
        return response

    def _keepalive_after(self, conn: TConn, keepalive: bool) -> bool:
        """No kept connection has a body left to drain."""
        return keepalive

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """A request that is not valid HTTP never reaches Flask. gunicorn would send a page, and log the URL."""
        if isinstance(exc, ParseException):
            detail = f"The request is not valid HTTP: {str(exc)[:200]}. Data go in the body, and a URL's spaces as %20."
            self.send_problem(client, 431 if isinstance(exc, LimitRequestHeaders) else 400, "invalid_http", detail)
        else:
            logs.fault(exc)
            self.send_problem(client, 500, "internal_error", "The service failed. Its log has the cause.")
