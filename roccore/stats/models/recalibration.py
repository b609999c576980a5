"""Monotone maps from a score to a probability: Platt's logistic one, and isotonic steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from roccore.stats.core.arrays import BLOCK, Array, Floats, dot, each, slices, take
from roccore.stats.core.curve import Curve
from roccore.stats.core.sorted_class import SortedClass
from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.logistic import Fit, Regression, probability, refuse_far_values
from roccore.stats.operating.hull import convex_hull
from roccore.tasks import checkpoint

NEAREST = 1e-12  # how near to 0 or 1 a probability is taken to be, for its logit


@dataclass(frozen=True)
class Recalibration:
    """With z = intercept + slope × score, the probability is that of the last step reached, or else z's logistic."""

    intercept: float
    slope: float
    on_logit: bool = False  # the score's logit stands for the score
    steps: tuple[tuple[float, float], ...] = ()  # the least z of each, from minus infinity up, and its probability

    def apply(self, scores: Floats) -> Floats:
        z = self.intercept + self.slope * (_logit(scores) if self.on_logit else scores)
        if not self.steps:
            return probability(z)
        edges, heights = np.array(self.steps).T
        found: Floats = heights[edges.searchsorted(z, "right") - 1]
        return found


Ranges = list[tuple[int, int]]
_LEAST_VARIANCE = 1e-4  # as a share of that of all rows


def _logit(scores: Floats) -> Floats:
    shares = scores.clip(NEAREST, 1 - NEAREST)
    log_odds: Floats = np.log(shares / (1 - shares))
    return log_odds


def _platt(
    column: str, is_positive: Array, scores: Floats, weights: Floats | None, folds: Ranges, *, may_logit: bool = True
) -> Iterator[Recalibration]:
    """The map from all rows, and then that without each fold."""
    on_logit = may_logit and bool(scores.min() >= 0 and scores.max() <= 1)
    signed = np.empty((2, len(scores)))
    signs, values = signed

    def fill(rows: slice) -> None:
        signs[rows], values[rows] = 2.0 * is_positive[rows] - 1, _logit(scores[rows]) if on_logit else scores[rows]

    each(fill, slices(len(scores), BLOCK), len(scores))
    # About the median, constant scores are exactly 0, and get no slope.
    centre, spread = float(np.median(values[:: 1 + len(values) // BLOCK])), float(values.std()) or 1.0
    values -= centre
    values /= spread
    variances = _variances_without(values, folds)
    values *= signs

    def in_units(fit: Fit) -> Recalibration:
        intercept, slope = fit.coefficients
        return Recalibration(float(intercept - slope * centre / spread), float(slope / spread), on_logit)

    regression = Regression(signed, None if weights is None else weights / weights.mean())
    whole = regression.fit()
    if whole.penalised and not on_logit:  # a logit is never far
        refuse_far_values(column, scores)
    yield in_units(whole)
    for fold, start, variance in zip(folds, regression.starts_without(whole, folds), variances, strict=True):
        held = slice(*fold)
        if variance < _LEAST_VARIANCE:  # the fold holds an outlier, on whose scale the other scores look constant
            own = None if weights is None else np.delete(weights, held)
            rest = np.delete(is_positive, held), np.delete(scores, held)
            yield next(_platt(column, *rest, own, [], may_logit=on_logit))
        else:
            own = None if weights is None else weights / np.delete(weights, held).mean()
            yield in_units(replace(regression, weights=own, held_out=fold).fit(start))


def _variances_without(values: Floats, folds: Ranges) -> list[float]:
    """The variance of the values outside each fold."""
    parts = (values[start:stop] for start, stop in folds)
    moments = np.array([(len(part), part.sum(), dot(part, part)) for part in parts])
    rests = (np.delete(moments, fold, axis=0).sum(axis=0) for fold in range(len(folds)))
    return [squares / rows - (total / rows) ** 2 for rows, total, squares in rests]


def _isotonic(is_positive: Array, scores: Floats, weights: Floats | None, folds: Ranges) -> Iterator[Recalibration]:
    """As `_platt`. The rows are sorted once, and carry their fold as they would a cluster."""
    codes = np.arange(len(folds), dtype=np.int8).repeat([stop - start for start, stop in folds])
    curve, sign = Curve.build(is_positive, scores, weights=weights, clusters=codes), 1.0
    if not curve.auc >= 0.5:
        curve, sign = Curve.build(is_positive, -scores, weights=weights, clusters=codes), -1.0

    def without(side: SortedClass, fold: int) -> SortedClass:
        kept = np.asarray(side.clusters) != fold
        return SortedClass(take(side.values, kept), None if side.weights is None else take(side.weights, kept))

    yield _steps(curve, sign)
    for fold in range(len(folds)):
        yield _steps(Curve(without(curve.positive, fold), without(curve.negative, fold)), sign)


def _steps(curve: Curve, sign: float) -> Recalibration:
    """The edges of the curve's convex hull are the blocks of pool-adjacent-violators."""
    hull = convex_hull(curve)
    hits, misses = np.diff(hull.tp), np.diff(hull.fp)
    # Platt's bounds: so few rows cannot show a probability of exactly 0 or 1.
    shares = (hits / (hits + misses)).clip(1 / (len(curve.negative) + 2), 1 - 1 / (len(curve.positive) + 2))
    edges = [_midway(*curve.same_counts(floor)) for floor in hull.thresholds[1:]]
    return Recalibration(0.0, sign, steps=tuple(zip(edges[::-1], shares[::-1].tolist(), strict=True)))


def _midway(below: float | None, floor: float | None) -> float:
    if below is None or floor is None:
        return -np.inf
    return middle if (middle := below / 2 + floor / 2) > below else floor


def recalibrate(
    method: str, is_positive: Array, scores: Floats, weights: Floats | None, clusters: Array | None, column: str = ""
) -> tuple[Recalibration, Floats]:
    """The map from all rows, and each row's probability by a map that has not seen it or its cluster."""
    folds = stratified_folds(is_positive, None if clusters is None else np.unique(clusters, return_inverse=True)[1], 0)
    is_positive, scores = take(is_positive, folds.order), take(scores, folds.order)
    weights = None if weights is None else take(weights, folds.order)
    maps = (partial(_platt, column) if method == "platt" else _isotonic)(is_positive, scores, weights, folds.ranges)
    whole, unseen = next(maps), np.empty(len(scores))

    def apply(found: Recalibration, fold: slice) -> None:
        held, rows = scores[fold], folds.order[fold]
        each(lambda block: unseen.put(rows[block], found.apply(held[block])), slices(len(held), BLOCK), len(held))

    for (start, stop), found in zip(folds.ranges, maps, strict=True):
        checkpoint(start / len(scores))
        apply(found, slice(start, stop))
    return whole, unseen
