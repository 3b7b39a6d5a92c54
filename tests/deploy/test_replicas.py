import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

from benchmarks.load import Callers, message
from benchmarks.serving import CHECKOUT, free_port, serve


def test_a_rolling_restart_behind_haproxy_loses_no_request(program, background, eventually, bodies):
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

        callers = Callers(front.port)
        with ThreadPoolExecutor(1) as pool:
            restarting = pool.submit(restart)
            while not restarting.done():
                asyncio.run(callers.repeat(message("/v1/classify", body), 1, callers=8, pause_seconds=0.02))
            restarting.result()
    assert set(callers.statuses) == {200}
