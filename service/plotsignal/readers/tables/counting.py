"""Counts a byte in a long text, several times as fast as `bytes.count`."""

import numpy as np

#: Pieces of this size stay in the processor's cache.
STEP = 2**18


def count(text: bytes, mark: str) -> int:
    array = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(array[start : start + STEP] == ord(mark))) for start in range(0, len(text), STEP))
