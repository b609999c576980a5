"""Sums over the first rows of a class, at any row, in next to no memory."""

from collections.abc import Callable
from typing import Any

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, slices

MOST_KEPT = 1 << 20  # sums; past this, only every `STRIDE`th is kept
STRIDE = 32


class RunningTotal:
    """`total[i]` is the sum of the first i amounts, for one i or an array of them.

    `amounts` gives those of a slice or an array of rows, with a leading axis if there are several series. A sum that
    is not kept is added up again from the last one that is, in the same order, and so has the same digits.
    """

    def __init__(self, amounts: Callable[[slice | Array], Array], length: int) -> None:
        first = amounts(slice(0, 1))
        self._amounts, self._length = amounts, length
        stride = self._stride = STRIDE if first.size * length > MOST_KEPT else 1
        self._kept = np.zeros((*first.shape[:-1], length // stride + 1), first.dtype)
        for block in slices(length, 2 * BLOCK):
            sums = self._onward(block.start // stride, block)
            self._kept[..., block.start // stride : block.stop // stride + 1] = sums[..., ::stride]

    def _onward(self, kept: Any, rows: slice | Array) -> Array:
        """A kept sum, and then the sum after each of the rows that follow it."""
        sums = np.concatenate((self._kept[..., kept, None], self._amounts(rows)), axis=-1)
        return sums.cumsum(axis=-1)  # in place it would hold the GIL

    def __getitem__(self, index: Any) -> Any:
        stride = self._stride
        if stride == 1 or not np.size(index):
            return self._kept.take(index, axis=-1)
        index = np.asarray(index)
        kept, stop = int(index.min()) // stride, int(index.max())
        if index.ndim == 1 and min(stop - kept * stride, stride * index.size) > 4 * BLOCK:  # in halves, to save memory
            return np.concatenate([self[half] for half in np.array_split(index, 2)], axis=-1)
        if stop - kept * stride <= stride * index.size:  # close together
            return self._onward(kept, slice(kept * stride, stop)).take(index - kept * stride, axis=-1)
        starts, steps = np.divmod(index, stride)
        return self._strides(starts)[..., *np.indices(index.shape), steps]

    def _strides(self, kept: Array) -> Array:
        """For each kept sum, itself and those before the next one. Those past the last row mean nothing."""
        rows = kept[..., None] * self._stride + np.arange(self._stride - 1)
        return self._onward(kept, np.minimum(rows, self._length - 1))

    def searchsorted(self, total: Any, side: Any) -> Any:
        """As on the array of all sums, for a single series."""
        after = self._kept.searchsorted(total, side)
        if self._stride == 1:
            return after
        kept = np.maximum(after - 1, 0)
        passed = (np.less if side == "left" else np.less_equal)(self._strides(kept), np.asarray(total)[..., None])
        return np.minimum(kept * self._stride + passed.sum(axis=-1), self._length + 1)
