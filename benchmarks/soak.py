"""Sends a real server mixed requests, a tenth of them spoilt, and fails on any 5xx, lost worker or leak.

    python -m benchmarks.soak [--requests 100000] [--leak-bytes 0]

A process's size wanders by tens of megabytes with what the allocator keeps, which hides a leak and mimics one. So the
worker reports the bytes that are allocated and not yet freed, and a leak is a steady rise in them: Theil and Sen's
slope, which a cache that fills once does not move. polars has an allocator of its own, so the resident size is held to
a looser slope as well. `--leak-bytes` plants a leak in each request.
"""

import argparse
import json
import os
import random
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from scipy.stats import theilslopes

from benchmarks.serving import Running, serve
from benchmarks.traffic import Request, mixed_requests, spoil

STAGES = 30
CALLERS = 4
#: The first stages fill caches and import what is imported on first use.
WARM_STAGES = 10
#: What each account may gain with a request: bytes, bytes and open files.
MAX_SLOPES = {"allocated": 25, "resident": 500, "descriptors": 1e-4}


def growth(requests: Sequence[int], sizes: Sequence[float]) -> tuple[float, float]:
    """The gain with each request once warm, and the lower end of its 95% interval."""
    fit = theilslopes(sizes[WARM_STAGES:], requests[WARM_STAGES:])
    return fit.slope, fit.low_slope


def call(server: Running, mix: dict[Request, float], count: int, seed: int) -> Counter[int]:
    rng, statuses = random.Random(seed), Counter[int]()
    with closing(server.connect()) as connection:
        for sound in rng.choices(list(mix), list(mix.values()), k=count):
            path, body, headers = spoil(sound, rng) if rng.random() < 0.1 else sound
            connection.request("GET" if body is None else "POST", path, body, dict(headers))
            response = connection.getresponse()
            response.read()
            statuses[response.status] += 1
    return statuses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=100_000)
    parser.add_argument("--leak-bytes", type=int, default=0)
    arguments = parser.parse_args()
    count = arguments.requests // (STAGES * CALLERS)
    # Python's objects and Arrow's buffers then come from malloc, where they are counted.
    os.environ.update(PYTHONMALLOC="malloc", ARROW_DEFAULT_MEMORY_POOL="system")
    os.environ["SOAK_LEAK_BYTES"] = str(arguments.leak_bytes)
    mix = {request: weight for seed in range(20) for request, weight in mixed_requests(seed).items()}
    statuses, requests, accounts = Counter[int](), [], []
    with serve([sys.executable, "-m", "benchmarks.accounted"]) as server, ThreadPoolExecutor(CALLERS) as pool:
        workers = server.worker_pids()
        for stage in range(STAGES):
            seeds = range(stage * CALLERS, (stage + 1) * CALLERS)
            statuses = sum(pool.map(partial(call, server, mix, count), seeds), statuses)
            requests.append(statuses.total())
            accounts.append(now := json.loads(server.send("/accounts")[1]))
            print(
                f"{requests[-1]:>7,}: {now['allocated'] / 1e6:.2f} MB allocated, {now['resident'] / 1e6:.0f} resident"
            )
        failed = max(statuses) >= 500 or server.worker_pids() != workers
        faults = [line for line in server.log.read_text().splitlines() if '"message":"fault"' in line]
    print(dict(sorted(statuses.items())), "A 5xx or a lost worker." * failed, *faults[:20], sep="\n")
    for name, limit in MAX_SLOPES.items():
        slope, least = growth(requests, [account[name] for account in accounts])
        print(
            f"{name}: {slope:+.4g} a request, at least {least:+.4g}; the limit is {limit}", "LEAK" * int(least > limit)
        )
        failed |= least > limit
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
