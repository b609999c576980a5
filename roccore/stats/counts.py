"""The four cells of the confusion matrix, at one threshold or at many."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from roccore.stats.arrays import BLOCK, Array, each, ratio, slices
from roccore.stats.measures import MEASURES
from roccore.stats.thresholds import Threshold
from roccore.work import cached


@dataclass(frozen=True)
class Point:
    """One operating point. Every key of `MEASURES` is an attribute too, NaN where undefined."""

    threshold: Threshold
    tp: float
    fp: float
    tn: float
    fn: float

    @property
    def tpr(self) -> float:
        return self.sensitivity

    def __getattr__(self, name: str) -> float:
        if name not in MEASURES:
            raise AttributeError(name)
        return float(MEASURES[name].value(self))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *MEASURES]


@dataclass(frozen=True, eq=False)
class Counts:
    """Operating points as parallel arrays. Index it with a slice, a mask or positions to get some of them.

    A curve's own thresholds keep the type of float scores. Those of whole-number scores are float64, which has room
    for the end state, or Python numbers where float64 would round them.
    """

    thresholds: Array
    tp: Array
    fp: Array
    tn: Array
    fn: Array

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
        return cls(*(column[:filled].copy() if 2 * filled < most else column[:filled] for column in columns))

    @property
    def _columns(self) -> tuple[Array, ...]:
        return self.thresholds, self.tp, self.fp, self.tn, self.fn

    def __len__(self) -> int:
        return self.tp.size

    def __getitem__(self, which: Any) -> "Counts":
        return Counts(*(column[which] for column in self._columns))

    @cached
    def tpr(self) -> Array:
        return self._rate(self.tp, self.fn)

    @cached
    def fpr(self) -> Array:
        return self._rate(self.fp, self.tn)

    @staticmethod
    def _rate(called: Array, others: Array) -> Array:
        if called.size <= BLOCK:
            return ratio(called, called + others)  # type: ignore[no-any-return]
        rates = np.empty(called.shape)

        def divide(block: slice) -> None:
            rates[block] = ratio(called[block], called[block] + others[block])

        each(divide, slices(len(called), 2 * BLOCK), called.size)
        return rates
