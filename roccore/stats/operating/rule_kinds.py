"""The kinds of rule. Each chooses exactly on a curve, and in floats on many resampled curves at once."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import numpy as np

from roccore.errors import InputError, WayOut
from roccore.i18n import _
from roccore.settings import Costs
from roccore.stats.core import curve_search
from roccore.stats.core.arrays import Array, Floats
from roccore.stats.core.curve import Counts, Curve, Point, Threshold
from roccore.stats.core.thresholds import as_number
from roccore.stats.operating import objectives
from roccore.stats.operating.objectives import NOISE, Objective, Quotient, as_typed

LISTED_TIES = 20


class Parameters(NamedTuple):
    """What the user gave a rule. `limit` is 0 for a rule that takes none."""

    limit: float
    costs: Costs
    guarantee: float | None
    points: Counts | None = None  # at which resampled curves are given


class Best(NamedTuple):
    point: Point
    ties: tuple[Threshold, ...] = ()
    tie_count: int = 0


Budget = Callable[[Curve, Parameters], float]


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    key: str
    name: str
    limit: float | None = None  # the usual limit, for a rule that takes one
    limit_may_be_count: bool = False  # otherwise it is a share, from 0 to 1
    can_guarantee: bool = False
    uses_prevalence: bool = False
    uses_costs: bool = False
    held_in_width: str = ""  # a predictive value whose interval is widened by no more than a rate's, even from few rows
    stops_at_negatives: ClassVar[bool] = False  # whether it may choose a score that no positive has

    @abstractmethod
    def best(self, curve: Curve, given: Parameters) -> Best:
        """The best of the curve's points; of equally good ones, the strictest."""

    @abstractmethod
    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        """A function from TPR and FPR, with a row for each resample, to the index of the best point or -1."""

    def positive_share(self, curve: Curve, costs: Costs) -> Fraction:
        """The weight of the positives, as a share of both classes."""
        if not self.uses_prevalence:
            up = down = Fraction(1)
        elif costs.prevalence is None:
            up, down = Fraction(curve.positives), Fraction(curve.negatives)
        else:
            up, down = as_typed(costs.prevalence), 1 - as_typed(costs.prevalence)
        if self.uses_costs:
            up, down = up * as_typed(costs.false_negative), down * as_typed(costs.false_positive)
        return up / (up + down)


@dataclass(frozen=True, kw_only=True)
class Maximum(Rule):
    """The point at which an objective is highest."""

    objective: Quotient

    def best(self, curve: Curve, given: Parameters) -> Best:
        objective = Objective(self.objective, self.positive_share(curve, given.costs))
        scores, count = objectives.best_thresholds(curve, objective, LISTED_TIES + 1)
        if not scores:
            message = _("“{rule}” is undefined at every threshold, because all scores are equal. Choose another rule.")
            raise InputError(message.format(rule=_(self.name)), ways_out=[WayOut("cutoff", "youden")])
        return Best(curve.at(scores[0]), tuple(as_number(score, curve.dtype) for score in scores[1:]), count - 1)

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        objective = Objective(self.objective, self.positive_share(curve, given.costs))
        return lambda tpr, fpr: first_maximum(objective.approximate(tpr, fpr, 1, 1))


class EqualErrors(Rule):
    """The point at which FPR and FNR are closest."""

    stops_at_negatives = True

    def best(self, curve: Curve, given: Parameters) -> Best:
        before, after = curve.equal_error_points
        # FNR - FPR before the crossing, less FPR - FNR after it, times both totals.
        excess = (before.fn + after.fn) * curve.negatives - (before.fp + after.fp) * curve.positives
        if abs(excess) <= (NOISE * curve.positives * curve.negatives if curve.weighted else 0):
            return Best(before, (after.threshold,), 1)
        return Best(after if excess > 0 else before)

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        return lambda tpr, fpr: first_maximum(-np.abs(tpr + fpr - 1))


