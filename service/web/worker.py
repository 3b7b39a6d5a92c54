"""gunicorn's threaded worker, changed so that a refused caller gets to read why."""

import socket
import sys
import time
from contextlib import suppress
from typing import Any

from gunicorn import util
from gunicorn.http.errors import LimitRequestHeaders, ParseException
from gunicorn.workers.gthread import ThreadWorker

from service.web.problems import MEDIA_TYPE, Problem

DISCARD_SECONDS = 2


class Worker(ThreadWorker):
    """Threaded, since sync workers close every connection and one slow upload would block their probes."""

    def handle_request(self, req: Any, conn: Any) -> bool:
        keep_alive = super().handle_request(req, conn)
        # Many clients read the reply only once they have sent the whole body. gunicorn hangs up after 64 kB of a body
        # that was refused unread, and they would see a broken pipe in place of the reason.
        discarded = conn.parser.finish_body(deadline=time.monotonic() + DISCARD_SECONDS, max_bytes=sys.maxsize)
        return keep_alive and discarded

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """A request that is not valid HTTP never reaches Flask, and gunicorn would answer with an HTML page."""
        if not isinstance(exc, ParseException):
            super().handle_error(req, client, addr, exc)
            return
        status = 431 if isinstance(exc, LimitRequestHeaders) else 400
        detail = f"The request is not valid HTTP: {str(exc)[:200]}. Data go in the body, and a URL's spaces as %20."
        problem = Problem.of(status, "invalid_http", detail)
        body = problem.model_dump_json().encode()
        head = f"HTTP/1.1 {status} {problem.title}\r\nConnection: close\r\nContent-Type: {MEDIA_TYPE}\r\n"
        with suppress(OSError):
            util.write_nonblock(client, f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
