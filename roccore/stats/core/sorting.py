"""Exact sorting and merging. numpy's vectorised sort of plain numbers is several times faster than its argsort or its
binary search, so both are done with it on shortened keys, and the few rows whose keys collide are then put right.
"""

import math
import platform

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, each, slices, take
from roccore.tasks import checkpoint

_WORTH_PACKING = 2048  # rows
# Only on x86 is numpy's partition vectorised, and so much quicker than its sort.
_WORTH_SPLITTING = 500_000 if platform.machine().lower() in ("x86_64", "amd64") else math.inf


def order_step(values: Array) -> int:
    """1 if a long array ascends already, -1 if it descends, and otherwise 0."""
    if len(values) > _WORTH_PACKING:
        sample = values[:: len(values) // 16]
        for step, follows in ((1, np.less_equal), (-1, np.greater_equal)):
            if follows(sample[:-1], sample[1:]).all() and follows(values[:-1], values[1:]).all():
                return step
    return 0


def sort_scores(values: Array, threads: int = 1) -> Array:
    """Ascending, reusing the array."""
    if step := order_step(values):
        return np.ascontiguousarray(values[::step])
    _sort(values, threads)
    return values


def _sort(values: Array, threads: int) -> None:
    if threads < 2 or len(values) < _WORTH_SPLITTING or values.itemsize < 4:
        values.sort(kind="stable" if values.itemsize == 1 else None)  # "stable" is a radix sort for bytes
        return
    cut = len(values) * (threads // 2) // threads
    values.partition(cut)
    each(lambda part: _sort(*part), [(values[:cut], threads // 2), (values[cut:], threads - threads // 2)], len(values))


def sort_with_order(values: Array, threads: int = 1) -> tuple[Array, Array]:
    """The values in ascending order, and where each came from."""
    if len(values) <= _WORTH_PACKING or values.itemsize <= 2:
        order = values.argsort(kind="stable" if values.itemsize <= 2 else None)
        return values.take(order), order
    if step := order_step(values):
        return values[::step].copy(), np.arange(len(values)) if step > 0 else np.arange(len(values) - 1, -1, -1)
    # Each key is the value's bits as a float64, with the row's number in place of the last ones.
    low_bits = (1 << len(values).bit_length()) - 1
    order = np.empty(len(values), np.int64)
    for block in slices(len(values), BLOCK):
        bits, keys = values[block].astype(np.float64, copy=False).view(np.int64), order[block]
        np.bitwise_and(bits, ~low_bits, out=keys)
        if keys.min() < 0:
            keys ^= (bits >> 63) & (2**63 - 1 - low_bits)  # the bits of negative floats run backwards
        keys |= np.arange(block.start, block.stop)
    checkpoint()
    _sort(order, threads)
    checkpoint()
    order &= low_bits
    ordered = take(values, order, threaded=threads > 1)
    if not (ordered[:-1] <= ordered[1:]).all():
        collides = np.zeros(len(values) + 1, bool)  # with the row before
        for block in slices(len(values) - 1, BLOCK):
            bits = ordered[block.start : block.stop + 1].astype(np.float64, copy=False).view(np.uint64)
            collides[1:][block] = (bits[1:] ^ bits[:-1]) <= low_bits
        rows = (collides[:-1] | collides[1:]).nonzero()[0]
        source = rows[ordered[rows].argsort()]
        ordered[rows], order[rows] = ordered[source], order[source]
    return ordered, order


def _places(is_score: Array) -> Array:
    """How many other values come before each score."""
    places = is_score.nonzero()[0]
    places -= np.arange(len(places))
    return places


def _surely_below(scores: Array, window: Array) -> Array | None:
    """For each score, a count of the window's values below it that is short only where 30-bit keys collide.

    The scores are merged with a thinned window, and a few steps of binary search do the rest.
    """
    if len(scores) < _WORTH_PACKING or len(window) > 64 * len(scores):
        return None
    low, spread = float(scores[0]), float(scores[-1]) - float(scores[0])
    if not 1e-290 < spread < math.inf:
        return None
    steps = (len(window) // len(scores)).bit_length()
    shifted = np.concatenate((scores, window[2**steps - 1 :: 2**steps]), dtype=np.float64)
    shifted -= low
    shifted *= 2**29 / spread
    keys = shifted.astype(np.int32)
    keys += keys
    keys[len(scores) :] += 1
    keys.sort()
    places = _places((keys.astype(np.uint8) & 1) == 0)
    places <<= steps
    for step in reversed(range(steps)):
        places += (window[2**step - 1 :].take(places, mode="clip") < scores).view(np.uint8) * np.uint8(2**step)
    places[places.searchsorted(len(window)) :] = len(window)
    return places


def locate(scores: Array, among: Array, merged: Array | None = None) -> tuple[Array, Array]:
    """For ascending scores, how many of `among` are below each, and how many are not above it.

    Without ties the two results may be the same object. `merged` saves merging the two: it says which of both arrays'
    values are `scores`, in ascending order. Tied values may come in any order.
    """
    start, stop = among.searchsorted(scores[0], "left"), among.searchsorted(scores[-1], "right")
    window = among[start:stop]  # small enough to stay in the cache
    estimate = _surely_below(scores, window) if merged is None else _places(merged[start : stop + len(scores)])
    below = not_above = window.searchsorted(scores) if estimate is None else estimate
    if len(window):
        is_unsure = window.take(below, mode="clip") <= scores
        is_unsure[below.searchsorted(len(window)) :] = False
        if merged is not None:
            is_unsure |= window.take(below - 1, mode="clip") == scores
        if len(unsure := is_unsure.nonzero()[0]):
            if estimate is not None:
                below[unsure] = window.searchsorted(scores[unsure])
            not_above = below + start
            not_above[unsure] = window.searchsorted(scores[unsure], "right") + start
    below += start
    return below, not_above
