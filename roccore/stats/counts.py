"""The four cells of the confusion matrix, at one threshold or at many."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from roccore.stats.arrays import Array, each, ratio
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
    def joined(cls, parts: list["Counts"]) -> "Counts":
        columns = [[getattr(part, field.name) for part in parts] for field in fields(cls)]
        return cls(*each(np.concatenate, columns, sum(map(len, parts))))

    def __len__(self) -> int:
        return self.tp.size

    def __getitem__(self, which: Any) -> "Counts":
        return Counts(self.thresholds[which], self.tp[which], self.fp[which], self.tn[which], self.fn[which])

    @cached
    def tpr(self) -> Array:
        return self._rate(self.tp, self.fn)

    @cached
    def fpr(self) -> Array:
        return self._rate(self.fp, self.tn)

    @staticmethod
    def _rate(called: Array, others: Array) -> Array:
        return ratio(called, called + others)  # type: ignore[no-any-return]
