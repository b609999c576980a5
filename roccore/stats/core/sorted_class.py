"""The rows of one class in order of score. Every count is a binary search in two of these."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, distinct, each, run_edges, slices, take
from roccore.stats.core.running_total import RunningTotal
from roccore.stats.core.sorting import sort_scores, sort_with_order
from roccore.tasks import THREADS, cached


def row_masses(weights: Array | None, frequencies: Array | None) -> Array | None:
    """What each row counts for, or `None` when all count 1. They are whole numbers unless there are weights."""
    if weights is None:
        return None if frequencies is None else np.asarray(frequencies, np.int64)
    return np.asarray(weights if frequencies is None else weights * frequencies, np.float64)


def _masses(weights: Array | None, frequencies: Array | None, rows: slice | Array) -> Any:
    return row_masses(None if weights is None else weights[rows], None if frequencies is None else frequencies[rows])


@dataclass(frozen=True, eq=False)
class SortedClass:
    """Scores in ascending order, with each row's weight, frequency and cluster.

    A stored row stands for `frequency` observed rows, and its mass is its frequency times its sampling weight.
    """

    values: Array
    weights: Array | None = None
    frequencies: Array | None = None
    clusters: Array | None = None
    costs: Array | None = None  # of calling each row wrongly

    def __len__(self) -> int:
        return len(self.values)

    def masses(self, rows: slice | Array = slice(None)) -> Array | None:
        """Each row's mass, or `None` when all are 1."""
        masses: Array | None = _masses(self.weights, self.frequencies, rows)
        return masses

    @cached
    def cumulative(self) -> RunningTotal | None:
        if self.weights is None and self.frequencies is None:
            return None
        # Not a bound method: that would be a reference cycle, which delays freeing the rows.
        return RunningTotal(partial(_masses, self.weights, self.frequencies), len(self))

    @cached
    def total(self) -> float:
        return len(self) if self.cumulative is None else self.cumulative[len(self)].item()

    @cached
    def observed(self) -> int:
        """The number of observed rows, whatever their sampling weights."""
        return len(self) if self.frequencies is None else int(self.frequencies.sum())

    @cached
    def _cumulative_squares(self) -> RunningTotal:
        weights, frequencies, total = np.asarray(self.weights), self.frequencies, self.total

        def squares(rows: slice | Array) -> Array:
            shares: Array = weights[rows] / total
            shares *= shares
            return shares if frequencies is None else shares * frequencies[rows]

        return RunningTotal(squares, len(self))

    def mass_below(self, index: Any) -> Any:
        """The mass of the first `index` rows in ascending order."""
        return index if self.cumulative is None else self.cumulative[index]

    def squares_below(self, index: Any) -> Any:
        """The sum of each observed row's squared share of the class, over the first `index` rows."""
        if self.weights is None:
            return self.mass_below(index) / float(self.total) ** 2
        return self._cumulative_squares[index]

    @cached
    def effective_size(self) -> float:
        """Kish's number of equally weighted rows that would be as informative."""
        return self.total if self.weights is None or not len(self) else float(1 / self.squares_below(len(self)))

    def typical_weight(self, squares: Any, mass: Any) -> Any:
        """The mass-weighted mean weight of some rows, from their `squares_below` and their mass.

        One average row of the class is added to them, so that an empty cell has a weight too.
        """
        row = 1 / self.observed
        return self.total * (squares + row / self.effective_size) / (mass / self.total + row)

    def ranked(self, direction: Direction) -> Array:
        """The scores, strictest first, as a view."""
        return self.values[::-1] if direction == "higher" else self.values

    def rows_called(self, keys: Any, direction: Direction, *, strictly: bool = False) -> Any:
        """How many stored rows are at or beyond each key, which must have the scores' type."""
        if direction == "higher":
            return len(self) - self.values.searchsorted(keys, "right" if strictly else "left")
        return self.values.searchsorted(keys, "left" if strictly else "right")

    def mass_called(self, rows: Any, direction: Direction) -> Any:
        """The mass of the first `rows` stored rows that the direction calls positive."""
        if self.cumulative is None:
            return rows
        return self.total - self.cumulative[len(self) - rows] if direction == "higher" else self.cumulative[rows]

    def score_reaching(self, mass: Any, direction: Direction) -> Any:
        """The strictest score of this class that calls at least `mass`; the last score if none does."""
        mass = np.clip(mass, 0, self.total)
        if self.weights is None:
            mass = np.ceil(mass).astype(np.int64)
        if self.cumulative is None:
            rows = mass
        elif direction == "higher":
            rows = len(self) + 1 - self.cumulative.searchsorted(self.total - mass, "right")
        else:
            rows = self.cumulative.searchsorted(mass, "left")
        return self.ranked(direction)[np.clip(rows - 1, 0, len(self) - 1)]

    def spans(self) -> list[slice]:
        """Consecutive ranges of rows that split no tie and hold at most `BLOCK` distinct scores."""
        if len(self) <= BLOCK:
            return [slice(0, len(self))] if len(self) else []
        starts = distinct(self.values.searchsorted(self.values[::BLOCK])).tolist()
        return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(self)], strict=True)]

    def has_few_ties(self, span: slice) -> bool:
        """A quick guess at whether finding the `runs` of a span would cost more than it saves."""
        length = span.stop - span.start
        middle = span.start + length // 2
        return length < 1024 or (length <= 2 * BLOCK and bool(self.values[middle] != self.values[middle + 2]))

    def runs(self, span: slice) -> tuple[Array, Array]:
        """The distinct scores in one of the `spans`, and the edges of their runs of rows."""
        start = max(span.start, span.stop - BLOCK)  # only a span's first run can make it longer than a block
        values = self.values[start : span.stop]
        edges = run_edges(values)
        if len(edges) <= len(values):
            values = values[edges[:-1]]
        edges += start
        edges[0] = span.start
        return values, edges


