"""Sound requests of every sort, and ways to spoil them, for the soak test and the fuzzers."""

import gzip
import json
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from benchmarks.bodies import INFER, written
from plotsignal.plot import Plot
from plotsignal.startup import picture
from plotsignal.web.tensors import HEADER_LENGTH, LENGTH_PREFIX

SPLINTERS = (b"", b",", b"\n", b'"', b"[", b"}", b"NaN", b"1e999", b"null", b"-", b"\0", b"\xff", b"\\ud800", b";")


class Request(NamedTuple):
    path: str
    body: bytes | None = None
    headers: tuple[tuple[str, str], ...] = ()


def table(rng: np.random.Generator, rows: int) -> pl.DataFrame:
    x = rng.normal(size=rows).round(int(rng.integers(1, 9)))
    y = x + rng.choice([0, 0.5]) * x**2 + rng.standard_t(3, rows)
    day = np.datetime64("2024-01-01") + rng.integers(0, 40, rows)
    return pl.DataFrame({"y_pred": x, "y_true": y, "region": rng.choice(["north", "süd", "NA"], rows), "day": day})


def table_bodies(frame: pl.DataFrame) -> list[bytes]:
    columns = frame.cast({"day": pl.String}).to_dict(as_series=False)
    csv = frame.write_csv().encode()
    return [
        json.dumps(columns).encode(),
        json.dumps(columns | {"reference": columns}).encode(),
        json.dumps({"columns": frame.columns, "data": frame.rows()}, default=str).encode(),
        frame.write_json().encode(),
        frame.write_ndjson().encode(),
        csv,
        gzip.compress(csv),
        ("Predictions\n\n" + frame.write_csv(separator=";", decimal_comma=True)).encode("utf-16"),
        written(frame.write_parquet),
        written(frame.write_ipc),
        written(frame.write_ipc_stream),
    ]


def tensor_requests(frame: pl.DataFrame) -> list[Request]:
    """The table as JSON tensors, and as binary ones."""
    labels = b"".join(LENGTH_PREFIX.pack(len(text)) + text for text in map(str.encode, frame["region"]))
    blobs = {name: ("FP64", frame[name].to_numpy().tobytes()) for name in ("y_pred", "y_true")}
    blobs["region"] = ("BYTES", labels)

    def head(content: Callable[[str], dict[str, Any]]) -> bytes:
        inputs = [{"name": name, "shape": [len(frame)], "datatype": blobs[name][0], **content(name)} for name in blobs]
        return json.dumps({"inputs": inputs, "parameters": {"binary_data_output": True}}).encode()

    binary = head(lambda name: {"parameters": {"binary_data_size": len(blobs[name][1])}})
    return [
        Request(INFER, head(lambda name: {"data": frame[name].to_list()})),
        Request(INFER, binary + b"".join(blob for _, blob in blobs.values()), ((HEADER_LENGTH, str(len(binary))),)),
    ]


def mixed_requests(seed: int) -> dict[Request, float]:
    """Each request with its weight: the dear ones are rare."""
    rng = np.random.default_rng(seed)
    frame = table(rng, int(rng.integers(100, 600)))
    bodies = table_bodies(frame)
    csv = frame.write_csv().encode()
    form = b'--b\r\nContent-Disposition: form-data; name="file"; filename="f"\r\n\r\n%s\r\n--b--\r\n' % csv
    options = ("x=region", "x=day", "unit=day", "kind=qq", "judge=mean", "include=shape,forest,points,diagnostics")
    image = picture(Plot(*rng.uniform(-0.3, 1, (2, 80))))
    return {
        **{Request(f"/v1/classify?monitor=m{seed}", body): 5 for body in bodies},
        **{Request(f"/v1/classify?{option}", csv): 2 for option in options},
        **dict.fromkeys(tensor_requests(frame), 5),
        **{Request(path): 2 for path in ("/health/ready", "/v1/model", "/v2/models/plotsignal")},
        Request("/v1/classify", form, (("Content-Type", "multipart/form-data; boundary=b"),)): 4,
        Request("/v1/scagnostics", csv): 8,
        Request("/v1/classify/batch?group_by=region", csv): 2,
        Request("/v1/lineup", csv): 1,
        Request("/v1/lineup/p-value", b'{"evaluations": 11, "detections": 4}'): 1,
        Request("/v1/classify", image): 0.5,
        Request("/v1/plot", csv): 0.2,
        Request("/metrics"): 0.2,
        Request("/v1/classify", table(rng, 40_000).write_csv().encode()): 0.1,
    }


def spoil(request: Request, rng: random.Random) -> Request:
    body = bytearray(request.body or b"")
    fault = rng.random()
    if fault < 0.15:
        option = rng.choice(("alpha", "x", "kind", "include", "size", "group_by", "nothing"))
        return request._replace(path=f"{request.path.partition('?')[0]}?{option}=%{rng.randrange(256):02x}")
    if fault < 0.4:
        del body[rng.randint(0, len(body)) :]
    for _ in range(rng.randint(1, 8)):
        start = rng.randint(0, min(len(body), rng.choice((200, len(body)))))
        body[start : start + rng.randint(0, 12)] = rng.choice((*SPLINTERS, rng.randbytes(4)))
    return request._replace(body=bytes(body))
