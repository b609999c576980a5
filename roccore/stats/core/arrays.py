"""Array types and block-wise work shared by the statistics."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from roccore.tasks import THREADS, checkpoint, parallel

T = TypeVar("T")
R = TypeVar("R")

Array = NDArray[Any]
Floats = NDArray[np.float64]

BLOCK = 1 << 15  # rows worked on at once: their temporaries stay in the cache
THREADED_ROWS = 200_000  # below this, starting threads costs more than it saves

_are_threads_busy = ContextVar("are_threads_busy", default=False)


def each(function: Callable[[T], R], items: Sequence[T], rows: float) -> list[R]:
    """Map in order and cancellably, on several threads when the work covers many `rows`."""

    def run(item: T) -> R:
        checkpoint()
        return function(item)

    if rows < THREADED_ROWS or min(THREADS, len(items)) < 2 or _are_threads_busy.get():
        return [run(item) for item in items]
    return parallel(run, items)


def side_by_side(function: Callable[[T], R], items: Sequence[T], rows: int) -> list[R]:
    """Map long jobs of `rows` rows each. If there are enough of them, each keeps to one thread and starts no others.

    No thread then waits for another at the end of every step.
    """

    def alone(item: T) -> R:
        token = _are_threads_busy.set(True)
        try:
            return function(item)
        finally:
            _are_threads_busy.reset(token)

    if len(items) < 2 * THREADS or rows < 2 * BLOCK:
        return each(function, items, 0)
    return each(alone, items, rows * len(items))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def take(column: Array, rows: Array, *, others: bool = False, threaded: bool = True) -> Array:
    """`column[rows]` for a mask or for valid row numbers. With `others`, the rows that a mask leaves.

    Indexing by a mask mispredicts a branch on many rows. This does not, and needs no index of all rows.
    """
    is_mask = rows.dtype == bool
    if not (is_mask or column.flags.c_contiguous):  # numpy's `take` would copy it whole
        gathered: Array = column[rows]
        return gathered
    if len(rows) <= 4 * BLOCK:
        return column.take((~rows if others else rows).nonzero()[0] if is_mask else rows)
    blocks = slices(len(rows), 2 * BLOCK)
    sizes = np.array([block.stop - block.start for block in blocks])
    if is_mask:
        marked = np.array([np.count_nonzero(rows[block]) for block in blocks])
        sizes = sizes - marked if others else marked
    starts = running_total(sizes)
    chosen = np.empty(starts[-1], column.dtype)

    def fill(index: int) -> None:
        block, out = blocks[index], chosen[starts[index] : starts[index + 1]]
        if is_mask:
            places = (~rows[block] if others else rows[block]).nonzero()[0]
            column[block].take(places, out=out, mode="clip")  # "raise" would buffer
        else:
            column.take(rows[block], out=out, mode="clip")

    each(fill, range(len(blocks)), len(rows) / 8 if threaded else 0)
    return chosen


def dot(a: Array, b: Array) -> Any:
    """The inner product as a Python number, without BLAS, whose threads would compete with ours."""
    return np.einsum("i,i->", a, b).item()


def running_total(amounts: Array) -> Array:
    """Entry i is the sum of the first i amounts."""
    totals = np.zeros(len(amounts) + 1, amounts.dtype)
    np.cumsum(amounts, out=totals[1:])
    return totals


def run_edges(ordered: Array) -> Array:
    """Where each run of equal values starts, and then the length."""
    changes = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


def distinct(*parts: Array) -> Array:
    """The distinct values, ascending. `np.unique` is slower and imports numpy.ma."""
    values = np.concatenate(parts)
    values.sort()
    return values[run_edges(values)[:-1]]


def ratio(top: Any, bottom: Any) -> Any:
    """`top / bottom` for numbers or arrays, NaN where the bottom is zero."""
    if isinstance(bottom, np.ndarray):
        return top / (bottom if bottom.all() else np.where(bottom == 0, np.nan, bottom))
    return top / (bottom or np.nan)
