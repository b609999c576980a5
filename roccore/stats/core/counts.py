"""The four cells of the confusion matrix, at one threshold or at many."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, each, ratio, slices
from roccore.stats.core.measures import MEASURES
from roccore.stats.core.row_costs import RowCosts
from roccore.stats.core.thresholds import Threshold
from roccore.tasks import cached


@dataclass(frozen=True)
class Point:
    """One operating point. Every key of `MEASURES` is an attribute too, NaN where it is undefined.

    Attributes
    ----------
    threshold : float
    tp, fp, tn, fn : float
        True and false positives, true and false negatives: counts, or sums of weights.
    flagged : float
        The rows called positive.

    Examples
    --------
    >>> point = roccore.Point(0.5, tp=8, fp=2, tn=18, fn=2)
    >>> point.sensitivity, point.specificity, point.ppv
    (0.8, 0.9, 0.8)
    """

    threshold: Threshold
    tp: float
    fp: float
    tn: float
    fn: float

    @property
    def tpr(self) -> float:
        return self.sensitivity

    @property
    def flagged(self) -> float:
        return self.tp + self.fp

    def __getattr__(self, name: str) -> float:
        if name not in MEASURES:
            raise AttributeError(name)
        return float(MEASURES[name].value(self))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *MEASURES]


@dataclass(frozen=True)
class CostedPoint(Point):
    """A point of a curve whose rows have their own costs."""

    row_costs: RowCosts = field(repr=False, compare=False)


@dataclass(frozen=True, eq=False)
class Counts:
    """Operating points as parallel arrays. Index it with a slice, a mask or positions to get some of them.

    Attributes
    ----------
    thresholds : ndarray
        A curve's own keep the type of float scores. Those of whole-number scores are float64, which has room for the
        end state, or Python numbers where float64 would round them.
    tp, fp, tn, fn, tpr, fpr : ndarray
        The four counts and the two rates at each threshold.
    positives, negatives : float
        The classes' sizes, or their total weights.
    row_costs : object or None
        Where a column gives the rows their own costs.

    Examples
    --------
    >>> points = roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).points()
    >>> points[points.tpr == 1].thresholds
    array([0.35, 0.1 ])
    """

    thresholds: Array
    tp: Array
    fp: Array
    positives: float
    negatives: float
    row_costs: RowCosts | None = field(default=None, repr=False)

    @classmethod
    def joined(cls, batches: Iterable[list["Counts"]], most: int) -> "Counts":
        """The parts end to end, which have at `most` so many points. One batch is held at a time."""
        columns: list[Array] = []
        filled = 0

        def copy(item: tuple[Counts, int]) -> None:
            part, start = item
            for column, values in zip(columns, part._columns, strict=True):
                column[start : start + len(part)] = values

        for parts in batches:
            columns = columns or [np.empty(most, values.dtype) for values in parts[0]._columns]
            *starts, filled = accumulate(map(len, parts), initial=filled)
            each(copy, list(zip(parts, starts, strict=True)), filled - starts[0])
        thresholds, tp, fp = (column[:filled].copy() if 2 * filled < most else column[:filled] for column in columns)
        return replace(parts[0], thresholds=thresholds, tp=tp, fp=fp)

    @property
    def _columns(self) -> tuple[Array, ...]:
        return self.thresholds, self.tp, self.fp

    def __len__(self) -> int:
        return self.tp.size

    def __getitem__(self, which: Any) -> "Counts":
        return replace(self, thresholds=self.thresholds[which], tp=self.tp[which], fp=self.fp[which])

    @cached
    def fn(self) -> Array:
        return self.positives - self.tp

    @cached
    def tn(self) -> Array:
        return self.negatives - self.fp

    @cached
    def tpr(self) -> Array:
        return _rate(self.tp, self.positives)

    @cached
    def fpr(self) -> Array:
        return _rate(self.fp, self.negatives)


def _rate(called: Array, total: float) -> Array:
    if called.size <= BLOCK:
        return ratio(called, total)  # type: ignore[no-any-return]
    rates = np.empty(called.shape)
    blocks = slices(len(called), 16 * BLOCK)
    each(lambda block: np.divide(called[block], total or np.nan, out=rates[block]), blocks, called.size)
    return rates
