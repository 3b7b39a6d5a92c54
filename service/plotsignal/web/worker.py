"""gunicorn's threaded worker, changed so that no caller can hold a thread, or the event loop, for long.

As it comes, it gives a thread to a connection that has sent nothing, reads without a deadline, queues without a bound,
and blocks its loop while it closes a connection. Here the loop collects each request's head, refuses what there is no
room for, and keeps threads in reserve for the probes.
"""

import selectors
import socket
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from gunicorn.http.errors import LimitRequestHeaders, ParseException
from gunicorn.http.unreader import SocketUnreader
from gunicorn.workers.gthread import TConn, ThreadWorker

from plotsignal.settings import Settings
from plotsignal.web import logs
from plotsignal.web.admission import Admission, Busy, Ticket
from plotsignal.web.bodies import BODY_READ
from plotsignal.web.exchange import Exchange
from plotsignal.web.problems import raw_refusal

#: These pass however busy the worker is. Their answers are quick and small.
EXEMPT = (b"GET /health/", b"GET /v2/health/", b"GET /v2/models/plotsignal/ready ", b"GET /metrics ")
MAX_HEAD_BYTES = 2**16
#: An upload that is slower than this, on average, has stalled.
MIN_BYTES_PER_SECOND = 10_000
SEND_SECONDS = 60
DISCARD_BYTES = 2**20


class TimedReader(SocketUnreader):
    """Reads a body against a deadline that arriving bytes push back, so a trickle runs out as a stall does."""

    def __init__(self, sock: socket.socket, patience_seconds: float) -> None:
        super().__init__(sock)
        self.patience_seconds = patience_seconds
        self.seconds_left = patience_seconds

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
        self.seconds_left = min(self.patience_seconds, self.seconds_left + earned)
        return data


class Worker(ThreadWorker):
    """The methods from `handle_request` down run in the threads, and those above it in the loop."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.settings: Settings = self.app.settings
        self.admission = Admission(self.settings)
        self.admitted: set[TConn] = set()
        #: Connections that the loop reads for a limited time, with their deadlines, earliest first.
        self.watched: dict[TConn, float] = {}
        self.waste = bytearray(DISCARD_BYTES)

    def load_wsgi(self) -> None:
        super().load_wsgi()
        self.flask: Any = self.wsgi  # type: ignore[has-type]
        self.wsgi = self.call_flask

    def set_accept_enabled(self, enabled: bool) -> None:
        """A stopping worker lets go of the port at once. New callers would wait on it, only to be cut off."""
        super().set_accept_enabled(enabled)
        if not self.alive and not enabled:
            for listener in self.sockets:
                for _ in range(self.cfg.backlog):
                    self.accept(listener)
                listener.close()
            self.sockets: list[Any] = []

    def enqueue_req(self, conn: TConn) -> None:
        """Called for a new connection, and for a kept one that has more to say."""
        if not conn.initialized:
            conn.init()
            conn.parser.unreader = TimedReader(conn.sock, self.settings.upload_seconds)
            conn.sock.setblocking(False)
        self.read_head(conn)

    def read_head(self, conn: TConn, readable: object = None) -> None:
        reader = conn.parser.unreader
        head = reader.take_buffered()
        try:
            if b"\r\n\r\n" not in head:
                if not (data := conn.sock.recv(MAX_HEAD_BYTES)):
                    self.drop(conn)
                    return
                head += data
        except BlockingIOError:
            pass
        except OSError:
            self.drop(conn)
            return
        reader.unread(head)
        if b"\r\n\r\n" in head:
            self.unwatch(conn)
            self.admit(conn, head)
        elif len(head) >= MAX_HEAD_BYTES:
            self.refuse(conn, head, 431, "invalid_http", "The request's headers are too long. Data go in the body.")
        elif b"\n\n" in head or (head and not head[:1].isalpha()):
            self.refuse(conn, head, 400, "invalid_http", "The request is not valid HTTP. This port has no TLS.")
        elif conn not in self.watched:
            self.watch(conn, self.read_head)

    def admit(self, conn: TConn, head: bytes) -> None:
        if not head.startswith(EXEMPT):
            if len(self.admitted) >= self.settings.max_requests:
                busy = Busy("its queue is full")
                self.refuse(conn, head, busy.status, busy.code, busy.detail)
                return
            self.admitted.add(conn)
        super().enqueue_req(conn)

    def refuse(self, conn: TConn, head: bytes, status: int, code: str, detail: str) -> None:
        """Without parsing or a thread, so that refusing costs a fraction of answering."""
        self.send_refusal(conn.sock, head.partition(b" ")[2].startswith(b"/v2"), status, code, detail)
        self.linger(conn)

    def send_refusal(self, client: socket.socket, protocol: bool, status: int, code: str, detail: str) -> None:
        exchange = Exchange(status=status, code=code)
        self.flask.wsgi_app.report(exchange)
        with suppress(OSError):
            client.send(raw_refusal(status, code, detail, protocol, exchange.request_id))

    def finish_request(self, conn: TConn, future: Future[bool]) -> None:
        self.admitted.discard(conn)
        conn.sock.setblocking(False)
        # A panic in a Rust library is no `Exception`, so neither Flask nor gunicorn catches it.
        if error := future.exception():
            self.handle_error(None, conn.sock, None, error)
        if not error and future.result():
            super().finish_request(conn, future)
        else:
            self.linger(conn)

    def linger(self, conn: TConn) -> None:
        """Close once the caller has. Many send their whole body before they read, and a reset would hide the reply."""
        self.unwatch(conn)
        try:
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self.drop(conn)
        else:
            self.watch(conn, self.discard)

    def discard(self, conn: TConn, readable: object) -> None:
        try:
            if conn.sock.recv_into(self.waste):
                return
        except BlockingIOError:
            return
        except OSError:
            pass
        self.drop(conn)

    def watch(self, conn: TConn, on_readable: Any) -> None:
        self.watched[conn] = time.monotonic() + self.settings.upload_seconds
        self.poller.register(conn.sock, selectors.EVENT_READ, partial(on_readable, conn))

    def unwatch(self, conn: TConn) -> None:
        if self.watched.pop(conn, None) is not None:
            self.poller.unregister(conn.sock)

    def drop(self, conn: TConn) -> None:
        self.unwatch(conn)
        self.nr_conns -= 1
        conn.close()

    def murder_pending(self) -> None:
        """gunicorn calls this on every turn of its loop."""
        while self.watched:
            conn, deadline = next(iter(self.watched.items()))
            if deadline > time.monotonic():
                return
            self.drop(conn)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        conn.sock.settimeout(SEND_SECONDS)
        conn.parser.unreader.seconds_left = self.settings.upload_seconds
        with Ticket(self.admission):
            try:
                return super().handle_request(req, conn)
            except TimeoutError:  # The caller does not read its answer.
                return False

    def call_flask(self, environ: dict[str, Any], start_response: Any) -> Any:
        """An answer that comes before its body is read closes the connection, and says so. The loop takes the rest."""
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
            status = 431 if isinstance(exc, LimitRequestHeaders) else 400
            detail = f"The request is not valid HTTP: {str(exc)[:200]}. Data go in the body, and a URL's spaces as %20."
            self.send_refusal(client, False, status, "invalid_http", detail)
        else:
            logs.fault(exc)
            self.send_refusal(client, False, 500, "internal_error", "The service failed. Its log has the cause.")
