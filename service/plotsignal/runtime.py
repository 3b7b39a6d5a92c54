"""Fits the process to its container. Nothing heavy is imported here: the libraries read these variables on import."""

import ctypes
import math
import os
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
#: From glibc's malloc.h.
M_ARENA_MAX = -8
#: Where `plotsignal compile` leaves the kernels for an installation that will be read-only.
PRECOMPILED = Path(sys.prefix, "share", "plotsignal", "kernels")
#: The instructions that x86-64 processors have had since about 2015, by LLVM's names.
X86_64_V3 = ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")
SCRATCH_BYTES = 16 * 2**20


class NoRoom(Exception):
    """There is nowhere to write the little that the service must."""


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
    """A writable folder with room, in memory where there is one: a read-only container still has /dev/shm."""
    for folder in ("/dev/shm", os.environ.get("TMPDIR", "/tmp")):
        if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free >= SCRATCH_BYTES:
            return Path(folder)
    raise NoRoom(
        f"Neither /dev/shm nor the temporary folder is writable with {SCRATCH_BYTES // 2**20} MiB free. "
        "Free some, enlarge /dev/shm (`docker run --shm-size`), or point TMPDIR at a volume."
    )


def configure_libraries(threads: int) -> None:
    """Size the thread pools, which otherwise follow the host's cores, and give caches somewhere to go."""
    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))
    # Our matrices are a few columns wide, so a BLAS pool would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if "NUMBA_CACHE_DIR" not in os.environ and (PRECOMPILED.is_dir() or not os.access(Path(__file__).parent, os.W_OK)):
        cache = private_folder(scratch_folder())
        cache_kernels_in(cache, portable=PRECOMPILED.is_dir())
        # numba reads a cache only where it can also write.
        for file in PRECOMPILED.glob("*/*"):
            link = cache / file.relative_to(PRECOMPILED)
            link.parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):
                link.symlink_to(file)
    if "MPLCONFIGDIR" not in os.environ and not os.access(os.environ.get("HOME", "/"), os.W_OK):
        os.environ["MPLCONFIGDIR"] = str(private_folder(scratch_folder()))


def cache_kernels_in(folder: Path, portable: bool) -> None:
    """numba keys its cache on the exact processor. Portable kernels are for any with the same level of instructions."""
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    if portable:
        from llvmlite.binding import get_host_cpu_features

        has_v3 = all(map(get_host_cpu_features().get, X86_64_V3))
        os.environ.update(NUMBA_CPU_NAME="x86-64-v3" if has_v3 else "generic", NUMBA_CPU_FEATURES="")


def private_folder(parent: Path) -> Path:
    """A folder that outlives the process and that only this user can write to: numba runs what it finds there."""
    folder = parent / f"plotsignal-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid == os.getuid() and not status.st_mode & 0o077:
        return folder
    return Path(tempfile.mkdtemp(prefix="plotsignal-", dir=parent))


def exit_on_sigterm() -> None:
    """A container's process 1 ignores a signal that has no handler. The image blocks this one until there is."""
    signal.signal(signal.SIGTERM, lambda number, frame: os._exit(128 + number))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])


def use_one_malloc_arena() -> None:
    """glibc gives each thread an arena, and each would keep the peak of the largest request that it served."""
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """Hand freed memory back to the system. Like `use_one_malloc_arena`, it does nothing without glibc."""
    with suppress(AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
