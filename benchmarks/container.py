"""Follows the Dockerfile without Docker: its copies, its install and its command, as a user who cannot write there.

    sudo python -m benchmarks.container [--python /usr/bin/python3]

It needs root to change user, and a Python that any user may run. Dependencies are installed afresh.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.serving import CHECKOUT, serve

PREFIX = "/opt/plotsignal"


def instructions(stage: str, keyword: str) -> list[str]:
    text = (CHECKOUT / "Dockerfile").read_text().replace("\\\n", " ")
    (lines,) = re.findall(rf"(?ms)^FROM \S+ AS {stage}$(.*?)(?=^FROM|\Z)", text)
    return re.findall(rf"(?m)^{keyword} (.*)", lines)


def build(root: Path, python: str) -> Path:
    source, prefix = root / "src", root / "opt"
    source.mkdir()
    for line in instructions("build", "COPY"):
        *names, target = line.split()
        subprocess.run(["cp", "-r", *names, source / target], cwd=CHECKOUT, check=True)
    for line in instructions("build", "RUN"):
        command = line.replace(PREFIX, str(prefix)).replace("python ", f"{python} ", 1)
        subprocess.run(command, shell=True, cwd=source, check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(source)
    return prefix


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default="/usr/bin/python3")
    python = parser.parse_args().python
    user, group = instructions("base", "USER")[0].split(":")
    (entrypoint,) = json.loads(instructions("base", "ENTRYPOINT")[0])
    assert json.loads(instructions("base", "CMD")[0]) == ["serve"]
    check = json.loads(instructions("base", "HEALTHCHECK")[0].partition("CMD")[2])
    example = (CHECKOUT / "examples" / "deliveries.csv").read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        path = f"PATH={build(root, python) / 'bin'}:{os.defpath}"
        as_user = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups", "env", "-i", "HOME=/", path]
        for start in ("first", "second"):
            began = time.perf_counter()
            with serve([*as_user, entrypoint], cwd=root) as server:
                print(f"The {start} start took {time.perf_counter() - began:.1f} s.")
                subprocess.run([*as_user, f"PLOTSIGNAL_PORT={server.port}", *check], cwd=root, check=True)
                for route, body in {
                    "/v1/classify": example,
                    "/v1/plot": example,
                    "/metrics": None,
                    "/docs": None,
                }.items():
                    assert server.send(route, body)[0] == 200, server.log.read_text()
    print("The health check, a verdict, a picture, the metrics and the docs all answered.")


if __name__ == "__main__":
    main()
