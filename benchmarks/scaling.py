"""Throughput with one worker and with two.

    python -m benchmarks.scaling [--seconds 3]

On a small machine the load generator takes CPU from the workers, so each rate is also given per second of CPU that
the workers got, times their number: the rate with a core for each.
"""

import argparse
import asyncio
import statistics
from contextlib import ExitStack

from benchmarks.bodies import as_json, draw
from benchmarks.load import Callers, message
from benchmarks.serving import Running, cpu_seconds, serve

ROUNDS = 5
CALLERS_A_WORKER = 8


def rates(server: Running, seconds: float) -> tuple[float, float, float]:
    """Requests a second; the same with a core for each worker; and the share of the work that the busiest did."""
    workers, callers = server.worker_pids(), Callers(server.port)
    before = [cpu_seconds(pid) for pid in workers]
    request = message("/v1/classify", as_json(draw("gaussian", 300)))
    asyncio.run(callers.repeat(request, seconds, CALLERS_A_WORKER * len(workers)))
    used = [cpu_seconds(pid) - start for pid, start in zip(workers, before, strict=True)]
    assert set(callers.statuses) == {200}, callers.statuses
    return callers.statuses[200] / seconds, callers.statuses[200] / sum(used) * len(workers), max(used) / sum(used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3, help="the length of each round")
    seconds = parser.parse_args().seconds
    with ExitStack() as stack:
        servers = [stack.enter_context(serve(workers=workers)) for workers in (1, 2)]
        rounds = [[rates(server, seconds) for server in servers] for _ in range(ROUNDS)]
    print("| Measure | One worker | Two | Ratio |\n|---|---|---|---|")
    for index, name in enumerate(("Requests a second", "With a core for each worker", "The busiest worker's share")):
        one, two = (statistics.median(both[server][index] for both in rounds) for server in (0, 1))
        print(f"| {name} | {one:.4g} | {two:.4g} | {two / one:.2f} |")


if __name__ == "__main__":
    main()
