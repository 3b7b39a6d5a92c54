"""Fuzzes a reader with atheris, guided by coverage. Anything but a finite plot or a clear refusal is a finding.

    python -m benchmarks.fuzz tables|tensors [--seconds 600] [--folder .work/fuzz]

Each finding is saved in the folder. An input's first byte chooses the options, and the rest is the body.
"""

import argparse
import multiprocessing
import sys
import traceback
from pathlib import Path

HANG_SECONDS = 20
OPTIONS: tuple[dict[str, str], ...] = (
    {},
    {"x": "region"},
    {"x": "day"},
    {"unit": "region"},
    {"kind": "qq"},
    {"decimal": "comma"},
    {"x": "y_pred", "y": "y_true"},
)
#: Stands between the JSON and the binary tensors, so that the header's length follows a mutation of either.
DIVIDER = b"|||"


def fuzz(reader: str, seconds: int, folder: Path) -> None:
    import atheris

    from plotsignal.runtime import configure_libraries

    configure_libraries(threads=1)
    # First, since atheris would instrument all of the package, and numba cannot compile instrumented kernels.
    import plotsignal.readers.images  # noqa: F401

    with atheris.instrument_imports(include=["plotsignal"]):
        from plotsignal.readers.documents import read_document
        from plotsignal.readers.plots import read_plot
        from plotsignal.readers.tables import arrow_table, cells, csv_table, times  # noqa: F401
        from plotsignal.web.tensors import read_tensors
    import numpy as np

    from benchmarks.traffic import table, table_bodies, tensor_requests
    from plotsignal.errors import InputError
    from plotsignal.networks.store import ModelStore
    from plotsignal.options import Options, parse_options
    from plotsignal.settings import Limits

    limits, models = Limits(), ModelStore()

    def read(choice: int, body: bytes) -> None:
        if reader == "tensors":
            head, _, tail = body.partition(DIVIDER)
            document = read_tensors(head + tail, str(len(head)), limits)[1]
        else:
            document = read_document(body, limits)
        if document.format != "image":
            options = parse_options(Options, OPTIONS[choice % len(OPTIONS)], document.fields)
            plot = read_plot(document, options, limits, models)
            assert plot.x.shape == plot.y.shape and np.isfinite(plot.x).all() and np.isfinite(plot.y).all()

    def attempt(data: bytes) -> None:
        try:
            read(data[0] if data else 0, data[1:])
        except InputError:
            pass
        except BaseException as error:  # A panic in polars is no `Exception`.
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = f"crash-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not (folder / name).exists():
                (folder / name).write_bytes(data)
                traceback.print_exc()

    frame = table(np.random.default_rng(0), 6)
    bodies = table_bodies(frame)
    if reader == "tensors":
        bodies = [(request.body or b"").replace(b"true}}", b"true}}" + DIVIDER) for request in tensor_requests(frame)]
        bodies.append(b'{"inputs": [{"name": "points", "shape": [2, 2], "datatype": "INT8", "data": [[1,2],[3,4]]}]}')
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, body in enumerate(bodies):
        for choice in range(len(OPTIONS)):
            (corpus / f"seed-{number}-{choice}").write_bytes(bytes([choice]) + body)
    flags = {"max_total_time": seconds, "timeout": HANG_SECONDS, "artifact_prefix": f"{folder}/", "max_len": 8192}
    atheris.Setup(["fuzz", str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())], attempt)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reader", choices=["tables", "tensors"])
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--folder", type=Path, default=Path(".work/fuzz"))
    arguments = parser.parse_args()
    folder = arguments.folder / arguments.reader
    # libFuzzer ends its process itself.
    process = multiprocessing.Process(target=fuzz, args=(arguments.reader, arguments.seconds, folder))
    process.start()
    process.join()
    findings = sorted(path for path in folder.glob("*") if path.is_file())
    print(f"{len(findings)} findings", *findings, sep="\n")
    return int(bool(findings or process.exitcode))


if __name__ == "__main__":
    sys.exit(main())
