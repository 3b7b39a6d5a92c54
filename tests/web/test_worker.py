"""Overload, stalls and faults, against real gunicorn."""

import asyncio
import http.client
import json
import os
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from benchmarks.load import Callers, message, stalled
from benchmarks.serving import serve

PLACES = 8


@pytest.fixture(scope="module")
def tight():
    with serve(max_requests=PLACES, upload_seconds=2) as server:
        yield server


def reply(connection):
    with closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, response.headers, json.loads(response.read())


def test_stalled_uploads_fill_the_queue_but_not_the_probes_and_then_time_out(tight, bodies, eventually):
    with stalled(tight.port, message("/v1/classify", bodies["null"])[:200], PLACES) as uploads:
        with stalled(tight.port, message("/v1/classify", bodies["null"]), 1) as (late,):
            status, headers, problem = reply(late)
        assert (status, headers["Retry-After"], problem["code"]) == (503, "1", "busy")
        assert list(json.loads(tight.send("/v2/models/plotsignal/infer", b"{}")[1])) == ["error"]
        # This client sends all of its body before it reads.
        assert tight.send("/v1/classify", bytes(30 * 2**20))[0] == 503
        assert tight.send("/health/ready")[0] == tight.send("/metrics")[0] == 200
        assert [reply(upload)[2]["code"] for upload in uploads] == ["stalled_upload"] * PLACES
        eventually(lambda: tight.send("/v1/classify", bodies["null"])[0] == 200)


@pytest.mark.parametrize("opening", [b"", b"POST /v1/classify HTTP/1.1\r\nHo"])
def test_connections_without_a_request_take_no_place_and_are_closed(tight, bodies, opening):
    with stalled(tight.port, opening, 100) as connections:
        assert tight.send("/v1/classify", bodies["null"])[0] == 200
        assert all(connection.recv(1) == b"" for connection in connections)


def test_a_trickle_is_a_stall(tight):
    with stalled(tight.port, message("/v1/classify", bytes(1000))[:-1000], 1) as (upload,):
        with suppress(OSError):
            for _ in range(30):
                upload.sendall(b"1")
                time.sleep(0.1)
        upload.settimeout(1.5)
        assert reply(upload)[0] == 408


def test_callers_who_never_read_a_large_answer_hold_no_turn(tight, bodies):
    table = b"x,y\n" + b"".join(b"%d,%d\n" % (row % 997, row % 991) for row in range(50_000))
    with stalled(tight.port, message("/v1/lineup", table), 3) as readers:
        assert [reader.recv(12) for reader in readers] == [b"HTTP/1.1 200"] * 3
        assert tight.send("/v1/classify", bodies["null"])[0] == 200


def test_a_flood_is_answered_or_refused_and_never_dropped(tight, bodies):
    callers = Callers(tight.port)
    asyncio.run(callers.flood(message("/v1/classify?include=shape,forest,diagnostics", bodies["signal"]), 300))
    assert set(callers.statuses) == {200, 503}


def test_requests_in_pieces_and_back_to_back(tight, bodies):
    request = message("/v1/classify", bodies["signal"])
    with stalled(tight.port, request[:30], 1) as (connection,):
        time.sleep(0.1)
        connection.sendall(
            request[30:] + request + b"GET /health/live HTTP/1.1\r\nHost: t\r\nConnection: close\r\n\r\n"
        )
        with connection.makefile("rb") as replies:
            assert replies.read().count(b"HTTP/1.1 200 OK") == 3


def test_a_reply_that_comes_before_the_body_says_that_it_closes(tight, bodies):
    with closing(tight.connect()) as connection:
        for path, status in [("/absent", 404), ("/v1/classify", 200)] * 2:
            connection.request("POST", path, bodies["null"])
            with connection.getresponse() as response:
                assert (response.status, response.will_close, bool(response.read())) == (status, status == 404, True)


def test_a_killed_worker_is_replaced_and_sigterm_finishes_requests_in_flight(bodies, eventually):
    request = message("/v1/classify", bodies["signal"])
    with serve() as server:
        before = server.send("/v1/classify", bodies["signal"])
        (worker,) = server.worker_pids()
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: set(server.worker_pids()) - {worker})
        assert server.send("/v1/classify", bodies["signal"]) == before
        assert b'plotsignal_verdicts_total{verdict="signal"} 2.0' in server.send("/metrics")[1]

        with stalled(server.port, request[:200], 4) as uploads:
            assert server.send("/health/live")[0] == 200
            server.process.terminate()
            eventually(lambda: "Handling signal: term" in server.log.read_text())
            time.sleep(0.3)
            for upload in uploads:
                upload.sendall(request[200:])
            assert [reply(upload)[2] for upload in uploads] == [json.loads(before[1])] * 4
        assert server.process.wait(30) == 0


def test_it_listens_on_loopback_and_opens_no_other_socket(server, bodies):
    server.send("/v1/classify", bodies["null"])
    held = set()
    for pid in (server.process.pid, *server.worker_pids()):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                held.add(str(link.readlink()))
    tables = [path for name in ("tcp", "tcp6", "udp", "udp6") if (path := Path("/proc/net", name)).exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    assert {row[1] for row in rows if f"socket:[{row[9]}]" in held} == {f"0100007F:{server.port:04X}"}
