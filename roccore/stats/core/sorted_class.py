"""The rows of one class in order of score. Every count is a binary search in two of these."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from roccore.settings import Direction
from roccore.stats.core.arrays import BLOCK, Array, distinct, run_edges, running_total, take
from roccore.stats.core.sorting import sort_scores, sort_with_order
from roccore.tasks import THREADS, cached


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
        if self.weights is None:
            return None if self.frequencies is None else self.frequencies[rows]
        return self.weights[rows] if self.frequencies is None else self.weights[rows] * self.frequencies[rows]

    @cached
    def cumulative(self) -> Array | None:
        masses = self.masses()
        return None if masses is None else running_total(masses)

    @cached
    def total(self) -> float:
        return len(self) if self.cumulative is None else self.cumulative[-1].item()

    @cached
    def observed(self) -> int:
        """The number of observed rows, whatever their sampling weights."""
        return len(self) if self.frequencies is None else int(self.frequencies.sum())

    @cached
    def _cumulative_squares(self) -> Array | None:
        if self.weights is None:
            return self.cumulative
        totals = np.zeros(len(self) + 1)
        squares = np.divide(self.weights, self.total, out=totals[1:])  # all in one array, as it is as long as the data
        squares *= squares
        if self.frequencies is not None:
            squares *= self.frequencies
        return totals.cumsum(out=totals)

    def mass_below(self, index: Any) -> Any:
        """The mass of the first `index` rows in ascending order."""
        return index if self.cumulative is None else self.cumulative[index]

    def squares_below(self, index: Any) -> Any:
        """The sum of each observed row's squared share of the class, over the first `index` rows."""
        if self.weights is None:
            return self.mass_below(index) / float(self.total) ** 2
        assert self._cumulative_squares is not None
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


def sort_class(is_positive: Array, positive: bool, scores: Array, *extras: Array | None, step: int = 0) -> SortedClass:
    """One class of the rows; `extras` are their weights, frequencies, clusters and costs.

    `step` is the scores' `order_step`.
    """
    values = select(scores, is_positive, positive)
    threads = math.ceil(THREADS * len(values) / (len(scores) or 1) - 0.2)  # this class's share of them
    carried = (None if extra is None else select(extra, is_positive, positive) for extra in extras)
    if step:
        result = SortedClass(
            np.ascontiguousarray(values[::step]),
            *(None if column is None else np.ascontiguousarray(column[::step]) for column in carried),
        )
    elif all(extra is None for extra in extras):
        result = SortedClass(sort_scores(values, threads))
    else:
        values, order = sort_with_order(values, threads)
        result = SortedClass(
            values, *(None if column is None else take(column, order, threaded=threads > 1) for column in carried)
        )
    result.total  # noqa: B018 (summed here, on this class's thread)
    return result
