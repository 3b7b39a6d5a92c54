"""Small bodies that ask for much, against a real server under a cap on memory and on time.

    python -m benchmarks.costly [NAME...]

Each must be answered or refused within the caps, and a small Parquet request sent meanwhile must be served. The kernel
enforces the cap on memory (RLIMIT_DATA), so a request that wants more fails or kills its worker.
"""

import gzip
import io
import json
import math
import sys
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import polars as pl
from PIL import Image

from benchmarks.bodies import FORMATS, INFER, draw, written
from benchmarks.serving import cpu_seconds, serve

#: What the manual tells users to allow for a worker. The kernel's cap also counts memory that is only reserved.
MAX_MEGABYTES, DATA_CAP_BYTES = 1500, 4 * 10**9
#: The time for which another heavy request waits, by default, before it is refused.
MAX_SECONDS = 10
ROWS = 2_000_000


def cycles(rows: int = ROWS, **periods: int) -> bytes:
    """Parquet of columns that repeat, and so compress to almost nothing."""
    columns = {name: np.arange(rows) % period / (1 if name in "guw" else period) for name, period in periods.items()}
    return written(pl.DataFrame(columns).write_parquet)


def dated(rows: int) -> bytes:
    frame = pl.read_parquet(cycles(rows, y_pred=997, y_true=991, g=500))
    return written(frame.with_columns(day=np.datetime64("2000-01-01") + np.arange(rows) % 9000).write_parquet)


def wide(rows: int, columns: int, prefix: str = "c") -> bytes:
    return cycles(rows, y_pred=97, y_true=89, **{f"{prefix}{k + 1}": 7 + k % 50 for k in range(columns)})


def zipped(value: object) -> bytes:
    return gzip.compress(value if isinstance(value, bytes) else json.dumps(value).encode(), 1)


def image(side: int, pattern: int = 0) -> bytes:
    """Blank, or with a dot every `pattern` pixels."""
    pixels = np.ones((side, side), bool)
    for row, column in np.ndindex(4, 4) if pattern else ():
        pixels[row::pattern, column::pattern] = False
    return written(lambda file: Image.fromarray(pixels).save(file, "PNG"))


