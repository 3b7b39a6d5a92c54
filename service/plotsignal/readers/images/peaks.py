"""From a map of expected marker counts to the markers' centres."""

import numpy as np

from plotsignal.arrays import Floats, Ints, Singles, kernel

#: Blocks with less than this are not worth starting from.
FAINTEST_SEED = 0.02
#: A centre is the centroid of the first of its mass; the rest may be borrowed from a neighbour.
PLACING_MASS = 0.75
LEAST_MASS = 0.5
PASSES = 3


def find_peaks(counts: Singles, reach: float) -> Floats:
    """Rows of (x, y, mass), in cells: one for each unit of mass that can be gathered within `reach` of a place.

    Sharp peaks go first. Where markers merge into a blot, its mass is dealt out in the same way, so the blot gets
    as many points as the network believes it to hold.
    """
    border = int(reach) + 1
    steps = np.mgrid[1 - border : border + 1, 1 - border : border + 1].reshape(2, -1).T
    distances = np.hypot(*(steps - 0.5).T)
    steps = steps[np.argsort(distances, kind="stable")][: np.count_nonzero(distances <= reach)]
    left = np.pad(counts, border)
    blocks = left[:-1, :-1] + left[1:, :-1] + left[:-1, 1:] + left[1:, 1:]
    inner = blocks[border:-border, border:-border]
    rows, columns = np.nonzero(inner > FAINTEST_SEED)
    order = np.argsort(-inner[rows, columns])
    found = np.empty((int(counts.sum() / LEAST_MASS) + 2, 3))
    total = gather(left, blocks, rows[order] + border, columns[order] + border, steps, found)
    return found[:total] - (border - 0.5, border - 0.5, 0)


@kernel
def gather(left: Singles, blocks: Singles, rows: Ints, columns: Ints, steps: Ints, found: Floats) -> int:
    """Take units of mass out of `left`, around each seed in turn, and count the rows written to `found`."""
    total = 0
    for turn in range(PASSES):
        for seed in range(len(rows)):
            row, column = rows[seed], columns[seed]
            # A seed whose own block has gone to a neighbour waits for a later pass.
            wanted = max(blocks[row, column] * 0.5 ** (turn + 1), FAINTEST_SEED)
            while total < len(found) and left[row : row + 2, column : column + 2].sum() >= wanted:
                mass, taken = 0.0, 0
                while taken < len(steps) and (mass < 1 or taken < 4):
                    mass += left[row + steps[taken, 0], column + steps[taken, 1]]
                    taken += 1
                if mass < LEAST_MASS:
                    break
                share, x, y, weight = min(1 / mass, 1.0), 0.0, 0.0, 0.0
                for step in range(taken):
                    cell_row, cell_column = row + steps[step, 0], column + steps[step, 1]
                    part = left[cell_row, cell_column] * share
                    left[cell_row, cell_column] -= part
                    if step < 4 or weight < PLACING_MASS * mass * share:
                        x, y, weight = x + part * cell_column, y + part * cell_row, weight + part
                found[total] = x / weight, y / weight, mass
                total += 1
    return total
