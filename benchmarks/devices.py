"""Times the same requests on the CPU and, where CUDA is present, on the GPU.

python -m benchmarks.devices
"""

import json
from contextlib import ExitStack
from functools import partial

from benchmarks.bodies import as_json, draw
from benchmarks.serving import serve
from benchmarks.timing import Client, median_seconds
from plotsignal.startup import curve, picture

ROUNDS = 15


def main() -> None:
    plots = [json.loads(as_json(draw("gaussian", 300 + number % 2))) for number in range(1000)]
    cases = {
        "300 points": ("/v1/classify", as_json(draw("gaussian", 300))),
        "A batch of 1,000 plots": ("/v1/classify/batch", json.dumps({"plots": plots}).encode()),
        "An image": ("/v1/classify", picture(curve(300))),
    }
    with ExitStack() as stack:
        clients = {}
        for setting in ("cpu", "auto"):
            client = Client(stack.enter_context(serve(device=setting)))
            clients[json.loads(client.send("/v1/model"))["device"]] = client
        print("| Request |", " | ".join(clients), "|\n" + "|---" * (1 + len(clients)) + "|")
        for name, request in cases.items():
            seconds = median_seconds([partial(client.send, *request) for client in clients.values()], ROUNDS)
            print(f"| {name} |", " | ".join(f"{time * 1e3:.1f} ms" for time in seconds), "|")
    if "cuda" not in clients:
        print("CUDA is not present. `PLOTSIGNAL_DEVICE=cuda plotsignal serve` says why.")


if __name__ == "__main__":
    main()
