"""Exact sorting and merging. numpy's vectorised sort of plain numbers is several times faster than its argsort or its
binary search, so both are done with it on shortened keys, and the few rows whose keys collide are then put right.
"""

import math
import platform
from functools import partial
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, distinct, each, slices, take
from roccore.tasks import checkpoint

_WORTH_PACKING = 2048  # rows
_WORTH_SPLITTING = 500_000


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
    is_long = threads > 1 and len(values) >= _WORTH_SPLITTING and values.itemsize >= 4
    # Only on x86 is numpy's partition vectorised, and so much quicker than its sort.
    if not (is_long and platform.machine().lower() in ("x86_64", "amd64")):
        values.sort(kind="stable" if values.itemsize == 1 else None)  # "stable" is a radix sort for bytes
        return
    cut = len(values) * (threads // 2) // threads
    values.partition(cut)
    each(lambda part: _sort(*part), [(values[:cut], threads // 2), (values[cut:], threads - threads // 2)], len(values))


class Ranking:
    """Rows in order of score, in 8 bytes a row: those that the mask `among` marks, or else all, perhaps with `flags`.

    A key is a score's bits as a float64, with the row's number and then its flag in place of the last ones. Each of the
    `spans` has its own range of scores. Within one, the order is exact only after `run_starts` or `sort_into`.
    """

    def __init__(self, scores: Array, threads: int, among: Array | None = None, flags: Array | None = None) -> None:
        self._scores, self._shift = scores, int(flags is not None)
        low_bits = self._low_bits = (1 << len(scores).bit_length() + self._shift) - 1
        blocks = slices(len(scores), 2 * BLOCK)
        sizes = [block.stop - block.start if among is None else np.count_nonzero(among[block]) for block in blocks]
        starts = [0, *accumulate(sizes)]
        keys = self.keys = np.empty(starts[-1], np.int64)

        def pack(index: int) -> None:
            block, own = blocks[index], keys[starts[index] : starts[index + 1]]
            if among is None:
                values, rows = scores[block], np.arange(block.start, block.stop)
            else:
                rows = among[block].nonzero()[0]
                values = scores[block].take(rows)
                rows += block.start
            if flags is not None:
                rows += rows
                rows += flags[block]
            np.add(values, 0.0, out=own.view(np.float64), dtype=np.float64)  # -0.0 becomes 0.0
            if own.min(initial=0) < 0:
                own ^= (own >> 63) & (2**63 - 1)  # the bits of negative floats run backwards
            own &= ~low_bits
            own |= rows

        each(pack, range(len(blocks)), len(scores) if threads > 1 else 0)
        _sort(keys, threads)
        checkpoint()
        cuts = distinct(keys.searchsorted(keys[:: 2 * BLOCK] & ~low_bits)).tolist()
        self.spans = [slice(*ends) for ends in pairwise([*cuts, len(keys)])]

    def rows(self, places: slice | Array) -> Array:
        rows: Array = self.keys[places] & self._low_bits
        rows >>= self._shift
        return rows

    def flags(self, span: slice) -> Array:
        return (self.keys[span].astype(np.uint8) & 1).view(np.bool_)

    def _settle(self, span: slice) -> tuple[Array, Array]:
        """Put right the rows whose keys collide. Gives their places in the span, and their scores."""
        keys = self.keys[span]
        collides = np.zeros(len(keys) + 1, bool)  # with the row before
        collides[1:-1] = (keys[1:] ^ keys[:-1]).view(np.uint64) <= self._low_bits
        places = (collides[:-1] | collides[1:]).nonzero()[0]
        values = take(self._scores, self.rows(places + span.start), threaded=False)
        if not _ascends(values):
            order = values.argsort()
            keys[places], values = keys.take(places.take(order)), values.take(order)
        return places, values

    def run_starts(self, span: slice) -> Array:
        """Which of the span's rows start a run of equal scores, and then True for its end."""
        places, values = self._settle(span)
        starts = np.ones(span.stop - span.start + 1, bool)
        starts[places[1:]] = values[1:] != values[:-1]
        return starts

    def sort_into(self, ordered: Array, span: slice) -> None:
        """Write the span's scores into `ordered`, and leave only the rows' numbers in its `keys`."""
        own = ordered[span]
        own[:] = take(self._scores, self.rows(span), threaded=False)
        if not _ascends(own):
            places, values = self._settle(span)
            own[places] = values
        self.keys[span] = self.rows(span)


def _ascends(values: Array) -> bool:
    return bool((values[:-1] <= values[1:]).all())


def sort_with_order(values: Array, threads: int = 1, among: Array | None = None) -> tuple[Array, Array]:
    """The values in ascending order, and where each came from. With a mask `among`, only those that it marks."""
    if len(values) <= _WORTH_PACKING or values.itemsize <= 2:
        rows = np.arange(len(values)) if among is None else among.nonzero()[0]
        order = rows.take(values[rows].argsort(kind="stable" if values.itemsize <= 2 else None))
    elif step := order_step(values):
        order = np.ascontiguousarray((np.arange(len(values)) if among is None else among.nonzero()[0])[::step])
    else:
        ranking = Ranking(values, threads, among)
        ordered = np.empty(len(ranking.keys), values.dtype)
        each(partial(ranking.sort_into, ordered), ranking.spans, len(ordered) if threads > 1 else 0)
        return ordered, ranking.keys
    return take(values, order, threaded=threads > 1), order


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


def _search_from(least: Array | None, window: Array, scores: Array, side: Literal["left", "right"]) -> Array:
    """`window.searchsorted`, given places that are not too high. Where ties are short, a few steps get there."""
    if least is None or len(scores) < _WORTH_PACKING:
        return window.searchsorted(scores, side)
    places, passes = least.copy(), np.less if side == "left" else np.less_equal
    for _step in range(4):
        moves = passes(window.take(places, mode="clip"), scores)
        if not moves.any():
            break
        places += moves
    further = moves.nonzero()[0]
    places[further] = window.searchsorted(scores.take(further), side)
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
            own, least = scores.take(unsure), below.take(unsure) if merged is None else None
            below[unsure] = least = _search_from(least, window, own, "left")
            not_above = below + start
            not_above[unsure] = _search_from(least, window, own, "right") + start
    below += start
    return below, not_above
