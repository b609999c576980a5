"""The convex hull of the curve, on which every cheapest point lies, and the lines of equal cost."""

import numpy as np

from roccore.settings import Costs
from roccore.stats.core.arrays import Array, each
from roccore.stats.core.curve import Counts, Curve
from roccore.stats.core.curve_search import strictest_first
from roccore.stats.core.sorting import locate
from roccore.stats.operating.cutoffs import RULES, check_costs


def convex_hull(curve: Curve) -> Counts:
    """The upper convex hull of the curve. For any costs, the cheapest point is one of its corners.

    Parameters
    ----------
    curve : Curve

    Returns
    -------
    Counts
        The corners, from (0, 0) to (1, 1).

    Examples
    --------
    >>> roccore.convex_hull(roccore.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])).thresholds
    array([ inf, 0.8 , 0.35, 0.1 ])
    """
    kind = np.int64 if not curve.weighted and curve.positives * curve.negatives < 2**62 else np.float64
    positive, negative, direction = curve.positive, curve.negative, curve.direction

    def candidates(span: slice) -> Array:
        """Apart from the two ends, only a positive's score can be a corner."""
        scores, edges = positive.runs(span)
        below, not_above = locate(scores, negative.values)
        hits, misses = edges[1:], not_above
        if direction == "higher":
            scores, hits, misses = scores[::-1], len(positive) - edges[-2::-1], len(negative) - below[::-1]
        corners: Array = scores[
            _upper_hull(negative.mass_called(misses, direction), positive.mass_called(hits, direction), kind)
        ]
        return corners

    def compute() -> Counts:
        last = strictest_first(curve, *(side.ranked(direction)[-1:] for side in curve.classes))[-1:]
        points = curve.at_scores(strictest_first(curve, last, *each(candidates, positive.spans(), len(positive))))
        return points[_upper_hull(points.fp, points.tp, kind)]

    return curve.cache.get("hull", compute)


def _upper_hull(x: Array, y: Array, kind: type) -> list[int]:
    """Which of the points are corners."""
    places, x, y = np.arange(len(x)), x.astype(kind, copy=False), y.astype(kind, copy=False)
    # Whole-array passes drop most points at once; Andrew's monotone chain does the rest.
    while len(places) > 32:
        across, up = x[1:] - x[:-1], y[1:] - y[:-1]
        keep = np.concatenate(([True], up[:-1] * across[1:] > up[1:] * across[:-1], [True])).nonzero()[0]
        if len(keep) > 0.95 * len(places):
            break
        places, x, y = places.take(keep), x.take(keep), y.take(keep)
    stack: list[tuple[int, float, float]] = []
    for place, right, top in zip(places.tolist(), x.tolist(), y.tolist(), strict=True):
        while len(stack) > 1:
            (_first, x0, y0), (_second, x1, y1) = stack[-2:]
            if (y1 - y0) * (right - x1) > (top - y1) * (x1 - x0):
                break
            stack.pop()
        stack.append((place, right, top))
    return [place for place, _x, _y in stack]


def iso_cost_slope(curve: Curve, costs: Costs) -> float:
    """The slope, TPR over FPR, of the lines along which the expected cost stays the same.

    Parameters
    ----------
    curve : Curve
        It gives the prevalence, unless `costs` does.
    costs : Costs

    Returns
    -------
    float

    Examples
    --------
    >>> roccore.iso_cost_slope(roccore.roc([0, 1], [1, 2]), roccore.Costs(false_negative=4))
    0.25
    """
    check_costs(costs)
    if not curve.has_both_classes:
        return float("nan")
    return float(1 / RULES["cost"].positive_share(curve, costs) - 1)
