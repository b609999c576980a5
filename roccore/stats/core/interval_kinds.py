"""How a measure's confidence interval is made. Each row of `MEASURES` names one; `inference.intervals` computes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

TP, FP, TN, FN = range(4)  # the order of the four cells in a list


@dataclass(frozen=True)
class Proportion:
    """A binomial interval for the share of `hits` among hits and misses, with `transform` applied to its ends."""

    hits: tuple[int, ...]
    misses: tuple[int, ...]
    transform: Callable[[Any], Any] = lambda share: share

    @property
    def is_predictive_value(self) -> bool:
        """Whether it rests on the rows on one side of the threshold, which may be very few."""
        return {*self.hits, *self.misses} in ({TP, FP}, {TN, FN})


@dataclass(frozen=True)
class RateDifference:
    """Newcombe's interval for TPR − FPR, with `transform` applied to its ends."""

    transform: Callable[[float], float] = lambda difference: difference


@dataclass(frozen=True)
class DeltaMethod:
    """A normal interval on the log, logit or Fisher's z scale, whichever suits the measure's range.

    Half a row is added to each cell (Haldane and Anscombe), unless `uncorrected` holds for the value and the cells.
    """

    uncorrected: Callable[[float, Sequence[float]], bool] = lambda value, cells: False


# The textbook intervals are kept where they exist, to match other tools.
RATIO = DeltaMethod(lambda value, cells: bool(value > 0 and cells[TP] + cells[FP] and cells[TN] + cells[FN]))
AT_TARGET_PREVALENCE = DeltaMethod(lambda value, cells: all(cells))  # a proportion is then no longer binomial

IntervalKind = Proportion | RateDifference | DeltaMethod