def svg(marks: int, side: int = 600) -> bytes:
    circles = "".join(f'<circle cx="{k * 7 % side}" cy="{k * k % side}" r="{side // 3}"/>' for k in range(100))
    body = circles * (marks // 100)
    return zipped(f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">{body}</svg>'.encode())


def workbook(rows: str) -> bytes:
    """A real workbook whose sheet is replaced by these rows."""
    plain = zipfile.ZipFile(io.BytesIO(written(pl.DataFrame({"x": [1], "y": [2]}).write_excel)))
    sheet = '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    sheet += f"<sheetData>{rows}</sheetData></worksheet>"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as out:
        for name in plain.namelist():
            out.writestr(name, sheet if name.endswith("sheet1.xml") else plain.read(name))
    return file.getvalue()


SMALL = {"y_pred": [k % 17 / 17 for k in range(200)], "y_true": [k % 13 / 13 for k in range(200)]}
BATCH = "/v1/classify/batch?"
CASES: dict[str, tuple[str, Callable[[], bytes]]] = {
    "rows": ("/v1/classify?include=shape,forest,diagnostics,points", lambda: cycles(y_pred=997, y_true=991)),
    "units": ("/v1/classify?unit=u", lambda: cycles(y_pred=997, y_true=991, u=100_000)),
    "dates": ("/v1/classify", lambda: dated(ROWS)),
    "family": ("/v1/classify?family=tweedie", lambda: cycles(y_pred=997, y_true=991)),
    "simulations": ("/v1/classify", lambda: wide(15_000, 1000, "sim_")),
    "short rows": ("/v1/classify", lambda: zipped(b"x,y" + b",c" * 9000 + b"\n" + b"1,2\n3,5\n" * 200_000)),
    "long labels": (BATCH + "group_by=g", lambda: zipped({"g" * 10**6: [1] * 200, "g": ["a" * 10**5] * 200} | SMALL)),
    "long names": (BATCH + "pairs=all", lambda: zipped({f"{k}" * 10**5: SMALL["y_true"] for k in range(40)})),
    "groups of units": (BATCH + "group_by=g&unit=u", lambda: cycles(400_000, y_pred=997, y_true=991, g=1000, u=39_989)),
    "groups": (BATCH + "group_by=g&include=shape,forest,diagnostics", lambda: dated(ROWS)),
    "pairs": (BATCH + "pairs=all", lambda: wide(50_000, 42)),
    "against": (BATCH + "against=all", lambda: wide(50_000, 300)),
    "slices": (BATCH + "slices=all", lambda: wide(50_000, 300)),
    "slices of few rows": (BATCH + "slices=all", lambda: wide(300, 5000)),
    "plots with a reference": (
        BATCH,
        lambda: zipped({"plots": [SMALL] * 1000, "reference": {name: SMALL[name] * 240 for name in SMALL}}),
    ),
    "picture": ("/v1/plot?design=scatter&format=svg", lambda: cycles(x=99_991, y=99_989)),
    "report": ("/v1/report", lambda: dated(ROWS)),
    "report of groups": ("/v1/report?group_by=g", lambda: dated(200_000)),
    "lineup": ("/v1/lineup?size=100&format=png&design=contour", lambda: cycles(20_000, y_pred=997, y_true=991)),
    "lineup as SVG": ("/v1/lineup?size=100&format=svg", lambda: cycles(20_000, y_pred=9973, y_true=991)),
    "jury": ("/v1/lineup/p-value", lambda: b'{"evaluations": 1000000, "detections": 50000}'),
    "tensors": (INFER, lambda: b'{"inputs": [{"name": "x", "shape": [1000000000], "datatype": "FP64"}]}'),
    "blank image": ("/v1/classify", lambda: image(6300)),
    "dotted image": ("/v1/classify", lambda: image(6300, 9)),
    "small dotted image": ("/v1/classify", lambda: image(1400, 9)),
    "SVG": ("/v1/classify", lambda: svg(500_000)),
    "huge SVG": ("/v1/classify", lambda: svg(5000, 10**6)),
    "far cell": ("/v1/classify", lambda: workbook('<row><c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c></row>')),
    "long sheet": ("/v1/classify", lambda: workbook("<row><c><v>1</v></c><c><v>2</v></c></row>" * ROWS)),
}


def main() -> int:
    small, failed = FORMATS["Parquet"](draw("gaussian", 300)), False
    print("| Request | Body | Status | CPU seconds | Answer | Peak of the worker | Slowest small request |")
    print("|---" * 7 + "|")
    command = ["prlimit", f"--data={DATA_CAP_BYTES}", sys.executable, "-m", "plotsignal"]
    with serve(command) as server, ThreadPoolExecutor(1) as pool:
        for name in sys.argv[1:] or CASES:
            path, body = CASES[name][0], CASES[name][1]()
            server.send("/v1/classify", small)
            (worker,) = server.worker_pids()
            statuses, slowest, began = set(), 0.0, cpu_seconds(worker)
            with server.peak_memory() as peak:
                costly = pool.submit(server.send, path, body)
                while not wait([costly], 0.5).done:
                    start = time.monotonic()
                    statuses.add(server.send("/v1/classify", small)[0])
                    slowest = max(slowest, time.monotonic() - start)
                server.send("/health/ready")
            seconds = cpu_seconds(worker) - began if server.worker_pids() == [worker] else math.inf
            status, answer = (599, b"") if costly.exception() else costly.result()
            fails = status >= 500 or statuses - {200} or seconds > MAX_SECONDS or peak.megabytes > MAX_MEGABYTES
            failed |= bool(fails)
            code = json.loads(answer).get("code", "") if 400 <= status < 599 else ""
            cells = [name, f"{len(body) / 1e3:,.0f} kB", f"{status} {code}{' FAILS' * bool(fails)}", f"{seconds:.1f}"]
            cells += [f"{len(answer) / 1e6:.1f} MB", f"{peak.megabytes:.0f} MB", f"{slowest:.2f} s"]
            print("|", " | ".join(cells), "|", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
