"""Array types, and the decorator for compiled kernels."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., object])


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Kernels are serial: numba's thread pools abort after a fork."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
