"""Builds the Dockerfile with buildah, and runs the image as `docker run --read-only` would.

    sudo python -m benchmarks.container [--built] [BUILDAH FLAG...]

It needs root, and no daemon. The image's own command runs as its own user and as process 1, on a read-only root with a
new /dev/shm of 64 MiB. It shares the host's network, and listens on loopback.
"""

import argparse
import json
import os
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.serving import CHECKOUT, cpu_seconds, free_port, serve

IMAGE = "localhost/plotsignal:check"
MOUNT = """set -e
mount --bind "$0" "$0"; mount -o remount,bind,ro "$0"
mount -t proc proc "$0/proc"; mount --rbind /sys "$0/sys"; mount --rbind /dev "$0/dev"
mount -t tmpfs -o size=64m shm "$0/dev/shm"
exec "$@"
"""


def in_container(root: str, config: dict[str, Any], command: Sequence[str], port: int) -> list[str]:
    namespaces = ["unshare", "--mount", "--pid", "--kill-child=TERM", "sh", "-c", MOUNT, root]
    environment = ["env", "-i", *config["Env"], "HOME=/", "PLOTSIGNAL_HOST=127.0.0.1"]
    environment += ["PLOTSIGNAL_WORKERS=1", f"PLOTSIGNAL_PORT={port}"]
    return [*namespaces, "chroot", f"--userspec={config['User']}", root, *environment, *command]


def process_1(launcher: subprocess.Popen[bytes]) -> int:
    while not (children := Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text()):
        time.sleep(0.001)
    return int(children)


def try_image(root: str, config: dict[str, Any]) -> None:
    port, example = free_port(), (CHECKOUT / "examples" / "deliveries.csv").read_bytes()
    assert config["Cmd"] == ["serve"]
    command = in_container(root, config, config["Entrypoint"], port)
    for start in range(3):
        began = time.perf_counter()
        with serve(command, port=port) as server:
            seconds, master = time.perf_counter() - began, process_1(server.process)
            workers = Path(f"/proc/{master}/task/{master}/children").read_text().split()
            cpu = sum(cpu_seconds(int(pid)) for pid in (str(master), *workers))
            print(f"Start {start + 1}: ready in {seconds:.1f} s, of which {cpu:.1f} s on the CPU.")
            subprocess.run(in_container(root, config, config["Healthcheck"]["Test"][1:], port), check=True)
            bodies = dict.fromkeys(["/v1/classify", "/v1/plot", "/v1/report"], example)
            for route in (*bodies, "/metrics", "/docs"):
                assert server.send(route, bodies.get(route))[0] == 200, server.log.read_text()
            os.kill(master, signal.SIGTERM)
            assert server.process.wait(10) == 0
    print("The health check, a verdict, a picture, a report, the metrics and the docs all answered.")
    for delay in (0, 0.05, 0.3, 0.6, 1, 1.5):
        with subprocess.Popen([*command, "serve"], stderr=subprocess.DEVNULL) as launcher:
            pid = process_1(launcher)
            # Until then the process is this script's own launcher, and not yet the image's command.
            while b"python" not in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")[0]:
                time.sleep(0.001)
            time.sleep(delay)
            began = time.perf_counter()
            os.kill(pid, signal.SIGTERM)
            status = launcher.wait(10)
            print(f"SIGTERM after {delay} s: status {status}, {time.perf_counter() - began:.2f} s later.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--built", action="store_true", help="use the image of the last run")
    arguments, flags = parser.parse_known_args()

    def buildah(*words: str) -> str:
        return subprocess.check_output(["buildah", *flags, *words], text=True).strip()

    if not arguments.built:
        buildah("build", "--isolation=chroot", "--format=docker", "--pull=false", "-t", IMAGE, str(CHECKOUT))
    print(buildah("images", "--noheading", "--format", "{{.Name}}: {{.Size}}", IMAGE))
    container = buildah("from", IMAGE)
    try:
        try_image(buildah("mount", container), json.loads(buildah("inspect", container))["Docker"]["config"])
    finally:
        buildah("rm", container)


if __name__ == "__main__":
    main()
