"""Exact search for the best point of a curve, by branch and bound.

Every objective rises with TP and falls with FP. So the best point is at a positive's score or at the strict end, and
no point in a stretch of the curve beats the stretch's last TP paired with its first FP.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from roccore.stats.core import curve_search
from roccore.stats.core.arrays import BLOCK, Array, Floats, ratio, slices
from roccore.stats.core.curve import Curve
from roccore.tasks import checkpoint

STRETCH = 256  # positives under one bound
NOISE = 1e-12  # values closer than this are compared again in whole numbers

Quotient = Callable[[Any, Any, Any, Any], tuple[Any, Any]]


def as_typed(number: float) -> Fraction:
    """The decimal that the user typed: 0.1 is a tenth, not the nearest float."""
    return Fraction(str(number))


@dataclass(frozen=True)
class Objective:
    """A quotient of polynomials in (tp, fp, tn, fn), once the positives are scaled to `share` of the whole."""

    quotient: Quotient
    share: Fraction

    def approximate(self, tp: Any, fp: Any, positives: Any, negatives: Any) -> Floats:
        """In floats; minus infinity where undefined."""
        up, down = float(self.share) / positives, float(1 - self.share) / negatives
        values = ratio(*self.quotient(tp * up, fp * down, (negatives - fp) * down, (positives - tp) * up))
        return np.where(np.isnan(values), -np.inf, values)

    def exact(self, tp: Array, fp: Array, positives: float, negatives: float) -> tuple[Array, Array]:
        """Numerators and denominators in Python's unbounded integers."""
        up = self.share.numerator * int(negatives)
        down = (self.share.denominator - self.share.numerator) * int(positives)
        tp, fp = tp.astype(object), fp.astype(object)
        top, bottom = self.quotient(tp * up, fp * down, (negatives - fp) * down, (positives - tp) * up)
        return top, np.broadcast_to(np.asarray(bottom, object), top.shape)


def fewest_errors(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    return -(fp + fn), 1


def nearest_corner(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    return -(fp * fp + fn * fn), 1


def f1(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    return 2 * tp, 2 * tp + fp + fn


def signed_squared_mcc(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    covariance = tp * tn - fp * fn
    return covariance * abs(covariance), (tp + fp) * (tn + fn) * (tp + fn) * (tn + fp)


def precision(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    return tp, tp + fp


def npv(tp: Any, fp: Any, tn: Any, fn: Any) -> tuple[Any, Any]:
    return tn, tn + fn


def _candidates(curve: Curve, objective: Objective, floor: float | None) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks of positives' scores with their TP and FP, strictest first, wherever the objective may reach `floor`.

    Without a floor, the best of a coarse grid is one.
    """
    scores = curve.positive.ranked(curve.direction)
    if len(scores) <= 4 * STRETCH:
        found = curve_search.strictest_first(curve, scores)
        yield found, *curve_search.masses_at(curve, found)
        return
    totals = curve.positives, curve.negatives
    tp, fp = curve_search.masses_at(curve, np.append(scores[::STRETCH], scores[-1:]))
    if floor is None:
        floor = objective.approximate(tp, fp, *totals).max()
    bounds = objective.approximate(tp[1:], fp[:-1], *totals)
    starts = ((bounds >= floor - NOISE) | np.isinf(bounds)).nonzero()[0] * STRETCH
    previous = None
    for part in slices(len(starts), BLOCK // STRETCH):
        checkpoint()
        rows = (starts[part, None] + np.arange(STRETCH)).ravel()
        found = curve_search.strictest_first(curve, scores[rows[rows < len(scores)]])
        last = found[-1]
        if previous is not None and found[0] == previous:
            found = found[1:]
        previous = last
        if len(found):
            yield found, *curve_search.masses_at(curve, found)


def best_thresholds(curve: Curve, objective: Objective, keep: int) -> tuple[list[Any], int]:
    """The first `keep` thresholds that maximise the objective, strictest first, and how many there are."""
    totals = curve.positives, curve.negatives
    first = curve.step(math.nan, 1)
    ends = [curve.strictest] if first.tp else [curve.strictest, first]
    opening = np.array([end.threshold for end in ends], object), *np.array([(end.tp, end.fp) for end in ends]).T

    best, exact_best = -math.inf, None
    kept: list[Any] = []
    count = 0
    for blocks in ([opening], _candidates(curve, objective, None)):
        for scores, tp, fp in blocks:
            values = objective.approximate(tp, fp, *totals)
            top = float(values.max())
            if top == -math.inf or top < best - NOISE:
                continue
            near = (values >= max(top, best) - NOISE).nonzero()[0]
            if curve.weighted:  # sums of sampling weights are themselves rounded, so near is equal
                better = top > best + NOISE
            else:
                near, value = _exact_maxima(near, *objective.exact(tp[near], fp[near], *totals))
                if exact_best is not None and value < exact_best:
                    continue
                better, exact_best = exact_best is None or value > exact_best, value
            if better:
                kept, count = [], 0
            best = max(best, top)
            kept.extend(scores[near[: keep - len(kept)]])
            count += len(near)
    return kept, count


def _exact_maxima(places: Array, tops: Array, bottoms: Array) -> tuple[Array, Fraction]:
    leader = 0
    while True:
        excess = tops * bottoms[leader] - tops[leader] * bottoms
        if excess.max() == 0:
            return places[excess == 0], Fraction(tops[leader], bottoms[leader])
        leader = int(excess.argmax())


def ends_reaching(curve: Curve, objective: Objective, floor: float) -> tuple[Any, Any] | None:
    """The strictest and the most lenient candidate threshold at which the objective is at least `floor`, if any."""
    totals = curve.positives, curve.negatives
    exact_floor = as_typed(floor)
    strict_end = np.array([curve.strictest.threshold]), np.zeros(1, int), np.zeros(1, int)
    found: list[Any] = []
    for scores, tp, fp in chain([strict_end], _candidates(curve, objective, floor)):
        values = objective.approximate(tp, fp, *totals)
        reached = values >= floor - NOISE
        if not curve.weighted:
            close = (reached & (values <= floor + NOISE)).nonzero()[0]
            tops, bottoms = objective.exact(tp[close], fp[close], *totals)
            reached[close] = tops * exact_floor.denominator >= bottoms * exact_floor.numerator
        if reached.any():
            found.extend(scores[reached][[0, -1]])
    return (found[0], found[-1]) if found else None
