"""Sends a real server mixed requests, a tenth of them spoilt, and fails on any 5xx or on growth in memory.

python -m benchmarks.soak [--requests 100000]
"""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from benchmarks.serving import Running, megabytes, serve
from benchmarks.traffic import Request, mixed_requests, spoil

STAGES = 10
CALLERS = 4
#: The first stages fill caches and import what is imported on first use.
WARM_STAGES = 2
MAX_GROWTH = 1.05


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
    count = parser.parse_args().requests // (STAGES * CALLERS)
    mix = {request: weight for seed in range(20) for request, weight in mixed_requests(seed).items()}
    statuses, memory, start = Counter[int](), [], time.monotonic()
    with serve(workers=2) as server, ThreadPoolExecutor(CALLERS) as pool:
        workers = set(server.worker_pids())
        for stage in range(STAGES):
            seeds = range(stage * CALLERS, (stage + 1) * CALLERS)
            statuses = sum(pool.map(partial(call, server, mix, count), seeds), statuses)
            sizes = [megabytes(pid, "VmRSS") for pid in sorted(server.worker_pids())]
            memory.append(max(sizes))
            print(f"{statuses.total():>7,} requests, {time.monotonic() - start:4.0f} s:", *map(round, sizes), "MB")
        replaced = workers - set(server.worker_pids())
        faults = [line for line in server.log.read_text().splitlines() if '"message":"fault"' in line]
    growth = max(memory[WARM_STAGES:]) / memory[WARM_STAGES - 1]
    print(dict(sorted(statuses.items())), f"Growth once warm: {growth - 1:.1%}. Workers lost: {len(replaced)}.")
    print(*faults[:20], sep="\n")
    return int(max(statuses) >= 500 or growth > MAX_GROWTH or bool(replaced))


if __name__ == "__main__":
    sys.exit(main())
