"""Array types, and the decorator for compiled kernels."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., object])

PACKAGE = Path(__file__).parent


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels are serial: numba's thread pools abort after a fork."""
    # numba checks only a kernel's own file, though the kernels that it calls are compiled into it. It names the cache
    # after the function, so a digest of all their sources goes into that name.
    function.__qualname__ += f"_{sources_digest(Path(function.__code__.co_filename))}"
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@cache
def sources_digest(path: Path) -> str:
    """A hash of this file and, in turn, of each file with kernels that it imports from."""
    source = path.read_text(encoding="utf-8")
    digest = hashlib.sha256(source.encode())
    for module, names in re.findall(r"(?m)^from plotsignal\.?([\w.]*) import (.*)", source):
        stem = PACKAGE.joinpath(*module.split("."))
        for imported in (stem.with_suffix(".py"), *(stem / f"{name}.py" for name in names.split(", "))):
            if imported.is_file() and re.search(r"(?m)^(@|def )kernel\b", imported.read_text(encoding="utf-8")):
                digest.update(sources_digest(imported).encode())
    return digest.hexdigest()[:10]