def select(column: Array, is_positive: Array, positive: bool) -> Array:
    """A copy of one class's rows. Each class has a thread already."""
    return take(column, is_positive, others=not positive, threaded=False)


def _reordered(columns: Sequence[Array | None], order: Array, threads: int) -> list[Array | None]:
    """The columns' rows in this order. One column takes the place of `order` in memory, if its type is as wide."""
    last = next((one for one in columns if one is not None and one.itemsize == order.itemsize), None)
    found = [None if one is None or one is last else take(one, order, threaded=threads > 1) for one in columns]
    if last is None:
        return found
    out = order.view(last.dtype)

    def fill(block: slice) -> None:
        out[block] = take(last, order[block])

    each(fill, slices(len(order), 2 * BLOCK), len(order) if threads > 1 else 0)
    return [out if one is last else own for one, own in zip(columns, found, strict=True)]


def sort_class(is_positive: Array, positive: bool, scores: Array, *extras: Array | None, step: int = 0) -> SortedClass:
    """One class of the rows; `extras` are their weights, frequencies, clusters and costs.

    `step` is the scores' `order_step`.
    """
    share = np.count_nonzero(is_positive) / (len(scores) or 1)
    threads = math.ceil(THREADS * (share if positive else 1 - share) - 0.2)  # this class's share of them
    if step:
        columns = (None if column is None else select(column, is_positive, positive) for column in (scores, *extras))
        values, *carried = (column if column is None else np.ascontiguousarray(column[::step]) for column in columns)
        assert values is not None
        result = SortedClass(values, *carried)
    elif all(extra is None for extra in extras):
        result = SortedClass(sort_scores(select(scores, is_positive, positive), threads))
    else:
        values, order = sort_with_order(scores, threads, is_positive if positive else ~is_positive)
        result = SortedClass(values, *_reordered(extras, order, threads))
    result.total  # noqa: B018 (summed here, on this class's thread)
    return result
