import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace

from benchmarks.load import Callers, message
from benchmarks.serving import CHECKOUT, free_port, serve


def upload_slowly(server, body):
    """For 12 seconds, at twice the pace that the service asks for."""

    def pieces():
        yield body
        for _ in range(120):
            time.sleep(0.1)
            yield b" " * 2000

    with closing(server.connect()) as connection:
        connection.request("POST", "/v1/classify", pieces(), {"Content-Length": len(body) + 240_000})
        return connection.getresponse().status


def test_a_rolling_restart_behind_haproxy_loses_no_request_small_large_or_slow(program, background, eventually, bodies):
    haproxy, body = program("haproxy"), bodies["signal"]
    with ExitStack() as stack:
        replicas = [stack.enter_context(serve()) for _ in range(2)]
        front = replace(replicas[0], port=free_port())
        ports = {"LISTEN": front.port, "REPLICA_1": replicas[0].port, "REPLICA_2": replicas[1].port}
        addresses = {name: f"127.0.0.1:{port}" for name, port in ports.items()}
        background(haproxy, "-f", CHECKOUT / "deploy" / "haproxy.cfg", env=os.environ | addresses)
        eventually(lambda: front.send("/health/ready")[0] == 200)
        assert len({server.send("/v1/classify", body) for server in (*replicas, front)}) == 1

        def restart():
            for old in replicas:
                eventually(lambda old=old: old.log.read_text().count("/v1/classify") > 10)
                old.process.terminate()
                assert old.process.wait(60) == 0
                new = stack.enter_context(serve(port=old.port))
                eventually(lambda new=new: "/v1/classify" in new.log.read_text())

        small, large = Callers(front.port), Callers(front.port)

        async def load():
            await asyncio.gather(
                small.repeat(message("/v1/classify", body), 1, callers=6, pause_seconds=0.02),
                large.repeat(message("/v1/classify", body + b" " * 600_000), 1, callers=3, pause_seconds=0.05),
            )

        with ThreadPoolExecutor(2) as pool:
            restarting, slow = pool.submit(restart), pool.submit(upload_slowly, front, body)
            while not restarting.done():
                asyncio.run(load())
            restarting.result()
    assert {*small.statuses, *large.statuses, slow.result()} == {200}
