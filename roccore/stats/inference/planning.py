"""How many rows a study needs. `python -m tests.benchmarks.planning` checks the answers by simulation."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar

import numpy as np

from roccore.errors import InputError
from roccore.i18n import _
from roccore.stats.inference.distributions import critical_value, wilson

FEWEST, MOST = 5, 10**8  # rows in a class; with fewer, the normal approximation says nothing
_NORMAL = NormalDist()


@dataclass(frozen=True)
class Size:
    positives: int
    negatives: int

    @property
    def rows(self) -> int:
        return self.positives + self.negatives


class Plan(ABC):
    """A study's aim. Its `count` is the rows of the class that the aim rests on."""

    @abstractmethod
    def size_at(self, count: int) -> Size: ...

    @abstractmethod
    def achieved(self, count: int) -> float:
        """The power, or the margin."""

    @abstractmethod
    def is_met(self, count: int) -> bool: ...

    @property
    def count(self) -> int:
        """The least that meets the aim."""
        count = bisect_left(range(MOST), True, lo=FEWEST, key=self.is_met)
        if count == MOST:
            raise InputError(_("This would need more than {most:,} rows.").format(most=MOST))
        return count


@dataclass(frozen=True)
class AucPlan(Plan):
    """To tell an AUC from 0.5 by the two-sided Mann-Whitney test. Scores are binormal, with equal spreads."""

    expected: float = 0.7
    power: float = 0.8
    alpha: float = 0.05
    negatives_per_positive: float = 1.0

    def __post_init__(self) -> None:
        _check(_("The expected AUC"), self.expected, 0.5, 1)
        _check(_("The significance level"), self.alpha, 0, 0.5)
        _check(_("The power"), self.power, self.alpha, 1)
        _check(_("The number of negatives for each positive"), self.negatives_per_positive, 0.0001, 1_000_000)

    def size_at(self, count: int) -> Size:
        return Size(count, _up(count * self.negatives_per_positive))

    def is_met(self, count: int) -> bool:
        return self.size_at(count).negatives >= FEWEST and self.achieved(count) >= self.power

    def achieved(self, count: int) -> float:
        size = self.size_at(count)
        null = _covariance(0.5, 0.5, 1, size)
        effect = self.expected - 0.5 - 0.5 / (size.positives * size.negatives)  # with the continuity correction
        return self._power(max(effect, 0), null, _covariance(self.expected, self.expected, 1, size))

    def _power(self, effect: float, null_variance: float, variance: float) -> float:
        bound, spread = critical_value(1 - self.alpha) * math.sqrt(null_variance), math.sqrt(variance)
        return _NORMAL.cdf((effect - bound) / spread) + _NORMAL.cdf((-effect - bound) / spread)


@dataclass(frozen=True)
class DifferencePlan(AucPlan):
    """To tell two AUCs on the same rows apart by DeLong's test. `correlation` is the scores', within a class."""

    expected: float = 0.8
    against: float = 0.7
    correlation: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        _check(_("The other AUC"), self.against, 0, 1)
        _check(_("The correlation"), self.correlation, -1, 1)
        if self.against == self.expected:
            raise InputError(_("The two AUCs must differ."))

    def achieved(self, count: int) -> float:
        size, aucs = self.size_at(count), (self.expected, self.against)
        variance = sum(_covariance(auc, auc, 1, size) for auc in aucs) - 2 * _covariance(*aucs, self.correlation, size)
        return self._power(self.expected - self.against, variance, variance)


@dataclass(frozen=True)
class SensitivityPlan(Plan):
    """For a Wilson interval that is twice the margin wide, if the rate comes out as expected."""

    expected: float = 0.9
    margin: float = 0.05
    prevalence: float = 0.5
    level: float = 0.95
    of_positives: ClassVar[bool] = True

    def __post_init__(self) -> None:
        _check(_("The expected rate"), self.expected, 0, 1)
        _check(_("The margin"), self.margin, 0, 0.5)
        _check(_("The prevalence"), self.prevalence, 0, 1)
        _check(_("The confidence level"), self.level, 0.5, 1)

    def size_at(self, count: int) -> Size:
        others = _up(count / (self.prevalence if self.of_positives else 1 - self.prevalence)) - count
        return Size(count, others) if self.of_positives else Size(others, count)

    def is_met(self, count: int) -> bool:
        return self.achieved(count) <= self.margin

    def achieved(self, count: int) -> float:
        low, high = wilson(self.expected, count, self.level)
        return float(high - low) / 2


class SpecificityPlan(SensitivityPlan):
    of_positives = False


PLANS: dict[str, type[AucPlan] | type[SensitivityPlan]] = {
    "auc": AucPlan,
    "difference": DifferencePlan,
    "sensitivity": SensitivityPlan,
    "specificity": SpecificityPlan,
}


def _check(name: str, value: float, low: float, high: float) -> None:
    if not low < value < high:
        text = _("{name} must be above {low} and below {high}, not {value}.")
        raise InputError(text.format(name=name, low=f"{low:,}", high=f"{high:,}", value=f"{value:g}"))


def _up(rows: float) -> int:
    return math.ceil(round(rows, 6))


def _covariance(one: float, other: float, correlation: float, size: Size) -> float:
    """Of two empirical AUCs, exactly. Pairs of rows that share only one row are half as correlated."""
    same_pair, shared_row = (_event_covariance(one, other, each) for each in (correlation, correlation / 2))
    return (same_pair + (size.rows - 2) * shared_row) / (size.positives * size.negatives)


def _event_covariance(one: float, other: float, correlation: float) -> float:
    """Of two events with these chances, each that a normal variable is below a bound (Sheppard's integral)."""
    a, b = _NORMAL.inv_cdf(one), _NORMAL.inv_cdf(other)
    step = math.asin(correlation) / 400
    angles = (np.arange(400) + 0.5) * step
    heights = np.exp((2 * a * b * np.sin(angles) - a * a - b * b) / (2 * np.cos(angles) ** 2))
    return float(heights.sum()) * step / (2 * math.pi)
