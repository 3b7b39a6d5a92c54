"""Fits the process to its container. Nothing heavy is imported here: the libraries read these variables on import."""

import ctypes
import math
import os
import tempfile
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
#: From glibc's malloc.h.
M_ARENA_MAX = -8


def available_cpus(cgroup: Path = CGROUP) -> int:
    """The CPUs that this process may use: its affinity mask, capped by the container's quota."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Version 2 of cgroups, then version 1. They spell "no quota" as "max" and -1.
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
            if quota > 0:
                return min(cpus, math.ceil(quota / period))
    return cpus


def scratch_folder() -> Path:
    """A writable folder, in memory where there is one: a read-only container still has /dev/shm."""
    return Path("/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir())


def configure_libraries(threads: int) -> None:
    """Size the thread pools, which otherwise follow the host's cores, and give caches somewhere to go."""
    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    # Our matrices are a few columns wide, so a BLAS pool would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if "NUMBA_CACHE_DIR" not in os.environ and not os.access(Path(__file__).parent, os.W_OK):
        os.environ["NUMBA_CACHE_DIR"] = str(private_folder(scratch_folder()))
    if "MPLCONFIGDIR" not in os.environ and not os.access(os.environ.get("HOME", "/"), os.W_OK):
        os.environ["MPLCONFIGDIR"] = str(private_folder(scratch_folder()))


def private_folder(parent: Path) -> Path:
    """A folder that outlives the process and that only this user can write to: numba runs what it finds there."""
    folder = parent / f"plotsignal-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid == os.getuid() and not status.st_mode & 0o077:
        return folder
    return Path(tempfile.mkdtemp(prefix="plotsignal-", dir=parent))


def use_one_malloc_arena() -> None:
    """glibc gives each thread an arena, and each would keep the peak of the largest request that it served."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Hand freed memory back to the system. Like `use_one_malloc_arena`, it does nothing without glibc."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
