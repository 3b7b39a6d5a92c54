"""The `plotsignal` command with one more route, `/accounts`, which says what memory the worker really holds.

The soak test runs it. With SOAK_LEAK_BYTES set, each request leaks that much, to show that the test can fail.
"""

import ctypes
import gc
import os
import sys
from pathlib import Path
from wsgiref.types import WSGIApplication

from benchmarks.serving import megabytes
from plotsignal.cli.main import main
from plotsignal.runtime import return_free_memory
from plotsignal.web.server import Server

LEAK_BYTES = int(os.environ.get("SOAK_LEAK_BYTES", "0"))
leaked: list[bytearray] = []


class MallocInfo(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()  # noqa: SIM905
    )


def accounts() -> dict[str, float]:
    gc.collect()
    return_free_memory()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = MallocInfo
    heap = mallinfo()
    return {
        "allocated": heap.uordblks + heap.hblkhd,
        "resident": megabytes(os.getpid(), "RssAnon") * 1e6,
        "descriptors": len(list(Path("/proc/self/fd").iterdir())),
    }


def load(server: Server) -> WSGIApplication:
    app = load_plain(server)
    app.add_url_rule("/accounts", view_func=accounts)  # type: ignore[attr-defined]
    if LEAK_BYTES:
        app.before_request(lambda: leaked.append(bytearray(LEAK_BYTES)))  # type: ignore[attr-defined]
    return app


if __name__ == "__main__":
    load_plain, Server.load = Server.load, load  # type: ignore[method-assign, assignment]
    sys.exit(main())