@dataclass(frozen=True, kw_only=True)
class PositiveCallLimit(Rule):
    """The most sensitive point at which some of the rows called positive stay within a budget."""

    counted: Callable[[Any, Any], Any]  # those rows, from TP and FP
    budget: Budget

    def best(self, curve: Curve, given: Parameters) -> Best:
        budget = self.budget(curve, given)
        return Best(most_sensitive_before(curve, lambda tp, fp: self.counted(tp, fp) > budget))

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        positives, negatives = curve.positives, curve.negatives
        most = self.budget(curve, given) + NOISE * self.counted(positives, negatives)
        return lambda tpr, fpr: most_sensitive(tpr, self.counted(tpr * positives, fpr * negatives) <= most)


@dataclass(frozen=True, kw_only=True)
class FalseNegativeLimit(Rule):
    """The most specific point at which the false negatives stay within a budget."""

    budget: Budget

    def best(self, curve: Curve, given: Parameters) -> Best:
        budget = self.budget(curve, given)
        if budget >= curve.positives:
            return Best(_most_sensitive_at(curve, curve.strictest))
        first = curve_search.first_score(curve, lambda tp, fp: curve.positives - tp <= budget)
        return Best(_most_sensitive_at(curve, curve.at(first)))

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        most = self.budget(curve, given) / curve.positives + NOISE
        return lambda tpr, fpr: _most_specific(tpr, fpr, 1 - tpr <= most)


@dataclass(frozen=True, kw_only=True)
class AtLeast(Rule):
    """Of the points at which an objective reaches the limit, the most sensitive or else the most specific."""

    objective: Quotient
    most_sensitive: bool
    unreachable: str  # the message when there is no such point

    def best(self, curve: Curve, given: Parameters) -> Best:
        objective = Objective(self.objective, self.positive_share(curve, given.costs))
        ends = objectives.ends_reaching(curve, objective, given.limit)
        if ends is None:
            raise InputError(_(self.unreachable).format(limit=given.limit))
        return Best(curve.at(ends[1]) if self.most_sensitive else _most_sensitive_at(curve, curve.at(ends[0])))

    def best_of_each(self, curve: Curve, given: Parameters) -> Callable[[Floats, Floats], Array]:
        objective = Objective(self.objective, self.positive_share(curve, given.costs))

        def best(tpr: Floats, fpr: Floats) -> Array:
            met = objective.approximate(tpr, fpr, 1, 1) >= given.limit - NOISE
            return most_sensitive(tpr, met & (tpr > 0)) if self.most_sensitive else _most_specific(tpr, fpr, met)

        return best


def most_sensitive_before(curve: Curve, exceeded: Callable[[Any, Any], bool]) -> Point:
    """The most true positives before TP and FP exceed a limit, and for those the fewest false positives."""
    score = curve_search.first_score(curve, exceeded)
    last = curve.most_lenient if score is None else curve.step(score, -1)
    rows = curve.rows_called(last.threshold)[0]
    return curve.at(curve.positive.ranked(curve.direction)[rows - 1]) if rows else curve.strictest


def _most_sensitive_at(curve: Curve, point: Point) -> Point:
    """The most true positives with no more false positives than this point has."""
    return most_sensitive_before(curve, lambda tp, fp: fp > point.fp)


def first_maximum(values: Floats) -> Array:
    top = values.max(axis=1, keepdims=True)
    return np.where(top[:, 0] > -math.inf, (values >= top - NOISE).argmax(axis=1), -1)


def most_sensitive(tpr: Floats, allowed: Array) -> Array:
    return first_maximum(np.where(allowed, tpr, -math.inf))


def _most_specific(tpr: Floats, fpr: Floats, allowed: Array) -> Array:
    return most_sensitive(tpr, allowed & (fpr <= np.where(allowed, fpr, math.inf).min(axis=1, keepdims=True)))
