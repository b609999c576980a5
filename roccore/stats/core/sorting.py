"""Exact sorting and merging. numpy's vectorised sort of plain numbers is several times faster than its argsort or its
binary search, so both are done with it on shortened keys, and the few rows whose keys collide are then put right.
"""

import math

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, slices
from roccore.tasks import checkpoint

_WORTH_PACKING = 2048  # rows


def sort_scores(values: Array) -> Array:
    """Ascending, reusing the array."""
    if len(values) > _WORTH_PACKING:
        for view in (values, values[::-1]):
            if _ascends(view[:: len(view) // 16]) and _ascends(view):
                return np.ascontiguousarray(view)
    values.sort(kind="stable" if values.itemsize == 1 else None)  # "stable" is a radix sort for bytes
    return values


def _ascends(values: Array) -> bool:
    return bool((values[:-1] <= values[1:]).all())


def sort_with_order(values: Array) -> tuple[Array, Array]:
    """The values in ascending order, and where each came from."""
    if len(values) <= _WORTH_PACKING or values.itemsize <= 2:
        order = values.argsort(kind="stable" if values.itemsize <= 2 else None)
        return values.take(order), order
    # Each key is the value's bits as a float64, with the row's number in place of the last ones.
    low_bits = (1 << len(values).bit_length()) - 1
    order = np.empty(len(values), np.int64)
    for block in slices(len(values), BLOCK):
        bits, keys = values[block].astype(np.float64, copy=False).view(np.int64), order[block]
        np.right_shift(bits, 63, out=keys)
        keys &= 2**63 - 1
        keys ^= bits  # the bits of negative floats run backwards
        keys &= ~low_bits
        keys |= np.arange(block.start, block.stop)
    checkpoint()
    order.sort()
    checkpoint()
    order &= low_bits
    ordered = values.take(order)
    if not _ascends(ordered):
        collides = np.zeros(len(values) + 1, bool)  # with the row before
        for block in slices(len(values) - 1, BLOCK):
            bits = ordered[block.start : block.stop + 1].astype(np.float64, copy=False).view(np.uint64)
            collides[1:][block] = (bits[1:] ^ bits[:-1]) <= low_bits
        rows = (collides[:-1] | collides[1:]).nonzero()[0]
        source = rows[ordered[rows].argsort()]
        ordered[rows], order[rows] = ordered[source], order[source]
    return ordered, order


def _surely_below(scores: Array, window: Array) -> Array | None:
    """For each score, a count of the window's values below it that is short only where 30-bit keys collide."""
    if len(scores) < _WORTH_PACKING or len(window) > 4 * len(scores):
        return None
    low, spread = float(scores[0]), float(scores[-1]) - float(scores[0])
    if not 1e-290 < spread < math.inf:
        return None
    shifted = np.concatenate((scores, window), dtype=np.float64)
    shifted -= low
    shifted *= 2**29 / spread
    keys = shifted.astype(np.int32)
    keys += keys
    keys[len(scores) :] += 1
    keys.sort()
    places: Array = ((keys.astype(np.uint8) & 1) == 0).nonzero()[0]
    places -= np.arange(len(scores))
    return places


def locate(scores: Array, among: Array) -> tuple[Array, Array]:
    """For ascending scores, how many of `among` are below each, and how many are not above it.

    Without ties the two results are the same object.
    """
    start, stop = among.searchsorted(scores[0], "left"), among.searchsorted(scores[-1], "right")
    window = among[start:stop]  # small enough to stay in the cache
    estimate = _surely_below(scores, window)
    below = not_above = window.searchsorted(scores) if estimate is None else estimate
    unsure = (window.take(below, mode="clip") <= scores).nonzero()[0] if len(window) else below[:0]
    unsure = unsure[: below[unsure].searchsorted(len(window))]
    if len(unsure):
        if estimate is not None:
            below[unsure] = window.searchsorted(scores[unsure])
        not_above = below + start
        not_above[unsure] = window.searchsorted(scores[unsure], "right") + start
    below += start
    return below, not_above
