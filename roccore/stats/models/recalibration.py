"""Monotone maps from a score to a probability: Platt's logistic one, and isotonic steps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from roccore.stats.core.arrays import Array, Floats
from roccore.stats.core.curve import Curve
from roccore.stats.models.folds import stratified_folds
from roccore.stats.models.logistic import Regression, probability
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


Fit = Callable[[Array, Floats, Floats | None], Recalibration]


def _logit(scores: Floats) -> Floats:
    shares = scores.clip(NEAREST, 1 - NEAREST)
    log_odds: Floats = np.log(shares / (1 - shares))
    return log_odds


def platt(is_positive: Array, scores: Floats, weights: Floats | None, *, on_logit: bool) -> Recalibration:
    values = _logit(scores) if on_logit else scores
    centre, spread = float(values.mean()), float(values.std()) or 1.0
    signed = np.where(is_positive, 1.0, -1.0) * np.stack((np.ones(len(values)), (values - centre) / spread))
    intercept, slope = Regression(signed, None if weights is None else weights / weights.mean()).fit().coefficients
    return Recalibration(float(intercept - slope * centre / spread), float(slope / spread), on_logit)


def isotonic(is_positive: Array, scores: Floats, weights: Floats | None, *, sign: float) -> Recalibration:
    """The edges of the curve's convex hull are the blocks of pool-adjacent-violators."""
    curve = Curve.build(is_positive, sign * scores, weights=weights)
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
    method: str, is_positive: Array, scores: Floats, weights: Floats | None, clusters: Array | None
) -> tuple[Recalibration, Floats]:
    """The map from all rows, and each row's probability by a map that has not seen it or its cluster."""
    fit: Fit
    if method == "platt":
        fit = partial(platt, on_logit=bool(scores.min() >= 0 and scores.max() <= 1))
    else:
        fit = partial(isotonic, sign=1.0 if Curve.build(is_positive, scores, weights=weights).auc >= 0.5 else -1.0)
    folds = stratified_folds(is_positive, None if clusters is None else np.unique(clusters, return_inverse=True)[1], 0)
    unseen = np.empty(len(scores))
    for start, stop in folds.ranges:
        checkpoint(start / len(scores))
        held, rest = folds.order[start:stop], np.delete(folds.order, slice(start, stop))
        found = fit(is_positive[rest], scores[rest], None if weights is None else weights[rest])
        unseen[held] = found.apply(scores[held])
    return fit(is_positive, scores, weights), unseen
