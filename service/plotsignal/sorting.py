"""`np.argsort` for a large column, in less than half the time.

numpy sorts plain integers three times as fast as it sorts indices. So each row's index is packed under the leading bits
of its value, and the few rows that share those bits are put in order afterwards.
"""

import numpy as np

from plotsignal.arrays import Floats, Ints, kernel

#: With fewer rows, the extra passes cost what the packing saves.
MIN_ROWS = 4096
#: numpy is the faster on a column that is sorted already, or so tied that a sample has this few distinct values.
SAMPLE, FEW_VALUES = 256, 200
MAGNITUDE = 2**63 - 1


def argsort(values: Floats) -> Ints:
    """The rows in ascending order of their finite values. The order of ties is arbitrary, as it is in numpy."""
    if (n := len(values)) < MIN_ROWS:
        return np.argsort(values)
    sample = values[:: n // SAMPLE][:SAMPLE]
    if (sample[:-1] <= sample[1:]).all() or len(set(sample.tolist())) <= FEW_VALUES:
        return np.argsort(values)
    keys, index_bits = np.empty(n, np.int64), (n - 1).bit_length()
    low, high = map(int, key_range(values))
    # Leading bits that all values share would be wasted, as in timestamps.
    pack(values, low // 2 + high // 2, max((high - low).bit_length() + index_bits - 63, 0), index_bits, keys)
    keys.sort()
    return keys if unpack(values, index_bits, keys) else np.argsort(values)


@kernel
def ordered(bits: int) -> int:
    """A float's bits sort as an integer's do, once the magnitude of a negative one is inverted."""
    return bits ^ (bits >> 63 & MAGNITUDE)


@kernel
def key_range(values: Floats) -> tuple[int, int]:
    bits, low, high = values.view(np.int64), MAGNITUDE, -MAGNITUDE
    for row in range(len(bits)):
        low, high = min(low, ordered(bits[row])), max(high, ordered(bits[row]))
    return low, high


@kernel
def pack(values: Floats, middle: int, dropped_bits: int, index_bits: int, keys: Ints) -> None:
    bits = values.view(np.int64)
    for row in range(len(bits)):
        keys[row] = (ordered(bits[row]) - middle) >> dropped_bits << index_bits | row


@kernel
def unpack(values: Floats, index_bits: int, keys: Ints) -> bool:
    """Leave the rows in `keys`, by an insertion sort of those that share their leading bits. False if that is slow."""
    mask, moves_left, previous = (1 << index_bits) - 1, len(keys), ~keys[0]
    for end in range(len(keys)):
        key, place = keys[end], end
        row = key & mask
        if (key ^ previous) >> index_bits == 0:
            while place and values[keys[place - 1]] > values[row]:
                keys[place] = keys[place - 1]
                place -= 1
            if (moves_left := moves_left - (end - place)) < 0:
                return False
        keys[place], previous = row, key
    return True
