"""Overloads a real two-worker server in four ways, while a prober and a light caller measure what others would see.

python -m benchmarks.overload [--seconds 10]
"""

import argparse
import asyncio
import json
import statistics
import time
from collections.abc import Awaitable, Callable
from functools import partial

from benchmarks.bodies import as_csv, as_json, draw
from benchmarks.load import Callers, message, stalled
from benchmarks.serving import Running, megabytes, serve

SMALL = message("/v1/classify", as_json(draw("gaussian", 300)))
#: Costly to answer and cheap to send, so that the load generator can outrun the server on the same cores.
COSTLY = message("/v1/classify?include=shape,forest,diagnostics", as_json(draw("clusters", 2000).round(3)))

Load = Callable[[Callers], Awaitable[None]]


async def watch(server: Running, name: str, load: Load) -> None:
    callers, prober, light = Callers(server.port), Callers(server.port), Callers(server.port)
    task = asyncio.ensure_future(load(callers))

    async def sample(who: Callers, request: bytes) -> None:
        while not task.done():
            await who.flood(request, 1)
            await asyncio.sleep(0.1)

    await asyncio.gather(task, sample(prober, message("/health/ready")), sample(light, SMALL))
    assert set(prober.seconds) == {200}, prober.statuses
    peak = max(megabytes(pid, "VmHWM") for pid in server.worker_pids())
    cells = (callers.statuses, spread(callers, 503), spread(prober, 200), spread(light, 200), f"{peak:,.0f} MB")
    print(f"| {name} | {' | '.join(map(str, cells))} |", flush=True)


def spread(callers: Callers, status: int) -> str:
    times = callers.seconds.get(status)
    return f"{statistics.median(times) * 1e3:,.0f}, {max(times) * 1e3:,.0f} ms" if times else ""


async def stall(callers: Callers, seconds: float) -> None:
    with stalled(callers.port, SMALL[:200], 100), stalled(callers.port, SMALL[:20], 300):
        await callers.repeat(SMALL, seconds, pause_seconds=0.05)


def largest_bodies() -> list[bytes]:
    points = draw("gaussian", 2 * 10**6)
    records = json.dumps([{"x": x, "y": y} for x, y in points.T.tolist()]).encode()
    return [records, as_json(points), as_csv(points)]


def upload(server: Running, callers: Callers, body: bytes) -> None:
    start = time.perf_counter()
    status, _ = server.send("/v1/classify", body)
    callers.seconds.setdefault(status, []).append(time.perf_counter() - start)


async def run(server: Running, seconds: float) -> None:
    callers = Callers(server.port)
    await callers.repeat(COSTLY, seconds, callers=16)
    capacity = callers.statuses[200] / seconds
    print("| Load | Statuses | A 503: median, worst | A probe | A small request | Peak memory of a worker |")
    print("|---|---|---|---|---|---|")
    await watch(server, "32 small requests at once", lambda callers: callers.flood(SMALL, 32))
    flood = partial(Callers.flood, request=COSTLY, count=round(4 * capacity * seconds), per_second=4 * capacity)
    await watch(server, f"Four times the {capacity:.0f} a second that it can serve", flood)
    await watch(server, "100 stalled uploads and 300 stalled headers", partial(stall, seconds=seconds))
    largest = largest_bodies()

    async def send_largest(callers: Callers) -> None:
        for _ in range(3):
            # In threads, since copying these bodies would stall the loop that times the probes.
            await asyncio.gather(*(asyncio.to_thread(upload, server, callers, body) for body in largest * 2))

    await watch(server, "Six bodies of two million points at once, three times", send_largest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=10, help="the length of each load")
    seconds = parser.parse_args().seconds
    with serve(workers=2) as server:
        asyncio.run(run(server, seconds))
        print("Afterwards:", ", ".join(f"{megabytes(pid, 'VmRSS'):.0f} MB" for pid in server.worker_pids()))


if __name__ == "__main__":
    main()
